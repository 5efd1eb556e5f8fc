// The figures that summarize many languages. A summary has the marks of the counts behind it.

import { byRow, dots, legend, paddedRange, ratioTick } from "almanac/charts";
import { askLead, everyTokenizer, tokenizerHeader, validCounts } from "almanac/counts";
import { distinct, groups, most, rankOf, rows, settings, sorted, winners } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import {
  corpusName,
  guessNote,
  referenceOf,
  style,
  textName,
  tokenizerName,
  tokenizerOf,
  tokenizerTitle,
} from "almanac/names";
import { askCoverage } from "almanac/sections/languages/coverage";
import { escape, listed, number, percent, plural, times } from "almanac/text";

/** Choose the summary for the heading: a finding's tokenizer, or the reader's first model's. */
function headlineSummary(view, cells) {
  const on = (tokenizer) => cells.find((cell) => cell.tokenizer === tokenizer);
  const linked = on(askLead(view));
  if (linked) return linked;
  const model = view.chosenModels().find((each) => on(tokenizerOf(each)));
  if (!model) return cells[0];
  view.warn(guessNote(model));
  return on(tokenizerOf(model));
}

/**
 * Format the medians of the languages' lowest and highest premiums. Only typical figures have them.
 */
const rangeOfMedian = (cell) =>
  cell.median_premium_min < cell.median_premium_max
    ? `${times(cell.median_premium_min)} to ${times(cell.median_premium_max)}`
    : "";
const record = ({ counts, ...cell }) => ({
  ...cell,
  worst_language_name: textName(cell.corpus, cell.worst_language),
  marks: marksOf(counts),
});
const NO_VALID_TEXT = { title: "No text of this corpus is valid on any tokenizer" };

/** Rank the tokenizers by the median language. */
export function summary(view) {
  const corpus = view.corpus(undefined, { typical: true });
  const { cells, showing, among = "", detail } = askCoverage(view, corpus);
  if (!cells.length) return NO_VALID_TEXT;
  // A ranking is shown only with the median behind it, which a run may not have measured.
  const hasMedian = cells.some((cell) => cell.median_ratio_to_baseline);
  const ordered = hasMedian ? sorted(cells, rankOf) : cells;
  const best = hasMedian ? winners(cells) : [];
  const baseline = `${referenceOf(corpus).label} on ${tokenizerTitle(settings.baseline)}`;
  const ratios = [
    ["median_ratio_to_baseline", `Median over ${baseline}`],
    ["median_premium", "Median premium"],
    ["weighted_premium", "Weighted by speakers"],
    ["p90_premium", "90th percentile"],
    ["worst_premium", "Worst"],
  ].filter(([column]) => cells.some((cell) => cell[column]));
  const extras = [
    ["gini", "Gini", 3],
    ["reference_tokens", "Reference's tokens", 0],
  ].filter(([column]) => column in cells[0]);
  const lead = headlineSummary(view, cells);
  return {
    title: best.length
      ? `The median language takes the fewest tokens on ${listed(best.map((cell) => tokenizerName(cell.tokenizer)))}: ${marked(times(best[0].median_ratio_to_baseline), best[0].counts)} those of ${baseline}${among}`
      : `On ${tokenizerTitle(lead.tokenizer)}, the median premium is ${marked(times(lead.median_premium), lead.counts)}`,
    showing:
      `${showing} ${best.length ? "Only the first column ranks tokenizers" : "These rows are not a ranking"}: a premium is low on a tokenizer that is bad at the reference.` +
      (lead.speakers_covered
        ? ` The weights cover ${percent(lead.speakers_covered)} of CLDR's speakers, where a person counts once for each language.`
        : ""),
    table: {
      header: [
        "Tokenizer",
        ...ratios.map(([, label]) => label),
        "Worst text",
        ...extras.map(([, label]) => label),
      ],
      text: [ratios.length + 1],
      rows: ordered.map((cell) => [
        tokenizerHeader(cell.tokenizer),
        ...ratios.map(([column]) => ({
          text: times(cell[column]),
          note: column === "median_premium" && rangeOfMedian(cell),
          heat: cell[column],
          row: cell.counts,
        })),
        textName(corpus, cell.worst_language),
        ...extras.map(([column, , digits]) => ({
          text: number(cell[column], digits),
          row: cell.counts,
        })),
      ]),
    },
    detail,
    data: ordered.map(record),
  };
}

/** Plot each tokenizer's median, 90th percentile and highest premium. */
export function spread(view) {
  const corpus = view.corpus(undefined, { typical: true });
  const { cells, showing, among = "", detail } = askCoverage(view, corpus);
  if (!cells.length) return NO_VALID_TEXT;
  const statistics = [
    ["Median", "median_premium", "circle", 12],
    ["90th percentile", "p90_premium", "line-ns-open", 12],
    ["Worst text", "worst_premium", "x-thin-open", 8],
  ];
  const traces = [
    ...cells.map((cell, index) => ({
      type: "scatter",
      mode: "lines",
      x: [cell.median_premium, cell.worst_premium],
      y: [index, index],
      line: { color: style(cell.tokenizer).colour, width: 2 },
      hoverinfo: "skip",
      showlegend: false,
    })),
    ...statistics.flatMap(([name, column, symbol, size]) => {
      const line = { width: symbol === "circle" ? 0 : 2 };
      const tip = (cell) =>
        `${name}: ${marked(times(cell[column]), cell.counts)}${column === "worst_premium" ? ` (${textName(corpus, cell.worst_language)})` : ""}`;
      return [
        {
          type: "scatter",
          mode: "markers",
          x: cells.map((cell) => cell[column]),
          y: cells.map((_, index) => index),
          showlegend: false,
          hoverinfo: "text",
          marker: { symbol, size, color: cells.map((cell) => style(cell.tokenizer).colour), line },
          hovertext: cells.map((cell) => escape(tip(cell))),
        },
        {
          type: "scatter",
          mode: "markers",
          name,
          x: [null],
          y: [null],
          marker: { symbol, size: 9, color: view.muted, line },
        },
      ];
    }),
  ];
  const range = paddedRange([
    1,
    ...cells.flatMap((cell) => [cell.median_premium, cell.worst_premium]),
  ]);
  const lead = headlineSummary(view, cells);
  return {
    title: `On ${tokenizerTitle(lead.tokenizer)}, premiums run from ${marked(times(lead.median_premium), lead.counts)} for the median language to ${marked(times(lead.worst_premium), lead.counts)} for ${textName(corpus, lead.worst_language)}${among}`,
    showing: `${showing} Each row is against its own ${referenceOf(corpus).label}, so the rows are not a ranking.${rangeOfMedian(lead) && ` On ${tokenizerTitle(lead.tokenizer)}, the median is ${rangeOfMedian(lead)} if each language is taken at its lowest or its highest.`}`,
    plot: byRow(
      view,
      cells.map((cell) => marked(tokenizerName(cell.tokenizer), cell.counts)),
      traces,
      {
        x: { title: "Premium (log scale)", log: true, range, format: ratioTick },
        rule: 1,
        step: 28,
        ...legend(
          view,
          statistics.map(([name]) => name),
        ),
      },
    ),
    detail,
    data: cells.map(record),
  };
}

/** Tabulate one of the config's language groups on each tokenizer. */
export function languageGroups(view) {
  const corpus = view.corpus();
  const all = rows("language_groups", { corpus });
  const columns = [
    [
      "median_ratio_to_baseline",
      `Median over ${referenceOf(corpus).label} on ${tokenizerTitle(settings.baseline)}`,
    ],
    ["median_premium", "Median premium"],
    ["weighted_premium", "Weighted by speakers"],
    ["max_premium", "Highest premium"],
  ];
  const group = view.menu("group", "Group", distinct(all, "group"));
  // The table doesn't list a group's texts, so a row has the marks of its tokenizer in the whole corpus.
  const cells = sorted(
    all.filter((row) => row.group === group),
    (row) => everyTokenizer().indexOf(row.tokenizer),
  ).map((cell) => ({ ...cell, counts: validCounts(corpus, cell.tokenizer) }));
  const lead = headlineSummary(
    view,
    cells.filter((cell) => cell.median_premium),
  );
  if (!lead)
    return {
      title: `No language of ${group ?? "any group"} has a valid count in ${corpusName(corpus)}`,
    };
  return {
    title: `On ${tokenizerTitle(lead.tokenizer)}, the median premium in ${group} is ${marked(times(lead.median_premium), lead.counts)}`,
    showing: `In ${corpusName(corpus)}. Only the first column compares tokenizers, and only those that miss the same languages.`,
    table: {
      header: ["Tokenizer", ...columns.map(([, label]) => label), "Languages", "Missing"],
      text: [6],
      rows: cells.map((cell) => [
        tokenizerHeader(cell.tokenizer),
        ...columns.map(([column]) => ({
          text: times(cell[column]),
          heat: cell[column],
          row: cell.counts,
        })),
        String(cell.languages),
        String(cell.missing ?? ""),
      ]),
    },
    data: cells.map(({ counts, ...cell }) => ({ ...cell, marks: marksOf(counts) })),
  };
}

/** Plot each script's median premium on the reader's models. */
export function scripts(view) {
  const corpus = view.corpus();
  const names = view.tokenizers();
  const all = names.flatMap((tokenizer) => rows("scripts", { corpus, tokenizer }));
  // A median over fewer texts than the others' doesn't compare with them.
  const complete = all
    .filter((cell) => cell.valid_texts === cell.texts && cell.median_premium)
    .map((cell) => ({
      ...cell,
      counts: rows("languages", { corpus, tokenizer: cell.tokenizer, script: cell.script }),
    }));
  if (!complete.length)
    return {
      title: names.length ? "No script is valid throughout on these models" : "Choose a model",
    };
  const { tokenizer } = complete[0];
  const ordered = sorted(
    groups(complete, "script").values(),
    (cells) => -(cells.find((cell) => cell.tokenizer === tokenizer)?.median_premium ?? 0),
  );
  const series = names.map((name) => ({
    name: tokenizerName(name),
    ...style(name),
    points: ordered.flatMap((cells, row) =>
      cells
        .filter((cell) => cell.tokenizer === name)
        .map((cell) => ({
          row,
          x: cell.median_premium,
          sign: marked("", cell.counts).trim(),
          tip: [
            `${cell.script} on ${tokenizerName(name)}`,
            `${marked(times(cell.median_premium), cell.counts)} over ${plural(cell.languages, "language")}`,
          ],
        })),
    ),
  }));
  const top = most(
    complete.filter((cell) => cell.tokenizer === tokenizer),
    (cell) => cell.median_premium,
  );
  return {
    title: `On ${tokenizerTitle(tokenizer)}, ${top.script} has the highest median premium: ${marked(times(top.median_premium), top.counts)}`,
    showing:
      `Median premium by script in ${corpusName(corpus)}. Each model is against its own ${referenceOf(corpus).label}, so this compares scripts, not models.` +
      (complete.length < all.length
        ? " A point is left out where any of the script's texts is invalid."
        : ""),
    plot: dots(
      view,
      ordered.map(([cell]) => `${cell.script} (${cell.texts})`),
      series,
      "Median premium (log scale)",
    ),
    data: ordered.flat().map(({ counts, ...cell }) => ({ ...cell, marks: marksOf(counts) })),
  };
}
