import assert from "node:assert/strict";
import test from "node:test";
import { parseUrl } from "../../workflow/token_almanac/report/page/static/js/state.js";
import { load } from "../../workflow/token_almanac/report/page/static/js/data.js";
import figures, {
  unusualTokens,
  visible,
} from "../../workflow/token_almanac/report/page/static/js/sections/vocabulary.js";
import { tableText } from "../../workflow/token_almanac/report/page/static/js/tables.js";
import { compute } from "../../workflow/token_almanac/report/page/static/js/view.js";

const tables = {
  vocabularies: `tokenizer,left_out,size,digit_rule,digit_group,digit_example,tokens_per_digit,unreachable,longest_bytes,quoted
closed,it has no tokens,,,,,,,,false
new,,1000,right to left,3,1 234 567,0.3846,1,9,false
old,,500,irregular,,12 34567,0.5,0,4,true`,
  vocabulary_scripts:
    "tokenizer,script,tokens,share\nnew,Latin,900,0.9\nnew,Thai,100,0.1\nold,Latin,500,1",
  vocabulary_overlap:
    "tokenizer,other_tokenizer,shared_tokens,share,same_id,same_order\nnew,old,499,0.499,260,450\nold,new,499,0.998,260,450",
  vocabulary_tokens: "tokenizer,kind,position,token_id,bytes,token\nold,longest_word,1,7,4, the",
  scripts:
    "corpus,script,tokenizer,texts,valid_texts,median_premium\nlaw,Latin,new,2,2,1.5\nlaw,Tamil,new,1,1,7\nlaw,Thai,new,2,1,9",
};
const numbers =
  "size digit_group tokens_per_digit unreachable longest_bytes tokens share same_id same_order token_id bytes texts valid_texts median_premium";

function draw(name, query = "", corpora = [{ id: "law", label: "law" }]) {
  load([
    ...Object.entries(tables).map(([table, text]) => [`${table}.csv`, `${text}\n`]),
    [
      "settings.json",
      JSON.stringify({
        types: {
          ...Object.fromEntries(numbers.split(" ").map((column) => [column, "float"])),
          quoted: "bool",
          valid: "bool",
        },
        added: {},
        corpora,
        sections: { vocabulary: { credits: { new: "A lab", old: "Another" } } },
        baseline: "new",
        defaultModels: [],
        models: [],
        tokenizers: ["closed", "new", "old"].map((id) => ({ id })),
      }),
    ],
  ]);
  return compute(figures[`vocabulary-${name}`], parseUrl(`#x?${query}`).choices, {
    width: 700,
    exporting: true,
  });
}

test("each script's tokens stand beside its premium, unless a text is invalid", () => {
  const { title, table, plot } = draw("scripts");
  assert.equal(
    title,
    "The vocabulary of new gives 90.0% of its entries to Latin, and none to Tamil, the script with the highest premium (7.00×)",
  );
  assert.deepEqual(tableText(table).rows, [
    ["Latin", "900", "90.0%", "1.50×"],
    ["Thai", "100", "10.0%", "–"],
    ["Tamil", "0", "0.0%", "7.00×"],
  ]);
  assert.deepEqual(plot.layout.yaxis.ticktext, ["Latin (900)", "Thai (100)", "Tamil (0)"]);
  assert.deepEqual(plot.data[0].x, [1.5, 0, 7]);
  assert.deepEqual(draw("scripts", "", []).plot.data[0].x, [0.9, 0.1]);
});

test("every figure says who is left out, and why", () => {
  for (const name of ["scripts", "numbers", "overlap"])
    assert.match(draw(name, "on=closed").showing, /left out if it has no tokens: closed/);
});

test("the heading gives the rule for numbers", () => {
  assert.match(draw("numbers").title, /into groups of 3 digits, right to left$/);
});

test("descent is judged by order or id, from either side, and never by spelling", () => {
  const related = /of new has 90% of the tokens of old in the same order, so the two are related$/;
  assert.match(draw("overlap").title, related);
  assert.match(draw("overlap", "on=old").title, related);
  // 256 of the 260 equal ids are the bytes'.
  assert.match(draw("overlap", "vocabulary-match=id").title, /No other vocabulary looks related/);
  assert.match(
    draw("overlap", "vocabulary-match=spelling").title,
    /has 99% of the tokens of old, and 90% in the same order$/, // 499 of 500 is not all
  );
});

test("a vocabulary that is kept whole is all in the same order", () => {
  const before = tables.vocabulary_overlap;
  tables.vocabulary_overlap = before.replaceAll(",450", ",499"); // 500 tokens make 499 pairs
  assert.match(draw("overlap").title, /has 100% of the tokens of old in the same order/);
  tables.vocabulary_overlap = before;
});

test("tokens are quoted only where allowed, with nothing hidden", () => {
  draw("scripts");
  assert.match(unusualTokens("new").note, /9 bytes. 1 token is unreachable.*set samples: true/);
  assert.deepEqual(unusualTokens("new").table.rows, []);
  assert.deepEqual(unusualTokens("old").table.rows, [["Longest with letters", "7", "4", "␣the"]]);
  assert.equal(visible(`\n\u202e${"-".repeat(64)}`), "\\n\\u{202e}---…(64)");
});
