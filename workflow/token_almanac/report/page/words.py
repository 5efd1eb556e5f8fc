"""Format numbers and lists for sentences. static/js/text.js and marks.js must match these."""

from collections.abc import Iterable

from token_almanac.core.metrics import Row


def times(value: float) -> str:
    """Format a ratio: "1.25×", or "12.5×" from ten up."""
    return f"{value:.2f}×" if value < 10 else f"{value:.1f}×"


def signed(share: float) -> str:
    """Format a change: "+30%", "−44%" or "0%"."""
    return f"{share:+z.0%}".replace("-", "−").replace("+0%", "0%")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Iterable[str]) -> str:
    """Join items as "a, b and c"."""
    *first, last = list(items) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def marked(text: str, *rows: Row) -> str:
    """Add the caveats of a number's source rows: ≈ for an estimate, and † for lost text."""
    if any(row.get("estimate") for row in rows):
        text = f"≈{text}"
    if any(row.get("preserves_text") is False for row in rows):
        text = f"{text} †"
    return text
