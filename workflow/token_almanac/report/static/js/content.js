import { bars } from "almanac/charts";
import { caveat, isRanked, rows, settings, sorted, style } from "almanac/data";
import { get } from "almanac/state";
import { number, signed, table } from "almanac/text";

const TEXTS = ["code", "prose", "documents"];
const SHOWN_LANGUAGES = ["eng", "spa", "rus", "hin", "jpn"];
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

// A few languages beside the content, from the corpus chosen above.
function languageCells() {
  const corpus = document.querySelector('[data-key="corpus"]') && get("corpus");
  return rows("languages", { corpus, tokenizer: get("content-tokenizer") })
    .filter((row) => settings.starts[corpus].includes(row.language) && SHOWN_LANGUAGES.includes(row.iso639_3))
    .map((row) => ({ ...row, name: `${row.name} (${corpus})`, len4_error: row.chars / 4 / row.tokens - 1 }));
}

function len4(canvas) {
  const cells = [...cellsOf([...TEXTS, "identifier_per_line"]), ...languageCells()];
  return ranking(canvas, cells, "len4_error", signed, { title: "The error of len/4", tickformat: ".0%" });
}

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
