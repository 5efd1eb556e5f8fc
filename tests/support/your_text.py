"""A site with only what counting needs: the shared files, and a page with no figures."""

import base64
import json
import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from token_almanac.config.load import load
from token_almanac.download.naming import public_entry
from token_almanac.report import page
from token_almanac.report.browser import folder
from token_almanac.runs.run import Run
from token_almanac.tokenization.load import pin_tokenizer

PAGE_SOURCE = Path(page.__file__).parent
RELEASED = Path(__file__).parents[1] / "data" / "runs" / "2026-12-25-9a8d5495b100"


def run_with(reports, entries):
    """Make a run folder whose config names these tokenizers. Its tables are another run's."""
    copy = shutil.copytree(RELEASED, reports / RELEASED.name, dirs_exist_ok=True)
    pinned = {name: public_entry(pin_tokenizer(name, e).entry) for name, e in entries.items()}
    (copy / "config.yaml").write_text(yaml.safe_dump({"tokenizers": pinned}))
    return Run(copy)


def content(script):
    return json.loads(re.fullmatch(r"[\w.]+\((.*)\);\n", script.read_text())[1])


def listing(run):
    return content(run.folder.parent / folder.NAME / f"{run.id}.js")


def counting_page(reports, entries=None):
    """Write a page under the report's security policy, with `counter` and `input` as globals."""
    entries = entries or load().tokenizers
    run = run_with(reports, entries)
    assert folder.write(run, entries) == []
    modules = {
        f"almanac/your-text/{path.stem}": "data:text/javascript;base64,"
        + base64.b64encode(path.read_bytes()).decode()
        for path in (PAGE_SOURCE / "static" / "js" / "your-text").glob("*.js")
    }
    policy = re.search("<meta http-equiv.*", (PAGE_SOURCE / "templates" / "base.html").read_text())[
        0
    ]
    path = run.folder / "counting.html"
    path.write_text(
        f"""<!doctype html><meta charset="utf-8">{policy}<link rel="icon" href="data:,">
        <input type="file">
        <script type="importmap">{json.dumps({"imports": modules})}</script>
        <script type="module">
          import {{ Counter }} from "almanac/your-text/counter";
          import {{ loadFile }} from "almanac/your-text/files";
          import * as input from "almanac/your-text/input";
          Object.assign(window, {{ input, counter: new Counter(await loadFile("{run.id}.js")) }});
          document.documentElement.className = "ready";
        </script>"""
    )
    return path


@contextmanager
def hosted(root):
    """Serve a folder on loopback. Yield its address and the list of paths requested."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
