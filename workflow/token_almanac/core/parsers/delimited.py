"""CSV and TSV as people save them. Every cell stays text."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import header as sheet
from token_almanac.core.parsers.header import (
    NAME_DELIMITER,
    NAME_HEADER,
    NUMBER,
    SAMPLE,
    Line,
    Sheet,
)

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_START = 20_000  # characters in which to look for a title
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_AS_TYPED = "--no-quotes or `quotes: false`"
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\n]) *"((?:[^"]++|"")*+)"(?![^\t\n])')
csv.field_size_limit(1 << 30)


def _lines(
    text: str, delimiter: str, name: str, quotes: bool = True, spaced: bool = False
) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=spaced,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
    )
    start = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{name}, line {start}: a quoted cell is not closed properly ({error}). Put the whole "
            f"cell in quotes and double each quote inside it, or keep all quotes with {_AS_TYPED}."
        ) from None


def _share_of_one_width(lines: Iterable[Line]) -> float:
    widths = []
    try:
        for _, cells in itertools.islice(lines, SAMPLE):
            widths.append(len(cells))
    except UserError:
        widths.append(0)
    commonest = Counter(width for width in widths if width > 1).most_common(1)
    return commonest[0][1] / len(widths) if commonest else 0


def _fit(text: str, delimiter: str, quotes: bool | None) -> float:
    """The share of the first rows that the delimiter cuts to one width, of two cells or more."""
    readings = [quotes] if quotes is not None else [True, False] if delimiter == "\t" else [True]
    return max(
        _share_of_one_width(_lines(text, delimiter, "", each, spaced))
        for each in readings
        for spaced in (False, True)
    )


def _choose(text: str, name: str, usual: str, quotes: bool | None) -> str:
    fits = {delimiter: _fit(text[: 1 << 20], delimiter, quotes) for delimiter in DELIMITERS}
    top = max(fits.values())
    best = [delimiter for delimiter, fit in fits.items() if fit == top]
    if top < 0.5 or (usual == "\t" and usual in best):
        # Too few rows agree: the first line decides, and a row that differs is then named.
        first = text.lstrip().partition("\n")[0]
        return usual if usual in first else next((d for d in DELIMITERS if d in first), usual)
    if len(best) > 1:
        either = " or by ".join(DELIMITERS[delimiter] for delimiter in best)
        raise UserError(f"{name} could be separated by {either}: {NAME_DELIMITER}.")
    return best[0]


def _is_even(lines: list[Line]) -> bool:
    """Whether all the rows have one width, but for a narrower title."""
    widths = [len(cells) for _, cells in lines]
    return len({*widths[widths.index(max(widths)) :]}) == 1 and widths.count(max(widths)) > 1


def _tsv_has_quoting(text: str, name: str) -> bool:
    """Spreadsheets quote a TSV's cells as in CSV. Most other programs write quotes as text."""
    if '"' not in text or not _is_even(typed := list(_lines(text, "\t", name, quotes=False))):
        return True
    if '"' not in _QUOTED_TSV_CELL.sub("", text):  # a program that quotes leaves no quote bare
        quoted = list(_lines(text, "\t", name, spaced=True))
        cells = _QUOTED_TSV_CELL.findall(text)
        typed = [line for line in typed if "".join(line[1]).replace('"', "").strip()]
        # Only a program that quotes would double a quote, or put the header in quotes.
        certain = any('""' in cell for cell in cells) or text.lstrip().startswith('"')
        if certain or len(quoted) >= len(typed):
            if not certain and any("," not in cell for cell in cells):
                note(f"{name}: took the quotes off whole cells; {_AS_TYPED} keeps them")
            return True
        if quoted and _is_even(quoted):
            starts = {number for number, _ in quoted}
            inside = next(number for number, _ in typed if number not in starts)
            raise UserError(
                f"{name}: line {inside} may be a row, or part of a quoted cell that opens above "
                f"it. If quotation marks are text here, use {_AS_TYPED}; if they enclose cells, "
                "--quotes or `quotes: true`."
            )
    return False


def _outlines(text: str, delimiter: str) -> list[Line]:
    """The first rows that have the separator, cut at every one that stands outside quotes."""
    bare = re.sub(r'"[^"]*"?', lambda m: "q" + "\n" * m[0].count("\n"), text[:_START])
    rows = ((number, line.split(delimiter)) for number, line in enumerate(bare.split("\n"), 1))
    return [(number, cells) for number, cells in rows if "".join(cells[1:]).strip()]


def _is_spaced(cells: list[str]) -> bool:
    return all(cell.startswith(" ") for cell in cells[1:] if cell)


def _header_under_prose(rows: list[Line], name: str) -> int | None:
    """The header's line, where a title or comment above it has the separator as punctuation."""
    prose = [*itertools.takewhile(lambda r: _is_spaced(r[1]) or r[1][0][:2] == "# ", rows)]
    table = rows[len(prose) :]
    if not prose or len(table) < 2 or any(map(NUMBER.fullmatch, table[0][1])):
        return None
    number, header = table[0]
    commented = all(cells[0][:2] == "# " and _is_spaced(cells) for _, cells in prose)
    other_width = all(len(cells) != len(header) for _, cells in prose)
    if commented or (other_width and len(table[1][1]) == len(header)):
        return number
    if any(_is_spaced(cells) for _, cells in table):
        return None
    if len(prose) == 1 and number > prose[0][0] + 1:  # set apart by an empty line
        return number
    raise UserError(
        f"{name}: line {prose[0][0]} may be the header, or a title above a header on line "
        f"{number}. Remove the title, or {NAME_HEADER}."
    )


def _from_line(text: str, number: int) -> str:
    """The text with the lines above this one emptied, so that the rest keep their numbers."""
    *above, rest = text.split("\n", min(number - 1, len(text)))
    return "\n" * len(above) + rest


def read(
    text: str,
    name: str,
    delimiter: str | None = None,
    usual: str = ",",
    quotes: bool | None = None,
    header: int | None = None,
) -> Sheet:
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise UserError(f"the delimiter must be one character or 'tab', not {delimiter!r}.")
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = "\n" + text[hint.end() :], delimiter or hint[1]
    text = _from_line(text, header or 1)
    delimiter = delimiter or _choose(text, name, usual, quotes)
    if not header and (header := _header_under_prose(_outlines(text, delimiter), name)):
        sheet.note_title(name, header)
        text = _from_line(text, header)
    if quotes is None:
        quotes = delimiter != "\t" or _tsv_has_quoting(text, name)
    # Under a header typed as "a, b", a space after a separator is a part of the separator.
    spaced = [_is_spaced(cells) for _, cells in _outlines(text, delimiter)] or [False]
    if len(spaced) > 1 and not spaced[0] and all(spaced[1:]):
        note(f"{name}: kept the spaces that start its cells, since the header has none")
    return sheet.from_lines(list(_lines(text, delimiter, name, quotes, spaced[0])), name, header)
