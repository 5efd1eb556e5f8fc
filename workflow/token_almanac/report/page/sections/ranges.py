"""Helpers to say how far a finding holds: its range, and the tokenizers that reverse it."""

from collections.abc import Callable

from token_almanac.core.metrics import Row
from token_almanac.report.page.view import View
from token_almanac.report.page.words import marked

NEGLIGIBLE = 0.005  # a smaller difference rounds to 0%, so it can't reverse a finding


def extreme_rows(rows: list[Row], column: str) -> tuple[Row, Row]:
    """Return the rows with the lowest and the highest value in a column."""
    return min(rows, key=lambda row: row[column]), max(rows, key=lambda row: row[column])


def format_range(rows: list[Row], column: str, format_value: Callable[[float], str]) -> str:
    """Format a column's range, as in "0.43× to 1.17×". `span` in static/js/marks.js must match."""
    limits = (marked(format_value(row[column]), row) for row in extreme_rows(rows, column))
    return " to ".join(dict.fromkeys(limits))


def current_tokenizers(view: View) -> list[str]:
    """List the tokenizers of the models that the run prices, or all if it prices none."""
    used = {row["tokenizer"] for row in view.rows("prices")}
    return [name for name in view.tokenizers if name in used] or view.tokenizers


def current_noun(view: View) -> str:
    """Return what a sentence calls one of the `current_tokenizers`."""
    priced = any(row["tokenizer"] for row in view.rows("prices"))
    return "current model's tokenizer" if priced else "tokenizer of this run"


def are_opposite(one: float, other: float) -> bool:
    """Check whether two changes go in opposite directions, and both are large enough to print."""
    return min(one, other) < -NEGLIGIBLE and max(one, other) > NEGLIGIBLE
