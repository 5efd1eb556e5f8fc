// Name and format the rows of the request tables, for all the figures of the Requests section.

import { distinct } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { modelOf } from "almanac/names";
import { dollars, listed, percent, plural } from "almanac/text";

export const AS_LOGGED = { id: "as logged", label: "As logged" };
const EXAMPLES = { message: "One message", chat: "The tenth request of a chat" };

/** One request costs too little to read, so prices are shown for this many. */
export const BATCH = 1000;

export const isLog = (request) => request.startsWith("log:");
export const nameOf = (row) =>
  isLog(row.request)
    ? `The log “${row.request.slice(4)}”`
    : (EXAMPLES[row.request] ?? `One message with ${plural(row.tools, "tool")}`);
export const sum = (table, column) => table.reduce((total, row) => total + (row[column] ?? NaN), 0);

/** Add a count's marks, with ≥ for a lower bound and * for an extrapolation. */
export const flagged = (text, row) =>
  `${row.floor ? "≥" : ""}${marked(text, row)}${row.extrapolated ? "*" : ""}`;
export const money = (usd, row) =>
  Number.isFinite(usd) ? flagged(dollars(usd), row) : dollars(usd);
export const flags = (row) => [
  ...marksOf(row),
  ...["extrapolated", "floor"].filter((flag) => row[flag]),
];

export function expectedError(row) {
  if (!row.estimate) return "exact";
  return Number.isFinite(row.p90_error)
    ? `within ${percent(row.p90_error, 1)} for nine in ten recorded bills`
    : "unknown";
}

/** Explain the ≥ and * that some rows have. */
export const cautions = (shown) => [
  shown.some((row) => row.extrapolated) &&
    "* Extrapolated: we have no real bill for a similar request, so the error is unknown.",
  shown.some((row) => row.floor) &&
    "≥ A lower bound: the request also holds something that can't be counted, or that the model's template drops.",
];

/** Ask for the reader's models, and return those in these rows. If none is, return all that are. */
export function modelsIn(view, all) {
  const present = distinct(all, "model").filter((id) => id !== AS_LOGGED.id);
  const chosen = present.some(modelOf) ? view.models() : []; // a run without prices has none to choose
  const found = chosen.filter(({ id }) => present.includes(id));
  const absent = chosen.filter((model) => !found.includes(model)).map(({ label }) => label);
  if (absent.length) view.warn(`This run didn't count this request for ${listed(absent)}.`);
  return found.length ? found : present.map((id) => modelOf(id) ?? { id, label: id });
}
