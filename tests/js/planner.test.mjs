// The planner's totals, against sums worked by hand.

import assert from "node:assert/strict";
import test from "node:test";
import { load, writeCsv } from "../../workflow/token_almanac/report/page/static/js/data.js";
import planner from "../../workflow/token_almanac/report/page/static/js/sections/planner.js";
import { parseUrl } from "../../workflow/token_almanac/report/page/static/js/state.js";
import { tableText } from "../../workflow/token_almanac/report/page/static/js/tables.js";
import { compute } from "../../workflow/token_almanac/report/page/static/js/view.js";

globalThis.document = { createElement: () => ({ setAttribute() {}, append() {} }) };

// An English word is one token, and its translation is two in Hindi and three in Thai.
const TOKENS = { en: 100, hi: 200, th: 300 };
const counts = Object.entries(TOKENS).map(([language, tokens]) => ({
  ...{ corpus: "app", language, tokenizer: "t", tokens, premium: tokens / 100 },
  ...{ reference_tokens: 100, reference_words: 100, valid: true, ranked: true },
}));
const terms = {
  ...{ above_tokens: 0, input_price: 2, cache_read_price: 0.2, output_price: 10 },
  ...{ context_window: 100_000, cache_minimum: 1024, cache_step: 1, cache_lifetime: 300 },
};
const prices = [
  { model: "writes", ...terms, cache_write_price: 2.5 },
  { model: "steps", ...terms, cache_step: 128 },
  { model: "long-minimum", ...terms, cache_minimum: 4096 },
  { model: "small", ...terms, input_price: 0.1, context_window: 4000 },
  { model: "tiers", ...terms },
  { model: "tiers", ...terms, above_tokens: 2500, input_price: 4 },
  {
    model: "rising",
    ...terms,
    changes_on: "2027-01-01",
    next_input_price: 4,
    next_output_price: 10,
  },
  { model: "no-rules", ...terms, cache_lifetime: null },
];
const requests = [
  { request: "tools", tools: 20, model: "writes", part: "tool_definitions", tokens: 600 },
  { request: "tools", tools: 20, model: "writes", part: "framing", tokens: 10 },
];
const types = Object.fromEntries(
  [...counts, ...prices, ...requests]
    .flatMap(Object.entries)
    .filter(([, value]) => value !== null && typeof value !== "string")
    .map(([column, value]) => [column, typeof value === "number" ? "float" : "bool"]),
);
const language = (id, label, texts = { app: id }) => ({
  ...{ id, label, tag: id, codes: [id], names: [], parent: "", texts, excluded: {} },
});
const settings = {
  ...{ types, textIn: {}, added: {}, figures: [], baseline: "t", defaultLanguage: "hi" },
  defaultModels: ["writes"],
  sections: { planner: { priceList: "a list" }, languages: { translated: [] } },
  languages: [
    ...[language("en", "English"), language("hi", "Hindi"), language("th", "Thai")],
    language("ta", "Tamil", {}),
  ],
  corpora: [{ id: "app", label: "app", reference: "en" }],
  tokenizers: [{ id: "t", label: "T" }],
  models: [
    ...[...new Set(prices.map(({ model }) => model))].map((id) => ({
      ...{ id, label: id, tokenizer: "t", priced: true },
    })),
    { id: "new", label: "New", tokenizer: "", priced: true, missing_tokenizer: "next" },
  ],
};
load([
  ["settings.json", JSON.stringify(settings)],
  ...Object.entries({ languages: counts, prices, requests }).map(([name, table]) => [
    `${name}.csv`,
    writeCsv(table),
  ]),
]);

// A thousand requests of 1,000 words each, so that a cost is the price of a million English words.
const BASE = "requests=1000&system=0&input=1000&output=0&reasoning=0";

function plan(query) {
  const choices = new Map([BASE, query].flatMap((each) => [...parseUrl(`#plan?${each}`).choices]));
  return compute(planner.plan, choices);
}

function assertTotal(query, expected, column = "usd", model = undefined) {
  const total = plan(query).data.find(
    (row) => row.line === "Total" && (!model || row.model === model),
  );
  assert.ok(Math.abs(total[column] - expected) < 1e-6, `${query}: ${total[column]}`);
}

test("each language is priced at its share, beside English alone", () => {
  assertTotal("lang=hi,th", 2 * (0.5 * 2 + 0.5 * 3));
  assertTotal("lang=hi,th&share.hi=90", 2 * (0.9 * 2 + 0.1 * 3));
  assertTotal("lang=hi,th&share.hi=30&share.th=20", 2 * (0.3 * 2 + 0.2 * 3 + 0.5));
  assertTotal("lang=hi,th,en&share.hi=33.3&share.th=33.3&share.en=33.3", 2 * 2);
  assertTotal("lang=hi,th", 2, "reference_usd");
  assertTotal("lang=hi&output=100&reasoning=500", 2 * 2 + 10 * (0.2 + 0.5));
});

test("no total leaves out a language, or takes shares above 100%", () => {
  assert.match(plan("lang=hi,ta").title, /There is no Tamil/);
  assertTotal("lang=hi,ta&share.ta=0", 4);
  assert.match(plan("lang=hi,th&share.hi=70&share.th=50").title, /add up to 120%/);
  assert.match(plan("lang=hi&share.hi=x").title, /Correct “Hindi”/);
});

test("the system prompt stays in English unless it is translated", () => {
  const query = "lang=th&input=0&system=1000&caching=off";
  assertTotal(query, 2);
  assertTotal(`${query}&system-language=translated`, 6);
});

test("the cache follows each model's minimum, step and price of a write", () => {
  const busy = "input=0&system=2000&days=0.001&models="; // only the first request misses
  assertTotal(`${busy}writes`, (2000 * 2.5 + 999 * 2000 * 0.2) / 1e6);
  assertTotal(`${busy}steps`, (1920 * 2 + 999 * 1920 * 0.2 + 1000 * 80 * 2) / 1e6);
  assertTotal(`${busy}long-minimum`, 4);
  assertTotal(`${busy}no-rules`, 4);
});

test("tools are cached with the system prompt, and count towards the minimum", () => {
  const query = "input=0&system=500&days=0.001";
  assertTotal(query, 1);
  assertTotal(`${query}&tools=20`, (1100 * 2.5 + 999 * 1100 * 0.2 + 1000 * 10 * 2) / 1e6);
});

test("a cache expires between sparse requests, and each translation has its own", () => {
  const cost = (requests, tokens, perLifetime) => {
    const writes = 1 + (requests - 1) * Math.exp(-perLifetime);
    return (tokens * (writes * 2.5 + (requests - writes) * 0.2)) / 1e6;
  };
  const query = "lang=hi,th&input=0&system=2000&requests=288"; // one every five minutes
  assertTotal(query, cost(288, 2000, 1));
  const translated = `${query}&system-language=translated`;
  assertTotal(translated, cost(144, 4000, 0.5) + cost(144, 6000, 0.5));
  assertTotal(translated, cost(288, 2000, 1), "reference_usd");
});

test("each language's request has its own price tier", () => {
  assertTotal("lang=hi,th&models=tiers", 0.5 * 2 * 2 + 0.5 * 3 * 4);
});

test("a coming change is priced too", () => {
  assertTotal("models=rising", 8, "next_usd");
  assert.match(plan("models=rising").warnings.join(), /2027-01-01: input from \$2.00 to \$4.00/);
});

test("a model that one language's request doesn't fit comes last", () => {
  const { table, title } = plan("lang=hi,th&input=1500&models=small,new,tiers,writes");
  const names = tableText(table).rows.map(([name]) => name);
  assert.deepEqual(names, ["writes", "tiers", "New", "small"]);
  assert.match(title, /from \$7.50 on writes to \$15.00 on tiers/);
});

test("a typed price stays with its model when another is itemised", () => {
  const query = "models=writes,steps&input_price.writes=5&model=steps";
  assertTotal(query, 10, "usd", "writes");
  assertTotal(query, 4, "usd", "steps");
});

test("only ticked models are priced, and one without a tokenizer gives its line of config", () => {
  assert.equal(plan("models=&model=writes").title, "Choose a model");
  assert.equal(plan("models=steps&model=writes").table.rows.length, 1);
  const { data, warnings } = plan("models=new");
  assert.deepEqual(data, []);
  assert.match(warnings.join(), /tokenizers: \{next: true\}/);
});
