// A table is {header, rows, text, stacked, total, kind}. Its first column names the rows, and `text`
// lists the other columns that hold prose. A `stacked` one becomes a list of cards on a phone;
// a `total` one ends with its sum; `kind` is a CSS class.
//
// A cell is a string or {text, value, note, heat, bar, colour, row, strong, link}. `heat` is a ratio,
// shaded by how far it is from 1; `bar` is a share of the cell's width; `row` gives its marks;
// `link` is [a figure, changes to the choices].

import { marked, marksOf } from "almanac/marks";
import { element, linkTo } from "almanac/text";

const MANY_COLUMNS = 9;
const HOTTEST = 8; // this ratio and its inverse get the full shade

const cellOf = (cell) =>
  typeof cell === "object" && cell !== null ? cell : { text: String(cell ?? "") };
const shown = (cell) => marked(cell.text, cell.row);

function shade({ heat, row }) {
  if (!(heat > 0) || [row].flat().some((each) => each?.ranked === false)) return "";
  const strength = Math.min(1, Math.abs(Math.log(heat) / Math.log(HOTTEST))) ** 0.7;
  return `background-color: rgb(var(--${heat > 1 ? "hot" : "cold"}) / ${(0.62 * strength).toFixed(2)})`;
}

function contents(cell) {
  const words = cell.link ? linkTo(...cell.link, shown(cell)) : shown(cell);
  return [
    cell.strong ? element("strong", {}, words) : words,
    cell.note && " ",
    cell.note && element("small", {}, cell.note),
    cell.bar >= 0 &&
      element("span", {
        class: "bar",
        style: `width: ${100 * cell.bar}%; background-color: ${cell.colour ?? "var(--faint)"}`,
      }),
  ];
}

export function tableElement({
  header,
  rows,
  text = [],
  stacked = false,
  total = false,
  kind: sort,
}) {
  const heads = header.map(cellOf);
  const kind = (at) => (text.includes(at) ? "text" : "");
  const line = (cells) =>
    element(
      "tr",
      {},
      ...cells.map(cellOf).map((cell, at) =>
        at
          ? element(
              "td",
              {
                class: kind(at),
                style: shade(cell),
                title: marksOf(cell.row).join(", "),
                "data-label": stacked && heads[at].text,
              },
              ...contents(cell),
            )
          : element("th", { scope: "row" }, ...contents(cell)),
      ),
    );
  const head = element(
    "tr",
    {},
    ...heads.map((cell, at) =>
      element("th", { scope: "col", class: kind(at) }, element("span", {}, ...contents(cell))),
    ),
  );
  const classes = [
    sort,
    stacked && "stacked",
    total && "total",
    !text.length && heads.length > MANY_COLUMNS && "many",
  ]
    .filter(Boolean)
    .join(" ");
  return element(
    "div",
    { class: "scroll", tabindex: "0", role: "region", "aria-label": heads[0].text },
    element(
      "table",
      { class: classes },
      element("thead", {}, head),
      element("tbody", {}, ...rows.map(line)),
    ),
  );
}

/** The table as it reads, in plain strings. */
export function tableText({ header, rows }) {
  const plain = (given) => [shown(cellOf(given)), cellOf(given).note].filter(Boolean).join(" ");
  return { header: header.map(plain), rows: rows.map((cells) => cells.map(plain)) };
}

/** The table as records for a CSV: values as numbers, with their marks in columns beside them. */
export function tableRecords(table) {
  const { header, rows } = tableText(table);
  const hasMarks = header.map((_, at) =>
    table.rows.some((cells) => marksOf(cellOf(cells[at]).row).length),
  );
  return table.rows.map((cells, line) =>
    Object.fromEntries(
      cells
        .map(cellOf)
        .flatMap((cell, at) => [
          [header[at], "value" in cell ? cell.value : rows[line][at]],
          ...(hasMarks[at] ? [[`${header[at]}: marks`, marksOf(cell.row)]] : []),
        ]),
    ),
  );
}
