"""A table as cells of text, ready for Markdown or LaTeX."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.runs.run import Run
from token_almanac.runs.selection import OF_A_LANGUAGE, Selection

SPACE = "\u2423"
# A column that says a number can't be taken at face value, and the value that says so.
_WARNINGS = {"estimate": True, "valid": False, "reference_valid": False, "preserves_text": False}
_JOINERS = "\u200c\u200d"  # they shape Persian and Indic words


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]


def visible(text: str) -> str:
    """Show what typesetting would swallow. In a token, one space more is another token."""

    def shown(character: str) -> str:
        hidden = unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")
        return ascii(character)[1:-1] if hidden and character not in _JOINERS else character

    text = re.sub(r"\A +| +\Z| {2,}", lambda run: SPACE * len(run[0]), text)
    return text if text.isprintable() else "".join(map(shown, text))


def _columns(table: str, header: list[str], wanted: Sequence[str]) -> None:
    for column in wanted:
        if column not in header:
            raise UserError(f"{table} has no column '{column}'. {suggest(column, header)}")


def of_table(
    run: Run, table: str, chosen: Selection, columns: Sequence[str] = (), sort: str | None = None
) -> Grid:
    """`sort` names a column, with `:desc` after it for the largest first."""
    if table not in run.tables:
        raise UserError(f"run {run.id} has no table '{table}'. {suggest(table, run.tables)}")
    with run.path(table).open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    order = sort.removesuffix(":desc") if sort else None
    implied = OF_A_LANGUAGE if "language" in header or "tag" in header else ()
    filtered = [column for column in chosen.values if column not in implied]
    _columns(table, header, [*columns, *filtered, *([order] if order else [])])
    chosen.check([run], [table])
    # A number is shown as the file has it, with its decimals.
    written = {
        id(row): dict(zip(header, line, strict=True))
        for row, line in zip(run.rows(table), lines, strict=True)
    }
    rows = chosen.rows(run, table)
    if chosen.values and not rows:
        raise UserError(f"no row of {table} meets every --where. Drop one.")
    if order:
        filled = [row for row in rows if row[order] is not None]
        filled.sort(key=lambda row: row[order], reverse=sort != order)
        rows = filled + [row for row in rows if row[order] is None]
    shown = list(columns or header)
    for column, warning in _WARNINGS.items():
        if column not in shown and any(row.get(column) is warning for row in rows):
            note(f"the column {column} is kept, since it is {str(warning).lower()} in some rows")
            shown.append(column)
    return Grid(
        shown,
        [[r[c] if isinstance(r[c], str) else written[id(r)][c] for c in shown] for r in rows],
        [any(type(row[column]) in (int, float) for row in rows) for column in shown],
    )
