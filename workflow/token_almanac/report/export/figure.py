"""Export a figure of a run's page as SVG, PDF or PNG.

The page's own scripts render it, in a headless browser with no network, so each figure is defined
only once.
"""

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
from token_almanac.report.page.render import render, sections_of
from token_almanac.report.page.view import View
from token_almanac.runs.run import Run

if TYPE_CHECKING:
    from playwright.sync_api import Page

FORMATS = ("svg", "pdf", "png")
_PNG_SCALE = 3  # about 300 dots per inch
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_TIMEOUT_MS = 120_000


class Control(TypedDict):
    """One of a figure's menus or inputs."""

    key: str
    label: str
    said: str  # the current choice, in words
    values: list[str]  # the allowed values, if it is a menu


class RenderedFigure(TypedDict):
    """What `almanac.figure` returns in the page's downloads.js."""

    svg: str
    title: str
    showing: str  # the line under the title
    warnings: list[str]
    key: list[str]  # what its marks, such as ≈, mean
    controls: list[Control]
    table: dict[str, Any] | None
    empty: bool


def topics(run: Run) -> dict[str, str]:
    """Map the name of each figure on the run's page to what it is about."""
    sections = sections_of(View(run)).values()
    return {figure.id: figure.topic for section in sections for figure in section.figures}


class BrowserPage:
    """A run's page, open in a browser."""

    def __init__(self, page: "Page") -> None:
        self._page = page

    def render(
        self, name: str, choices: Mapping[str, str], width: int, notes: bool
    ) -> RenderedFigure:
        """Render a figure without its title. Refuse a choice that it doesn't offer."""
        options = {"choices": dict(choices), "width": width, "title": False, "notes": notes}
        rendered: RenderedFigure = self._page.evaluate(
            "(args) => almanac.figure(...args)", [name, options]
        )
        keys = [control["key"] for control in rendered["controls"]]
        for key in choices:
            if key not in keys:
                raise UserError(f"the figure {name} has no choice '{key}'. {suggest(key, keys)}")
        for control in rendered["controls"]:
            key, values = control["key"], control["values"]
            if values and choices.get(key, values[0]) not in values:
                raise UserError(f"{key} can't be '{choices[key]}'. {suggest(choices[key], values)}")
        if rendered["empty"]:
            raise UserError(f"{name} has nothing to show: {rendered['title']}. Change --choose.")
        return rendered

    def convert(self, svg: str, file_format: str) -> bytes:
        """Convert an SVG to one of `FORMATS`, by opening it in another tab."""
        if file_format == "svg":
            return svg.encode()
        root = ElementTree.fromstring(svg)
        width, height = (round(float(root.attrib[side])) for side in ("width", "height"))
        source = base64.b64encode(svg.encode()).decode()
        tab = self._page.context.new_page()
        tab.set_viewport_size({"width": width, "height": height})
        tab.set_content(
            f"<style>@page {{size: {width}px {height}px; margin: 0}} body {{margin: 0}}</style>"
            f'<img style="position: fixed" src="data:image/svg+xml;base64,{source}">'
        )
        if file_format == "png":
            return tab.screenshot()
        return tab.pdf(prefer_css_page_size=True, print_background=True)


@contextmanager
def open_page(run: Run) -> Iterator[BrowserPage]:
    """Start Chromium, and load a freshly rendered page of the run in it."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise UserError(
            "figures are rendered in a browser. Run `pip install playwright`."
        ) from None
    installed = filter(None, map(shutil.which, _BROWSERS))
    program = os.environ.get("ALMANAC_CHROMIUM") or next(installed, None)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program)
        except Error:
            raise UserError(
                f"figures are rendered in a browser, and {program or 'Chromium'} didn't start. Run "
                "`playwright install chromium`, or name Chrome's program in ALMANAC_CHROMIUM."
            ) from None
        # The page in the run's folder is outside the digest, and may be missing, old or edited.
        path = Path(folder, "index.html")
        path.write_bytes(render(run).encode())
        try:
            context = browser.new_context(
                color_scheme="light", device_scale_factor=_PNG_SCALE, locale="en-US", offline=True
            )
            context.set_default_timeout(_TIMEOUT_MS)
            page = context.new_page()
            page.goto(path.as_uri())
            page.wait_for_selector("html.ready", state="attached")
            yield BrowserPage(page)
        except Error as error:
            raise UserError(f"the browser failed: {error.message.splitlines()[0]}") from None
        finally:
            browser.close()
