// The rows of the formats' tables, as every figure of them reads and words them.

import { distinct, groups, least, most, rows, settings } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { spoken, tokenizerTitle } from "almanac/names";
import { plural, times } from "almanac/text";

export const RATIO = "ratio_to_compact_json";
export const PATTERNS = { exact: "", untyped: "/", lossy: "." };

export const formatsOf = (table) =>
  distinct(rows(table), "format")
    .sort()
    .map((id) => [id, spoken(id)]);
export const ratio = (row) => marked(times(row[RATIO]), row);
export const record = ({ dataset, records, format, tokenizer, tokens, fidelity, ...row }) => ({
  dataset,
  ...(row.language && { language: row.language }),
  records,
  format,
  tokenizer,
  tokens,
  [RATIO]: row[RATIO],
  fidelity,
  marks: marksOf({ fidelity, ...row }),
});
// A format that only ties with compact JSON is no reason to leave it.
export const cheapestExact = (cells) =>
  least(
    cells.filter((cell) => cell.ranked && cell.fidelity === "exact"),
    (cell) => cell.tokens - (cell.format === "json_compact") / 2,
  );

/** Each data set's rows at its largest size. */
export const atLargest = (tokenizer) =>
  settings.sections.formats.datasets
    .map(([dataset]) => rows("formats", { dataset, tokenizer }))
    .filter((cells) => cells.length)
    .map((cells) => groups(cells, "records").get(most(cells, (cell) => cell.records).records));
export const withoutLoss = (columns, format) =>
  columns.flat().filter((row) => row.format === format && row.ranked && row.fidelity !== "lossy");

export function unranked(cells, tokenizer) {
  const lost = cells.filter((cell) => !cell.ranked);
  return lost.length
    ? ` Not drawn, because ${tokenizerTitle(tokenizer)} loses some of the text: ${marked(
        plural(lost.length, "rendering"),
        lost.map((cell) => ({ ...cell, fidelity: "", estimate: false })),
      )}.`
    : "";
}
