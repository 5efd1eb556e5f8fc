// The "See the tokens" section: sample texts, as each tokenizer splits them.

import { groups, rows, settings } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import {
  corpusName,
  creditOf,
  referenceOf,
  spoken,
  style,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { directionOf, pieces, unpackCuts } from "almanac/pieces";
import { element, listed, plural } from "almanac/text";

const PASSAGE = "passage";
const KIND_NAMES = {
  code: "Code",
  prose: "Prose",
  documents: "Documents",
  records: "Data",
  identifier: "Ids",
  identifier_per_line: "Ids, one per line",
  spelling: "Words",
};

/** Return a sample's row of cuts.csv on a tokenizer, with whether the text is preserved. */
function splitOf({ kind, source, name, unit }, tokenizer) {
  const [split] = rows("cuts", { kind, source, name, unit, tokenizer });
  return (
    split && {
      ...split,
      preserves_text:
        !split.decoded ||
        split.decoded.normalize("NFKC") ===
          rows("samples", { kind, source, name, unit })[0].text.normalize("NFKC"),
    }
  );
}

/** Render one sample on one tokenizer. */
function panel(view, { sample, label }, tokenizer) {
  const split = splitOf(sample, tokenizer);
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
        `· ${marked(plural(split.tokens, "token"), split)}${split.decoded ? " · text changed" : ""}`,
      ),
    ),
    element(
      "p",
      { class: prose ? "pieces" : "pieces code", dir: prose ? directionOf(sample.text) : "ltr" },
      ...pieces(view, unpackCuts(split.decoded || sample.text, split.cuts)),
    ),
  );
}

/** Show each sample on each chosen tokenizer whose tokens are known. */
function grid(view, chosen, shown, title) {
  const names = chosen.filter((name) => shown.every(({ sample }) => splitOf(sample, name)));
  const without = chosen.filter((name) => !names.includes(name));
  const estimates = without.filter((tokenizer) => rows("tokenizers", { tokenizer })[0]?.estimate);
  const others = without.filter((name) => !estimates.includes(name));
  const showing = [
    estimates.length &&
      `The tokens of ${listed(estimates.map(tokenizerName))} are not public, so we can estimate how many there are, but can't show them.`,
    others.length && `This run didn't record the tokens of ${listed(others.map(tokenizerName))}.`,
  ]
    .filter(Boolean)
    .join(" ");
  if (!names.length) return { title: "Choose a model whose tokens are public", showing };
  const counts = shown
    .map(({ sample }) => splitOf(sample, names[0]))
    .map((split) => marked(plural(split.tokens, "token"), split));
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
        const split = splitOf(sample, tokenizer);
        return {
          sample: label,
          tokenizer,
          tokens: split.tokens,
          text: sample.text,
          pieces: JSON.stringify(unpackCuts(split.decoded || sample.text, split.cuts)),
          marks: marksOf(split),
        };
      }),
    ),
  };
}

/** Show one passage in the reader's languages, beside the reference's. */
function passage(view) {
  const languages = view.languages();
  const source = view.corpus(settings.sections.tokens.corpora);
  const names = view.tokenizers();
  const samplesOf = ({ code }) => rows("samples", { kind: "corpus", source, name: code });
  const texts = view.texts(source, languages);
  for (const text of texts.filter((each) => !samplesOf(each).length))
    view.warn(`There is no sample of ${text.label} in ${corpusName(source)}.`);
  const samples = texts.flatMap((text) =>
    samplesOf(text)
      .slice(0, 1)
      .map((sample) => ({ sample, label: text.label })),
  );
  if (!samples.length)
    return {
      title: languages.length
        ? `There is no sample of ${listed(languages.map(({ label }) => label))} in ${corpusName(source)}`
        : "Choose a language",
    };
  // Texts differ in the units that they have, so each passage that is shown gets its own reference.
  const reference = referenceOf(source);
  const translated = samples.filter(({ sample }) => sample.name !== reference.code);
  const passages = [
    ...groups(translated.length ? translated : samples, ({ sample }) => sample.unit),
  ];
  const shown = passages.flatMap(([unit, members], index) => {
    const referenceSamples = translated.length
      ? samplesOf(reference).filter((each) => each.unit === unit)
      : [];
    return [
      ...members,
      ...referenceSamples.map((sample) => ({ sample, label: reference.label })),
    ].map(({ sample, label }) => ({
      sample,
      label: index ? `${label} (passage ${index + 1})` : label,
      first: !index,
    }));
  });
  return grid(view, names, shown, (...counts) => {
    const clauses = shown.flatMap(({ label, first }, index) =>
      first ? `${counts[index]} in ${label}` : [],
    );
    const last = clauses.length > 1 ? `, and ${clauses.pop()}` : "";
    return `this passage takes ${clauses.join(", ")}${last}`;
  });
}

const labelOf = ({ kind, name }) =>
  kind === "records" ? `${spoken(name).replaceAll("_", " ")} as JSON` : spoken(name);

/** Show one sample of code, JSON or ids. */
function excerpt(view, sample) {
  return {
    source:
      creditOf(sample.kind === "records" ? "records" : "documents", sample.source) ||
      "Randomly generated ids",
    ...grid(
      view,
      view.tokenizers(),
      [{ sample, label: labelOf(sample) }],
      (count) => `this sample of ${labelOf(sample)} takes ${count}`,
    ),
  };
}

/** Ask which text to show, and show it: a translated passage, or an excerpt of another input. */
function chosenText(view) {
  const excerpts = new Map(
    rows("samples")
      .filter(({ kind }) => kind !== "corpus")
      .map((sample) => [`${sample.kind}/${sample.name}`, sample]),
  );
  if (!excerpts.size) return passage(view);
  const options = [...excerpts].map(([key, sample]) => [
    key,
    labelOf(sample),
    KIND_NAMES[sample.kind] ?? sample.kind,
  ]);
  if (settings.sections.tokens.corpora.length)
    options.unshift([PASSAGE, "A translated passage", "Languages"]);
  const key = view.menu("excerpt", "Text", options, [PASSAGE, "code/python"]);
  return key === PASSAGE ? passage(view) : excerpt(view, excerpts.get(key));
}

export default { pieces: chosenText };
