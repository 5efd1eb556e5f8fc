// State a result over several tests as its median and range. sections/ranges.py must do the same.

import { sorted } from "almanac/data";
import { marked, span } from "almanac/marks";

export function median(values) {
  const ordered = sorted(values, Number);
  const middle = (ordered.length - 1) / 2;
  return (ordered[Math.floor(middle)] + ordered[Math.ceil(middle)]) / 2;
}

/** Format a column's median, with the marks of all the rows. */
export const formatMedian = (rows, column, format) =>
  marked(format(median(rows.map((row) => row[column]))), rows);

/** Format a column as "a median of 0.98× (0.43× to 1.20×)", or as the value of its only row. */
export const formatSpread = (rows, column, format, unit = "") =>
  rows.length > 1
    ? `a median of ${formatMedian(rows, column, format)}${unit} (${span(rows, column, format)})`
    : formatMedian(rows, column, format) + unit;
