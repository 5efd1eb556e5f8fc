// The section that compares parity-aware BPE, which trains for fairness, with plain BPE.

import { seriesStyle } from "almanac/charts";
import { rows, settings } from "almanac/data";
import { fromZero, lines } from "almanac/line-charts";
import { corpusName, creditOf } from "almanac/names";
import { number, plural, signed, times } from "almanac/text";

const TRAINERS = [
  ["bpe", "plain"],
  ["parity_bpe", "parity-aware"],
];

/**
 * Plot some measures for both trainers, against the number of merges.
 *
 * A measure is {column, format, name, tip, dash}. `title(plain, fair)` writes the heading from the
 * two trainers' rows.
 */
function compareTrainers(view, measures, axis, title) {
  const corpus = view.corpus(settings.sections.parity.corpora);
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
  const series = measures.flatMap(({ column, format, name, tip = name, dash }) =>
    TRAINERS.map(([, label], index) => ({
      name: name ? `${name(plain)}, ${label}` : label,
      colour: seriesStyle(index).colour,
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
    showing: `${number(plain.languages)} texts of ${corpusName(corpus)}, trained on ${plural(plain.training_units, "unit")} and measured on ${number(plain.held_out_units)} more. Lower is better.`,
    source: `Toy tokenizers trained in this run. Text: ${creditOf("corpora", corpus)}`,
    warnings: [
      curves[0].at(-1).ran_out &&
        `The text ran out after ${plural(budgets.at(-1), "merge")}. Near that end both trainers have learned nearly every pair, so they differ little.`,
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
            ...measures.map(({ column }) => column),
            "worst_language",
          ].map((key) => [key, row[key]]),
        ),
      ),
  };
}

const worst = (row) => row.worst_name;

const premium = (view) =>
  compareTrainers(
    view,
    [{ column: "max_premium", format: times, tip: worst }],
    { title: "Worst premium", ticksuffix: "×" },
    (plain, fair) =>
      `the worst premium is ${times(plain.max_premium)} (${worst(plain)}) with plain BPE, and ${times(fair.max_premium)} (${worst(fair)}) with parity-aware BPE`,
  );

const gini = (view) =>
  compareTrainers(
    view,
    [{ column: "gini", format: (value) => number(value, 3) }],
    { title: "Gini coefficient", rangemode: "tozero", range: undefined },
    (plain, fair) =>
      `the Gini coefficient is ${number(plain.gini, 3)} with plain BPE, and ${number(fair.gini, 3)} with parity-aware BPE`,
  );

const change = (plain, fair, column) => signed(fair[column] / plain[column] - 1);

const price = (view) =>
  compareTrainers(
    view,
    [
      { column: "reference_tokens", format: number, name: (row) => row.reference_name },
      { column: "worst_tokens", format: number, name: () => "costliest", tip: worst, dash: "dash" },
    ],
    { title: "Tokens (log scale)", log: true },
    (plain, fair) =>
      `parity-aware BPE changes the tokens of ${fair.reference_name} by ${change(plain, fair, "reference_tokens")}, of the costliest language by ${change(plain, fair, "worst_tokens")}, and of all together by ${change(plain, fair, "tokens")}`,
  );

export default { "parity-premium": premium, "parity-gini": gini, "parity-price": price };
