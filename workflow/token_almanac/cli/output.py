"""Tables, JSON and warnings for the terminal."""

import json
from collections.abc import Sequence

from token_almanac.core.errors import CONTROL, printable


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> None:
    """`align` has `<` or `>` for each column."""
    lines = [
        [f"{cell:,}" if isinstance(cell, int) else printable(str(cell)) for cell in line]
        for line in [header, *rows]
    ]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = zip(line, gaps, align, strict=False)
        print("  ".join(c + gap if side == "<" else gap + c for c, gap, side in cells).rstrip())


def json_text(value: object, indent: int | None = 2) -> str:
    """JSON leaves some control characters as they are. Escaped, they give the same value."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return CONTROL.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def print_json(value: object, indent: int | None = 2) -> None:
    print(json_text(value, indent))


def loss(valid: bool, preserves_text: bool) -> str:
    """Why a count can't be taken at face value, or an empty string."""
    if not valid:
        return "invalid: over 1% unknown tokens"
    return "" if preserves_text else "the tokens don't preserve the text"
