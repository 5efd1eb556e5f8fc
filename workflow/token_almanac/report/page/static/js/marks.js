// What must be said beside a value. A mark comes from the value's rows, and goes wherever it goes.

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
      "Invalid, and not ranked: over 1% of the tokens, or of the reference's, are the unknown token, which can swallow a word.",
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
      "A guess, and not ranked: counted on a stand-in, since the model's tokenizer is unknown.",
  },
  {
    name: "odd text",
    sign: "§",
    has: (row) => row.odd,
    means: "An odd text: it lies far from the same language's other kinds of text.",
  },
  { name: "untyped", has: (row) => row.fidelity === "untyped" },
  { name: "lossy", has: (row) => row.fidelity === "lossy" },
];

const found = (rows) => MARKS.filter((mark) => rows.flat().some((row) => row && mark.has(row)));

/** The names of the marks of a value that was computed from these rows. */
export const marksOf = (...rows) => found(rows).map((mark) => mark.name);

/** A value's text with its marks: "≈1.20× †". */
export function marked(text, ...rows) {
  return found(rows).reduce(
    (made, { name, sign }) => (sign === "≈" ? sign + made : `${made} ${sign ?? name}`),
    text,
  );
}

/** A row that was counted on `tokenizerOf(model)`, as it holds for that model. */
export const forModel = (row, model) =>
  row && !model.tokenizer ? { ...row, estimate: true, guess: true, ranked: false } : row;

/** Whether a value means anything at all. Whether it may be ranked is the row's `ranked`. */
export const isValid = (row) => Boolean(row) && !marksOf(row).includes("invalid");

/** The key to the signs that occur in a text. */
export const keyTo = (text) =>
  MARKS.filter(({ sign }) => sign && text.includes(sign)).map(
    ({ sign, means }) => `${sign} ${means}`,
  );
