// The figure of the reader's text: its tokens and price on each model, and its tokens in colour.

import { rows, settings } from "almanac/data";
import { forModel, marked, marksOf } from "almanac/marks";
import { inputCost, inputWindow, priceNotes } from "almanac/money";
import { missingNote, style, tokenizerName, tokenizerOf, tokenizerTitle } from "almanac/names";
import { dollars, element, number, percent, plural } from "almanac/text";
import { coloured, command, marksRow, licenceLinks } from "almanac/your-text/elements";

const UNKNOWN = { why: "this run doesn't have its tokenizer" };

/** Collect what the table shows for one model. `tokens` is NaN until it has been counted. */
function lineOf(model, results) {
  const tiers = model.priced ? rows("prices", { model: model.id }) : [];
  const tokenizer = tokenizerOf(model);
  const isGuess = !model.tokenizer && tokenizer; // counted on a fallback tokenizer
  const count = tokenizer ? results.count(tokenizer) : UNKNOWN;
  const tokens = count?.tokens ?? NaN;
  const row = isGuess ? forModel(marksRow(count), model) : marksRow(count);
  return {
    model,
    tokenizer,
    isGuess,
    count,
    tokens,
    row,
    usd: inputCost(tiers, tokens),
    window: inputWindow(tiers),
    isInputLimit: inputWindow(tiers) !== tiers[0]?.context_window,
  };
}

function windowShareCell({ tokens, window, isInputLimit, row }) {
  if (!window) return "not listed";
  const share = tokens / window;
  const digits = share > 0 ? Math.max(1, -1 - Math.floor(Math.log10(share))) : 0; // 2 significant digits
  return {
    text: percent(share, digits),
    row,
    note: `of ${isInputLimit ? "its input limit, " : ""}${number(window)} tokens${share > 1 ? ": doesn't fit" : ""}`,
    strong: share > 1,
  };
}

function cells(line, maxTokens) {
  const { model, tokenizer, isGuess, count, tokens, row, usd } = line;
  const name = {
    text: model.label,
    note: isGuess ? `a guess, on ${tokenizerName(tokenizer)}` : tokenizer,
  };
  if (Number.isNaN(tokens)) return [name, count ? "not counted here" : "counting…", "", ""];
  const price = Number.isNaN(usd)
    ? "no price"
    : { text: dollars(usd), row, note: `${marked(dollars(1000 * usd), row)} for 1,000 requests` };
  const bar = { bar: tokens / (maxTokens || 1), colour: style(tokenizer).colour };
  return [name, { text: number(tokens), row, ...bar }, price, windowShareCell(line)];
}

function title(lines, counted) {
  if (lines.some(({ count }) => !count)) return "Counting your text…";
  if (!counted.length)
    return lines.length
      ? "Your text can't be counted here on these models"
      : "Choose a model to count your text on";
  // Only counts with no mark are ranked. If there is none, report the first count.
  const ranked = counted
    .filter(({ row }) => !marksOf(row).length)
    .sort((a, b) => a.tokens - b.tokens);
  const least = ranked[0] ?? counted[0];
  const most = ranked.at(-1) ?? least;
  const start = `Your text is ${marked(plural(least.tokens, "token"), least.row)} on ${least.model.label}`;
  return most.tokens === least.tokens
    ? start
    : `${start}, and ${plural(most.tokens, "token")} on ${most.model.label}`;
}

/** List the models that can't be counted here, each with the reason and the command to use. */
function uncountedList(lines, listing) {
  const items = lines
    .filter(({ count }) => count?.why)
    .map(({ model, tokenizer, isGuess, count }) => {
      const estimate = isGuess || rows("tokenizers", { tokenizer })[0]?.estimate;
      // Name the model if the command knows it, since it then prints the price too.
      const name = tokenizer && !listing?.models?.includes(model.id) ? tokenizer : model.id;
      return element(
        "li",
        {},
        element("strong", {}, model.label),
        `: ${count.why}. `,
        `To ${estimate ? "estimate" : "count"} it: `,
        command("count", name),
      );
    });
  return items.length > 0 && element("ul", { class: "your-commands" }, ...items);
}

function inColour(view, tokenizer, results) {
  const count = results.count(tokenizer);
  if (count?.why)
    return element(
      "p",
      { class: "warning" },
      `${tokenizerTitle(tokenizer)}: ${count.why}. `,
      command("count", tokenizer),
    );
  return (
    count &&
    coloured(
      view,
      "text",
      `${marked(plural(count.tokens, "token"), marksRow(count))} on ${tokenizerName(tokenizer)}`,
      count,
    )
  );
}

/** If the text holds JSON, offer a button that opens the figure of formats. */
function linkToFormats(results) {
  const anchor = document.querySelector("#your-json summary");
  const link = element("button", { type: "button" }, "Find its cheapest format");
  link.addEventListener("click", () => {
    if (!anchor.parentElement.open) anchor.click();
    anchor.scrollIntoView();
  });
  const { forms, fenced } = results.renderings() ?? {};
  return forms && element("p", {}, fenced ? "This holds JSON. " : "This is JSON. ", link);
}

function csvRecord({ model, tokenizer, count, tokens, usd, window, row }) {
  const orNull = (value) => (Number.isFinite(value) ? value : null);
  return {
    model: model.label,
    tokenizer: tokenizer || "",
    tokens: orNull(tokens),
    input_usd: orNull(usd),
    input_window_tokens: orNull(window),
    window_share: orNull(tokens / window),
    marks: marksOf(row),
    not_counted_because: count ? (count.why ?? "") : "it was still being counted",
  };
}

/** Render the figure. `offered` lists the tokenizers whose vocabularies the page can load. */
export function draw(view, { results, listing, offered }) {
  const models = view.models();
  if (!results.text)
    return {
      title: "Paste a text above to see its tokens, its price and its share of the context window",
    };
  const lines = models.map((model) => lineOf(model, results));
  const preferred = [...models.map(tokenizerOf), settings.baseline];
  const colourOn = offered.length
    ? view.menu(
        "coloured",
        "Show the tokens of",
        offered.map((id) => [id, tokenizerName(id)]),
        preferred,
      )
    : null;
  const counted = lines.filter(({ tokens }) => !Number.isNaN(tokens));
  const maxTokens = Math.max(...counted.map(({ tokens }) => tokens));
  const used = [...new Set([...counted.map(({ tokenizer }) => tokenizer), colourOn])];
  const date = rows("prices")[0]?.date;
  return {
    title: title(lines, counted),
    showing: `${plural(results.characters, "character")}, counted without the message overhead that an API adds.${date ? ` Prices are for uncached input, in US dollars on ${date}.` : ""}`,
    warnings: [
      ...models.map(missingNote),
      ...priceNotes(models),
      results.text.includes("\0") &&
        "The text has NUL characters, so it may be binary or UTF-16. They are counted as text.",
    ],
    table: lines.length
      ? {
          header: ["Model", "Tokens", "Price of one request", "Share of the context window"],
          rows: lines.map((line) => cells(line, maxTokens)),
        }
      : undefined,
    detail: [
      uncountedList(lines, listing),
      linkToFormats(results),
      colourOn && inColour(view, colourOn, results),
      licenceLinks(listing, used),
    ].filter(Boolean),
    data: lines.map(csvRecord),
  };
}
