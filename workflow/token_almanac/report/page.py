"""Put the sections, the data and the scripts of one run into one HTML file."""

import base64
import functools
import gzip
from itertools import chain, zip_longest
from pathlib import Path

import jinja2

from token_almanac.report import view as formatting
from token_almanac.report.sections import (
    claims,
    content,
    formats,
    lab,
    languages,
    methods,
    planner,
    tokens,
)
from token_almanac.report.view import Finding, Section, View
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run
from token_almanac.tables.schema import TYPES, Row

HERE = Path(__file__).parent
SECTIONS = (languages, tokens, formats, content, lab, planner, claims, methods)
FINDINGS = 6
# Mid tones that show on light and dark. The first few are Okabe and Ito's colour-blind-safe set.
_COLOURS = (
    *("#e69f00", "#56b4e9", "#d55e00", "#0072b2", "#cc79a7", "#009e73", "#9a8b1c", "#8e6fd8"),
    *("#a9623d", "#7b8794", "#d1397a", "#1aa7b8", "#6a9a23", "#b04fc4", "#5468e0", "#c0914f"),
)
_SYMBOLS = (
    *("triangle-left", "triangle-right", "square", "circle", "triangle-down", "diamond"),
    *("triangle-up", "star", "pentagon", "cross", "hourglass", "bowtie"),
)


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([HERE / "templates", HERE / "static"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "times": formatting.times,
        "signed": formatting.signed,
        "plural": formatting.plural,
        "spoken": formatting.spoken,
        "number": lambda value: "–" if value is None else f"{value:,}",
    }
    return templates


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _findings(sections: list[Section]) -> list[Finding]:
    """Each section's best, then each one's second best, and so on; shown in the page's order."""
    turns = chain.from_iterable(zip_longest(*(section.findings for section in sections)))
    chosen = list(filter(None, turns))[:FINDINGS]
    return [finding for section in sections for finding in section.findings if finding in chosen]


def _mentioned(tokenizer: Row, findings: list[Finding]) -> bool:
    words = {word.rstrip(".,;:") for finding in findings for word in finding.sentence.split()}
    return tokenizer["tokenizer"] in words


def render(run: Run, stamp: str) -> str:
    from plotly.offline import get_plotlyjs

    view = View(run)
    built = {module.__name__.rpartition(".")[2]: module.build(view) for module in SECTIONS}
    sections = {name: section for name, section in built.items() if section}
    findings = _findings(list(sections.values()))
    of_languages = sections["languages"].context if "languages" in sections else {}
    styles = {
        name: {"colour": _COLOURS[at % len(_COLOURS)], "symbol": _SYMBOLS[at % len(_SYMBOLS)]}
        for at, name in enumerate(view.tokenizers)
    }
    modules = {
        f"almanac/{path.stem}": f"data:text/javascript;base64,{_base64(path.read_bytes())}"
        for path in sorted(HERE.glob("static/js/*.js"))
    }
    page = environment().get_template("page.html")
    return page.render(
        run=run,
        stamp=stamp,
        errata=notes_for(run),
        tokenizers=view.tokenizers,
        named=[
            row for row in run.rows("tokenizers") if row["models"] and _mentioned(row, findings)
        ],
        styles=styles,
        sections=sections,
        findings=findings,
        tables={
            t: _base64(gzip.compress(run.path(t).read_bytes(), 6, mtime=0)) for t in run.tables
        },
        settings={
            "run": run.id,
            "styles": list(styles.items()),
            "types": {column: kind.__name__ for column, kind in TYPES.items()},
            "starts": of_languages.get("starts", {}),
            "lead": of_languages.get("lead"),
        },
        import_map={"imports": modules},
        plotly=get_plotlyjs(),
    )
