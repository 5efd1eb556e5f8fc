"""The released run's page in Chromium, against its tables."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from support.browser import (  # noqa: F401
    assert_sound,
    browser,
    download,
    every_view,
    go,
    page_of,
    records,
    require,
    title,
    visit,
    visiting,
)
from support.page_runs import RELEASED, count, premium, table

# ruff: noqa: F811
ANCHORS = """top findings languages premiums premium-table summary migration
    agreement tokens pieces formats format-ranking format-table renderings
    format-languages content len4 identifiers content-table lab worked-example
    budget-curves model-size kinds planner plan
    prices sampling claims ledger methods definitions limits tokenizer-list exclusions inputs
    reproduce cite"""


@pytest.fixture(scope="module")
def loaded(browser, page_of):
    with visiting(browser) as open_page:
        yield open_page(page_of(RELEASED))


@pytest.fixture
def page(loaded):
    """One page serves most tests, since its address is all of its state."""
    go(loaded, "#costs")
    yield loaded
    assert loaded.page_errors() == []


def test_the_first_screen_of_a_phone_answers(visit, page_of):
    assert page_of(RELEASED).stat().st_size < 9_000_000
    page = visit(page_of(RELEASED), width=390, height=700)
    page.fill("#answer [data-key=lang]", "kore")
    page.click("#answer [role=option] >> nth=0")
    assert f"{premium('kor')} as much in Korean as in English" in title(page, "answer")
    korean = count("kor")
    cells = page.locator("#answer tbody tr", has_text="GPT-5").inner_text()
    for column in ("tokens", "reference_tokens"):
        tokens = 1e6 * int(korean[column]) / int(korean["reference_words"])
        assert f"${1.25 * tokens / 1e6:.2f}\n{tokens:,.0f} tokens" in cells
    assert "Llama 4 (llama4)" in page.locator("#answer .answer").inner_text()
    assert "equal quality" in page.locator("#answer .showing").inner_text()
    box = page.locator("#answer table").bounding_box()
    assert box["y"] + box["height"] < 700 and box["width"] < 390
    assert page.evaluate("typeof Plotly") == "undefined"
    page.check("[data-key=every-model]")
    listed = {row["model"] for row in records(download(page, "answer", "csv"))}
    assert listed >= {row["model"] for row in table(RELEASED, "prices")}


def test_anchors_open_their_figure_and_only_what_is_in_view_is_painted(visit, page_of):
    page = visit(page_of(RELEASED), "#premiums", width=390, color_scheme="dark")
    page.wait_for_selector("#premiums .main-svg")
    page.evaluate("document.getElementById('agreement').open = true")
    page.wait_for_selector("#agreement .title:has-text('runs from')")
    assert page.locator(".js-plotly-plot").count() == 1
    for anchor in ANCHORS.split():
        go(page, f"#{anchor}")
        assert page.locator(".tab:visible").count() == 1
        assert 0 <= page.locator(f"#{anchor}").bounding_box()["y"] < 900, anchor
        if page.locator(f".tab#{anchor}").count():
            assert_sound(page)


def test_a_link_sets_its_choices_and_warns_of_unknown_ones(page):
    go(page, "#migration?from=o200k_base&to=cl100k_base&q=hindi&corpus=nonsense")
    assert f"Hindi change by +{8321 / 2421 - 1:.0%}" in title(page, "migration")
    assert "“nonsense” is not available" in page.locator("#migration .warning").inner_text()
    go(page, "#premiums?models=tokenizer:llama3&q=Arabic, Standard,Klingon&corpus=django")
    assert f"Arabic takes {premium('ar', 'llama3', 'django')}" in title(page, "premiums")
    assert "Klingon" in page.locator("#premiums .warning").inner_text()
    go(page, "#ledger?claim=a02-pieces.Caching")
    assert "C ac h i n g" in page.locator("#ledger tbody").inner_text()


def test_a_finding_leads_to_a_view_that_shows_its_number(page):
    links = page.locator(".findings a")
    findings = links.evaluate_all("links => links.map(a => [a.hash, a.firstChild.textContent])")
    assert len(findings) >= 6
    for address, figure in findings:
        go(page, address)
        shown = title(page, address[1:].partition("?")[0])
        assert all(part in shown for part in figure.split(" → ")), (figure, shown)


def test_every_choice_of_every_control_renders(page):
    assert every_view(page) > 300


def test_a_heading_follows_its_view(page):
    go(page, "#format-ranking")
    page.select_option("#format-ranking [data-key=dataset]", "earthquakes")
    exact = table(
        RELEASED,
        "formats",
        dataset="earthquakes",
        tokenizer="o200k_base",
        records="200",
        fidelity="exact",
    )
    best = min(exact, key=lambda row: int(row["tokens"]))
    assert best["format"] == "json_columnar"
    assert f"columnar JSON, at {float(best['ratio_to_compact_json']):.2f}×" in title(
        page, "format-ranking"
    )

    go(page, "#len4?lang=eng")
    page.select_option("#len4 [data-key=on]", "r50k_base")
    errors = {row["content"]: row["len4_error"] for row in records(download(page, "len4", "csv"))}
    (java,) = table(RELEASED, "content", name="java", tokenizer="r50k_base")
    assert float(errors["Java"]) == float(java["len4_error"])
    english = count("eng", "r50k_base")
    assert f"+{int(english['chars']) / 4 / int(english['tokens']) - 1:.0%}" in title(page, "len4")

    go(page, "#premium-table")
    page.fill("#premium-table [data-key=q]", "Cantonese, ko")
    assert page.locator("#premium-table tbody tr").count() == 2
    page.fill("#premium-table [data-key=q]", "")
    page.select_option("#premium-table [data-key=texts]", "all")
    assert page.locator("#premium-table tbody tr").count() == 513


def test_a_missing_language_is_explained_and_never_swapped(page):
    for figure in ("answer", "plan", "pieces"):
        go(page, f"#{figure}?lang=tam&corpus=django")
        assert "no " in title(page, figure) and "Tamil" in title(page, figure)
        assert "fewer than 50" in page.locator(f"#{figure} .warning").inner_text()
    go(page, "#pieces?lang=arb")
    page.select_option("#pieces [data-key=corpus]", "django")
    assert "in Arabic" in title(page, "pieces")


def test_marks_travel_with_their_values(page):
    korean = [count("kor", name) for name in ("xlmr", "llama4")]
    assert korean[0]["premium"] < korean[1]["premium"] and korean[0]["preserves_text"] == "false"
    go(page, "#premium-table?lang=kor")
    assert title(page, "premium-table") == "Korean takes the fewest tokens on Llama 4 (llama4)"
    for figure in ("answer", "cost-table", "plan", "premiums", "migration", "agreement"):
        query = "lang=kor&models=tokenizer:xlmr&to=xlmr"
        go(page, f"#{figure}?{query}")
        assert "†" in title(page, figure), figure
        assert "Text not preserved" in page.locator(f"#{figure} .key").inner_text()
        assert "text not preserved" in download(page, figure, "csv")
    go(page, "#format-languages?format=csv")
    assert "untyped" in title(page, "format-languages")
    go(page, "#answer?lang=amh&models=tokenizer:mbert")
    assert "✕" in page.locator("#answer tbody").inner_text()
    assert records(download(page, "answer", "csv"))[0]["premium"] == ""


def test_the_pieces_spell_the_text_and_add_up(page):
    go(page, "#pieces?lang=arb&models=tokenizer:r50k_base")
    shown = page.locator("#pieces .pieces").first
    (sample,) = table(RELEASED, "samples", source="udhr", name="arb")
    (cut,) = table(RELEASED, "cuts", source="udhr", name="arb", tokenizer="r50k_base")
    assert shown.text_content() == sample["text"]
    add = "p => [...p.children].reduce((n, s) => n + Number(s.dataset.tokens ?? 1), 0)"
    assert shown.evaluate(add) == int(cut["tokens"])
    go(page, "#pieces?lang=div&models=tokenizer:mbert")
    assert shown.text_content().startswith("[UNK]") and shown.get_attribute("dir") == "rtl"


def test_by_keyboard(page):
    page.focus("#answer [data-key=lang]")
    page.keyboard.type("portu")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert "in Portuguese (Brazil)" in title(page, "answer")
    page.keyboard.type("Elvish, Thai\n")
    assert page.url.endswith("lang=tha,por-BR") and "Elvish" in page.inner_text("#answer .problem")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.url.endswith("lang=por-BR")

    go(page, "#worked-example?step=18")
    page.press("[data-key=step]", "ArrowRight")
    page.press("#worked-example button:has-text('Next')", "Enter")
    assert re.search("“reque” and “st”.* 77 tokens", title(page, "worked-example"))
    assert "misses its own token" in page.inner_text("#worked-example .body")


def text_of(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


def test_a_download_holds_what_is_on_screen(page):
    go(page, "#premiums?q=Cyrillic&models=gpt-5,tokenizer:qwen&corpus=django")
    rows = records(download(page, "premiums", "csv"))
    assert {(row["code"], row["tokenizer"], row["tokens"]) for row in rows} == {
        (row["language"], name, row["tokens"])
        for name in ("o200k_base", "qwen")
        for row in table(RELEASED, "languages", corpus="django", script="Cyrillic", tokenizer=name)
    }
    page.click("#premiums .method summary")
    assert download(page, "premiums", "table") == RELEASED.path("languages").read_text("utf-8")

    go(page, "#renderings?dataset=webhooks")
    svg = re.sub(r"\s", "", text_of(download(page, "renderings", "svg")))
    assert re.sub(r"\s", "", page.locator("#renderings pre").first.inner_text()) in svg


def test_every_figure_exports_as_svg_that_a_second_renderer_accepts(visit, page_of):
    require(shutil.which("rsvg-convert"), "rsvg-convert")
    page = visit(page_of(RELEASED), color_scheme="dark")
    for figure in page.evaluate("almanac.figures()"):
        made = page.evaluate("id => almanac.figure(id, {title: false})", figure["id"])
        if figure["section"] == "your_text":  # empty until the reader gives one
            continue
        svg, text = made["svg"], text_of(made["svg"])
        assert "foreignObject" not in svg and "rgb(233,231,226)" not in svg.replace(" ", "")
        assert RELEASED.id in text and made["title"] not in text and not made["empty"]
        drawn = subprocess.run(
            ["rsvg-convert", "-z", "0.5"], input=svg.encode(), capture_output=True
        )
        assert (drawn.returncode, drawn.stderr) == (0, b"") and len(drawn.stdout) > 3000, figure


def test_print_has_the_whole_section_in_legible_type(visit, page_of):
    page = visit(page_of(RELEASED), "#languages")
    page.emulate_media(media="print", color_scheme="dark")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    plots = page.locator("#languages .plot:not([hidden])")
    assert plots.count() == page.locator(".js-plotly-plot").count() >= 2
    sizes = page.locator("td:visible").evaluate_all(
        "all => all.map(c => getComputedStyle(c).fontSize)"
    )
    assert min(float(size[:-2]) for size in sizes) * 0.75 >= 7.9
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("#languages details[open]").count() == 1


def test_without_javascript(visit, page_of):
    page = visit(page_of(RELEASED), java_script_enabled=False)
    assert premium("amh") in page.inner_text(".findings")
    assert RELEASED.digest in page.inner_text("#bibtex")
