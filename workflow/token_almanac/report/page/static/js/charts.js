// The page's kinds of chart, as Plotly figures. Every label passes through `escape`.

import { sorted } from "almanac/data";
import { escape, number } from "almanac/text";

const LABEL_HEIGHT = 13;
const tips = (parts) => parts.filter(Boolean).map(escape).join("<br>");
// The end of a long name often is what sets it apart, so the middle goes.
const shorten = (text, most) =>
  text.length > most
    ? `${text.slice(0, Math.floor(most / 2))}…${text.slice(1 - Math.ceil(most / 2))}`
    : text;

/** A label on one line, or on two if it is long. */
export function wrapped(text, most) {
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  const [cut] = sorted(spaces, (at) => Math.abs(at - text.length / 2));
  return (
    text.length <= most || cut === undefined ? [text] : [text.slice(0, cut), text.slice(cut + 1)]
  ).map((line) => shorten(line, most));
}

function axis(canvas, { title, log, range, format = number, ...rest }) {
  const made = {
    title: { text: escape(title ?? ""), standoff: 8, font: { size: canvas.narrow ? 11 : 14 } },
    gridcolor: canvas.rule,
    zerolinecolor: canvas.muted,
    fixedrange: true,
    range,
    ...rest,
  };
  if (!log) return made;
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
    ...made,
    ...rest,
    range: [low, high],
  };
}

/** Colours and symbols for series that are not tokenizers. */
export function seriesStyle(at) {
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
  return { colour: colours[at % colours.length], symbol: symbols[at % symbols.length] };
}

export const plain = (value) => value.toLocaleString("en-US");
export const multiple = (value) => `${plain(value)}×`;

/** A range that holds the values with a little room, for a logarithmic axis. */
export function around(values, room = 1.12) {
  const kept = values.filter((value) => value > 0);
  return kept.length ? [Math.min(...kept) / room, Math.max(...kept) * room] : [0.5, 2];
}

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

/** A figure with one named row for each label, from the top down. */
export function byRow(canvas, labels, data, { x, step = 24, top = 12, rule, ...layout }) {
  const names = labels.map((label) => wrapped(label, canvas.narrow ? 19 : 36));
  const fitting = ((canvas.tallest ?? Infinity) - top - 56) / labels.length;
  const pitch = Math.max(Math.min(step, fitting), names.some((name) => name.length > 1) ? 32 : 15);
  const left =
    16 + Math.max(...names.flat().map((line) => line.length)) * (canvas.narrow ? 6.2 : 7.4);
  const y = {
    tickvals: labels.map((_, at) => at),
    ticktext: names.map(tips),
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
    height: labels.length * pitch + top + 56,
    margin: { l: left, t: top },
    ...layout,
  });
}

/** The height that a legend of these names takes above a plot, and the legend itself. */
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

export function intervals(points, colour) {
  return {
    array: points.map((point) => (point.high ?? point.x) - point.x),
    arrayminus: points.map((point) => point.x - (point.low ?? point.x)),
    type: "data",
    color: colour,
    thickness: 1.3,
    width: 0,
  };
}

/** Series of {name, colour, symbol, points: [{row, x, low, high, tip, sign}]}, on a logarithmic axis. A point with a sign is hollow. */
export function dots(canvas, labels, series, title) {
  const spread = Math.min(0.16, 0.6 / series.length);
  const data = series.map(({ name, colour, symbol, points }, at) => ({
    type: "scatter",
    mode: "markers+text",
    name: escape(name),
    text: points.map((point) => point.sign ?? ""),
    textposition: "middle right",
    textfont: { size: 10, color: colour },
    x: points.map((point) => point.x),
    y: points.map((point) => point.row + (at - (series.length - 1) / 2) * spread),
    error_x: intervals(points, colour),
    marker: {
      color: colour,
      symbol: points.map((point) => (point.sign ? `${symbol}-open` : symbol)),
      size: 8,
    },
    hovertext: points.map((point) => tips(point.tip)),
    hoverinfo: "text",
  }));
  const range = around([
    1,
    ...series.flatMap(({ points }) => points.flatMap((point) => [point.x, point.low, point.high])),
  ]);
  const key = legend(
    canvas,
    series.map(({ name }) => name),
  );
  const made = byRow(canvas, labels, data, {
    x: { title, log: true, range, format: multiple },
    rule: 1,
    step: 13 + 3 * series.length,
    ...key,
  });
  // Every second row is shaded, so that each point plainly lies in one row.
  made.layout.yaxis.showgrid = false;
  for (let at = 0; at < labels.length; at += 2)
    made.layout.shapes.unshift({
      type: "rect",
      xref: "paper",
      x0: 0,
      x1: 1,
      y0: at - 0.5,
      y1: at + 0.5,
      layer: "below",
      fillcolor: canvas.rule,
      opacity: 0.4,
      line: { width: 0 },
    });
  return made;
}

/** Bars of {label, x, text, colour, pattern, low, high}, each with its text at its end. */
export function bars(canvas, items, x) {
  const ends = items.flatMap((item) => [item.x, item.low ?? 0, item.high ?? 0]);
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const trace = {
    type: "bar",
    orientation: "h",
    x: items.map((item) => item.x),
    y: items.map((_, at) => at),
    error_x: {
      ...intervals(items, canvas.ink),
      visible: items.some((item) => item.low !== undefined),
    },
    marker: {
      color: items.map((item) => item.colour),
      line: { color: items.map((item) => item.colour), width: 1 },
      pattern: { shape: items.map((item) => item.pattern ?? ""), size: 6 },
    },
    hoverinfo: "skip",
  };
  const annotations = items.map((item, at) => ({
    x: (item.x < 0 ? item.low : item.high) ?? item.x,
    y: at,
    text: escape(item.text),
    showarrow: false,
    xanchor: item.x < 0 ? "right" : "left",
    xshift: item.x < 0 ? -3 : 3,
  }));
  const made = byRow(
    canvas,
    items.map((item) => item.label),
    [trace],
    { x, annotations, bargap: 0.3 },
  );
  // Leave room for the texts, in the axis's units.
  const pixels =
    12 + Math.max(...items.map((item) => item.text.length)) * (canvas.narrow ? 5.8 : 7);
  const [before, after] = [least < 0, items.some((item) => item.x >= 0)];
  const free = Math.max(40, canvas.width - made.layout.margin.l - 16 - pixels * (before + after));
  const room = ((most - least || 1) * pixels) / free;
  made.layout.xaxis.range = [least - room * before, most + room * after];
  return made;
}

/** Heights in pixels for labels that want these heights, moved apart so that none overlaps. */
export function apart(wanted, height) {
  const order = sorted(wanted.keys(), (at) => wanted[at]);
  const placed = [...wanted];
  let limit = -Infinity;
  for (const at of order) limit = placed[at] = Math.max(placed[at], limit + LABEL_HEIGHT);
  limit = height + LABEL_HEIGHT;
  for (const at of order.reverse()) limit = placed[at] = Math.min(placed[at], limit - LABEL_HEIGHT);
  return placed;
}

/**
 * Series of {name, colour, dash, width, symbol, points: [{x, y, tip}]}. Each is named in the right
 * margin, with a leader to its last point. The x axis is logarithmic.
 */
export function lines(canvas, all, x, y, tall = 440) {
  const series = all.filter(({ points }) => points.length);
  if (!series.length) return undefined;
  const values = (key) => series.flatMap(({ points }) => points.map((point) => point[key]));
  const across = around(values("x"), 1.08);
  const up = y.log
    ? around(values("y"))
    : [0.85 * Math.min(...values("y")), 1.08 * Math.max(...values("y"))];
  // Printed, about three of these then fit on a page.
  const wished = canvas.tallest ? 0.42 * canvas.tallest : tall - (canvas.narrow ? 60 : 0);
  const height = Math.max(wished, series.length * LABEL_HEIGHT + 90);
  const scale = y.log ? Math.log10 : (value) => value;
  const inner = height - 58;
  const wanted = series.map(
    ({ points }) =>
      (inner * (scale(points.at(-1).y) - scale(up[0]))) / (scale(up[1]) - scale(up[0])),
  );
  const placed = apart(wanted, inner);
  const names = series.map(({ name }) => shorten(name, canvas.narrow ? 18 : 34));
  const right = 24 + Math.max(...names.map((name) => name.length)) * (canvas.narrow ? 5.6 : 6.8);
  const left = up[1] >= 10000 && !canvas.narrow ? 70 : 55; // the title must clear the widest number
  const decade = (canvas.width - left - right) / Math.log10(across[1] / across[0]);
  const annotations = series.map(({ points, colour, strong }, at) => ({
    x: Math.log10(points.at(-1).x),
    y: scale(points.at(-1).y),
    ax: 12 + decade * Math.log10(across[1] / points.at(-1).x),
    ay: wanted[at] - placed[at],
    text: escape(names[at]),
    font: {
      size: canvas.narrow ? 10 : 12,
      color: colour === canvas.faint ? canvas.muted : colour,
      weight: strong ? 700 : 400,
    },
    xanchor: "left",
    arrowhead: 0,
    arrowwidth: 0.6,
    arrowcolor: canvas.faint,
    standoff: 4,
  }));
  const data = series.map(({ points, colour, dash, strong, symbol }) => ({
    type: "scatter",
    mode: symbol || points.length === 1 ? "lines+markers" : "lines",
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    line: { color: colour, dash, width: strong ? 2.6 : 1.5 },
    marker: { symbol, size: points.length === 1 ? 10 : 6 },
    hovertext: points.map((point) => tips(point.tip)),
    hoverinfo: "text",
  }));
  return figure(canvas, data, {
    x: { log: true, format: plain, range: across, ...x },
    y: { format: plain, range: up, ...y },
    height,
    annotations,
    margin: { l: left, r: right },
  });
}
