// Finding documents by what the page holds of them.

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let searchable;

/** The documents that hold every word of the query, the best first. */
function search(query) {
  searchable ??= documents.map((doc, index) => ({
    id: folded(doc.id),
    title: folded(doc.label),
    words: (doc.words ?? []).map(folded),
    rest: folded(otherText(doc, index)),
  }));
  const wanted = folded(query).split(/\s+/).filter(Boolean);
  const whole = wanted.join(" ");
  return searchable
    .map((fields, index) => {
      const scores = wanted.map((word) => wordScore(fields, word));
      const bonus = (fields.id === whole ? 100 : 0) + (fields.title === whole ? 50 : 0) + (documents[index].at ? 4 : 0);
      return { index, score: scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, bonus) };
    })
    .filter(({ score }) => score)
    .sort((a, b) => b.score - a.score)
    .map(({ index }) => index);
}

function otherText({ excerpt, neighbors = [] }, index) {
  const values = data.colorings.filter((coloring) => coloring.is_column).map((coloring) => valueText(coloring, index));
  return [excerpt, ...values, ...neighbors.flatMap((pair) => pair.words)].join(" ");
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
