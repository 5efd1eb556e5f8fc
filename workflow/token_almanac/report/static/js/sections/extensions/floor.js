// The lowest premium that a pre-tokenizer leaves a language, whatever tokens are added.

import { distinct, rows, sorted } from "almanac/data";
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
  const whose = `The pattern of ${tokenizerTitle(tokenizer)}`;
  return {
    title: torn.length
      ? `${whose} cuts ${plural(torn.length, "text")} at their marks: no added tokens can take ${torn[0].name} below ${times(torn[0].floor_premium)}`
      : `${whose} cuts no text at enough of its marks to matter`,
    showing: `The highest floors among ${plural(all.length, "text")} on ${tokenizerName(tokenizer)}, those first of which the pattern is the cause.`,
    table: {
      header: ["Language", "Kind of text", "Tokens", "Floor", "Lowest premium", "Cuts at marks"],
      rows: shown.map((row) => [
        row.name,
        corpusName(row.corpus),
        number(row.tokens),
        number(row.floor_tokens),
        times(row.floor_premium),
        number(row.cuts_at_marks),
      ]),
    },
    data: all,
  };
}
