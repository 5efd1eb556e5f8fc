// The planner: a request described in the reference's words, as a bill and a share of the window.

import { countOf, everyTokenizer } from "almanac/counts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { referenceOf } from "almanac/languages";
import { isValid, marked, marksOf } from "almanac/marks";
import { SENT, bill, room, sizeOf, tierFor } from "almanac/money";
import { corpusName, modelOf, tokenizerName } from "almanac/names";
import { prices, sampling } from "almanac/sections/planner/references";
import { dollars, element, listed, number, plural, times } from "almanac/text";

const LANES = {
  input: "New input",
  cache_read: "Cached reads",
  cache_write: "Cache writes",
  output: "Output",
};
const USUAL_WORDS = { input: 1000, cache_read: 2000, cache_write: 0, output: 300 };
const USUAL_WINDOW = 128000;
// One model's edited figures must not pass for another's.
const OF_ONE_MODEL = [
  ...Object.keys(LANES).map((lane) => `${lane}_price`),
  "window",
  "stand-in",
  "tools",
];

function askModel(view) {
  const options = settings.models.map(({ id, label, maker, priced, tokenizer }) =>
    priced ? [id, label, maker] : [id, tokenizerName(tokenizer), "Tokenizers, with no price"],
  );
  const model = modelOf(
    view.menu(
      "model",
      "Model",
      options,
      view.chosenModels().map(({ id }) => id),
      { also: Object.fromEntries(OF_ONE_MODEL.map((key) => [key, null])) },
    ),
  );
  const tiers = model.priced
    ? sorted(rows("prices", { model: model.id }), (row) => row.above_tokens)
    : [];
  const standIns = [["", "None"], ...everyTokenizer().map((id) => [id, tokenizerName(id)])];
  const tokenizer =
    model.tokenizer ||
    view.menu("stand-in", "Stand-in tokenizer", standIns, tiers[0].stand_in, {
      also: { model: model.id },
    });
  return { model, tiers, tokenizer };
}

/** The rows of requests.csv that a request adds to its text. */
function askOverhead(view, model) {
  const own = rows("requests", { model: model.id }).filter(
    ({ request, part }) =>
      ["message", "tools"].includes(request) && ["framing", "tool_definitions"].includes(part),
  );
  if (!own.length) return [];
  const options = sorted(distinct(own, "tools"), Number).map((count) => [
    count,
    count ? `Framing and ${plural(count, "tool")}` : "One message's framing",
  ]);
  const tools = view.menu("tools", "Add to each request", [["", "Nothing"], ...options], "", {
    also: { model: model.id },
  });
  return own.filter((row) => String(row.tools) === tools);
}

function askPrices(view, tier, also) {
  const price = (lane, label, preset) =>
    view.amount(`${lane}_price`, label, preset, { optional: true, also });
  const input = price("input", "Input", tier?.input_price);
  const orInput = (lane) => tier?.[`${lane}_price`] ?? (Number.isNaN(input) ? "" : input);
  return {
    input,
    cache_read: price("cache_read", "Cached read", orInput("cache_read")),
    cache_write: price("cache_write", "Cache write", orInput("cache_write")),
    output: price("output", "Output", tier?.output_price),
  };
}

function priceSource(view, tier) {
  const typed = Object.keys(LANES)
    .filter((lane) => view.get(`${lane}_price`) !== undefined)
    .map((lane) => lane.replace("_", " "));
  const listedPrices =
    tier &&
    typed.length < Object.keys(LANES).length &&
    `${typed.length ? "Other prices" : "Prices"} are from ${settings.sections.planner.priceList}${tier.above_tokens ? `, for over ${number(tier.above_tokens)} input tokens` : ""}.`;
  return [
    typed.length && `Typed in, not from a price list: the price of ${listed(typed)}.`,
    listedPrices,
  ]
    .filter(Boolean)
    .join(" ");
}

function billTable({ lines, total }) {
  const cells = ({ label, each, all, usd, price, from }) => [
    label,
    { text: dollars(usd), row: from },
    { text: number(each), row: from },
    { text: number(all), row: from },
    Number.isFinite(price) ? String(price) : "",
  ];
  return {
    header: ["Line", "Cost", "Tokens a request", "Tokens in all", "$ per million"],
    rows: [...lines, total].map(cells),
    total: true,
  };
}

function plan(view) {
  const languages = view.languages();
  const corpus = view.corpus();
  const [text] = view.texts(corpus, languages.slice(0, 1));
  const reference = referenceOf(corpus);
  const { model, tiers, tokenizer } = askModel(view);
  const overhead = askOverhead(view, model);
  const also = { model: model.id };
  const row = text && countOf(corpus, text.code, tokenizer);
  const { size, unit } = sizeOf(row ?? rows("languages", { corpus })[0]);

  view.group(`Each request, in ${reference.label} ${unit}s`);
  const words = Object.entries(LANES).map(([lane, label]) => [
    lane,
    view.amount(lane, label, USUAL_WORDS[lane]),
  ]);
  const reasoning = view.amount("reasoning", "Reasoning, in tokens", 500, { whole: true });
  const requests = view.amount("requests", "Number of requests", 10000, { whole: true });
  const tokens = Object.fromEntries(
    words.map(([lane, amount]) => [lane, Math.round((amount * row?.tokens) / size)]),
  );
  const added = overhead.reduce((sum, each) => sum + each.tokens, 0);
  const sent = SENT.reduce((sum, lane) => sum + tokens[lane], added);
  const tier = tierFor(tiers, sent);
  view.below();
  view.group("Dollars per million tokens");
  const price = askPrices(view, tier, also);
  view.group("Tokens");
  const window = view.amount(
    "window",
    "Window",
    model.priced ? tier.context_window : USUAL_WINDOW,
    { whole: true, optional: true, also },
  );
  const reserve = view.amount("reserve", "Reserved for output", 8000, { whole: true });

  if (!text)
    return {
      title: languages.length
        ? `There is no ${languages[0].label} in ${corpusName(corpus)}`
        : "Choose a language",
    };
  if (!tokenizer)
    return {
      title: `This run can't count for ${model.label}`,
      warnings: ["It doesn't have that model's tokenizer. Choose a stand-in for a rough guess."],
    };
  if (!isValid(row) || !row.tokens)
    return {
      title: `${text.label} has no valid count on ${tokenizerName(tokenizer)}${marked("", row)}`,
    };
  const wrong = view.controls.filter(({ problem }) => problem).map(({ label }) => `“${label}”`);
  if (wrong.length) return { title: `Correct ${listed(wrong)} to see the bill` };

  const counted = [row, { estimate: !model.tokenizer }];
  const { lines, total } = bill(
    [
      ...Object.entries(LANES).map(([lane, label]) => ({
        label,
        each: tokens[lane],
        price: price[lane],
        from: counted,
      })),
      { label: "Reasoning", each: reasoning, price: price.output, from: [] },
      ...(added
        ? [{ label: "Framing and tools", each: added, price: price.input, from: overhead }]
        : []),
    ],
    requests,
  );
  Object.assign(total, { label: "Total", from: [...counted, ...overhead] });
  const answer = tokens.output + reasoning;
  const { usable, over } = room({
    window,
    reserve,
    limit: view.get("window") === undefined ? tier?.input_limit : null,
    sent,
    answer,
  });
  const holds = (count) => marked(plural(Math.floor((usable * size) / count), unit), counted);
  const sum = Number.isFinite(total.usd) ? dollars(total.usd) : `${number(total.all)} tokens`;
  const fit = Number.isNaN(window)
    ? ""
    : `${plural(usable, "usable token")} hold what ${reference.label} says in ${holds(row.tokens)}` +
      (text.code === reference.code
        ? "."
        : `, if it is written in ${text.label}. In ${reference.label} they hold ${holds(row.reference_tokens)}.`);
  return {
    title: `${plural(requests, "request")} in ${text.label} on ${model.label}: ${marked(sum, total.from)}${over ? ", but the request doesn't fit" : ""}`,
    showing: `${text.label} takes ${marked(number(row.tokens / size, 3), counted)} tokens for each ${reference.label} ${unit} of ${corpusName(corpus)} on ${tokenizerName(tokenizer)}, a premium of ${marked(times(row.premium), counted)}. ${priceSource(view, tier)}`,
    warnings: [
      !model.tokenizer &&
        `A guess: ${tokenizerName(tokenizer)} stands in for the tokenizer of ${model.label}, which this run doesn't have.`,
      overhead.some((each) => each.extrapolated) &&
        "The framing and tools are extrapolated: no recorded bill is like this request, so their error is unknown.",
      Number.isNaN(window) &&
        `No window is given for ${model.label}. Enter its own to see what fits.`,
      over === "window" &&
        `The request doesn't fit: with its output and reasoning it takes ${number(sent + answer)} tokens, and the window is ${number(window)}.`,
      over === "input" &&
        `The request doesn't fit: it sends ${number(sent)} tokens, and ${number(usable)} are usable.`,
      answer > reserve && "The output and reasoning are more than is reserved for them.",
    ],
    body: fit ? [element("p", { class: "answer" }, fit)] : [],
    table: billTable({ lines, total }),
    data: [...lines, total].map((line) => ({
      line: line.label,
      usd: line.usd,
      tokens_per_request: line.each,
      tokens: line.all,
      usd_per_million_tokens: line.price,
      marks: marksOf(line.from),
      window: fit,
    })),
  };
}

export default { plan, prices, sampling };
