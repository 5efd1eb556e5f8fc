"""Say how far a finding holds: its median, its range and the tokenizers that reverse it."""

import statistics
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


def format_median(rows: list[Row], column: str, format_value: Callable[[float], str]) -> str:
    """Format a column's median. static/js/sections/ranges.js must match this and the next."""
    return marked(format_value(statistics.median(row[column] for row in rows)), *rows)


def format_spread(rows: list[Row], column: str, format_value: Callable[[float], str]) -> str:
    """Format a column as "a median of 0.98× (0.43× to 1.20×)", or as the value of its only row."""
    median = format_median(rows, column, format_value)
    if len(rows) == 1:
        return median
    return f"a median of {median} ({format_range(rows, column, format_value)})"


def format_extremes(
    rows: list[Row], column: str, format_value: Callable[[float], str], name: Callable[[Row], str]
) -> str:
    """Name a column's lowest and highest row: "from 0.43× (penguins) to 1.20× (countries)"."""
    low, high = (
        f"{marked(format_value(row[column]), row)} ({name(row)})"
        for row in extreme_rows(rows, column)
    )
    return f"from {low} to {high}"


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
