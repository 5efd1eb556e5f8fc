// The Languages section. The figures that go language by language are here, and the rest in
// languages/.

import { dots } from "almanac/charts";
import {
  askLead,
  chosenTexts,
  countOf,
  everyTokenizer,
  fewest,
  fewestNames,
  tokenizerHeader,
} from "almanac/counts";
import { most, rankOf, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import {
  corpusName,
  isTypical,
  referenceOf,
  style,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { migration } from "almanac/sections/languages/changes";
import { heldOut, published } from "almanac/sections/languages/checks";
import { direction } from "almanac/sections/languages/direction";
import { agreement } from "almanac/sections/languages/kinds";
import { endsOfSet, medianText, summaryMarks } from "almanac/sections/languages/sets";
import { summary } from "almanac/sections/languages/summaries";
import { listed, number, plural, times } from "almanac/text";
import {
  accuracyNotes,
  corporaText,
  premiumRange,
  rangeClause,
  rangeNote,
  rangeOfColumn,
  typicalRecord,
  widerNotes,
} from "almanac/typical";

const MAX_ROWS = 40;

/** Return the ends of a point's line: a typical figure's range, or one corpus's 95% interval. */
function spanOf(row, column) {
  if (isTypical(row.corpus)) return rangeOfColumn(row, column);
  const isPremium = column === "premium" || row.tokenizer === settings.baseline;
  return isPremium && row.premium_low ? [row.premium_low, row.premium_high] : [];
}

/** Ask what to divide tokens by: the reference's on the baseline, or on the same tokenizer. */
function askMeasure(view, corpus) {
  const reference = referenceOf(corpus).label;
  const against = {
    ratio_to_baseline: `${reference} on ${tokenizerTitle(settings.baseline)}`,
    premium: `${reference} on the same model`,
  };
  const column = view.menu("measure", "Divide the tokens by", Object.entries(against));
  const value = (row) => (isValid(row) ? row[column] : null);
  const meaning =
    column === "premium"
      ? "These premiums compare languages, not models."
      : "A lower number means fewer tokens, on any model.";
  return {
    column,
    value,
    against: against[column],
    showing: `Tokens for ${corpusName(corpus)}, divided by those of ${against[column]}. ${meaning}`,
  };
}

/** Convert a count to a row for the CSV. */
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

/**
 * Build the table and CSV of texts by tokenizers. With `detailed`, a cell has its range or tokens.
 */
function gridOf(corpus, texts, names, measure, detailed) {
  const detailOf = (row) =>
    isTypical(corpus)
      ? rangeNote(row, measure.column)
      : `${number(row.tokens)} / ${number(measure.column === "premium" ? row.reference_tokens : row.baseline_tokens)}`;
  const line = (text) => {
    const counts = names.map((name) => countOf(corpus, text.code, name));
    const best = fewest(corpus, text.code).map((row) => row.tokenizer);
    const corpusCount = Math.max(...counts.map((row) => row?.corpora ?? 0));
    return [
      { text: text.label, note: corpusCount ? corporaText(corpusCount) : text.code },
      ...counts.map((row) => ({
        text: measure.value(row) ? times(measure.value(row)) : "–",
        heat: measure.value(row),
        row,
        note: detailed && row ? detailOf(row) : "",
        strong: best.includes(row?.tokenizer),
      })),
      fewestNames(corpus, text.code),
    ];
  };
  return {
    table: {
      header: ["Language", ...names.map(tokenizerHeader), "Fewest tokens"],
      rows: texts.map(line),
    },
    data: texts.flatMap((text) =>
      names.map((name) => record(text, name, countOf(corpus, text.code, name))),
    ),
  };
}

/** Write a heading with the premium, and then the plotted ratio if that is a different number. */
function headingOf(row, text, reference, measure) {
  const takes = premiumRange(row).length ? "typically takes" : "takes";
  const start = `On ${tokenizerTitle(row.tokenizer)}, ${text.label} ${takes} ${marked(times(row.premium), row)} the tokens of ${reference.label}${rangeClause(row)}`;
  if (measure.column === "premium" || row.tokenizer === settings.baseline) return start;
  return `${start}, which is ${marked(times(measure.value(row)), row)} those of ${measure.against}`;
}

/** Write a heading with the range and the median of several languages' premiums. */
function headingOfSet(counts, reference) {
  const items = counts.map((row) => ({ value: row.premium, rows: [row] }));
  const ends = new Set(endsOfSet(items).map(({ value }) => times(value)));
  const isOneWeak = endsOfSet(items).some(({ rows: [row] }) => row.few_corpora);
  const range = marked([...ends].join(" to "), summaryMarks(counts), { few_corpora: isOneWeak });
  return `On ${tokenizerTitle(counts[0].tokenizer)}, these ${counts.length} languages take ${range} the tokens of ${reference.label}, and the median one takes ${medianText(items, times)}`;
}

/** Plot each language on the reader's models. */
function premiums(view) {
  const { corpus, texts, mine, subject } = chosenTexts(view, { linked: true });
  const measure = askMeasure(view, corpus);
  const names = [...new Set([askLead(view), ...view.tokenizers()])].filter(Boolean);
  if (!names.length || !texts.length)
    return { title: names.length ? "No language matches" : "Choose a model" };
  const first = (text) => countOf(corpus, text.code, names[0]);
  const ordered = sorted(texts, (text) => -(measure.value(first(text)) ?? 0));
  const plotted = ordered.filter((text, index) => index < MAX_ROWS || mine.includes(text));
  const series = names.map((name) => ({
    name: tokenizerName(name),
    ...style(name),
    points: plotted.flatMap((text, index) => {
      const row = countOf(corpus, text.code, name);
      const x = measure.value(row);
      if (!x) return [];
      const [low, high] = spanOf(row, measure.column);
      const tip = [
        `${text.label} on ${tokenizerName(name)}`,
        `${marked(times(x), row)} ${low ? `${number(low, 2)}–${number(high, 2)}` : ""}`,
        row.corpora ? corporaText(row.corpora) : `${number(row.tokens)} tokens`,
        marksOf(row).join(", "),
      ];
      return {
        row: index,
        x,
        sign: marked("", { ...row, few_corpora: false }).trim(),
        tip,
        low,
        high,
      };
    }),
  }));
  const lost = texts
    .flatMap((text) => names.map((name) => countOf(corpus, text.code, name)))
    .filter((row) => row && !isValid(row)).length;
  const reference = referenceOf(corpus);
  const counted = ordered.filter((text) => measure.value(first(text)));
  const others = counted.filter(
    ({ code }) => code !== reference.code && !first({ code }).trained_on,
  );
  const one = counted.includes(subject) ? subject : others.length < 2 && (others[0] ?? counted[0]);
  let title = `${tokenizerTitle(names[0])} has no valid count for these languages`;
  if (one) title = headingOf(first(one), one, reference, measure);
  else if (others.length) title = headingOfSet(others.map(first), reference);
  const labelOf = (text) =>
    view.pointAt(
      marked(text.label, { few_corpora: first(text)?.few_corpora }),
      mine.includes(text),
    );
  const showing = [
    measure.showing,
    plotted.length < texts.length &&
      `The ${MAX_ROWS} highest of ${texts.length} on ${tokenizerTitle(names[0])} are drawn.`,
    lost && `Invalid ✕ and not drawn: ${plural(lost, "count")}.`,
  ];
  return {
    title,
    showing: showing.filter(Boolean).join(" "),
    legend: isTypical(corpus)
      ? "A line runs from the lowest corpus to the highest."
      : "A line is a 95% interval for more of this text, and not for other subjects.",
    plot: dots(
      view,
      plotted.map(labelOf),
      series,
      view.narrow ? "Ratio of tokens (log scale)" : `Tokens over ${measure.against} (log scale)`,
    ),
    detail: widerNotes(plotted.map(first)),
    method: accuracyNotes(names),
    ...gridOf(corpus, ordered, names, measure, true),
  };
}

/** Tabulate each language on every tokenizer. */
function premiumTable(view) {
  const { corpus, texts, mine, subject } = chosenTexts(view);
  const measure = askMeasure(view, corpus);
  if (!texts.length) return { title: "No language matches" };
  const ordered = sorted(
    [...texts].sort((a, b) => a.label.localeCompare(b.label, "en")),
    (text) => !mine.includes(text),
  );
  const headline =
    subject ?? most(texts, (text) => fewest(corpus, text.code)[0]?.ratio_to_baseline ?? 0);
  const best = fewest(corpus, headline.code);
  const names = sorted(everyTokenizer(), (name) => rankOf(countOf(corpus, headline.code, name)));
  return {
    title: best.length
      ? `${headline.label} takes the fewest tokens on ${listed(best.map((row) => marked(tokenizerName(row.tokenizer), row)))}`
      : `No count of ${headline.label} can be ranked`,
    showing: `${measure.showing} The tokenizers are in order for ${headline.label}.`,
    legend: "The fewest tokens in a row are in bold.",
    detail: widerNotes(ordered.map((text) => countOf(corpus, text.code, settings.baseline))),
    ...gridOf(corpus, ordered, names, measure, false),
  };
}

export default {
  direction,
  published,
  premiums,
  "premium-table": premiumTable,
  summary,
  migration,
  agreement,
  "held-out": heldOut,
};
