// A logarithmic axis of budgets that also shows the start, where no merge is made yet.

import { plain } from "almanac/charts";

/** The series and the x axis for `lines`, with 0 drawn a step before the first budget. */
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
    { title, tickvals: [zero, ...shown], ticktext: [0, ...shown].map(plain) },
  ];
}
