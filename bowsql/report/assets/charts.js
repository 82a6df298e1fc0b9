// The heat map with its tree, Zipf's curve and the document frequencies.

const PRUNED = "#d9774b";
const CHART = {
  margin: { l: 64, r: 24, t: 40, b: 56 },
  showlegend: true,
  legend: { orientation: "h", x: 1, y: 1, xanchor: "right", yanchor: "bottom" },
};

/** Ticks at 1, 2 and 5 of each decade where there is room for them. */
function logAxis(title, highest) {
  const tickvals = Array.from({ length: 12 }, (_, power) => (highest > 1000 ? [1] : [1, 2, 5]).map((step) => step * 10 ** power)).flat();
  const decades = Math.log10(Math.max(highest, 2));
  const range = [-0.06 * decades, 1.08 * decades];
  return { type: "log", title: { text: title, standoff: 8 }, automargin: true, range, tickvals, tickformat: ",", gridcolor: "#edf0f3", fixedrange: true };
}

function points(name, color, rows, describe) {
  const [x, y] = [0, 1].map((axis) => rows.map((row) => row[axis]));
  const marker = { color, size: 6, opacity: 0.85 };
  return { type: "scatter", mode: "markers", name, x, y, marker, hoverinfo: "text", hovertext: rows.map(describe) };
}

function drawZipf(terms) {
  const describe = ([rank, count, word]) => `<b>${plain(word)}</b><br>rank ${number(rank)}, ${counted(count, "time")}`;
  const rows = (included) => terms.filter((term) => term.included === included).map((term) => [term.rank, term.term_freq, term.word]);
  const [last, middle] = [terms.at(-1), terms.find((term) => term.rank ** 2 >= terms.at(-1).rank)];
  const law = {
    type: "scatter",
    mode: "lines",
    name: "Zipf’s law: 1 / rank",
    x: [1, last.rank],
    y: [1, last.rank].map((rank) => (middle.term_freq * middle.rank) / rank),
    line: { color: GREY, dash: "dash", width: 1.5 },
    hoverinfo: "skip",
  };
  const decades = new Set([1, 10, 100, 1000, 10000].map((rank) => terms.find((term) => term.rank >= rank)).filter(Boolean));
  const annotations = [...decades].map((term) => ({
    x: Math.log10(term.rank),
    y: Math.log10(term.term_freq),
    text: plain(shortened(term.word, 20)),
    ax: 18,
    ay: -20,
    arrowhead: 0,
    arrowwidth: 1,
    arrowcolor: GREY,
    font: { color: INK },
  }));
  const traces = [law, points(rows(false).length ? "Kept" : "Terms", ACCENT, rows(true), describe), points("Pruned", PRUNED, rows(false), describe)];
  const axes = { xaxis: logAxis("Rank", last.rank), yaxis: logAxis("Occurrences", 1.5 * terms[0].term_freq) };
  return plot(byId("zipf"), traces, { ...CHART, ...axes, annotations });
}

function drawFrequencies(frequencies, bounds) {
  const describe = ([within, terms]) => `${counted(terms, "term")} in exactly ${counted(within, "document")}`;
  const rows = (which) => frequencies.filter((row) => row[which]).map((row) => [row.doc_freq, row[which]]);
  const widest = Math.max(frequencies.at(-1).doc_freq, ...Object.values(bounds).map((bound) => bound + 1));
  const xaxis = logAxis("Documents that hold the term", widest);
  const yaxis = logAxis("Terms", Math.max(...frequencies.map((row) => Math.max(row.kept, row.removed))));
  const band = { type: "rect", yref: "paper", y0: 0, y1: 1, fillcolor: `${PRUNED}18`, line: { width: 0 }, layer: "below" };
  const [shapes, annotations] = [[], []];
  for (const [name, bound] of Object.entries(bounds)) {
    const isLower = name === "min-df";
    const edge = Math.max(bound + (isLower ? -0.5 : 0.5), 10 ** (xaxis.range[0] / 2));
    shapes.push(
      { ...band, x0: edge, x1: 10 ** xaxis.range[isLower ? 0 : 1] },
      { ...band, type: "line", x0: edge, x1: edge, line: { color: PRUNED, width: 1.5, dash: "dot" } },
    );
    const place = { x: Math.log10(edge), y: isLower ? 0.02 : 0.6, yref: "paper", xanchor: isLower ? "left" : "right" };
    annotations.push({ ...place, text: `${name} ${number(bound)}`, showarrow: false, borderpad: 4, font: { color: "#a84d24" } });
  }
  const traces = [points("Kept", ACCENT, rows("kept"), describe), points("Pruned", PRUNED, rows("removed"), describe)];
  const showlegend = rows("removed").length > 0;
  return plot(byId("frequencies"), traces, { ...CHART, showlegend, xaxis, yaxis, shapes, annotations });
}

/** On a narrow screen the tree and the lower names give their room to the cells. */
function drawHeatMap({ order, cells, branches }) {
  const isWide = !NARROW.matches;
  const labels = order.map((index) => documents[index].label);
  const z = order.map((_, row) => order.map((_, column) => (row === column ? null : 0)));
  const words = order.map(() => []);
  for (const [row, column, similarity, shared] of cells) {
    z[row][column] = z[column][row] = similarity;
    words[row][column] = words[column][row] = shared.join(", ");
  }
  const hovertext = z.map((scores, row) =>
    scores.map((score, column) => {
      const lines = [labels[row], labels[column], `${score?.toFixed(3)}  ${words[row][column] ?? ""}`];
      return lines.map((line, place) => (place < 2 ? `<b>${plain(shortened(line, 60))}</b>` : plain(line))).join("<br>");
    }),
  );
  // One pair of near-copies would leave every other cell pale, so the scale ends near a usual best score.
  const best = z.map((scores) => Math.max(...scores)).filter(Boolean).sort((a, b) => a - b);
  const darkest = Math.min(best.at(-1), 2 * best[best.length >> 1]) || 1;
  const heat = {
    type: "heatmap",
    z,
    hovertext,
    hoverinfo: "text",
    hoverongaps: false,
    zmin: 0,
    zmax: darkest,
    colorscale: [[0, "#f7f9fc"], [0.25, "#b9d2ef"], [0.55, "#4f8bd4"], [1, "#14295c"]],
    xgap: isWide || order.length <= 40 ? 1 : 0,
    ygap: 1,
    colorbar: {
      orientation: "h",
      title: { side: isWide ? "right" : "top", text: darkest < best.at(-1) ? `Similarity (darkest from ${darkest.toFixed(2)})` : "Similarity" },
      x: isWide ? 1 : 0,
      xanchor: isWide ? "right" : "left",
      y: 1,
      len: isWide ? 0.6 : 1,
      thickness: 10,
      outlinewidth: 0,
      nticks: 5,
    },
  };
  const tree = {
    type: "scatter",
    mode: "lines",
    xaxis: "x2",
    x: branches.flatMap((branch) => [...branch.heights, null]),
    y: branches.flatMap((branch) => [...branch.places, null]),
    line: { color: QUIET, width: 1.2 },
    hoverinfo: "skip",
  };
  const rowHeight = Math.max(11, Math.min(40, (isWide ? 660 : 360) / order.length));
  const names = (length) => ({
    tickvals: order.map((_, place) => place),
    ticktext: labels.map((label) => plain(shortened(label, length))),
    tickfont: { size: Math.min(12, rowHeight - 2), color: INK },
    ticks: "",
    ticklabelstandoff: 4,
    showgrid: false,
    zeroline: false,
    automargin: true,
    fixedrange: true,
  });
  const heights = branches.map((branch) => branch.heights[1]);
  const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
  const span = Math.max(highest - lowest, 0.01);
  const layout = {
    height: order.length * rowHeight + (isWide ? 220 : 100),
    margin: isWide ? { l: 20, r: 20, t: 20, b: 90 } : { l: 10, r: 10, t: 20, b: 10 },
    xaxis: { ...names(22), domain: [isWide ? 0.19 : 0, 1], tickangle: -50, showticklabels: isWide && order.length <= 60 },
    yaxis: { ...names(isWide ? 36 : 20), side: "right", range: [order.length - 0.5, -0.5] },
    // The tree's first joins are often far from 0, so its long bare leaves are cut short.
    xaxis2: { domain: [0, 0.185], range: [highest + 0.03 * span, lowest - 0.12 * span], visible: false, fixedrange: true },
  };
  byId("heat-map").style.maxWidth = `${520 + 45 * order.length}px`;
  return plot(byId("heat-map"), isWide ? [heat, tree] : [heat], layout);
}
