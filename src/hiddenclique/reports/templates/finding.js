// One finding, which is drawn only when it is opened or printed.

const NAMED_IN_HEADING = 12;
const FIRST_MEMBERS = 100;
const FIRST_EVIDENCE = 25;

const detailLines = once(() => byId("details").textContent.split("\n"));
const detailOf = (finding) => JSON.parse(detailLines()[finding.rank - 1]);

// A column of a listing, for a `Table` whose rows are numbers from 0.
function columnOf({ title, type, values }) {
  if (type === "name") {
    return { title, type, show: (i) => nameElement(values[i]), value: (i) => page.names[values[i]] };
  }
  return { title, type, show: (i) => asText(values[i]), value: (i) => values[i] };
}

// The column of the other findings that each member is in. It is null if there are none.
function alsoIn(finding, names) {
  const others = (i) => findingsOf(names[i]).filter((other) => other !== finding);
  if (!names.some((_, i) => others(i).length)) return null;
  const mention = (other) => (other.isListed ? linkTo(other) : titleOf(other));
  return {
    title: say("also in"),
    type: "fact",
    show: (i) => joined(others(i).map(mention)),
    value: (i) => others(i).map(titleOf).join("; "),
  };
}

// The table of a listing. Rows whose first name is among the `marked` are highlighted.
function tableOf(finding, listing, firstRows, marked = new Set()) {
  const names = listing.columns[0].values;
  const columns = listing.columns.map(columnOf);
  const others = listing.of_members ? alsoIn(finding, names) : null;
  if (others) columns.push(others);
  const table = new Table(listing.title, columns, firstRows, (i) => marked.has(names[i]));
  return table.fill(names.map((_, i) => i));
}

// A listing's heading, some content, and the notes that go under it.
function listingSection(listing, ...content) {
  const ownTitles = listing.columns.filter((column) => column.type !== "fact").map((column) => column.title);
  const note = listing.note ? make("p", { class: "warning" }, listing.note) : null;
  return make("section", {}, make("h3", {}, listing.title), note, content, explanations(ownTitles));
}

// A finding's heading and its sentences. `level` is the heading's tag.
function introductionOf(finding, detail, level) {
  return [
    make(level, { tabindex: -1 }, titleOf(finding), " ", badgeOf(finding)),
    make("p", { class: "quiet" }, finding.summary),
    detail.paragraphs.map((text) => make("p", {}, text)),
  ];
}

// What a finding's kind means, its figures with their meanings, and its pictures.
function reasonsOf(finding, detail) {
  const kind = page.kinds[finding.kind];
  const figure = ([title, text]) =>
    make("div", {}, make("dt", {}, title), make("dd", {}, make("strong", {}, text), " ", page.terms[title]));
  return [
    make("p", { class: "quiet" }, make("dfn", {}, kind.noun), `: ${kind.meaning} ${kind.caveat}`),
    make("div", { class: "pictures" }, detail.pictures.map(figureOf)),
    make("dl", { class: "figures" }, Object.entries(detail.figures).map(figure)),
  ];
}

// A finding as it is shown when opened. `back` is the address of the table, and `marked` the names searched for.
function openedFinding(finding, back, marked) {
  const detail = detailOf(finding);
  const step = (offset, key) => {
    const neighbour = page.findings[finding.rank - 1 + offset];
    return neighbour ? linkTo(neighbour, say(key)) : null;
  };
  const navigation = () => make("nav", {}, make("a", { href: back }, say("back")), step(-1, "previous"), step(1, "next"));
  const listings = detail.listings.map((listing) => {
    const firstRows = listing.of_members ? FIRST_MEMBERS : FIRST_EVIDENCE;
    const table = tableOf(finding, listing, firstRows, listing.of_members ? marked : undefined);
    const fileName = `${titleOf(finding)}, ${listing.title}`.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase();
    return listingSection(listing, exportButtons(table, fileName, listing.of_members), table.element);
  });
  const [heading, ...sentences] = introductionOf(finding, detail, "h1");
  const who = make("p", { class: "who" }, someMembers(finding, marked, NAMED_IN_HEADING));
  return make("article", {}, navigation(), heading, who, sentences, reasonsOf(finding, detail), listings, navigation());
}

// The first `most` members of a finding in a phrase, those that are `marked` before the others.
function someMembers(finding, marked, most) {
  const first = finding.members.filter((name) => marked.has(name)).slice(0, most);
  const shown = [...new Set([...first, ...finding.members.slice(0, most)])].slice(0, most);
  const names = joined(shown.map((name) => (marked.has(name) ? make("mark", {}, nameElement(name)) : nameElement(name))));
  const count = finding.members.length - shown.length;
  return count ? phrase("who", { names: make("span", {}, names), count }) : names;
}
