"""Stream one column of text from a Parquet, JSON Lines, CSV or TSV file of any size.

`data_file` parses a whole file in memory. This reads a row at a time, for training text.
"""

import csv
import gzip
import io
import itertools
import json
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from token_almanac.core.decoding import clean_blocks, raw_blocks
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.parsers import delimited
from token_almanac.core.parsers.data_file import kind_of
from token_almanac.core.parsers.header import SAMPLE_ROWS, note_skipped_title
from token_almanac.core.parsers.records import column_named

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

KINDS = ("parquet", "jsonl", "csv", "tsv")
MAX_LINE_CHARACTERS = 200_000_000

_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')
_MAX_HEADER_LINE = 20
_MAX_LINES_WITHOUT_KEY = 10_000  # so that a mistyped key is reported before gigabytes are read
_PARQUET_BATCH_ROWS = 256
_PARQUET_BUFFER_BYTES = 1 << 20  # without a buffer, a whole row group's column is read at once

# A row's location for error messages, such as "line 3", and its cell.
Cell = tuple[str, object]


def read(stream: BinaryIO, name: str, column: str, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the column's text in each row, with `\\n` line endings.

    `name` gives the format. Unless it is that of Parquet, CSV or TSV, the file is taken as JSON
    Lines, which many data sets name .json. Rows without text are left out, and counted in a note.
    """
    rows = empty_rows = 0
    for where, cell in _cells(stream, name, column, encoding):
        rows += 1
        if cell is None or cell == "":
            empty_rows += 1
        elif isinstance(cell, str):
            yield cell.replace("\r\n", "\n").replace("\r", "\n") if "\r" in cell else cell
        else:
            raise UserError(
                f"{name}, {where}: the column '{column}' holds {type(cell).__name__}, not text. "
                "Name a column of strings."
            )
    if not rows:
        note(f"{name} has no rows")
    elif empty_rows:
        note(f"{name}: left out {empty_rows:,} of {rows:,} rows, which have no text in '{column}'")


def is_table(name: str) -> bool:
    """Tell whether a file that was found in a folder is one to read a column from."""
    return kind_of(name) in (*KINDS, "json")


def needs_column(name: str, path: Path, option: str) -> UserError:
    """Return the error for a Parquet file whose column was not named with `option`."""
    with path.open("rb") as stream, _parquet_file(stream, name) as file:
        columns = ", ".join(file.schema_arrow.names)
    return UserError(
        f"{name} is Parquet, so name its column of text with {option}. "
        f"Its columns: {columns:.1000}."
    )


def check_without_column(files: Mapping[str, Path], option: str) -> None:
    """Point to `option` if there are tables among files that are about to be read whole.

    Raise a UserError if most of the bytes are Parquet. A stray one is just another binary file.
    """
    parquet_files = [name for name in files if kind_of(name) == "parquet"]
    if parquet_files:
        sizes = {name: path.stat().st_size for name, path in files.items()}
        if 2 * sum(sizes[name] for name in parquet_files) >= sum(sizes.values()):
            raise needs_column(parquet_files[0], files[parquet_files[0]], option)
    if tables := [name for name in files if kind_of(name) in ("jsonl", "csv", "tsv")]:
        others = f", like {len(tables) - 1:,} more," if len(tables) > 1 else ""
        note(f"{tables[0]}{others} is read as raw text. To read only one column, use {option}")


def _cells(stream: BinaryIO, name: str, column: str, encoding: str) -> Iterator[Cell]:
    kind = kind_of(name)
    try:
        if name.lower().endswith(".gz"):
            stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
        if kind == "parquet":
            yield from _parquet_cells(stream, name, column)
        elif kind in ("csv", "tsv"):
            yield from _delimited_cells(_lines(stream, name, encoding), name, column)
        else:
            yield from _json_cells(_lines(stream, name, encoding), name, column)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{name} is not a whole gzip file. Compress it again.") from None


def _no_such_column(name: str, column: str, columns: Collection[str]) -> UserError:
    return UserError(f"{name} has no column '{column}'. {suggest(column, columns):.1000}")


def _lines(stream: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """Decode a stream line by line. Each line keeps its `\\n`."""
    unfinished: list[str] = []
    for block in clean_blocks(raw_blocks(stream, name, encoding)):
        *ended, rest = block.split("\n")
        for line in ended:
            yield "".join([*unfinished, line, "\n"])
            unfinished.clear()
        unfinished.append(rest)
        if sum(map(len, unfinished)) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"{name} has a line of over {MAX_LINE_CHARACTERS:,} characters, the limit. "
                "Put each row on a line of its own."
            )
    yield "".join(unfinished)


# Parquet


@contextmanager
def _parquet_file(stream: BinaryIO, name: str) -> Iterator["ParquetFile"]:
    import pyarrow
    import pyarrow.parquet

    try:
        yield pyarrow.parquet.ParquetFile(
            stream, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False
        )
    except (pyarrow.ArrowException, OSError, ValueError):
        raise UserError(f"{name} is not a whole Parquet file. Write it again.") from None


def _parquet_cells(stream: BinaryIO, name: str, column: str) -> Iterator[Cell]:
    with _parquet_file(stream, name) as file:
        names = file.schema_arrow.names
        if (found := column_named(column, names)) is None:
            raise _no_such_column(name, column, names)
        if names.count(found) > 1:
            raise UserError(f"{name} has two columns named '{found}'. Rename one of them.")
        batches = file.iter_batches(_PARQUET_BATCH_ROWS, columns=[found], use_threads=False)
        cells = (cell for batch in batches for cell in batch.column(found).to_pylist())
        for number, cell in enumerate(cells, 1):
            yield f"row {number}", cell


# JSON Lines


def _json_cells(lines: Iterable[str], name: str, column: str) -> Iterator[Cell]:
    """Parse with `json` itself: `json_text` is slower, and refuses NaN in the other columns."""
    first_keys: list[str] | None = None
    was_found = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise UserError(
                f"{name}, line {number}: this is not one whole JSON object. A column is read from "
                "JSON Lines, or from a file named .parquet, .csv or .tsv."
            )
        first_keys = first_keys or list(row)
        found = column_named(column, row)
        was_found = was_found or found is not None
        if not was_found and number > _MAX_LINES_WITHOUT_KEY:
            break
        cell = None if found is None else row[found]
        if isinstance(cell, str) and not _is_encodable(cell):
            raise UserError(
                f"{name}, line {number}: its text holds half of a surrogate pair. "
                "Fix its \\u escape."
            )
        yield f"line {number}", cell
    if first_keys is not None and not was_found:
        raise _no_such_column(name, column, first_keys)


def _is_encodable(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


# CSV and TSV


def _delimited_cells(lines: Iterator[str], name: str, column: str) -> Iterator[Cell]:
    sample = list(itertools.islice(lines, SAMPLE_ROWS))
    if not any(map(str.strip, sample)):
        return
    header_line, delimiter, header = _find_header(sample, name, column)
    if any(line.strip() and "sep=" not in line for line in sample[: header_line - 1]):
        note_skipped_title(name, header_line)
    found = str(column_named(column, header))
    if header.count(found) > 1:
        raise UserError(f"{name} has two columns named '{found}'. Rename one of them.")
    position = header.index(found)
    quotes = delimiter != "\t" or _uses_quoting(sample[header_line - 1 :], len(header))

    reader = csv.reader(
        itertools.chain(sample[header_line:], lines),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=f"{delimiter} " in sample[header_line - 1],  # typed as "id, text"
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
    )
    start = header_line + 1
    try:
        for cells in reader:
            if len(cells) >= len(header) and not "".join(cells[len(header) :]).strip():
                yield f"line {start}", cells[position]
            elif "".join(cells).strip():
                raise UserError(
                    f"{name}, line {start}: {len(cells)} cells, but the header names "
                    f"{len(header)}. Remove any footer, and quote cells that contain the separator."
                )
            start = header_line + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{name}, line {start}: a quoted cell is not closed properly ({error}). Put the whole "
            "cell in quotes, and double each quote inside it."
        ) from None


def _find_header(sample: list[str], name: str, column: str) -> tuple[int, str, list[str]]:
    """Return the number, delimiter and cells of the first line that names the column."""
    default = "\t" if kind_of(name) == "tsv" else ","
    first_wide_row: list[str] = []
    for number, line in enumerate(sample[:_MAX_HEADER_LINE], 1):
        rows = {each: _split_line(line, each) for each in (default, *delimited.DELIMITERS)}
        for delimiter, cells in rows.items():
            if column_named(column, cells) is None:
                continue
            # Below a row of the same width, this is data that happens to spell the column's name.
            above = sample[number - 2] if number > 1 else ""
            reads_as_title = f"{delimiter} " in above or "sep=" in above
            if reads_as_title or len(_split_line(above, delimiter)) != len(cells):
                return number, delimiter, cells
        widest = max(rows.values(), key=len)
        if len(first_wide_row) < 2 and len(widest) > len(first_wide_row):
            first_wide_row = widest
    raise _no_such_column(name, column, [cell[:40] for cell in first_wide_row])


def _split_line(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader(io.StringIO(line), delimiter=delimiter, skipinitialspace=True), [])
    while cells and not cells[-1].strip():  # spreadsheets export columns that were once used
        cells.pop()
    return cells


def _uses_quoting(sample: list[str], width: int) -> bool:
    """Tell whether a TSV's quotation marks enclose cells, or are text, from its first lines.

    They are text if every line is a whole row, and some mark is not where quoting would put it.
    """
    rows = [line.removesuffix("\n").split("\t") for line in sample if line.strip()]
    if any(len(cells) < width or "".join(cells[width:]).strip() for cells in rows):
        return True
    if width == 1:  # then a line may be a part of a quoted cell, which starts with a mark
        return next((cells[0] for cells in rows if '"' in cells[0]), '"').startswith('"')
    return all(_QUOTED_CELL.fullmatch(cell) for cells in rows for cell in cells if '"' in cell)
