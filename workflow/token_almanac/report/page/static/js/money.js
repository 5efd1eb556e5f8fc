// The arithmetic of costs and windows.

import { sorted } from "almanac/data";

export const MILLION = 1e6;
export const SENT = ["input", "cache_read", "cache_write"];

/** The amount of content in a row of languages.csv: the reference's words, or its characters if it has no words. */
export const sizeOf = (row) =>
  row.reference_words
    ? { size: row.reference_words, unit: "word" }
    : { size: row.reference_chars, unit: "character" };

/** Tokens and dollars for what the reference says in a million words. */
export function perMillion(row, price, column = "tokens") {
  const tokens = (MILLION * row[column]) / sizeOf(row).size;
  return { tokens, usd: (tokens * (price ?? NaN)) / MILLION };
}

/** Of a model's rows of prices.csv, the one that holds for a request that sends so many tokens. */
export function tierFor(tiers, sent) {
  const rising = sorted(tiers, (tier) => tier.above_tokens);
  return rising.findLast((tier) => sent > tier.above_tokens) ?? rising[0];
}

/** Lines of {each, price} with their totals over some requests. A line with no tokens needs no price. */
export function bill(lines, requests) {
  const costed = lines.map((line) => ({
    ...line,
    all: line.each * requests,
    usd: line.each * requests ? (line.each * requests * line.price) / MILLION : 0,
  }));
  const sum = (key) => costed.reduce((total, line) => total + line[key], 0);
  return { lines: costed, total: { each: sum("each"), all: sum("all"), usd: sum("usd") } };
}

/** The tokens that may be sent, and why a request doesn't fit if it doesn't. */
export function room({ window, reserve, limit, sent, answer }) {
  const usable = Math.max(
    0,
    Math.min(Number.isNaN(window) ? Infinity : window - reserve, limit ?? Infinity),
  );
  const over = sent + answer > window ? "window" : sent > usable ? "input" : "";
  return { usable, over };
}

/** What one request of so many tokens costs as input, or NaN where there is no price. */
export const inputCost = (tiers, tokens) =>
  (tokens * (tierFor(tiers, tokens)?.input_price ?? NaN)) / MILLION;

/** The most tokens that a model takes as input, or NaN. */
export function inputWindow([row]) {
  const limits = [row?.context_window, row?.input_limit].filter((limit) => limit > 0);
  return limits.length ? Math.min(...limits) : NaN;
}
