// The Planner section: what a launch in several languages costs on each of the reader's models.
//
// planner/questions.js asks for the plan, planner/bills.js prices it, and planner/tables.js builds
// the tables. This file writes the heading and the notes.

import { settings } from "almanac/data";
import { marked } from "almanac/marks";
import { priceNotes, sizeOf } from "almanac/money";
import { corpusName, guessNote, missingNote, successorNote, tokenizerOf } from "almanac/names";
import { inOrder, isRanked, priceLaunch } from "almanac/sections/planner/bills";
import {
  LIMIT_FIELDS,
  PRICE_FIELDS,
  askItemised,
  askPlan,
  typedTerms,
} from "almanac/sections/planner/questions";
import { prices, sampling } from "almanac/sections/planner/references";
import { amountOf, byLanguage, byPart, comparison, records } from "almanac/sections/planner/tables";
import { tableElement } from "almanac/tables";
import { element, listed, number, plural, times } from "almanac/text";
import { accuracyNotes, caveatFor, translationNote, widerNotes } from "almanac/typical";

const MOST_LANGUAGES_NAMED = 3;

function titleOf(plan, bills) {
  const names = plan.audiences.map(({ text }) => text.label);
  const languages =
    names.length > MOST_LANGUAGES_NAMED ? plural(names.length, "language") : listed(names);
  const launch = `${plural(plan.requests, "request")} in ${languages}`;
  const cost = ({ total, from }) => marked(amountOf(total), from);
  const ordered = inOrder(bills.filter(({ uncounted }) => !uncounted));
  const ranked = ordered.filter(isRanked);
  if (ranked.length > 1) {
    const [low, high] = [ranked[0], ranked.at(-1)];
    return `${launch}: from ${cost(low)} on ${low.model.label} to ${cost(high)} on ${high.model.label}`;
  }
  const [first] = ordered;
  if (!first)
    return `This run can't count ${languages} for ${listed(bills.map(({ model }) => model.label))}`;
  if (first.tooLong)
    return `${launch}: the request doesn't fit ${ordered.length > 1 ? "any of these models" : first.model.label}`;
  return `${launch} on ${first.model.label}: ${cost(first)}`;
}

function showingOf(plan, bills) {
  const { priceList } = settings.sections.planner;
  const hasListed = bills.some(({ model }) => model.priced && !model.own_price);
  return [
    `Token counts are from ${corpusName(plan.corpus)}.`,
    bills.some(({ range }) => range?.length) &&
      "A range runs from the corpus (collection of translated texts) that takes the fewest tokens to the one that takes the most.",
    `${plan.reference.label} is measured on the passages that each language has, so its cost varies slightly with the languages.`,
    hasListed && `List prices are from ${priceList}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Say which terms the reader typed for a model, or return "". */
function typedNote({ model, typed }) {
  const edits = Object.entries(typed).map(([term, value]) => {
    const label = PRICE_FIELDS[term] ? `${PRICE_FIELDS[term][0]} price` : LIMIT_FIELDS[term][0];
    const shown = Number.isNaN(value) ? "none" : `${PRICE_FIELDS[term] ? "$" : ""}${value}`;
    return `${label.toLowerCase()}: ${shown}`;
  });
  return edits.length ? `Typed in for ${model.label}: ${edits.join("; ")}.` : "";
}

/** Say why a request doesn't fit a model, or return "". */
function tooLongNote({ model, tooLong }) {
  if (!tooLong) return "";
  const { text, over, sent, answer, usable, terms } = tooLong;
  const start = `A request in ${text.label} doesn't fit ${model.label}`;
  if (over === "window")
    return `${start}: with its reply and reasoning it takes ${number(sent + answer)} tokens, and the context window is ${number(terms.window)}.`;
  const why =
    usable === terms.input_limit
      ? "its input limit"
      : "its context window, less the room for output";
  return `${start}: it sends ${number(sent)} tokens, and ${number(usable)} are usable, which is ${why}.`;
}

function warningsOf(bills, itemised) {
  const counted = bills.filter(({ uncounted }) => !uncounted);
  const named = (test) => listed(counted.filter(test).map(({ model }) => model.label));
  const textOnly = named((bill) => bill.lacksOverhead);
  const extrapolated = named((bill) => bill.overhead.some((row) => row.extrapolated));
  const models = bills.map(({ model }) => model);
  return [
    ...((itemised.parts ?? counted[0]?.parts)?.map(({ row, text }) => caveatFor(row, text.label)) ??
      []),
    ...models.map((model) => guessNote(model) || missingNote(model)),
    ...priceNotes(models),
    ...bills.map(typedNote),
    textOnly &&
      `This run has no count of tools and message overhead for ${textOnly}, so there the total is for the text only.`,
    extrapolated &&
      `The tokens for tools are extrapolated on ${extrapolated}: we have no recorded bill like this request, so their error is unknown.`,
    tooLongNote(itemised),
  ];
}

/** Say how much text fits in a request, in the language that takes the most tokens. */
function fitSentence({ reference, unit }, { model, longest: { text, row, usable } }) {
  const isTranslated = text.code !== reference.code;
  const premium = isTranslated
    ? `${text.label} takes ${marked(times(row.premium), row)} as many tokens as ${reference.label}. `
    : "";
  if (!Number.isFinite(usable))
    return `${premium}No context window is known for ${model.label}. Enter its own to see what fits.`;
  const holds = (count) =>
    marked(plural(Math.floor((usable * sizeOf(row).size) / count), unit), row);
  const translated = isTranslated ? `, or the translation of ${holds(row.tokens)}` : "";
  return `${premium}A request can send ${plural(usable, "token")}. That is ${holds(row.reference_tokens)} of ${reference.label}${translated}.`;
}

/** Render one model's bill by language and by part of the request. */
function details(plan, bill) {
  if (bill.uncounted) return [];
  const { above_tokens: above, cache_step: step } = bill.longest.terms;
  return [
    element("h5", {}, `The bill on ${bill.model.label}`),
    bill.parts.length > 1 && tableElement(byLanguage(plan, bill)),
    tableElement(byPart(bill)),
    step > 1 &&
      bill.longest.cache.tokens > 0 &&
      element(
        "p",
        { class: "note" },
        `This model caches whole blocks of ${number(step)} tokens, so what is left over is not cached.`,
      ),
    above > 0 &&
      element(
        "p",
        { class: "note" },
        `A request of over ${number(above)} input tokens has higher prices.`,
      ),
    element("p", { class: "answer" }, fitSentence(plan, bill)),
  ].filter(Boolean);
}

/** Ask the reader to correct any field that doesn't hold a number, or return "". */
function invalidFields(view) {
  const invalid = view.controls.filter(({ problem }) => problem).map(({ label }) => `“${label}”`);
  return invalid.length ? `Correct ${listed(invalid)} to see the bill` : "";
}

/** Price the plan on each of the reader's models, and itemise one bill. */
function showPlan(view) {
  const plan = askPlan(view);
  const problem = invalidFields(view) || plan.problem || (!plan.models.length && "Choose a model");
  if (problem) return { title: problem };

  const bills = plan.models.map((model) => priceLaunch(plan, model, typedTerms(view, model)));
  const itemised = askItemised(view, bills);
  if (invalidFields(view)) return { title: invalidFields(view) };

  const counted = [...bills.filter((bill) => bill !== itemised), itemised].filter(
    ({ uncounted }) => !uncounted,
  );
  const translated = counted[0]?.parts.find(({ text }) => text.code !== plan.reference.code);
  const successors = plan.models.map(successorNote).filter(Boolean);
  return {
    title: titleOf(plan, bills),
    showing: showingOf(plan, bills),
    warnings: warningsOf(bills, itemised),
    table: comparison(plan, bills),
    after: [
      translationNote(translated?.row),
      ...widerNotes(counted[0]?.parts.map(({ row }) => row) ?? []),
    ].filter(Boolean),
    detail: [
      ...details(plan, itemised),
      ...successors.map((note) => element("p", { class: "note" }, note)),
    ],
    method: accuracyNotes(plan.models.map(tokenizerOf)),
    data: counted.flatMap(records),
  };
}

export default { plan: showPlan, prices, sampling };
