// The table of findings, and the search and the filter that narrow it.

const FIRST_FINDINGS = 30;
const FIRST_MATCHES = 10;
const NAMED_IN_TABLE = 6;

// The names that the search has picked out.
let marked = new Set();

// A table of findings. `getMarked` gives the names to put first among each one's members.
function findingsTable(firstRows, getMarked) {
  const columns = [
    { title: say("rank"), type: "rank", show: (finding) => linkTo(finding), value: (finding) => finding.rank },
    { title: say("kind"), type: "kind", show: badgeOf, value: (finding) => finding.kind },
    {
      title: say("some members"),
      type: "who",
      show: (finding) => someMembers(finding, getMarked(), NAMED_IN_TABLE),
      value: (finding) => page.names[finding.members[0]],
    },
  ];
  for (const title of measureTitles()) {
    const measure = (finding) => finding.measures[title] ?? ["", ""];
    const type = title === "when" ? "measure time" : "measure number";
    columns.push({ title, type, show: (finding) => measure(finding)[0], value: (finding) => measure(finding)[1] });
  }
  return new Table(say("findings"), columns, firstRows);
}

const measureTitles = once(() => [...new Set(page.findings.flatMap((finding) => Object.keys(finding.measures)))]);

const summaryTable = findingsTable(FIRST_FINDINGS, () => marked);
const filterNote = make("p", { id: "filtered", class: "quiet", role: "status" });

const matchesTable = new Table(
  say("name"),
  [
    { title: say("name"), type: "name", show: nameElement, value: (name) => page.names[name] },
    {
      title: say("is in"),
      type: "fact",
      show: (name) => (findingsOf(name).length ? mentions(findingsOf(name)) : inNone()),
      value: (name) => findingsOf(name)[0]?.rank ?? Infinity,
    },
  ],
  FIRST_MATCHES,
);

function answerTo(query, { exact, partial, close }) {
  if (exact.length) {
    const isMember = exact.some((name) => findingsOf(name).length);
    const first = isMember ? say("exact", { query }) : say("exact in none", { query, none: inNone() });
    return partial.length ? `${first} ${say("others", { count: partial.length })}` : first;
  }
  if (partial.length) return say("partial", { query, count: partial.length });
  const first = say(page.has_all_names ? "unknown" : "unknown here", { query });
  return close.length ? `${first} ${say("close")}` : first;
}

// Bring the answer and the table into line with the search box and the filter.
function narrow() {
  const query = byId("search").value.trim();
  const found = lookUp(query);
  const matches = [...found.exact, ...found.partial, ...found.close];
  byId("answer").textContent = query ? answerTo(query, found) : "";
  byId("matches").hidden = !matches.length;
  matchesTable.fill(matches);

  marked = new Set(found.exact.length ? found.exact : found.partial);
  const kind = byId("kind").value;
  const hasMatch = (finding) => !query || finding.members.some((name) => marked.has(name));
  const kept = page.findings.filter((finding) => (!kind || finding.kind === kind) && hasMatch(finding));
  filterNote.textContent = query || kind ? say("filtered", { shown: kept.length, count: page.findings.length }) : "";
  summaryTable.element.hidden = !kept.length;
  summaryTable.fill(kept);
}

if (page.findings.length) {
  const heading = make("h2", {}, say("findings"));
  byId("summary").append(heading, filterNote, summaryTable.element, explanations(measureTitles()));
  byId("finder").hidden = false;
}
byId("matches").append(matchesTable.element);
byId("search").addEventListener("input", narrow);
byId("kind").addEventListener("input", narrow);
// The first keystroke should not have to wait for the index.
byId("search").addEventListener("focus", () => [foldedNames(), findingsByName()]);
