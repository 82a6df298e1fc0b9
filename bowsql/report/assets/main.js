// What the reader has chosen, and the events that change it.

const view = { coloring: null, colors: [], group: null, matches: null, chosen: null };
const visited = [];

function show(changes, ranges) {
  if ("coloring" in changes) {
    view.colors = colorsOf(changes.coloring);
    byId("coloring").selectedIndex = data.colorings.indexOf(changes.coloring);
  }
  if (changes.matches === null) byId("search").value = "";
  if (changes.chosen === null) visited.length = 0;
  Object.assign(view, changes);
  drawLegend(view, (group) => show({ group, matches: null, chosen: null }));
  drawPanel(view);
  return drawMap(view, ranges);
}

function choose(index) {
  if (index !== view.chosen) visited.push(view.chosen);
  const { at } = documents[index];
  show({ chosen: index }, at && !isWithin(currentRanges(), at) ? WHOLE_MAP : undefined);
  byId("panel").scrollIntoView({ block: "nearest" });
}

function find(query) {
  byId("search").value = query;
  show({ matches: query.trim() ? search(query) : null, group: null, chosen: null });
}

function afterPause(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 150);
  };
}

function onClick({ target }) {
  const asked = target.closest("button")?.dataset ?? {};
  if ("document" in asked) choose(Number(asked.document));
  if ("word" in asked) find(asked.word);
  if ("back" in asked) show({ chosen: visited.pop() ?? null });
  if ("group" in asked) {
    show({ coloring: data.colorings[asked.coloring], group: Number(asked.group), matches: null, chosen: null }, WHOLE_MAP);
    byId("explorer").scrollIntoView();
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

/** The map fills the window, so the wheel scrolls the page until the map is clicked, or Ctrl is held. */
function shareWheel(map) {
  let isInUse = false;
  map.addEventListener("pointerdown", () => (isInUse = true));
  map.addEventListener("pointerleave", ({ buttons }) => (isInUse &&= buttons > 0));
  map.addEventListener("wheel", (event) => isInUse || event.ctrlKey || event.stopPropagation(), { capture: true });
}

byId("coloring").append(...data.colorings.map((coloring) => element("option", {}, coloring.name)));
for (const button of document.querySelectorAll("[data-group]")) {
  button.querySelector(".swatch").style.background = groupColor(Number(button.dataset.group));
}
const firstColoring = data.colorings.find((coloring) => coloring.is_column) ?? data.colorings[0] ?? null;
const map = await show({ coloring: firstColoring }, WHOLE_MAP);
const relabel = afterPause(() => Plotly.relayout(map, { annotations: mapLabels(view, currentRanges()) }));
const reset = () => show({ group: null, matches: null, chosen: null }, WHOLE_MAP);

shareWheel(map);
map.on("plotly_click", ({ points: [dot] }) => choose(dot.customdata));
map.on("plotly_relayout", (changes) => "annotations" in changes || relabel());
new ResizeObserver(() => Plotly.Plots.resize(map)).observe(map);
new ResizeObserver(rememberShape).observe(document.body);
document.addEventListener("click", onClick);
document.addEventListener("keydown", ({ key }) => key === "Escape" && reset());
byId("reset").onclick = reset;
byId("zoom-in").onclick = () => drawMap(view, zoomed(0.5));
byId("zoom-out").onclick = () => drawMap(view, zoomed(2));
byId("search").oninput = afterPause(() => find(byId("search").value));
byId("coloring").onchange = ({ target }) => show({ coloring: data.colorings[target.selectedIndex], group: null });

if (data.heat_map) await drawHeatMap(data.heat_map, choose);
if (data.zipf.length) await Promise.all([drawZipf(data.zipf), drawFrequencies(data.frequencies, data.bounds)]);
document.body.classList.add("ready");
