import { byRow } from "almanac/charts";
import { caveat, groups, isValid, rows, sorted } from "almanac/data";
import { textsOf } from "almanac/languages";
import { forget, get, offer, onChange, suggest } from "almanac/state";
import { element, number, plural, table, times } from "almanac/text";

const INPUTS = { input: "Input", cache_read: "Cached reads", cache_write: "Cache writes" };
const PRICES = ["input", "cache_read", "cache_write", "output"].map((lane) => `${lane}_price`);
const AMOUNTS = [...Object.keys(INPUTS), "output", "reasoning", "requests", "window", "reserve"];
const USUAL_WINDOW = 128000;

/** A field as a number, or NaN if it is empty or negative. */
const amount = (key) => (get(key).trim() !== "" && Number(get(key)) >= 0 ? Number(get(key)) : NaN);
const dollars = (value) => (Number.isFinite(value) ? `$${number(value, value > 0 && value < 0.1 ? 4 : 2)}` : "no price");
const warning = (text) => element("p", { class: "warning" }, text);
const control = (key) => document.querySelector(`[data-key="${key}"]`);

// One model's edited prices must not pass for another's.
onChange((key) => key === "model" && forget(...PRICES, "window", "stand-in"));

function suggestPrices(tiers, inputTokens) {
  const tier = tiers.findLast((row) => inputTokens > row.above_tokens) ?? tiers[0] ?? {};
  suggest("input_price", tier.input_price);
  suggest("output_price", tier.output_price);
  for (const lane of ["cache_read_price", "cache_write_price"]) suggest(lane, tier[lane] ?? get("input_price"));
  return tier;
}

function bill(tokens) {
  const lanes = [...Object.entries(INPUTS), ["output", "Output"], ["reasoning", "Reasoning"]].map(([lane, label]) => {
    const price = amount(`${lane === "reasoning" ? "output" : lane}_price`);
    const total = tokens[lane] * amount("requests");
    return { label, each: tokens[lane], total, price, cost: total ? (total * price) / 1e6 : 0 };
  });
  const sum = (key) => lanes.reduce((total, lane) => total + lane[key], 0);
  return table(["Line", "Cost", "Tokens a request", "Tokens in all", "$ per million"], [
    ...lanes.map((lane) => [lane.label, dollars(lane.cost), number(lane.each), number(lane.total), Number.isNaN(lane.price) ? "–" : String(lane.price)]),
    ["Total", dollars(sum("cost")), number(sum("each")), number(sum("total")), ""],
  ]);
}

function plan() {
  const corpus = get("plan-corpus");
  const texts = textsOf(corpus);
  const reference = texts.find((text) => text.language === text.reference);
  const language = offer("language", texts.map((text) => [text.language, text.label]), ["jpn", "ja", ...texts.filter((text) => text !== reference).map((text) => text.language)]);
  const [kind, name] = get("model").split(":");
  const tiers = kind === "model" ? sorted(rows("prices", { model: name }), (row) => row.above_tokens) : [];
  const own = kind === "model" ? tiers[0].tokenizer : name;
  const tokenizer = own || get("stand-in");
  const [size, unit] = reference.reference_words ? ["reference_words", "word"] : ["reference_chars", "character"];
  control("stand-in").closest("label").hidden = Boolean(own);
  document.querySelector("[data-unit]").textContent = `${reference.name} ${unit}s`;
  suggest("window", tiers[0]?.context_window ?? USUAL_WINDOW);
  suggestPrices(tiers, 0);

  if (!tokenizer) return { body: [warning(`This run doesn't have the tokenizer of ${name}, so it can't count for it. Choose a stand-in for a rough guess, or add the provider to the config.`)] };
  const [cell] = rows("languages", { corpus, language, tokenizer });
  if (!cell || !isValid(cell)) return { body: [warning(`No answer for this language on ${tokenizer}: ${cell ? caveat(cell) : "it was not counted"}.`)] };
  if (AMOUNTS.filter((key) => Number.isNaN(amount(key))).length) return { body: [warning("Give each amount as a number, zero or more.")] };

  const rate = cell.tokens / cell[size];
  const tokens = Object.fromEntries([...Object.keys(INPUTS), "output"].map((lane) => [lane, Math.round(amount(lane) * rate)]));
  tokens.reasoning = amount("reasoning");
  const sent = tokens.input + tokens.cache_read + tokens.cache_write;
  const tier = suggestPrices(tiers, sent);
  const usable = Math.max(0, amount("window") - amount("reserve"));
  const fits = (count) => plural(Math.floor((usable * cell[size]) / count), unit);
  const warnings = [
    !own && `A guess: ${tokenizer} stands in for the tokenizer of ${name}, which this run doesn't have.`,
    caveat(cell) && `${tokenizer}: ${caveat(cell)}.`,
    tiers.length && !tiers[0].context_window && `The price list gives no window for ${name}. Enter its own.`,
    sent > usable && `The request doesn't fit: it sends ${number(sent)} tokens, and ${number(usable)} are usable.`,
    tokens.output + tokens.reasoning > amount("reserve") && "The output and reasoning are more than the reserve.",
  ];
  return {
    showing: `${cell.name} on ${tokenizer}: ${number(rate, 3)} tokens for each ${reference.name} ${unit} in ${corpus}, a premium of ${times(cell.premium)}.`
      + (tier.above_tokens ? ` The prices are those above ${number(tier.above_tokens)} input tokens.` : ""),
    body: [
      ...warnings.filter(Boolean).map(warning),
      element("p", { class: "answer" }, `${plural(usable, "usable token")} hold what ${reference.name} says in `, element("strong", {}, fits(cell.tokens)),
        language === reference.language ? "." : `, if it is written in ${cell.name}. In ${reference.name} they hold ${fits(cell.reference_tokens)}.`),
      bill(tokens),
    ],
  };
}

function sampling(canvas) {
  const rules = sorted(groups(rows("sampling"), "rule").values(), ([first]) => (first.rule === "unchanged" ? -1 : first.probability));
  const data = [...groups(rules.flat(), "rank")].map(([rank, cells]) => ({
    type: "bar",
    orientation: "h",
    x: cells.map((cell) => cell.probability),
    y: cells.map((_, at) => at),
    text: cells.map((cell) => (cell.probability > (canvas.narrow ? 0.11 : 0.03) ? `${number(100 * cell.probability)}%` : "")),
    textposition: "inside", insidetextanchor: "middle", textangle: 0,
    textfont: { color: rank === 1 ? canvas.paper : canvas.ink },
    marker: { color: rank === 1 ? canvas.accent : canvas.rule, line: { color: canvas.paper, width: 2 } },
    hovertext: cells.map((cell) => `Token ${rank}: ${number(cell.probability, 3)}`),
    hoverinfo: "text",
  }));
  return {
    showing: "The chance of each candidate token under each rule, the likeliest first.",
    plot: byRow(canvas, rules.map(([first]) => first.rule), data, { x: { title: "Probability", tickformat: ".0%", range: [0, 1], showgrid: false }, barmode: "stack", step: 32 }),
  };
}

export default { plan, sampling };
