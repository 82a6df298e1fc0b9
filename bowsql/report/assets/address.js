// The view as the page's address, so that Back, Forward and a copied link restore it.

const firstColoring = data.colorings.find((coloring) => coloring.is_column) ?? data.colorings[0] ?? null;
const OPENING = { coloring: firstColoring, group: null, query: "", chosen: null, pair: null };

function addressOf({ coloring, group, query, chosen, pair }, { x, y }) {
  const fields = {
    color: coloring === firstColoring ? "" : data.colorings.indexOf(coloring) + 1,
    group: group === null ? "" : group + 1,
    search: query,
    document: documents[chosen]?.id,
    pair: pair === null ? "" : pair + 1,
    map: `${x},${y}` === `${WHOLE_MAP.x},${WHOLE_MAP.y}` ? "" : [...x, ...y].map((edge) => +edge.toFixed(5)).join("_"),
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

/** The view and the map's ranges. Whatever the address gets wrong is as on opening. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const placeIn = (list, name) => (list?.[fields.get(name) - 1] === undefined ? null : fields.get(name) - 1);
  const coloring = data.colorings[placeIn(data.colorings, "color")] ?? firstColoring;
  const chosen = documents.findIndex((doc) => doc.id === fields.get("document"));
  const [left, right, bottom, top] = (fields.get("map") ?? "").split("_").map(Number);
  const isArea = left < right && bottom < top && Number.isFinite(right - left + top - bottom);
  const state = {
    coloring,
    group: placeIn(coloring?.groups, "group"),
    query: fields.get("search") ?? "",
    chosen: chosen < 0 ? null : chosen,
    pair: placeIn(data.pairs, "pair"),
  };
  return [state, isArea ? { x: [left, right], y: [bottom, top] } : WHOLE_MAP];
}

const stepsTaken = () => history.state?.steps ?? 0;

function writeAddress(address, isStep) {
  if (address === (location.hash || "#")) return;
  // A preview pane may give the page no history to write to. The page then works without one.
  try {
    history[isStep ? "pushState" : "replaceState"]({ steps: stepsTaken() + isStep }, "", address);
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
}
