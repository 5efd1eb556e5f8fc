// The reader's text on each of their models, and in colour on one.

import { rows, settings } from "almanac/data";
import { forModel, marked, marksOf } from "almanac/marks";
import { inputCost, inputWindow } from "almanac/money";
import { style, tokenizerName, tokenizerOf, tokenizerTitle } from "almanac/names";
import { dollars, element, number, percent, plural } from "almanac/text";
import { coloured, command, marksRow, notices } from "almanac/your-text/parts";

const UNKNOWN = { why: "this run doesn't have its tokenizer" };

function lineOf(model, results) {
  const tiers = model.priced ? rows("prices", { model: model.id }) : [];
  const tokenizer = tokenizerOf(model);
  const standIn = !model.tokenizer && tokenizer;
  const count = tokenizer ? results.count(tokenizer) : UNKNOWN;
  const tokens = count?.tokens ?? NaN;
  const row = standIn ? forModel(marksRow(count), model) : marksRow(count);
  return {
    model,
    tokenizer,
    standIn,
    count,
    tokens,
    row,
    usd: inputCost(tiers, tokens),
    window: inputWindow(tiers),
    isLimit: inputWindow(tiers) !== tiers[0]?.context_window,
  };
}

function share({ tokens, window, isLimit, row }) {
  if (!window) return "not listed";
  const part = tokens / window;
  const digits = part > 0 ? Math.max(1, -1 - Math.floor(Math.log10(part))) : 0; // to show two
  return {
    text: percent(part, digits),
    row,
    note: `of ${isLimit ? "its input limit, " : ""}${number(window)}${part > 1 ? ": doesn't fit" : ""}`,
    strong: part > 1,
  };
}

function cells(line, most) {
  const { model, tokenizer, standIn, count, tokens, row, usd } = line;
  const name = {
    text: model.label,
    note: standIn ? `a guess, on ${tokenizerName(tokenizer)}` : tokenizer,
  };
  if (Number.isNaN(tokens)) return [name, count ? "not counted here" : "counting…", "", ""];
  const price = Number.isNaN(usd)
    ? "no price"
    : { text: dollars(usd), row, note: `${marked(dollars(1000 * usd), row)} for 1,000` };
  const bar = { bar: tokens / (most || 1), colour: style(tokenizer).colour };
  return [name, { text: number(tokens), row, ...bar }, price, share(line)];
}

function title(lines, counted) {
  if (lines.some(({ count }) => !count)) return "Counting your text…";
  if (!counted.length)
    return lines.length
      ? "Your text can't be counted here on these models"
      : "Choose a model to count your text on";
  const contenders = counted
    .filter(({ row }) => !marksOf(row).length)
    .sort((a, b) => a.tokens - b.tokens);
  const [least = counted[0], most = least] = [contenders[0], contenders.at(-1)];
  const start = `Your text is ${marked(plural(least.tokens, "token"), least.row)} on ${least.model.label}`;
  return most.tokens === least.tokens
    ? start
    : `${start}, and ${number(most.tokens)} on ${most.model.label}`;
}

function uncounted(lines, listing) {
  const items = lines
    .filter(({ count }) => count?.why)
    .map(({ model, tokenizer, standIn, count }) => {
      const estimate = standIn || rows("tokenizers", { tokenizer })[0]?.estimate;
      // Given a model that it knows, the command adds the price.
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

function aboutJson(results) {
  const anchor = document.querySelector("#your-json summary");
  const link = element("button", { type: "button" }, "Find its cheapest format");
  link.addEventListener("click", () => {
    if (!anchor.parentElement.open) anchor.click();
    anchor.scrollIntoView();
  });
  const { forms, fenced } = results.renderings() ?? {};
  return forms && element("p", {}, fenced ? "This holds JSON. " : "This is JSON. ", link);
}

export function draw(view, { results, listing, offered }) {
  const models = view.models();
  if (!results.text)
    return { title: "Paste a text above to see its tokens, its price and its share of the window" };
  const lines = models.map((model) => lineOf(model, results));
  const preferred = [...models.map(tokenizerOf), settings.baseline];
  const on = offered.length
    ? view.menu(
        "on",
        "Tokens in colour on",
        offered.map((id) => [id, tokenizerName(id)]),
        preferred,
      )
    : null;
  const counted = lines.filter(({ tokens }) => !Number.isNaN(tokens));
  const most = Math.max(...counted.map(({ tokens }) => tokens));
  const used = [...new Set([...counted.map(({ tokenizer }) => tokenizer), on])];
  const date = rows("prices")[0]?.date;
  return {
    title: title(lines, counted),
    showing: `${plural(results.characters, "character")}, counted alone, without a request's framing.${date ? ` Prices are for uncached input, in US dollars on ${date}.` : ""}`,
    warnings: [
      results.text.includes("\0") &&
        "The text has NUL characters, so it may be binary or UTF-16. They are counted as text.",
    ],
    table: lines.length
      ? {
          header: ["Model", "Tokens", "Price of one request", "Share of the window"],
          rows: lines.map((line) => cells(line, most)),
        }
      : undefined,
    detail: [
      uncounted(lines, listing),
      aboutJson(results),
      on && inColour(view, on, results),
      notices(listing, used),
    ].filter(Boolean),
    data: lines.map(({ model, tokenizer, count, tokens, usd, window, row }) => ({
      model: model.label,
      tokenizer: tokenizer || "",
      ...Object.fromEntries(
        Object.entries({
          tokens,
          input_usd: usd,
          input_window_tokens: window,
          window_share: tokens / window,
        }).map(([name, value]) => [name, Number.isFinite(value) ? value : null]),
      ),
      marks: marksOf(row),
      not_counted_because: count ? (count.why ?? "") : "it was still being counted",
    })),
  };
}
