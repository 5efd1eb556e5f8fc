"""Every typical figure of the default run, in its tables and on its page, against its own texts."""

import math
from collections import defaultdict
from itertools import combinations

import pytest

from support.page_runs import table
from support.page_scripts import on_page
from token_almanac.report.page.render import sections_of
from token_almanac.report.page.view import View

ROUNDING = 5.1e-5  # the tables have four decimals


@pytest.fixture(scope="module")
def texts(default_run):
    """The pooled counts, by tag, tokenizer and corpus."""
    found = defaultdict(lambda: defaultdict(dict))
    for row in table(default_run, "languages", pooled="true"):
        found[row["tag"]][row["tokenizer"]][row["corpus"]] = row
    assert len(found) > 400
    return {tag: dict(by_tokenizer) for tag, by_tokenizer in found.items()}


@pytest.fixture(scope="module")
def scale(texts):
    english = texts["en"]["o200k_base"].values()
    return 1e6 * mean([int(row["tokens"]) / int(row["reference_words"]) for row in english])


def mean(values):
    return math.prod(values) ** (1 / len(values))


def ratios(counts, top, bottom):
    return [int(row[top]) / int(row[bottom]) for row in counts.values()]


def assert_summarizes(values, figure, low, high, tolerance):
    """The figure is the values' geometric mean and lies in its range, whose ends are values."""
    figure, low, high = float(figure), float(low), float(high)
    assert low <= figure <= high
    for shown, value in ((figure, mean(values)), (low, min(values)), (high, max(values))):
        assert abs(shown - value) <= tolerance


def test_each_figure_and_range_is_of_the_language_s_own_texts(default_run, texts, scale):
    rows = table(default_run, "typical")
    assert len(rows) == sum(map(len, texts.values()))
    for row in rows:
        counts = texts[row["tag"]][row["tokenizer"]]
        premiums = ratios(counts, "tokens", "reference_tokens")
        assert_summarizes(
            premiums, row["premium"], row["premium_min"], row["premium_max"], ROUNDING
        )
        over = ratios(counts, "tokens", "baseline_tokens")
        ends = row["ratio_min"], row["ratio_max"]
        assert_summarizes(over, row["ratio_to_baseline"], *ends, ROUNDING)
        tokens, ends = int(row["tokens_per_million_words"]), (row["tokens_min"], row["tokens_max"])
        assert_summarizes([scale * each for each in over], tokens, *ends, tokens / 1e5)
        assert tokens / int(row["reference_tokens"]) == pytest.approx(mean(premiums), rel=1e-5)


def test_each_price_and_range_is_of_the_language_s_own_texts(default_run, texts, scale):
    prices = {r["model"]: r["input_price"] for r in table(default_run, "prices", above_tokens="0")}
    for row in table(default_run, "typical_costs"):
        over = ratios(texts[row["tag"]][row["tokenizer"]], "tokens", "baseline_tokens")
        dollars = [each * scale / 1e6 * float(prices[row["model"]]) for each in over]
        ends = row["input_usd_min"], row["input_usd_max"]
        assert_summarizes(dollars, row["input_usd"], *ends, ROUNDING + max(dollars) / 1e5)


@pytest.fixture(scope="module")
def shown(default_run):
    """Each language's ranks, and its change between every two tokenizers, as the page has them."""
    view = View(default_run)
    script = """
      const { countsOf } = await import("almanac/counts");
      const { distinct, rows } = await import("almanac/data");
      const { typicalChange } = await import("almanac/typical");
      const result = {};
      for (const tag of distinct(rows("typical"), "tag")) {
        const counts = countsOf("typical", tag).filter((row) => row.valid);
        const changes = {};
        for (const a of counts)
          for (const b of counts)
            if (a.tokenizer < b.tokenizer)
              changes[`${a.tokenizer} ${b.tokenizer}`] = typicalChange(a, b);
        const ranks = Object.fromEntries(counts.map((row) => [row.tokenizer, row.rank]));
        result[tag] = { ranks, changes };
      }
      return result;"""
    return on_page(view, sections_of(view), script)


def test_each_change_and_rank_on_the_page_agrees_with_the_texts(texts, shown):
    assert shown.keys() == texts.keys()
    unanimous = 0
    for tag, by_tokenizer in texts.items():
        corpora, ranks = set().union(*by_tokenizer.values()), shown[tag]["ranks"]
        assert not any(ranks[name] for name, own in by_tokenizer.items() if own.keys() != corpora)
        for (old, before), (new, after) in combinations(sorted(by_tokenizer.items()), 2):
            shared = before.keys() & after.keys()
            values = [int(after[name]["tokens"]) / int(before[name]["tokens"]) for name in shared]
            change = shown[tag]["changes"].get(f"{old} {new}")
            assert bool(change) == bool(values)
            if not change:
                continue
            figure = change["change"]
            ends = change.get("low", figure) + 1, change.get("high", figure) + 1
            assert_summarizes(values, figure + 1, *ends, 1e-9)
            if ranks[old] and ranks[new] and (min(values) > 1 or max(values) < 1):
                assert ranks[old] != ranks[new] and (ranks[old] < ranks[new]) == (figure > 0)
                unanimous += 1
    assert unanimous > 10_000
