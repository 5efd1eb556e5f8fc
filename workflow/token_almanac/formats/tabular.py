"""CSV, TSV and Markdown tables. All three write the records as one grid of text cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import (
    DottedKeys,
    Format,
    Unsupported,
    as_text,
    columns_of,
    require_objects,
)

_MARKDOWN_CELL = re.compile(r"((?:\\.|[^|\\]++)*+)\|")
_MARKDOWN_SPECIAL = re.compile(r"[\\|]|<br>")
_MARKDOWN_ESCAPE = re.compile(r"\\(.)|<br>")
_LINE_BREAK = re.compile(r"\r\n?|\n")

csv.field_size_limit(1 << 30)  # by default the csv module refuses a cell of over 128 KB


def _leaves(path: str, value: Json, dotted_keys: DottedKeys) -> Iterator[tuple[str, Json]]:
    """Yield each scalar or empty container in a value, with its dotted key."""
    if isinstance(value, dict | list) and value:
        children = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in children:
            yield from _leaves(dotted_keys.join(path, key), inner, dotted_keys)
    else:
        yield path, value


def _flatten(record: dict[str, Any], dotted_keys: DottedKeys) -> dict[str, str]:
    """Flatten a record to text cells: {"a": {"b": [7]}} becomes {"a.b.0": "7"}."""
    leaves = [leaf for key, value in record.items() for leaf in _leaves(key, value, dotted_keys)]
    cells = {path: "" if value is None else as_text(value) for path, value in leaves}
    if len(cells) < len(leaves):
        raise Unsupported("two values would flatten to one dotted key")
    return cells


def _to_grid(value: Json) -> list[list[str]]:
    """Return the header, and then a row for each record. A lone object is one record."""
    records = require_objects([value] if isinstance(value, dict) else value)
    dotted_keys = DottedKeys()
    flat_records = [_flatten(record, dotted_keys) for record in records]
    columns = columns_of(flat_records)
    rows = [[record.get(column, "") for column in columns] for record in flat_records]
    return [columns, *rows]


def _from_grid(grid: Iterable[list[str]]) -> Json:
    header, *rows = grid
    return [dict(zip(header, row, strict=True)) for row in rows]


def _delimited(delimiter: str) -> Format:
    """Build the format that separates cells with `delimiter`, and quotes only where it must."""

    def write_line(cells: list[str]) -> str:
        # With CRLF as the line end, every version of Python quotes a cell that has CR or LF.
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter).writerow(cells)
        return line.getvalue().removesuffix("\r\n")

    def write(value: Json) -> str:
        return "\n".join(map(write_line, _to_grid(value)))

    def read(text: str) -> Json:
        return _from_grid(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))

    return Format(write, read, is_grid=True)


def _escape_markdown(cell: str) -> str:
    if not cell:
        return cell
    return _LINE_BREAK.sub("<br>", _MARKDOWN_SPECIAL.sub(r"\\\g<0>", cell))


def _unescape_markdown(cell: str) -> str:
    if not cell:
        return cell
    trimmed = cell.strip(" \t")  # as a Markdown parser does
    return _MARKDOWN_ESCAPE.sub(lambda match: match[1] or "\n", trimmed)


def _write_markdown(value: Json) -> str:
    """Write a Markdown table with no padding."""
    header, *rows = _to_grid(value)
    lines = [header, ["-"] * len(header), *rows]
    return "\n".join("|" + "|".join(map(_escape_markdown, cells)) + "|" for cells in lines)


def _read_markdown(text: str) -> Json:
    header, _rule, *rows = text.split("\n")
    return _from_grid(
        [_unescape_markdown(cell) for cell in _MARKDOWN_CELL.findall(line, pos=1)]
        for line in [header, *rows]
    )


CSV = _delimited(",")
TSV = _delimited("\t")
MARKDOWN = Format(_write_markdown, _read_markdown, is_grid=True)
