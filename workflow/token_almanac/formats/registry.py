"""The formats by name, and rendering a value with its fidelity measured.

Compare data with what came back from a rendering of it.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats import json_family, tabular, toml_format, xml_format, yaml_format
from token_almanac.formats.base import Format, Unsupported, as_text

Fidelity = Literal["exact", "untyped", "lossy"]
_ABSENT = object()


class _Lost(Exception):
    """Its message says what was lost, and quotes none of the data."""


def _same(value: Any, back: Any) -> bool:
    """As JSON means it: 1 and 1.0 are one number; true and "1" are something else."""
    if isinstance(value, bool) or isinstance(back, bool):
        return value is back
    numbers = isinstance(value, int | Decimal) and isinstance(back, int | Decimal)
    return (numbers or type(value) is type(back)) and bool(value == back)


def _walk(value: Any, back: Any) -> bool:
    """True if equal, and False if equal only as text."""
    if isinstance(value, dict) and isinstance(back, dict):
        if gone := value.keys() - back.keys():
            nulls = all(value[key] is None for key in gone)
            raise _Lost("keys with a null are left out" if nulls else "keys change")
        if back.keys() - value.keys():
            raise _Lost("absent keys come back as null")
        return all([_walk(inner, back[key]) for key, inner in value.items()])
    if isinstance(value, list) and isinstance(back, list) and len(value) == len(back):
        return all([_walk(inner, other) for inner, other in zip(value, back, strict=True)])
    if isinstance(value, dict | list):
        raise _Lost("the structure changes")
    if _same(value, back):
        return True
    if value is not None and as_text(value) == back:
        return False
    raise _Lost("some values change, as by trimmed spaces or line ends")


def _walk_cells(records: Any, back: Any) -> bool:
    """As `_walk`, where an empty cell may stand for one of null, "" or an absent key."""
    rows = records if isinstance(records, list) else [records]
    if any(isinstance(value, dict | list) for row in rows for value in row.values()):
        raise _Lost("nesting is flattened to dotted keys")
    if rows is not records:
        raise _Lost("an object comes back as a list of one")
    columns = {key for row in rows for key in row}
    if columns != back[0].keys():
        raise _Lost("keys change")
    exact = True
    for column in sorted(columns):
        empties = set()
        for row, other in zip(rows, back, strict=True):
            value = row.get(column, _ABSENT)
            if value is _ABSENT or value is None or value == "":
                empties.add(value)
            else:
                exact &= _walk(value, other[column])
        if len(empties) > 1:
            raise _Lost('an empty cell stands for two of null, "" and an absent key')
        exact &= empties <= {""}
    return exact


def compare(value: Json, back: Json, cells: bool = False) -> tuple[Fidelity, str]:
    """The fidelity, and what was lost."""
    try:
        exact = _walk_cells(value, back) if cells else _walk(value, back)
    except _Lost as lost:
        return "lossy", str(lost)
    return ("exact", "") if exact else ("untyped", "every value comes back as text")


BASELINE = "json_compact"
FORMATS: dict[str, Format] = {
    "json_indented": json_family.INDENTED,
    "json_compact": json_family.COMPACT,
    "json_escaped": json_family.ESCAPED,
    "jsonl": json_family.LINES,
    "json_columnar": json_family.COLUMNAR,
    "yaml": yaml_format.YAML,
    "toml": toml_format.TOML,
    "xml": xml_format.XML,
    "csv": tabular.CSV,
    "tsv": tabular.TSV,
    "markdown": tabular.MARKDOWN,
    "toon": json_family.TOON,
}


@dataclass(frozen=True)
class Rendering:
    format: str
    text: str
    fidelity: Fidelity | None  # None where the format can't hold the data
    note: str  # what it loses, or why it can't


def render(value: Json, name: str) -> Rendering:
    form = FORMATS[name]
    try:
        text = form.write(value)
    except Unsupported as reason:
        return Rendering(name, "", None, str(reason))
    try:
        back = form.read(text)
    except Exception:  # each library has its own errors, and a failure to read back is a result
        return Rendering(name, text, "lossy", "the rendering doesn't parse back")
    return Rendering(name, text, *compare(value, back, form.cells))


def emit(value: Json, name: str) -> Rendering:
    """The rendering in a format that a user named, who is told if there can't be one."""
    if name not in FORMATS:
        raise UserError(f"no format is named '{name}'. {suggest(name, FORMATS)}")
    made = render(value, name)
    if made.fidelity is None:
        raise UserError(f"{name} can't hold this data: {made.note}. Choose another format.")
    return made
