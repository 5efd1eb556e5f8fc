// The tokenizers, and what was left out of the corpora.

import { everyTokenizer, headOf } from "almanac/counts";
import { groups, rows } from "almanac/data";
import { corpusName } from "almanac/names";
import { number, plural } from "almanac/text";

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
        "Special",
        "Licence",
        "Models and notes",
      ],
      text: [1, 4, 5],
      stacked: true,
      rows: all.map((row) => [
        { ...headOf(row.tokenizer), row },
        row.algorithm,
        number(row.size),
        number(row.special_tokens),
        row.licence || "not stated",
        [row.models && `${row.models}.`, row.note, row.accuracy].filter(Boolean).join(" "),
      ]),
    },
    data: all,
  };
}

function exclusions() {
  const all = rows("exclusions");
  const what = (own) =>
    own[0].excluded
      ? own.map((row) => row.language).join(", ")
      : `${plural(
          own.reduce((sum, row) => sum + row.units, 0),
          "unit",
        )} in ${plural(own.length, "text")}`;
  return {
    title: `Left out: ${plural(all.filter((row) => row.excluded).length, "whole text")}, and ${plural(
      all.reduce((sum, row) => sum + (row.excluded ? 0 : row.units), 0),
      "unit",
    )} of others`,
    table: {
      header: ["Corpus", "Why", "What"],
      text: [1, 2],
      stacked: true,
      rows: [
        ...groups(all, (row) => [row.corpus, row.excluded, row.reason].join("\n")).values(),
      ].map((own) => [
        corpusName(own[0].corpus),
        `${own[0].excluded ? "Whole texts" : "Units"}: ${own[0].reason}`,
        what(own),
      ]),
    },
    data: all,
  };
}

export default { "tokenizer-list": tokenizers, exclusions };
