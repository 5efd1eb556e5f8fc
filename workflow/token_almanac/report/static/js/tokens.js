import { rows, style } from "almanac/data";
import { textsOf } from "almanac/languages";
import { get, list, offer } from "almanac/state";
import { element, plural } from "almanac/text";

const LENGTHS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// The pieces are plain inline spans, so that the browser still joins and orders the letters.
function pieces(text, cuts) {
  const characters = [...text];
  return [...cuts.matchAll(/(?:([a-zA-Z])|\((\d+)\))(\d*)/g)].map(([, letter, digits, tokens]) => {
    const piece = characters.splice(0, letter ? LENGTHS.indexOf(letter) + 1 : Number(digits)).join("");
    return element("span", { class: "piece", "data-tokens": tokens, title: tokens && `${tokens} tokens` }, piece.replaceAll("\n", "↵\n") || "▁");
  });
}

function panel(sample, label, tokenizer) {
  const { kind, source, name, unit } = sample;
  const [cut] = rows("cuts", { kind, source, name, unit, tokenizer });
  const prose = kind === "corpus" || kind === "prose";
  return element("div", {},
    element("h4", {},
      element("span", { class: "swatch", style: `--colour: ${style(tokenizer).colour}` }),
      `${label} on ${tokenizer} `,
      element("small", {}, `· ${plural(cut.tokens, "token")}${cut.decoded ? " · text changed" : ""}`)),
    element("p", { class: prose ? "pieces" : "pieces code", dir: prose ? "auto" : "ltr" }, ...pieces(cut.decoded || sample.text, cut.cuts)));
}

function grid(samples) {
  const names = list("cut-by");
  if (!names.length) return { showing: "Choose a tokenizer." };
  return { body: names.map((tokenizer) => element("div", { class: "columns" }, ...samples.map(([sample, label]) => panel(sample, label, tokenizer)))) };
}

function passage() {
  const source = get("sample-corpus");
  const samples = rows("samples", { kind: "corpus", source });
  const texts = textsOf(source).filter((text) => samples.some((sample) => sample.name === text.language));
  const reference = texts.find((text) => text.language === text.reference);
  const others = texts.filter((text) => text !== reference).map((text) => text.language);
  const language = offer("sample", texts.map((text) => [text.language, text.label]), ["hin", "hi", ...others]);
  const own = samples.find((sample) => sample.name === language);
  const beside = samples.find((sample) => sample.name === reference.language && sample.unit === own.unit);
  const shown = [[own, texts.find((text) => text.language === language).label]];
  return grid(own === beside ? shown : [...shown, [beside, reference.label]]);
}

function excerpt() {
  const [kind, name] = get("excerpt").split("/");
  return grid([[rows("samples", { kind, name })[0], name]]);
}

export default { pieces: passage, "other-pieces": excerpt };
