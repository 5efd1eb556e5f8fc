"""Print tables and JSON to the terminal."""

import json
from collections.abc import Sequence

from token_almanac.core.errors import CONTROL, printable


def _width(text: str) -> int:
    """Count terminal columns. A CJK character takes two, and a combining mark none."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> None:
    """Print aligned columns. `align` has `<` (left) or `>` (right) for each, such as "<>>"."""
    lines = [
        [f"{cell:,}" if isinstance(cell, int) else printable(str(cell)) for cell in line]
        for line in [header, *rows]
    ]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = []
        for cell, width, side in zip(line, widths, align, strict=False):
            padding = " " * (width - _width(cell))
            padded.append(cell + padding if side == "<" else padding + cell)
        print("  ".join(padded).rstrip())


def json_text(value: object, indent: int | None = 2) -> str:
    """Serialize as JSON, also escaping the control characters that could affect a terminal."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return CONTROL.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def print_json(value: object, indent: int | None = 2) -> None:
    print(json_text(value, indent))


def describe_loss(valid: bool, preserves_text: bool) -> str:
    """Say why a count can't be taken at face value. Return "" if it can."""
    if not valid:
        return "invalid: over 1% unknown tokens"
    return "" if preserves_text else "the tokens don't preserve the text"
