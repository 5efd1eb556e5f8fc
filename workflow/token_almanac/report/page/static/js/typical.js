// Describe a typical figure: its range, the corpora behind it, and its caveats.
//
// studies/languages/typical.py computes the figures and their ranges. Only the change between two
// tokenizers is computed here, since the reader may choose any pair.

import { countOf, hasCommonScale } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { isValid, marked } from "almanac/marks";
import { MILLION } from "almanac/money";
import { corpusName, corpusOf, isTypical, referenceOf, tokenizerName } from "almanac/names";
import { joinList } from "almanac/state";
import { dollars, element, linkTo, number, percent, times } from "almanac/text";

const NOTABLE_GAP = 0.05;

export const corporaText = (count) => (count === 1 ? "1 corpus" : `${number(count)} corpora`);

/** Check whether a count is a typical figure whose tokens differ from corpus to corpus. */
export const hasRange = (row) => row?.tokens_min < row?.tokens_max;

/** Return [low, high] for a value that is proportional to a typical figure's tokens. */
export const rangeOf = (row, value) =>
  [row.tokens_min, row.tokens_max].map((end) => (value * end) / row.tokens);

/** Return a typical figure's lowest and highest premium, or [] if the count has no range. */
export const premiumRange = (row) =>
  row?.corpora > 1 && row.tag !== row.reference ? [row.premium_min, row.premium_max] : [];

/** Return the range of a typical figure's `premium` or `ratio_to_baseline`, or []. */
export function rangeOfColumn(row, column) {
  if (column === "premium") return premiumRange(row);
  return hasRange(row) ? [row.ratio_min, row.ratio_max] : [];
}

/** Format a premium's range to end a heading, as in " (1.49× to 1.88×, depending on the text)". */
export function rangeClause(row) {
  const range = premiumRange(row).map(times).join(" to ");
  if (range) return ` (${range}, depending on the text)`;
  return row?.few_corpora ? ", in the one text measured" : "";
}

/** Format a range to go under its value in a table, as in "≈1.33–1.42". */
export function rangeNote(row, column = "premium") {
  const range = rangeOfColumn(row, column).map((end) => number(end, 2));
  return range.length ? marked(range.join("–"), { estimate: row.estimate }) : "";
}

/** Return the columns that a typical figure adds to a CSV. */
export const typicalRecord = (row) =>
  isTypical(row?.corpus) && {
    corpora: row.corpora,
    premium_min: row.premium_min,
    premium_max: row.premium_max,
    single_error: row.single_error,
  };

/** List the counts behind a language's typical figure. */
const pooledCounts = ({ tag, tokenizer }) =>
  rows("languages", { tag, tokenizer, pooled: true }).map((row) =>
    countOf(row.corpus, row.language, tokenizer),
  );

/**
 * Return {change, low, high, corpora} between two typical figures of one language.
 *
 * It is the geometric mean of the changes in the corpora that both tokenizers can count, and the
 * range is their lowest and highest. Return undefined if there is no such corpus.
 */
export function typicalChange(before, after) {
  // Such a run's page keeps to the tokens that it stored, to which no range of the texts belongs.
  if (!hasCommonScale()) return { change: after.tokens / before.tokens - 1 };
  const later = new Map(pooledCounts(after).map((row) => [row.corpus, row.tokens]));
  const ratios = pooledCounts(before)
    .filter((row) => later.has(row.corpus))
    .map((row) => later.get(row.corpus) / row.tokens);
  if (!ratios.length) return undefined;
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  const [low, high] = [Math.min(...ratios), Math.max(...ratios)];
  return {
    change: Math.min(Math.max(mean, low), high) - 1, // rounding must not take it out of its range
    corpora: ratios.length,
    ...(ratios.length > 1 && { low: low - 1, high: high - 1 }),
  };
}

/** Return the warning for a count that is an outlier or rests on one or two corpora, or "". */
export function caveatFor(row, label) {
  if (row?.odd) return outlierNote(row);
  if (!row?.few_corpora) return "";
  const names = row.corpus_names.split(", ").map(corpusName).join(" and ");
  if (row.corpora > 1)
    return `◊ ${label} was measured on only two corpora (collections of translated texts): ${names}.`;
  const checked = row.single_error
    ? `For languages that other corpora have too, it was off by ${percent(row.single_error)} at the median, and by ${percent(row.single_error_p90)} or less for nine in ten. Expect at least that.`
    : "Too few of its languages are in another corpus to say how far off it may be.";
  return `◊ ${label} was measured on only one corpus (collection of translated texts): ${names}. ${checked}`;
}

export function outlierNote({ odd }) {
  const found = odd.cause ? ` It differs from them in its writing: ${odd.cause}.` : "";
  return `§ ${odd.name} in ${corpusName(odd.corpus)} is an outlier, with a premium ${percent(Math.abs(odd.gap))} ${odd.gap > 0 ? "above" : "below"} that of its other corpora.${found}`;
}

/** Write a sentence if a corpus's premiums are well above or below the other corpora's. */
function gapNote({ corpus, tokenizer }) {
  const check = rows("typical_checks", { corpus, tokenizer }).at(-1);
  if (!(Math.abs(check?.median_gap) >= NOTABLE_GAP)) return "";
  return ` For the median language, the premium in ${corpusName(corpus)} is ${percent(Math.abs(check.median_gap))} ${check.median_gap > 0 ? "above" : "below"} that of the other corpora.`;
}

/**
 * Render a language's typical premium and its premium in each corpus, as links to those views.
 *
 * Given a `price` per million tokens, a typical figure's texts are priced on its common scale.
 * Given the reader's `languages`, the links replace the first, which may be a regional variant,
 * with the language that the figures are of.
 */
export function corpusBreakdown(anchor, row, modelLabel, { price, languages = [] } = {}) {
  const typical =
    settings.typical && row?.tag && countOf(settings.typical.id, row.tag, row.tokenizer);
  if (!isValid(typical) || !(premiumRange(typical).length || hasRange(typical))) return [];
  const showsPrices = isTypical(row.corpus) && hasCommonScale() && Number.isFinite(price);
  const tokensOf = (count) =>
    Math.round((count.tokens / count.baseline_tokens) * typical.baseline_tokens);
  const counts = sorted(pooledCounts(typical), showsPrices ? tokensOf : (each) => each.premium);
  const language = settings.languages.find(({ tag, parent }) => tag === row.tag && !parent);
  const isVariant = languages.length > 0 && languages[0] !== language;
  const ids = new Set([language, ...languages.slice(1)].map(({ id }) => id));
  const marks = { guess: row.guess, estimate: row.estimate };

  const link = (count, name) => {
    const values = [
      showsPrices && marked(dollars((tokensOf(count) * price) / MILLION), marks),
      row.tag !== typical.reference && marked(times(count.premium), count, marks),
    ].filter(Boolean);
    const text = `${name} ${values[0] ?? ""}${values[1] ? ` (${values[1]})` : ""}`.trim();
    if (count.corpus === row.corpus && count.language === row.language)
      return element("strong", {}, text);
    const changes = { corpus: count.corpus, ...(isVariant && { lang: joinList([...ids]) }) };
    return linkTo(anchor, changes, text);
  };
  const outliers = counts.filter((count) => count.odd && count.corpus !== row.corpus);
  return [
    element(
      "p",
      { class: "kinds" },
      `${language.label} on ${modelLabel} is `,
      link(typical, "typically"),
      `, over ${corporaText(counts.length)} (collections of translated texts): `,
      ...counts.flatMap((count, index) => [
        index > 0 && ", ",
        link(count, corpusOf(count.corpus).kind),
      ]),
      ".",
      showsPrices &&
        " These prices are all for the same amount of content. Each link opens the price of a million words of that corpus alone, which differs.",
      gapNote(row),
    ),
    ...outliers.map((count) => element("p", { class: "note" }, outlierNote(count))),
  ];
}

/** Return the wide run, if the page is in its run's folder and so can link to it. */
function wideRun() {
  const isInFolder = globalThis.location?.pathname.split("/").at(-2) === settings.run;
  return isInFolder ? settings.sections.languages.wide : null;
}

/** Render a note that links to the wide run for those of the counts that it has more corpora of. */
export function widerNotes(counts) {
  const wide = wideRun();
  const hasMore = (row) => row?.few_corpora && wide?.corpora[row.tag] > row.corpora;
  const wider = [...new Map(counts.filter(hasMore).map((row) => [row.tag, row])).values()];
  if (!wider.length) return [];
  const link = (text, choices) =>
    element("a", { href: `${wide.page}#answer?${new URLSearchParams(choices)}` }, text);
  const links = wider.flatMap((row, index) => [
    index > 0 && ", ",
    link(`${row.name} (${corporaText(wide.corpora[row.tag])})`, {
      lang: row.tag,
      corpus: "typical",
    }),
  ]);
  return [element("p", { class: "note" }, "◊ The wide run has more text for ", ...links, ".")];
}

/** Check whether all the text behind a count was written in English and then translated. */
export function isTranslatedEnglish(corpus) {
  const corpora = isTypical(corpus) ? settings.typical.pooled : [corpus];
  return corpora.every((name) => settings.sections.languages.translated.includes(name));
}

/** Render a note that a count is of translated English, and where to find the other case. */
export function translationNote(row) {
  if (!row || !isTranslatedEnglish(row.corpus)) return "";
  if (row.language === referenceOf(row.corpus).code) return "";
  const words = "compares the two";
  let where = `A second report, the wide run (config/wide.yaml), ${words}`;
  if (settings.sections.languages.direction.length)
    where = linkTo("direction", {}, `This run ${words}`);
  else if (wideRun()?.hasDirection)
    where = element(
      "a",
      { href: `${wideRun().page}#direction` },
      `A second report, the wide run, ${words}`,
    );
  return element(
    "p",
    { class: "note" },
    "This is the cost of English content and its translation. Text that was first written in the language, such as your customers' messages, can cost less than this. ",
    where,
    ".",
  );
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
