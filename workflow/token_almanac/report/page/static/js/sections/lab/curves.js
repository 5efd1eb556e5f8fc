// The figure of tokens against vocabulary size, with a panel for each test text.

import { figure, joinLines, legend, paddedRange, ratioTick, shorten } from "almanac/charts";
import { groups, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { languageNamed, style, tokenizerTitle } from "almanac/names";
import {
  MEDIAN,
  RATIO,
  askMixes,
  curveOf,
  describeMixes,
  firstMerges,
  isRound,
  mixOf,
  mixStyle,
  optionOf,
  overlapWarnings,
  pointOf,
  shortTick,
  testsFor,
} from "almanac/sections/lab/toys";
import { formatSpread } from "almanac/sections/ranges";
import { splitList } from "almanac/state";
import { escape, listed, number, plural, times } from "almanac/text";

const SIZES_DRAWN = 32; // a curve is drawn from its largest size divided by this
const PANEL = { height: 290, title: 26, axis: 50, side: 62, gap: 20 }; // pixels

/** Ask for the tests. The default is the median, one language and one text of each other kind. */
function askTests(view, mixes) {
  const tests = testsFor(mixes);
  const [asked] = splitList(view.get("lang") ?? "");
  const language = (asked && languageNamed(asked)?.id) || settings.defaultLanguage;
  const unseen = tests[0].id === MEDIAN ? tests[0].evaluations : [];
  const preferred = [...groups(tests, "group").values()].map(
    (own) => sorted(own, (test) => 2 * (test.language !== language) + !unseen.includes(test.id))[0],
  );
  const chosen = view.several(
    "evaluation",
    "Test texts",
    tests.map(optionOf),
    preferred.map(({ id }) => id),
  );
  return chosen.map((id) => tests.find((test) => test.id === id));
}

/** Return each real tokenizer's point, if it counted all of a test's texts. */
function realPoints({ evaluations }) {
  const countsOf = (tokenizer) =>
    evaluations.flatMap((evaluation) => rows("budget_references", { evaluation, tokenizer }));
  return settings.tokenizers
    .filter(({ id }) => countsOf(id).length === evaluations.length)
    .map(({ id }) => ({ ...pointOf(countsOf(id)), tokenizer: id }));
}

/** Return the fewest tokens that each of the mixes' patterns allows. Older runs don't have it. */
function limitPoints(mixes, { evaluations }) {
  const byPattern = groups(mixes, (mix) => mixOf(mix).pattern);
  return [...byPattern.values()].flatMap(([mix, ...others]) => {
    const counts = evaluations
      .flatMap((evaluation) => rows("budget_texts", { mix, evaluation }))
      .map((row) => ({ tokens: row.pretokenizer_limit, [RATIO]: row.limit_to_baseline }));
    const owners = byPattern.size > 1 ? `: ${[mix, ...others].join(", ")}` : "";
    return counts.every(({ tokens }) => tokens) ? [{ ...pointOf(counts), mix, owners }] : [];
  });
}

const isDrawn = (point) => point.vocabulary && point.counts.every((row) => row.ranked);
const heightOf = (point) => point.ratio ?? point.tokens;
const valueText = ({ ratio, tokens, counts }) =>
  marked(
    [ratio && times(ratio), tokens && plural(tokens, "token")].filter(Boolean).join(", "),
    counts,
  );

/** Build the traces of one panel. */
function tracesOf({ toys, real, limits }, sizes) {
  const trace = (name, points, look) => ({
    type: "scatter",
    name,
    x: points.map((point) => point.vocabulary),
    y: points.map(heightOf),
    hovertext: points.map((point) =>
      joinLines([name, `${number(point.vocabulary)} entries: ${valueText(point)}`]),
    ),
    hoverinfo: "text",
    ...look,
  });
  const curves = toys.map(({ mix, drawn, colour, dash }) =>
    trace(`toy: ${mix}`, drawn, {
      mode: drawn.length > 1 ? "lines" : "markers",
      line: { color: colour, dash, width: 2.4 },
      marker: { color: colour },
    }),
  );
  const dotted = limits.map((limit) =>
    trace(
      `limit${limit.owners}`,
      sizes.map((vocabulary) => ({ ...limit, vocabulary })),
      {
        mode: "lines",
        line: { color: toys.find(({ mix }) => mix === limit.mix).colour, width: 1.5, dash: "dot" },
        hovertext: joinLines([`Pre-tokenizer limit${limit.owners}`, valueText(limit)]),
      },
    ),
  );
  const markers = real.filter(isDrawn).map((point) => {
    const { colour, symbol } = style(point.tokenizer);
    const look = { mode: "markers", marker: { color: colour, symbol, size: 9 } };
    return trace(tokenizerTitle(point.tokenizer), [point], look);
  });
  return [...curves, ...dotted, ...markers];
}

/** Describe a panel's y axis. It is in tokens if the baseline didn't count the text. */
function tokensAxis({ ratio }, heights) {
  if (!ratio) return { title: "Tokens" };
  const title = `Tokens relative to ${shorten(tokenizerTitle(settings.baseline), 14)}`;
  const range = paddedRange(heights, 1.06);
  // A narrow range would have too few ticks on a logarithmic axis.
  return range[1] / range[0] > 4
    ? { title, range, log: true, format: ratioTick }
    : { title, range, ticksuffix: "×" };
}

/** Plot the panels in a grid. They share a legend and a range of sizes. */
function panelsChart(view, panels) {
  const points = panels.flatMap(({ toys, real }) => [
    ...toys.flatMap(({ drawn }) => drawn),
    ...real.filter(isDrawn),
  ]);
  const sizes = paddedRange(
    points.map((point) => point.vocabulary),
    1.2,
  );
  const traces = panels.map((panel) => tracesOf(panel, sizes));
  const firstOfName = [...groups(traces.flat(), "name").values()].map(([first]) => first);
  const legendName = ({ name }) => shorten(name, view.narrow ? 16 : 40);
  const { top, ...key } = legend(view, firstOfName.map(legendName));
  const columns = view.narrow || panels.length === 1 ? 1 : 2;
  const lines = Math.ceil(panels.length / columns);
  const panelHeight = lines === 1 ? 1.4 * PANEL.height : PANEL.height;
  const [width, height] = [view.width - 12, lines * panelHeight];
  const chart = figure(view, [], {
    x: {},
    y: {},
    height: height + top,
    margin: { l: 0, r: 12, t: top, b: 0, autoexpand: false },
    annotations: [],
    ...key,
  });
  panels.forEach(({ test, toys }, index) => {
    const { xaxis, yaxis } = figure(view, [], {
      x: { title: "Vocabulary entries (log scale)", log: true, range: sizes, format: shortTick },
      y: tokensAxis(
        toys[0].curve[0],
        traces[index].flatMap(({ y }) => y),
      ),
    }).layout;
    const [column, line, suffix] = [
      index % columns,
      Math.floor(index / columns),
      index ? index + 1 : "",
    ];
    const across = [
      column / columns + (PANEL.side + column * PANEL.gap) / width,
      (column + 1) / columns,
    ];
    const down = [
      1 - (line + 1) / lines + PANEL.axis / height,
      1 - line / lines - PANEL.title / height,
    ];
    chart.layout[`xaxis${suffix}`] = { ...xaxis, domain: across, anchor: `y${suffix}` };
    chart.layout[`yaxis${suffix}`] = { ...yaxis, domain: down, anchor: `x${suffix}` };
    chart.layout.annotations.push({
      text: escape(shorten(test.label, view.narrow ? 44 : 56)),
      font: { weight: 700 },
      showarrow: false,
      xref: "paper",
      yref: "paper",
      x: across[0],
      y: down[1],
      xanchor: "left",
      yanchor: "bottom",
    });
    for (const trace of traces[index])
      chart.data.push({
        ...trace,
        name: escape(legendName(trace)),
        xaxis: `x${suffix}`,
        yaxis: `y${suffix}`,
        showlegend: firstOfName.includes(trace),
      });
  });
  return chart;
}

/** Compare the toys on the first test, at the largest size that they all reached. */
function heading({ test, toys }) {
  const at = (curve, size) => curve.find((point) => point.vocabulary === size);
  const { vocabulary } = toys[0].curve.findLast((point) =>
    toys.every(({ curve }) => at(curve, point.vocabulary)),
  );
  const results = toys.map(({ mix, curve }, index) => {
    const { ratio, tokens, counts } = at(curve, vocabulary);
    const unit = index ? "" : ` the tokens of ${tokenizerTitle(settings.baseline)}`;
    const result = ratio ? formatSpread(counts, RATIO, times, unit) : plural(tokens, "token");
    return `the “${mix}” toy takes ${result}`;
  });
  const texts = test.id === MEDIAN ? `${test.evaluations.length} unseen texts` : test.label;
  return `For ${texts}, with ${number(vocabulary)} entries, ${listed(results)}`;
}

/** List a panel's points with their names: the toys' curves, the real tokenizers and the limits. */
const namedPoints = ({ toys, real, limits }) => [
  ...toys.flatMap(({ mix, curve, drawn }) =>
    curve.map((point) => ({
      ...point,
      name: `toy: ${mix}`,
      inTable: point === curve.at(-1) || (drawn.includes(point) && isRound(point)),
    })),
  ),
  ...real.map((point) => ({ ...point, name: tokenizerTitle(point.tokenizer), inTable: true })),
  ...limits.map((point) => ({
    ...point,
    name: `pre-tokenizer limit${point.owners}`,
    inTable: true,
  })),
];

/** Put the toys and the real tokenizers in one table, in order of size. */
function tableOf(panels) {
  const cells = panels.flatMap((panel) =>
    namedPoints(panel)
      .filter((point) => point.inTable)
      .map((point) => ({ ...point, panel })),
  );
  const byRow = groups(cells, (cell) => `${cell.tokenizer ?? cell.name} ${cell.vocabulary}`);
  const cell = ({ ratio, tokens, counts } = {}) => ({
    text: ratio ? times(ratio) : number(tokens),
    note: ratio && tokens && plural(tokens, "token"),
    row: counts,
  });
  return {
    header: ["Tokenizer", "Entries", ...panels.map(({ test }) => test.label)],
    rows: sorted(byRow.values(), ([first]) => first.vocabulary ?? Infinity).map((own) => [
      own[0].name,
      number(own[0].vocabulary),
      ...panels.map((panel) => cell(own.find((each) => each.panel === panel))),
    ]),
  };
}

/** Show the tokens at each vocabulary size, beside the real tokenizers at theirs. */
export function vocabularyCurves(view) {
  const mixes = askMixes(view);
  const tests = askTests(view, mixes);
  const panels = tests.map((test) => ({
    test,
    real: realPoints(test),
    limits: limitPoints(mixes, test),
    toys: mixes.map((mix, index) => {
      const curve = curveOf(mix, test);
      const smallest = curve.at(-1).vocabulary / SIZES_DRAWN;
      const drawn = curve.filter((point) => point.vocabulary >= smallest);
      return { mix, curve, drawn, ...mixStyle(view, index) };
    }),
  }));
  const hasLimit = panels.some(({ limits }) => limits.length);
  return {
    title: heading(panels[0]),
    showing: describeMixes(mixes),
    legend: `Lower is cheaper. The markers are real tokenizers, at their own sizes.${hasLimit ? " The dotted line is the pre-tokenizer limit of one token per word." : ""}`,
    warnings: overlapWarnings(mixes, tests),
    plot: panelsChart(view, panels),
    table: tableOf(panels),
    detail: firstMerges(mixes),
    data: panels.flatMap((panel) =>
      namedPoints(panel).map(({ tokenizer, name, vocabulary, tokens, ratio, counts }) => ({
        evaluation: panel.test.id,
        tokenizer: tokenizer ?? name,
        vocabulary,
        tokens,
        [RATIO]: ratio,
        marks: marksOf(counts),
      })),
    ),
  };
}
