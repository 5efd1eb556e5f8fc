import assert from "node:assert/strict";
import test from "node:test";
import { parseCsv, writeCsv } from "../../workflow/token_almanac/report/page/static/js/data.js";
import {
  formatUrl,
  joinList,
  parseUrl,
  splitList,
  withChanges,
} from "../../workflow/token_almanac/report/page/static/js/state.js";

const AWKWARD = [
  "a",
  "7",
  " ",
  ",",
  ":",
  "%",
  "%2C",
  "%25",
  "&",
  "=",
  "?",
  "#",
  "+",
  "-",
  "'",
  '"',
  "\n",
  "é",
  "日",
  "😀",
];
function* texts(count) {
  let seed = 1;
  const next = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  while (count--)
    yield Array.from({ length: 1 + next(6) }, () => AWKWARD[next(AWKWARD.length)]).join("");
}

test("any state comes back from its address, as a browser keeps it", () => {
  const all = [...texts(1500)];
  while (all.length) {
    const [anchor, value, item] = all.splice(0, 3);
    const state = {
      anchor,
      choices: new Map([
        ["q", value],
        ["empty", ""],
        ["lang", joinList([item, value])],
      ]),
    };
    const back = parseUrl(new URL(`https://example.org/${formatUrl(state)}`).hash);
    assert.deepEqual(back, state);
    assert.deepEqual(splitList(back.choices.get("lang")), [item, value]);
  }
});

test("an address is readable", () => {
  const choices = new Map([
    ["lang", "tam,por-BR"],
    ["models", "gpt-5,tokenizer:qwen"],
  ]);
  assert.equal(
    formatUrl({ anchor: "answer", choices }),
    "#answer?lang=tam,por-BR&models=gpt-5,tokenizer:qwen",
  );
  assert.equal(formatUrl({ anchor: "plan", choices: new Map() }), "#plan");
});

test("a damaged address still parses", () => {
  assert.deepEqual(parseUrl(""), { anchor: "", choices: new Map() });
  assert.equal(parseUrl("#%E0%A4?q=what?").choices.get("q"), "what?");
});

test("a change leaves the old choices alone, and null forgets", () => {
  const before = new Map([
    ["a", "1"],
    ["b", "2"],
  ]);
  assert.deepEqual(
    withChanges(before, { a: null, c: 3, b: "" }),
    new Map([
      ["b", ""],
      ["c", "3"],
    ]),
  );
  assert.equal(before.size, 2);
});

test("any text comes back from a CSV, and no cell is a formula", () => {
  const rows = [...texts(500)].map((text, count) => ({ text, count: -count - 1 }));
  assert.deepEqual(parseCsv(writeCsv(rows), { count: "int" }), rows);
  assert.equal(
    writeCsv([{ a: "=1+1", b: "-5%", c: ["x", "y"], d: NaN, e: 0.1 + 0.2 }]),
    `a,b,c,d,e\n'=1+1,-5%,"x; y",,0.3\n`,
  );
});
