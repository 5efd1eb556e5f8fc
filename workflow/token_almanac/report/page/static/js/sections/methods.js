// The tables of the Methods section: the tokenizers, and what was left out of the corpora.

import { everyTokenizer, tokenizerHeader } from "almanac/counts";
import { groups, rows, settings } from "almanac/data";
import { corpusName } from "almanac/names";
import { listed, number, plural } from "almanac/text";

/** Name the run's priced models that use a tokenizer, or return "". */
function pricedModels(tokenizer) {
  const models = settings.models.filter((model) => model.priced && model.tokenizer === tokenizer);
  return models.length ? `Priced here for ${listed(models.map(({ label }) => label))}.` : "";
}

function tokenizers() {
  const all = everyTokenizer().flatMap((tokenizer) => rows("tokenizers", { tokenizer }));
  const estimates = all.filter((row) => row.estimate).length;
  return {
    title: `${plural(all.length, "tokenizer")}${estimates ? `, of which ${estimates} can only be estimated` : ""}`,
    table: {
      header: [
        "Tokenizer",
        "Algorithm",
        "Ordinary tokens",
        "Special tokens",
        "Licence",
        "Models and notes",
      ],
      text: [1, 4, 5],
      stacked: true,
      rows: all.map((row) => [
        { ...tokenizerHeader(row.tokenizer), row },
        row.algorithm,
        number(row.size),
        number(row.special_tokens),
        row.licence || "not stated",
        [row.models && `${row.models}.`, pricedModels(row.tokenizer), row.note, row.accuracy]
          .filter(Boolean)
          .join(" "),
      ]),
    },
    data: all,
  };
}

function exclusions() {
  const all = rows("exclusions");
  const units = (dropped) =>
    plural(
      dropped.reduce((sum, row) => sum + row.units, 0),
      "unit",
    );
  const what = (sameReason) =>
    sameReason[0].excluded
      ? sameReason.map((row) => row.language).join(", ")
      : `${units(sameReason)} in ${plural(sameReason.length, "text")}`;
  const wholeTexts = all.filter((row) => row.excluded);
  const partialTexts = all.filter((row) => !row.excluded);
  return {
    title: `Left out: ${plural(wholeTexts.length, "whole text")}, and ${units(partialTexts)} of others`,
    table: {
      header: ["Corpus", "Why", "What"],
      text: [1, 2],
      stacked: true,
      rows: [
        ...groups(all, (row) => [row.corpus, row.excluded, row.reason].join("\n")).values(),
      ].map((sameReason) => [
        corpusName(sameReason[0].corpus),
        `${sameReason[0].excluded ? "Whole texts" : "Units"}: ${sameReason[0].reason}`,
        what(sameReason),
      ]),
    },
    data: all,
  };
}

export default { "tokenizer-list": tokenizers, exclusions };
