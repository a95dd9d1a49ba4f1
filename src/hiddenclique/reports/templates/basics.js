// The page's data, whose fields `page.py` describes, and the means to put it on the screen.
// Text reaches the page only as text nodes, so no name can become markup.

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);

// The findings that can be opened come first. A finding's rank counts from 1.
const allFindings = [...page.findings, ...page.unlisted];
allFindings.forEach((finding, i) => {
  finding.rank = i + 1;
  finding.isListed = i < page.findings.length;
});

// An element with some attributes and children. A child may be a text, an element, a list of those, or null.
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter((child) => child !== null));
  return element;
}

function button(label, onClick) {
  const element = make("button", { type: "button" }, label);
  element.addEventListener("click", onClick);
  return element;
}

const numberFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
const asText = (value) => (typeof value === "number" ? numberFormat.format(value) : value);

// The pieces of a phrase from `phrases.py` with its gaps filled, for the children of an element.
function phrase(key, values = {}) {
  return page.phrases[key].split(/\{(\w+)\}/).map((piece, i) => (i % 2 ? asText(values[piece]) : piece));
}

const say = (key, values) => phrase(key, values).join("");
const joined = (items) => items.map((item, i) => (i ? [", ", item] : item));

// A name keeps its own direction of writing, whatever stands around it.
const nameElement = (name) => make("bdi", {}, page.names[name]);
const titleOf = (finding) => say("title", { rank: String(finding.rank) });
const addressOf = (finding) => `#${page.noun}-${finding.rank}`;
const linkTo = (finding, label = titleOf(finding)) => make("a", { href: addressOf(finding) }, label);

function badgeOf(finding) {
  return make("span", { class: page.kinds[finding.kind].notable ? "badge notable" : "badge" }, finding.kind);
}

// The meanings of those among some titles that need one.
function explanations(titles) {
  const terms = titles.filter((title) => Object.hasOwn(page.terms, title));
  const entries = terms.map((term) => [make("dfn", {}, term), `: ${page.terms[term]} `]);
  return entries.length ? make("p", { class: "quiet terms" }, entries) : null;
}
