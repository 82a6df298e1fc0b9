// A colouring gives each sampled document a value: the place of its group in `groups`, a number, or null.

const PALETTE = [
  "#3b74c9", "#ee8a2b", "#2f9e6b", "#d9474b", "#8d62c9", "#1fa9bd", "#d964ad", "#a3a626", "#96603f", "#27457e",
  "#e6b91e", "#7cc46a", "#8c2350", "#8fb4ec", "#f0978a", "#186355", "#c3a2e8", "#b8500f", "#5b2e91", "#6fd0c0",
  "#5c7a1e", "#f2a7d3", "#4d5a6b", "#f7bd77", "#a81f1f", "#0b6f9e", "#c6d655", "#b13cc4", "#c2a383", "#6b73f0",
];
const SCALE = ["#f2c230", "#7cc46a", "#1f9a94", "#33608d", "#44196b"];

const groupColor = (group) => (group !== null && PALETTE[group]) || GREY;

function swatch(color) {
  const dot = element("i", { className: "swatch" });
  dot.style.background = color;
  return dot;
}

/** Numbers are spread over the scale by rank, so that one outlier does not take all of it. */
function colorsOf(coloring) {
  if (!coloring) return documents.map(() => ACCENT);
  if (coloring.groups) return coloring.values.map(groupColor);
  const distinct = distinctNumbers(coloring);
  const shares = new Map(distinct.map((value, rank) => [value, rank / Math.max(distinct.length - 1, 1)]));
  return coloring.values.map((value) => (value === null ? GREY : scaleColor(shares.get(value))));
}

function distinctNumbers(coloring) {
  return [...new Set(coloring.values)].filter((value) => value !== null).sort((a, b) => a - b);
}

function scaleColor(share) {
  const step = Math.min(Math.floor(share * (SCALE.length - 1)), SCALE.length - 2);
  const mix = share * (SCALE.length - 1) - step;
  const channel = (color, at) => parseInt(color.slice(at, at + 2), 16);
  const blend = (at) => Math.round(channel(SCALE[step], at) * (1 - mix) + channel(SCALE[step + 1], at) * mix);
  return `rgb(${[1, 3, 5].map(blend)})`;
}

function valueText(coloring, index) {
  const value = coloring.values[index] ?? null;
  if (value === null) return null;
  return coloring.groups ? coloring.groups[value] : String(value);
}

function markLegend(group) {
  byId("legend").querySelectorAll("button").forEach((button, place) => (button.ariaPressed = String(place === group)));
}

function drawLegend(coloring, onChoose) {
  if (!coloring) return;
  const key = (...children) => element("span", { className: "chip" }, ...children);
  const items = [];
  if (coloring.groups) {
    coloring.groups.slice(0, PALETTE.length).forEach((label, place) => {
      const properties = { className: "chip", title: label, onclick: () => onChoose(place) };
      const size = element("span", { className: "number quiet" }, number(coloring.sizes[place]));
      items.push(element("button", properties, swatch(groupColor(place)), element("bdi", {}, shortened(label, 32)), size));
    });
  } else {
    const distinct = distinctNumbers(coloring);
    const scale = element("i", { className: "scale" });
    scale.style.background = `linear-gradient(to right, ${SCALE})`;
    items.push(key(String(distinct[0]), scale, String(distinct.at(-1))), key("(colours follow rank)"));
  }
  const grey = [
    coloring.groups?.length > PALETTE.length && "others",
    coloring.values.some((value, index) => value === null && documents[index].at) && "no value",
  ].filter(Boolean);
  if (grey.length) items.push(key(swatch(GREY), grey.join(", or ")));
  byId("legend").replaceChildren(...items);
}
