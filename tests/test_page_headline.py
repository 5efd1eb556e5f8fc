"""The first screen of the default run's page, and its links to the wide run."""

import pytest

from support.browser import browser, go, title, visiting  # noqa: F401
from support.page_runs import premium, table
from support.page_scripts import figure_texts
from token_almanac import open_run
from token_almanac.report.page.render import render, sections_of
from token_almanac.report.page.sections import language_wide_run
from token_almanac.report.page.view import View

# ruff: noqa: F811


@pytest.fixture(scope="module")
def wide(default_run):
    return open_run(language_wide_run.folder_of(default_run))


@pytest.fixture(scope="module")
def page(browser, default_run, tmp_path_factory):
    """The page, in a folder with its run's name, where it keeps its links to other runs."""
    folder = tmp_path_factory.mktemp("reports") / default_run.id
    folder.mkdir()
    (folder / "index.html").write_text(render(default_run), "utf-8")
    with visiting(browser) as open_page:
        yield open_page(folder / "index.html")


def test_the_first_screen_says_what_it_measures_and_links_to_more(page, wide):
    go(page, "#answer?lang=amh")
    assert "English words, or their translation" in page.inner_text("#answer .showing")
    links = page.locator("#answer a[href^='../wide/']").evaluate_all(
        "links => links.map(a => [a.getAttribute('href'), a.textContent])"
    )
    (row,) = table(wide, "typical", tag="am", tokenizer="o200k_base")
    assert [text for _, text in links] == [
        "A second report, the wide run, compares the two",
        f"Amharic ({row['corpora']} corpora)",
    ]
    assert all(address.startswith(f"../wide/{wide.id}/index.html#") for address, _ in links)


def test_a_variant_s_link_leads_to_the_premium_that_it_names(page, default_run):
    go(page, "#answer?lang=por-BR")
    expected = premium("pt", corpus="django", run=default_run)
    page.click(f"#answer .kinds a:has-text('interface messages'):has-text('{expected}')")
    page.wait_for_selector("#answer .kinds strong:has-text('interface messages')")
    assert expected in title(page, "answer")


@pytest.mark.parametrize("language", ["Cherokee", "Twi", "Nyanja"])
def test_a_language_with_no_typical_figure_links_to_its_corpus(page, language):
    go(page, f"#answer?lang={language}")
    page.click("#answer .answer a:has-text('legal prose')")
    page.wait_for_selector("#answer table")
    assert "× as much in" in title(page, "answer")


def test_the_wide_run_sets_both_directions_side_by_side(wide):
    view = View(wide)
    requests = [
        ("languages", "direction", choices) for choices in ({"lang": "ja"}, {"about": "all"})
    ]
    sections = sections_of(view)
    japanese, every = figure_texts(view, sections, requests)
    assert "1.66× the tokens of English when the English came first, and 1.28×" in japanese["title"]
    assert ["German", "1.27× → 1.13× −11%"] in [row[:2] for row in every["rows"]]
    assert sections["languages"].findings[0].figure in every["title"]
    assert not any(
        row["corpus"].startswith("wmt22") for row in table(wide, "languages", pooled="true")
    )
