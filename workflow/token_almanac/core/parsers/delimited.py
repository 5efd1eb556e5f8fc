"""Parse CSV and TSV as people really save them. Every cell stays text.

Python's csv module splits the cells. This module works out what that needs to be told: the
delimiter, whether a title comes before the header, and whether a TSV file uses quoting. Where a
file is ambiguous, it raises an error that names the option which settles it.
"""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers.header import (
    DELIMITER_HINT,
    HEADER_HINT,
    NUMBER,
    SAMPLE_ROWS,
    Line,
    ParsedTable,
    note_skipped_title,
    to_table,
)

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_DELIMITER_SAMPLE_CHARS = 1 << 20
_TITLE_SAMPLE_CHARS = 20_000
_EXCEL_SEP_LINE = re.compile(r'"?sep=(.)"?\n')
_NO_QUOTES_HINT = "--no-quotes or `quotes: false`"
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\n]) *"((?:[^"]++|"")*+)"(?![^\t\n])')

csv.field_size_limit(1 << 30)


def parse(
    text: str,
    name: str,
    delimiter: str | None = None,
    default_delimiter: str = ",",
    quotes: bool | None = None,
    header: int | None = None,
) -> ParsedTable:
    """Parse delimited text. `header` is the header's line number. None means "work it out"."""
    if delimiter in ("tab", "\\t"):
        delimiter = "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise UserError(f"the delimiter must be one character or 'tab', not {delimiter!r}.")
    if sep_line := _EXCEL_SEP_LINE.match(text):
        text = "\n" + text[sep_line.end() :]
        delimiter = delimiter or sep_line[1]

    text = _blank_lines_above(text, header or 1)
    delimiter = delimiter or _detect_delimiter(text, name, default_delimiter, quotes)
    if not header and (header := _find_header_below_title(_rough_rows(text, delimiter), name)):
        note_skipped_title(name, header)
        text = _blank_lines_above(text, header)
    if quotes is None:
        quotes = delimiter != "\t" or _tsv_uses_quoting(text, name)

    # If the header is typed as "a, b", then the space belongs to the delimiter in every row.
    spaced = [_has_leading_spaces(cells) for _, cells in _rough_rows(text, delimiter)] or [False]
    if len(spaced) > 1 and not spaced[0] and all(spaced[1:]):
        note(f"{name}: kept the spaces that start its cells, since the header has none")
    lines = _split_rows(text, delimiter, name, quotes, skip_spaces=spaced[0])
    return to_table(list(lines), name, header)


def _split_rows(
    text: str, delimiter: str, name: str, quotes: bool = True, skip_spaces: bool = False
) -> Iterator[Line]:
    """Yield each non-empty row's cells, with the number of the line on which the row starts."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=skip_spaces,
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
            "cell in quotes and double each quote inside it, or keep all quotes with "
            f"{_NO_QUOTES_HINT}."
        ) from None


def _blank_lines_above(text: str, line_number: int) -> str:
    """Empty the lines above a line, so that the remaining lines keep their numbers."""
    *above, rest = text.split("\n", min(line_number - 1, len(text)))
    return "\n" * len(above) + rest


# The delimiter


def _detect_delimiter(text: str, name: str, default: str, quotes: bool | None) -> str:
    """Choose the delimiter that gives the most rows the same number of cells."""
    sample = text[:_DELIMITER_SAMPLE_CHARS]
    scores = {delimiter: _score(sample, delimiter, quotes) for delimiter in DELIMITERS}
    top_score = max(scores.values())
    best = [delimiter for delimiter, score in scores.items() if score == top_score]
    if top_score < 0.5 or (default == "\t" and default in best):
        # Let the first line decide. Any row that disagrees with it is reported later.
        first_line = text.lstrip().partition("\n")[0]
        return next((each for each in (default, *DELIMITERS) if each in first_line), default)
    if len(best) > 1:
        either = " or by ".join(DELIMITERS[delimiter] for delimiter in best)
        raise UserError(f"{name} could be separated by {either}: {DELIMITER_HINT}.")
    return best[0]


def _score(text: str, delimiter: str, quotes: bool | None) -> float:
    """Rate a delimiter from 0 to 1, under the quoting and spacing that suit it best."""
    possible = [True, False] if delimiter == "\t" else [True]
    quotings = possible if quotes is None else [quotes]
    return max(
        _share_with_commonest_width(_split_rows(text, delimiter, "", quoting, skip_spaces))
        for quoting in quotings
        for skip_spaces in (False, True)
    )


def _share_with_commonest_width(lines: Iterable[Line]) -> float:
    """Return the share of the first rows that have the commonest width of two or more cells."""
    widths = []
    try:
        for _, cells in itertools.islice(lines, SAMPLE_ROWS):
            widths.append(len(cells))
    except UserError:
        widths.append(0)
    commonest = Counter(width for width in widths if width > 1).most_common(1)
    return commonest[0][1] / len(widths) if commonest else 0


# Quoting in TSV


def _tsv_uses_quoting(text: str, name: str) -> bool:
    """Tell whether the quotation marks in a TSV file enclose cells, or are part of the text.

    Spreadsheets quote a TSV's cells as in CSV. Most other programs write quotes as text.
    """
    if '"' not in text:
        return True
    literal_rows = list(_split_rows(text, "\t", name, quotes=False))
    if not _is_rectangular(literal_rows):
        return True
    if '"' in _QUOTED_TSV_CELL.sub("", text):  # a program that quotes leaves no stray quote
        return False

    quoted_rows = list(_split_rows(text, "\t", name, skip_spaces=True))
    quoted_cells = _QUOTED_TSV_CELL.findall(text)
    literal_rows = [row for row in literal_rows if "".join(row[1]).replace('"', "").strip()]
    # Only a program that quotes would double a quote, or put the header in quotes.
    certain = any('""' in cell for cell in quoted_cells) or text.lstrip().startswith('"')
    if certain or len(quoted_rows) >= len(literal_rows):
        if not certain and any("," not in cell for cell in quoted_cells):
            note(f"{name}: removed the quotes around whole cells; {_NO_QUOTES_HINT} keeps them")
        return True
    if quoted_rows and _is_rectangular(quoted_rows):
        row_starts = {number for number, _ in quoted_rows}
        ambiguous = next(number for number, _ in literal_rows if number not in row_starts)
        raise UserError(
            f"{name}: line {ambiguous} may be a row, or part of a quoted cell that opens above "
            f"it. If quotation marks are text here, use {_NO_QUOTES_HINT}; if they enclose cells, "
            "--quotes or `quotes: true`."
        )
    return False


def _is_rectangular(lines: list[Line]) -> bool:
    """Tell whether two or more rows all have the same width, apart from a narrower title."""
    widths = [len(cells) for _, cells in lines]
    widest = max(widths)
    below_title = widths[widths.index(widest) :]
    return len(below_title) > 1 and set(below_title) == {widest}


# A title that contains the delimiter, such as "Sales report, March 2024"


def _rough_rows(text: str, delimiter: str) -> list[Line]:
    """Split the first lines that contain the delimiter, with each quoted cell masked as "q".

    Unlike the csv module this never fails, so it can run before the quoting is known.
    """

    def mask(quoted: re.Match[str]) -> str:
        return "q" + "\n" * quoted[0].count("\n")

    masked = re.sub(r'"[^"]*"?', mask, text[:_TITLE_SAMPLE_CHARS])
    rows = ((number, line.split(delimiter)) for number, line in enumerate(masked.split("\n"), 1))
    return [(number, cells) for number, cells in rows if "".join(cells[1:]).strip()]


def _has_leading_spaces(cells: list[str]) -> bool:
    """Tell whether a space follows every delimiter, as it does in a sentence."""
    return all(cell.startswith(" ") for cell in cells[1:] if cell)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ")


def _find_header_below_title(rows: list[Line], name: str) -> int | None:
    """Return the header's line number if the lines above it read as a title or a comment."""
    title = list(
        itertools.takewhile(lambda row: _has_leading_spaces(row[1]) or _is_comment(row[1]), rows)
    )
    table = rows[len(title) :]
    if not title or len(table) < 2:
        return None
    header_line, header = table[0]
    if any(map(NUMBER.fullmatch, header)):
        return None

    is_commented = all(_is_comment(cells) and _has_leading_spaces(cells) for _, cells in title)
    has_other_width = all(len(cells) != len(header) for _, cells in title)
    header_fits_data = len(table[1][1]) == len(header)
    if is_commented or (has_other_width and header_fits_data):
        return header_line
    if any(_has_leading_spaces(cells) for _, cells in table):
        return None
    title_line = title[0][0]
    if len(title) == 1 and header_line > title_line + 1:  # an empty line separates them
        return header_line
    raise UserError(
        f"{name}: line {title_line} may be the header, or a title above a header on line "
        f"{header_line}. Remove the title, or {HEADER_HINT}."
    )
