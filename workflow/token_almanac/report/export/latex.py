"""Write tables as LaTeX that needs only booktabs, and works with any engine and font encoding."""

import itertools
import math
import re
import unicodedata
from collections.abc import Sequence

from token_almanac.report.export.grid import SPACE, Grid, visible

LINE_CHARS = 75  # about what a line of an article holds
_WRAP_CHARS = 40  # a column with a longer cell wraps its text
_WORD_CHARS = 20  # a longer word may be broken
_PAGE_LINES = 40
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # After the end of a row, a bracket or a star would be read as its option.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **{sign: f"\\texttt{{\\char{ord(sign)}}}" for sign in '"`~^'},
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    SPACE: r"\textvisiblespace{}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "–": "{--}",
    "—": "{---}",
    "…": r"{\dots}",
    "×": r"$\times$",
    "✕": r"$\otimes$",  # kept distinct from the sign for "times"
    "÷": r"$\div$",
    "−": "$-$",
    "±": r"$\pm$",
    "≈": r"$\approx$",
    "→": r"$\to$",
    "·": r"$\cdot$",
    "†": r"{\dag}",
    "\xa0": "~",
    "ß": r"{\ss}",
    "ı": r"{\i}",
    "æ": r"{\ae}",
    "Æ": r"{\AE}",
    "œ": r"{\oe}",
    "Œ": r"{\OE}",
    "ø": r"{\o}",
    "Ø": r"{\O}",
    "ł": r"{\l}",
    "Ł": r"{\L}",
}
# The combining marks that every font encoding can typeset, and the commands for them.
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdc", strict=True))
_MARKS_BELOW = {"\u0323", "\u0327"}
# The macro for text that pdfLaTeX can't typeset. It takes the code points and the text itself.
_FALLBACK = r"\almanactext"
_FALLBACK_DEFINITION = rf"""% Text in other scripts is set as code points. With XeLaTeX or LuaLaTeX
% and a font that has it, put \newcommand{{{_FALLBACK}}}[2]{{#2}} in the preamble.
\providecommand{{{_FALLBACK}}}[2]{{\texttt{{#1}}}}
"""


def escape(text: str) -> str:
    """Escape text so that LaTeX shows it literally, and let it break inside very long words."""
    word_character = f"[!-~{SPACE}]"
    # Every second part is a full-length stretch of a long word, which a break may follow.
    parts = re.split(f"({word_character}{{{_WORD_CHARS}}})(?={word_character})", visible(text))
    return "".join(
        _escape_part(part) + (r"\allowbreak{}" if index % 2 else "")
        for index, part in enumerate(parts)
    )


def table(grid: Grid, below: str = "") -> str:
    """Write a grid as one `tabular` for each page. `below` is LaTeX to put after the last."""

    def line(row: Sequence[str]) -> str:
        cells = (
            re.sub(r"^-(?=\d)", "$-$", escape(cell)) if numeric else escape(cell)
            for cell, numeric in zip(row, grid.numeric, strict=True)
        )
        return " & ".join(cells) + " \\\\\n"

    columns = zip(grid.numeric, _column_widths(grid), strict=True)
    layout = "".join(_column_type(numeric, chars) for numeric, chars in columns)
    top = f"\\begin{{tabular}}{{{layout}}}\n\\toprule\n{line(grid.header)}\\midrule\n"
    bottom = "\\bottomrule\n\\end{tabular}\n"
    pages = (top + "".join(map(line, rows)) + bottom for rows in _split_into_pages(grid.rows))
    text = "\n\\medskip\n".join(pages) + below
    return _FALLBACK_DEFINITION + text if _FALLBACK + "{" in text else text


def width(grid: Grid) -> int:
    """Estimate the typeset table's width in characters."""
    return sum(min(chars, _WRAP_CHARS) + 2 for chars in _column_widths(grid))


def _escape_character(character: str) -> str | None:
    """Return the LaTeX for a character, or None if not every font encoding can typeset it."""
    if character in _ESCAPES or character.isascii():
        return _ESCAPES.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if not (letter.isascii() and letter.isalpha() and set(marks) <= _ACCENTS.keys()):
        return None
    if letter == "i" and not set(marks) <= _MARKS_BELOW:
        letter = r"\i"  # an accent above replaces the dot
    for mark in marks:
        letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
    return letter


def _escape_part(text: str) -> str:
    pieces = []
    for is_supported, group in itertools.groupby(text, lambda c: _escape_character(c) is not None):
        characters = "".join(group)
        if not is_supported:
            code_points = " ".join(f"U+{ord(character):04X}" for character in characters)
            pieces.append(f"{_FALLBACK}{{{code_points}}}{{{characters}}}")
            continue
        for previous, character in itertools.pairwise(" " + characters):
            if character == previous and character in "-',":
                pieces.append(r"\mbox{}")  # or -- and '' would become a dash and a quotation mark
            pieces.append(str(_escape_character(character)))
    return "".join(pieces)


def _typeset_length(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 if _escape_character(character) else len("U+0E44 ") for character in text)


def _column_widths(grid: Grid) -> list[int]:
    columns = zip(grid.header, *grid.rows, strict=True)
    return [max(map(_typeset_length, column)) for column in columns]


def _column_type(numeric: bool, chars: int) -> str:
    if numeric:
        return "r"
    return f"p{{{_WRAP_CHARS // 2}em}}" if chars > _WRAP_CHARS else "l"


def _split_into_pages(rows: Sequence[Sequence[str]]) -> list[list[Sequence[str]]]:
    """Split the rows, as a tabular can't cross a page and a longtable fails in two columns."""
    pages: list[list[Sequence[str]]] = [[]]
    used_lines = 0
    for row in rows:
        lines = max(1, *(math.ceil(_typeset_length(cell) / _WRAP_CHARS) for cell in row))
        if used_lines and used_lines + lines > _PAGE_LINES:
            pages.append([])
            used_lines = 0
        pages[-1].append(row)
        used_lines += lines
    return pages
