// The map: dots, lines to the chosen document's neighbours, and as many labels as fit.

const mapped = documents.flatMap((doc, index) => (doc.at ? [index] : []));
const DOT_SIZE = Math.max(5, Math.min(13, 190 / Math.sqrt(mapped.length || 1)));
// With more documents than this in view, groups are labelled in their place.
const MOST_TITLES = 90;
const WHOLE_MAP = { x: [-1.14, 1.14], y: [-1.1, 1.12] };
const ruler = document.createElement("canvas").getContext("2d");

const currentRanges = () => ({ x: byId("map").layout.xaxis.range, y: byId("map").layout.yaxis.range });
const neighborsOnMap = (index) => (documents[index]?.neighbors ?? []).filter((pair) => documents[pair.to].at);

// Where each title was last drawn, in pixels from the map's bottom left corner.
let titleBoxes = [];

/** The documents that a search or a group picks out, the best or most typical first. Null if neither is chosen. */
function picked({ matches, group, coloring }) {
  return group === null ? matches : (matches ?? coloring.order).filter((index) => coloring.values[index] === group);
}

const highlighted = (view) => picked(view)?.filter((index) => documents[index].at);

function drawMap(view, ranges) {
  const dots = (indexes, marker) => ({
    type: "scatter",
    mode: "markers",
    x: indexes.map((index) => documents[index].at[0]),
    y: indexes.map((index) => documents[index].at[1]),
    customdata: indexes,
    hovertext: indexes.map((index) => hoverText(view, index)),
    hoverinfo: "text",
    marker: { size: DOT_SIZE, color: indexes.map((index) => view.colors[index]), ...marker },
  });
  const standing = highlighted(view);
  const traces = [dots(mapped, standing ? { color: "#dde1e7" } : { opacity: mapped.length > MOST_TITLES ? 0.78 : 1 })];
  if (standing) traces.push(dots(standing, { size: DOT_SIZE + 1.5 }));
  if (documents[view.chosen]?.at) {
    const from = documents[view.chosen].at;
    const pairs = neighborsOnMap(view.chosen);
    const link = ({ to, similarity }) => {
      const strength = similarity / documents[view.chosen].neighbors[0].similarity;
      const [x, y] = [0, 1].map((axis) => [from[axis], documents[to].at[axis]]);
      const line = { color: INK, width: 0.5 + 1.5 * strength };
      return { type: "scatter", mode: "lines", x, y, line, opacity: 0.1 + 0.5 * strength ** 2, hoverinfo: "skip" };
    };
    traces.push(
      ...pairs.map(link),
      dots(pairs.map((pair) => pair.to), { size: Math.max(DOT_SIZE, 9), line: { color: INK, width: 1 } }),
      dots([view.chosen], { size: DOT_SIZE + 8, line: { color: INK, width: 2.5 } }),
    );
  }
  const layout = {
    xaxis: { visible: false, range: [...ranges.x] },
    yaxis: { visible: false, range: [...ranges.y] },
    margin: { l: 0, r: 0, t: 0, b: 0 },
    dragmode: "pan",
    annotations: mapLabels(view, ranges),
  };
  return plot(byId("map"), traces, layout, { scrollZoom: true, doubleClick: false });
}

function hoverText({ coloring }, index) {
  const doc = documents[index];
  const value = coloring && valueText(coloring, index);
  const lines = [doc.words.slice(0, 5).join(", "), value && `${coloring.name}: ${value}`].filter(Boolean);
  return [`<b>${plain(shortened(doc.label, 70))}</b>`, ...lines.map((line) => plain(shortened(line, 70)))].join("<br>");
}

function zoomed(factor, centre) {
  const scaled = ([low, high], middle = (low + high) / 2) => [-1, 1].map((side) => middle + (side * factor * (high - low)) / 2);
  const { x, y } = currentRanges();
  return { x: scaled(x, centre?.[0]), y: scaled(y, centre?.[1]) };
}

const visible = (indexes, ranges) => indexes.filter((index) => documents[index]?.at && isWithin(ranges, documents[index].at));
const distance = (a, b) => Math.hypot(documents[a].at[0] - documents[b].at[0], documents[a].at[1] - documents[b].at[1]);
const ofInterest = (view) => (documents[view.chosen]?.at ? [view.chosen] : (highlighted(view) ?? []));

/** The one of these documents that lies where they are thickest. */
function thickest(indexes) {
  const some = indexes.filter((_, place) => place % Math.ceil(indexes.length / 120) === 0);
  const spread = some.map((a) => some.reduce((sum, b) => sum + Math.sqrt(distance(a, b)), 0));
  return some[spread.indexOf(Math.min(...spread))];
}

const centreOfInterest = (view) => documents[thickest(visible(ofInterest(view), currentRanges()))]?.at;

/** The map stays where it is unless that would hide something that the reader just picked. */
function rangesThatShow(view) {
  const wanted = ofInterest(view);
  return visible(wanted, currentRanges()).length < wanted.length ? WHOLE_MAP : currentRanges();
}

function pixelOf({ x, y }) {
  const { left, top } = byId("map").getBoundingClientRect();
  return { x: x - left, y: y - top };
}

function placeOf(pixel) {
  const { clientWidth: width, clientHeight: height } = byId("map");
  const { x, y } = currentRanges();
  return [x[0] + (pixel.x / width) * (x[1] - x[0]), y[1] - (pixel.y / height) * (y[1] - y[0])];
}

function titleAt({ x, y }) {
  const up = byId("map").clientHeight - y;
  return titleBoxes.find((box) => Math.abs(box.x - x) <= box.w / 2 && Math.abs(box.y - up) <= box.h / 2)?.index;
}

/** The dot under a pixel, or else the title, or else the nearest dot within reach. Dots that stand out come first. */
function documentAt(view, pixel, reach) {
  const [[x, y], [nextX, nextY]] = [placeOf(pixel), placeOf({ x: pixel.x + 1, y: pixel.y + 1 })];
  const away = (index) => Math.hypot((documents[index].at[0] - x) / (nextX - x), (documents[index].at[1] - y) / (nextY - y));
  const nearest = (indexes, most) => indexes.filter((index) => away(index) <= most).sort((a, b) => away(a) - away(b))[0];
  const standing = highlighted(view) ?? mapped;
  return nearest(standing, DOT_SIZE / 2) ?? titleAt(pixel) ?? nearest(standing, reach) ?? nearest(mapped, reach);
}

function isWithin(ranges, [x, y]) {
  return x > ranges.x[0] && x < ranges.x[1] && y > ranges.y[0] && y < ranges.y[1];
}

function mapLabels(view, ranges) {
  const inView = visible(highlighted(view) ?? mapped, ranges);
  const title = (index) => ({ index, at: documents[index].at, text: documents[index].label, size: 12, beside: true });
  const wanted = visible([view.chosen], ranges).map((index) => ({ ...title(index), weight: 700, gap: 4 }));
  if (inView.length <= MOST_TITLES) {
    const first = visible(neighborsOnMap(view.chosen).map((pair) => pair.to), ranges);
    wanted.push(...[...new Set([...first, ...inView])].filter((index) => index !== view.chosen).map(title));
  } else if (view.coloring?.groups) {
    wanted.push(...groupLabels(view.coloring, inView));
  }
  return withoutOverlaps(wanted, ranges);
}

/** A group's label goes where its documents are thickest, if they are far more of what is there than of the whole. */
function groupLabels(coloring, indexes) {
  return coloring.groups.slice(0, 2 * PALETTE.length).flatMap((label, group) => {
    const members = indexes.filter((index) => coloring.values[index] === group);
    if (members.length < 5) return [];
    const centre = thickest(members);
    const around = indexes.filter((index) => distance(index, centre) < 0.08);
    const here = around.filter((index) => coloring.values[index] === group).length;
    const isMixed = here < 3 || here / around.length < Math.max(1 / 3, 0.95 * Math.sqrt(members.length / indexes.length));
    return isMixed ? [] : [{ at: documents[centre].at, text: label, size: 12, weight: 600 }];
  });
}

/** Each label takes the first free place by its point; one that finds none is left out. */
function withoutOverlaps(labels, ranges) {
  const { clientWidth: width, clientHeight: height } = byId("map");
  const pixel = (value, [low, high], length) => ((value - low) / (high - low)) * length;
  const centre = ({ at }) => ({ x: pixel(at[0], ranges.x, width), y: pixel(at[1], ranges.y, height) });
  const overlap = (a, b) => Math.abs(a.x - b.x) < (a.w + b.w) / 2 && Math.abs(a.y - b.y) < (a.h + b.h) / 2;
  const fits = (box) => Math.abs(box.x - width / 2) < (width - box.w) / 2 && Math.abs(box.y - height / 2) < (height - box.h) / 2;
  const taken = labels.filter((label) => label.beside).map((label) => ({ ...centre(label), w: DOT_SIZE, h: DOT_SIZE }));
  titleBoxes = [];
  return labels.flatMap((label) => {
    const { at, size, weight = 400, gap = 0 } = label;
    const text = shortened(label.text, 34);
    ruler.font = `${weight} ${size}px ${FONT}`;
    const [w, h] = [ruler.measureText(text).width + 4, size + 3];
    const [across, up] = [w, h].map((length) => (length + DOT_SIZE) / 2 + 2 + gap);
    const shifts = [...(label.beside ? [] : [[0, 0]]), [0, up], [0, -up], [across, 0], [-across, 0]];
    const { x, y } = centre(label);
    const box = shifts
      .map(([dx, dy]) => ({ x: x + dx, y: y + dy, w, h }))
      .find((place) => fits(place) && !taken.some((other) => overlap(place, other)));
    if (!box) return [];
    taken.push(box);
    if (label.beside) titleBoxes.push({ ...box, index: label.index });
    const place = { x: at[0], y: at[1], xshift: box.x - x, yshift: box.y - y };
    const bgcolor = label.beside ? "#ffffff00" : "#ffffffd0";
    return [{ ...place, text: plain(text), showarrow: false, bgcolor, font: { size, weight, color: INK } }];
  });
}
