// CSV as the run's tables write it: an apostrophe keeps a spreadsheet from running a cell.

const FORMULA = /^(?![+-][\d.]+%?$)'*[=+\-@\t\r]/;

function reader(type) {
  if (type === "bool") return (cell) => (cell === "" ? null : cell === "true");
  if (type) return (cell) => (cell === "" ? null : Number(cell));
  return (cell) => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);
}

/** Rows as objects. `types` names the columns that are not text. */
export function parse(text, types = {}) {
  const columns = text.slice(0, text.indexOf("\n")).split(",");
  const readers = columns.map((column) => reader(types[column]));
  const cell = /"([^"]*(?:""[^"]*)*)"[,\n]|([^,\n]*)[,\n]/y;
  const table = [];
  cell.lastIndex = text.indexOf("\n") + 1;
  while (cell.lastIndex < text.length) {
    const row = {};
    columns.forEach((column, at) => {
      const [, quoted, bare] = cell.exec(text);
      row[column] = readers[at](bare ?? quoted.replaceAll('""', '"'));
    });
    table.push(row);
  }
  return table;
}

function written(value) {
  if (typeof value === "number")
    return Number.isFinite(value) ? String(Number(value.toPrecision(15))) : "";
  const plain = Array.isArray(value) ? value.join("; ") : String(value ?? "");
  const text = FORMULA.test(plain) ? `'${plain}` : plain;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function write(table) {
  const columns = [...new Set(table.flatMap(Object.keys))];
  return [columns, ...table.map((row) => columns.map((column) => row[column]))]
    .map((cells) => `${cells.map(written).join(",")}\n`)
    .join("");
}
