import assert from "node:assert/strict";
import { test } from "node:test";

import { clean } from "../../workflow/token_almanac/report/page/static/js/your-text/input.js";
import { byGrapheme } from "../../workflow/token_almanac/report/page/static/js/your-text/elements.js";
import {
  inputCost,
  inputWindow,
} from "../../workflow/token_almanac/report/page/static/js/money.js";
import {
  Results,
  Session,
} from "../../workflow/token_almanac/report/page/static/js/your-text/session.js";

test("a request is priced whole at the highest tier that it passes", () => {
  const tiers = [
    { above_tokens: 200_000, input_price: 4 },
    { above_tokens: 0, input_price: 2 },
  ];
  assert.deepEqual(
    [0, 200_000, 250_000].map((tokens) => inputCost(tiers, tokens)),
    [0, 0.4, 1],
  );
  assert.equal(inputCost([{ above_tokens: 0, input_price: 0 }], 5), 0);
  assert.ok(Number.isNaN(inputCost([{ above_tokens: 0, input_price: null }], 5)));
  assert.ok(Number.isNaN(inputCost([], 5)));
});

test("the window is the lower of the two limits that are listed", () => {
  assert.equal(inputWindow([{ context_window: 400, input_limit: 272 }]), 272);
  assert.equal(inputWindow([{ context_window: 400, input_limit: null }]), 400);
  assert.ok(Number.isNaN(inputWindow([{ context_window: null }])));
});

test("one BOM and every CR go, and nothing else", () => {
  assert.equal(clean("\ufeff\ufeffa\r\nb\r\r\nc\u2028 "), "\ufeffa\nb\n\nc\u2028 ");
});

test("characters are counted as Python counts them", () => {
  assert.equal(new Results("a😀e\u0301").characters, 4);
});

test("a mark is drawn with its letter, and no token is lost", () => {
  const list = [
    { text: "", ids: [1] },
    { text: "e", ids: [2] },
    { text: "\u0301", ids: [3, 4] },
    { text: " b", ids: [5] },
  ];
  assert.deepEqual(byGrapheme(list), [
    { text: "", tokens: 1 },
    { text: "e\u0301", tokens: 3 },
    { text: " b", tokens: 1 },
  ]);
});

test("texts that are overtaken are skipped, and no count is shown for another text", async () => {
  const counted = [];
  const drawn = [];
  let whileCounting;
  const counter = {
    async measure(name, text) {
      counted.push(`${name} ${text}`);
      whileCounting?.();
      return { tokens: text.length };
    },
  };
  const session = new Session(
    async () => counter,
    () => {
      drawn.push([
        session.results.text,
        ...["x", "y"].map((name) => session.results.count(name)?.tokens),
      ]);
    },
  );
  await session.setText("a");
  assert.deepEqual(drawn.splice(0), [
    ["a", undefined, undefined],
    ["a", 1, 1],
  ]);
  whileCounting = () => {
    whileCounting = null;
    session.setText("abc");
    session.setText("abcd");
  };
  await session.setText("ab");
  assert.deepEqual(counted.slice(2), ["x ab", "x abcd", "y abcd"]);
  assert.deepEqual(drawn, [["abcd", 4, 4]]);
});
