// One plan on one model: its tokens, its bill, and whether it fits.

import { countOf } from "almanac/counts";
import { rows, settings } from "almanac/data";
import { forModel, isValid } from "almanac/marks";
import { SENT, bill, room, sizeOf, tierFor } from "almanac/money";
import { tokenizerOf } from "almanac/names";
import { hasRange, rangeOf } from "almanac/typical";

export const LANES = {
  input: "New input",
  cache_read: "Cached reads",
  cache_write: "Cache writes",
  output: "Output",
};

/** The rows of requests.csv that say what a request adds to its text. */
export const overheads = (wanted = {}) =>
  rows("requests", wanted).filter(
    (row) =>
      ["message", "tools"].includes(row.request) &&
      ["framing", "tool_definitions"].includes(row.part),
  );

/** What so many tools add on a model. A guess takes them from a model of its stand-in, its maker's if it can. */
function overheadOf(model, tools) {
  if (tools === "") return [];
  const of = ({ id }) => overheads({ model: id, tools });
  if (model.tokenizer) return of(model);
  const alike = settings.models.filter(
    (each) => each.tokenizer === model.stand_in && of(each).length,
  );
  const lender = alike.findLast(({ maker }) => maker === model.maker) ?? alike.at(-1);
  return lender ? of(lender).map((row) => forModel(row, model)) : [];
}

/** A tier's prices by lane. A lane with none of its own for the cache costs as input does. */
export function listPrices(tier, input = tier?.input_price) {
  return {
    input: input ?? NaN,
    cache_read: tier?.cache_read_price ?? input ?? NaN,
    cache_write: tier?.cache_write_price ?? input ?? NaN,
    output: tier?.output_price ?? NaN,
  };
}

/** The tokens of each lane of a request, if the text's count were `count`. */
function laneTokens(plan, row, count, added) {
  const { size } = sizeOf(row);
  const tokens = Object.fromEntries(
    Object.keys(LANES).map((lane) => [lane, Math.round((plan.words[lane] * count) / size)]),
  );
  return { tokens, sent: SENT.reduce((sum, lane) => sum + tokens[lane], added) };
}

/** What a plan sends to a model, and the tier of its prices that this falls in. */
export function request(plan, model) {
  const tiers = model.priced ? rows("prices", { model: model.id }) : [];
  const count = plan.text && countOf(plan.corpus, plan.text.code, tokenizerOf(model));
  const row = forModel(count, model);
  const counted = isValid(row) && row.tokens > 0;
  const overhead = overheadOf(model, plan.tools);
  const added = overhead.reduce((sum, each) => sum + each.tokens, 0);
  const { sent } = counted ? laneTokens(plan, row, row.tokens, added) : { sent: 0 };
  return { model, tiers, row, counted, overhead, added, sent, tier: tierFor(tiers, sent) };
}

/**
 * A counted request with its bill. `edits` has what the reader typed for this model: any of
 * `pricesAt(tier)`, `window` and `limit`.
 */
export function priced(plan, asked, edits = {}) {
  const { row, overhead, added, tiers, tier } = asked;
  const {
    pricesAt = listPrices,
    window = tier?.context_window ?? NaN,
    limit = tier?.input_limit,
  } = edits;
  const billAt = (count) => {
    const { tokens, sent } = laneTokens(plan, row, count, added);
    const price = pricesAt(tierFor(tiers, sent));
    const lines = [
      ...Object.entries(LANES).map(([lane, label]) => ({
        label,
        each: tokens[lane],
        price: price[lane],
        from: [row],
      })),
      { label: "Reasoning", each: plan.reasoning, price: price.output, from: [] },
    ];
    if (added)
      lines.push({ label: "Framing and tools", each: added, price: price.input, from: overhead });
    const answer = tokens.output + plan.reasoning;
    const fit = room({ window, reserve: plan.reserve, limit, sent, answer });
    return { ...bill(lines, plan.requests), ...fit, answer };
  };
  const made = billAt(row.tokens);
  const ends = hasRange(row) ? rangeOf(row, row.tokens).map(billAt) : [];
  return {
    ...asked,
    ...made,
    total: { ...made.total, label: "Total", from: [row, ...overhead] },
    range: ends.map(({ total }) => total),
    mayNotFit: !made.over && ends.some(({ over }) => over),
    lacksOverhead: plan.tools !== "" && !overhead.length,
    window,
    limit,
  };
}
