import assert from "node:assert/strict";
import test from "node:test";
import { wrapLabel } from "../../workflow/token_almanac/report/page/static/js/charts.js";
import { spreadLabels } from "../../workflow/token_almanac/report/page/static/js/line-charts.js";
import {
  keyTo,
  marked,
  marksOf,
} from "../../workflow/token_almanac/report/page/static/js/marks.js";
import {
  bill,
  checkFit,
  perMillion,
  tierFor,
} from "../../workflow/token_almanac/report/page/static/js/money.js";
import {
  directionOf,
  unpackCuts,
} from "../../workflow/token_almanac/report/page/static/js/pieces.js";
import {
  dollars,
  number,
  signed,
  times,
} from "../../workflow/token_almanac/report/page/static/js/text.js";
import { readAmount } from "../../workflow/token_almanac/report/page/static/js/view.js";

test("numbers", () => {
  assert.deepEqual(
    [1234567.5, 2.5, -0.2, -1200, null].map((value) => number(value)),
    ["1,234,568", "2", "0", "−1,200", "–"],
  );
  assert.deepEqual(
    [1.125, 1.375, 1.005, 19.14, NaN].map((value) => times(value)),
    ["1.12×", "1.38×", "1.00×", "19.1×", "–"],
  );
  assert.deepEqual(
    [0.3, 1, -0.44, 0.001, -0.001].map((value) => signed(value)),
    ["+30%", "+100%", "−44%", "0%", "0%"],
  );
  assert.deepEqual(
    [1234.5, 0, 0.0123, 0.0000456, NaN].map((value) => dollars(value)),
    ["$1,234.50", "$0.00", "$0.012", "$0.000046", "no price"],
  );
});

test("a typed amount is read as meant, or not at all", () => {
  assert.deepEqual(
    ["5,000,000", " 12 000 ", "0.125", ".5", "1e6"].map((text) => readAmount(text)),
    [5e6, 12000, 0.125, 0.5, 1e6],
  );
  for (const text of ["", "-1", "0,125", "1,5", "12k", "0x10", "1e99", "Infinity"])
    assert.ok(Number.isNaN(readAmount(text)), text);
  assert.ok(Number.isNaN(readAmount("1.5", true)));
  for (const text of ["300.000", "３００，０００", "3,00,000", "300’000", "300\u202f000"])
    assert.equal(readAmount(text, true), 300000, text);
  assert.equal(readAmount("1.250"), 1.25); // a price
});

test("a million words", () => {
  const row = { tokens: 300, reference_tokens: 150, reference_words: 100, reference_chars: 600 };
  assert.deepEqual(perMillion(row, 2.5), { tokens: 3e6, usd: 7.5 });
  assert.deepEqual(perMillion(row, null, "reference_tokens"), { tokens: 1.5e6, usd: NaN });
  assert.equal(perMillion({ ...row, reference_words: null }, 1).tokens, 5e5);
});

test("a tier holds above its threshold", () => {
  const tiers = [{ above_tokens: 0 }, { above_tokens: 200000 }];
  assert.deepEqual(
    [0, 200000, 200001, NaN].map((sent) => tiers.indexOf(tierFor(tiers, sent))),
    [0, 0, 1, 0],
  );
});

test("a bill needs a price only for lines with tokens", () => {
  assert.deepEqual(
    bill(
      [
        { each: 2000, price: 3 },
        { each: 0, price: NaN },
      ],
      500,
    ).total,
    { each: 2000, all: 1e6, usd: 3 },
  );
  assert.ok(Number.isNaN(bill([{ each: 1, price: NaN }], 1).total.usd));
});

test("what fits", () => {
  const request = { window: 128000, reserve: 8000, limit: null, sent: 120000, answer: 8000 };
  assert.deepEqual(checkFit(request), { usable: 120000, over: "" });
  assert.equal(checkFit({ ...request, sent: 5000, answer: 135000 }).over, "window");
  assert.deepEqual(checkFit({ ...request, limit: 100000 }), { usable: 100000, over: "input" });
  assert.equal(checkFit({ ...request, window: NaN, limit: 100000 }).over, "input");
});

test("a value has the marks of all its rows", () => {
  assert.equal(marked("2×", { estimate: true }, [{ preserves_text: false }, undefined]), "≈2× †");
  assert.equal(marked("2×", { valid: true, preserves_text: null, fidelity: "exact" }), "2×");
  assert.deepEqual(marksOf({ valid: true, reference_valid: false, fidelity: "lossy" }), [
    "invalid",
    "lossy",
  ]);
  assert.deepEqual(
    keyTo("≈2× †").map((line) => line[0]),
    ["≈", "†"],
  );
});

test("labels keep what sets them apart, and don't overlap", () => {
  assert.deepEqual(wrapLabel("Mandarin Chinese (Harbin)", 19), ["Mandarin Chinese", "(Harbin)"]);
  assert.deepEqual(spreadLabels([50, 52, 10], 100), [50, 63, 10]);
});

test("pieces", () => {
  assert.deepEqual(unpackCuts("ab😀e\u0301", "ba3aa"), [
    { text: "ab", tokens: 1 },
    { text: "😀", tokens: 3 },
    { text: "e\u0301", tokens: 2 },
  ]);
  assert.deepEqual(["«1» שלום", "x שלום"].map(directionOf), ["rtl", "ltr"]);
});
