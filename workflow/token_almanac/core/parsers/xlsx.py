"""Parse one sheet of an Excel workbook. A formula gives the result that Excel last saved."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, Self

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.parsers.header import Line, to_table

MAX_CELLS = 20_000_000


class _Cell(str):
    """A cell as text, which finding the header needs, with its typed value attached."""

    value: object

    def __new__(cls, value: object) -> Self:
        cell = super().__new__(cls, value)
        cell.value = value
        return cell


def parse(
    data: bytes, name: str, limit_mb: int, sheet_name: str | None, header: int | None
) -> list[tuple[int, dict[str, Any]]]:
    """Return each data row's number, and its values by column name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > limit_mb << 20:
                raise UserError(f"{name} unpacks past the limit of {limit_mb} MB. Use a part.")
            warnings.simplefilter("ignore")  # about styles and extensions, which we don't use
            rows = _load_cells(data, name, sheet_name, limit_mb)
    except UserError:
        raise
    except Exception:  # openpyxl raises the zip and XML libraries' errors, as well as its own
        raise UserError(
            f"{name} is not a whole .xlsx workbook, or has a password. Save it again."
        ) from None

    columns = sorted({column for row in rows.values() for column in row})
    if len(columns) * len(rows) > MAX_CELLS:
        raise UserError(f"{name} passes the limit of {MAX_CELLS:,} cells. Use a part of it.")
    empty = _Cell("")
    lines: list[Line] = [
        (number, [row.get(column, empty) for column in columns])
        for number, row in rows.items()
        if "".join(row.values()).strip()
    ]
    table = to_table(lines, name, header)
    names = [str(column) for column in table.header]
    return [
        (number, {key: vars(cell)["value"] for key, cell in zip(names, cells, strict=True)})
        for number, cells in table.rows
    ]


def _load_cells(
    data: bytes, name: str, sheet_name: str | None, limit_mb: int
) -> dict[int, dict[int, _Cell]]:
    """Return the non-empty cells, by row number and then column number."""
    import openpyxl

    def load(data_only: bool) -> Any:
        stream = io.BytesIO(data)
        return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)

    # openpyxl gives either formulas or their results. We need both to notice a missing result.
    results, formulas = load(data_only=True), load(data_only=False)
    title = _choose_sheet(formulas, name, sheet_name)
    without_result = dict.fromkeys(
        cell.coordinate for cell in _non_empty_cells(formulas[title], name) if cell.data_type == "f"
    )
    rows: dict[int, dict[int, _Cell]] = {}
    size = 0
    for cell in _non_empty_cells(results[title], name):
        # A repeated text is stored once, so the archive's size can be far too small.
        size += len(str(cell.value))
        if size > limit_mb << 20:
            raise UserError(f"{name} unpacks past the limit of {limit_mb} MB. Use a part.")
        without_result.pop(cell.coordinate, None)
        if cell.data_type == "e":  # an error, such as #DIV/0!
            without_result[cell.coordinate] = None
        elif cell.value is not None:
            rows.setdefault(cell.row, {})[cell.column] = _Cell(_plain_value(cell.value))
    if without_result:
        note(
            f"{name}: treated {len(without_result):,} cell(s) as empty, such as "
            f"{next(iter(without_result))}, that hold an error or a formula with no saved result"
        )
    return rows


def _choose_sheet(workbook: Any, name: str, wanted: str | None) -> str:
    """Return the title of the wanted sheet, or else of the only one that has data."""
    titles: list[str] = [sheet.title for sheet in workbook.worksheets]
    if wanted:
        for title in titles:
            if title.casefold() == wanted.casefold():
                return title
        raise UserError(f"{name} has no sheet '{wanted}'. {suggest(wanted, titles)}")
    used = [title for title in titles if next(_non_empty_cells(workbook[title], name), None)]
    if len(used) > 1:
        raise UserError(f"{name} has the sheets {', '.join(used)}. Choose by --sheet or `sheet:`.")
    return (used or titles)[0]


def _non_empty_cells(sheet: Any, name: str) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would truncate the sheet
    count = 0
    for row in sheet.iter_rows():
        count += len(row) + 1
        if count > MAX_CELLS:
            raise UserError(f"{name} passes the limit of {MAX_CELLS:,} cells. Use a part of it.")
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _plain_value(value: object) -> object:
    """Convert dates and times to ISO 8601 text, and resolve Excel's escapes in strings."""
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, str | datetime.timedelta):
        return unescape(str(value)).replace("\r\n", "\n")
    return value
