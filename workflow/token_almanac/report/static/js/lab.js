import { bars, lines, multiple } from "almanac/charts";
import { distinct, groups, isRanked, rows, sorted, style } from "almanac/data";
import { get, offer } from "almanac/state";
import { element, number, plural, times } from "almanac/text";

const MERGES = { title: "Merges (log scale)" };
const PER_TOKEN = { title: "Bytes per token" };
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];

function nameOf(evaluation) {
  const [text] = rows("budget_texts", { evaluation });
  if (evaluation === "training") return "training text";
  return evaluation.includes(":") ? `${text.name} (${evaluation.split(":")[0]})` : evaluation;
}

function curve(canvas, evaluation, points, value, format) {
  const strong = evaluation === get("evaluation");
  return {
    name: nameOf(evaluation),
    strong,
    colour: strong ? canvas.accent : evaluation === "training" ? canvas.ink : canvas.faint,
    dash: evaluation === "training" ? "dash" : "solid",
    points: points.filter((row) => row.merges && value(row)).map((row) => ({
      x: row.merges, y: value(row), tip: [nameOf(evaluation), `${plural(row.merges, "merge")}: ${format(value(row))}`],
    })),
  };
}

const curvesOf = () => [...groups(rows("budgets", { trainer: "bpe", mix: get("mix") }), "evaluation")];

function budgetCurves(canvas) {
  const series = curvesOf().map(([name, points]) => curve(canvas, name, points, (row) => row.bytes_per_token, (value) => `${number(value, 2)} bytes per token`));
  return { showing: `BPE trained on the ${get("mix")} mix. Higher is cheaper.`, plot: lines(canvas, series, MERGES, PER_TOKEN) };
}

function marginalSaving(canvas) {
  const series = curvesOf()
    .filter(([name]) => ["training", get("evaluation")].includes(name))
    .map(([name, points]) => curve(canvas, name, points, (row) => (1e6 * row.saved_per_merge) / row.bytes, (value) => `${number(value, 1)} tokens`));
  return { showing: `BPE trained on the ${get("mix")} mix.`, plot: lines(canvas, series, MERGES, { title: "Tokens saved per merge and MB", log: true }) };
}

function budgetPremiums(canvas) {
  const series = curvesOf().map(([name, points]) => ({ ...curve(canvas, name, points, (row) => row.premium, times), colour: canvas.muted, name: nameOf(name).replace(/ \(.*?\)$/, "") }));
  return { showing: `Premiums under BPE trained on the ${get("mix")} mix.`, plot: lines(canvas, series, MERGES, { title: "Premium (log scale)", log: true, format: multiple }) };
}

function references(canvas) {
  const evaluation = get("evaluation");
  const point = (name, x, row) => ({ x, y: row.bytes_per_token, tip: [name, `${number(x)} entries: ${number(row.bytes_per_token, 2)} bytes per token`] });
  const toys = [...groups(rows("budgets", { trainer: "bpe", evaluation }), "mix")].map(([mix, points], at) => ({
    name: `toy, ${mix}`, colour: canvas.muted, dash: DASHES[at % DASHES.length], points: points.map((row) => point(mix, row.vocabulary, row)),
  }));
  const real = rows("budget_references", { evaluation }).filter(isRanked).flatMap((row) => {
    const [{ size }] = rows("tokenizers", { tokenizer: row.tokenizer });
    return size ? [{ name: row.tokenizer, ...style(row.tokenizer), points: [point(row.tokenizer, size, row)] }] : [];
  });
  return { showing: `Measured on ${nameOf(evaluation)}. Higher is cheaper.`, plot: lines(canvas, [...toys, ...real], { title: "Vocabulary size (log scale)" }, PER_TOKEN, 540) };
}

function kinds(canvas) {
  const all = rows("budgets", { mix: get("kinds-mix"), evaluation: get("evaluation") });
  const fixed = (row) => ["bytes", "characters"].includes(row.trainer);
  const reached = distinct(all.filter((row) => row.trainer === "bpe"), "vocabulary");
  const others = distinct(all.filter((row) => row.trainer !== "bpe" && !fixed(row)), "vocabulary");
  const sizes = sorted(others.filter((size) => reached.includes(size)), Number);
  const size = Number(offer("vocabulary", (sizes.length ? sizes : others).map((each) => [each, number(each)]), [4096]));
  const cells = sorted(all.filter((row) => fixed(row) || row.vocabulary === size), (row) => (row.valid ? row.tokens : 1e15));
  const items = cells.map((row) => ({
    label: fixed(row) ? `${row.trainer} (${number(row.vocabulary)})` : row.trainer,
    x: row.tokens,
    text: `${row.valid ? "" : "✕ "}${canvas.narrow ? "" : `${number(row.tokens)}, `}${number(100 * row.unknown_rate, 1)}% unknown`,
    colour: canvas.muted,
    pattern: row.valid ? "" : "/",
  }));
  return { showing: `Tokens for ${nameOf(get("evaluation"))} at ${number(size)} entries, trained on the ${get("kinds-mix")} mix. Shorter is cheaper; ✕ is not ranked.`, plot: bars(canvas, items, { title: "Tokens" }) };
}

function workedExample() {
  const example = get("example");
  const steps = rows("example_merges", { example });
  const merges = Math.max(0, Math.min(Math.round(Number(get("step"))) || 0, steps.length - 1));
  Object.assign(document.querySelector('[data-key="step"]'), { max: steps.length - 1, value: merges });
  const { left, right, seen, tokens } = steps[merges];
  const words = rows("example_pieces", { example, merges }).map((row) => element("p", { class: "pieces code" },
    ...JSON.parse(row.pieces).map((piece) => element("span", { class: piece === left + right ? "piece fresh" : "piece" }, piece)),
    element("small", {}, ` ${row.occurrences ? `×${row.occurrences}` : "unseen"}${row.shadowed ? ", shadowed" : ""}`)));
  const step = merges ? `Merge ${merges} of ${steps.length - 1} joins “${left}” and “${right}”, seen ${plural(seen, "time")}.` : "No merges yet.";
  return {
    body: [
      element("p", { class: "answer", "aria-live": "polite" }, `${step} The corpus costs `, element("strong", {}, plural(tokens, "token")), merges ? `, down from ${steps[0].tokens}.` : "."),
      element("div", { class: "words" }, ...words),
    ],
  };
}

export default {
  "worked-example": workedExample,
  "budget-curves": budgetCurves,
  "marginal-saving": marginalSaving,
  "budget-references": references,
  "budget-premiums": budgetPremiums,
  kinds,
};
