// The planner's controls. The plan applies to every model. Prices and limits apply to one.

import { everyTokenizer } from "almanac/counts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { sizeOf } from "almanac/money";
import { isTypical, modelOf, referenceOf, tokenizerName } from "almanac/names";
import { TOKEN_TYPES, listPrices, overheads } from "almanac/sections/planner/bills";
import { plural } from "almanac/text";

const DEFAULT_WORDS = { input: 1000, cache_read: 2000, cache_write: 0, output: 300 };
const DEFAULT_WINDOW = 128000;

/** The choices to clear when another model is itemised, so that its edits don't carry over. */
const PER_MODEL_KEYS = [
  ...Object.keys(TOKEN_TYPES).map((tokenType) => `${tokenType}_price`),
  "window",
  "input_limit",
  "stand-in",
];

function askTools(view) {
  const options = sorted(distinct(overheads(), "tools"), Number).map((count) => [
    count,
    count ? `Framing and ${plural(count, "tool")}` : "One message's framing",
  ]);
  if (!options.length) return "";
  return view.menu("tools", "Add to each request", [["", "Nothing"], ...options], "");
}

/** Ask for the language, the models, and the size and number of the requests. */
export function askPlan(view) {
  const languages = view.languages();
  const corpus = view.corpus(undefined, { typical: true });
  const [text] = view.texts(corpus, languages.slice(0, 1));
  const reference = referenceOf(corpus);
  const tools = askTools(view);
  const models = view.models();
  const unit = isTypical(corpus) ? "word" : sizeOf(rows("languages", { corpus })[0]).unit;
  view.group(`Each request, in ${reference.label} ${unit}s`);
  const count = (key, label, preset) => view.amount(key, label, preset, { whole: true });
  const words = Object.fromEntries(
    Object.entries(TOKEN_TYPES).map(([tokenType, label]) => [
      tokenType,
      count(tokenType, label, DEFAULT_WORDS[tokenType]),
    ]),
  );
  const reasoning = count("reasoning", "Reasoning, in tokens", 500);
  const reserve = count("reserve", "Tokens kept for output", 8000);
  const requests = count("requests", "Number of requests", 10000);
  return {
    languages,
    corpus,
    text,
    reference,
    tools,
    models,
    unit,
    words,
    reasoning,
    reserve,
    requests,
  };
}

/** Ask which model's bill to itemise, and for a fallback tokenizer if it needs one. */
export function askModel(view, chosen) {
  const options = settings.models.map(({ id, label, maker, priced, tokenizer }) =>
    priced ? [id, label, maker] : [id, tokenizerName(tokenizer), "Tokenizers, with no price"],
  );
  const also = Object.fromEntries(PER_MODEL_KEYS.map((key) => [key, null]));
  const model = modelOf(
    view.menu(
      "model",
      "Itemise the bill of",
      options,
      chosen.map(({ id }) => id),
      { also },
    ),
  );
  if (model.tokenizer) return model;
  const fallbacks = [["", "None"], ...everyTokenizer().map((id) => [id, tokenizerName(id)])];
  const fallback = view.menu("stand-in", "Stand-in tokenizer", fallbacks, model.stand_in, {
    also: { model: model.id },
  });
  return { ...model, stand_in: fallback };
}

/** Ask for that model's prices and limits, and return them as the `edits` of `priced`. */
export function askEdits(view, { model, tier }) {
  const options = { optional: true, also: { model: model.id } };
  const known = (value) => (Number.isFinite(value) ? value : "");
  view.group(`${model.label}, in dollars per million tokens`);
  const labels = {
    input: "Input",
    cache_read: "Cached read",
    cache_write: "Cache write",
    output: "Output",
  };
  const typed = {};
  for (const [tokenType, label] of Object.entries(labels)) {
    const key = `${tokenType}_price`;
    const price = view.amount(key, label, known(listPrices(tier, typed.input)[tokenType]), options);
    if (view.get(key) !== undefined) typed[tokenType] = price;
  }
  view.group(`${model.label}, in tokens`);
  const size = (key, label, preset) => view.amount(key, label, preset, { ...options, whole: true });
  const window = size("window", "Window", model.priced ? tier.context_window : DEFAULT_WINDOW);
  const limit = size("input_limit", "Input limit, if lower", tier?.input_limit);
  return {
    typed: Object.keys(typed),
    pricesAt: (each) => ({ ...listPrices(each, typed.input), ...typed }),
    window,
    limit: Number.isNaN(limit) ? null : limit,
  };
}
