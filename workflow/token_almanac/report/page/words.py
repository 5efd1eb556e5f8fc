"""Numbers and lists as a sentence says them. static/js/text.js rounds in the same way."""

from collections.abc import Iterable


def times(value: float) -> str:
    return f"{value:.2f}×" if value < 10 else f"{value:.1f}×"


def signed(share: float) -> str:
    return f"{share:+z.0%}".replace("-", "−").replace("+0%", "0%")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[str]) -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} and {last}" if first else last
