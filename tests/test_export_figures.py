"""Figures for papers, rendered by a real browser."""

import asyncio
import collections
import io
import re
from xml.etree import ElementTree

import plotly.graph_objects
import pytest
from PIL import Image

from support.browser import CHROMIUM, require
from support.edited_run import FORMAT_1
from support.page_runs import RELEASED, SMALL, count, table
from token_almanac import open_run
from token_almanac.core.errors import UserError
from token_almanac.report.export import figure, files
from token_almanac.report.page.names import Names


@pytest.fixture(autouse=True)
def needs_a_browser():
    require(CHROMIUM, "chromium")


def test_a_figure_in_each_format():
    with figure.open_page(open_run(FORMAT_1)) as page:
        rendered = page.render("premiums", {"models": "tokenizer:cl100k_base"}, 600)
        svg, pdf, png = (page.convert(rendered["svg"], form) for form in figure.PICTURE_FORMATS)
        bare = page.render("premiums", {}, 600, notes=False)["svg"]
        for choices, said in [
            ({"model": "x"}, "Did you mean 'models'"),
            ({"corpus": "ticket"}, "Did you mean 'tickets'"),
            ({"models": "gpt-0"}, "no model “gpt-0”"),
        ]:
            with pytest.raises(UserError, match=said):
                figure.check(page.render("premiums", choices, picture=False), choices)
    root = ElementTree.fromstring(svg)
    words = " ".join(" ".join(root.itertext()).split())
    assert "(cl100k_base)" in words and "(r50k_base)" not in words and FORMAT_1.name in words
    assert "Hindi" in rendered["title"] and rendered["title"] not in words
    assert "Source:" in words and "Source:" not in bare
    image = Image.open(io.BytesIO(png)).convert("RGB")
    assert image.size == (1800, 3 * int(root.get("height")))
    assert image.getpixel((0, 0)) == (255, 255, 255) and len(image.getcolors(1 << 24)) > 50
    # One page, of 600 pixels at 96 to the inch, with text that is text.
    assert re.findall(rb"/MediaBox \[0 0 (\d+)", pdf) == [b"450"] and b"/Font" in pdf


def test_a_table_that_scrolls_on_the_page_is_exported_whole():
    with figure.open_page(RELEASED) as page:
        rendered = page.render("cost-table", {"corpus": "django", "texts": "all"})
    root = ElementTree.fromstring(rendered["svg"])
    lowest_text = max(float(text.get("y", 0)) for text in root.iterfind(".//{*}text"))
    assert len(rendered["table"]["rows"]) > 60 and lowest_text < float(root.get("height"))


def test_the_table_of_a_figure_has_its_bold_cells_and_separate_notes(almanac):
    out = almanac("export", RELEASED.folder, "premium-table", "--format", "md").out
    lines = [line.strip("| ").split(" | ") for line in out.splitlines() if line.startswith("|")]
    hindi = next(cells for cells in lines if cells[0].startswith("Hindi"))
    fewest = min(
        table(RELEASED, "languages", corpus="udhr", language="hin", preserves_text="true"),
        key=lambda row: int(row["tokens"]),
    )
    (bold,) = (name for name, cell in zip(lines[0], hindi, strict=True) if cell.startswith("**"))
    assert bold.endswith(f" ({fewest['tokenizer']})") and RELEASED.id in out


def test_every_figure_is_written_with_its_caption(almanac, here):
    done = almanac("export", FORMAT_1, "--all", "--out", "paper", "--choose", "lang=de")
    written = {path.stem for path in (here / "paper").glob("*.svg")}
    assert written == {path.stem for path in (here / "paper").glob("*.txt")}
    left_out = figure.topics(open_run(FORMAT_1)).keys() - written
    assert "premiums" in written and all(f"{name} is left out" in done.err for name in left_out)
    assert {"your-counts", "your-json"} <= left_out
    assert all(FORMAT_1.name in (here / f"paper/{name}.txt").read_text() for name in written)
    assert "German" in (here / "paper/premiums.txt").read_text()
    for name in written:
        assert "▸" not in "".join(ElementTree.parse(f"paper/{name}.svg").getroot().itertext())
    assert "Hindi" not in (here / "paper/premiums.svg").read_text()


def test_a_misspelt_choice_for_every_figure_writes_nothing(refusal, here):
    said = refusal("export", FORMAT_1, "--all", "--out", "paper", "--choose", "corpos=udhr")
    assert "Did you mean 'corpus'" in said and not (here / "paper").exists()


def test_the_listed_choices_are_the_runs(almanac):
    out = almanac("export", FORMAT_1, "premiums", "--choices").out
    assert "--choose lang=hin" in out and re.search(r"^    tickets\b", out, re.M)
    for row in table(SMALL, "tokenizers"):
        assert f"    tokenizer:{row['tokenizer']} " in out


def test_a_plot_in_python_has_the_runs_values_even_inside_an_event_loop():
    async def notebook_cell():
        return RELEASED.figure("premiums", lang=["hi", "th"], corpus="udhr", measure="premium")

    plot = asyncio.run(notebook_cell())
    (trace,) = (each for each in plot.data if "o200k_base" in each.name)
    expected = {
        name: float(count(code)["premium"]) for name, code in (("Hindi", "hin"), ("Thai", "tha"))
    }
    labels = [plot.layout.yaxis.ticktext[round(y)] for y in trace.y]
    assert dict(zip(labels, trace.x, strict=True)) == expected
    assert plot.layout.meta["run"] == RELEASED.id and RELEASED.id in repr(RELEASED)


def test_every_plot_is_valid_plotly_and_a_tokenizer_keeps_its_style(default_run):
    styles = collections.defaultdict(set)
    with figure.open_page(default_run) as page:
        requests = [(name, {}) for name in figure.topics(default_run)]
        requests.append(("premiums", {"models": "tokenizer:llama4,tokenizer:o200k_base"}))
        figures = [page.render(name, choices, picture=False) for name, choices in requests]
    for rendered in (each for each in figures if each["isPlot"]):
        for trace in plotly.graph_objects.Figure(files.plotly_json(rendered, "")).data:
            if trace.type == "scatter" and "GPT-5" in (trace.name or ""):
                symbols = trace.marker.symbol
                for symbol in [symbols] if isinstance(symbols, str) else symbols:
                    styles[trace.marker.color, symbol.removesuffix("-open")].add(rendered["id"])
    (style,) = styles
    assert style == ("#0072b2", "circle") and len(styles[style]) > 1


def test_a_browser_that_does_not_start(refusal, monkeypatch, here):
    monkeypatch.setenv("ALMANAC_CHROMIUM", str(here / "absent"))
    assert "ALMANAC_CHROMIUM" in refusal("export", FORMAT_1, "premiums", "--out", "a.png")
    assert not (here / "a.png").exists()


def test_a_control_character_in_a_title_leaves_the_svg_valid(monkeypatch):
    monkeypatch.setattr(Names, "title", lambda self, name: f"red\x1b[31m {name}")
    with figure.open_page(open_run(FORMAT_1)) as page:
        svg = page.render("premiums", {}, 600, notes=False)["svg"]
    assert "red\ufffd[31m" in "".join(ElementTree.fromstring(svg).itertext())
