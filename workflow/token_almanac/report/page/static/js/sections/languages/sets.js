// Describe a set of languages in a heading, by its median and its two ends.

import { least, most, sorted } from "almanac/data";
import { marked } from "almanac/marks";

export function median(values) {
  const ordered = sorted(values, (value) => value);
  const middle = (ordered.length - 1) / 2;
  return (ordered[Math.floor(middle)] + ordered[Math.ceil(middle)]) / 2;
}

/** Keep the marks that a summary inherits from its counts. Those about one language don't carry. */
export const summaryMarks = (counts) =>
  counts.flat().map((row) => row && { ...row, few_corpora: false, odd: undefined });

/** Format the median of some items, each {value, rows}. */
export const medianText = (items, format) =>
  marked(
    format(median(items.map(({ value }) => value))),
    summaryMarks(items.map(({ rows }) => rows)),
  );

/** Return the items with the lowest and the highest value. */
export const endsOfSet = (items) => [least, most].map((end) => end(items, ({ value }) => value));

/** Format the ends of some items, each {label, value, rows}: "−76% for Tamil to −5% for German". */
export const endsText = (items, format) =>
  endsOfSet(items)
    .map(({ label, value, rows }) => `${marked(format(value), rows)} for ${label}`)
    .join(" to ");
