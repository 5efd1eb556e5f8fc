"""Pack what the page embeds for its scripts: settings, tables, Plotly and the scripts."""

import base64
import functools
import gzip
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from token_almanac.report.page.names import DISPLAY_NAMES
from token_almanac.report.page.notices import Notice
from token_almanac.report.page.styles import tokenizer_styles
from token_almanac.report.page.view import Section, View
from token_almanac.runs.tables.schema import TEXT_IN, TYPES

SCRIPTS = Path(__file__).parent / "static" / "js"
# No figure reads these large tables, so the page links to them in the run's folder.
_NOT_EMBEDDED = ("model_costs", "typical_costs", "units")
# If the embedded files come to more bytes than this, migration.csv is left out. It grows with the
# square of the tokenizers, and a figure takes only its intervals. The rest of a page is 0.5 MB.
_MAX_EMBEDDED_BYTES = 8_400_000


def _gzip_base64(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


@functools.cache
def _plotly() -> str:
    from plotly.offline import get_plotlyjs

    return _gzip_base64(get_plotlyjs().encode())


def import_map() -> dict[str, Any]:
    """Map each `almanac/NAME` import to a data URL, so that ES modules work from one file."""
    modules = {
        f"almanac/{path.relative_to(SCRIPTS).with_suffix('').as_posix()}": (
            f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        )
        for path in sorted(SCRIPTS.rglob("*.js"))
    }
    return {"imports": modules}


def _tokenizers(view: View) -> list[dict[str, str]]:
    """Name and style each tokenizer."""
    styles = tokenizer_styles(view)
    return [
        {
            "id": name,
            "title": view.names.title(name),
            "label": view.names.tokenizer(name),
            "colour": styles[name].colour,
            "symbol": styles[name].symbol,
        }
        for name in view.tokenizers
    ]


def _typical(view: View) -> dict[str, Any] | None:
    """Describe the typical figures as if they were a corpus, which is how the scripts see them."""
    if not view.typical:
        return None
    return {
        "id": view.typical,
        "kind": "typical text",
        "label": "typical text",
        "reference": view.reference(view.typical),
        "defaultTexts": view.default_texts(view.typical),
        "pooled": view.pooled,
    }


def _embedded_tables(view: View) -> list[str]:
    return [table for table in view.run.tables if table not in _NOT_EMBEDDED]


def _added_columns(view: View, table: str) -> dict[str, list[Any]]:
    """Return the columns that a table has in memory but not in its file: migrated ones, and ranks.

    The file itself is embedded unchanged, so that the reader can download it byte for byte.
    """
    rows = view.rows(table)
    computed = (
        [column for column in rows[0] if column not in view.run.rows(table)[0]] if rows else []
    )
    return view.run.migrated_columns(table) | {
        column: [row[column] for row in rows] for column in computed
    }


def _settings(view: View, sections: dict[str, Section], notices: list[Notice]) -> dict[str, Any]:
    """Build settings.json, which the scripts read as `settings` in static/js/data.js."""
    # migration.csv is slow to parse, and the scripts need no added column of it.
    read_in_full = [table for table in _embedded_tables(view) if table != "migration"]
    return {
        "run": view.run.id,
        "notices": [f"{kind}: {text}" for kind, text, _ in notices],
        "types": {column: kind.__name__ for column, kind in TYPES.items() if kind is not str},
        "textIn": TEXT_IN,
        "added": {table: _added_columns(view, table) for table in read_in_full},
        "tokenizers": _tokenizers(view),
        "baseline": view.baseline,
        "models": [asdict(model) for model in view.names.models()],
        "defaultModels": [model.id for model in view.default_models],
        "defaultLanguage": view.default_language,
        "corpora": [
            {
                "id": name,
                "kind": view.names.domain(name),
                "label": view.names.corpus(name),
                "title": view.title("corpora", name),
                "credit": view.credit("corpora", [name]),
                "reference": view.reference(name),
                "defaultTexts": view.default_texts(name),
            }
            for name in view.corpora
        ],
        "typical": _typical(view),
        "defaultCorpus": view.default_corpus,
        "credits": {
            section: {name: view.credit(section, [name]) for name in view.config.get(section, {})}
            for section in ("corpora", "records", "documents")
        },
        "languages": [asdict(language) for language in view.languages],
        "displayNames": DISPLAY_NAMES,
        "sections": {name: section.data for name, section in sections.items()},
        "figures": [
            asdict(figure) | {"section": name}
            for name, section in sections.items()
            for figure in section.figures
        ],
    }


def files(view: View, sections: dict[str, Section], notices: list[Notice]) -> dict[str, str]:
    """Return the files to embed, by name, each gzipped and in base64."""
    packed = {
        f"{table}.csv": _gzip_base64(view.run.path(table).read_bytes())
        for table in _embedded_tables(view)
    }
    settings = json.dumps(_settings(view, sections, notices), separators=(",", ":"))
    packed |= {"settings.json": _gzip_base64(settings.encode()), "plotly.js": _plotly()}
    if sum(map(len, packed.values())) > _MAX_EMBEDDED_BYTES:
        packed.pop("migration.csv", None)
    return packed
