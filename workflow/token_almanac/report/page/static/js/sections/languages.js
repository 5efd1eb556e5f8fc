// The Languages section. The figures that go language by language are here, and the rest in
// languages/.

import { bars, dots } from "almanac/charts";
import {
  askLead,
  chosenTexts,
  countOf,
  everyTokenizer,
  fewest,
  fewestNames,
  tokenizerHeader,
} from "almanac/counts";
import { most, rankOf, rows, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import {
  corpusName,
  isTypical,
  referenceOf,
  style,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { heldOut, outliers, published } from "almanac/sections/languages/checks";
import { agreement } from "almanac/sections/languages/kinds";
import { languageGroups, scripts, spread, summary } from "almanac/sections/languages/summaries";
import { listed, number, plural, signed, times } from "almanac/text";
import {
  accuracyNotes,
  hasRange,
  isFromOneCorpus,
  kindsOfText,
  pooledCounts,
  rangeNote,
  rangeOf,
  rangeText,
  typicalRecord,
} from "almanac/typical";

const MAX_ROWS = 40;

/** Return the ends of a point's line: a typical figure's range, or one corpus's 95% interval. */
function spanOf(row, column) {
  if (hasRange(row)) return rangeOf(row, row[column]);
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
      ? rangeNote(row, measure.value(row))
      : `${number(row.tokens)} / ${number(measure.column === "premium" ? row.reference_tokens : row.baseline_tokens)}`;
  const line = (text) => {
    const counts = names.map((name) => countOf(corpus, text.code, name));
    const best = fewest(corpus, text.code).map((row) => row.tokenizer);
    const corpusCount = Math.max(...counts.map((row) => row?.corpora ?? 0));
    return [
      { text: text.label, note: corpusCount ? kindsOfText(corpusCount) : text.code },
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
  const takes = hasRange(row) ? "typically takes" : "takes";
  const range = rangeText(row) && ` (${rangeText(row)})`;
  const start = `On ${tokenizerTitle(row.tokenizer)}, ${text.label} ${takes} ${marked(times(row.premium), row)} the tokens of ${reference.label}${range}`;
  if (measure.column === "premium" || row.tokenizer === settings.baseline) return start;
  return `${start}, which is ${marked(times(measure.value(row)), row)} those of ${measure.against}`;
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
        row.corpora ? kindsOfText(row.corpora) : `${number(row.tokens)} tokens`,
        marksOf(row).join(", "),
      ];
      return { row: index, x, sign: marked("", row).trim(), tip, low, high };
    }),
  }));
  const lost = texts
    .flatMap((text) => names.map((name) => countOf(corpus, text.code, name)))
    .filter((row) => row && !isValid(row)).length;
  const headline = [subject, ...ordered].find((text) => text && measure.value(first(text)));
  const labelOf = (text) =>
    `${mine.includes(text) ? "▸ " : ""}${text.label}${isFromOneCorpus(first(text)) ? " (1 kind)" : ""}`;
  return {
    title: headline
      ? headingOf(first(headline), headline, referenceOf(corpus), measure)
      : `${tokenizerTitle(names[0])} has no valid count for these languages`,
    showing:
      `${measure.showing} ${plural(texts.length, "text")}, in order on ${tokenizerName(names[0])}.` +
      (isTypical(corpus)
        ? " A line is the range over the kinds of text."
        : " A line is a 95% interval for more of this text, and not for other kinds.") +
      (plotted.length < texts.length
        ? ` The figure has the costliest ${MAX_ROWS} and yours; the numbers below have all.`
        : "") +
      (lost ? ` Invalid ✕ and not drawn: ${plural(lost, "count")}.` : ""),
    plot: dots(
      view,
      plotted.map(labelOf),
      series,
      view.narrow ? "Ratio of tokens (log scale)" : `Tokens over ${measure.against} (log scale)`,
    ),
    detail: accuracyNotes(names),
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
    showing: `${measure.showing} The tokenizers are in order for ${headline.label}, and the fewest tokens in a row are in bold.`,
    ...gridOf(corpus, ordered, names, measure, false),
  };
}

/** Return the 95% interval of a change. migration.csv has a pair in one direction, if at all. */
function intervalOf(corpus, language, from, to) {
  const find = (a, b) =>
    rows("migration", { corpus, from_tokenizer: a, to_tokenizer: b }).find(
      (row) => row.language === language && row.change_low !== null,
    );
  const [forward, backward] = [find(from, to), find(to, from)];
  if (forward) return { low: forward.change_low, high: forward.change_high };
  return backward
    ? { low: 1 / (1 + backward.change_high) - 1, high: 1 / (1 + backward.change_low) - 1 }
    : {};
}

/** Return the lowest and the highest change among the corpora behind a typical figure. */
function rangeOfChange([before, after]) {
  const changes = pooledCounts(before.tag, before.tokenizer).flatMap((old) => {
    const now = countOf(old.corpus, old.language, after.tokenizer);
    return now?.pooled ? now.tokens / old.tokens - 1 : [];
  });
  return hasRange(before) && changes.length > 1
    ? { low: Math.min(...changes), high: Math.max(...changes) }
    : {};
}

/** Show how each language's tokens change between two tokenizers. */
function migration(view) {
  const options = everyTokenizer().map((id) => [id, tokenizerName(id)]);
  const [usualFrom, usualTo] = settings.sections.languages.migration;
  const [from, to] = [
    view.menu("from", "From", options, usualFrom),
    view.menu("to", "To", options, usualTo),
  ];
  const { corpus, texts, mine, subject } = chosenTexts(view, { linked: true });
  if (from === to) return { title: "Choose two different tokenizers" };
  const valid = texts
    .map((text) => ({ text, pair: [from, to].map((name) => countOf(corpus, text.code, name)) }))
    .filter(({ pair }) => pair.every((row) => row?.valid && row.tokens))
    .map(({ text, pair }) => ({
      text,
      pair,
      change: pair[1].tokens / pair[0].tokens - 1,
      ...(isTypical(corpus) ? rangeOfChange(pair) : intervalOf(corpus, text.code, from, to)),
    }));
  if (!valid.length)
    return {
      title: texts.length
        ? "None of these languages has a valid count on both"
        : "No language matches",
    };
  const bySize = sorted(valid, ({ change }) => -Math.abs(Math.log(1 + change)));
  const plotted = sorted(
    bySize.filter(({ text }, index) => index < MAX_ROWS || mine.includes(text)),
    ({ change }) => change,
  );
  const headline = valid.find(({ text }) => text === subject) ?? bySize[0];
  const hasEnds = isTypical(corpus) && headline.low !== undefined;
  const lineNote = isTypical(corpus)
    ? " A line is the range over the kinds of text."
    : " A line is a 95% interval for more of this text.";
  return {
    title: `From ${tokenizerTitle(from)} to ${tokenizerTitle(to)}, the tokens for ${headline.text.label} ${hasEnds ? "typically " : ""}change by ${marked(signed(headline.change), headline.pair)}${hasEnds ? ` (${signed(headline.low)} to ${signed(headline.high)})` : ""}`,
    showing:
      `Change in tokens from ${tokenizerName(from)} to ${tokenizerName(to)}, for ${plural(valid.length, "language")} in ${corpusName(corpus)}.` +
      (valid.length < texts.length
        ? ` Invalid ✕ on one of them, and left out: ${number(texts.length - valid.length)}.`
        : "") +
      (plotted.length < valid.length
        ? ` The ${MAX_ROWS} largest changes and yours are drawn.`
        : "") +
      (plotted.some(({ low }) => low !== undefined)
        ? lineNote
        : " This page has no intervals for this pair."),
    plot: bars(
      view,
      plotted.map(({ text, pair, change, low, high }) => ({
        label: mine.includes(text) ? `▸ ${text.label}` : text.label,
        x: change,
        low,
        high,
        text: marked(signed(change), pair),
        colour: style(to).colour,
        pattern: pair.every((row) => row.ranked) ? "" : "/",
      })),
      { title: "Change in tokens", tickformat: ".0%" },
    ),
    data: plotted.map(({ text, pair, change, low, high }) => ({
      language: text.label,
      code: text.code,
      from_tokenizer: from,
      to_tokenizer: to,
      from_tokens: pair[0].tokens,
      to_tokens: pair[1].tokens,
      change,
      ...(isTypical(corpus)
        ? { change_min: low, change_max: high }
        : { change_low: low, change_high: high }),
      marks: marksOf(pair),
    })),
  };
}

export default {
  premiums,
  "premium-table": premiumTable,
  published,
  summary,
  spread,
  groups: languageGroups,
  scripts,
  migration,
  agreement,
  "held-out": heldOut,
  "odd-texts": outliers,
};
