// A picture: a grid of coloured cells, with labels that stay ordinary text at any width of the screen.

const SVG = "http://www.w3.org/2000/svg";
// The margin around a cell that has a label of its own, as a share of its size.
const MARGIN = 0.07;

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const isOneByOne = (labels) => labels.every(([, span]) => span === 1);

// One path for each symbol. Equal cells side by side are one rectangle, unless each has its own label.
function cellsOf(picture, legend) {
  const marginX = isOneByOne(picture.columns) ? MARGIN : 0;
  const marginY = isOneByOne(picture.rows) ? MARGIN : 0;
  const outlines = new Map();
  picture.cells.forEach((row, y) => {
    for (const run of row.matchAll(marginX ? /(\S)/g : /(\S)\1*/g)) {
      const [width, height] = [run[0].length - 2 * marginX, 1 - 2 * marginY];
      const outline = `M${run.index + marginX} ${y + marginY}h${width}v${height}h${-width}z`;
      outlines.set(run[1], (outlines.get(run[1]) ?? "") + outline);
    }
  });
  const viewBox = `0 0 ${picture.cells[0].length} ${picture.cells.length}`;
  const svg = shape("svg", { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": legend.title });
  for (const [symbol, d] of outlines) svg.append(shape("path", { d, class: legend.symbols[symbol][0] }));
  if (picture.frame) svg.append(shape("rect", { height: picture.frame[0], width: picture.frame[1], class: "frame" }));
  return svg;
}

function labelsOf(labels, side) {
  const elements = labels.map(([label, span]) => {
    const text = typeof label === "number" ? page.names[label] : label;
    const element = make("span", { title: text }, make("bdi", {}, text));
    element.style.flexGrow = span;
    return element;
  });
  return make("div", { class: `labels ${side} ${isOneByOne(labels) ? "each" : "spans"}` }, elements);
}

function keyOf(legend) {
  const entries = Object.values(legend.symbols).filter(([, meaning]) => meaning);
  const entry = ([colour, meaning]) => make("li", {}, make("i", { class: colour }), meaning);
  return make("ul", { class: "key" }, entries.map(entry));
}

function figureOf(picture) {
  const legend = page.legends[picture.legend];
  const parts = [labelsOf(picture.columns, "top"), labelsOf(picture.rows, "side"), cellsOf(picture, legend)];
  const grid = make("div", { class: "grid" }, parts);
  grid.style.setProperty("--rows", picture.cells.length);
  grid.style.setProperty("--columns", picture.cells[0].length);
  const caption = make("figcaption", { class: "quiet" }, keyOf(legend), legend.caption);
  return make("figure", { class: picture.legend }, make("h3", {}, legend.title), grid, caption);
}
