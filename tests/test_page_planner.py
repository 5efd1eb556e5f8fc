"""The planner in a browser, on a released run. tests/js/planner.test.mjs checks its arithmetic."""

from xml.etree import ElementTree

import pytest

from support.browser import browser, download, go, page_of, records, title, visiting  # noqa: F401
from support.page_runs import PRICED, count, table

# ruff: noqa: F811
THREE = "models=gpt-5,claude-opus-5,gpt-6.3-astra"


@pytest.fixture(scope="module")
def page(browser, page_of):
    with visiting(browser) as open_page:
        yield open_page(page_of(PRICED))


def totals(page):
    rows = records(download(page, "plan", "csv"))
    return {row["model"]: row for row in rows if row["line"] == "Total"}


def test_a_bill_against_a_sum_by_hand(page):
    # The UDHR has 1,361 words in English, and takes 2,872 tokens in Japanese.
    amounts = "system=2722&input=1361&output=1361&reasoning=1000&requests=1000"
    go(page, f"#plan?lang=jpn&models=gpt-4o&system-language=translated&{amounts}")

    def costs():
        return page.locator("#plan .itemised td:first-of-type").all_inner_texts()

    # This run recorded no cache rules, so 5.744M and 2.872M tokens at $2.50, and 3.872M at $10.
    assert costs() == ["$14.36", "$7.18", "$28.72", "$10.00", "$60.26"]
    page.fill("[data-key='output_price.gpt-4o']", "20")
    page.fill("[data-key='cache_minutes.gpt-4o']", "60")  # all but the first then pay $1.25
    assert costs() == ["$7.17", "$0.014", "$7.18", "$57.44", "$20.00", "$91.81"]
    page.fill("[data-key='window.gpt-4o']", "30,720")
    page.fill("[data-key=reserve]", "16360")
    assert "6,805 words" in page.inner_text("#plan .answer")  # 14,360 tokens hold five UDHRs
    page.fill("[data-key=reasoning]", "25000")
    assert "doesn't fit" in title(page, "plan")
    page.fill("[data-key=reasoning]", "-5")
    assert costs() == [] and "Reasoning" in title(page, "plan")
    assert page.get_attribute("[data-key=reasoning]", "aria-invalid") == "true"


def test_tools_are_counted_on_each_model_and_a_typed_price_stays_with_its_own(page):
    go(page, f"#plan?lang=jpn&{THREE}&system=0&input=1361&output=0&reasoning=0&tools=20")
    page.fill("[data-key='input_price.gpt-5']", "50")
    page.select_option("#plan [data-key=model]", "claude-opus-5")
    found = totals(page)
    for model, tokenizer, price in (("gpt-5", "o200k_base", 50), ("claude-opus-5", "claude4_7", 5)):
        added = table(PRICED, "requests", request="tools", tools="20", model=model)
        tokens = int(count("jpn", tokenizer, run=PRICED)["tokens"]) + sum(
            int(row["tokens"]) for row in added if row["part"] in ("framing", "tool_definitions")
        )
        assert float(found[model]["usd"]) == pytest.approx(tokens * price / 100)
    guess = found["gpt-6.3-astra"]
    assert "guess" in guess["marks"] and int(guess["tokens_per_request"]) > 2872 + 1000


def test_an_unticked_model_leaves_the_plan(page):
    go(page, f"#plan?{THREE}&model=claude-opus-5")
    page.click("#plan .models summary")
    page.uncheck("#plan input[value=claude-opus-5]")
    assert set(totals(page)) == {"gpt-5", "gpt-6.3-astra"}
    assert "opus" not in page.inner_text("#plan .warnings").lower()
    page.click("#plan .models button:text('Clear')")
    assert title(page, "plan") == "Choose a model"


def test_the_input_limit_holds_below_the_window(page):
    go(page, "#plan?lang=eng&models=gpt-5&input=300.000")
    assert "272,000 are usable, which is its input limit" in page.inner_text("#plan .warnings")
    page.fill("[data-key='input_limit.gpt-5']", "")
    assert "doesn't fit" not in title(page, "plan")


def test_a_download_holds_the_heading_and_the_warnings(page):
    go(page, "#plan?models=gpt-6.3-astra&output_price.gpt-6.3-astra=7")
    drawing = ElementTree.fromstring(download(page, "plan", "svg"))
    svg, total = " ".join(" ".join(drawing.itertext()).split()), totals(page)["gpt-6.3-astra"]
    for words in ("GPT-6.3 Astra", "A guess", "Typed in", PRICED.id):
        assert words in svg and words in " ".join(total.values()), words
    assert f"≈${float(total['usd']):,.2f}" in title(page, "plan") and title(page, "plan") in svg
