// A table that sorts, and that draws its rows only as the reader asks for them.
//
// A column has a `title`, a `type` for the style sheet, and two functions of a row: `show` gives the content of its
// cell, and `value` the number or text that it sorts by and is exported as.

const MORE_ROWS = 500;
const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  const areNumbers = typeof a === "number" && typeof b === "number";
  return areNumbers ? a - b : collator.compare(String(a), String(b));
}

class Table {
  // It starts with `firstRows` rows. `isMarked` says which rows to highlight.
  constructor(label, columns, firstRows, isMarked = () => false) {
    Object.assign(this, { columns, firstRows, isMarked, sortedBy: null, direction: 1, given: [], rows: [] });
    this.headers = columns.map((column) => this.header(column));
    this.body = make("tbody");
    this.more = button("", () => this.showMore());
    const table = make("table", {}, make("thead", {}, make("tr", {}, this.headers)), this.body);
    const scroller = make("div", { class: "scroll", role: "region", "aria-label": label, tabindex: 0 }, table);
    this.element = make("div", { class: "table" }, scroller, this.more);
  }

  header(column) {
    const sorter = button(column.title, () => this.sortBy(column));
    sorter.title = say("sort", { title: column.title });
    return make("th", { scope: "col", class: column.type }, sorter);
  }

  // The table for paper. A browser repeats the titles on each page, but only if they are no buttons.
  printed() {
    for (const header of this.headers) header.replaceChildren(header.textContent);
    return this.element;
  }

  // The first click sorts upward, and the next downward.
  sortBy(column) {
    this.direction = this.sortedBy === column ? -this.direction : 1;
    this.sortedBy = column;
    this.headers.forEach((header) => header.removeAttribute("aria-sort"));
    const order = this.direction > 0 ? "ascending" : "descending";
    this.headers[this.columns.indexOf(column)].setAttribute("aria-sort", order);
    this.fill(this.given);
  }

  fill(rows) {
    this.given = rows;
    this.rows = rows;
    if (this.sortedBy) {
      const keyed = rows.map((row) => ({ row, key: this.sortedBy.value(row) }));
      this.rows = keyed.sort((a, b) => this.direction * compare(a.key, b.key)).map(({ row }) => row);
    }
    this.body.replaceChildren();
    this.drawUpTo(this.firstRows);
    return this;
  }

  drawUpTo(count) {
    for (const row of this.rows.slice(this.body.rows.length, count)) {
      const cell = (column) => make("td", { class: column.type, "data-title": column.title }, column.show(row));
      this.body.append(make("tr", this.isMarked(row) ? { class: "match" } : {}, this.columns.map(cell)));
    }
    const left = this.rows.length - this.body.rows.length;
    this.more.hidden = !left;
    this.more.textContent = say("show more", { count: left });
  }

  // The keyboard goes on from the first new row, because the button may be gone.
  showMore() {
    const drawn = this.body.rows.length;
    this.drawUpTo(drawn + MORE_ROWS);
    this.body.rows[drawn].tabIndex = -1;
    this.body.rows[drawn].focus();
  }

  // The values of all rows, drawn or not, as text that no spreadsheet runs.
  values(columns) {
    return this.rows.map((row) => columns.map((column) => guarded(column.value(row))));
  }
}

const FORMULA = new RegExp(`^'*(?:${page.formula})`);

function guarded(value) {
  return typeof value === "string" && FORMULA.test(value) ? `'${value}` : String(value);
}

function download(fileName, lines) {
  const quoted = (cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const text = lines.map((cells) => `${cells.map(quoted).join(",")}\r\n`).join("");
  // Without the byte order mark, Excel would not read the file as UTF-8.
  const address = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  make("a", { href: address, download: fileName }).click();
}

// Buttons that copy a table, or only its first column if that names members, and that download it.
function exportButtons(table, fileName, onlyNames) {
  const status = make("span", { role: "status", class: "quiet" });
  const withTitles = () => [table.columns.map((column) => guarded(column.title)), ...table.values(table.columns)];

  async function copy() {
    const lines = onlyNames ? table.values(table.columns.slice(0, 1)) : withTitles();
    try {
      await navigator.clipboard.writeText(lines.map((cells) => cells.join("\t")).join("\n"));
      status.textContent = say("copied", { count: table.rows.length });
    } catch {
      status.textContent = say("not copied");
    }
  }

  const copier = button(say(onlyNames ? "copy" : "copy rows"), copy);
  const downloader = button(say("download"), () => download(`${fileName}.csv`, withTitles()));
  return make("div", { class: "actions" }, copier, downloader, status);
}
