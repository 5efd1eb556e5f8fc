// A chart of totals and their parts.

import { bars, legend, seriesStyle } from "almanac/charts";

/** Bars of {label, x, text}, each cut into the series of {name, at, x, format}. */
export function stacked(view, totals, series, title) {
  const made = bars(view, totals, { title });
  const { top, ...key } = legend(
    view,
    series.map(({ name }) => name),
  );
  const data = series.map(({ name, at, x, format }) => ({
    type: "bar",
    orientation: "h",
    name,
    x,
    y: totals.map((_, place) => place),
    marker: { color: seriesStyle(at).colour, line: { color: view.paper, width: 1 } },
    hovertemplate: `${name}: %{x:${format}}<extra></extra>`,
  }));
  return {
    data,
    layout: {
      ...made.layout,
      ...key,
      barmode: "stack",
      height: made.layout.height + top,
      margin: { ...made.layout.margin, t: top },
    },
  };
}
