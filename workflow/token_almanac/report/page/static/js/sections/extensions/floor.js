// The lowest premium that a pre-tokenizer leaves a language, whatever tokens are added.

import { distinct, rows, sorted } from "almanac/data";
import { languageOf } from "almanac/languages";
import { corpusName, tokenizerName, tokenizerTitle } from "almanac/names";
import { number, plural, times } from "almanac/text";

const LISTED = 15;

export function floor(view) {
  const tokenizer = view.tokenizer(distinct(rows("vocabulary_floors"), "tokenizer"));
  const usable = rows("vocabulary_floors", { tokenizer }).filter(
    (row) => row.valid && row.floor_premium,
  );
  const all = sorted(usable, (row) => -row.floor_premium);
  const torn = all.filter((row) => row.pattern_is_cause);
  const shown = [...torn, ...all.filter((row) => !row.pattern_is_cause)].slice(0, LISTED);
  if (!shown.length) return { title: `No text has a floor on ${tokenizerTitle(tokenizer)}` };
  const nameOf = (row) => languageOf(row.corpus, row.language)?.label ?? row.name;
  const lowest = `no added tokens can take ${nameOf(shown[0])} below ${times(shown[0].floor_premium)}`;
  return {
    title: torn.length
      ? `The pattern of ${tokenizerTitle(tokenizer)} cuts ${plural(torn.length, "text")} at their marks: ${lowest}`
      : `On ${tokenizerTitle(tokenizer)}, ${lowest}`,
    showing: `The highest floors among ${plural(all.length, "text")} on ${tokenizerName(tokenizer)}. ${torn.length ? "Those that its pattern causes come first." : "Its pattern is the cause of none."}`,
    table: {
      header: ["Language", "Lowest premium", "Tokens", "Floor", "Cuts at marks"],
      rows: shown.map((row) => [
        { text: nameOf(row), note: corpusName(row.corpus) },
        times(row.floor_premium),
        number(row.tokens),
        number(row.floor_tokens),
        number(row.cuts_at_marks),
      ]),
    },
    data: all,
  };
}
