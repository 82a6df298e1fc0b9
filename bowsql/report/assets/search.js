// Finding documents by what the page holds of them.

let searchable;

/** The words alone, between single spaces: no case, accents, punctuation or possessive. */
function folded(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/['’‘ʼ`]s\b/g, "");
  return (bare.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*[+#]*|\p{Extended_Pictographic}/gu) ?? []).join(" ");
}

/** The documents that hold every word of the query, and every phrase in quotes; the best first. */
function search(query) {
  searchable ??= documents.map((doc, index) => ({
    id: folded(doc.id),
    title: folded(doc.label),
    words: (doc.words ?? []).map(folded),
    // The bar keeps a phrase from running across two texts.
    rest: otherTexts(doc, index).filter(Boolean).map(folded).join("|"),
  }));
  const parts = query.split(/["“”„«»]/).map(folded);
  const wanted = parts.flatMap((part, place) => (place % 2 ? [part] : part.split(" "))).filter(Boolean);
  const whole = wanted.join(" ");
  return searchable
    .map((fields, index) => {
      const scores = wanted.map((word) => wordScore(fields, word));
      const bonus = (fields.id === whole ? 100 : 0) + (fields.title === whole ? 50 : 0) + (documents[index].at ? 4 : 0);
      return { index, score: !whole || scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, bonus) };
    })
    .filter(({ score }) => score)
    .sort((a, b) => b.score - a.score)
    .map(({ index }) => index);
}

function otherTexts({ excerpt, neighbors = [] }, index) {
  const values = data.colorings.filter((coloring) => coloring.is_column).map((coloring) => valueText(coloring, index));
  return [excerpt, ...values, ...new Set(neighbors.flatMap((pair) => pair.words))];
}

function wordScore({ id, title, words, rest }, word) {
  const place = words.findIndex((key) => startsWord(key, word));
  const asKeyWord = place < 0 ? 0 : (words[place] === word ? 3 : 1) + 2 / (place + 1);
  return asKeyWord + 3 * startsWord(title, word) + startsWord(id, word) + startsWord(rest, word);
}

/** `art` finds `artist` and not `start`. Scripts without spaces match anywhere. */
function startsWord(text, word) {
  const spaced = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (at === 0 || !spaced.test(word[0]) || !spaced.test(text[at - 1])) return true;
  }
  return false;
}
