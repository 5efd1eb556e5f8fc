"""Fixtures for the page in a real browser. A test module imports those that it uses."""

import contextlib
import csv
import functools
import io
import os
import re
import shutil

import pytest

from token_almanac.report.page.render import render

CHROMIUM = (
    os.environ.get("ALMANAC_CHROMIUM")
    or shutil.which("chromium")
    or shutil.which("chromium-browser")
)


def require(program, name):
    """Without a program, its tests are skipped; in CI they fail."""
    if not program:
        assert not os.environ.get("CI"), f"CI must run these tests: install {name}"
        pytest.skip(f"{name} is not on PATH")


@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@functools.cache
def _html(run):
    return render(run)


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """A run's page, away from its run: it must stand alone."""

    @functools.cache
    def write(run):
        path = tmp_path_factory.mktemp("page") / "alone.html"
        path.write_text(_html(run), encoding="utf-8")
        return path

    return write


@contextlib.contextmanager
def visiting(browser):
    """A function that opens a page. The test fails if a page logs an error or uses the network."""
    faults, contexts = [], []

    def open_page(path, fragment="", width=1200, height=900, **options):
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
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


@pytest.fixture
def visit(browser):
    with visiting(browser) as open_page:
        yield open_page


def go(page, fragment):
    """Follow a link within the page, and wait until it is shown."""
    page.evaluate(
        """fragment => new Promise((done) => {
          if (location.hash === fragment) return done();
          addEventListener("hashchange", () => done(), { once: true });
          location.hash = fragment;
        })""",
        fragment,
    )


def title(page, figure):
    return page.locator(f"#{figure} .title").inner_text()


def download(page, figure, action):
    with page.expect_download() as saved:
        page.locator(f"#{figure} [data-action={action}]").first.click()
    return saved.value.path().read_text(encoding="utf-8")


def records(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def assert_sound(page):
    """Nothing spills sideways, no value is missing, and every link has a target."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    text = page.locator("body").inner_text()
    for quoted in page.locator(".pieces:visible, pre:visible").all_inner_texts():
        text = text.replace(quoted, "")  # source code may say these words
    assert not re.findall(r".{0,40}(?:\b(?:undefined|NaN|Infinity|False)\b|\[object).{0,20}", text)
    lost = page.eval_on_selector_all(
        'a[href^="#"]',
        "links => links.map(a => a.hash.slice(1).split('?')[0])"
        ".filter(id => !document.getElementById(id))",
    )
    assert lost == []


_EVERY_VIEW = """async (most) => {
  const { settings } = await import("almanac/data");
  const { canvasOf, drawFunctionOf } = await import("almanac/figures");
  const { tableText } = await import("almanac/tables");
  const { compute } = await import("almanac/view");
  const canvas = canvasOf(document.body, 600);
  const valuesOf = ({ kind, options, max }) => ({
    menu: options?.slice(0, most).map(([value]) => value),
    several: options?.slice(-most).map(([value]) => value),
    toggle: ["1"], slider: [max], amount: ["0", ""], search: ["zzz", "a"],
    models: ["", ...settings.tokenizers.slice(-most).map(({ id }) => `tokenizer:${id}`)],
    languages: ["zzz", settings.languages[0]?.id, settings.languages.at(-1)?.id],
  })[kind];
  let views = 0;
  for (const { id } of settings.figures) {
    const check = (choices) => {
      const made = compute(drawFunctionOf(id), new Map(choices), canvas);
      const cells = made.table ? tableText(made.table).rows : [];
      const words = [made.title, made.showing, ...made.warnings, ...cells.flat()].join("\\n");
      const fault = words.match(/.*(undefined|NaN|Infinity|\\[object).*/)
        ?? made.title.match(/^$| –/);
      if (fault) throw new Error(`${id}?${choices}: ${fault[0]}`);
      views += 1;
      return made;
    };
    for (const control of check([]).controls) {
      for (const value of valuesOf(control)) check([[control.key, String(value)]]);
    }
  }
  return views;
}"""


def every_view(page, most=14):
    """Compute each figure for each choice of each of its controls, and count the views."""
    return page.evaluate(_EVERY_VIEW, most)
