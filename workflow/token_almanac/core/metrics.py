"""Small calculations that several tables and commands share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from statistics import median
from typing import Any, TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Row = dict[str, Any]  # a row of a table, by column


def ratio(top: float | None, bottom: float | None) -> float | None:
    """Divide, or return None if a value is missing or `bottom` is 0."""
    return top / bottom if top is not None and bottom else None


def len4_error(chars: int, tokens: int) -> float | None:
    """Return the relative error of the len(text) / 4 estimate. It is negative for an undercount."""
    return ratio(chars / 4 - tokens, tokens)


def group(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Group items by a key, keeping the order in which they came."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def language_key(iso639_3: str, label: str) -> str:
    """Return a key for grouping texts by language. Each text in an unknown one gets its own."""
    return f"und {label}" if iso639_3 == "und" else iso639_3


def per_language(texts: Iterable[tuple[str, float | None]]) -> list[float]:
    """Reduce (language key, value) pairs to each language's median. Skip None and 0."""
    known = [(key, value) for key, value in texts if value]
    languages = group(known, lambda text: text[0]).values()
    return [median(value for _, value in pairs) for pairs in languages]


def median_language(texts: Iterable[tuple[str, float | None]]) -> float | None:
    """Return the median over languages, counting each once however many texts it has."""
    values = per_language(texts)
    return median(values) if values else None


def group_by_columns(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    """Group rows by their values in these columns."""
    return group(rows, lambda row: tuple(row[column] for column in columns))
