// The planner's controls. The plan applies to every model. Prices and limits apply to one.

import { askCorpus } from "almanac/counts";
import { distinct, rows, sorted } from "almanac/data";
import { sizeOf } from "almanac/money";
import { corpusName, isTypical, referenceOf, textFor } from "almanac/names";
import { listedTerms, overheads, sumOf } from "almanac/sections/planner/bills";
import { plural } from "almanac/text";
import { readAmount } from "almanac/view";

/** Shares that add up to within this many points of 100%, as 33.3 three times does, are whole. */
const ROUNDING = 0.5;

/** The terms that the reader may type for a model: each one's label, and whether it is whole. */
export const PRICE_FIELDS = {
  input_price: ["Input"],
  cache_read_price: ["Cache read"],
  cache_write_price: ["Cache write"],
  output_price: ["Output"],
};
export const LIMIT_FIELDS = {
  window: ["Context window, in tokens", true],
  input_limit: ["Input limit, in tokens", true],
  cache_minimum: ["Cache minimum, in tokens", true],
  cache_minutes: ["Cache lifetime, in minutes"],
};

/** Return the URL's key for a model's term, such as "input_price.gpt-5". */
const termKey = (term, model) => `${term}.${model.id}`;

function askTools(view) {
  const options = sorted(distinct(overheads(), "tools"), Number).map((count) => [
    count,
    count ? `${plural(count, "tool")} and overhead` : "Overhead only",
  ]);
  if (!options.length) return "";
  return view.menu("tools", "Tools and message overhead", [["", "Leave out"], ...options], "");
}

/**
 * Ask for each language's share of the requests, and return the shares in percent.
 *
 * The languages whose share the reader hasn't typed divide what is left equally.
 */
function askShares(view, languages, reference) {
  view.group(`Share of the requests, in % (the remainder is ${reference.label})`);
  const key = ({ id }) => `share.${id}`;
  const isTyped = (language) => view.get(key(language)) !== undefined;
  const typed = languages.filter(isTyped);
  const left = 100 - sumOf(typed, (language) => readAmount(view.get(key(language))) || 0);
  const equal = Math.max(0, left) / (languages.length - typed.length);
  return languages.map((language) => {
    const share = view.amount(key(language), language.label, Number(equal.toFixed(1)));
    return isTyped(language) ? share : equal;
  });
}

/** Return {audiences, problem}: each text with its share of the requests, or why there are none. */
function askAudiences(view, corpus, languages, reference) {
  const percents = askShares(view, languages, reference);
  const sum = sumOf(percents, Number);
  if (!languages.length) return { problem: "Choose a language" };
  if (sum > 100 + ROUNDING)
    return {
      problem: `The shares add up to ${Number(sum.toFixed(1))}%. Lower them to 100% or less`,
    };
  const whole = sum < 100 - ROUNDING ? 100 : sum;
  const audiences = new Map();
  const add = (text, percent) => {
    const share = percent / whole + (audiences.get(text.code)?.share ?? 0);
    if (share > 0) audiences.set(text.code, { text, share });
  };
  for (const [index, language] of languages.entries()) {
    const { text, note } = textFor(corpus, language);
    view.warn(note);
    if (text) add(text, percents[index]);
    // A total that left a language out would look complete.
    else if (percents[index])
      return { problem: `There is no ${language.label} in ${corpusName(corpus)}` };
  }
  add(reference, whole - sum);
  return { audiences: [...audiences.values()] };
}

/** Ask for the languages, the models, and the size and number of the requests. */
export function askPlan(view) {
  const languages = view.languages();
  const corpus = askCorpus(view);
  const reference = referenceOf(corpus);
  const models = view.models();
  const { audiences, problem } = askAudiences(view, corpus, languages, reference);
  const unit = isTypical(corpus) ? "word" : sizeOf(rows("languages", { corpus })[0]).unit;
  const count = (key, label, preset) => view.amount(key, label, preset, { whole: true });

  view.group(`The length of each request, measured in ${reference.label}`);
  const words = {
    system: count("system", `System prompt, in ${unit}s`, 2000),
    input: count("input", `User's message, in ${unit}s`, 1000),
    output: count("output", `Reply, in ${unit}s`, 300),
  };
  const reasoning = count("reasoning", "Reasoning, in tokens", 500);
  const reserve = count("reserve", "Room to reserve for output, in tokens", 0);

  view.group("How they are sent");
  const requests = count("requests", "Number of requests", 10000);
  const days = view.amount("days", "Over how many days", 1);
  const systemLanguage = view.menu("system-language", "System prompt", [
    ["reference", `Stays in ${reference.label}`],
    ["translated", "Is translated"],
  ]);
  const tools = askTools(view);
  const caching = view.menu("caching", "Prompt caching", [
    ["on", "On"],
    ["off", "Off"],
  ]);
  return {
    problem: problem ?? (days === 0 ? "Give a number of days above 0" : ""),
    audiences,
    corpus,
    reference,
    models,
    unit,
    words,
    reasoning,
    reserve,
    requests,
    days,
    tools,
    translatesSystem: systemLanguage === "translated",
    usesCache: caching === "on",
  };
}

/** Return the terms that the reader typed for a model. One that they cleared is NaN. */
export function typedTerms(view, model) {
  const typed = {};
  for (const [term, [, whole]] of Object.entries({ ...PRICE_FIELDS, ...LIMIT_FIELDS })) {
    const text = view.get(termKey(term, model));
    if (text !== undefined) typed[term] = readAmount(text, whole);
  }
  return typed;
}

/** Ask which of the bills to itemise, and offer that model's terms for editing. */
export function askItemised(view, bills) {
  view.below();
  const options = bills.map(({ model }) => [model.id, model.label]);
  const id = view.menu("model", "Show the bill in detail for", options);
  const chosen = bills.find(({ model }) => model.id === id);
  const listed = listedTerms(chosen.model, chosen.longest?.sent);
  for (const [heading, fields] of [
    ["prices, in dollars per million tokens", PRICE_FIELDS],
    ["limits", LIMIT_FIELDS],
  ]) {
    view.group(`${chosen.model.label}: ${heading}`);
    for (const [term, [label, whole]] of Object.entries(fields)) {
      const preset = Number.isNaN(listed[term]) ? "" : listed[term];
      view.amount(termKey(term, chosen.model), label, preset, { whole, optional: true });
    }
  }
  return chosen;
}
