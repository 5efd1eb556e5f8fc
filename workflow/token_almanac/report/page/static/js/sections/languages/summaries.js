// The figure that summarizes many languages on each tokenizer.

import { askCorpus, askLead, tokenizerHeader } from "almanac/counts";
import { rankOf, settings, sorted, winners } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import {
  guessNote,
  referenceOf,
  textName,
  tokenizerName,
  tokenizerOf,
  tokenizerTitle,
} from "almanac/names";
import { askCoverage } from "almanac/sections/languages/coverage";
import { summaryMarks } from "almanac/sections/languages/sets";
import { listed, percent, times } from "almanac/text";
import { widerNotes } from "almanac/typical";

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

/** Return the count of a summary's language with the highest premium, if it names one. */
const worstCount = (cell) => cell.counts.find((row) => row?.language === cell.worst_language);

const record = ({ counts, ...cell }) => ({
  ...cell,
  worst_language_name: cell.worst_language && textName(cell.corpus, cell.worst_language),
  marks: marksOf(summaryMarks(counts)),
});

function tableOf(corpus, cells) {
  const baseline = `${referenceOf(corpus).label} on ${tokenizerTitle(settings.baseline)}`;
  const columns = [
    ["median_ratio_to_baseline", "Median tokens", `relative to ${baseline}`],
    ["median_premium", "Median premium"],
    ["weighted_premium", "Mean premium", "weighted by speakers"],
    ["p90_premium", "Premium that nine in ten stay under"],
    ["worst_premium", "Highest premium"],
  ].filter(([column]) => cells.some((cell) => cell[column]));
  const cellOf = (cell, column) => {
    const worst = column === "worst_premium" && worstCount(cell);
    return {
      text: times(cell[column]),
      note: worst && textName(corpus, worst.language),
      heat: cell[column],
      row: worst || summaryMarks(cell.counts),
    };
  };
  return {
    kind: "noted-cells",
    header: ["Tokenizer", ...columns.map(([, text, note]) => ({ text, note }))],
    rows: cells.map((cell) => [
      tokenizerHeader(cell.tokenizer),
      ...columns.map(([column]) => cellOf(cell, column)),
    ]),
  };
}

/** Rank the tokenizers by the median language. */
export function summary(view) {
  const corpus = askCorpus(view);
  const { cells, showing, among, detail, otherSets } = askCoverage(view, corpus);
  if (!cells.length) return { title: "No tokenizer can count these languages" };
  // A ranking is shown only with the median behind it, which a run may not have measured.
  const hasMedian = cells.some((cell) => cell.median_ratio_to_baseline);
  const ordered = hasMedian ? sorted(cells, rankOf) : cells;
  const best = hasMedian && cells.length > 1 ? winners(cells) : [];
  const lead = headlineSummary(view, cells);
  const reference = referenceOf(corpus).label;
  const premium = marked(times(lead.median_premium), summaryMarks(lead.counts));
  const winner = listed(
    best.map((cell) => marked(tokenizerName(cell.tokenizer), summaryMarks(cell.counts))),
  );
  const sentences = [
    otherSets?.(lead.tokenizer),
    showing,
    `${best.length ? "Only the first column ranks tokenizers" : "The premiums are not a ranking"}, since using many tokens for ${reference} lowers a premium.`,
    lead.speakers_covered &&
      `The weights cover ${percent(lead.speakers_covered)} of the world's speakers.`,
  ];
  return {
    title:
      `On ${tokenizerTitle(lead.tokenizer)}, the median of ${among} takes ${premium} the tokens of ${reference}` +
      (winner && `. The median language takes the fewest tokens on ${winner}`),
    showing: sentences.filter(Boolean).join(" "),
    table: tableOf(corpus, ordered),
    detail: [...widerNotes(cells.map(worstCount)), ...detail],
    data: ordered.map(record),
  };
}
