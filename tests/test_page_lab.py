"""The page's figures on toy tokenizers, on the newest default run and on the first release."""

from statistics import median

import pytest

from support.browser import (  # noqa: F401
    browser,
    download,
    go,
    page_of,
    records,
    title,
    visiting,
)
from support.page_runs import RELEASED, table
from support.page_scripts import evaluate
from token_almanac.report.page.sections import lab
from token_almanac.report.page.view import View

# ruff: noqa: F811


@pytest.fixture(scope="module")
def page(browser, page_of, default_run):
    with visiting(browser) as open_page:
        yield open_page(page_of(default_run))


@pytest.fixture(scope="module")
def old_page(browser, page_of):
    with visiting(browser) as open_page:
        yield open_page(page_of(RELEASED))


def curve(run, mix, evaluation):
    """Return a toy's tokens at each vocabulary size."""
    rows = table(run, "budgets", trainer="bpe", mix=mix, evaluation=evaluation)
    return {int(row["vocabulary"]): int(row["tokens"]) for row in rows}


def real_tokens(run, evaluation, tokenizer="o200k_base"):
    (row,) = table(run, "budget_references", evaluation=evaluation, tokenizer=tokenizer)
    return int(row["tokens"])


def traces(page, figure):
    page.wait_for_selector(f"#{figure} .js-plotly-plot:not(.stale)")
    return page.evaluate(f"document.querySelector('#{figure} .plot').data")


def test_compute_is_the_value_worked_by_hand():
    # A width of 10 and 50,000 other parameters:
    #    1,000 entries: 300 tokens × (50,000 +  10,000) = 18,000,000
    #    2,000 entries: 200 tokens × (50,000 +  20,000) = 14,000,000
    #   10,000 entries: 150 tokens × (50,000 + 100,000) = 22,500,000
    given = [{"vocabulary": v, "tokens": t} for v, t in ((1000, 300), (2000, 200), (10000, 150))]
    points = evaluate("sections/lab/model-size", "m.withCompute(given, 10, 50000)", given)
    assert [point["embedding"] for point in points] == [10_000, 20_000, 100_000]
    assert [point["compute"] for point in points] == [18_000_000, 14_000_000, 22_500_000]


def test_an_older_runs_curves_are_in_tokens_relative_to_the_baseline(old_page):
    go(old_page, "#budget-curves?mix=multilingual&evaluation=udhr:hin,english")
    size, tokens = max(curve(RELEASED, "multilingual", "udhr:hin").items())
    baseline = real_tokens(RELEASED, "udhr:hin")
    assert f"with {size:,} entries" in title(old_page, "budget-curves")
    assert f"takes {tokens / baseline:.2f}× the tokens" in title(old_page, "budget-curves")
    showing = old_page.inner_text("#budget-curves .showing")
    assert "cl100k_base's pattern" in showing and "%" not in showing and "limit" not in showing
    assert "same source as Hindi" in old_page.inner_text("#budget-curves .warnings")

    drawn = traces(old_page, "budget-curves")
    assert {trace["xaxis"] for trace in drawn} == {"x", "x2"}
    (mistral,) = table(RELEASED, "tokenizers", tokenizer="mistral_v1")
    (point,) = (t for t in drawn if t["x"] == [int(mistral["size"])] and t["xaxis"] == "x")
    expected = real_tokens(RELEASED, "udhr:hin", "mistral_v1") / baseline
    assert point["y"] == [pytest.approx(expected, abs=1e-4)]


def test_the_cheapest_size_follows_the_model(old_page):
    tokens = curve(RELEASED, "english", "english")
    best = min(tokens, key=lambda size: tokens[size] * (20_000_000 + size * 512))
    assert min(tokens) < best < max(tokens)
    go(old_page, "#model-size?mix=english&model-text=english&width=512&parameters=20000000")
    assert f"least compute at a size of {best:,} entries" in title(old_page, "model-size")
    assert f"{best * 512 / 1e6:.1f} million embedding" in old_page.inner_text(
        "#model-size .showing"
    )
    assert old_page.inner_text("#model-size .warnings") == ""
    assert "not model quality" in old_page.inner_text("#model-size .showing")

    old_page.fill("#model-size [data-key=parameters]", "70,000,000,000")
    assert f"still falling at {max(tokens):,} entries" in title(old_page, "model-size")
    assert "at or beyond" in old_page.inner_text("#model-size .warnings")
    old_page.fill("#model-size [data-key=width]", "wide")
    assert title(old_page, "model-size").startswith("Give the model's width")


def test_a_step_is_compared_with_the_step_before(old_page):
    go(old_page, "#worked-example?example=cache&step=3")
    tokens = [row["tokens"] for row in table(RELEASED, "example_merges", example="cache")]
    assert title(old_page, "worked-example").endswith(f"{tokens[3]} tokens, down from {tokens[2]}")


def test_the_textbook_wordpiece_is_not_taken_for_berts(page, old_page):
    for each in (page, old_page):
        go(each, "#kinds")
        traces(each, "kinds")
        labels = "".join(each.locator("#kinds .ytick").all_text_contents())
        assert "(not BERT's)" in labels and "Unigram" in labels and "_" not in labels


def test_the_reader_adds_a_mix_and_sees_its_shares_pattern_and_limit(page, default_run):
    go(page, "#budget-curves?mix=code&evaluation=lighthouse:hi")
    page.click("#budget-curves [data-key=mix] summary")
    page.check("#budget-curves [data-key=mix] [value=blend]")
    showing = page.inner_text("#budget-curves .showing")
    slices = table(default_run, "mix_slices", mix="blend")
    assert len(slices) > 2 and all(f"({float(row['share']):.0%})" in showing for row in slices)
    assert "o200k_base's pattern" in showing
    drawn = {trace["name"]: trace for trace in traces(page, "budget-curves")}
    (text,) = table(default_run, "budget_texts", mix="blend", evaluation="lighthouse:hi")
    limit = int(text["pretokenizer_limit"]) / real_tokens(default_run, "lighthouse:hi")
    (dotted,) = (trace for name, trace in drawn.items() if name.startswith("limit"))
    assert dotted["y"] == pytest.approx([limit, limit], abs=1e-4)
    saved = records(download(page, "budget-curves", "csv"))
    for mix in ("code", "blend"):
        rows = [row for row in saved if row["tokenizer"] == f"toy: {mix}"]
        tokens = {int(row["vocabulary"]): int(row["tokens"]) for row in rows}
        assert tokens == curve(default_run, mix, "lighthouse:hi") and f"toy: {mix}" in drawn


def test_the_finding_is_the_median_of_the_texts_from_other_sources(page, default_run):
    (finding,) = lab.build(View(default_run)).findings
    names = {row["evaluation"] for row in table(default_run, "budget_references")}
    unseen = [name for name in names if not name.startswith("udhr:")]
    ratios = [
        max(curve(default_run, "blend", name).items())[1] / real_tokens(default_run, name)
        for name in unseen
    ]
    assert finding.figure == f"{median(ratios):.2f}×"
    assert f"all {len(unseen)} test texts" in finding.sentence
    go(page, finding.address)
    assert f"{finding.figure} the tokens" in title(page, "budget-curves")
    assert f"({min(ratios):.2f}× to {max(ratios):.2f}×)" in title(page, "budget-curves")
