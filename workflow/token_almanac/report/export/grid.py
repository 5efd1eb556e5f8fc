"""Select rows and columns of a run's table, as cells of text for Markdown or LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.metrics import Row
from token_almanac.runs.run import Run
from token_almanac.runs.selection import LANGUAGE_COLUMNS, Selection
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.schema import TABLES

SPACE = "\u2423"  # the visible space, ␣
# Columns that say a number can't be taken at face value, each with the value that says so.
_WARNINGS = {
    "estimate": True,
    "valid": False,
    "reference_valid": False,
    "preserves_text": False,
    "trained_on": True,
}
_JOINERS = "\u200c\u200d"  # invisible, but they shape Persian and Indic words
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Zl", "Zp")


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]  # for each column, whether it is aligned as numbers
    keys: Sequence[int] = (0,)  # the columns that name a row, which each part of a wide table has


def visible(text: str) -> str:
    """Spell out the spaces and control characters that typesetting would drop.

    They matter here: " the" and "the" are different tokens, so the first becomes "␣the".
    """

    def spelled_out(character: str) -> str:
        is_invisible = unicodedata.category(character) in _INVISIBLE_CATEGORIES
        return ascii(character)[1:-1] if is_invisible and character not in _JOINERS else character

    text = re.sub(r"\A +| +\Z| {2,}", lambda spaces: SPACE * len(spaces[0]), text)
    return text if text.isprintable() else "".join(map(spelled_out, text))


def of_table(
    run: Run, table: str, selection: Selection, columns: Sequence[str] = (), sort: str | None = None
) -> Grid:
    """Build the grid for a table. `sort` names a column, with `:desc` for the largest first.

    By default the columns are those of the stored file. A column that warns about a selected row,
    such as `estimate`, is always included.
    """
    if table not in run.tables:
        raise UserError(f"run {run.id} has no table '{table}'. {suggest(table, run.tables)}")
    known = [*run.stored_columns(table), *run.migrated_columns(table)]
    sort_column = sort.removesuffix(":desc") if sort else None
    # Any table of languages can be filtered by name or tag, whichever of these columns it has.
    implied = LANGUAGE_COLUMNS if "language" in known or "tag" in known else ()
    filtered = [column for column in selection.values if column not in implied]
    for column in (*columns, *filtered, *([sort_column] if sort_column else [])):
        if column not in known:
            raise UserError(f"{table} has no column '{column}'. {suggest(column, known)}")

    selection.check([run], [table])
    rows = selection.rows(run, table)
    if selection.values and not rows:
        raise UserError(f"no row of {table} meets every --where. Drop one.")
    if sort_column:
        rows = _sorted(rows, sort_column, descending=sort != sort_column)

    shown = list(columns or run.stored_columns(table))
    for column, warning in _WARNINGS.items():
        if column not in shown and any(row.get(column) is warning for row in rows):
            note(f"the column {column} is kept, since it is {str(warning).lower()} in some rows")
            shown.append(column)
    numeric = [any(type(row[column]) in (int, float) for row in rows) for column in shown]
    keys = [field.name for field in TABLES[table].fields if field.key] if table in TABLES else []
    varying = [key for key in keys if key in shown and len({row[key] for row in rows}) > 1]
    key_positions = sorted(map(shown.index, varying)) or [0]
    return Grid(shown, _cells(run, table, rows, shown), numeric, key_positions)


def _sorted(rows: list[Row], column: str, *, descending: bool) -> list[Row]:
    """Sort by a column, with its empty cells last in either direction."""
    filled = [row for row in rows if row[column] is not None]
    empty = [row for row in rows if row[column] is None]
    return sorted(filled, key=lambda row: row[column], reverse=descending) + empty


def _cells(run: Run, table: str, rows: list[Row], columns: list[str]) -> list[list[str]]:
    """Turn rows into text. A number is shown as the file has it, with all its decimals."""
    written = typed_csv.read_cells(run.path(table))
    for name, values in run.migrated_columns(table).items():
        as_cell = typed_csv.formatter(next(c for c in TABLES[table].fields if c.name == name))
        written[name] = ["" if value is None else as_cell(value) for value in values]
    position = {id(row): index for index, row in enumerate(run.rows(table))}

    def cell(row: Row, column: str) -> str:
        value = row[column]
        return value if isinstance(value, str) else written[column][position[id(row)]]

    return [[cell(row, column) for column in columns] for row in rows]
