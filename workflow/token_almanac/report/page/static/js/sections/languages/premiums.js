// Language by language: as dots for the reader's models, and as a heat map for every tokenizer.

import { dots } from "almanac/charts";
import {
  askLead,
  chosenTexts,
  countOf,
  everyTokenizer,
  fewest,
  fewestNamed,
  headOf,
} from "almanac/counts";
import { most, settings, sorted } from "almanac/data";
import { referenceOf } from "almanac/languages";
import { isValid, marked, marksOf } from "almanac/marks";
import { corpusName, isTypical, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { listed, number, plural, times } from "almanac/text";
import {
  accuracyNotes,
  hasRange,
  isSingle,
  kindsOfText,
  rangeNote,
  rangeOf,
  rangeText,
  typicalRecord,
} from "almanac/typical";

export const MOST_ROWS = 40;

/** The ends of a point's line: a typical figure's range, or a premium's interval in one corpus. */
function spanOf(row, column) {
  if (hasRange(row)) return rangeOf(row, row[column]);
  const isPremium = column === "premium" || row.tokenizer === settings.baseline;
  return isPremium && row.premium_low ? [row.premium_low, row.premium_high] : [];
}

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
    ...typicalRecord(row),
    marks: row ? marksOf(row) : ["not counted"],
  };
}

function gridOf(corpus, texts, names, measure, detailed) {
  const detailOf = (row) =>
    isTypical(corpus)
      ? rangeNote(row, measure.value(row))
      : `${number(row.tokens)} / ${number(measure.column === "premium" ? row.reference_tokens : row.baseline_tokens)}`;
  const line = (text) => {
    const counts = names.map((name) => countOf(corpus, text.code, name));
    const best = fewest(corpus, text.code).map((row) => row.tokenizer);
    const kinds = Math.max(...counts.map((row) => row?.corpora ?? 0));
    return [
      { text: text.label, note: kinds ? kindsOfText(kinds) : text.code },
      ...counts.map((row) => ({
        text: measure.value(row) ? times(measure.value(row)) : "–",
        heat: measure.value(row),
        row,
        note: detailed && row ? detailOf(row) : "",
        strong: best.includes(row?.tokenizer),
      })),
      fewestNamed(corpus, text.code),
    ];
  };
  return {
    table: { header: ["Language", ...names.map(headOf), "Fewest tokens"], rows: texts.map(line) },
    data: texts.flatMap((text) =>
      names.map((name) => record(text, name, countOf(corpus, text.code, name))),
    ),
  };
}

/** The premium comes first, as on the first screen, and then the ratio that is drawn, if that is another. */
function headingOf(row, text, reference, measure) {
  const takes = hasRange(row) ? "typically takes" : "takes";
  const range = rangeText(row) && ` (${rangeText(row)})`;
  const start = `On ${tokenizerTitle(row.tokenizer)}, ${text.label} ${takes} ${marked(times(row.premium), row)} the tokens of ${reference.label}${range}`;
  if (measure.column === "premium" || row.tokenizer === settings.baseline) return start;
  return `${start}, which is ${marked(times(measure.value(row)), row)} those of ${measure.against}`;
}

export function premiums(view) {
  const { corpus, texts, mine, subject } = chosenTexts(view, { linked: true });
  const measure = askMeasure(view, corpus);
  const names = [...new Set([askLead(view), ...view.tokenizers()])].filter(Boolean);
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
      if (!x) return [];
      const [low, high] = spanOf(row, measure.column);
      const tip = [
        `${text.label} on ${tokenizerName(name)}`,
        `${marked(times(x), row)} ${low ? `${number(low, 2)}–${number(high, 2)}` : ""}`,
        row.corpora ? kindsOfText(row.corpora) : `${number(row.tokens)} tokens`,
        marksOf(row).join(", "),
      ];
      return { row: at, x, sign: marked("", row).trim(), tip, low, high };
    }),
  }));
  const lost = texts
    .flatMap((text) => names.map((name) => countOf(corpus, text.code, name)))
    .filter((row) => row && !isValid(row)).length;
  const about = [subject, ...ordered].find((text) => text && measure.value(first(text)));
  const labelOf = (text) =>
    `${mine.includes(text) ? "▸ " : ""}${text.label}${isSingle(first(text)) ? " (1 kind)" : ""}`;
  return {
    title: about
      ? headingOf(first(about), about, referenceOf(corpus), measure)
      : `${tokenizerTitle(names[0])} has no valid count for these languages`,
    showing:
      `${measure.showing} ${plural(texts.length, "text")}, in order on ${tokenizerName(names[0])}.` +
      (isTypical(corpus)
        ? " A line is the range over the kinds of text."
        : " A line is a 95% interval for more of this text, and not for other kinds.") +
      (drawn.length < texts.length
        ? ` The figure has the costliest ${MOST_ROWS} and yours; the numbers below have all.`
        : "") +
      (lost ? ` Invalid ✕ and not drawn: ${plural(lost, "count")}.` : ""),
    plot: dots(
      view,
      drawn.map(labelOf),
      series,
      view.narrow ? "Ratio of tokens (log scale)" : `Tokens over ${measure.against} (log scale)`,
    ),
    detail: accuracyNotes(names),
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
  const names = sorted(everyTokenizer(), (name) => {
    const row = countOf(corpus, about.code, name);
    return row?.ranked ? (row.ratio_to_baseline ?? 0) : Infinity;
  });
  return {
    title: best.length
      ? `${about.label} takes the fewest tokens on ${listed(best.map((row) => marked(tokenizerName(row.tokenizer), row)))}`
      : `No count of ${about.label} can be ranked`,
    showing: `${measure.showing} The tokenizers are in order for ${about.label}, and the fewest tokens in a row are in bold.`,
    ...gridOf(corpus, ordered, names, measure, false),
  };
}
