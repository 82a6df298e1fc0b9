// The panel beside the map: one document, a list of documents, or somewhere to start.

const FIRST_LISTED = 30;
const text = (tag, content, className = "") => element(tag, { className, dir: "auto" }, content);
const heading = (content) => text("h4", content);

/** `left` is the document that was open. If the panel had the focus, its entry gets it, or else the heading. */
function drawPanel(view, left) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const listed = picked(view);
  const parts = view.chosen !== null ? documentPanel(view) : listed ? listPanel(view, listed, left) : openingPanel(view);
  panel.replaceChildren(...parts.filter(Boolean));
  panel.scrollTop = 0;
  const entry = view.chosen === null && panel.querySelector(`[data-document="${left}"]`);
  if (hadFocus) entry ? entry.focus() : focusPanel();
}

function focusPanel() {
  Object.assign(byId("panel").querySelector("h3, h4") ?? byId("panel"), { tabIndex: -1 }).focus({ preventScroll: true });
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

const sharedWords = (pair) => pair.words.map((word, place) => `${word}\u00a0${pair.shares[place] || "<1"}%`).join(", ");

function pairList(view, pairs) {
  const entries = pairs.map((pair) => entry(view, pair.to, sharedWords(pair), pair.similarity.toFixed(3)));
  return element("ol", { className: "neighbors" }, ...entries);
}

function openingPanel(view) {
  const how = matchMedia("(pointer: coarse)").matches ? ["Tap", "Move and zoom with two fingers"] : ["Click", "Drag to move; Ctrl and scroll to zoom"];
  const hint = `${how[0]} a dot to see a document’s nearest neighbours and the words they share. ${how[1]}.`;
  const starts = data.typical.length > 1 ? data.typical : documents.slice(0, Math.min(data.sampled, 20)).map((_, index) => index);
  return [
    text("p", mapped.length ? hint : "No document has a weighted term, so the map is empty.", "quiet"),
    starts.length && heading(data.typical.length > 1 ? "Most typical of each cluster" : "Documents"),
    documentList(view, starts),
  ];
}

function listPanel(view, indexes, left) {
  const scope = `The search covers ids, titles, key and shared words${data.has_excerpts ? " and opening words" : ""}, not whole texts.`;
  const found = indexes.length ? `${counted(indexes.length, "document")} found` : "Nothing found";
  // A reader who comes back from far down the list finds it open.
  const length = indexes.indexOf(left) < FIRST_LISTED ? FIRST_LISTED : indexes.length;
  const list = documentList(view, indexes.slice(0, length));
  const more = text("button", `Show all ${number(indexes.length)}`, "link more");
  more.onclick = () => {
    list.append(...documentList(view, indexes.slice(length)).children);
    list.children[length].querySelector("button").focus({ preventScroll: true });
    more.remove();
  };
  return [
    ...(view.group === null ? [] : groupHeading(view)),
    ...(view.matches ? [heading(found), text("small", scope, "scope")] : [indexes.length && heading("The most typical first")]),
    list,
    indexes.length > length && more,
  ];
}

function groupHeading({ coloring, group }) {
  const [size, held] = [coloring.sizes[group], coloring.values.filter((value) => value === group).length];
  return [
    action("← All documents", "ungroup", "", "link back"),
    element("h3", { className: "entry" }, swatch(groupColor(group)), text("span", `${coloring.name}: ${coloring.groups[group]}`)),
    text("p", counted(size, "document") + (held < size ? `, ${number(held)} of them in the sample` : ""), "quiet"),
    coloring.marks[group]?.length && text("small", `Marked by ${coloring.marks[group].join(", ")}`),
  ];
}

function facts(index) {
  const known = [["Id", documents[index].id], ...data.colorings.map((coloring) => [coloring.name, valueText(coloring, index)])];
  const rows = known.filter(([, value]) => value !== null).flatMap(([name, value]) => [text("dt", name), text("dd", value)]);
  return element("dl", { className: "facts" }, ...rows);
}

function documentPanel(view) {
  const doc = documents[view.chosen];
  const top = [action("← Back", "back", "", "link back"), text("h3", doc.label), facts(view.chosen)];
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
    text("blockquote", "This document is outside the sample, so the page has no dot or key words for it."),
    pairs.length && heading("Sampled documents that have it as a neighbour"),
    pairList(view, pairs),
  ];
}
