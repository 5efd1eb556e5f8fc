"""Figures for papers, rendered by a real browser."""

import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

from support.browser import CHROMIUM, require
from support.edited_run import FORMAT_1
from support.markdown import tables_in
from token_almanac import open_run
from token_almanac.core.errors import UserError
from token_almanac.report.export import figure
from token_almanac.report.page.names import Names


@pytest.fixture(autouse=True)
def needs_a_browser():
    require(CHROMIUM, "chromium")


def test_a_figure_in_each_format():
    with figure.open_page(open_run(FORMAT_1)) as page:
        rendered = page.render("premiums", {"models": "tokenizer:cl100k_base"}, 600, notes=True)
        svg, pdf, png = (page.convert(rendered["svg"], form) for form in figure.FORMATS)
        bare = page.render("premiums", {}, 600, notes=False)["svg"]
        for choices, said in [
            ({"model": "x"}, "Did you mean 'models'"),
            ({"corpus": "ticket"}, "Did you mean 'tickets'"),
        ]:
            with pytest.raises(UserError, match=said):
                page.render("premiums", choices, 600, notes=True)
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


def test_the_table_of_a_figure(almanac):
    out = almanac("export", FORMAT_1, "premium-table", "--format", "md").out
    ((_, *rows),) = tables_in(out)
    assert any("Hindi" in row[0] and "4.61×" in row for row in rows) and FORMAT_1.name in out


def test_a_browser_that_does_not_start(refusal, monkeypatch, here):
    monkeypatch.setenv("ALMANAC_CHROMIUM", str(here / "absent"))
    assert "ALMANAC_CHROMIUM" in refusal("export", FORMAT_1, "premiums", "--out", "a.png")
    assert not (here / "a.png").exists()


def test_a_control_character_in_a_title_leaves_the_svg_valid(monkeypatch):
    monkeypatch.setattr(Names, "title", lambda self, name: f"red\x1b[31m {name}")
    with figure.open_page(open_run(FORMAT_1)) as page:
        svg = page.render("premiums", {}, 600, notes=False)["svg"]
    assert "red\ufffd[31m" in "".join(ElementTree.fromstring(svg).itertext())
