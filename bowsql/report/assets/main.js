// What the reader has chosen, and the events that change it.

const view = { ...OPENING, coloring: undefined, colors: [], matches: null };
const map = byId("map");

function draw(changes, ranges) {
  const before = { ...view };
  Object.assign(view, changes);
  if (view.coloring !== before.coloring) recolor();
  if (view.query !== before.query) view.matches = view.query.trim() ? search(view.query) : null;
  if ("query" in changes) byId("search").value = view.query;
  byId("search").placeholder = view.group === null ? "Search the documents" : "Search this group";
  markLegend(view.group);
  drawPair(view.pair);
  const isSameList = ["coloring", "group", "query", "chosen"].every((key) => view[key] === before[key]);
  if (!isSameList) drawPanel(view, before.chosen);
  return drawMap(view, ranges ?? (isSameList ? currentRanges() : rangesThatShow(view)));
}

/** A colour means one thing on the page: a table has swatches only while the map is coloured by its groups. */
function recolor() {
  const place = data.colorings.indexOf(view.coloring);
  view.colors = colorsOf(view.coloring);
  byId("coloring").selectedIndex = place;
  drawLegend(view.coloring, (group) => show({ group: group === view.group ? null : group, query: "", chosen: null }));
  for (const button of document.querySelectorAll("[data-group]")) {
    const color = Number(button.dataset.coloring) === place ? groupColor(Number(button.dataset.group)) : "";
    button.querySelector(".swatch").style.background = color;
  }
}

/** Each step is one that the browser's Back undoes. */
function show(changes, ranges, isStep = true) {
  draw(changes, ranges);
  writeAddress(addressOf(view, currentRanges()), isStep);
}

const moveMap = (ranges) => show({}, ranges, false);
const stepBack = (otherwise) => (stepsTaken() ? history.back() : show(otherwise, undefined, false));

function choose(index) {
  show({ chosen: index, pair: null });
  byId("panel").querySelector("h3").scrollIntoView({ block: "nearest" });
  if (!NARROW.matches) byId("panel").scrollIntoView({ block: "nearest" });
}

/** One search is one step, however many keys it takes. */
function findTyped() {
  const query = byId("search").value;
  if (query !== view.query) show({ query, chosen: null }, undefined, !view.query || view.chosen !== null);
}

function afterPause(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 150);
  };
}

function onClick(event) {
  const link = event.target.closest("nav a");
  if (link) {
    // The address holds the view, so a jump within the page must leave it alone.
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  }
  const button = event.target.closest("button");
  const asked = button?.dataset ?? {};
  if ("document" in asked) choose(Number(asked.document));
  if ("word" in asked) {
    show({ query: asked.word, group: null, chosen: null });
    byId("search").scrollIntoView({ block: "nearest" });
  }
  if ("pair" in asked) show({ pair: Number(asked.pair) });
  if ("back" in asked) stepBack({ chosen: null });
  if ("ungroup" in asked) show({ group: null });
  if ("group" in asked) {
    show({ coloring: data.colorings[asked.coloring], group: Number(asked.group), query: "", chosen: null }, WHOLE_MAP);
    byId("explorer").scrollIntoView();
  }
  if (["document", "group", "word"].some((name) => name in asked)) focusPanel();
  if ("unhide" in asked) {
    byId(asked.unhide).hidden = false;
    byId(asked.unhide).querySelector("button").focus({ preventScroll: true });
    button.remove();
  }
}

/** Charts cannot be redrawn while the browser prints, so the page keeps its shape and is scaled to the paper. */
function rememberShape() {
  const { style, offsetWidth } = document.body;
  if (matchMedia("print").matches) return;
  style.setProperty("--drawn-width", `${offsetWidth}px`);
  style.setProperty("--drawn-height", `${document.querySelector(".explorer").offsetHeight}px`);
  style.setProperty("--print-zoom", 700 / offsetWidth);
}

const reset = () => show({ group: null, query: "", chosen: null }, WHOLE_MAP);
const settleMap = afterPause(() => {
  Plotly.relayout(map, { annotations: mapLabels(view, currentRanges()) });
  writeAddress(addressOf(view, currentRanges()), false);
});

byId("coloring").append(...data.colorings.map((coloring) => element("option", {}, coloring.name)));
await draw(...readAddress());

shareWheel(map);
onPinch(map, moveMap);
onTap(map, (event) => {
  const index = documentAt(view, pixelOf(event), event.pointerType === "mouse" ? 10 : 22);
  if (index !== undefined) choose(index);
});
document.querySelectorAll("#map, #heat-map, .chart").forEach(leaveTouchesToBrowser);
map.addEventListener("pointermove", (event) => map.classList.toggle("on-title", titleAt(pixelOf(event)) !== undefined));
map.on("plotly_relayout", (changes) => "annotations" in changes || settleMap());
new ResizeObserver(() => Plotly.Plots.resize(map)).observe(map);
new ResizeObserver(rememberShape).observe(document.body);
addEventListener("popstate", () => draw(...readAddress()));
document.addEventListener("click", onClick);
document.addEventListener("keydown", ({ key }) => key === "Escape" && view.pair === null && reset());
byId("pair").onclose = () => view.pair !== null && !byId("pair").open && stepBack({ pair: null });
byId("pair-close").onclick = () => byId("pair").close();
byId("reset").onclick = reset;
byId("zoom-in").onclick = () => moveMap(zoomed(0.5, centreOfInterest(view)));
byId("zoom-out").onclick = () => moveMap(zoomed(2));
byId("search").oninput = afterPause(findTyped);
byId("search").onkeydown = ({ key }) => key === "Enter" && findTyped();
byId("coloring").onchange = ({ target }) => show({ coloring: data.colorings[target.selectedIndex], group: null });

if (data.heat_map) {
  const chart = await drawHeatMap(data.heat_map);
  chart.on("plotly_click", ({ points: [cell] }) => choose(data.heat_map.order[cell.y]));
  NARROW.onchange = () => drawHeatMap(data.heat_map);
}
if (data.zipf.length) await Promise.all([drawZipf(data.zipf), drawFrequencies(data.frequencies, data.bounds)]);
document.body.classList.add("ready");
