// The rows of the requests' tables: their names, their flags and the reader's models among them.

import { distinct } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { modelOf } from "almanac/names";
import { dollars, listed, percent, plural } from "almanac/text";

export const AS_LOGGED = { id: "as logged", label: "As logged" };
const EXAMPLES = { message: "One message", chat: "The tenth request of a chat" };
export const BATCH = 1000;

export const isLog = (request) => request.startsWith("log:");
export const nameOf = (row) =>
  isLog(row.request)
    ? `The log “${row.request.slice(4)}”`
    : (EXAMPLES[row.request] ?? `One message with ${plural(row.tools, "tool")}`);
export const sum = (own, column) => own.reduce((total, row) => total + (row[column] ?? NaN), 0);
export const flagged = (text, row) =>
  `${row.floor ? "≥" : ""}${marked(text, row)}${row.extrapolated ? "*" : ""}`;
export const money = (usd, row) =>
  Number.isFinite(usd) ? flagged(dollars(usd), row) : dollars(usd);
export const flags = (row) => [
  ...marksOf(row),
  ...["extrapolated", "floor"].filter((flag) => row[flag]),
];

export function expected(row) {
  if (!row.estimate) return "exact";
  return Number.isFinite(row.p90_error)
    ? `90% of recordings within ${percent(row.p90_error, 1)}`
    : "unknown";
}

export const cautions = (shown) => [
  shown.some((row) => row.extrapolated) &&
    "* Extrapolated: no recorded bill is like it, so its error is unknown.",
  shown.some((row) => row.floor) &&
    "≥ A floor: the request also holds something that can't be counted, or that the model's template drops.",
];

/** The reader's models that have some of these rows, or else all that have. */
export function modelsIn(view, all) {
  const present = distinct(all, "model").filter((id) => id !== AS_LOGGED.id);
  const chosen = present.some(modelOf) ? view.models() : []; // a run without prices has none to choose
  const found = chosen.filter(({ id }) => present.includes(id));
  const absent = chosen.filter((model) => !found.includes(model)).map(({ label }) => label);
  if (absent.length) view.warn(`This run didn't count this for ${listed(absent)}.`);
  return found.length ? found : present.map((id) => modelOf(id) ?? { id, label: id });
}
