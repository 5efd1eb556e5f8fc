// Build line charts, whose lines are labelled directly instead of by a legend.

import { figure, joinLines, paddedRange, plainTick, shorten } from "almanac/charts";
import { sorted } from "almanac/data";
import { escape } from "almanac/text";

const LABEL_HEIGHT = 13;

/** Move labels apart from their `wanted` heights, in pixels, so that none overlaps. */
export function spreadLabels(wanted, height) {
  const order = sorted(wanted.keys(), (index) => wanted[index]);
  const placed = [...wanted];
  let limit = -Infinity;
  for (const index of order) limit = placed[index] = Math.max(placed[index], limit + LABEL_HEIGHT);
  limit = height + LABEL_HEIGHT;
  for (const index of order.reverse())
    limit = placed[index] = Math.min(placed[index], limit - LABEL_HEIGHT);
  return placed;
}

/**
 * Build a line chart with a logarithmic x axis. Each line is labelled in the right margin.
 *
 * A series is {name, colour, dash, strong, symbol, points: [{x, y, tip}]}.
 */
export function lines(canvas, all, x, y, tall = 440) {
  const series = all.filter(({ points }) => points.length);
  if (!series.length) return undefined;
  const values = (key) => series.flatMap(({ points }) => points.map((point) => point[key]));
  const xRange = paddedRange(values("x"), 1.08);
  const yRange =
    y.range ??
    (y.log
      ? paddedRange(values("y"))
      : [0.85 * Math.min(...values("y")), 1.08 * Math.max(...values("y"))]);
  // In print, use a height that fits about three charts on a page.
  const preferredHeight = canvas.tallest ? 0.42 * canvas.tallest : tall - (canvas.narrow ? 60 : 0);
  const height = Math.max(preferredHeight, series.length * LABEL_HEIGHT + 90);
  const scale = y.log ? Math.log10 : (value) => value;
  const inner = height - 58;
  const wanted = series.map(
    ({ points }) =>
      (inner * (scale(points.at(-1).y) - scale(yRange[0]))) / (scale(yRange[1]) - scale(yRange[0])),
  );
  const placed = spreadLabels(wanted, inner);
  const names = series.map(({ name }) => shorten(name, canvas.narrow ? 18 : 34));
  const right = 24 + Math.max(...names.map((name) => name.length)) * (canvas.narrow ? 5.6 : 6.8);
  const left = yRange[1] >= 10000 && !canvas.narrow ? 70 : 55; // the title must clear the widest number
  const pixelsPerDecade = (canvas.width - left - right) / Math.log10(xRange[1] / xRange[0]);
  const annotations = series.map(({ points, colour, strong }, index) => ({
    x: Math.log10(points.at(-1).x),
    y: scale(points.at(-1).y),
    ax: 12 + pixelsPerDecade * Math.log10(xRange[1] / points.at(-1).x),
    ay: wanted[index] - placed[index],
    text: escape(names[index]),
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
    hovertext: points.map((point) => joinLines(point.tip)),
    hoverinfo: "text",
  }));
  return figure(canvas, data, {
    x: { log: true, format: plainTick, range: xRange, ...x },
    y: { format: plainTick, range: yRange, ...y },
    height,
    annotations,
    margin: { l: left, r: right },
  });
}

/**
 * Return [series, x axis] for `lines`. A log axis has no 0, so it goes a step before the first x.
 */
export function fromZero(series, title) {
  const budgets = series.flatMap(({ points }) => points.map(({ x }) => x)).filter(Boolean);
  const [first, last] = budgets.length ? [Math.min(...budgets), Math.max(...budgets)] : [1, 1];
  const zero = first / 2.5;
  const ticks = [1, 10, 100, 1000, 10000, 100000].filter((tick) => tick >= first && tick <= last);
  const shown = ticks.length ? ticks : [last];
  return [
    series.map((line) => ({
      ...line,
      points: line.points.map((point) => ({ ...point, x: point.x || zero })),
    })),
    { title, tickvals: [zero, ...shown], ticktext: [0, ...shown].map(plainTick) },
  ];
}
