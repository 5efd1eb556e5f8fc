"""A Markdown table with no padding."""

import re

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format
from token_almanac.formats.grid import from_grid, to_grid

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
