// The section that compares parity-aware BPE, which trains for fairness, with plain BPE.

import { rows, settings } from "almanac/data";
import { fromZero, lines } from "almanac/line-charts";
import { corpusName, creditOf } from "almanac/names";
import { number, plural, signed, times } from "almanac/text";

const TRAINERS = [
  ["bpe", "plain"],
  ["parity_bpe", "parity-aware"],
];

const worst = (row) => row.worst_name;
const change = (plain, fair, column) => signed(fair[column] / plain[column] - 1);

// What the figure can show. Each of its `columns` is drawn for both trainers, and `title` writes
// the heading from the two trainers' rows.
const MEASURES = {
  premium: {
    label: "The highest premium",
    columns: [{ column: "max_premium", format: times, tip: worst }],
    axis: { title: "Highest premium", ticksuffix: "×" },
    note: (row) => `A premium also falls when ${row.reference_name} gets more expensive.`,
    title: (plain, fair) =>
      `the highest premium is ${times(plain.max_premium)} (${worst(plain)}) with plain BPE, and ${times(fair.max_premium)} (${worst(fair)}) with parity-aware BPE`,
  },
  tokens: {
    label: "Tokens: who pays",
    columns: [
      { column: "reference_tokens", format: number, name: (row) => row.reference_name },
      { column: "worst_tokens", format: number, name: () => "highest", tip: worst, dash: "dash" },
    ],
    axis: { title: "Tokens (log scale)", log: true },
    note: () => "The dashed lines are the most expensive language.",
    title: (plain, fair) =>
      `parity-aware BPE changes the tokens of ${fair.reference_name} by ${change(plain, fair, "reference_tokens")}, of the most expensive language by ${change(plain, fair, "worst_tokens")}, and of all together by ${change(plain, fair, "tokens")}`,
  },
  gini: {
    label: "Inequality between languages",
    columns: [{ column: "gini", format: (value) => number(value, 3) }],
    axis: { title: "Inequality (Gini coefficient)", rangemode: "tozero", range: undefined },
    note: () => "The Gini coefficient runs from 0, if all languages cost the same, to 1.",
    title: (plain, fair) =>
      `the inequality between languages is ${number(plain.gini, 3)} with plain BPE, and ${number(fair.gini, 3)} with parity-aware BPE`,
  },
};

/** Plot a measure for both trainers, against the number of merges. */
function compareTrainers(view) {
  const options = Object.entries(MEASURES).map(([id, { label }]) => [id, label]);
  const { columns, axis, note, title } = MEASURES[view.menu("measure", "Show", options)];
  const corpus = view.menu(
    "parity-corpus",
    "Trained on",
    settings.sections.parity.corpora.map((id) => [id, corpusName(id)]),
  );
  const curves = TRAINERS.map(([trainer]) => rows("parity", { corpus, trainer }));
  const budgets = curves[0].map(({ merges }) => merges);
  const budget = Number(
    view.menu(
      "parity-merges",
      "Merges",
      budgets.map((each) => [each, number(each)]),
      budgets.at(-1),
    ),
  );
  const [plain, fair] = curves.map((curve) => curve.find(({ merges }) => merges === budget));
  const series = columns.flatMap(({ column, format, name, tip = name, dash }) =>
    TRAINERS.map(([, label], index) => ({
      name: name ? `${name(plain)}, ${label}` : label,
      colour: index ? view.accent : view.muted, // other colours stand for real tokenizers
      strong: !dash,
      dash,
      points: curves[index].map((row) => ({
        x: row.merges,
        y: row[column],
        tip: [`${label} BPE`, `${plural(row.merges, "merge")}: ${format(row[column])}`, tip?.(row)],
      })),
    })),
  );
  return {
    title: `At ${plural(budget, "merge")}, ${title(plain, fair)}`,
    showing: `Trained on ${plural(plain.training_units, "passage")} of ${corpusName(corpus)} in ${plural(plain.languages, "translation")}, and tested on ${plural(plain.held_out_units, "other passage")}. ${note(plain)}`,
    source: `Toy tokenizers trained in this run. Text: ${creditOf("corpora", corpus)}`,
    warnings: [
      curves[0].at(-1).ran_out &&
        `Training ran out of repeated pairs after ${plural(budgets.at(-1), "merge")}. Near that end both trainers have learned nearly every pair, so they differ little.`,
    ],
    plot: lines(view, ...fromZero(series, "Merges (log scale)"), axis, 380),
    data: curves
      .flat()
      .map((row) =>
        Object.fromEntries(
          [
            "corpus",
            "trainer",
            "merges",
            ...columns.map(({ column }) => column),
            "worst_language",
          ].map((key) => [key, row[key]]),
        ),
      ),
  };
}

export default { "parity-premium": compareTrainers };
