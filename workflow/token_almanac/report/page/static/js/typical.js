// What is said beside a figure of one language: its range, the kinds of text behind it, and its doubts.

import { countOf } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { isValid, marked } from "almanac/marks";
import { corpusName, corpusOf, isTypical, tokenizerName } from "almanac/names";
import { element, linkTo, number, percent, signed, times } from "almanac/text";

const NOTABLE_GAP = 0.05;

export const kindsOfText = (count) =>
  count === 1 ? "one kind of text" : `${number(count)} kinds of text`;

/** Whether a count is a typical figure of several kinds of text, other than the reference's own. */
export const hasRange = (row) => row?.corpora > 1 && row.tag !== row.reference;
/** Whether it is a typical figure that rests on one. */
export const isSingle = (row) => row?.corpora === 1 && row.tag !== row.reference;

/** A typical figure's lowest and highest, for a value that is in proportion to its premium. */
export const rangeOf = (row, value = row.premium) =>
  value === row.premium
    ? [row.premium_min, row.premium_max]
    : [row.premium_min, row.premium_max].map((end) => (value * end) / row.premium);

/** "1.49× to 1.88×", "one kind of text", or nothing for a count that is not a typical figure. */
export function rangeText(row, value, format = times, between = " to ") {
  if (isSingle(row)) return kindsOfText(1);
  return hasRange(row)
    ? rangeOf(row, value)
        .map((end) => format(end))
        .join(between)
    : "";
}

/** A range as it stands under its value in a table: "≈1.33–1.42". */
export const rangeNote = (row, value) =>
  hasRange(row)
    ? marked(
        rangeText(row, value, (end) => number(end, 2), "–"),
        { estimate: row.estimate },
      )
    : "";

/** The columns that a typical figure adds to a CSV. */
export const typicalRecord = (row) =>
  isTypical(row?.corpus) && {
    corpora: row.corpora,
    premium_min: row.premium_min,
    premium_max: row.premium_max,
    single_error: row.single_error,
  };

/** The counts behind a language's typical figure, the lowest premium first. */
export const pooledCounts = (tag, tokenizer) =>
  sorted(rows("languages", { tag, tokenizer, pooled: true }), (row) => row.premium).map((row) =>
    countOf(row.corpus, row.language, tokenizer),
  );

/** What must be known of a figure that rests on one corpus, or on an odd text. */
export function doubtAbout(row, label) {
  if (row?.odd) return oddNote(row);
  if (!isSingle(row)) return "";
  const checked = row.single_error
    ? `Where other kinds of text could check it, that corpus was off by ${percent(row.single_error)} for the median language, and by ${percent(row.single_error_p90)} or less for nine in ten. Expect at least that: a language with little text can be further off.`
    : "Too few of its languages are in another to say how far off it may be.";
  return `Only one kind of text has a count of ${label}: ${corpusName(row.corpus_names)}. ${checked}`;
}

function oddNote({ odd }) {
  const cause = odd.cause ? `A likely cause: ${odd.cause}.` : "No simple check finds a cause.";
  return `§ ${odd.name} in ${corpusName(odd.corpus)} is odd: ${signed(odd.gap)} against its other kinds of text. ${cause}`;
}

/** How a corpus stands to the others, if it is well above or below them. */
function gapNote({ corpus, tokenizer }) {
  const check = rows("typical_checks", { corpus, tokenizer }).at(-1);
  if (!(Math.abs(check?.median_gap) >= NOTABLE_GAP)) return "";
  return ` For the median language, the premium in ${corpusName(corpus)} is ${percent(Math.abs(check.median_gap))} ${check.median_gap > 0 ? "above" : "below"} the other kinds of text.`;
}

/** The typical figure of a count's language and each kind of text behind it, as links that open them. */
export function kindsBehind(anchor, row, modelLabel) {
  const typical =
    settings.typical && row?.tag && countOf(settings.typical.id, row.tag, row.tokenizer);
  if (!isValid(typical) || !hasRange(typical)) return [];
  const counts = pooledCounts(row.tag, row.tokenizer);
  const guess = { guess: row.guess, estimate: row.estimate };
  const link = (count, words) => {
    const text = `${words} ${marked(times(count.premium), count, guess)}`;
    return count.corpus === row.corpus
      ? element("strong", {}, text)
      : linkTo(anchor, { corpus: count.corpus }, text);
  };
  const odd = counts.filter((count) => count.odd && count.corpus !== row.corpus);
  return [
    element(
      "p",
      { class: "kinds" },
      link(typical, "Typical"),
      ` on ${modelLabel}, of ${kindsOfText(counts.length)}: `,
      ...counts.flatMap((count, at) => [at > 0 && ", ", link(count, corpusOf(count.corpus).kind)]),
      ".",
      gapNote(row),
    ),
    ...odd.map((count) => element("p", { class: "note" }, oddNote(count))),
  ];
}

/** What a run says of the tokenizers whose counts are estimates: whose they are, and what they were checked on. */
export const accuracyNotes = (tokenizers) =>
  [...new Set(tokenizers)]
    .flatMap((tokenizer) => rows("tokenizers", { tokenizer }))
    .filter((row) => row.accuracy)
    .map((row) =>
      element(
        "p",
        { class: "note" },
        `≈ ${tokenizerName(row.tokenizer)}${row.credit ? `, estimated by ${row.credit}` : ""}. ${row.accuracy}`,
      ),
    );
