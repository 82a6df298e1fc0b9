// The page's data, and the only two ways in which its text reaches the screen: `element` and `plain`.

const data = JSON.parse(document.getElementById("data").textContent);
const documents = data.documents;

const INK = "#1c2430";
const QUIET = "#5d6877";
const ACCENT = "#2b62b8";
const GREY = "#aab2bd";
const FONT = getComputedStyle(document.body).fontFamily;

const NARROW = matchMedia("screen and (max-width: 900px)");

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 12 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("").trimEnd()}…` : text;
}

/** Children that are strings become text nodes, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Plotly reads tags, entities and %{templates} in every label. */
function plain(text) {
  return text.replace(/[&<>%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function plot(target, traces, layout, config = {}) {
  const look = {
    font: { family: FONT, size: 12, color: QUIET },
    hoverlabel: { bgcolor: "#fff", bordercolor: "#c9cfd8", align: "left", font: { family: FONT, color: INK } },
    hovermode: "closest",
    dragmode: false,
    showlegend: false,
  };
  const behaviour = { displayModeBar: false, responsive: true, showTips: false, typesetMath: false };
  return Plotly.react(target, traces, { ...look, ...layout }, { ...behaviour, ...config });
}
