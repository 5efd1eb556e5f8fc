// Price a plan on one model, and check that its requests fit.

import { countOf } from "almanac/counts";
import { rows, settings } from "almanac/data";
import { forModel, isValid } from "almanac/marks";
import { INPUT_TYPES, bill, checkFit, sizeOf, tierFor } from "almanac/money";
import { tokenizerOf } from "almanac/names";
import { hasRange, rangeOf } from "almanac/typical";

/** The types of token that have their own price, with their labels. */
export const TOKEN_TYPES = {
  input: "New input",
  cache_read: "Cached reads",
  cache_write: "Cache writes",
  output: "Output",
};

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

/** Return a tier's price for each type of token. A missing cache price is the input price. */
export function listPrices(tier, input = tier?.input_price) {
  return {
    input: input ?? NaN,
    cache_read: tier?.cache_read_price ?? input ?? NaN,
    cache_write: tier?.cache_write_price ?? input ?? NaN,
    output: tier?.output_price ?? NaN,
  };
}

/** Convert a plan's words to tokens, supposing that the whole text took `count` tokens. */
function tokensByType(plan, row, count, added) {
  const { size } = sizeOf(row);
  const tokens = Object.fromEntries(
    Object.keys(TOKEN_TYPES).map((tokenType) => [
      tokenType,
      Math.round((plan.words[tokenType] * count) / size),
    ]),
  );
  return { tokens, sent: INPUT_TYPES.reduce((sum, tokenType) => sum + tokens[tokenType], added) };
}

/** Work out what a plan sends to a model, and which price tier that falls in. */
export function request(plan, model) {
  const tiers = model.priced ? rows("prices", { model: model.id }) : [];
  const count = plan.text && countOf(plan.corpus, plan.text.code, tokenizerOf(model));
  const row = forModel(count, model);
  const counted = isValid(row) && row.tokens > 0;
  const overhead = overheadOf(model, plan.tools);
  const added = overhead.reduce((sum, each) => sum + each.tokens, 0);
  const { sent } = counted ? tokensByType(plan, row, row.tokens, added) : { sent: 0 };
  return { model, tiers, row, counted, overhead, added, sent, tier: tierFor(tiers, sent) };
}

/**
 * Add the bill to a result of `request`.
 *
 * `edits` is what the reader typed for this model: any of `pricesAt(tier)`, `window` and `limit`.
 */
export function priced(plan, asked, edits = {}) {
  const { row, overhead, added, tiers, tier } = asked;
  const {
    pricesAt = listPrices,
    window = tier?.context_window ?? NaN,
    limit = tier?.input_limit,
  } = edits;
  const billAt = (count) => {
    const { tokens, sent } = tokensByType(plan, row, count, added);
    const price = pricesAt(tierFor(tiers, sent));
    const lines = [
      ...Object.entries(TOKEN_TYPES).map(([tokenType, label]) => ({
        label,
        each: tokens[tokenType],
        price: price[tokenType],
        from: [row],
      })),
      { label: "Reasoning", each: plan.reasoning, price: price.output, from: [] },
    ];
    if (added)
      lines.push({ label: "Framing and tools", each: added, price: price.input, from: overhead });
    const answer = tokens.output + plan.reasoning;
    const fit = checkFit({ window, reserve: plan.reserve, limit, sent, answer });
    return { ...bill(lines, plan.requests), ...fit, answer };
  };
  const expected = billAt(row.tokens);
  const ends = hasRange(row) ? rangeOf(row, row.tokens).map(billAt) : [];
  return {
    ...asked,
    ...expected,
    total: { ...expected.total, label: "Total", from: [row, ...overhead] },
    range: ends.map(({ total }) => total),
    mayNotFit: !expected.over && ends.some(({ over }) => over),
    lacksOverhead: plan.tools !== "" && !overhead.length,
    window,
    limit,
  };
}
