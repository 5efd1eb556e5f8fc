// The planner's controls. The plan is the same for every model; prices and limits are one model's.

import { everyTokenizer } from "almanac/counts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { referenceOf } from "almanac/languages";
import { sizeOf } from "almanac/money";
import { isTypical, modelOf, tokenizerName } from "almanac/names";
import { LANES, listPrices, overheads } from "almanac/sections/planner/bills";
import { plural } from "almanac/text";

const USUAL_WORDS = { input: 1000, cache_read: 2000, cache_write: 0, output: 300 };
const USUAL_WINDOW = 128000;
// One model's edited figures must not pass for another's.
const OF_ONE_MODEL = [
  ...Object.keys(LANES).map((lane) => `${lane}_price`),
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
    Object.entries(LANES).map(([lane, label]) => [lane, count(lane, label, USUAL_WORDS[lane])]),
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

/** The model whose bill is itemised, with the stand-in that the reader chose if it needs one. */
export function askModel(view, chosen) {
  const options = settings.models.map(({ id, label, maker, priced, tokenizer }) =>
    priced ? [id, label, maker] : [id, tokenizerName(tokenizer), "Tokenizers, with no price"],
  );
  const also = Object.fromEntries(OF_ONE_MODEL.map((key) => [key, null]));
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
  const standIns = [["", "None"], ...everyTokenizer().map((id) => [id, tokenizerName(id)])];
  const standIn = view.menu("stand-in", "Stand-in tokenizer", standIns, model.stand_in, {
    also: { model: model.id },
  });
  return { ...model, stand_in: standIn };
}

/** That model's prices and limits, as `priced` takes them. */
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
  for (const [lane, label] of Object.entries(labels)) {
    const key = `${lane}_price`;
    const price = view.amount(key, label, known(listPrices(tier, typed.input)[lane]), options);
    if (view.get(key) !== undefined) typed[lane] = price;
  }
  view.group(`${model.label}, in tokens`);
  const size = (key, label, preset) => view.amount(key, label, preset, { ...options, whole: true });
  const window = size("window", "Window", model.priced ? tier.context_window : USUAL_WINDOW);
  const limit = size("input_limit", "Input limit, if lower", tier?.input_limit);
  return {
    typed: Object.keys(typed),
    pricesAt: (each) => ({ ...listPrices(each, typed.input), ...typed }),
    window,
    limit: Number.isNaN(limit) ? null : limit,
  };
}
