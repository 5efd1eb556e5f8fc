"""Find a row's columns in any letter case, and take its cells as text."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora.builder import CorpusBuilder

UNIT_COLUMNS = ("unit", "key", "id")
_NO = ("", "false", "no", "0", "none")


def names_of(columns: str | Iterable[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _value(row: Mapping[str, Any], wanted: str, where: str) -> Any:
    if (column := column_named(wanted, row)) is None:
        raise UserError(
            f"{where}: no column '{wanted}'. Name the table's columns with `text:`, `language:` "
            f"and `unit:`. {suggest(wanted, row)}"
        )
    return row[column]


def cell(row: Mapping[str, Any], wanted: str, where: str) -> str:
    value = _value(row, wanted, where)
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal | None):
        raise UserError(f"{where}: '{wanted}' holds a {type(value).__name__}. Make it text.")
    return "" if value is None else str(value)


def joined(row: Mapping[str, Any], columns: str | list[str], joint: str, where: str) -> str:
    """A label or an id, from one column or several."""
    parts = [cell(row, column, where).strip() for column in names_of(columns)]
    if not any(parts):
        raise UserError(
            f"{where}: '{names_of(columns)[0]}' is empty. Fill it in, or remove the row."
        )
    return joint.join(parts).strip(joint) if len(parts) > 1 else parts[0]


def is_skipped(reading: CorpusBuilder, row: Mapping[str, Any], where: str) -> bool:
    if not (column := reading.entry.skip_if):
        return False
    reading.used.add("skip_if")
    return str(_value(row, column, where)).strip().lower() not in _NO


def note_cluster(reading: CorpusBuilder, row: Mapping[str, Any], unit: str, where: str) -> None:
    if column := reading.entry.clusters:
        reading.used.add("clusters")
        reading.corpus.clusters.setdefault(unit, joined(row, column, "", where))
