// The section on whether a model still answers correctly about records in a cheaper format.

import { figure, seriesStyle } from "almanac/charts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { creditOf, spoken } from "almanac/names";
import { tableElement } from "almanac/tables";
import { dollars, element, escape, folded, number, percent, plural } from "almanac/text";

const FINDINGS = { baseline: "", as_good: "as good", worse: "worse", unclear: "can't tell" };
const SHOWN_REPLIES = 40;

const percentagePoints = (share) => `${share > 0 ? "+" : ""}${number(100 * share, 1)}`;
const isKnown = (value) => Number.isFinite(value);
const orDash = (value, format) => ({ text: isKnown(value) ? format(value) : "–", value });

/** Return a row for marking only if it is lossy. No question depends on the values' types. */
const lossy = (row) => (row.fidelity === "lossy" ? row : undefined);

/** Format a format's difference in accuracy from compact JSON, with its interval. */
function difference(row) {
  if (row.finding === "baseline" || !isKnown(row.difference)) return "";
  const { difference_low: low, difference_high: high } = row;
  return `${percentagePoints(row.difference)} (${isKnown(low) ? `${percentagePoints(low)} to ${percentagePoints(high)}` : "too few samples"})`;
}

function point(row, index, side) {
  const { colour, symbol } = seriesStyle(index);
  const name = marked(spoken(row.format), lossy(row));
  return {
    type: "scatter",
    mode: "markers+text",
    x: [row.tokens_per_question],
    y: [100 * row.accuracy],
    error_y: {
      type: "data",
      visible: row.finding !== "baseline" && isKnown(row.difference_low),
      array: [100 * (row.difference_high - row.difference)],
      arrayminus: [100 * (row.difference - row.difference_low)],
      color: colour,
      thickness: 1.3,
      width: 0,
    },
    marker: { color: colour, symbol, size: 10 },
    text: [escape(name)],
    textposition: side,
    textfont: { color: colour },
    cliponaxis: false,
    hovertext: [[name, percent(row.accuracy), difference(row)].map(escape).join("<br>")],
    hoverinfo: "text",
  };
}

/** Plot accuracy against tokens. The band is the `margin` within which a format is as good. */
function plot(view, cells, margin) {
  const plotted = sorted(
    cells.filter((row) => isKnown(row.tokens_per_question) && isKnown(row.accuracy)),
    (row) => row.tokens_per_question,
  );
  if (!plotted.length) return undefined;
  const baseline = plotted.find((row) => row.finding === "baseline");
  const [fewest, most] = [plotted[0], plotted.at(-1)].map((row) => row.tokens_per_question);
  const padding = 0.3 * (most - fewest) || 0.1 * most;
  const band = baseline && {
    type: "rect",
    xref: "paper",
    x0: 0,
    x1: 1,
    y0: 100 * baseline.accuracy - margin,
    y1: 100 * baseline.accuracy,
    layer: "below",
    fillcolor: view.rule,
    line: { width: 0 },
  };
  // Formats often lie close together, so put neighbouring labels in different corners.
  const sides = ["top left", "bottom right", "top right", "bottom left"];
  return figure(
    view,
    plotted.map((row, index) =>
      point(row, index, index === plotted.length - 1 ? "bottom center" : sides[index % 4]),
    ),
    {
      x: { title: "Input tokens per question", range: [fewest - padding, most + padding] },
      y: { title: "Right answers", ticksuffix: "%", range: [0, 105] },
      height: 380,
      shapes: band ? [band] : [],
    },
  );
}

function table(cells) {
  const columns = [
    ["Input tokens per question", "tokens_per_question", number],
    ["Right answers", "accuracy", percent],
    ["Tokens per right answer", "tokens_per_correct", number],
    ["Cost per right answer", "usd_per_correct", dollars],
    ["Replies cut off", "cut_off", number],
    ["Refused", "refused", number],
    ["Failed", "failed", number],
  ].filter(([, key]) => key === "accuracy" || cells.some((row) => row[key]));
  return {
    header: [
      "Format",
      ...columns.map(([name]) => name),
      "Difference from compact JSON, in percentage points",
      "Verdict",
    ],
    rows: cells.map((row) => [
      { text: spoken(row.format), row: lossy(row) },
      ...columns.map(([, key, format]) => orDash(row[key], format)),
      difference(row),
      FINDINGS[row.finding],
    ]),
    stacked: true,
  };
}

/** Render the first replies, if the run kept their text. */
function replies(answers) {
  const quoted = answers.filter((row) => row.request).slice(0, SHOWN_REPLIES);
  if (!quoted.length) return [];
  const shown = tableElement({
    header: ["Format", "Question", "Right answer", "Model's reply", "Verdict"],
    rows: quoted.map((row) => [
      spoken(row.format),
      row.question,
      row.answer,
      row.reply.slice(0, 400),
      { text: row.verdict.replace("_", " "), note: row.reason },
    ]),
    text: [1, 2, 3, 4],
    stacked: true,
  });
  return [folded(`The first ${quoted.length} replies`, shown)];
}

function accuracy(view) {
  const model = view.menu("asked", "Model", distinct(rows("reading"), "model"));
  const dataset = view.menu(
    "asked-about",
    "Data set",
    distinct(rows("reading", { model }), "dataset"),
  );
  const cells = sorted(rows("reading", { model, dataset }), (row) => row.tokens_per_question);
  const [advice] = rows("reading_advice", { model, dataset });
  const [verdict, ...more] = advice.advice.replace(/\w+/g, nameFormats(cells)).split(/(?<=\.) /);
  const chart = plot(view, cells, advice.margin);
  return {
    title: verdict.replace(/\.$/, ""),
    showing:
      `${advice.model_id} on ${dataset}: ${plural(cells[0].asked, "question")} in each format, on ` +
      `${plural(advice.samples, "sample")} of ${advice.sample_sizes.replace(/, (\d+)$/, " or $1")} records.`,
    legend: chart
      ? `The shaded band covers ${plural(advice.margin, "percentage point")} below compact JSON. A format is as good as compact JSON if its whole line, a 95% confidence interval, is above the bottom of the band.`
      : "",
    warnings: [settings.sections.reading.notes[model], advice.warning],
    source: creditOf("records", dataset),
    plot: chart,
    table: table(cells),
    after: more.length ? [element("p", {}, more.join(" "))] : [],
    detail: replies(rows("reading_answers", { model, dataset })),
    data: cells.map((row) => ({ model_id: advice.model_id, ...row, marks: marksOf(row) })),
  };
}

/** Make a replacer that turns the id of any of these rows' formats into its display name. */
const nameFormats = (cells) => (word) =>
  cells.some((row) => row.format === word) ? spoken(word) : word;

export default { "reading-accuracy": accuracy };
