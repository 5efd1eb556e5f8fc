import assert from "node:assert/strict";
import test from "node:test";
import { load } from "../../workflow/token_almanac/report/page/static/js/data.js";
import {
  filter,
  identify,
  suggest,
} from "../../workflow/token_almanac/report/page/static/js/search.js";
import {
  mergeChoices,
  parseUrl,
} from "../../workflow/token_almanac/report/page/static/js/state.js";
import { compute } from "../../workflow/token_almanac/report/page/static/js/view.js";

const language = (id, label, script, tag, texts, rest) => ({
  id,
  label,
  script,
  tag,
  codes: [tag.split("-")[0], id.slice(0, 3)],
  names: [],
  parent: "",
  texts,
  excluded: {},
  ...rest,
});
const languages = [
  language("eng", "English", "Latin", "en", { law: "eng", app: "en" }),
  language("jav", "Javanese", "Latin", "jv", { law: "jav" }),
  language("jpn", "Japanese", "Japanese", "ja", { law: "jpn", app: "ja" }),
  language(
    "arb",
    "Arabic",
    "Arabic",
    "ar",
    { law: "arb", app: "ar" },
    { names: ["Arabic, Standard"] },
  ),
  language("tam", "Tamil", "Tamil", "ta", { law: "tam" }, { excluded: { app: "it is too short" } }),
  language("por", "Portuguese", "Latin", "pt", { law: "por", app: "pt" }),
  language("por-BR", "Portuguese (Brazil)", "Latin", "pt-BR", { law: "por_BR" }, { parent: "por" }),
];
load([
  [
    "settings.json",
    JSON.stringify({
      languages,
      added: {},
      figures: [],
      baseline: "a",
      defaultLanguage: "jpn",
      defaultModels: ["big", "small"],
      corpora: [
        { id: "law", label: "law", reference: "eng", defaultTexts: ["eng", "jpn"] },
        { id: "app", label: "app", reference: "en", defaultTexts: ["en"] },
      ],
      tokenizers: [
        { id: "a", label: "A" },
        { id: "b", label: "B" },
      ],
      models: [
        { id: "big", label: "Big", tokenizer: "b" },
        { id: "small", label: "Small", tokenizer: "a" },
        { id: "closed", label: "Closed", tokenizer: "" },
      ],
    }),
  ],
]);

const at = (query, ask) =>
  compute((view) => ({ value: ask(view) }), parseUrl(`#x?${query}`).choices);
const codes = (view) => view.texts(view.corpus()).map(({ code }) => code);

test("search puts the language that is meant first", () => {
  const meant = {
    ja: "jpn",
    JPN: "jpn",
    日本語: "jpn",
    jav: "jav",
    jap: "jpn",
    pt_br: "por-BR",
    "pt-AO": "por",
    "brazilian portuguese": "por-BR",
    português: "por",
  };
  for (const [text, id] of Object.entries(meant))
    assert.equal(suggest(languages, text)[0]?.id, id, text);
  assert.equal(identify(languages, "jap"), undefined);
});

test("a list keeps a name with a comma, and names what it can't find", () => {
  const { found, unknown } = filter(languages, "Arabic, Standard, ta, Klingon");
  assert.deepEqual([found.map(({ id }) => id), unknown], [["arb", "tam"], ["Klingon"]]);
  assert.equal(filter(languages, "latin").found.length, 4);
});

test("a region that the run lacks gives its language, and a list may say “and”", () => {
  const meant = { "British English": "eng", "Egyptian Arabic": undefined, "Arabic (Egypt)": "arb" };
  for (const [text, id] of Object.entries({ ...meant, "Old English": undefined }))
    assert.equal(identify(languages, text)?.id, id, text);
  const { named } = filter(languages, "Tamil and Japanese, and ar & latin");
  assert.deepEqual(
    named.map(({ id }) => id),
    ["tam", "jpn", "arb"],
  );
});

test("a link keeps each choice that doesn't change what it shows", () => {
  const [own, linked] = ["#?lang=tam&on=a&size=9", "#?on=b"].map((hash) => parseUrl(hash).choices);
  const shown = (choices) => `${choices.get("on")} ${choices.get("size") ?? 1}`;
  assert.deepEqual(Object.fromEntries(mergeChoices(own, linked, shown)), { on: "b", lang: "tam" });
});

test("a link makes no choice that it doesn't need", () => {
  const [own, linked] = ["#?lang=tam", "#?on=b&size=1"].map((hash) => parseUrl(hash).choices);
  const shown = (choices) => `${choices.get("on")} ${choices.get("size") ?? 1}`;
  assert.deepEqual(Object.fromEntries(mergeChoices(own, linked, shown)), { on: "b", lang: "tam" });
});

test("a language is the same in every corpus, or the view says why not", () => {
  assert.deepEqual(at("lang=arb&corpus=app", codes).value, ["ar"]);
  const { value, warnings } = at("lang=ta,por-BR,Elvish&corpus=app", codes);
  assert.deepEqual(value, ["pt"]);
  assert.deepEqual(warnings, [
    "This run has no language “Elvish”.",
    "Tamil was left out of app: it is too short. This run has it in law.",
    "There is no separate Portuguese (Brazil) in app, so Portuguese is shown.",
  ]);
});

test("the control, the value and the stated choice are one", () => {
  const { value, controls, choices, warnings } = at("size=9", (view) =>
    view.menu(
      "size",
      "Size",
      [
        [1, "One"],
        [2, "Two"],
      ],
      2,
    ),
  );
  assert.deepEqual([value, controls[0].value, choices], ["2", "2", ["Size: Two"]]);
  assert.match(warnings[0], /“9” is not available/);
  assert.ok(at("n=", (view) => view.amount("n", "N", 5)).controls[0].problem);
});

test("one tokenizer follows the reader's first model", () => {
  assert.deepEqual(
    ["", "models=closed,small", "on=a"].map((query) => at(query, (view) => view.tokenizer()).value),
    ["b", "a", "a"],
  );
  assert.match(
    at("models=closed", (view) => view.tokenizers()).warnings[0],
    /can't count for Closed/,
  );
});
