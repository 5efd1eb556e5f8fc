// Describe a typical figure: its range, the corpora behind it, and its caveats.
//
// studies/languages/typical.py computes the figures. On the page a corpus is a "kind of text", and
// an outlier is an "odd text".

import { countOf } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { isValid, marked } from "almanac/marks";
import { corpusName, corpusOf, isTypical, tokenizerName } from "almanac/names";
import { element, linkTo, number, percent, signed, times } from "almanac/text";

const NOTABLE_GAP = 0.05;

export const kindsOfText = (count) =>
  count === 1 ? "one kind of text" : `${number(count)} kinds of text`;

/** Check whether a count is a typical figure of several corpora. The reference has no range. */
export const hasRange = (row) => row?.corpora > 1 && row.tag !== row.reference;

/** Check whether a count is a typical figure of only one corpus. */
export const isFromOneCorpus = (row) => row?.corpora === 1 && row.tag !== row.reference;

/** Return [low, high] for any value that is proportional to a typical figure's premium. */
export const rangeOf = (row, value = row.premium) =>
  value === row.premium
    ? [row.premium_min, row.premium_max]
    : [row.premium_min, row.premium_max].map((end) => (value * end) / row.premium);

/** Format a range as "1.49× to 1.88×" or "one kind of text". Other counts give "". */
export function rangeText(row, value, format = times, between = " to ") {
  if (isFromOneCorpus(row)) return kindsOfText(1);
  return hasRange(row)
    ? rangeOf(row, value)
        .map((end) => format(end))
        .join(between)
    : "";
}

/** Format a range to go under its value in a table, as in "≈1.33–1.42". */
export const rangeNote = (row, value) =>
  hasRange(row)
    ? marked(
        rangeText(row, value, (end) => number(end, 2), "–"),
        { estimate: row.estimate },
      )
    : "";

/** Return the columns that a typical figure adds to a CSV. */
export const typicalRecord = (row) =>
  isTypical(row?.corpus) && {
    corpora: row.corpora,
    premium_min: row.premium_min,
    premium_max: row.premium_max,
    single_error: row.single_error,
  };

/** List the counts behind a language's typical figure, the lowest premium first. */
export const pooledCounts = (tag, tokenizer) =>
  sorted(rows("languages", { tag, tokenizer, pooled: true }), (row) => row.premium).map((row) =>
    countOf(row.corpus, row.language, tokenizer),
  );

/** Return the warning for a count that is an outlier or rests on one corpus, or "". */
export function caveatFor(row, label) {
  if (row?.odd) return outlierNote(row);
  if (!isFromOneCorpus(row)) return "";
  const checked = row.single_error
    ? `Where other kinds of text could check it, that corpus was off by ${percent(row.single_error)} for the median language, and by ${percent(row.single_error_p90)} or less for nine in ten. Expect at least that: a language with little text can be further off.`
    : "Too few of its languages are in another to say how far off it may be.";
  return `Only one kind of text has a count of ${label}: ${corpusName(row.corpus_names)}. ${checked}`;
}

function outlierNote({ odd }) {
  const cause = odd.cause ? `A likely cause: ${odd.cause}.` : "No simple check finds a cause.";
  return `§ ${odd.name} in ${corpusName(odd.corpus)} is odd: ${signed(odd.gap)} against its other kinds of text. ${cause}`;
}

/** Write a sentence if a corpus's premiums are well above or below the other corpora's. */
function gapNote({ corpus, tokenizer }) {
  const check = rows("typical_checks", { corpus, tokenizer }).at(-1);
  if (!(Math.abs(check?.median_gap) >= NOTABLE_GAP)) return "";
  return ` For the median language, the premium in ${corpusName(corpus)} is ${percent(Math.abs(check.median_gap))} ${check.median_gap > 0 ? "above" : "below"} the other kinds of text.`;
}

/** Render a language's typical premium and its premium in each corpus, as links to those views. */
export function corpusBreakdown(anchor, row, modelLabel) {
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
  const outliers = counts.filter((count) => count.odd && count.corpus !== row.corpus);
  return [
    element(
      "p",
      { class: "kinds" },
      link(typical, "Typical"),
      ` on ${modelLabel}, of ${kindsOfText(counts.length)}: `,
      ...counts.flatMap((count, index) => [
        index > 0 && ", ",
        link(count, corpusOf(count.corpus).kind),
      ]),
      ".",
      gapNote(row),
    ),
    ...outliers.map((count) => element("p", { class: "note" }, outlierNote(count))),
  ];
}

/** Render a note for each estimated tokenizer: who made the estimate, and how accurate it is. */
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
