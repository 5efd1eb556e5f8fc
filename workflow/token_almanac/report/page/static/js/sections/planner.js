// The planner: a request described in the reference's words, as a bill on each of the reader's models.

import { settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { sizeOf } from "almanac/money";
import {
  corpusName,
  guessNote,
  style,
  tokenizerName,
  tokenizerOf,
  tokenizerTitle,
} from "almanac/names";
import { LANES, priced, request } from "almanac/sections/planner/bills";
import { askEdits, askModel, askPlan } from "almanac/sections/planner/questions";
import { prices, sampling } from "almanac/sections/planner/references";
import { tableElement } from "almanac/tables";
import { dollars, element, listed, number, plural, times } from "almanac/text";
import { accuracyNotes, doubtAbout, kindsBehind, typicalRecord } from "almanac/typical";

const amountOf = ({ usd, all }) => (Number.isFinite(usd) ? dollars(usd) : `${number(all)} tokens`);

function priceSource({ model, tier }, typed) {
  const lanes = typed.map((lane) => lane.replace("_", " "));
  const listedPrices =
    tier &&
    typed.length < Object.keys(LANES).length &&
    `${typed.length ? "Other prices" : "Prices"} are from ${settings.sections.planner.priceList}${tier.above_tokens ? `; those of ${model.label} are for over ${number(tier.above_tokens)} input tokens` : ""}.`;
  return [
    typed.length &&
      `Typed in, not from a price list: the price of ${listed(lanes)} on ${model.label}.`,
    listedPrices,
  ]
    .filter(Boolean)
    .join(" ");
}

function itemised({ lines, total }) {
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
    kind: "itemised",
  };
}

function fitOf({ over, mayNotFit, window, limit }) {
  if (over)
    return {
      text: "no",
      note: over === "window" ? "over the window" : "too much input",
      strong: true,
    };
  if (mayNotFit) return { text: "not always", strong: true };
  return Number.isNaN(window) && !limit ? "unknown" : "yes";
}

function comparisonRow(made, dearest) {
  const { model, row, counted, total, range, window, limit, lacksOverhead } = made;
  const name = {
    text: model.label,
    note: row?.guess && `guessed on ${tokenizerTitle(row.tokenizer)}`,
  };
  if (!counted) return [name, { text: row ? "no count" : "can't be counted", row }, "", "", "", ""];
  const estimate = total.from.some((each) => each.estimate);
  const spread = range.length && marked(range.map(amountOf).join("–"), { estimate });
  return [
    name,
    {
      text: amountOf(total),
      note: [spread, lacksOverhead && "text only"].filter(Boolean).join(", "),
      row: total.from,
      strong: true,
      bar: total.usd / dearest,
      colour: style(row.tokenizer).colour,
    },
    fitOf(made),
    { text: number(made.sent), row: total.from },
    number(window),
    number(limit),
  ];
}

/** The cheapest first. A bill that may not be named the cheapest comes after them, in the reader's order. */
function comparison(bills) {
  const contends = ({ counted, row, total, lacksOverhead }) =>
    counted && row.ranked && !lacksOverhead && Number.isFinite(total.usd);
  const dearest = Math.max(...bills.map(({ total }) => total?.usd || 0));
  return {
    kind: "bills",
    header: ["Model", "Cost", "Fits", "Input a request", "Window", "Input limit"],
    rows: sorted(bills, (made) => (contends(made) ? made.total.usd : Infinity)).map((made) =>
      comparisonRow(made, dearest),
    ),
  };
}

/** How much of the reader's language the usable tokens hold. */
function fitSentence({ text, reference, unit }, { row, usable }) {
  if (!Number.isFinite(usable)) return "";
  const holds = (count) =>
    marked(plural(Math.floor((usable * sizeOf(row).size) / count), unit), row);
  return (
    `${plural(usable, "usable token")} hold what ${reference.label} says in ${holds(row.tokens)}` +
    (text.code === reference.code
      ? "."
      : `, if it is written in ${text.label}. In ${reference.label} they hold ${holds(row.reference_tokens)}.`)
  );
}

function warningsOf(plan, own, bills) {
  const { model, sent, answer, window, limit, usable, over } = own;
  const named = (test) => listed(bills.filter(test).map((made) => made.model.label));
  const textOnly = named((made) => made.lacksOverhead);
  const extrapolated = named((made) => made.overhead.some((each) => each.extrapolated));
  const why = usable === limit ? "its input limit" : "its window, less what is kept for output";
  return [
    doubtAbout(own.row, plan.text.label),
    ...bills.map((made) => guessNote(made.model)),
    textOnly &&
      `This run has no count of framing and tools for ${textOnly}, so there the bill is for the text only.`,
    extrapolated &&
      `The framing and tools are extrapolated on ${extrapolated}: no recorded bill is like this request, so their error is unknown.`,
    Number.isNaN(window) &&
      `No window is given for ${model.label}. Enter its own to see what fits.`,
    over === "window" &&
      `The request doesn't fit ${model.label}: with its output and reasoning it takes ${number(sent + answer)} tokens, and the window is ${number(window)}.`,
    over === "input" &&
      `The request doesn't fit ${model.label}: it sends ${number(sent)} tokens, and ${number(usable)} are usable, which is ${why}.`,
    answer > plan.reserve && "The output and reasoning are more than is kept for them.",
  ];
}

const records = (plan) => (made) =>
  [...made.lines, made.total].map((line) => ({
    line: line.label,
    usd: line.usd,
    tokens_per_request: line.each,
    tokens: line.all,
    usd_per_million_tokens: line.price,
    marks: marksOf(line.from),
    window: fitSentence(plan, made),
    model: made.model.id,
    context_window: made.window,
    input_limit: made.limit,
    fits: fitOf(made).text ?? fitOf(made),
    ...(line === made.total && { usd_min: made.range[0]?.usd, usd_max: made.range[1]?.usd }),
    ...typicalRecord(made.row),
  }));

/** Why the itemised model has no bill, if it has none. */
function obstacle(view, { text, languages, corpus }, { model, row, counted }) {
  if (!text)
    return languages.length
      ? `There is no ${languages[0].label} in ${corpusName(corpus)}`
      : "Choose a language";
  const wrong = view.controls.filter(({ problem }) => problem).map(({ label }) => `“${label}”`);
  if (wrong.length) return `Correct ${listed(wrong)} to see the bill`;
  if (!tokenizerOf(model)) {
    view.warn("It doesn't have that model's tokenizer. Choose a stand-in for a rough guess.");
    return `This run can't count for ${model.label}`;
  }
  return counted
    ? ""
    : `${text.label} has no valid count on ${tokenizerName(tokenizerOf(model))}${marked("", row)}`;
}

function draw(view) {
  const plan = askPlan(view);
  view.below();
  const asked = request(plan, askModel(view, plan.models));
  const edits = askEdits(view, asked);
  const title = obstacle(view, plan, asked);
  if (title) return { title };

  const own = priced(plan, asked, edits);
  const { model, row, total, range, over } = own;
  const others = plan.models
    .filter(({ id }) => id !== model.id)
    .map((each) => request(plan, each))
    .map((each) => (each.counted ? priced(plan, each) : each));
  const bills = [own, ...others];
  const fit = fitSentence(plan, own);
  const spread = range.length ? ` (${range.map(amountOf).join(" to ")})` : "";
  return {
    title: `${plural(plan.requests, "request")} in ${plan.text.label} on ${model.label}: ${range.length ? "typically " : ""}${marked(amountOf(total), total.from)}${spread}${over ? ", but the request doesn't fit" : ""}`,
    showing: `${plan.text.label} takes ${marked(number(row.tokens / sizeOf(row).size, 3), row)} tokens for each ${plan.reference.label} ${plan.unit} of ${corpusName(plan.corpus)} on ${tokenizerName(row.tokenizer)}, a premium of ${marked(times(row.premium), row)}. ${priceSource(own, edits.typed)}`,
    warnings: warningsOf(plan, own, bills),
    table: comparison(bills),
    after: [
      ...kindsBehind("plan", row, model.label),
      element("h5", {}, `The bill on ${model.label}`),
      tableElement(itemised(own)),
      ...(fit ? [element("p", { class: "answer" }, fit)] : []),
    ],
    detail: accuracyNotes(bills.map((made) => tokenizerOf(made.model))),
    data: [...others.filter(({ counted }) => counted), own].flatMap(records(plan)),
  };
}

export default { plan: draw, prices, sampling };
