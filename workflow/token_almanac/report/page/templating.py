"""Set up Jinja for the templates of a run's page and of the index."""

import functools
from pathlib import Path

import jinja2

from token_almanac.report.page import words

_HERE = Path(__file__).parent


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_HERE / "templates", _HERE / "static"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "plural": words.plural,
        "listed": words.listed,
        "number": lambda value: "–" if value is None else f"{value:,}",
    }
    # page.css comes first, so that a section's style sheet can override it.
    sheets = sorted(_HERE.glob("static/css/*.css"), key=lambda path: (path.stem != "page", path))
    templates.globals["sheets"] = [f"css/{path.name}" for path in sheets]
    return templates
