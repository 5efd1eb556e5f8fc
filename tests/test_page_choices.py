"""The page answers what was asked, and keeps what was chosen. On a released run with guesses."""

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
from support.page_runs import PRICED, count, premium, table

# ruff: noqa: F811
THREE = "models=gpt-5,claude-opus-5,gpt-6.3-astra"


@pytest.fixture(scope="module")
def loaded(browser, page_of):
    with visiting(browser) as open_page:
        yield open_page(page_of(PRICED))


@pytest.fixture
def page(loaded):
    loaded.set_viewport_size({"width": 1200, "height": 900})
    go(loaded, "#costs")
    yield loaded
    assert loaded.page_errors() == []


def test_every_model_with_a_fallback_tokenizer_gets_a_marked_guess_that_comes_last(page):
    go(page, "#answer?lang=jpn&every-model=1")
    shown = records(download(page, "answer", "csv"))
    guessed = [row for row in table(PRICED, "prices", above_tokens="0") if row["stand_in"]]
    assert len(guessed) >= 5
    for price in guessed:
        (row,) = (row for row in shown if row["model"] == price["model"])
        text = count("jpn", price["stand_in"], run=PRICED)
        usd = float(price["input_price"]) * int(text["tokens"]) / int(text["reference_words"])
        assert float(row["input_usd_per_million_reference_words"]) == pytest.approx(usd)
        assert "guess" in row["marks"] and row["stand_in"] == price["stand_in"]
    first = next(at for at, row in enumerate(shown) if "guess" in row["marks"])
    assert all(row["marks"] not in ("", "estimate") for row in shown[first:])


@pytest.mark.parametrize(
    "figure", ["answer", "cost-table", "plan", "premiums", "agreement", "pieces"]
)
def test_a_guess_names_its_fallback_tokenizer_wherever_a_model_is_chosen(page, figure):
    go(page, f"#{figure}?models=gpt-6.3-astra")
    assert "so this counts with" in page.inner_text(f"#{figure} .warnings")
    assert any(letter.isdigit() for letter in title(page, figure).partition(",")[2])


@pytest.mark.parametrize("figure", ["cost-table", "premiums", "premium-table", "migration"])
def test_a_heading_is_about_the_language_that_was_typed(page, figure):
    for typed in ("Arabic", "Hebrew", "Japanese", "Thai and Tamil"):
        go(page, f"#{figure}?q={typed}")
        heading = title(page, figure)
        assert typed.split()[0] in heading and "Osaka" not in heading


def test_a_premium_is_the_same_number_in_every_heading(page):
    expected = "≈" + premium("jpn", "claude4_7", run=PRICED)
    for figure in ("answer", "premiums", "agreement"):
        go(page, f"#{figure}?lang=jpn&models=claude-opus-5")
        assert expected in title(page, figure), figure


def test_the_tokens_of_every_chosen_language_are_shown(page):
    go(page, "#pieces?lang=amh,arb,eng&models=gpt-5")
    shown = [row["sample"] for row in records(download(page, "pieces", "csv"))]
    assert shown == ["Amharic", "Arabic", "English"]


def test_no_finding_takes_the_language_or_the_models_from_the_first_screen(page):
    start = f"#answer?lang=kor&{THREE}&measure=premium&q=Thai"
    for at in range(page.locator(".findings a").count()):
        go(page, start)
        link = page.locator(".findings a").nth(at)
        figure, anchor = link.locator("strong").inner_text(), link.get_attribute("data-finding")
        link.click()
        page.wait_for_selector("#costs", state="hidden")
        shown = title(page, anchor[1:].partition("?")[0])
        assert all(part in shown for part in figure.split(" → ")), (figure, shown)
        assert "lang=kor" in page.url and THREE in page.url, anchor


def test_a_link_opens_the_folds_that_its_sender_had_open(page):
    go(page, "#premiums?texts=mine")
    page.click("#premiums summary:text-is('The numbers')")
    link = page.get_attribute("#premiums .title a", "href")
    go(page, "#premiums?texts=mine")
    assert not page.is_visible("#premiums table")
    go(page, link)
    assert page.is_visible("#premiums table")


def test_leaving_the_box_takes_the_language_and_clear_comes_first(page):
    page.fill("#answer [data-key=lang]", "Canadian French")
    page.keyboard.press("Tab")
    assert "in French" in title(page, "answer")
    page.fill("#answer [data-key=lang]", "Hindi and Japanese")
    page.click("#answer .showing")
    assert (
        page.url.endswith("lang=hin,jpn,fra") and page.input_value("#answer [data-key=lang]") == ""
    )
    page.press("#answer .models summary", "Enter")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert title(page, "answer") == "Choose a model"


def test_the_answer_is_on_the_screen_of_a_small_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    for fragment, cell in (
        ("#answer?lang=amh&every-model=1", "#answer tbody td:last-child"),
        ("#premium-table?lang=kor", "#premium-table tbody tr:first-child td:has(strong)"),
        (f"#plan?{THREE}", "#plan .bills td:nth-child(3)"),
    ):
        go(page, fragment)
        box = page.locator(cell).first.bounding_box()
        assert box["x"] + box["width"] <= 320, fragment


def test_a_figure_credits_only_its_corpus_and_a_lone_page_has_no_dead_link(page):
    go(page, "#answer?corpus=django")
    for source in (page.text_content("#answer .source"), download(page, "answer", "svg")):
        assert "Django" in source and "Nations" not in source
    page.click("#answer .method summary")
    assert page.locator("a[href^='../']:visible, [data-table=model_costs]:visible").count() == 0
