"""One sheet of an Excel workbook, with the values that Excel last showed in it."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.parsers import header as sheet

MAX_CELLS = 20_000_000


class _Cell(str):
    """A cell's text, for finding the header, along with the value that it stands for."""

    value: object


def _cell(value: object) -> _Cell:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, datetime.date | datetime.time):
        value = value.isoformat()
    elif isinstance(value, str | datetime.timedelta):
        value = unescape(str(value)).replace("\r\n", "\n")
    cell = _Cell(value)
    cell.value = value
    return cell


_EMPTY = _Cell("")
_EMPTY.value = ""


def _filled(page: Any, name: str) -> Iterator[Any]:
    page.reset_dimensions()  # some programs record a wrong size, which would cut the sheet short
    cells = 0
    for row in page.iter_rows():
        if (cells := cells + len(row) + 1) > MAX_CELLS:
            raise UserError(f"{name} passes the limit of {MAX_CELLS:,} cells. Use a part of it.")
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _choose(book: Any, name: str, wanted: str | None) -> str:
    titles: list[str] = [page.title for page in book.worksheets]
    if wanted:
        for title in titles:
            if title.casefold() == wanted.casefold():
                return title
        raise UserError(f"{name} has no sheet '{wanted}'. {suggest(wanted, titles)}")
    used = [title for title in titles if next(_filled(book[title], name), None)]
    if len(used) > 1:
        raise UserError(f"{name} has the sheets {', '.join(used)}. Choose by --sheet or `sheet:`.")
    return (used or titles)[0]


def _values(
    data: bytes, name: str, wanted: str | None, limit_mb: int
) -> dict[int, dict[int, _Cell]]:
    """The cells that have a value, by row and column."""
    import openpyxl

    shown, typed = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=each, keep_links=False)
        for each in (True, False)
    )
    title = _choose(typed, name, wanted)
    unread = {cell.coordinate: "" for cell in _filled(typed[title], name) if cell.data_type == "f"}
    rows: dict[int, dict[int, _Cell]] = {}
    size = 0
    for cell in _filled(shown[title], name):
        # A repeated text is stored once, so the archive's size can be far too small.
        if (size := size + len(str(cell.value))) > limit_mb << 20:
            raise UserError(f"{name} unpacks past the limit of {limit_mb} MB. Use a part.")
        unread.pop(cell.coordinate, None)
        if cell.data_type == "e":
            unread[cell.coordinate] = ""
        elif cell.value is not None:
            rows.setdefault(cell.row, {})[cell.column] = _cell(cell.value)
    if unread:
        note(
            f"{name}: took as empty {len(unread):,} cell(s), such as {next(iter(unread))}, that "
            "hold an error or a formula with no saved result"
        )
    return rows


def read(
    data: bytes, name: str, limit_mb: int, wanted: str | None, header: int | None
) -> list[tuple[int, dict[str, Any]]]:
    """Each row by its columns' names, with its number."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > limit_mb << 20:
                raise UserError(f"{name} unpacks past the limit of {limit_mb} MB. Use a part.")
            warnings.simplefilter("ignore")  # about styles and extensions, which aren't read
            rows = _values(data, name, wanted, limit_mb)
    except UserError:
        raise
    except Exception:  # openpyxl passes on the errors of the zip and XML readers, and its own
        raise UserError(
            f"{name} is not a whole .xlsx workbook, or has a password. Save it again."
        ) from None
    columns = sorted({column for row in rows.values() for column in row})
    if len(columns) * len(rows) > MAX_CELLS:
        raise UserError(f"{name} passes the limit of {MAX_CELLS:,} cells. Use a part of it.")
    lines: list[sheet.Line] = [
        (number, [row.get(column, _EMPTY) for column in columns])
        for number, row in rows.items()
        if "".join(row.values()).strip()
    ]
    table = sheet.from_lines(lines, name, header)
    names = [str(column) for column in table.header]
    return [
        (number, {key: vars(cell)["value"] for key, cell in zip(names, cells, strict=True)})
        for number, cells in table.rows
    ]
