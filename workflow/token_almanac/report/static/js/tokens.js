import { rows, style } from "almanac/data";
import { textsOf } from "almanac/languages";
import { get, list, offer } from "almanac/state";
import { element, plural } from "almanac/text";

const LENGTHS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });

/** The packed cuts as {text, tokens}. A letter and its marks, which are drawn as one, stay together. */
function unpack(text, cuts) {
  const starts = new Set([...graphemes.segment(text)].map(({ index }) => index));
  const characters = [...text];
  const found = [];
  let at = 0;
  for (const [, letter, digits, count] of cuts.matchAll(/(?:([a-zA-Z])|\((\d+)\))(\d*)/g)) {
    const piece = characters.splice(0, letter ? LENGTHS.indexOf(letter) + 1 : Number(digits)).join("");
    if (starts.has(at) || !found.length) found.push({ text: "", tokens: 0 });
    found.at(-1).text += piece;
    found.at(-1).tokens += Number(count || 1);
    at += piece.length;
  }
  return found;
}

function badge(count, colour) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="14" height="10"><text x="7" y="9" text-anchor="middle" font-family="sans-serif" font-size="9.5" font-weight="700" fill="${colour}">${count}</text></svg>`;
  return `background-image: url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}

// The pieces are plain inline spans, so that the browser still joins and orders the letters.
function pieces(canvas, whole, cuts) {
  return unpack(whole, cuts).map(({ text, tokens }) => element(
    "span",
    { class: "piece", ...(tokens > 1 && { "data-tokens": tokens, title: `${tokens} tokens`, style: badge(tokens, canvas.ink) }) },
    text.replaceAll("\n", "↵\n") || "▁",
  ));
}

function panel(canvas, sample, label, tokenizer) {
  const { kind, source, name, unit } = sample;
  const [cut] = rows("cuts", { kind, source, name, unit, tokenizer });
  const prose = kind === "corpus" || kind === "prose";
  return element("div", {},
    element("h4", {},
      element("span", { class: "swatch", style: `--colour: ${style(tokenizer).colour}` }),
      `${label} on ${tokenizer} `,
      element("small", {}, `· ${plural(cut.tokens, "token")}${cut.decoded ? " · text changed" : ""}`)),
    element("p", { class: prose ? "pieces" : "pieces code", dir: prose ? "auto" : "ltr" }, ...pieces(canvas, cut.decoded || sample.text, cut.cuts)));
}

function grid(canvas, samples) {
  const names = list("cut-by");
  if (!names.length) return { showing: "Choose a tokenizer." };
  return { body: names.map((tokenizer) => element("div", { class: "columns" }, ...samples.map(([sample, label]) => panel(canvas, sample, label, tokenizer)))) };
}

function passage(canvas) {
  const source = get("sample-corpus");
  const samples = rows("samples", { kind: "corpus", source });
  const texts = textsOf(source).filter((text) => samples.some((sample) => sample.name === text.language));
  const reference = texts.find((text) => text.language === text.reference);
  const others = texts.filter((text) => text !== reference).map((text) => text.language);
  const language = offer("sample", texts.map((text) => [text.language, text.label]), ["hin", "hi", ...others]);
  const own = samples.find((sample) => sample.name === language);
  const beside = samples.find((sample) => sample.name === reference.language && sample.unit === own.unit);
  const shown = [[own, texts.find((text) => text.language === language).label]];
  return grid(canvas, own === beside ? shown : [...shown, [beside, reference.label]]);
}

function excerpt(canvas) {
  const [kind, name] = get("excerpt").split("/");
  return grid(canvas, [[rows("samples", { kind, name })[0], name]]);
}

export default { pieces: passage, "other-pieces": excerpt };
