"""The templates of a run's page and of the index."""

import functools
from pathlib import Path

import jinja2

from token_almanac.core.files import sha256_files
from token_almanac.report.page import words

HERE = Path(__file__).parent


@functools.cache
def digest() -> str:
    """Of all the code that draws a page."""
    kinds = (".py", ".html", ".css", ".js")
    return sha256_files(sorted(path for path in HERE.rglob("*") if path.suffix in kinds))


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
        "plural": words.plural,
        "listed": words.listed,
        "number": lambda value: "–" if value is None else f"{value:,}",
    }
    # The page's own sheet is first, so that a section's may override it.
    sheets = sorted(HERE.glob("static/css/*.css"), key=lambda path: (path.stem != "page", path))
    templates.globals["sheets"] = [f"css/{path.name}" for path in sheets]
    return templates
