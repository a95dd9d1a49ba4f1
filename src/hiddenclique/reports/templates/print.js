// The printed report. It is drawn apart from the screen's, so that no search or filter can leave anything out of it.

// The most findings in the printout, and of those the most with their pictures and tables.
const PRINTED = 100;
const PRINTED_WHOLE = 20;
// A longer list of members is printed as running text, and longer evidence is cut.
const PRINTED_ROWS = 30;
// A table with more facts than this is printed in parts, which each fit the width of the paper.
const PRINTED_COLUMNS = 7;

function namesInText(listing) {
  return make("p", { class: "who" }, joined(listing.columns[0].values.map(nameElement)));
}

function printedTables(finding, listing, rows) {
  const whole = tableOf(finding, listing, 0);
  const [first, ...rest] = whole.columns;
  const tables = [];
  for (let start = 0; start < rest.length; start += PRINTED_COLUMNS) {
    const columns = [first, ...rest.slice(start, start + PRINTED_COLUMNS)];
    tables.push(new Table(listing.title, columns, rows).fill(whole.rows).printed());
  }
  return tables;
}

function printedListing(finding, listing) {
  const count = listing.columns[0].values.length;
  const isLong = count > PRINTED_ROWS;
  if (listing.of_members && isLong && !listing.columns.some((column) => column.type === "fact")) {
    return make("section", {}, make("h3", {}, listing.title), namesInText(listing));
  }
  if (listing.of_members) return listingSection(listing, printedTables(finding, listing, count));
  const cut = isLong ? make("p", { class: "quiet" }, say("printed rows", { shown: PRINTED_ROWS, count })) : null;
  return listingSection(listing, printedTables(finding, listing, PRINTED_ROWS), cut);
}

function printedFinding(finding, isWhole) {
  const detail = detailOf(finding);
  const introduction = introductionOf(finding, detail, "h2");
  if (!isWhole) {
    const members = detail.listings.filter((listing) => listing.of_members);
    return make("article", { class: "brief" }, introduction, members.map(namesInText));
  }
  const [kind, pictures, figures] = reasonsOf(finding, detail);
  const listings = detail.listings.map((listing) => printedListing(finding, listing));
  return make("article", {}, make("div", { class: "together" }, introduction, kind, pictures), figures, listings);
}

// The notable findings are printed whole, as are the first and the one that is `opened`. The rest are in brief.
function printout(opened) {
  if (!page.findings.length) return [];
  const printed = page.findings.filter((finding) => finding.rank <= PRINTED || finding === opened);
  const isWhole = (finding) =>
    finding.rank === 1 || finding === opened || (page.kinds[finding.kind].notable && finding.rank <= PRINTED_WHOLE);
  const notes = [];
  if (filterNote.textContent) notes.push(say("printed whole"));
  if (printed.length < page.findings.length) {
    notes.push(say("printed findings", { shown: PRINTED, count: page.findings.length }));
  }
  const table = findingsTable(printed.length, () => new Set()).fill(printed);
  const heading = make("h2", {}, say("findings"));
  const note = make("p", { class: "quiet" }, notes.join(" "));
  return [
    make("section", {}, heading, note, table.printed(), explanations(measureTitles())),
    ...printed.map((finding) => printedFinding(finding, isWhole(finding))),
  ];
}
