"""The page in a real browser."""

import os
import re
import shutil
from xml.etree import ElementTree

import pytest

from support import project
from support.project import BARE
from token_almanac import open_run
from token_almanac.report.site import write_page

CHROMIUM = (
    os.environ.get("ALMANAC_CHROMIUM")
    or shutil.which("chromium")
    or shutil.which("chromium-browser")
)
HOSTILE = [
    '</script><img src=x onerror="window.ran=1">',
    '<a href="https://example.org">=1</a>%{x}',
    "=1+1",
]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must run the browser tests: install chromium"
        pytest.skip("no chromium on PATH or in ALMANAC_CHROMIUM, so the page is not tested")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def default_page(default_run, tmp_path_factory):
    """Drawn from a copy of the run, and then moved away from it: the page must stand alone."""
    folder = tmp_path_factory.mktemp("page")
    copy = shutil.copytree(default_run.folder, folder / default_run.id)
    return write_page(open_run(copy)).rename(folder / "alone.html")


@pytest.fixture
def visit(browser, default_page):
    """Open a page. The test fails if it then logs an error or asks the network for anything."""
    faults, contexts = [], []

    def open_page(fragment="", path=default_page, width=1200, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r)
        )
        page.goto(path.as_uri() + fragment)
        if options.get("java_script_enabled", True):
            page.wait_for_selector("html.ready", state="attached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def draw_all(page):
    for figure in page.locator("figure.plot > .body:visible").all():
        figure.scroll_into_view_if_needed()
        figure.locator(".main-svg").first.wait_for()
    return page.locator(".js-plotly-plot").count()


def assert_sound(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    text = page.locator("body").inner_text()
    for quoted in page.locator("#other-pieces .body").all_inner_texts():
        text = text.replace(quoted, "")  # source code may say these words
    assert not re.findall(r".{0,40}\b(?:undefined|NaN|Infinity|False)\b.{0,20}", text)
    targets = page.eval_on_selector_all('a[href^="#"]', "links => links.map(a => a.hash.slice(1))")
    assert [t for t in targets if not page.evaluate("id => !!document.getElementById(id)", t)] == []


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1200, "light")])
def test_every_figure_draws_when_it_comes_into_view(visit, default_page, width, scheme):
    page = visit(width=width, color_scheme=scheme)
    assert default_page.stat().st_size < 10_000_000
    assert page.locator("#findings li").count() == 6
    assert page.locator(".js-plotly-plot").count() <= 1
    assert draw_all(page) >= 8
    assert_sound(page)


def test_search_and_switch_tokenizers(visit):
    page = visit()
    table = page.locator("#premiums tbody")
    page.select_option("#premiums [data-key=texts]", "all")
    assert table.locator("tr").count() == 513
    page.fill("#premiums [data-key=q]", "amharic")
    assert table.locator("tr").count() == 1
    page.check("#premiums input[value=mbert]")
    assert "invalid: over 1% unknown tokens" in table.inner_text()
    page.fill("#premiums [data-key=q]", "jpn")
    assert "1.88×" in table.inner_text() and "2,872 / 1,524" in table.inner_text()
    shown = table.inner_text()
    assert visit("#" + page.url.partition("#")[2]).locator("#premiums tbody").inner_text() == shown


def test_a_deep_link_in_either_direction(visit):
    page = visit("#migration?from=o200k_base&to=cl100k_base&q=hindi&corpus=nonsense")
    page.wait_for_selector("#migration .annotation")
    assert f"+{8321 / 2421 - 1:.0%}" in page.locator("#migration .body").text_content()
    assert 0 <= page.locator("#migration").bounding_box()["y"] < 200
    page.click("nav >> text=Planner")
    assert "#planner?from=o200k_base" in page.url


def test_every_choice_of_every_menu_draws(visit):
    page = visit()
    page.evaluate(
        """() => { const seen = new Set();
          for (const menu of document.querySelectorAll("select")) {
            if (seen.has(menu.dataset.key)) continue;
            seen.add(menu.dataset.key);
            for (const { value } of [...menu.options].slice(0, 30)) {
              menu.value = value;
              menu.dispatchEvent(new Event("input", { bubbles: true }));
              if (/undefined|NaN/.test(menu.closest("figure").innerText)) throw new Error(value);
            } } }"""
    )
    assert_sound(page)


def test_the_pieces_spell_the_text_and_add_up(visit, udhr, tokenizer):
    page = visit("#pieces?sample=arb&cut-by=r50k_base")
    shown, text = page.locator("#pieces .pieces").first, udhr.texts["arb"].units["1"]
    assert shown.text_content() == text
    assert shown.evaluate("p => getComputedStyle(p).direction") == "rtl"
    counted = shown.evaluate(
        "p => [...p.children].reduce((n, s) => n + Number(s.dataset.tokens ?? 1), 0)"
    )
    assert counted == tokenizer("r50k_base").count(text)


def test_the_slider_by_keyboard(visit):
    page = visit("#worked-example?step=19")
    page.press("[data-key=step]", "ArrowRight")
    text = page.locator("#worked-example .body").inner_text()
    assert "“reque” and “st”" in text and "77 tokens" in text and "shadowed" in text


def test_the_planner_against_a_sum_by_hand(visit, udhr):
    # English has 1,361 words and Japanese takes 2,872 tokens, so 1,361 words are 2,872 tokens.
    assert sum(len(article.split()) for article in udhr.texts["eng"].units.values()) == 1361
    amounts = "input=1361&cache_read=2722&cache_write=0&output=1361&reasoning=1000&requests=1000"
    page = visit(f"#plan?language=jpn&model=model:gpt-4o&window=30720&reserve=2000&{amounts}")

    def costs():
        return page.locator("#plan tbody td:first-of-type").all_inner_texts()

    # 2.872M at $2.50, 5.744M at $1.25, nothing, 2.872M at $10, and 1M at $10.
    assert costs() == ["$7.18", "$7.18", "$0.00", "$28.72", "$10.00", "$53.08"]
    assert "13,610 words" in page.locator("#plan .answer").inner_text()
    page.fill("[data-key=output_price]", "20")
    assert costs()[-1] == "$91.80"
    page.select_option("[data-key=model]", "model:claude-sonnet-4-5")
    assert (
        costs() == [] and "doesn't have the tokenizer" in page.locator("#plan .body").inner_text()
    )
    page.select_option("[data-key=stand-in]", "o200k_base")
    assert costs()[0] == "$8.62" and "A guess" in page.locator("#plan .body").inner_text()
    page.fill("[data-key=input]", "136100")  # past the tier at 200,000 tokens: 287.2M at $6
    assert costs()[0] == "$1,723.20"


def test_downloads(visit, default_run):
    page = visit()
    with page.expect_download() as download:
        page.click("#premiums [data-csv]")
    assert download.value.path().read_bytes() == default_run.path("languages").read_bytes()
    for block, word in (("scripts", "Cyrillic"), ("summary", "Gini"), ("pieces", "brotherhood")):
        with page.expect_download() as download:
            page.click(f"#{block} [data-svg]")
        text = "".join(ElementTree.parse(download.value.path()).getroot().itertext())
        assert word in text and default_run.id in text


def test_without_javascript(visit):
    page = visit(java_script_enabled=False)
    assert "1.88×" in page.locator("#premium-table").inner_text()
    assert "Claude 2 only" in page.locator("#tokenizer-list").inner_text()
    assert page.locator("#findings li:visible").count() == 6


def test_printing_draws_every_figure(visit):
    page = visit()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert (
        page.locator("figure.plot .js-plotly-plot").count() == page.locator("figure.plot").count()
    )


ONE = {"tokenizers": {"r50k_base": {"tiktoken": "r50k_base"}}, "models": {}}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        ONE | {"studies": ["languages"]},
        ONE | BARE | {"studies": ["budgets", "claims"]},
        ONE | BARE | {"corpora": {}, "records": {}, "documents": {}},
        {"tokenizers": {"t5": {"hub": "google-t5/t5-small"}}, "models": {}},
    ],
    ids=["small", "one study", "no texts", "no inputs", "a lossy tokenizer"],
)
def test_any_config_gives_a_whole_page(visit, small, changes):
    project.configure(small, **changes)
    page = visit(path=project.published(project.run(small), small) / "index.html", width=390)
    draw_all(page)
    assert_sound(page)
    assert page.locator("#findings strong").count() >= 2


def test_users_text_stays_text(visit, small):
    quoted = ['"' + text.replace('"', '""') + '"' for text in ["en", *HOSTILE]]
    rows = "".join(f"{unit},{name},{quoted[1]}\n" for unit in (1, 2) for name in quoted)
    (small / "c.csv").write_text("unit,language,text\n" + rows)
    corpora = {"c": {"path": "c.csv", "reference": "en", "samples": True, "title": HOSTILE[0]}}
    project.configure(
        small, studies=["languages"], corpora=corpora, citation={"author": HOSTILE[0]}, **BARE
    )
    page = visit(path=project.published(project.run(small), small) / "index.html")
    draw_all(page)
    assert set(page.locator("#premiums tbody th").all_inner_texts()) == {"English", *HOSTILE}
    assert "=1+1" in page.locator("#premiums .ytick").all_text_contents()
    assert page.locator("#pieces .pieces").first.text_content() == HOSTILE[0]
    assert page.locator("img, .main-svg a").count() == 0 and page.evaluate("window.ran") is None
