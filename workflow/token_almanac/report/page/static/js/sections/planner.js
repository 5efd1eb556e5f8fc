// The Planner section: the cost of a planned workload on each of the reader's models.
//
// planner/questions.js asks for the plan, planner/bills.js prices it, and this file shows the
// bills.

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
import { TOKEN_TYPES, priced, request } from "almanac/sections/planner/bills";
import { askEdits, askModel, askPlan } from "almanac/sections/planner/questions";
import { prices, sampling } from "almanac/sections/planner/references";
import { tableElement } from "almanac/tables";
import { dollars, element, listed, number, plural, times } from "almanac/text";
import { accuracyNotes, caveatFor, corpusBreakdown, typicalRecord } from "almanac/typical";

const amountOf = ({ usd, all }) => (Number.isFinite(usd) ? dollars(usd) : `${number(all)} tokens`);

/** Say which prices the reader typed, and which come from the price list. */
function priceSource({ model, tier }, typed) {
  const typedNames = typed.map((tokenType) => tokenType.replace("_", " "));
  const listedPrices =
    tier &&
    typed.length < Object.keys(TOKEN_TYPES).length &&
    `${typed.length ? "Other prices" : "Prices"} are from ${settings.sections.planner.priceList}${tier.above_tokens ? `; those of ${model.label} are for over ${number(tier.above_tokens)} input tokens` : ""}.`;
  return [
    typed.length &&
      `Typed in, not from a price list: the price of ${listed(typedNames)} on ${model.label}.`,
    listedPrices,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Build the table of one bill, line by line. */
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

/** Build the cell that says whether the request fits the model. */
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

function comparisonRow(bill, highestCost) {
  const { model, row, counted, total, range, window, limit, lacksOverhead } = bill;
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
      bar: total.usd / highestCost,
      colour: style(row.tokenizer).colour,
    },
    fitOf(bill),
    { text: number(bill.sent), row: total.from },
    number(window),
    number(limit),
  ];
}

/** Build the table of all the bills, cheapest first. Those that can't be ranked come last. */
function comparison(bills) {
  const isComparable = ({ counted, row, total, lacksOverhead }) =>
    counted && row.ranked && !lacksOverhead && Number.isFinite(total.usd);
  const highestCost = Math.max(...bills.map(({ total }) => total?.usd || 0));
  return {
    kind: "bills",
    header: ["Model", "Cost", "Fits", "Input a request", "Window", "Input limit"],
    rows: sorted(bills, (bill) => (isComparable(bill) ? bill.total.usd : Infinity)).map((bill) =>
      comparisonRow(bill, highestCost),
    ),
  };
}

/** Say how much text in the reader's language fits the usable tokens. */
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

function warningsOf(plan, itemisedBill, bills) {
  const { model, sent, answer, window, limit, usable, over } = itemisedBill;
  const named = (test) => listed(bills.filter(test).map((bill) => bill.model.label));
  const textOnly = named((bill) => bill.lacksOverhead);
  const extrapolated = named((bill) => bill.overhead.some((each) => each.extrapolated));
  const why = usable === limit ? "its input limit" : "its window, less what is kept for output";
  return [
    caveatFor(itemisedBill.row, plan.text.label),
    ...bills.map((bill) => guessNote(bill.model)),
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

const records = (plan) => (bill) =>
  [...bill.lines, bill.total].map((line) => ({
    line: line.label,
    usd: line.usd,
    tokens_per_request: line.each,
    tokens: line.all,
    usd_per_million_tokens: line.price,
    marks: marksOf(line.from),
    window: fitSentence(plan, bill),
    model: bill.model.id,
    context_window: bill.window,
    input_limit: bill.limit,
    fits: fitOf(bill).text ?? fitOf(bill),
    ...(line === bill.total && { usd_min: bill.range[0]?.usd, usd_max: bill.range[1]?.usd }),
    ...typicalRecord(bill.row),
  }));

/** Say why the itemised model has no bill, or return "" if it has one. */
function reasonForNoBill(view, { text, languages, corpus }, { model, row, counted }) {
  if (!text)
    return languages.length
      ? `There is no ${languages[0].label} in ${corpusName(corpus)}`
      : "Choose a language";
  const invalid = view.controls.filter(({ problem }) => problem).map(({ label }) => `“${label}”`);
  if (invalid.length) return `Correct ${listed(invalid)} to see the bill`;
  if (!tokenizerOf(model)) {
    view.warn("It doesn't have that model's tokenizer. Choose a stand-in for a rough guess.");
    return `This run can't count for ${model.label}`;
  }
  return counted
    ? ""
    : `${text.label} has no valid count on ${tokenizerName(tokenizerOf(model))}${marked("", row)}`;
}

/** Price the plan on each of the reader's models, and itemise one bill. */
function showPlan(view) {
  const plan = askPlan(view);
  view.below();
  const asked = request(plan, askModel(view, plan.models));
  const edits = askEdits(view, asked);
  const title = reasonForNoBill(view, plan, asked);
  if (title) return { title };

  const itemisedBill = priced(plan, asked, edits);
  const { model, row, total, range, over } = itemisedBill;
  const others = plan.models
    .filter(({ id }) => id !== model.id)
    .map((each) => request(plan, each))
    .map((each) => (each.counted ? priced(plan, each) : each));
  const bills = [itemisedBill, ...others];
  const fit = fitSentence(plan, itemisedBill);
  const spread = range.length ? ` (${range.map(amountOf).join(" to ")})` : "";
  return {
    title: `${plural(plan.requests, "request")} in ${plan.text.label} on ${model.label}: ${range.length ? "typically " : ""}${marked(amountOf(total), total.from)}${spread}${over ? ", but the request doesn't fit" : ""}`,
    showing: `${plan.text.label} takes ${marked(number(row.tokens / sizeOf(row).size, 3), row)} tokens for each ${plan.reference.label} ${plan.unit} of ${corpusName(plan.corpus)} on ${tokenizerName(row.tokenizer)}, a premium of ${marked(times(row.premium), row)}. ${priceSource(itemisedBill, edits.typed)}`,
    warnings: warningsOf(plan, itemisedBill, bills),
    table: comparison(bills),
    after: [
      ...corpusBreakdown("plan", row, model.label),
      element("h5", {}, `The bill on ${model.label}`),
      tableElement(itemised(itemisedBill)),
      ...(fit ? [element("p", { class: "answer" }, fit)] : []),
    ],
    detail: accuracyNotes(bills.map((bill) => tokenizerOf(bill.model))),
    data: [...others.filter(({ counted }) => counted), itemisedBill].flatMap(records(plan)),
  };
}

export default { plan: showPlan, prices, sampling };
