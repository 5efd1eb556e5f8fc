// Language by language: as dots for the reader's models, and as a heat map for every tokenizer.

import { dots } from "almanac/charts";
import { chosenTexts, countOf, everyTokenizer, fewest, fewestNamed, headOf } from "almanac/counts";
import { most, settings, sorted } from "almanac/data";
import { referenceOf } from "almanac/languages";
import { isValid, marked, marksOf } from "almanac/marks";
import { corpusName, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { listed, number, plural, times } from "almanac/text";

export const MOST_ROWS = 40;
const interval = (row) =>
  row.premium_low === null ? "" : `${number(row.premium_low, 2)}–${number(row.premium_high, 2)}`;

/** What tokens are divided by: the reference's on the baseline, or on the same tokenizer. */
function askMeasure(view, corpus) {
  const reference = referenceOf(corpus).label;
  const against = {
    ratio_to_baseline: `${reference} on ${tokenizerTitle(settings.baseline)}`,
    premium: `${reference} on the same model`,
  };
  const column = view.menu("measure", "Set against", Object.entries(against));
  const value = (row) => (isValid(row) ? row[column] : null);
  const meaning =
    column === "premium"
      ? "These premiums compare languages, not models."
      : "All models share that yardstick, so the lowest takes the fewest tokens.";
  return {
    column,
    value,
    against: against[column],
    showing: `Tokens for ${corpusName(corpus)} over those of ${against[column]}. ${meaning}`,
  };
}

function record(text, tokenizer, row) {
  const {
    tokens,
    reference_tokens,
    baseline_tokens,
    premium,
    premium_low,
    premium_high,
    ratio_to_baseline,
  } = row ?? {};
  return {
    language: text.label,
    code: text.code,
    tokenizer,
    tokens,
    reference_tokens,
    baseline_tokens,
    premium,
    premium_low,
    premium_high,
    ratio_to_baseline,
    marks: row ? marksOf(row) : ["not counted"],
  };
}

function gridOf(corpus, texts, names, measure, detailed) {
  const cell = (row) => ({
    text: measure.value(row) ? times(measure.value(row)) : "–",
    heat: measure.value(row),
    row,
    note:
      detailed && row
        ? `${number(row.tokens)} / ${number(measure.column === "premium" ? row.reference_tokens : row.baseline_tokens)}`
        : "",
    strong: Boolean(row) && fewest(corpus, row.language).includes(row),
  });
  return {
    table: {
      header: ["Language", ...names.map(headOf), "Fewest tokens"],
      rows: texts.map((text) => [
        { text: text.label, note: text.code },
        ...names.map((name) => cell(countOf(corpus, text.code, name))),
        fewestNamed(corpus, text.code),
      ]),
    },
    data: texts.flatMap((text) =>
      names.map((name) => record(text, name, countOf(corpus, text.code, name))),
    ),
  };
}

export function premiums(view) {
  const { corpus, texts, mine, subject } = chosenTexts(view);
  const measure = askMeasure(view, corpus);
  const names = view.tokenizers();
  if (!names.length || !texts.length)
    return { title: names.length ? "No language matches" : "Choose a model" };
  const first = (text) => countOf(corpus, text.code, names[0]);
  const ordered = sorted(texts, (text) => -(measure.value(first(text)) ?? 0));
  const drawn = ordered.filter((text, at) => at < MOST_ROWS || mine.includes(text));
  const series = names.map((name) => ({
    name: tokenizerName(name),
    ...style(name),
    points: drawn.flatMap((text, at) => {
      const row = countOf(corpus, text.code, name);
      const x = measure.value(row);
      const spans = row && (measure.column === "premium" || name === settings.baseline);
      const tip = x && [
        `${text.label} on ${tokenizerName(name)}`,
        `${marked(times(x), row)} ${spans ? interval(row) : ""}`,
        `${number(row.tokens)} tokens`,
        marksOf(row).join(", "),
      ];
      return x
        ? [
            {
              row: at,
              x,
              sign: marked("", row).trim(),
              tip,
              ...(spans && { low: row.premium_low, high: row.premium_high }),
            },
          ]
        : [];
    }),
  }));
  const lost = texts
    .flatMap((text) => names.map((name) => countOf(corpus, text.code, name)))
    .filter((row) => row && !isValid(row)).length;
  const about = [subject, ...ordered].find((text) => text && measure.value(first(text)));
  const onSame = measure.column === "premium" || names[0] === settings.baseline;
  return {
    title: about
      ? `On ${tokenizerTitle(names[0])}, ${about.label} takes ${marked(times(measure.value(first(about))), first(about))} the tokens of ${onSame ? referenceOf(corpus).label : measure.against}`
      : `${tokenizerTitle(names[0])} has no valid count for these languages`,
    showing:
      `${measure.showing} ${plural(texts.length, "text")}, in order on ${tokenizerName(names[0])}.` +
      (drawn.length < texts.length
        ? ` The figure has the costliest ${MOST_ROWS} and yours; the numbers below have all.`
        : "") +
      (lost ? ` Invalid ✕ and not drawn: ${plural(lost, "count")}.` : ""),
    plot: dots(
      view,
      drawn.map((text) => (mine.includes(text) ? `▸ ${text.label}` : text.label)),
      series,
      view.narrow ? "Ratio of tokens (log scale)" : `Tokens over ${measure.against} (log scale)`,
    ),
    ...gridOf(corpus, ordered, names, measure, true),
  };
}

export function premiumTable(view) {
  const { corpus, texts, mine, subject } = chosenTexts(view);
  const measure = askMeasure(view, corpus);
  if (!texts.length) return { title: "No language matches" };
  const ordered = sorted(
    [...texts].sort((a, b) => a.label.localeCompare(b.label, "en")),
    (text) => !mine.includes(text),
  );
  const about =
    subject ?? most(texts, (text) => fewest(corpus, text.code)[0]?.ratio_to_baseline ?? 0);
  const best = fewest(corpus, about.code);
  return {
    title: best.length
      ? `${about.label} takes the fewest tokens on ${listed(best.map((row) => marked(tokenizerName(row.tokenizer), row)))}`
      : `No count of ${about.label} can be ranked`,
    showing: `${measure.showing} The fewest tokens in a row are in bold.`,
    ...gridOf(corpus, ordered, everyTokenizer(), measure, false),
  };
}
