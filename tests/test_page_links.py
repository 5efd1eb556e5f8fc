"""Links, Back, reload and Your text. `make firefox` runs these in Firefox, not in Chromium."""

import os
import shutil

import pytest

from support import page_driver
from support.browser import browser, page_of, visit  # noqa: F401
from support.page_runs import RELEASED, SMALL, premium
from token_almanac.report.browser import folder
from token_almanac.report.page.render import render
from token_almanac.runs.run import Run

ANSWER, PLAN = "#answer .title", "#plan .title"


@pytest.fixture
def page(request):
    return request.getfixturevalue("page_of")(RELEASED)


@pytest.fixture
def reader(request, page):
    if os.environ.get("ALMANAC_BROWSER") == "firefox":
        with page_driver.firefox() as made:
            made.open(page.as_uri())
            made.wait_for(ANSWER, "Hindi")
            yield made
    else:
        yield page_driver.Chromium(request.getfixturevalue("visit")(page))


def reopen(reader, address):
    reader.open("about:blank")
    reader.open(address)


def test_a_link_opens_what_its_sender_saw_after_back_and_a_reload(reader, page):
    other = page.with_name("other.html")
    other.write_text("<title>Another page</title>")
    reader.select("#answer [data-key=corpus]", "django")
    reader.open(other.as_uri())
    reader.back()
    reader.wait_for(ANSWER, premium("hi", corpus="django"))
    assert reader.value("#answer [data-key=corpus]") == "django"
    reader.type("#answer [data-key=lang]", "Japanese", enter=True)
    reader.wait_for(ANSWER, f"{premium('ja', corpus='django')} as much in Japanese")
    seen = reader.wait_for("#answer figure", "Japanese")
    link = reader.evaluate("document.querySelector('#answer .title a').href")
    assert link == reader.address == f"{page.as_uri()}#answer?corpus=django&lang=jpn"
    reader.reload()
    assert reader.wait_for("#answer figure", "Japanese") == seen
    reader.back()
    reader.wait_for(ANSWER, premium("hi", corpus="django"))
    reader.back()
    reader.wait_for(ANSWER, premium("hin"))
    assert reader.value("#answer [data-key=corpus]") == "udhr"
    reopen(reader, link)
    assert reader.wait_for("#answer figure", "Japanese") == seen


def test_back_with_the_cursor_in_a_field(reader):
    reader.click("nav a[href^='#planner']")
    before = reader.wait_for(PLAN, "10,000 requests")
    reader.type("[data-key=requests]", "5000000")
    reader.wait_for(PLAN, "5,000,000 requests")
    assert reader.address.endswith("#plan?requests=5000000")
    reader.back()
    assert reader.wait_for(PLAN, "10,000 requests") == before
    assert reader.value("[data-key=requests]") == "10000"


def test_choices_hold_across_sections_and_back_returns_to_a_finding(reader):
    reader.type("#answer [data-key=lang]", "ru", enter=True)
    reader.select("#answer [data-key=corpus]", "django")
    reader.click("#answer .models summary")
    reader.click("#answer input[value='gpt-5']")
    expected = premium("ru", "llama3", "django")
    reader.wait_for(ANSWER, expected)
    reader.click("nav a[href^='#planner']")
    reader.wait_for(PLAN, "in Russian")
    reader.wait_for("#plan .answer", expected)
    reader.click("nav a[href^='#formats']")
    reader.wait_for("#format-ranking .title", "on Llama 3")
    reader.click("nav a[href^='#costs']")
    reader.wait_for(ANSWER, expected)
    reader.click(".findings a[href^='#migration']")
    reader.wait_for("#migration .title", "−76% for Tamil")
    reader.wait_for("#migration figure", "Change in tokens")
    assert (
        0
        <= reader.evaluate("document.getElementById('migration').getBoundingClientRect().top")
        < 200
    )
    reader.back()
    reader.wait_for(ANSWER, expected)
    link = "document.querySelector(`.findings a[href^='#migration']`).getBoundingClientRect()"
    assert reader.evaluate(f"scrollY > 0 && {link}.bottom > 0 && {link}.top < innerHeight")


def test_tab_takes_the_typed_language(reader):
    reader.type("#answer [data-key=lang]", "Thai\t")
    reader.wait_for(ANSWER, "in Thai")


def test_your_text_counts_on_a_page_opened_from_a_file(reader, tmp_path):
    run = Run(shutil.copytree(SMALL.folder, tmp_path / SMALL.id))
    assert folder.write(run, {}) == []
    (run.folder / "index.html").write_text(render(run), encoding="utf-8")
    reader.open(f"{(run.folder / 'index.html').as_uri()}#your_text?models=tokenizer:cl100k_base")
    reader.wait_for("#your_text", "Your text")
    reader.type("#your-field textarea", "tiktoken is great!")  # six tokens in OpenAI's cookbook
    reader.wait_for("#your-counts .title", "6 tokens")
