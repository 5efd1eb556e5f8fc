"""CSV and TSV as people save them. Every cell stays text."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from token_almanac.errors import UserError, note

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SAMPLE = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_NUMBER = re.compile(r"\s*-?[\d.]+\s*")
_NAME_IT = "name the separator with --delimiter or `delimiter:`"
csv.field_size_limit(1 << 30)

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[Line]  # each with the number of its first line


def _lines(text: str, delimiter: str, name: str) -> Iterator[Line]:
    # In a file typed as "a, b", a space follows every separator, and is a part of it.
    unquoted = re.sub(r'"[^"]*"?', "q", text[:20_000])
    spaced = not re.search(re.escape(delimiter) + r"[^ \n]", unquoted)
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=spaced
    )
    start = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{name}, line {start}: a quoted cell is not closed properly ({error}). "
            "Put the whole cell in quotes, and double each quote inside it."
        ) from None


def _fit(text: str, delimiter: str) -> float:
    """The share of the first rows that the delimiter cuts to one width, of two cells or more."""
    widths = []
    try:
        for _, cells in itertools.islice(_lines(text, delimiter, ""), _SAMPLE):
            widths.append(len(cells))
    except UserError:
        widths.append(0)
    commonest = Counter(width for width in widths if width > 1).most_common(1)
    return commonest[0][1] / len(widths) if commonest else 0


def _choose(text: str, name: str, usual: str) -> str:
    fits = {delimiter: _fit(text, delimiter) for delimiter in DELIMITERS}
    top = max(fits.values())
    best = [delimiter for delimiter, fit in fits.items() if fit == top]
    if top < 0.5 or (usual == "\t" and usual in best):
        # Too few rows agree: the first line decides, and a row that differs is then named.
        first = text.lstrip().partition("\n")[0]
        return usual if usual in first else next((d for d in DELIMITERS if d in first), usual)
    if len(best) > 1:
        either = " or by ".join(DELIMITERS[delimiter] for delimiter in best)
        raise UserError(f"{name} could be separated by {either}: {_NAME_IT}.")
    return best[0]


def _without_title(lines: list[Line], name: str) -> list[Line]:
    """A title has text in its first cell only, and stands above a wider, fully named header."""
    filled = [[bool(cell.strip()) for cell in cells] for _, cells in lines[:_SAMPLE]]
    start = next((index for index, row in enumerate(filled) if any(row[1:])), 0)
    if not start:
        return lines
    number, cells = lines[start]
    # Two cells right under one may be a single column, with a separator inside its values.
    one_column = len(cells) == 2 and number == lines[0][0] + 1
    if one_column or len(lines) == start + 1 or any(map(_NUMBER.fullmatch, cells)):
        raise UserError(
            f"{name}: line {lines[0][0]} has one cell, and line {number} has {len(cells)} but "
            f"may not be a header. Remove any title, quote cells that hold the separator, "
            f"or {_NAME_IT}."
        )
    note(f"{name}: took line {number} as the header, and what stands above it as a title")
    return lines[start:]


def _check_header(header: list[str], where: str) -> None:
    # The first column may go unnamed, as an exported index does.
    for position, column in enumerate(header[1:], 2):
        if not column.strip():
            raise UserError(
                f"{where}: column {position} has no name. Name it, or remove any title."
            )
    for column, count in Counter(header).items():
        if count > 1:
            raise UserError(f"{where}: duplicate column name {column!r:.60}. Give each its own.")
    if any(map(_NUMBER.fullmatch, header)):
        note(f"{where}: took this as the header, though it has numbers; add one if it is data")


def read(text: str, name: str, delimiter: str | None = None, usual: str = ",") -> Sheet:
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise UserError(f"the delimiter must be one character or 'tab', not {delimiter!r}.")
    if "\0" in text:
        raise UserError(f"{name} has NUL bytes. If it is UTF-16, say so with its encoding option.")
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = "\n" + text[hint.end() :], delimiter or hint[1]
    lines = list(_lines(text, delimiter or _choose(text, name, usual), name))
    if not lines:
        raise UserError(f"{name} is empty. Give a header and some rows.")
    (at, header), *rows = _without_title(lines, name)
    # A spreadsheet pads every row with the empty columns that it once used.
    while not header[-1].strip():
        header.pop()
    width = len(header)
    for number, cells in rows:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise UserError(
                f"{name}, line {number}: {len(cells)} cells, but the header on line {at} names "
                f"{width}. Remove any title or footer, quote cells that hold the separator, "
                f"or {_NAME_IT}."
            )
        del cells[width:]
    _check_header(header, f"{name}, line {at}")
    return Sheet(header, rows)
