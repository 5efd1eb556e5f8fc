// Compute prices, and whether a request fits a context window.

import { rows, sorted } from "almanac/data";
import { listed } from "almanac/text";

export const MILLION = 1e6;

/**
 * Return the size of a count's content: the reference's words, or characters if it has no spaces.
 */
export const sizeOf = (row) =>
  row.reference_words
    ? { size: row.reference_words, unit: "word" }
    : { size: row.reference_chars, unit: "character" };

/** Scale a count to a million reference words, in tokens and dollars. */
export function perMillion(row, price, column = "tokens") {
  const tokens = (MILLION * row[column]) / sizeOf(row).size;
  return { tokens, usd: (tokens * (price ?? NaN)) / MILLION };
}

/** Format a price per million tokens: to the cent, or with all of its digits if it has more. */
export const rate = (usd) => `$${Number(usd.toFixed(2)) === usd ? usd.toFixed(2) : usd}`;

/** Say that a model's prices are not from the price list, or are about to change. Or return "". */
export function priceNote(model) {
  if (model.own_price) return "“Own price” marks a price that was set in this run's config.";
  const [row] = rows("prices", { model: model.id, above_tokens: 0 });
  if (!row?.changes_on) return "";
  const changes = ["input", "output"]
    .map((kind) => [kind, row[`${kind}_price`], row[`next_${kind}_price`]])
    .filter(([, now, next]) => now !== next && now !== null && next !== null)
    .map(([kind, now, next]) => `${kind} from ${rate(now)} to ${rate(next)}`);
  return `The price of ${model.label} changes on ${row.changes_on}: ${listed(changes)} per million tokens.`;
}

/** Return the distinct price notes of some models, for the warnings of a figure with dollars. */
export const priceNotes = (models) => [...new Set(models.map(priceNote))].filter(Boolean);

/** Choose among a model's rows of prices.csv, for a request that sends `sent` tokens. */
export function tierFor(tiers, sent) {
  const ascending = sorted(tiers, (tier) => tier.above_tokens);
  return ascending.findLast((tier) => sent > tier.above_tokens) ?? ascending[0];
}

/**
 * Total a bill over some requests.
 *
 * A line is {each, price}: tokens per request, and dollars per million. A line with no tokens needs
 * no price.
 */
export function bill(lines, requests) {
  const costed = lines.map((line) => ({
    ...line,
    all: line.each * requests,
    usd: line.each * requests ? (line.each * requests * line.price) / MILLION : 0,
  }));
  const sum = (key) => costed.reduce((total, line) => total + line[key], 0);
  return { lines: costed, total: { each: sum("each"), all: sum("all"), usd: sum("usd") } };
}

/** Return {usable, over}: how many tokens may be sent, and which limit is exceeded, if any. */
export function checkFit({ window, reserve, limit, sent, answer }) {
  const usable = Math.max(
    0,
    Math.min(Number.isNaN(window) ? Infinity : window - reserve, limit ?? Infinity),
  );
  const over = sent + answer > window ? "window" : sent > usable ? "input" : "";
  return { usable, over };
}

/** Return the price of one request's input, or NaN if there is no price. */
export const inputCost = (tiers, tokens) =>
  (tokens * (tierFor(tiers, tokens)?.input_price ?? NaN)) / MILLION;

/** Return the most input tokens that a model accepts, or NaN if that is unknown. */
export function inputWindow([row]) {
  const limits = [row?.context_window, row?.input_limit].filter((limit) => limit > 0);
  return limits.length ? Math.min(...limits) : NaN;
}
