// The panel beside the map: one document, a list of documents, or somewhere to start.

const MOST_LISTED = 100;
const text = (tag, content, className = "") => element(tag, { className, dir: "auto" }, content);
const heading = (content) => text("h4", content);

function drawPanel(view) {
  const listed = view.matches ?? highlighted(view);
  const parts = view.chosen !== null ? documentPanel(view) : listed ? listPanel(view, listed) : openingPanel(view);
  byId("panel").replaceChildren(...parts.filter(Boolean));
  byId("panel").scrollTop = 0;
}

function action(content, name, value, className = "link") {
  const button = text("button", content, className);
  button.dataset[name] = value;
  return button;
}

function entry(view, index, detail, score) {
  const dot = swatch(documents[index].at ? view.colors[index] : "none");
  if (!documents[index].at) Object.assign(dot, { title: "Not on the map" }).style.border = `1px solid ${GREY}`;
  const name = action(documents[index].label, "document", index);
  const line = element("div", { className: "entry" }, dot, name, score && text("span", score, "number"));
  return element("li", {}, line, detail && text("small", detail));
}

function documentList(view, indexes) {
  return element("ol", {}, ...indexes.map((index) => entry(view, index, documents[index].words?.slice(0, 6).join(", "))));
}

function pairList(view, pairs) {
  const words = (pair) => pair.words.map((word, place) => `${word}\u00a0${pair.shares[place] || "<1"}%`).join(", ");
  return element("ol", { className: "neighbors" }, ...pairs.map((pair) => entry(view, pair.to, words(pair), pair.similarity.toFixed(3))));
}

function openingPanel(view) {
  const hint = "Click a dot to see a document’s nearest neighbours and the words they share. Drag to move; Ctrl and scroll to zoom.";
  const starts = data.typical.length > 1 ? data.typical : documents.slice(0, Math.min(data.sampled, 20)).map((_, index) => index);
  return [
    text("p", mapped.length ? hint : "No document has a weighted term, so the map is empty.", "quiet"),
    starts.length && heading(data.typical.length > 1 ? "Most typical of each cluster" : "Documents"),
    documentList(view, starts),
  ];
}

function listPanel(view, indexes) {
  if (!indexes.length) {
    const scope = `The search covers ids, titles, key and shared words${data.has_excerpts ? " and opening words" : ""}, not whole texts.`;
    return [heading("Nothing found"), text("p", view.matches ? scope : "None of this group is on the map.", "quiet")];
  }
  return [
    heading(`${counted(indexes.length, "document")} ${view.matches ? "found" : "on the map"}`),
    documentList(view, indexes.slice(0, MOST_LISTED)),
    indexes.length > MOST_LISTED && text("small", `These are the first ${MOST_LISTED}.`),
  ];
}

function documentPanel(view) {
  const doc = documents[view.chosen];
  const facts = [["Id", doc.id], ...data.colorings.map((coloring) => [coloring.name, valueText(coloring, view.chosen)])];
  const rows = facts.filter(([, value]) => value !== null).flatMap(([name, value]) => [text("dt", name), text("dd", value)]);
  const top = [action("← Back", "back", "", "link back"), text("h3", doc.label), element("dl", { className: "facts" }, ...rows)];
  if (view.chosen >= data.sampled) return [...top, ...outsidePanel(view)];
  const hollow = doc.neighbors.some((pair) => !documents[pair.to].at) ? " Hollow dots are not on the map." : "";
  return [
    ...top,
    doc.excerpt && text("blockquote", doc.excerpt),
    doc.words.length && heading("Key words"),
    element("div", { className: "words" }, ...doc.words.map((word) => action(word, "word", word, ""))),
    heading("Nearest neighbours"),
    doc.neighbors.length
      ? text("small", `With their similarity, and each word’s share of it.${hollow}`)
      : text("p", doc.at ? "It shares no weighted term with another document." : "It has no weighted terms.", "quiet"),
    pairList(view, doc.neighbors),
  ];
}

function outsidePanel(view) {
  const pairs = documents
    .flatMap((doc, index) => (doc.neighbors ?? []).filter((pair) => pair.to === view.chosen).map((pair) => ({ ...pair, to: index })))
    .sort((a, b) => b.similarity - a.similarity);
  return [
    text("blockquote", "This document is outside the sample, so the page holds only its id and title."),
    pairs.length && heading("Sampled documents that have it as a neighbour"),
    pairList(view, pairs),
  ];
}
