"""The page of other runs than the default, and the site around it."""

import base64
import json
import shutil

import pytest

from support import project
from support.browser import (  # noqa: F401
    assert_sound,
    browser,
    download,
    every_view,
    go,
    page_of,
    records,
    title,
    visit,
)
from support.page_runs import PRICED, RELEASED, SMALL, premium, table
from token_almanac import open_run
from token_almanac.report.page.notices import notices_for
from token_almanac.report.page.render import render
from token_almanac.report.site import refresh
from token_almanac.runs.run import Run

# ruff: noqa: F811
HOSTILE = [
    '</script><img src=x onerror="window.ran=1">',
    '<a href="https://example.org">=1</a>%{x}, y',
    "=1+1",
]


def assert_whole(page):
    every_view(page)
    for link in page.locator("nav a").evaluate_all("links => links.map(a => a.hash)"):
        go(page, link)
        assert_sound(page)


def copy_of(run, reports):
    return shutil.copytree(run.folder, reports / run.id, ignore=shutil.ignore_patterns("*.html"))


@pytest.mark.parametrize(
    "kept",
    [
        SMALL.tables,
        ["tokenizers", "languages", "language_summary", "scripts"],
        ["tokenizers", "formats", "renderings", "format_costs"],
        ["tokenizers", "content", "claims", "example_merges", "example_pieces"],
        ["tokenizers"],
    ],
    ids=["format 1", "no prices", "formats", "no texts", "nothing"],
)
def test_any_set_of_tables_gives_a_whole_page(visit, page_of, tmp_path, kept):
    path = copy_of(SMALL, tmp_path) / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["tables"] = {
        k: v for k, v in manifest["tables"].items() if k.split("/")[-1][:-4] in kept
    }
    path.write_text(json.dumps(manifest))
    page = visit(page_of(Run(path.parent)), width=390)
    assert page.locator(".findings li").count() >= 1
    assert_whole(page)


def test_the_default_run(visit, page_of, default_run):
    assert page_of(default_run).stat().st_size < 9_000_000
    page = visit(page_of(default_run), "#answer?lang=tam&corpus=udhr&every-model=1")
    shown = {row["model"]: row for row in records(download(page, "answer", "csv"))}
    if default_run.id != RELEASED.id:  # which has no such table
        costs = table(default_run, "model_costs", corpus="udhr", language="tam", valid="true")
        assert costs
        for row in costs:
            usd = shown[row["model"]]["input_usd_per_million_reference_words"]
            assert float(usd) == pytest.approx(float(row["input_usd"]), abs=1e-4)
            assert ("estimate" in shown[row["model"]]["marks"]) == (row["estimate"] == "true")
        assert_whole(page)


@pytest.fixture(scope="module")
def own_project(tmp_path_factory):
    """A user's tokenizer beside an estimate, on a corpus with markup in it, published elsewhere."""
    folder = project.lay_out(tmp_path_factory.mktemp("own"))
    quoted = ['"' + text.replace('"', '""') + '"' for text in ["en", *HOSTILE]]
    rows = "".join(f"{unit},{name},{quoted[1]}\n" for unit in (1, 2) for name in quoted)
    (folder / "c.csv").write_text("unit,language,text\n" + rows)
    ranks = (f"{base64.b64encode(bytes([n])).decode()} {n}\n" for n in range(256))
    (folder / "mine.tiktoken").write_text("".join(ranks))
    tickets = {"path": "tickets.csv", "text": "body", "language": "lang", "unit": "id"}
    project.configure(
        folder,
        studies=["languages"],
        reports="out/my site",
        tokenizers={
            "r50k_base": True,
            "claude3": True,
            "mine": {"path": "mine.tiktoken", "pattern": r"\s?\S+|\s", "credit": "Acme"},
        },
        corpora={
            "tickets": tickets | {"reference": "en", "samples": True},
            "c": {"path": "c.csv", "reference": "en", "samples": True, "title": HOSTILE[0]},
        },
        models={},
        citation={"author": HOSTILE[0]},
        **project.BARE,
    )
    return folder, open_run(project.published(project.run(folder), folder))


def test_a_users_tokenizer_leads_and_an_estimate_is_marked(visit, own_project):
    _, run = own_project
    page = visit(run.folder / "index.html")
    assert "On mine," in title(page, "answer") and "On mine," in page.inner_text(".findings")
    assert_whole(page)
    for figure in ("answer", "premiums", "plan"):
        go(page, f"#{figure}?lang=ja&models=tokenizer:claude3&measure=premium")
        assert "≈" in title(page, figure) and "An estimate" in page.inner_text(f"#{figure} .key")
        assert "estimate" in download(page, figure, "csv")
    assert "≈" + premium("ja", "claude3", "tickets", run=run) in page.inner_text("#plan .answer")
    go(page, "#pieces?models=tokenizer:claude3")
    assert page.locator("#pieces .piece").count() == 0
    assert "not public" in page.inner_text("#pieces .showing")


def test_users_text_stays_text(visit, own_project):
    _, run = own_project
    page = visit(run.folder / "index.html", "#premiums?corpus=c&lang=en&models=tokenizer:r50k_base")
    page.wait_for_selector("#premiums .ytick")
    assert "=1+1" in page.locator("#premiums .ytick").all_text_contents()
    names = {row["language"] for row in records(download(page, "premiums", "csv"))}
    assert names == {"English", *HOSTILE[:2], "'=1+1"}
    assert "<img" not in download(page, "premiums", "svg")
    go(page, "#pieces?corpus=c&models=tokenizer:r50k_base")
    page.fill("#pieces [data-key=lang]", "example")
    page.press("#pieces [data-key=lang]", "Enter")
    page.reload()
    page.wait_for_selector("#pieces .piece")
    assert HOSTILE[1] in title(page, "pieces")
    assert page.locator("#pieces .pieces").first.text_content() == HOSTILE[0]
    assert page.locator("img, .main-svg a").count() == 0 and page.evaluate("window.ran") is None


def test_the_site_links_up_and_shows_errata_wherever_a_reader_lands(visit, almanac, here):
    reports = here / "reports"
    copy_of(SMALL, reports)
    copy_of(SMALL, reports / "wide")
    (reports / "errata.yaml").write_text(f"- {{run: {SMALL.id}, note: A count is off}}")
    (reports / SMALL.id / "corrections.yaml").write_text("documents.notes: {credit: The desk}")
    assert almanac("render", "latest").status == 0
    page = visit(
        reports / SMALL.id / "index.html",
        "#len4",
        permissions=["clipboard-read", "clipboard-write"],
    )
    assert "A count is off" in page.inner_text("#len4")
    assert "The desk" not in page.inner_text("#len4 figcaption")
    page.click("#len4 .method summary")
    assert "The desk" in page.inner_text("#len4 figcaption")
    assert "The desk" in page.inner_text("header")
    for kind in ("csv", "svg"):
        assert "A count is off" in download(page, "len4", kind)
    page.click("#len4 [data-action=link]")
    page.wait_for_selector("#len4 button:text-is('Copied')", state="attached")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    go(page, "#cite")
    assert "A count is off" in page.inner_text("#cite + .erratum")
    page.click("text=Copy the BibTeX")
    bibtex = (SMALL.folder / "citation.bib").read_text()
    assert page.evaluate("navigator.clipboard.readText()") == bibtex
    for link, path in (
        ("All runs", "index.html"),
        ("wide", "wide/index.html"),
        (SMALL.id, f"wide/{SMALL.id}/index.html"),
        ("All runs", "wide/index.html"),
        ("The main runs", "index.html"),
    ):
        page.get_by_role("link", name=link).first.click()
        page.wait_for_url((reports / path).as_uri())
    assert "A count is off" in page.inner_text("main")


def test_an_erratum_links_the_run_that_corrects_it(tmp_path):
    old, new = copy_of(SMALL, tmp_path), copy_of(PRICED, tmp_path)
    (tmp_path / "errata.yaml").write_text(f"- {{run: {old.name}, note: A count is off}}")
    assert [notice.see for notice in notices_for(Run(old))] == [new.name]
    assert f'href="../{new.name}/index.html"' in render(Run(old))
    (tmp_path / "errata.yaml").write_text(f"- {{run: {new.name}, note: A count is off}}")
    assert [notice.see for notice in notices_for(Run(new))] == [""]


def test_an_index_that_is_not_ours_is_left_alone(tmp_path, capsys):
    copy_of(SMALL, tmp_path)
    (tmp_path / "index.html").write_text("My home page")
    refresh(tmp_path)
    assert (tmp_path / "index.html").read_text() == "My home page"
    assert "no record of writing it" in capsys.readouterr().err
