// The figure that finds the vocabulary size with the least compute, for the reader's model.
//
// A larger vocabulary needs fewer tokens for a text, but each token costs more, because the model
// scores every entry to predict it.

import { least, settings } from "almanac/data";
import { lines } from "almanac/line-charts";
import { tokenizerTitle } from "almanac/names";
import {
  MEDIAN,
  askMixes,
  curveOf,
  describeMixes,
  isRound,
  mixStyle,
  optionOf,
  overlapWarnings,
  shortTick,
  testsFor,
} from "almanac/sections/lab/toys";
import { number, percent, plural, signed } from "almanac/text";

const GPT2_SMALL = { width: 768, otherParameters: 85_000_000 };
const MEDIAN_TEXT_TOKENS = 1e6; // the median has no length, so it is given this many on the baseline
const SIZES_DRAWN = 16; // a curve is drawn from its cheapest size divided by this

/** Add the embedding parameters and the compute to each {vocabulary, tokens}. */
export const withCompute = (points, width, otherParameters) =>
  points.map((point) => {
    const embedding = point.vocabulary * width;
    return { ...point, embedding, compute: point.tokens * (otherParameters + embedding) };
  });

/** Format a number of parameters, as in "12.8 million". */
function parameters(count) {
  if (count >= 1e9) return `${number(count / 1e9, 2)} billion`;
  return count >= 1e6 ? `${number(count / 1e6, 1)} million` : number(count);
}

/** Work out a toy's compute at each size, and pick the cheapest size and those to draw. */
function costsOf(mix, test, width, otherParameters) {
  const counted = curveOf(mix, test).map((point) => ({
    ...point,
    mix,
    tokens: point.tokens ?? Math.round(point.ratio * MEDIAN_TEXT_TOKENS),
  }));
  const points = withCompute(counted, width, otherParameters);
  const cheapest = least(points, (point) => point.compute);
  const drawn = points.filter((point) => point.vocabulary >= cheapest.vocabulary / SIZES_DRAWN);
  return { mix, points, drawn, cheapest, isAtEnd: cheapest === points.at(-1) };
}

function computeChart(view, toys, best, extra) {
  const pointOf = (point) => ({
    x: point.vocabulary,
    y: extra(point),
    tip: [
      `${number(point.vocabulary)} entries: ${signed(extra(point), 1)} compute`,
      `${parameters(point.embedding)} embedding parameters`,
      plural(point.tokens, "token"),
    ],
  });
  const series = toys.map(({ mix, drawn }, index) => ({
    name: `toy: ${mix}`,
    ...mixStyle(view, index),
    strong: true,
    points: drawn.map(pointOf),
  }));
  const highest = Math.max(0.01, ...series.flatMap(({ points }) => points.map(({ y }) => y)));
  const chart = lines(
    view,
    series,
    { title: "Vocabulary entries (log scale)", format: shortTick },
    {
      title: "Compute above the minimum",
      tickformat: ".0%",
      range: [-0.08 * highest, 1.08 * highest],
    },
    380,
  );
  chart.data.push({
    type: "scatter",
    mode: "markers+text",
    name: "minimum",
    x: [best.cheapest.vocabulary],
    y: [0],
    text: [best.isAtEnd ? "lowest so far" : "minimum"],
    textposition: best.isAtEnd ? "bottom left" : "bottom center",
    marker: { color: view.ink, size: 10 },
    cliponaxis: false,
    hoverinfo: "skip",
  });
  return chart;
}

/** Show the compute for the same text at each vocabulary size, and mark the minimum. */
export function modelSize(view) {
  const mixes = askMixes(view);
  const tests = testsFor(mixes);
  const id = view.menu("model-text", "Test text", tests.map(optionOf));
  const test = tests.find((each) => each.id === id);
  const width = view.amount("width", "Model width (hidden size)", GPT2_SMALL.width, {
    whole: true,
  });
  const otherParameters = view.amount(
    "parameters",
    "Parameters besides embeddings",
    number(GPT2_SMALL.otherParameters),
    { whole: true },
  );
  if (!(width > 0 && otherParameters >= 0))
    return { title: "Give the model's width, above zero, and its other parameters" };

  const toys = mixes.map((mix) => costsOf(mix, test, width, otherParameters));
  const best = least(toys, ({ cheapest }) => cheapest.compute);
  const extra = (point) => point.compute / best.cheapest.compute - 1;
  const share = ({ embedding }) => percent(embedding / (embedding + otherParameters));
  const size = `${number(best.cheapest.vocabulary)} entries`;
  const embedding = `${parameters(best.cheapest.embedding)} embedding parameters, ${share(best.cheapest)} of the model`;
  const forModel = `For a model of ${parameters(otherParameters)} parameters plus embeddings`;
  const listedPoints = toys.flatMap(({ drawn, cheapest }) =>
    drawn.filter((point) => isRound(point) || point === cheapest || point === drawn.at(-1)),
  );
  const tokensNote = id === MEDIAN && `per million of ${tokenizerTitle(settings.baseline)}'s`;
  return {
    title: best.isAtEnd
      ? `${forModel}, compute is still falling at ${size}, the largest size of the “${best.mix}” toy`
      : `${forModel}, the “${best.mix}” toy needs the least compute at a size of ${size}`,
    showing: `That size takes ${embedding}. Compute for ${test.label} is tokens × (${parameters(otherParameters)} parameters + entries × a width of ${number(width)}). This measures cost, not model quality. ${describeMixes(mixes)}`,
    warnings: [
      ...toys
        .filter(({ isAtEnd }) => isAtEnd)
        .map(
          ({ mix, cheapest }) =>
            `The minimum for “${mix}” lies at or beyond the ${number(cheapest.vocabulary)} entries that were trained. To find it, give its entry under mixes in the config more merges, and more text if it runs out.`,
        ),
      ...overlapWarnings(mixes, [test]),
    ],
    plot: computeChart(view, toys, best, extra),
    table: {
      header: [
        "Toy",
        "Entries",
        "Embedding parameters",
        "Share of the model",
        { text: "Tokens", note: tokensNote },
        "Compute above the minimum",
      ],
      rows: listedPoints.map((point) => [
        point.mix,
        { text: number(point.vocabulary), strong: point === best.cheapest },
        parameters(point.embedding),
        share(point),
        number(point.tokens),
        signed(extra(point), 1),
      ]),
    },
    data: toys.flatMap(({ points }) =>
      points.map((point) => ({
        mix: point.mix,
        evaluation: id,
        vocabulary: point.vocabulary,
        tokens: point.tokens,
        embedding_parameters: point.embedding,
        compute: point.compute,
      })),
    ),
  };
}
