// Two documents side by side, with what they share and what each has alone.

function drawPair(place) {
  const dialog = byId("pair");
  if (place === null) return dialog.close();
  const pair = data.pairs[place];
  const side = (index, own) =>
    element(
      "div",
      {},
      element("h3", {}, action(documents[index].label, "document", index)),
      facts(index),
      data.paired_excerpts[index] && text("blockquote", data.paired_excerpts[index]),
      heading("Only in this one"),
      text("p", own.join(", ") || "No word to show", own.length ? "" : "quiet"),
    );
  byId("pair-score").textContent = `Similarity ${pair.similarity.toFixed(3)}`;
  byId("pair-words").textContent = sharedWords(pair);
  byId("pair-sides").replaceChildren(side(pair.a, pair.only_a), side(pair.b, pair.only_b));
  if (!dialog.open) dialog.showModal();
}
