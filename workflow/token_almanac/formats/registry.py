"""The formats by name, and how much of the data survives each.

`render` writes a value, parses the text back and compares the two. The result is its fidelity:
"exact", "untyped" (the values come back as strings) or "lossy".
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats import json_family, tabular, toml_format, xml_format, yaml_format
from token_almanac.formats.base import Format, Unsupported, as_text

Fidelity = Literal["exact", "untyped", "lossy"]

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
_ABSENT = object()


@dataclass(frozen=True)
class Rendering:
    format: str
    text: str
    fidelity: Fidelity | None  # None if the format can't hold the data
    note: str  # what the format loses, or why it can't hold the data


def render(value: Json, name: str) -> Rendering:
    """Write a value in the named format, and measure its fidelity."""
    serializer = FORMATS[name]
    try:
        text = serializer.write(value)
    except Unsupported as reason:
        return Rendering(name, "", None, str(reason))
    try:
        parsed = serializer.read(text)
    except Exception:  # each library has its own errors, and a failure to parse is a result
        return Rendering(name, text, "lossy", "the rendering doesn't parse back")
    return Rendering(name, text, *measure_fidelity(value, parsed, serializer.is_grid))


def emit(value: Json, name: str) -> Rendering:
    """Render a format that the user named. Raise UserError if it is unknown or unsuitable."""
    if name not in FORMATS:
        raise UserError(f"no format is named '{name}'. {suggest(name, FORMATS)}")
    rendering = render(value, name)
    if rendering.fidelity is None:
        raise UserError(f"{name} can't hold this data: {rendering.note}. Choose another format.")
    return rendering


def measure_fidelity(value: Json, parsed: Json, is_grid: bool = False) -> tuple[Fidelity, str]:
    """Compare a value with what was parsed back. Return the fidelity, and what was lost."""
    try:
        is_exact = _grid_is_exact(value, parsed) if is_grid else _is_exact(value, parsed)
    except _DataLost as lost:
        return "lossy", str(lost)
    return ("exact", "") if is_exact else ("untyped", "every value comes back as text")


class _DataLost(Exception):
    """The message says what was lost, and quotes none of the data."""


def _scalars_equal(value: Any, parsed: Any) -> bool:
    """Compare as JSON does: 1 equals 1.0, but neither true nor "1"."""
    if isinstance(value, bool) or isinstance(parsed, bool):
        return value is parsed
    are_numbers = isinstance(value, int | Decimal) and isinstance(parsed, int | Decimal)
    return (are_numbers or type(value) is type(parsed)) and bool(value == parsed)


def _is_exact(value: Any, parsed: Any) -> bool:
    """Return True if the two are equal, False if only types were lost, or else raise _DataLost."""
    # all() gets a list, so that it doesn't stop at a lost type and miss a worse loss after it.
    if isinstance(value, dict) and isinstance(parsed, dict):
        if missing := value.keys() - parsed.keys():
            were_null = all(value[key] is None for key in missing)
            raise _DataLost("keys with a null are left out" if were_null else "keys change")
        if parsed.keys() - value.keys():
            raise _DataLost("absent keys come back as null")
        return all([_is_exact(inner, parsed[key]) for key, inner in value.items()])
    if isinstance(value, list) and isinstance(parsed, list) and len(value) == len(parsed):
        return all([_is_exact(inner, other) for inner, other in zip(value, parsed, strict=True)])
    if isinstance(value, dict | list):
        raise _DataLost("the structure changes")
    if _scalars_equal(value, parsed):
        return True
    if value is not None and as_text(value) == parsed:
        return False
    raise _DataLost("some values change, as by trimmed spaces or line ends")


def _grid_is_exact(records: Any, parsed: Any) -> bool:
    """Do as `_is_exact` for a grid, where an empty cell may mean null, "" or an absent key.

    A column may use one of those meanings. If it uses two, they can't be told apart.
    """
    rows = records if isinstance(records, list) else [records]
    if any(isinstance(value, dict | list) for row in rows for value in row.values()):
        raise _DataLost("nesting is flattened to dotted keys")
    if rows is not records:
        raise _DataLost("an object comes back as a list of one")
    columns = {key for row in rows for key in row}
    if columns != parsed[0].keys():
        raise _DataLost("keys change")
    is_exact = True
    for column in sorted(columns):
        meanings_of_empty = set()
        for row, parsed_row in zip(rows, parsed, strict=True):
            value = row.get(column, _ABSENT)
            if value is _ABSENT or value is None or value == "":
                meanings_of_empty.add(value)
            else:
                is_exact &= _is_exact(value, parsed_row[column])
        if len(meanings_of_empty) > 1:
            raise _DataLost('an empty cell stands for two of null, "" and an absent key')
        is_exact &= meanings_of_empty <= {""}
    return is_exact
