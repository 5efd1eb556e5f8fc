// Add *marks* to a value: the signs for its caveats, such as ≈ for an estimate.
//
// A value gets the marks of every row that it was computed from, wherever it is shown.

import { least, most } from "almanac/data";

const MARKS = [
  {
    name: "estimate",
    sign: "≈",
    has: (row) => row.estimate,
    means: "An estimate, not an exact count.",
  },
  {
    name: "invalid",
    sign: "✕",
    has: (row) => row.valid === false || row.reference_valid === false,
    means:
      "Invalid, and not ranked: the tokenizer replaced over 1% of the tokens with its “unknown” token, here or in the language compared with, so the count is too low.",
  },
  {
    name: "text not preserved",
    sign: "†",
    has: (row) => row.preserves_text === false,
    means:
      "Text not preserved, and not ranked: the tokens don't decode back to the text, so some of it went uncounted.",
  },
  {
    name: "guess",
    sign: "‡",
    has: (row) => row.guess,
    means:
      "A guess, and not ranked: the model's tokenizer is unknown, so its maker's newest is used.",
  },
  {
    name: "trained on",
    sign: "¶",
    has: (row) => row.trained_on,
    means: "Not ranked: this toy tokenizer was trained on the text, so its count is too low.",
  },
  {
    name: "odd text",
    sign: "§",
    has: (row) => row.odd,
    means: "An outlier: it lies far from the same language in the other corpora.",
  },
  {
    name: "few corpora",
    sign: "◊",
    has: (row) => row.few_corpora,
    means: "Measured on only one or two corpora, so other text in this language may differ a lot.",
  },
  { name: "untyped", has: (row) => row.fidelity === "untyped" },
  { name: "lossy", has: (row) => row.fidelity === "lossy" },
];

const marksIn = (rows) => MARKS.filter((mark) => rows.flat().some((row) => row && mark.has(row)));

/** List the names of the marks on some rows. Arrays of rows and missing rows are accepted. */
export const marksOf = (...rows) => marksIn(rows).map((mark) => mark.name);

/** Add the marks of some rows to a value's text, as in "≈1.20× †". */
export function marked(text, ...rows) {
  return marksIn(rows).reduce(
    (result, { name, sign }) => (sign === "≈" ? sign + result : `${result} ${sign ?? name}`),
    text,
  );
}

/** Mark a row as an unranked guess, if it was counted on the model's fallback tokenizer. */
export const forModel = (row, model) =>
  row && !model.tokenizer
    ? { ...row, estimate: true, guess: true, ranked: false, rank: null }
    : row;

/** Check that a row's values mean anything. Whether it may be ranked is its `ranked` column. */
export const isValid = (row) => Boolean(row) && !marksOf(row).includes("invalid");

/** Explain each sign that occurs in a text. */
export const keyTo = (text) =>
  MARKS.filter(({ sign }) => sign && text.includes(sign)).map(
    ({ sign, means }) => `${sign} ${means}`,
  );

/** Return the rows with the lowest and the highest value in a column. */
export const endsOf = (rows, column) => [least, most].map((end) => end(rows, (row) => row[column]));

/** Format a column's range, as in "0.43× to 1.17×". sections/ranges.py must do the same. */
export const span = (rows, column, format) =>
  [...new Set(endsOf(rows, column).map((row) => marked(format(row[column]), row)))].join(" to ");
