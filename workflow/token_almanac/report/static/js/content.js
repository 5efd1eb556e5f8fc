import { bars } from "almanac/charts";
import { caveat, isRanked, rows, sorted, style } from "almanac/data";
import { get } from "almanac/state";
import { number, signed, table } from "almanac/text";

const TEXTS = ["code", "prose", "documents"];
const cellsOf = (kinds) => rows("content", { tokenizer: get("content-tokenizer") }).filter((row) => kinds.includes(row.kind) && row.tokens);

function ranking(canvas, cells, column, format, x) {
  const tokenizer = get("content-tokenizer");
  const items = sorted(cells.filter(isRanked), (cell) => -cell[column])
    .map((cell) => ({ label: cell.name, x: cell[column], text: format(cell[column]), colour: style(tokenizer).colour }));
  const lost = cells.filter((cell) => !isRanked(cell)).map((cell) => cell.name);
  return {
    showing: `${x.title} on ${tokenizer}.${lost.length ? ` Not ranked, because it loses some of the text: ${lost.join(", ")}.` : ""}`,
    plot: items.length ? bars(canvas, items, x) : undefined,
  };
}

const len4 = (canvas) => ranking(canvas, cellsOf([...TEXTS, "identifier_per_line"]), "len4_error", signed, { title: "The error of len/4", tickformat: "+.0%" });
const identifiers = (canvas) => ranking(canvas, cellsOf([get("lines")]), "tokens_per_item", (value) => number(value, 1), { title: "Tokens for one identifier" });

function rates() {
  const body = cellsOf(TEXTS).map((cell) => [
    cell.name, number(cell.items), number(cell.tokens), number(cell.tokens_per_line, 1), number(cell.tokens_per_word, 2), number(cell.chars_per_token, 2), caveat(cell),
  ]);
  return {
    showing: `Code and prose on ${get("content-tokenizer")}.`,
    body: [table(["Content", "Files", "Tokens", "Tokens a line", "Tokens a word", "Characters a token", "Note"], body, [6])],
  };
}

export default { len4, identifiers, "text-rates": rates };
