"""CSV and TSV, with minimal quoting."""

import csv
import io

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format
from token_almanac.formats.grid import from_grid, to_grid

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
