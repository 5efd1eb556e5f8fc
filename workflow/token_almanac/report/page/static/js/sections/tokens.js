// Samples of text, cut as each tokenizer cuts them.

import { groups, rows, settings } from "almanac/data";
import { referenceOf } from "almanac/languages";
import { marked, marksOf } from "almanac/marks";
import { corpusName, creditOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { directionOf, pieces, unpackCuts } from "almanac/pieces";
import { element, listed, plural } from "almanac/text";

function cutOf({ kind, source, name, unit }, tokenizer) {
  const [cut] = rows("cuts", { kind, source, name, unit, tokenizer });
  return (
    cut && {
      ...cut,
      preserves_text:
        !cut.decoded ||
        cut.decoded.normalize("NFKC") ===
          rows("samples", { kind, source, name, unit })[0].text.normalize("NFKC"),
    }
  );
}

function panel(view, { sample, label }, tokenizer) {
  const cut = cutOf(sample, tokenizer);
  const prose = ["corpus", "prose"].includes(sample.kind);
  return element(
    "div",
    {},
    element(
      "h5",
      {},
      element("span", { class: "swatch", style: `--colour: ${style(tokenizer).colour}` }),
      `${label} on ${tokenizerName(tokenizer)} `,
      element(
        "small",
        {},
        `· ${marked(plural(cut.tokens, "token"), cut)}${cut.decoded ? " · text changed" : ""}`,
      ),
    ),
    element(
      "p",
      { class: prose ? "pieces" : "pieces code", dir: prose ? directionOf(sample.text) : "ltr" },
      ...pieces(view, unpackCuts(cut.decoded || sample.text, cut.cuts)),
    ),
  );
}

/** Each sample on each of the reader's tokenizers that has pieces. */
function grid(view, chosen, shown, title) {
  const names = chosen.filter((name) => shown.every(({ sample }) => cutOf(sample, name)));
  const without = chosen.filter((name) => !names.includes(name));
  const estimates = without.filter((tokenizer) => rows("tokenizers", { tokenizer })[0]?.estimate);
  const others = without.filter((name) => !estimates.includes(name));
  const showing = [
    estimates.length &&
      `No pieces are shown for ${listed(estimates.map(tokenizerName))}: only its count can be estimated, and its real pieces are not public.`,
    others.length && `This run holds no pieces of ${listed(others.map(tokenizerName))}.`,
  ]
    .filter(Boolean)
    .join(" ");
  if (!names.length) return { title: "Choose a model whose pieces are known", showing };
  const counts = shown
    .map(({ sample }) => cutOf(sample, names[0]))
    .map((cut) => marked(plural(cut.tokens, "token"), cut));
  return {
    title: `On ${tokenizerTitle(names[0])}, ${title(...counts)}`,
    showing,
    body: (shown.length > 1 ? names.map((name) => [name]) : [names]).map((row) =>
      element(
        "div",
        { class: "columns" },
        ...row.flatMap((name) => shown.map((each) => panel(view, each, name))),
      ),
    ),
    data: names.flatMap((tokenizer) =>
      shown.map(({ sample, label }) => {
        const cut = cutOf(sample, tokenizer);
        return {
          sample: label,
          tokenizer,
          tokens: cut.tokens,
          text: sample.text,
          pieces: JSON.stringify(unpackCuts(cut.decoded || sample.text, cut.cuts)),
          marks: marksOf(cut),
        };
      }),
    ),
  };
}

function passage(view) {
  const languages = view.languages();
  const source = view.corpus(settings.sections.tokens.corpora);
  const names = view.tokenizers();
  const samplesOf = ({ code }) => rows("samples", { kind: "corpus", source, name: code });
  const texts = view.texts(source, languages);
  for (const text of texts.filter((each) => !samplesOf(each).length))
    view.warn(`There is no sample of ${text.label} in ${corpusName(source)}.`);
  const own = texts.flatMap((text) =>
    samplesOf(text)
      .slice(0, 1)
      .map((sample) => ({ sample, label: text.label })),
  );
  if (!own.length)
    return {
      title: languages.length
        ? `There is no sample of ${listed(languages.map(({ label }) => label))} in ${corpusName(source)}`
        : "Choose a language",
    };
  // Texts differ in the units that they have, so each passage that is shown gets its own reference.
  const reference = referenceOf(source);
  const translated = own.filter(({ sample }) => sample.name !== reference.code);
  const passages = [...groups(translated.length ? translated : own, ({ sample }) => sample.unit)];
  const shown = passages.flatMap(([unit, members], at) => {
    const beside = translated.length
      ? samplesOf(reference).filter((each) => each.unit === unit)
      : [];
    return [...members, ...beside.map((sample) => ({ sample, label: reference.label }))].map(
      ({ sample, label }) => ({
        sample,
        label: at ? `${label} (passage ${at + 1})` : label,
        first: !at,
      }),
    );
  });
  return grid(view, names, shown, (...counts) => {
    const said = shown.flatMap(({ label, first }, at) =>
      first ? `${counts[at]} in ${label}` : [],
    );
    const last = said.length > 1 ? `, and ${said.pop()}` : "";
    return `this passage takes ${said.join(", ")}${last}`;
  });
}

function excerpt(view) {
  const samples = new Map(
    rows("samples")
      .filter(({ kind }) => kind !== "corpus")
      .map((sample) => [`${sample.kind}/${sample.name}`, sample]),
  );
  const labelOf = ({ kind, name }) => (kind === "records" ? `${name} as JSON` : spoken(name));
  const sample = samples.get(
    view.menu(
      "excerpt",
      "Sample",
      [...samples].map(([key, each]) => [key, labelOf(each), each.kind]),
      "code/python",
    ),
  );
  return {
    source:
      creditOf(sample.kind === "records" ? "records" : "documents", sample.source) ||
      "Seeded identifiers",
    ...grid(
      view,
      view.tokenizers(),
      [{ sample, label: labelOf(sample) }],
      (count) => `this sample of ${labelOf(sample)} takes ${count}`,
    ),
  };
}

export default { pieces: passage, "other-pieces": excerpt };
