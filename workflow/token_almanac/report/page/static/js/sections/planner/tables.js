// The planner's tables: the models side by side, one model's bill in detail, and the CSV.

import { marked, marksOf } from "almanac/marks";
import { rate } from "almanac/money";
import { style, tokenizerOf, tokenizerTitle } from "almanac/names";
import { inOrder, isRanked, sumOf } from "almanac/sections/planner/bills";
import { dollars, number, percent, times } from "almanac/text";

/** Format a total in dollars, or in tokens if the model has no price. */
export const amountOf = ({ usd, all }) =>
  Number.isFinite(usd) ? dollars(usd) : `${number(all)} tokens`;

/** Format a share as "30%", or as "0.4%" if it is small. */
export const shareText = (share) => percent(share, share < 0.1 && (share * 100) % 1 ? 1 : 0);

function fitCell({ tooLong, mayNotFit, longest, parts }) {
  const { terms, sent, text } = tooLong ?? longest;
  const note = `${number(sent)} input tokens${parts.length > 1 ? ` in ${text.label}` : ""}`;
  if (tooLong) return { text: "no", note, strong: true };
  if (mayNotFit) return { text: "not always", note, strong: true };
  const isUnknown = Number.isNaN(terms.window) && Number.isNaN(terms.input_limit);
  return { text: isUnknown ? "unknown" : "yes", note };
}

function cacheCell({ parts }) {
  const cached = parts.filter(({ cache }) => cache.tokens);
  if (cached.length) {
    const hits = sumOf(cached, ({ share, missed }) => share * (1 - missed));
    const assumed = Number.isNaN(cached[0].terms.cache_minimum) && "minimum unknown";
    return { text: `${percent(hits)} of requests`, note: assumed };
  }
  const [{ cache, terms }] = parts;
  const notes = {
    "too short": `system prompt and tools are under ${number(terms.cache_minimum)} tokens`,
    "no price": "no cache price",
    "no rules": "its rules are unknown",
  };
  return { text: "none", note: notes[cache.status] };
}

function comparisonRow(bill, highestCost) {
  const { model, typed, uncounted, total, referenceTotal, range, later, from } = bill;
  const name = {
    text: model.label,
    note: [
      !model.tokenizer && model.stand_in && `guessed on ${tokenizerTitle(model.stand_in)}`,
      Object.keys(typed).length && "with your edits",
    ]
      .filter(Boolean)
      .join(", "),
  };
  if (uncounted) {
    const text = tokenizerOf(model) ? `no count of ${uncounted.text.label}` : "can't be counted";
    return [name, { text, row: uncounted.row }, "", "", ""];
  }
  const estimate = { estimate: from.some((row) => row.estimate) };
  const ratio = total.usd / referenceTotal.usd || total.all / referenceTotal.all;
  return [
    name,
    {
      text: amountOf(total),
      note: [
        range.length && marked(range.map(amountOf).join("–"), estimate),
        bill.lacksOverhead && "text only",
        later && `${marked(amountOf(later), estimate)} from ${later.changesOn}`,
      ]
        .filter(Boolean)
        .join(", "),
      row: from,
      strong: !bill.tooLong,
      bar: isRanked(bill) ? total.usd / highestCost : undefined,
      colour: style(tokenizerOf(model)).colour,
    },
    {
      text: amountOf(referenceTotal),
      note: Number.isFinite(ratio) && `total is ${marked(times(ratio), estimate)} this`,
      row: from,
    },
    fitCell(bill),
    cacheCell(bill),
  ];
}

/** Build the table that has one total for each model. */
export function comparison(plan, bills) {
  const highestCost = Math.max(...bills.filter(isRanked).map(({ total }) => total.usd));
  return {
    kind: "bills",
    header: ["Model", "Total", `In ${plan.reference.label} alone`, "Request fits", "Cache hits"],
    rows: inOrder(bills).map((bill) => comparisonRow(bill, highestCost)),
  };
}

/** Build the table of one model's bill by language. */
export const byLanguage = (plan, { parts, referenceParts, overhead }) => ({
  kind: "languages",
  header: ["Language", "Share", "Cost", `In ${plan.reference.label}`, "Input tokens a request"],
  rows: parts.map(({ text, share, total, sent, row }, index) => [
    text.label,
    shareText(share),
    { text: amountOf(total), row: [row, ...overhead] },
    { text: amountOf(referenceParts[index].total), row: [row, ...overhead] },
    { text: number(sent), row: [row, ...overhead] },
  ]),
});

/** Build the table of one model's bill by part of the request, over all of the languages. */
export function byPart({ parts, total, from }) {
  const cells = (label, { usd, all }, price, row) => [
    label,
    { text: dollars(usd), row },
    { text: number(all), row },
    price,
  ];
  const rows = parts[0].lines.flatMap(({ label }, index) => {
    const lines = parts.map((part) => part.lines[index]).filter(({ all }) => all > 0);
    const sums = { usd: sumOf(lines, ({ usd }) => usd), all: sumOf(lines, ({ all }) => all) };
    // One language's requests may be long enough for a higher price.
    const prices = [...new Set(lines.map(({ price }) => price).filter(Number.isFinite))];
    const price = prices.map(rate).join(" or ");
    return lines.length ? [cells(label, sums, price, label === "Reasoning" ? [] : from)] : [];
  });
  return {
    kind: "itemised",
    header: ["Part of the request", "Cost", "Tokens in all", "Per million tokens"],
    rows: [...rows, cells("Total", total, "", from)],
    total: true,
  };
}

/** Return a bill's rows for the CSV: each part of the request in each language, then the total. */
export function records(bill) {
  const { model, parts, total, referenceTotal, range, later, from } = bill;
  const shared = { model: model.id, own_price: Boolean(model.own_price) };
  const details = parts.flatMap(({ text, share, lines, row }) =>
    lines.map((line) => ({
      ...shared,
      language: text.label,
      share,
      line: line.label,
      usd: line.usd,
      tokens: line.all,
      tokens_per_request: line.each,
      usd_per_million_tokens: line.price,
      marks: marksOf(row, bill.overhead),
    })),
  );
  const summary = {
    ...shared,
    line: "Total",
    usd: total.usd,
    tokens: total.all,
    tokens_per_request: sumOf(parts, (part) => part.share * part.total.each),
    marks: marksOf(from),
    usd_min: range[0]?.usd,
    usd_max: range[1]?.usd,
    reference_usd: referenceTotal.usd,
    fits: fitCell(bill).text,
    ...(later && { changes_on: later.changesOn, next_usd: later.usd }),
  };
  return [...details, summary];
}
