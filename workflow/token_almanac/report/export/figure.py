"""A figure of a run's page as SVG, PDF or PNG. The page draws it, in a browser with no network."""

import base64
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict
from xml.etree import ElementTree

from token_almanac.core.errors import UserError, suggest
from token_almanac.report.page import render as report
from token_almanac.report.page.view import View
from token_almanac.runs.run import Run

if TYPE_CHECKING:
    from playwright.sync_api import Page

FORMATS = ("svg", "pdf", "png")
PNG_SCALE = 3  # about 300 dots per inch
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_PATIENCE_MS = 120_000


class Control(TypedDict):
    key: str
    label: str
    said: str  # the choice that was made, in words
    values: list[str]  # of a menu


class Drawn(TypedDict):
    svg: str
    title: str
    showing: str
    warnings: list[str]
    key: list[str]  # what its signs mean
    controls: list[Control]
    table: dict[str, Any] | None
    empty: bool


def topics(run: Run) -> dict[str, str]:
    """What each of the page's figures is about, by its name."""
    sections = report.sections_of(View(run)).values()
    return {figure.id: figure.topic for section in sections for figure in section.figures}


class Easel:
    """A run's page, open in a browser."""

    def __init__(self, page: "Page") -> None:
        self._page = page

    def draw(self, name: str, choices: Mapping[str, str], width: int, notes: bool) -> Drawn:
        options = {"choices": dict(choices), "width": width, "title": False, "notes": notes}
        drawn: Drawn = self._page.evaluate("(args) => almanac.figure(...args)", [name, options])
        keys = [control["key"] for control in drawn["controls"]]
        for key in choices:
            if key not in keys:
                raise UserError(f"the figure {name} has no choice '{key}'. {suggest(key, keys)}")
        for control in drawn["controls"]:
            key, values = control["key"], control["values"]
            if values and choices.get(key, values[0]) not in values:
                raise UserError(f"{key} can't be '{choices[key]}'. {suggest(choices[key], values)}")
        if drawn["empty"]:
            raise UserError(f"{name} has nothing to draw: {drawn['title']}. Choose otherwise.")
        return drawn

    def convert(self, svg: str, form: str) -> bytes:
        if form == "svg":
            return svg.encode()
        root = ElementTree.fromstring(svg)
        width, height = (round(float(root.attrib[side])) for side in ("width", "height"))
        source = base64.b64encode(svg.encode()).decode()
        sheet = self._page.context.new_page()
        sheet.set_viewport_size({"width": width, "height": height})
        sheet.set_content(
            f"<style>@page {{size: {width}px {height}px; margin: 0}} body {{margin: 0}}</style>"
            f'<img style="position: fixed" src="data:image/svg+xml;base64,{source}">'
        )
        if form == "png":
            return sheet.screenshot()
        return sheet.pdf(prefer_css_page_size=True, print_background=True)


@contextmanager
def opened(run: Run) -> Iterator[Easel]:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise UserError("figures are drawn in a browser. Run `pip install playwright`.") from None
    named = os.environ.get("ALMANAC_CHROMIUM")
    program = named or next(filter(None, map(shutil.which, _BROWSERS)), None)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program)
        except Error:
            raise UserError(
                f"figures are drawn in a browser, and {program or 'Chromium'} didn't start. Run "
                "`playwright install chromium`, or name Chrome's program in ALMANAC_CHROMIUM."
            ) from None
        # The page in the run's folder may be missing, old or edited: it is outside the digest.
        path = Path(folder, "index.html")
        path.write_bytes(report.render(run).encode())
        try:
            context = browser.new_context(
                color_scheme="light", device_scale_factor=PNG_SCALE, locale="en-US", offline=True
            )
            context.set_default_timeout(_PATIENCE_MS)
            page = context.new_page()
            page.goto(path.as_uri())
            page.wait_for_selector("html.ready", state="attached")
            yield Easel(page)
        except Error as error:
            raise UserError(f"the browser failed: {error.message.splitlines()[0]}") from None
        finally:
            browser.close()
