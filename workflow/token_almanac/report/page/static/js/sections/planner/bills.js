// Price a launch on one model, and check that its requests fit.
//
// A *plan* comes from questions.js. Its `audiences` are the languages, each with its share of the
// requests. The *terms* are a model's prices, limits and cache rules: its row of prices.csv, with
// whatever the reader typed over it.

import { countOf } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { forModel, isValid } from "almanac/marks";
import { bill, checkFit, sizeOf, tierFor } from "almanac/money";
import { tokenizerOf } from "almanac/names";
import { hasRange, rangeOf } from "almanac/typical";

const MINUTES_A_DAY = 24 * 60;

export const sumOf = (items, value) => items.reduce((total, item) => total + value(item), 0);

/** Select the rows of requests.csv for message overhead and tool definitions. */
export const overheads = (wanted = {}) =>
  rows("requests", wanted).filter(
    (row) =>
      ["message", "tools"].includes(row.request) &&
      ["framing", "tool_definitions"].includes(row.part),
  );

/**
 * Return the rows for what a request with so many tools adds on a model.
 *
 * A model with a fallback tokenizer borrows them from a model that uses it, by its own maker if
 * any.
 */
function overheadOf(model, tools) {
  if (tools === "") return [];
  const rowsOf = ({ id }) => overheads({ model: id, tools });
  if (model.tokenizer) return rowsOf(model);
  const sameTokenizer = settings.models.filter(
    (each) => each.tokenizer === model.stand_in && rowsOf(each).length,
  );
  const lender =
    sameTokenizer.findLast(({ maker }) => maker === model.maker) ?? sameTokenizer.at(-1);
  return lender ? rowsOf(lender).map((row) => forModel(row, model)) : [];
}

/**
 * Return a model's listed terms for a request that sends so many tokens. An unknown one is NaN.
 *
 * With `later`, the prices are those after the coming change.
 */
export function listedTerms(model, sent = 0, later = false) {
  const tier = tierFor(rows("prices", { model: model.id }), sent) ?? {};
  const price = (kind) => tier[`${later ? "next_" : ""}${kind}_price`] ?? NaN;
  return {
    input_price: price("input"),
    cache_read_price: price("cache_read"),
    cache_write_price: price("cache_write"),
    output_price: price("output"),
    window: tier.context_window ?? NaN,
    input_limit: tier.input_limit ?? NaN,
    cache_minimum: tier.cache_minimum ?? NaN,
    cache_minutes: (tier.cache_lifetime ?? NaN) / 60,
    cache_step: tier.cache_step ?? 1,
    above_tokens: tier.above_tokens ?? 0,
  };
}

/** Return {tokens, status}: how much of a prompt prefix the cache takes, and why if nothing. */
function cachedPart(plan, terms, prefix) {
  const none = (status) => ({ tokens: 0, status });
  if (!plan.usesCache || !prefix) return none("not used");
  if (Number.isNaN(terms.cache_read_price)) return none("no price");
  if (Number.isNaN(terms.cache_minutes)) return none("no rules");
  if (prefix < terms.cache_minimum) return none("too short");
  return { tokens: prefix - (prefix % terms.cache_step), status: "cached" };
}

/**
 * Return the share of some requests that don't find their common prefix in the cache.
 *
 * The first never does. Requests arrive at random, at a steady rate, so the chance that none came
 * within the cache's lifetime is exp(−rate × lifetime).
 */
function missShare(requests, days, lifetimeMinutes) {
  if (requests <= 1) return 1;
  const expired = Math.exp((-requests * lifetimeMinutes) / (days * MINUTES_A_DAY));
  return (1 + (requests - 1) * expired) / requests;
}

/**
 * Price one language's requests, supposing that its whole text took `count` tokens.
 *
 * `inReference` prices the same requests as if they were not translated.
 */
function priceAudience(plan, counts, audience, termsAt, count, inReference) {
  const { row, share } = audience;
  const { referenceRow, overhead } = counts;
  const tokensOf = (words) => Math.round((words * count) / sizeOf(row).size);
  const added = (part) => sumOf(overhead, (each) => (each.part === part ? each.tokens : 0));
  const system = plan.translatesSystem
    ? tokensOf(plan.words.system)
    : Math.round((plan.words.system * referenceRow.tokens) / sizeOf(referenceRow).size);
  const prefix = system + added("tool_definitions");
  const sent = prefix + tokensOf(plan.words.input) + added("framing");
  const answer = tokensOf(plan.words.output) + plan.reasoning;

  const terms = termsAt(sent);
  const requests = plan.requests * share;
  const cache = cachedPart(plan, terms, prefix);
  // Each translation of the system prompt is cached by itself, so it is found less often.
  const hasOwnPrefix = plan.translatesSystem && system > 0 && !inReference;
  const sharing = hasOwnPrefix ? requests : plan.requests;
  const missed = cache.tokens ? missShare(sharing, plan.days, terms.cache_minutes) : 0;
  const { input_price: input, cache_write_price: write } = terms;
  const lines = [
    [
      "System prompt and tools, read from the cache",
      cache.tokens * (1 - missed),
      terms.cache_read_price,
    ],
    [
      "System prompt and tools, written to the cache",
      cache.tokens * missed,
      Number.isNaN(write) ? input : write,
    ],
    ["System prompt and tools, not cached", prefix - cache.tokens, input],
    ["User's message", tokensOf(plan.words.input), input],
    ["Message overhead", added("framing"), input],
    ["Reply", tokensOf(plan.words.output), terms.output_price],
    ["Reasoning", plan.reasoning, terms.output_price],
  ].map(([label, each, price]) => ({ label, each, price }));
  const limit = Number.isNaN(terms.input_limit) ? null : terms.input_limit;
  const reserve = Math.max(plan.reserve, answer);
  const fit = checkFit({ window: terms.window, reserve, limit, sent, answer });
  return { ...audience, ...bill(lines, requests), ...fit, terms, cache, missed, sent, answer };
}

/** Look up the counts that a plan needs on a model. `uncounted` is a language that has none. */
function countsFor(plan, model) {
  const count = ({ code }) => forModel(countOf(plan.corpus, code, tokenizerOf(model)), model);
  const audiences = plan.audiences.map((each) => ({ ...each, row: count(each.text) }));
  const referenceRow = count(plan.reference);
  const uncounted = [...audiences, { text: plan.reference, row: referenceRow }].find(
    ({ row }) => !(isValid(row) && row.tokens > 0),
  );
  return { audiences, referenceRow, uncounted, overhead: overheadOf(model, plan.tools) };
}

const totalOf = (parts) => ({
  all: sumOf(parts, ({ total }) => total.all),
  usd: sumOf(parts, ({ total }) => total.usd),
});

/** Price a plan on a model. `typed` holds the terms that the reader typed for it. */
export function priceLaunch(plan, model, typed = {}) {
  const counts = countsFor(plan, model);
  const { audiences, uncounted, overhead } = counts;
  if (uncounted) return { model, typed, uncounted };

  const priceAll = (countOfRow, { later = false, inReference = false } = {}) => {
    const termsAt = (sent) => ({ ...listedTerms(model, sent, later), ...typed });
    return audiences.map((audience) =>
      priceAudience(plan, counts, audience, termsAt, countOfRow(audience.row), inReference),
    );
  };
  const parts = priceAll((row) => row.tokens);
  const referenceParts = priceAll((row) => row.reference_tokens, { inReference: true });
  const ends = audiences.some(({ row }) => hasRange(row))
    ? [0, 1].map((end) =>
        priceAll((row) => (hasRange(row) ? rangeOf(row, row.tokens)[end] : row.tokens)),
      )
    : [];
  // More tokens can cost less, by reaching the cache's minimum, so any of these may be an end.
  const totals = sorted([parts, ...ends].map(totalOf), ({ usd, all }) => usd || all);
  const [longest] = sorted(parts, ({ sent, answer }) => -(sent + answer));
  const changesOn = rows("prices", { model: model.id })[0]?.changes_on;
  return {
    model,
    typed,
    parts,
    referenceParts,
    longest,
    overhead,
    from: [...audiences.map(({ row }) => row), ...overhead],
    total: totalOf(parts),
    referenceTotal: totalOf(referenceParts),
    range: ends.length ? [totals[0], totals.at(-1)] : [],
    later: changesOn && { changesOn, ...totalOf(priceAll((row) => row.tokens, { later: true })) },
    tooLong: parts.find(({ over }) => over),
    mayNotFit: ends.flat().some(({ over }) => over),
    lacksOverhead: plan.tools !== "" && !overhead.length,
  };
}

/** Check that a bill is complete, and is for requests that fit, so that it may be ranked. */
export const isRanked = ({ uncounted, tooLong, lacksOverhead, parts, total }) =>
  !(uncounted || tooLong || lacksOverhead) &&
  parts.every(({ row }) => row.ranked) &&
  Number.isFinite(total.usd);

/** Order bills: the ranked ones from the cheapest, then the rest, and last those that don't fit. */
export function inOrder(bills) {
  const tier = (each) => (isRanked(each) ? 0 : each.tooLong ? 3 : each.uncounted ? 2 : 1);
  const cost = ({ total }) => (Number.isFinite(total?.usd) ? total.usd : Number.MAX_VALUE);
  return sorted(sorted(bills, cost), tier);
}
