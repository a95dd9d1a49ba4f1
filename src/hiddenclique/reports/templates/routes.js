// The page's address says what it shows: #group-3 for a finding, or #search=ann&kind=hidden for the table.
// So the browser's Back button, and a link that is passed on, both lead to the same view.

let opened = null;

function addressOfTable() {
  return `#${new URLSearchParams({ search: byId("search").value, kind: byId("kind").value })}`;
}

function findingAt(address) {
  const rank = address.match(new RegExp(`^#${page.noun}-(\\d+)$`))?.[1];
  return page.findings[rank - 1] ?? null;
}

function showFinding(finding) {
  byId("opened").replaceChildren(openedFinding(finding, addressOfTable(), marked));
  window.scrollTo(0, 0);
  byId("opened").querySelector("h1").focus({ preventScroll: true });
}

// The reader comes back to the row of the finding that they `left`, if the table has it.
function showTable(left) {
  byId("opened").replaceChildren();
  const asked = new URLSearchParams(location.hash.slice(1));
  const before = addressOfTable();
  byId("search").value = asked.get("search") ?? "";
  byId("kind").value = asked.get("kind") ?? "";
  if (addressOfTable() !== before) narrow();
  if (left) {
    const link = summaryTable.body.querySelector(`a[href="${addressOf(left)}"]`);
    (link ?? byId("search")).focus();
  }
}

function route() {
  const left = opened;
  opened = findingAt(location.hash);
  document.body.classList.toggle("is-opened", opened !== null);
  if (opened) showFinding(opened);
  else showTable(left);
}

// Browsers limit how often the address may change, so it follows the search only when the reader moves on.
function rememberSearch() {
  if (!opened) history.replaceState(null, "", addressOfTable());
}

byId("finder").addEventListener("change", rememberSearch);
document.addEventListener("click", (event) => {
  if (event.target.closest("a")) rememberSearch();
});
window.addEventListener("hashchange", route);
window.addEventListener("beforeprint", () => byId("printout").replaceChildren(...printout(opened)));
window.addEventListener("afterprint", () => byId("printout").replaceChildren());
narrow();
route();
