"""What the page carries for its scripts: settings, tables, the scripts themselves and Plotly."""

import base64
import functools
import gzip
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from token_almanac.report.page.names import SPOKEN
from token_almanac.report.page.notices import Notice
from token_almanac.report.page.view import Section, View
from token_almanac.runs.tables.schema import TEXT_IN, TYPES

SCRIPTS = Path(__file__).parent / "static" / "js"
# No figure reads these large tables, so their links lead to the run's folder.
NOT_CARRIED = ("model_costs", "typical_costs", "units")
# migration.csv grows with the square of the tokenizers, and gives a figure only its intervals. It
# is left out where the files, packed, would come to more than this. The rest of a page is 0.5 MB.
LARGEST = 8_400_000
# Mid tones that show on light and dark. The first six are of Okabe and Ito's colour-blind-safe set.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8e6fd8", "#7b8794"),
    *("#9a8b1c", "#a9623d", "#d1397a", "#1aa7b8", "#6a9a23", "#b04fc4", "#5468e0", "#c0914f"),
)
SYMBOLS = (
    *("circle", "square", "diamond", "triangle-up", "triangle-down", "star", "cross"),
    *("triangle-left", "triangle-right", "pentagon", "hourglass", "bowtie", "x"),
)


def _packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


@functools.cache
def _plotly() -> str:
    from plotly.offline import get_plotlyjs

    return _packed(get_plotlyjs().encode())


def import_map() -> dict[str, Any]:
    modules = {
        f"almanac/{path.relative_to(SCRIPTS).with_suffix('').as_posix()}": (
            f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        )
        for path in sorted(SCRIPTS.rglob("*.js"))
    }
    return {"imports": modules}


def _tokenizers(view: View) -> list[dict[str, str]]:
    """Those of the first view get the colours that are easiest to tell apart."""
    order = list(dict.fromkeys([*(m.tokenizer for m in view.first_models), *view.tokenizers]))
    return [
        {
            "id": name,
            "title": view.names.title(name),
            "label": view.names.tokenizer(name),
            "colour": COLOURS[order.index(name) % len(COLOURS)],
            "symbol": SYMBOLS[order.index(name) % len(SYMBOLS)],
        }
        for name in view.tokenizers
    ]


def _typical(view: View) -> dict[str, Any] | None:
    """The typical figures, described as a corpus is."""
    if not view.typical:
        return None
    return {
        "id": view.typical,
        "kind": "typical text",
        "label": "typical text",
        "reference": view.reference(view.typical),
        "starts": view.starting_set(view.typical),
        "pooled": view.pooled,
    }


def _carried(view: View) -> list[str]:
    return [table for table in view.run.tables if table not in NOT_CARRIED]


def _settings(view: View, sections: dict[str, Section], notices: list[Notice]) -> dict[str, Any]:
    return {
        "run": view.run.id,
        "notices": [f"{kind}: {text}" for kind, text, _ in notices],
        "types": {column: kind.__name__ for column, kind in TYPES.items() if kind is not str},
        "textIn": TEXT_IN,
        "added": {t: view.added_columns(t) for t in _carried(view) if t != "migration"},
        "tokenizers": _tokenizers(view),
        "baseline": view.baseline,
        "models": [asdict(model) for model in view.names.models()],
        "firstModels": [model.id for model in view.first_models],
        "firstLanguage": view.first_language,
        "corpora": [
            {
                "id": name,
                "kind": view.names.kind_of_text(name),
                "label": view.names.corpus(name),
                "title": view.title("corpora", name),
                "credit": view.credit("corpora", [name]),
                "reference": view.reference(name),
                "starts": view.starting_set(name),
            }
            for name in view.corpora
        ],
        "typical": _typical(view),
        "firstCorpus": view.first_corpus,
        "credits": {
            section: {name: view.credit(section, [name]) for name in view.config.get(section, {})}
            for section in ("corpora", "records", "documents")
        },
        "languages": [asdict(language) for language in view.languages],
        "spoken": SPOKEN,
        "sections": {name: section.data for name, section in sections.items()},
        "figures": [
            asdict(figure) | {"section": name}
            for name, section in sections.items()
            for figure in section.figures
        ],
    }


def files(view: View, sections: dict[str, Section], notices: list[Notice]) -> dict[str, str]:
    """Each file by name, gzipped and in base64."""
    found = {f"{t}.csv": _packed(view.run.path(t).read_bytes()) for t in _carried(view)}
    settings = json.dumps(_settings(view, sections, notices), separators=(",", ":"))
    found |= {"settings.json": _packed(settings.encode()), "plotly.js": _plotly()}
    if sum(map(len, found.values())) > LARGEST:
        found.pop("migration.csv", None)
    return found
