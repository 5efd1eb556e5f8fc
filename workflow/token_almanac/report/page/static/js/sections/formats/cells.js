// Select and format the rows of formats.csv, for all the figures of the Formats section.

import { distinct, groups, most, rows, settings, winners } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { spoken, tokenizerTitle } from "almanac/names";
import { plural, times } from "almanac/text";

export const RATIO = "ratio_to_compact_json";
export const FIDELITY_KEY = "Striped bars are untyped, and dotted ones are lossy.";
export const PATTERNS = { exact: "", untyped: "/", lossy: "." };

/** List a table's formats as menu options. */
export const formatsOf = (table) =>
  distinct(rows(table), "format")
    .sort()
    .map((id) => [id, spoken(id)]);
export const datasetName = (dataset) =>
  settings.sections.formats.datasets.find(({ id }) => id === dataset).name;
export const ratio = (row) => marked(times(row[RATIO]), row);

/** Convert a row for the CSV. */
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

/** Return the cheapest exact format, among the rows of one data set, size and tokenizer. */
export const cheapestExact = (cells) => winners(cells)[0];

/** Return each data set's rows at its largest size. */
export const atLargest = (tokenizer) =>
  settings.sections.formats.datasets
    .map(({ id }) => rows("formats", { dataset: id, tokenizer }))
    .filter((cells) => cells.length)
    .map((cells) => groups(cells, "records").get(most(cells, (cell) => cell.records).records));

/** Select a format's rows from `atLargest`, where neither text nor data is lost. */
export const withoutLoss = (columns, format) =>
  columns.flat().filter((row) => row.format === format && row.ranked && row.fidelity !== "lossy");

/** Write a sentence on the rows that are not plotted because the tokenizer loses text. */
export function unrankedNote(cells, tokenizer) {
  const lost = cells.filter((cell) => !cell.ranked);
  return lost.length
    ? ` Not drawn, because ${tokenizerTitle(tokenizer)} loses some of the text: ${marked(
        plural(lost.length, "count"),
        lost.map((cell) => ({ ...cell, fidelity: "", estimate: false })),
      )}.`
    : "";
}
