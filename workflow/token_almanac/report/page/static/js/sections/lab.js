// The "How BPE works" section: toy tokenizers at each number of merges.
//
// A *mix* is a training text, an *evaluation* is a text to measure on, and a *budget* is a number
// of merges.

import { bars, ratioTick, seriesStyle } from "almanac/charts";
import { distinct, groups, most, rows, settings, sorted } from "almanac/data";
import { lines } from "almanac/line-charts";
import { marked, marksOf } from "almanac/marks";
import { languageOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { firstMerges, workedExample } from "almanac/sections/lab/example";
import { listed, number, percent, plural, times } from "almanac/text";

const MERGES = { title: "Merges (log scale)" };
const PER_TOKEN = { title: "Bytes per token" };
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];

const evaluations = () => distinct(rows("budget_texts"), "evaluation");
function nameOf(evaluation) {
  if (evaluation === "training") return "the training text";
  const [text] = rows("budget_texts", { evaluation });
  const [source, code] = evaluation.split(":");
  return code
    ? `${languageOf(source, code)?.label ?? text.name} (${source})`
    : `the ${spoken(evaluation)} test`;
}

const askMix = (view, mixes = settings.sections.lab.mixes) =>
  view.menu("mix", "Trained on", mixes, undefined, { also: { vocabulary: null } });
const askEvaluation = (view) =>
  view.menu(
    "evaluation",
    "Measured on",
    evaluations().map((id) => [id, nameOf(id)]),
    settings.sections.lab.evaluation,
  );
const curveOf = (mix, evaluation) => rows("budgets", { trainer: "bpe", mix, evaluation });

/** Choose a line's dash. The 12 colours repeat, so each further dozen texts gets another dash. */
function dashOf(evaluation, chosen) {
  if (evaluation === "training") return "dash";
  if (evaluation === chosen) return "solid";
  const dozen = Math.floor(evaluations().indexOf(evaluation) / 12);
  return DASHES[(2 * dozen) % DASHES.length];
}

/** Build a series for each evaluation, and the same values as rows for the CSV. */
function curves(view, mix, names, { chosen, column, value, format }) {
  const pointsByText = names.map((evaluation) => [
    evaluation,
    curveOf(mix, evaluation).filter((row) => row.merges && value(row)),
  ]);
  return {
    series: pointsByText.map(([evaluation, points]) => ({
      name: nameOf(evaluation),
      strong: evaluation === chosen,
      colour:
        evaluation === "training"
          ? view.ink
          : seriesStyle(evaluations().indexOf(evaluation)).colour,
      dash: dashOf(evaluation, chosen),
      points: points.map((row) => ({
        x: row.merges,
        y: value(row),
        tip: [nameOf(evaluation), `${plural(row.merges, "merge")}: ${format(value(row))}`],
      })),
    })),
    data: pointsByText.flatMap(([evaluation, points]) =>
      points.map((row) => ({ mix, evaluation, merges: row.merges, [column]: value(row) })),
    ),
  };
}

/** Describe what a curve's merges save. Before any merge, each byte is a token. */
function savingOf(curve) {
  const { earlyMerges: budget, minSaving } = settings.sections.lab;
  const [early, last] = [curve.slice(0, -1).find((row) => row.merges === budget), curve.at(-1)];
  const saved = (row) => row.bytes - row.tokens;
  const all = plural(last.merges, "merge");
  if (saved(last) < minSaving * last.bytes)
    return `${all} save only ${number(saved(last))} of ${plural(last.bytes, "token")}`;
  const whole = `${all} save ${percent(saved(last) / last.bytes)} of the tokens`;
  return early
    ? `${whole}, and the first ${number(budget)} make ${percent(saved(early) / saved(last))} of the saving`
    : whole;
}

/** Show the bytes per token at each number of merges. */
function budgetCurves(view) {
  const [mix, chosen] = [askMix(view), askEvaluation(view)];
  const { series, data } = curves(view, mix, evaluations(), {
    chosen,
    column: "bytes_per_token",
    value: (row) => row.bytes_per_token,
    format: (value) => `${number(value, 2)} bytes per token`,
  });
  // A corpus's languages would crowd the rest out, and have a figure of their own.
  const plotted = series.filter(
    ({ strong }, index) => strong || !evaluations()[index].includes(":"),
  );
  return {
    title: `On ${nameOf(chosen)}, ${savingOf(curveOf(mix, chosen))}`,
    showing: `BPE trained on the ${mix} mix. Higher is cheaper.${plotted.length < series.length ? " A language is drawn when it is chosen." : ""}`,
    plot: lines(view, plotted, MERGES, PER_TOKEN),
    data,
  };
}

/** Show the tokens that one more merge saves. */
function marginalSaving(view) {
  const [mix, chosen] = [askMix(view), askEvaluation(view)];
  const value = (row) => (1e6 * row.saved_per_merge) / row.bytes;
  const { series, data } = curves(view, mix, [...new Set([chosen, "training"])], {
    chosen,
    column: "tokens_saved_per_merge_and_mb",
    value,
    format: (each) => `${number(each, 1)} tokens`,
  });
  const { points } = series[0];
  const ends = [...new Set([points[0], points.at(-1)])]
    .filter(Boolean)
    .map(({ x, y }) => `${number(y, y < 100 ? 1 : 0)} at ${plural(x, "merge")}`);
  return {
    title: ends.length
      ? `Tokens that one merge saves in a megabyte of ${nameOf(chosen)}: ${listed(ends)}`
      : `No merge saves anything on ${nameOf(chosen)}`,
    showing: `BPE trained on the ${mix} mix.`,
    plot: lines(view, series, MERGES, { title: "Tokens saved per merge and MB", log: true }),
    data,
  };
}

/** Show each language's premium at each number of merges. */
function budgetPremiums(view) {
  const mix = askMix(view);
  const names = evaluations().filter((evaluation) =>
    curveOf(mix, evaluation).some((row) => row.premium),
  );
  const chosen = most(names, (evaluation) => curveOf(mix, evaluation).at(-1).premium);
  const { series, data } = curves(view, mix, names, {
    chosen,
    column: "premium",
    value: (row) => row.premium,
    format: times,
  });
  const last = curveOf(mix, chosen).at(-1);
  return {
    title: `After ${plural(last.merges, "merge")} on the ${mix} mix, ${nameOf(chosen)} has the highest premium: ${times(last.premium)}`,
    showing: `Premiums under BPE trained on the ${mix} mix.`,
    plot: lines(view, series, MERGES, {
      title: "Premium (log scale)",
      log: true,
      format: ratioTick,
    }),
    data,
  };
}

/** Show the toy tokenizers beside the run's real ones. */
function references(view) {
  const evaluation = askEvaluation(view);
  const toys = [...groups(rows("budgets", { trainer: "bpe", evaluation }), "mix")].map(
    ([mix, curve]) => ({
      ...curve.at(-1),
      label: `toy, ${mix} mix`,
      size: curve.at(-1).vocabulary,
    }),
  );
  const all = rows("budget_references", { evaluation }).map((row) => ({
    ...row,
    label: tokenizerName(row.tokenizer),
    size: rows("tokenizers", { tokenizer: row.tokenizer })[0]?.size,
  }));
  const real = all.filter((row) => row.ranked);
  const absent = all.filter((row) => !row.ranked).map((row) => marked(row.label, row));
  const [toy, best] = [toys, real].map((candidates) =>
    most(candidates, (row) => row.bytes_per_token),
  );
  const cells = sorted([...toys, ...real], (row) => -row.bytes_per_token);
  const rate = (row) => marked(number(row.bytes_per_token, 2), row);
  return {
    title: `On ${nameOf(evaluation)}, the best toy reaches ${rate(toy)} bytes per token${best ? `, and ${tokenizerTitle(best.tokenizer)} reaches ${rate(best)}` : ""}`,
    showing: `Longer is cheaper. The toys are hatched, and a vocabulary's size is in brackets.${absent.length ? ` Not drawn, for lost text: ${listed(absent)}.` : ""}`,
    plot: bars(
      view,
      cells.map((row) => ({
        label: row.label,
        x: row.bytes_per_token,
        text: `${rate(row)}${row.size ? ` (${number(row.size)})` : ""}`,
        colour: row.tokenizer ? style(row.tokenizer).colour : view.muted,
        pattern: row.tokenizer ? "" : "/",
      })),
      PER_TOKEN,
    ),
    data: cells.map((row) => ({
      evaluation,
      tokenizer: row.tokenizer ?? row.label,
      vocabulary: row.size,
      bytes_per_token: row.bytes_per_token,
      marks: marksOf(row),
    })),
  };
}

const hasNoBudget = (row) => ["bytes", "characters"].includes(row.trainer);

/** Show BPE, WordPiece and Unigram at one vocabulary size. */
function compareTrainers(view) {
  const mix = askMix(
    view,
    settings.sections.lab.mixes.filter((name) =>
      rows("budgets", { mix: name }).some((row) => row.trainer !== "bpe"),
    ),
  );
  const evaluation = askEvaluation(view);
  const trainers = groups(
    rows("budgets", { mix, evaluation }).filter((row) => !hasNoBudget(row)),
    "trainer",
  );
  const asked = settings.sections.lab.compare[mix];
  const size = Number(
    view.menu(
      "vocabulary",
      "Vocabulary",
      asked.map((each) => [each, number(each)]),
      [4096, asked[0]],
    ),
  );
  // A small text may not fill the vocabulary, so take the largest size that each trainer reached.
  const reached = [...trainers].map(([trainer, results]) => ({
    trainer,
    row: most(
      results.filter((row) => row.vocabulary <= size),
      (row) => row.vocabulary,
    ),
  }));
  const cells = sorted(
    [
      ...rows("budgets", { mix, evaluation }).filter(hasNoBudget),
      ...reached.map(({ row }) => row).filter(Boolean),
    ],
    (row) => (row.ranked ? row.tokens : Infinity),
  );
  const items = cells.map((row) => ({
    label: row.vocabulary === size ? row.trainer : `${row.trainer} (${number(row.vocabulary)})`,
    x: row.tokens,
    text:
      marked(number(row.tokens), row) +
      (row.unknown_rate >= 0.0005 && !view.narrow
        ? `, ${percent(row.unknown_rate, 1)} unknown`
        : ""),
    colour: view.muted,
    pattern: row.ranked ? "" : "/",
  }));
  const absent = reached.filter(({ row }) => !row).map(({ trainer }) => trainer);
  return {
    title: `With up to ${number(size)} entries, ${cells[0].trainer} takes the fewest tokens for ${nameOf(evaluation)}: ${marked(number(cells[0].tokens), cells[0])}`,
    showing: `Trained on the ${mix} mix. Shorter is cheaper. A kind whose vocabulary has another size gives it in brackets.`,
    warnings: [
      absent.length &&
        `Not drawn, since the text's characters alone need more entries: ${listed(absent)}.`,
    ],
    plot: bars(view, items, { title: "Tokens" }),
    data: cells.map((row) => ({
      trainer: row.trainer,
      mix,
      evaluation,
      vocabulary: row.vocabulary,
      tokens: row.tokens,
      unknown_rate: row.unknown_rate,
      marks: marksOf(row),
    })),
  };
}

export default {
  "worked-example": workedExample,
  "budget-curves": budgetCurves,
  "marginal-saving": marginalSaving,
  "budget-references": references,
  "budget-premiums": budgetPremiums,
  kinds: compareTrainers,
  "first-merges": firstMerges,
};
