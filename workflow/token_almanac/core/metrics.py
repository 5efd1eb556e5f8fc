"""Arithmetic that several tables and commands share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from statistics import median
from typing import Any, TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def len4_error(chars: int, tokens: int) -> float | None:
    """How far "four characters a token" is from the count, as a share of it. Below 0 is too few."""
    return ratio(chars / 4 - tokens, tokens)


def group(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def language_key(iso639_3: str, label: str) -> str:
    """What the texts of one language share. A text in no known language stands alone."""
    return f"und {label}" if iso639_3 == "und" else iso639_3


def per_language(texts: Iterable[tuple[str, float | None]]) -> list[float]:
    """A value for each language, the median of its texts', from their keys and values."""
    known = [(key, value) for key, value in texts if value]
    languages = group(known, lambda text: text[0]).values()
    return [median(value for _, value in own) for own in languages]


def median_language(texts: Iterable[tuple[str, float | None]]) -> float | None:
    """The median over languages, each counted once however many texts it has."""
    values = per_language(texts)
    return median(values) if values else None


Row = dict[str, Any]


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    return group(rows, lambda row: tuple(row[column] for column in columns))
