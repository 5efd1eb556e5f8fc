"""How far a finding on formats or content holds: its range, and the tokenizers that reverse it."""

from collections.abc import Callable

from token_almanac.core.metrics import Row
from token_almanac.report.page.view import View, marked

LEVEL = 0.005  # a difference this small prints as none, so it reverses nothing


def ends(rows: list[Row], column: str) -> tuple[Row, Row]:
    return min(rows, key=lambda row: row[column]), max(rows, key=lambda row: row[column])


def span(rows: list[Row], column: str, said: Callable[[float], str]) -> str:
    """As in "0.43× to 1.17×". static/js/sections/ranges.js says it in the same way."""
    return " to ".join(dict.fromkeys(marked(said(row[column]), row) for row in ends(rows, column)))


def current(view: View) -> list[str]:
    """The tokenizers of the models that the run prices, or all if it prices none."""
    used = {row["tokenizer"] for row in view.rows("prices")}
    return [name for name in view.tokenizers if name in used] or view.tokenizers


def current_noun(view: View) -> str:
    priced = any(row["tokenizer"] for row in view.rows("prices"))
    return "current model's tokenizer" if priced else "tokenizer of this run"


def opposed(one: float, other: float) -> bool:
    return min(one, other) < -LEVEL and max(one, other) > LEVEL
