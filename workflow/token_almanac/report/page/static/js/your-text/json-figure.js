// The figure of the reader's JSON: its tokens in each format that the page can write, fewest first.

import { rows, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { spoken, style, tokenizerName, tokenizerOf, tokenizerTitle } from "almanac/names";
import { element, listed, number, percent, plural, signed } from "almanac/text";
import { coloured, command, marksRow } from "almanac/your-text/elements";

const GIVEN = "given"; // the text as the reader entered it
const labelOf = (format) => (format === GIVEN ? "your JSON" : spoken(format));
const FORMAT_KEY =
  "A format is “exact” if reading it back gives the same data, and “untyped” if numbers come back as text. " +
  "TOON is a format designed for prompts. Columnar JSON lists the keys once, then each record's values.";
const isRanked = ({ row }) => !marksOf(row).length;
const tokensOf = (line) => marked(plural(line.tokens, "token"), line.row);

/** Find the cheapest in sorted lines. A tie goes to the format that the command lists first. */
const cheapest = (lines, fidelity) =>
  lines.find((line) => line.format !== GIVEN && line.fidelity === fidelity && isRanked(line));

function title(given, best, tokenizer, untried) {
  const formats = untried.length ? "exact format tried here" : "exact format";
  const name = tokenizerTitle(tokenizer);
  if (!best || !isRanked(given)) return `Your JSON is ${tokensOf(given)} on ${name}`;
  if (best.tokens >= given.tokens)
    return `On ${name}, no ${formats} is cheaper than your JSON: ${tokensOf(given)}`;
  const saving = percent(1 - best.tokens / given.tokens, 1);
  return `On ${name}, the cheapest ${formats} is ${best.label}: ${tokensOf(best)}, ${saving} fewer than your JSON`;
}

function copyButton(label, text) {
  const button = element("button", { type: "button" }, `Copy ${label}`);
  button.addEventListener("click", () =>
    navigator.clipboard.writeText(text).then(
      () => {
        button.textContent = "Copied";
      },
      () => {
        button.textContent = "The browser refused to copy";
      },
    ),
  );
  return navigator.clipboard && button;
}

function table(lines, given, best, unwritten, colour) {
  const maxTokens = Math.max(...lines.map(({ tokens }) => tokens));
  return {
    header: ["Format", "Tokens", "Change from your JSON", "Read back"],
    text: [3],
    rows: [
      ...lines.map((line) => [
        { text: line.label, strong: line === best },
        { text: number(line.tokens), row: line.row, bar: line.tokens / maxTokens, colour },
        line === given ? "" : { text: signed(line.change, 1), row: [line.row, given.row] },
        { text: line.fidelity, note: line.note },
      ]),
      ...unwritten.map(({ label, untried, note }) => [
        label,
        "",
        "",
        { text: untried ? "not tried here" : "can't hold it", note },
      ]),
    ],
  };
}

/** Say why the count is not on the reader's first model, if the page can't count for that one. */
function whyAnotherTokenizer(view, tokenizer, offered) {
  const [first] = view.chosenModels();
  if (!first || offered.includes(tokenizerOf(first)) || view.get("on") === tokenizer) return "";
  const [row] = rows("tokenizers", { tokenizer: tokenizerOf(first) });
  const reason = row?.estimate ? "is not published" : "is not available to this page";
  return `The vocabulary of ${first.label} ${reason}, so these counts are on ${tokenizerName(tokenizer)}. Another tokenizer may rank the formats differently.`;
}

/** Render the figure. `offered` lists the tokenizers whose vocabularies the page can load. */
export function draw(view, { results, offered }) {
  const rendered = results.text ? results.renderings() : {};
  if (!rendered) return { title: "Reading your JSON…" };
  if (!rendered.forms && !rendered.why)
    return { title: "Paste JSON above to find its cheapest format" };
  const tokenizer = offered.length ? view.tokenizer(offered) : "o200k_base";
  const commandHint = (words) =>
    element("p", { class: "note" }, words, command("formats", tokenizer));
  const refusal = (why) => ({
    title: `This text's formats can't be compared here: ${why}`,
    detail: [commandHint("On the command line: ")],
  });
  if (rendered.why) return refusal(rendered.why);

  const forms = Object.entries(rendered.forms).map(([format, form]) => ({
    format,
    label: labelOf(format),
    ...form,
  }));
  const written = forms.filter(({ fidelity }) => fidelity);
  const unwritten = forms.filter(({ fidelity }) => !fidelity);
  const counts = written.map(({ format }) => results.count(tokenizer, format));
  if (counts.includes(undefined)) return { title: "Counting your JSON…" };
  const failed = counts.find(({ why }) => why);
  if (failed) return refusal(failed.why);

  const counted = written.map((form, index) => ({
    ...form,
    ...counts[index],
    row: marksRow(counts[index]),
    change: counts[index].tokens / counts[0].tokens - 1,
  }));
  const [given] = counted;
  const lines = sorted(counted, (line) => (isRanked(line) ? line.tokens : Infinity));
  const best = cheapest(lines, "exact");
  const untyped = cheapest(lines, "untyped");
  const untried = unwritten.filter((form) => form.untried).map(({ label }) => label);

  view.below();
  const options = lines.map(({ format, label }) => [format, label]);
  const chosen = view.menu("form", "Show", options, best?.format);
  const shown = lines.find(({ format }) => format === chosen);
  return {
    title: title(given, best, tokenizer, untried),
    showing: [
      `Tokens on ${tokenizerName(tokenizer)}${rendered.fenced ? ", for the first Markdown code block that holds JSON" : ""}.`,
      untyped?.tokens < Math.min(given.tokens, best?.tokens) &&
        `If values may come back as text, ${untyped.label} takes ${tokensOf(untyped)}.`,
      untried.length && `The table is too large for the page to try ${listed(untried)}.`,
    ]
      .filter(Boolean)
      .join(" "),
    legend: FORMAT_KEY,
    warnings: [
      whyAnotherTokenizer(view, tokenizer, offered),
      rendered.inner &&
        `One of its keys holds a list of ${plural(rendered.inner, "record")}. Paste that list alone to compare it as a table.`,
    ],
    table: table(lines, given, best, unwritten, style(tokenizer).colour),
    detail: [
      coloured(
        view,
        "form",
        `${shown.label}: ${marked(tokensOf(shown), { fidelity: shown.fidelity })}`,
        shown,
      ),
      shown !== given && copyButton(shown.label, shown.text),
      untried.length &&
        commandHint(
          `To try ${listed(untried)} too, save the JSON${rendered.fenced ? " without the backticks around it" : ""} and run `,
        ),
    ].filter(Boolean),
    data: [...lines, ...unwritten].map((line) => ({
      form: line.label,
      tokenizer,
      tokens: line.tokens ?? null,
      change_from_given: line.change ?? null,
      fidelity: line.fidelity ?? (line.untried ? "not tried" : "can't hold it"),
      note: line.note ?? "",
      marks: marksOf(line.row, { fidelity: line.fidelity }),
    })),
  };
}
