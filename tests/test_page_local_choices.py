"""A choice made for one figure stays there, and a reload restores what was open."""

import shutil

import pytest

from support.browser import browser, go, page_of, title, visit  # noqa: F401
from support.page_runs import RELEASED, SMALL, premium
from token_almanac.report.page.related import related_runs
from token_almanac.runs.run import Run, folders_in


@pytest.fixture
def page(request):
    return request.getfixturevalue("visit")(request.getfixturevalue("page_of")(RELEASED))


def test_a_finding_sets_its_own_figure_alone_and_says_so(page):
    go(page, "#answer?corpus=django&lang=rus")
    page.click(".findings a[href^='#migration']")
    page.wait_for_selector("#migration .scope")
    assert "Russian" not in title(page, "migration")
    assert "Russian" in title(page, "premiums")
    assert premium("ru", corpus="django") in title(page, "premiums")
    page.click("#migration .scope a")
    page.wait_for_selector("#migration .scope", state="hidden")
    assert "Russian" in title(page, "migration") and "@" not in page.url

    # A later choice of the reader's wins over the finding's, wherever it is made.
    page.go_back()
    page.wait_for_selector("#migration .scope")
    page.fill("#premiums [data-key=lang]", "Thai")
    page.keyboard.press("Enter")
    assert "Thai" in title(page, "migration")


def test_a_reload_keeps_the_open_figures(page):
    go(page, "#languages")
    for name in ("migration", "premium-table", "summary", "premium-table"):
        page.evaluate(f"document.querySelector('#{name} > summary').click()")
    page.wait_for_function("location.hash.includes('summary')")
    page.reload()
    page.wait_for_selector("html.ready", state="attached")
    opened = page.locator("#languages .figure[open]").evaluate_all("all => all.map(e => e.id)")
    assert set(opened) == {"premiums", "migration", "summary"}


def test_enter_in_the_empty_language_box_chooses_nothing(page):
    before = title(page, "answer")
    page.click("#answer [data-key=lang]")
    page.keyboard.press("Enter")
    assert title(page, "answer") == before and "lang=" not in page.url
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert "lang=eng" in page.url


def test_a_run_links_the_runs_beside_it_that_have_more(tmp_path):
    reports = RELEASED.folder.parent
    small = Run(shutil.copytree(SMALL.folder, tmp_path / SMALL.id))
    assert related_runs(small) == []
    links = {link.section: link.url for link in related_runs(RELEASED)}
    assert links == {
        "formats": f"../reading/{folders_in(reports / 'reading')[-1].name}/index.html#reading",
        "languages": f"../wide/{folders_in(reports / 'wide')[-1].name}/index.html#languages",
    }
