"""Render a figure of a run's page, and convert it to PDF or PNG.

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
from typing import TYPE_CHECKING, NotRequired, TypedDict
from urllib.parse import unquote
from xml.etree import ElementTree

from token_almanac.core.errors import UserError, suggest
from token_almanac.report.page.render import render, sections_of
from token_almanac.report.page.view import View
from token_almanac.runs.run import Run

if TYPE_CHECKING:
    from playwright.sync_api import Page

PICTURE_FORMATS = ("svg", "pdf", "png")
DEFAULT_WIDTH = 720
_PNG_SCALE = 3  # about 300 dots per inch
# With its default limit, Chromium leaves the end of a very long table's PNG blank.
_RENDER_MEMORY = "--force-gpu-mem-available-mb=4096"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_TIMEOUT_MS = 120_000


class Control(TypedDict):
    """One of a figure's menus or inputs."""

    key: str
    label: str
    kind: str  # the name of the method in view.js that asks for it, such as "menu" or "amount"
    value: str  # the current choice, as the page's URL has it
    options: list[list[str]]  # the value and label of each option, if it has a list of them
    problem: str  # what is wrong with a typed amount
    max: NotRequired[int]  # of a slider


class RenderedTable(TypedDict):
    header: list[str]
    rows: list[list[str]]
    bold: list[list[int]]  # the row and column of each bold cell


class RenderedFigure(TypedDict):
    """What `almanac.figure` returns in the page's export.js."""

    id: str
    svg: str  # empty unless a picture was asked for
    csv: str  # empty if it has no values
    json: str  # Plotly's figure if `isPlot`, or else the rows of the CSV
    isPlot: bool
    table: RenderedTable | None
    title: str
    showing: str  # the line under the title
    legend: str  # what its shading, bars or lines mean
    amounts: str  # the numbers that it was given, such as the planner's requests
    source: str
    warnings: list[str]
    key: list[str]  # what its marks, such as ≈, mean
    pictureKey: list[str]  # the same, without the marks that only a plot's table has
    controls: list[Control]
    leftOut: list[str]  # the run's tokenizers that none of its chosen models uses
    empty: bool


def topics(run: Run) -> dict[str, str]:
    """Map the name of each figure on the run's page to what it is about."""
    sections = sections_of(View(run)).values()
    return {figure.id: figure.topic for section in sections for figure in section.figures}


def check(figure: RenderedFigure, choices: Mapping[str, str]) -> None:
    """Refuse a choice that a figure doesn't offer, and a figure that has nothing to show."""
    name, controls = figure["id"], {control["key"]: control for control in figure["controls"]}
    for key, value in choices.items():
        if key not in controls:
            raise UserError(f"the figure {name} has no choice '{key}'. {suggest(key, controls)}")
        if problem := problem_with(controls[key], value):
            raise UserError(problem)
    if figure["empty"]:
        reason = " ".join([f"{figure['title']}.", *figure["warnings"][:1]])
        raise UserError(f"{name} has nothing to show: {reason}")


def problem_with(control: Control, value: str) -> str:
    """Say why a control can't take a value, or return "".

    A language or a model that the run lacks is no error, since the figure warns about it.
    """
    key, kind = control["key"], control["kind"]
    if control["problem"]:
        return f"{key} can't be '{value}'. {control['problem']}"
    if kind == "slider" and value != control["value"]:
        return f"{key} can't be '{value}'. Give a whole number from 0 to {control['max']}."
    if kind in ("menu", "several", "toggle"):
        allowed = [option[0] for option in control["options"]]
        for each in map(unquote, value.split(",")) if kind == "several" else [value]:
            if each not in allowed:
                return f"{key} can't be '{each}'. {suggest(each, allowed)}"
    return ""


def left_out_note(tokenizers: list[str]) -> str:
    """Tell the user that a figure's default models don't cover every tokenizer of the run."""
    return (
        f"the default models leave out {', '.join(tokenizers)}. To draw others, list them as in "
        f"--choose models=tokenizer:{tokenizers[0]},..."
    )


class BrowserPage:
    """A run's page, open in a browser."""

    def __init__(self, page: "Page", run_id: str) -> None:
        self._page = page
        self.run_id = run_id

    def render(
        self,
        name: str,
        choices: Mapping[str, str],
        width: int = DEFAULT_WIDTH,
        *,
        notes: bool = True,
        picture: bool = True,
    ) -> RenderedFigure:
        """Render a figure without its title. It ignores a bad choice, so `check` the result."""
        options = {
            "choices": dict(choices),
            "width": width,
            "title": False,
            "notes": notes,
            "picture": picture,
        }
        rendered: RenderedFigure = self._page.evaluate(
            "(args) => almanac.figure(...args)", [name, options]
        )
        return rendered

    def convert(self, svg: str, file_format: str) -> bytes:
        """Convert an SVG to one of `PICTURE_FORMATS`, by opening it in another tab."""
        if file_format == "svg":
            return svg.encode()
        root = ElementTree.fromstring(svg)
        width, height = (round(float(root.attrib[side])) for side in ("width", "height"))
        source = base64.b64encode(svg.encode()).decode()
        with self._page.context.new_page() as tab:
            tab.set_viewport_size({"width": width, "height": height})
            tab.set_content(
                f"<style>@page {{size: {width}px {height}px; margin: 0}} body {{margin: 0}}"
                "</style>"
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
            browser = playwright.chromium.launch(executable_path=program, args=[_RENDER_MEMORY])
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
            yield BrowserPage(page, run.id)
        except Error as error:
            raise UserError(f"the browser failed: {error.message.splitlines()[0]}") from None
        finally:
            browser.close()
