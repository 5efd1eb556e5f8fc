"""Measure how long the page's worker takes to count a reader's text in Chromium."""

import os
import shutil
import sys
import time
from pathlib import Path

from measure import HERE
from token_almanac import load_tokenizer
from token_almanac.config.load import load
from token_almanac.corpora.read import read_corpus
from token_almanac.download.fetch import fetch

SIZE = 100_000  # bytes
TARGET_SECONDS = 1.0


def _sample():
    """Build a text that is one third many languages, one third code and one third JSON."""
    config = load()

    def files(section, name):
        return fetch(f"{section}.{name}", getattr(config, section)[name]).files

    udhr = read_corpus("udhr", config.corpora["udhr"], files("corpora", "udhr"))
    prose = "\n".join(next(iter(text.units.values()))[:200] for text in udhr.texts.values())
    others = [*files("documents", "javascript").values(), *files("records", "earthquakes").values()]
    parts = [prose.encode(), *(path.read_bytes() for path in others)]
    return "".join(part[: SIZE // 3].decode(errors="ignore") for part in parts)


def run():
    from playwright.sync_api import sync_playwright

    sys.path.append(str(HERE.parent / "tests"))
    from support.your_text import counting_page

    text, site = _sample(), counting_page(Path("site").resolve())
    chromium = os.environ.get("ALMANAC_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        session = browser.new_browser_cdp_session()

        def cpu_seconds():
            processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
            return sum(each["cpuTime"] for each in processes if each["type"] == "renderer")

        def measure(page, name, sample):
            start = cpu_seconds()
            tokens = page.evaluate(
                "async ([name, text]) => (await counter.measure(name, text, 1500)).tokens",
                [name, sample],
            )
            return tokens, cpu_seconds() - start

        for name, entry in load().tokenizers.items():
            if not entry.share:
                continue
            # A new page each time, so that the engine starts cold.
            with browser.new_page() as page:
                page.goto(site.as_uri())
                page.wait_for_selector("html.ready", state="attached")
                offered, loading = measure(page, name, "")
                tokens, counting = measure(page, name, text)
            if offered is None:
                continue
            ours = load_tokenizer(name)
            ours.count(text[::-1])  # warm up on a long text, which builds its fast engine
            start = time.process_time()
            assert ours.count(text) == tokens, "the counts differ"
            peer = time.process_time() - start
            verdict = "met" if counting <= TARGET_SECONDS else "MISSED"
            print(
                f"| Count 100 KB in Chromium on {name}, against the package "
                f"| {counting / peer:.0f}x ({counting:.2f} s / {peer:.3f} s), "
                f"after {loading:.1f} s of loading "
                f"| | {TARGET_SECONDS:.0f} s: {verdict} |",
                flush=True,
            )
