// Links to the pages of earlier versions, in which each figure had its own corpus and tokenizer.

import { changed, joinList } from "almanac/address";
import { rows, settings } from "almanac/data";
import { languageOf } from "almanac/languages";

const asModels = (names) =>
  joinList(
    names
      .split(",")
      .filter(Boolean)
      .map((name) => `tokenizer:${name}`),
  );
const SECTION_OF = [
  [
    /^(pieces|other-pieces|tokens)$/,
    { "sample-corpus": "corpus", sample: "lang", "cut-by": "models" },
  ],
  [/^(plan|planner)$/, { "plan-corpus": "corpus", language: "lang" }],
  [/^(format|renderings)/, { "format-tokenizer": "on" }],
  [/^(len4|identifiers|text-rates|content)/, { "content-tokenizer": "on" }],
  [/^kinds$/, { "kinds-mix": "mix" }],
  [/^agreement$/, { tokenizer: "on" }],
  [/^(premium|scripts|languages|spread|summary|migration|top|$)/, { compare: "models" }],
];

export function upgrade({ anchor, choices }) {
  const changes = {};
  // Where two old keys now mean one thing, the figure that is linked to decides.
  for (const [, keys] of SECTION_OF) for (const old of Object.keys(keys)) changes[old] = null;
  const [, keys] = SECTION_OF.find(([anchors]) => anchors.test(anchor)) ?? [null, {}];
  const given = Object.keys(keys).filter((old) => choices.has(old));
  for (const old of given)
    changes[keys[old]] = keys[old] === "models" ? asModels(choices.get(old)) : choices.get(old);
  if (changes.lang) {
    changes.corpus ??= null;
    changes.lang = joinList([
      languageOf(changes.corpus ?? settings.corpora[0]?.id, changes.lang)?.id ?? changes.lang,
    ]);
  }
  if (given.includes("compare")) changes.measure = "premium";
  if (choices.get("model")?.startsWith("model:"))
    changes.model = choices.get("model").slice("model:".length);
  const isClaim =
    anchor &&
    !settings.figures.some(({ id }) => id === anchor) &&
    rows("claims", { id: anchor }).length;
  if (isClaim) changes.claim = anchor;
  return { anchor: isClaim ? "ledger" : anchor, choices: changed(choices, changes) };
}
