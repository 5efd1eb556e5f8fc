// Render a figure's table as HTML, as plain text or as rows for a CSV.
//
// A table is {header, rows, text, stacked, total, kind}. Its first column names the rows.
//
//   text      the other columns that hold prose, which are left-aligned
//   stacked   on a phone, show each row as a card
//   total     the last row is a sum
//   kind      a CSS class
//
// A cell is a string, or {text, value, note, heat, bar, colour, row, strong, link}.
//
//   value     what goes into a CSV in place of the text
//   heat      a ratio, shaded by how far it is from 1
//   bar       a bar's length, as a share of the cell's width
//   row       the row or rows whose marks the cell gets
//   link      [a figure's id, changes to the choices]

import { marked, marksOf } from "almanac/marks";
import { element, linkTo } from "almanac/text";

const MANY_COLUMNS = 9;
const HOTTEST = 8; // this ratio and its inverse get the full shade

const cellOf = (cell) =>
  typeof cell === "object" && cell !== null ? cell : { text: String(cell ?? "") };
const markedText = (cell) => marked(cell.text, cell.row);

/** Return a cell's background. A count that may not be ranked gets none, lest it look cheap. */
function shade({ heat, row }) {
  if (!(heat > 0) || [row].flat().some((each) => each?.ranked === false)) return "";
  const strength = Math.min(1, Math.abs(Math.log(heat) / Math.log(HOTTEST))) ** 0.7;
  return `background-color: rgb(var(--${heat > 1 ? "hot" : "cold"}) / ${(0.62 * strength).toFixed(2)})`;
}

function contents(cell) {
  const words = cell.link ? linkTo(...cell.link, markedText(cell)) : markedText(cell);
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
  kind: className,
}) {
  const heads = header.map(cellOf);
  const kind = (index) => (text.includes(index) ? "text" : "");
  const rowElement = (cells) =>
    element(
      "tr",
      {},
      ...cells.map(cellOf).map((cell, index) =>
        index
          ? element(
              "td",
              {
                class: kind(index),
                style: shade(cell),
                title: marksOf(cell.row).join(", "),
                "data-label": stacked && heads[index].text,
              },
              ...contents(cell),
            )
          : element("th", { scope: "row" }, ...contents(cell)),
      ),
    );
  const head = element(
    "tr",
    {},
    ...heads.map((cell, index) =>
      element("th", { scope: "col", class: kind(index) }, element("span", {}, ...contents(cell))),
    ),
  );
  const classes = [
    className,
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
      element("tbody", {}, ...rows.map(rowElement)),
    ),
  );
}

/** Return a table's header and rows as the strings that the reader sees. */
export function tableText({ header, rows }) {
  const plain = (given) =>
    [markedText(cellOf(given)), cellOf(given).note].filter(Boolean).join(" ");
  return { header: header.map(plain), rows: rows.map((cells) => cells.map(plain)) };
}

/** Return a cell as one line. Its note loses the small type that set it apart, so gets brackets. */
function cellLine(given) {
  const cell = cellOf(given);
  const [text, note] = [markedText(cell), cell.note ?? ""];
  if (!text || !note) return text || note || "";
  return /^\(.*\)$/.test(note) ? `${text} ${note}` : `${text} (${note})`;
}

/** Return a table for Markdown or LaTeX. `bold` lists the [row, column] of each bold cell. */
export function tableForExport({ header, rows, total = false }) {
  const isBold = (cell, row) => cellOf(cell).strong || (total && row === rows.length - 1);
  return {
    header: header.map(cellLine),
    rows: rows.map((cells) => cells.map(cellLine)),
    bold: rows.flatMap((cells, row) =>
      cells.flatMap((cell, column) => (isBold(cell, row) && cellLine(cell) ? [[row, column]] : [])),
    ),
  };
}

/** Return a table as rows for a CSV. A column with marks gets a second column that names them. */
export function tableRecords(table) {
  const { header, rows } = tableForExport(table);
  const hasMarks = header.map((_, index) =>
    table.rows.some((cells) => marksOf(cellOf(cells[index]).row).length),
  );
  return table.rows.map((cells, line) =>
    Object.fromEntries(
      cells
        .map(cellOf)
        .flatMap((cell, index) => [
          [header[index], "value" in cell ? cell.value : rows[line][index]],
          ...(hasMarks[index] ? [[`${header[index]}: marks`, marksOf(cell.row)]] : []),
        ]),
    ),
  );
}
