// The range of a column over data sets or corpora. sections/ranges.py says it in the same way.

import { least, most } from "almanac/data";
import { marked } from "almanac/marks";

export const endsOf = (rows, column) => [least, most].map((end) => end(rows, (row) => row[column]));

/** As in "0.43× to 1.17×". */
export const span = (rows, column, format) =>
  [...new Set(endsOf(rows, column).map((row) => marked(format(row[column]), row)))].join(" to ");
