// Build the page's charts as Plotly figures: bars, dots and stacked bars.
//
// Each takes a `canvas`: the width, and the theme's colours. Plotly reads text as HTML, so every
// label from a run must go through `escape`.

import { sorted } from "almanac/data";
import { escape, number } from "almanac/text";

/** Join the non-empty parts as escaped lines. */
export const joinLines = (parts) => parts.filter(Boolean).map(escape).join("<br>");

/** Cut a long name in the middle, since its end is often what sets it apart. */
export const shorten = (text, most) =>
  text.length > most
    ? `${text.slice(0, Math.floor(most / 2))}…${text.slice(1 - Math.ceil(most / 2))}`
    : text;

/** Split a label into lines: one, or two if it is longer than `most` characters. */
export function wrapLabel(text, most) {
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  const [cut] = sorted(spaces, (index) => Math.abs(index - text.length / 2));
  return (
    text.length <= most || cut === undefined ? [text] : [text.slice(0, cut), text.slice(cut + 1)]
  ).map((line) => shorten(line, most));
}

/** Build a Plotly axis. A `log` one gets round ticks, labelled by `format`. */
function axis(canvas, { title, log, range, format = number, ...rest }) {
  const linear = {
    title: { text: escape(title ?? ""), standoff: 8, font: { size: canvas.narrow ? 11 : 14 } },
    gridcolor: canvas.rule,
    zerolinecolor: canvas.muted,
    fixedrange: true,
    range,
    ...rest,
  };
  if (!log) return linear;
  const [low, high] = range.map(Math.log10);
  const span = high - low;
  const steps = span > 2.2 ? [1] : span > 0.9 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const tickvals = [-2, -1, 0, 1, 2, 3, 4, 5, 6].flatMap((power) =>
    steps.map((step) => +(step * 10 ** power).toPrecision(2)),
  );
  return {
    type: "log",
    tickvals,
    ticktext: tickvals.map(format),
    ...linear,
    ...rest,
    range: [low, high],
  };
}

/** Return the colour and symbol of the nth series, for series that are not tokenizers. */
export function seriesStyle(index) {
  const colours = [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#b8860b",
    "#3d9bd4",
    "#8e6fd8",
    "#7b8794",
    "#a9623d",
    "#d1397a",
    "#6a9a23",
    "#1aa7b8",
  ];
  const symbols = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star"];
  return { colour: colours[index % colours.length], symbol: symbols[index % symbols.length] };
}

export const plainTick = (value) => value.toLocaleString("en-US");
export const ratioTick = (value) => `${plainTick(value)}×`;

/** Return a range for a logarithmic axis that holds the values, with some padding. */
export function paddedRange(values, room = 1.12) {
  const kept = values.filter((value) => value > 0);
  return kept.length ? [Math.min(...kept) / room, Math.max(...kept) * room] : [0.5, 2];
}

/** Build a Plotly figure from its traces and axes, in the page's style. */
export function figure(canvas, data, { x, y, height, margin, ...layout }) {
  return {
    data,
    layout: {
      width: canvas.width,
      height,
      margin: { l: 55, r: 16, t: 12, b: 46, ...margin },
      paper_bgcolor: canvas.paper,
      plot_bgcolor: canvas.paper,
      font: {
        family: canvas.font ?? 'system-ui, "Noto Sans", sans-serif',
        size: canvas.narrow ? 11 : 13,
        color: canvas.ink,
      },
      xaxis: axis(canvas, x),
      yaxis: axis(canvas, y),
      hovermode: "closest",
      dragmode: false,
      showlegend: false,
      ...layout,
    },
  };
}

/**
 * Build a figure with a row for each label, from the top down.
 *
 * `step` is a row's height in pixels, and `rule` is the x of a vertical reference line.
 */
export function byRow(canvas, labels, data, { x, step = 24, top = 12, rule, ...layout }) {
  const names = labels.map((label) => wrapLabel(label, canvas.narrow ? 19 : 36));
  const fitting = ((canvas.tallest ?? Infinity) - top - 56) / labels.length;
  const rowHeight = Math.max(
    Math.min(step, fitting),
    names.some((name) => name.length > 1) ? 32 : 15,
  );
  const left =
    16 + Math.max(...names.flat().map((line) => line.length)) * (canvas.narrow ? 6.2 : 7.4);
  const y = {
    tickvals: labels.map((_, index) => index),
    ticktext: names.map(joinLines),
    ticklabelstandoff: 6,
    range: [labels.length - 0.4, -0.6],
    zeroline: false,
    showgrid: data[0].type !== "bar",
  };
  const shapes =
    rule === undefined
      ? []
      : [
          {
            type: "line",
            x0: rule,
            x1: rule,
            y0: 0,
            y1: 1,
            yref: "paper",
            layer: "below",
            line: { color: canvas.muted, width: 1 },
          },
        ];
  return figure(canvas, data, {
    x,
    y,
    shapes,
    height: labels.length * rowHeight + top + 56,
    margin: { l: left, t: top },
    ...layout,
  });
}

/** Return the layout of a legend above a plot, and in `top` the height that it needs. */
export function legend(canvas, names) {
  const perLine = Math.max(
    1,
    Math.floor(canvas.width / (55 + 7 * Math.max(...names.map((name) => name.length)))),
  );
  return {
    top: 18 + 21 * Math.ceil(names.length / perLine),
    showlegend: true,
    legend: {
      orientation: "h",
      xref: "container",
      x: 0,
      yref: "container",
      y: 1,
      yanchor: "top",
      traceorder: "normal",
      itemclick: false,
      itemdoubleclick: false,
    },
  };
}

/** Build error bars from the `low` and `high` of each point. */
export function errorBars(points, colour) {
  return {
    array: points.map((point) => (point.high ?? point.x) - point.x),
    arrayminus: points.map((point) => point.x - (point.low ?? point.x)),
    type: "data",
    color: colour,
    thickness: 1.3,
    width: 0,
  };
}

/**
 * Build a dot plot on a logarithmic axis.
 *
 * A series is {name, colour, symbol, points: [{row, x, low, high, tip, sign}]}. A point with a
 * `sign`, such as ≈, is hollow.
 */
export function dots(canvas, labels, series, title) {
  const offset = Math.min(0.16, 0.6 / series.length);
  // The legend shows a series' first point, which should be hollow only if all of them are.
  const solidFirst = series.map((each) => ({
    ...each,
    points: sorted(each.points, (point) => Boolean(point.sign)),
  }));
  const data = solidFirst.map(({ name, colour, symbol, points }, index) => ({
    type: "scatter",
    mode: "markers+text",
    name: escape(name),
    text: points.map((point) => point.sign ?? ""),
    textposition: "middle right",
    textfont: { size: 10, color: colour },
    x: points.map((point) => point.x),
    y: points.map((point) => point.row + (index - (series.length - 1) / 2) * offset),
    error_x: errorBars(points, colour),
    marker: {
      color: colour,
      symbol: points.map((point) => (point.sign ? `${symbol}-open` : symbol)),
      size: 8,
    },
    hovertext: points.map((point) => joinLines(point.tip)),
    hoverinfo: "text",
  }));
  const range = paddedRange([
    1,
    ...series.flatMap(({ points }) => points.flatMap((point) => [point.x, point.low, point.high])),
  ]);
  const key = legend(
    canvas,
    series.map(({ name }) => name),
  );
  const chart = byRow(canvas, labels, data, {
    x: { title, log: true, range, format: ratioTick },
    rule: 1,
    step: 13 + 3 * series.length,
    ...key,
  });
  // Shade every second row, to make clear which row a point is in.
  chart.layout.yaxis.showgrid = false;
  for (let index = 0; index < labels.length; index += 2)
    chart.layout.shapes.unshift({
      type: "rect",
      xref: "paper",
      x0: 0,
      x1: 1,
      y0: index - 0.5,
      y1: index + 0.5,
      layer: "below",
      fillcolor: canvas.rule,
      opacity: 0.4,
      line: { width: 0 },
    });
  return chart;
}

/**
 * Build horizontal bars from {label, x, text, colour, pattern, low, high}. `text` goes at the end.
 */
export function bars(canvas, items, x) {
  const ends = items.flatMap((item) => [item.x, item.low ?? 0, item.high ?? 0]);
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const trace = {
    type: "bar",
    orientation: "h",
    x: items.map((item) => item.x),
    y: items.map((_, index) => index),
    error_x: {
      ...errorBars(items, canvas.ink),
      visible: items.some((item) => item.low !== undefined),
    },
    marker: {
      color: items.map((item) => item.colour),
      line: { color: items.map((item) => item.colour), width: 1 },
      pattern: { shape: items.map((item) => item.pattern ?? ""), size: 6 },
    },
    hoverinfo: "skip",
  };
  const annotations = items.map((item, index) => ({
    x: (item.x < 0 ? item.low : item.high) ?? item.x,
    y: index,
    text: escape(item.text),
    showarrow: false,
    xanchor: item.x < 0 ? "right" : "left",
    xshift: item.x < 0 ? -3 : 3,
  }));
  const chart = byRow(
    canvas,
    items.map((item) => item.label),
    [trace],
    { x, annotations, bargap: 0.3 },
  );
  // Leave room for the texts, in the axis's units.
  const pixels =
    12 + Math.max(...items.map((item) => item.text.length)) * (canvas.narrow ? 5.8 : 7);
  const [before, after] = [least < 0, items.some((item) => item.x >= 0)];
  const free = Math.max(40, canvas.width - chart.layout.margin.l - 16 - pixels * (before + after));
  const room = ((most - least || 1) * pixels) / free;
  chart.layout.xaxis.range = [least - room * before, most + room * after];
  return chart;
}

/** Build bars of {label, x, text}, each divided among series of {name, at, x, format}. */
export function stackedBars(view, totals, series, title) {
  const chart = bars(view, totals, { title });
  const { top, ...key } = legend(
    view,
    series.map(({ name }) => name),
  );
  const data = series.map(({ name, at: index, x, format }) => ({
    type: "bar",
    orientation: "h",
    name,
    x,
    y: totals.map((_, place) => place),
    marker: { color: seriesStyle(index).colour, line: { color: view.paper, width: 1 } },
    hovertemplate: `${name}: %{x:${format}}<extra></extra>`,
  }));
  return {
    data,
    layout: {
      ...chart.layout,
      ...key,
      barmode: "stack",
      height: chart.layout.height + top,
      margin: { ...chart.layout.margin, t: top },
    },
  };
}
