"""The newest default run's page, which has every section and the typical figures."""

import re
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
from support.page_runs import table

# ruff: noqa: F811
RATIO = "ratio_to_compact_json"


@pytest.fixture(scope="module")
def page(browser, page_of, default_run):
    with visiting(browser) as open_page:
        yield open_page(page_of(default_run), width=375)


def test_every_finding_keeps_models_that_lack_its_own(page):
    mine = "lang=kor&models=gpt-4o,claude-haiku-4-5"
    for at in range(page.locator(".findings a").count()):
        go(page, f"#answer?{mine}")
        link = page.locator(".findings a").nth(at)
        figure, anchor = link.locator("strong").inner_text(), link.get_attribute("data-finding")
        link.click()
        page.wait_for_selector("#costs", state="hidden")
        shown = title(page, anchor[1:].partition("?")[0])
        assert all(part in shown for part in figure.split(" → ")), (figure, shown)
        assert mine in page.url, anchor


def test_no_finding_changes_the_first_screen(page):
    for at in range(page.locator(".findings a").count()):
        go(page, "#answer?lang=kor")
        before = title(page, "answer")
        page.locator(".findings a").nth(at).click()
        page.wait_for_selector("#costs", state="hidden")
        page.locator("nav a").first.click()
        page.wait_for_selector("#costs")
        assert title(page, "answer") == before, page.url


def test_added_tokens_are_judged_on_other_text(page, default_run):
    go(page, "#halving?extended=amh")
    assert "(scratch)" in title(page, "halving")
    rows = page.locator("#halving tbody tr:has(th:has-text('Amharic')) td").all_text_contents()
    (summary,) = table(default_run, "extension_summary", tokenizer="o200k_base", language="amh")
    assert "not reached" in rows and summary["merges_to_halve"] not in rows
    go(page, "#halving?extended=")
    starts = table(default_run, "extension_tests", merges="0")
    assert len(records(download(page, "halving", "csv"))) == len(starts)
    assert f"In {len(starts)} tests" in title(page, "halving")


def test_the_planner_credits_its_text(page):
    go(page, "#plan?corpus=django")
    source = page.text_content("#plan .source")
    assert "Django" in source and "Nations" not in source


def test_the_finding_on_escaping_is_the_median_of_all_languages(page, default_run):
    go(page, "#costs")
    figure, sentence = page.inner_text(".findings a[href^='#format-languages']").split("\n")
    wanted = {"format": "json_escaped", "dataset": "messages", "tokenizer": "o200k_base"}
    ratios = [float(row[RATIO]) for row in table(default_run, "format_languages", **wanted)]
    assert figure == f"{median(ratios):.2f}×" and f"in {len(ratios)} languages" in sentence
    assert f"to {max(ratios):.2f}× (Russian)" in sentence


@pytest.mark.parametrize("figure", ["request-parts", "format-languages", "format-ranking"])
def test_a_views_csv_has_each_count_of_its_table(page, figure):
    go(page, f"#{figure}")
    saved = {value for row in records(download(page, figure, "csv")) for value in row.values()}
    cells = page.locator(f"#{figure} td").all_text_contents()
    counts = {
        m[1].replace(",", "") for c in cells if (m := re.fullmatch(r"≈?([\d,]+)\*?( \w+)?", c))
    }
    assert len(counts) > 10 and counts <= saved


def test_the_finding_on_tools_is_the_median_and_range_of_all_models(page, default_run):
    go(page, "#costs")
    link = page.locator(".findings a[href^='#request-parts']")
    figure, sentence = link.inner_text().split("\n")
    rows = table(default_run, "requests", request="tools", tools="20", part="tool_definitions")
    counts = [int(row["tokens"]) for row in rows]
    assert figure == f"≈{median(counts):,.0f} tokens" and f"over {len(counts)} models" in sentence
    link.click()
    page.wait_for_selector("#request-parts .title:has-text('Defining 20 tools')")
    for text in (sentence, page.inner_text("#request-parts .title")):
        assert f"{min(counts):,}" in text and f"{max(counts):,}" in text


def test_every_table_can_be_downloaded(page, default_run):
    offered = page.eval_on_selector_all("#tables a", "links => links.map(a => a.textContent)")
    assert offered == sorted(path.name for path in (default_run.folder / "tables").iterdir())


def test_a_request_credits_only_what_it_holds(page):
    for request, has_tools in (("chat", False), ("tools:20", True)):
        go(page, f"#request-parts?request={request}")
        assert ("Berkeley" in page.text_content("#request-parts .source")) == has_tools


def test_only_a_variant_that_was_typed_gets_a_warning(page):
    go(page, "#premium-table?q=Arabic, Japanese")
    assert page.inner_text("#premium-table .warnings") == ""
    go(page, "#premium-table?q=Portuguese, pt-BR")
    assert "Portuguese (Brazil) has no" in page.inner_text("#premium-table .warnings")


def test_the_range_of_an_estimated_bill_is_marked(page):
    go(page, "#plan?models=gpt-5&tools=20")
    assert page.inner_text("#plan .bills td small").startswith("≈$")


def test_the_lower_bounds_heading_names_the_highest(page, default_run):
    go(page, "#floor?on=o200k_base")
    rows = table(default_run, "vocabulary_floors", tokenizer="o200k_base", valid="true")
    assert f"below {max(float(row['floor_premium']) for row in rows):.2f}×" in title(page, "floor")


def test_a_phone_shows_the_prices_in_the_price_list(page):
    go(page, "#prices")
    box = page.locator("#prices th:has(:text-is('Output'))").bounding_box()
    assert box["x"] + box["width"] <= 375
