"""Records as a grid of text cells, which CSV, TSV and Markdown all write.

CSV and TSV, with minimal quoting.

A Markdown table with no padding.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format, Unsupported, as_text, columns_of, objects


def _leaves(path: str, value: Json) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}.{key}", inner)
    else:
        yield path, value


def _flat(record: dict[str, Any]) -> dict[str, str]:
    leaves = [leaf for key, value in record.items() for leaf in _leaves(key, value)]
    cells = {path: "" if value is None else as_text(value) for path, value in leaves}
    if len(cells) < len(leaves):
        raise Unsupported("two values would flatten to one dotted key")
    return cells


def to_grid(value: Json) -> list[list[str]]:
    """The header, then a row for each record. A lone object is one record."""
    records = [_flat(record) for record in objects([value] if isinstance(value, dict) else value)]
    columns = columns_of(records)
    return [columns, *([record.get(column, "") for column in columns] for record in records)]


def from_grid(grid: Iterable[list[str]]) -> Json:
    header, *rows = grid
    return [dict(zip(header, row, strict=True)) for row in rows]


csv.field_size_limit(1 << 30)


def _separated_by(delimiter: str) -> Format:
    def line(cells: list[str]) -> str:
        # Written with CRLF, so that every Python quotes a cell with either character.
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter).writerow(cells)
        return out.getvalue().removesuffix("\r\n")

    def write(value: Json) -> str:
        return "\n".join(map(line, to_grid(value)))

    def read(text: str) -> Json:
        return from_grid(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))

    return Format(write, read, cells=True)


CSV = _separated_by(",")
TSV = _separated_by("\t")


_CELL = re.compile(r"((?:\\.|[^|\\])*)\|")


def _escape(cell: str) -> str:
    return re.sub(r"\r\n?|\n", "<br>", re.sub(r"[\\|]|<br>", r"\\\g<0>", cell))


def _unescape(cell: str) -> str:
    # Markdown trims its cells.
    return re.sub(r"\\(.)|<br>", lambda match: match[1] or "\n", cell.strip(" \t"))


def _write(value: Json) -> str:
    header, *rows = to_grid(value)
    lines = [header, ["-"] * len(header), *rows]
    return "\n".join("|" + "|".join(map(_escape, cells)) + "|" for cells in lines)


def _read(text: str) -> Json:
    header, _, *rows = text.split("\n")
    return from_grid([_unescape(c) for c in _CELL.findall(line, 1)] for line in [header, *rows])


MARKDOWN = Format(_write, _read, cells=True)
