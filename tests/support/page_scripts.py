"""Run the page's scripts under node, which is much quicker than a browser."""

import base64
import gzip
import json
import shutil
import subprocess

from support.browser import require
from token_almanac.report.page import payload
from token_almanac.report.page.payload import SCRIPTS

NODE = shutil.which("node")


def node(*arguments, given=None):
    require(NODE, "node")
    done = subprocess.run(
        [NODE, *arguments], input=json.dumps(given), cwd=SCRIPTS, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def evaluate(module, expression, given):
    """Evaluate an expression that uses a module, as `m`, and some JSON, as `given`."""
    script = f"""import * as m from "almanac/{module}"; import {{ readFileSync }} from "node:fs";
      const given = JSON.parse(readFileSync(0)); console.log(JSON.stringify({expression}));"""
    return json.loads(node("--input-type=module", "-e", script, given=given))


def on_page(view, sections, body, given=None):
    """Run the body of a JavaScript function with what a page embeds loaded, and return its result.

    The body can import the page's modules, and read `given`.
    """
    files = [
        (name, gzip.decompress(base64.b64decode(packed)).decode())
        for name, packed in payload.files(view, sections, []).items()
        if name not in ("plotly.js", "migration.csv")
    ]
    script = f"""
      import {{ readFileSync }} from "node:fs";
      import {{ load }} from "almanac/data";
      globalThis.document = {{ createElement: () => ({{ setAttribute() {{}}, append() {{}} }}) }};
      const {{ files, given }} = JSON.parse(readFileSync(0));
      load(files);
      console.log(JSON.stringify(await (async () => {{ {body} }})()));"""
    inputs = {"files": files, "given": given}
    return json.loads(node("--input-type=module", "-e", script, given=inputs))


def figure_texts(view, sections, requests):
    """Compute figures from what the page embeds. A request is a section, a figure and choices."""
    body = """
      const { tableText } = await import("almanac/tables");
      const { compute } = await import("almanac/view");
      const results = [];
      for (const [section, id, choices] of given) {
        const draw = (await import(`almanac/sections/${section}`)).default[id];
        const { title, table } = compute(draw, new Map(Object.entries(choices)), { width: 800 });
        results.push({ title, ...(table && tableText(table)) });
      }
      return results;"""
    return on_page(view, sections, body, requests)
