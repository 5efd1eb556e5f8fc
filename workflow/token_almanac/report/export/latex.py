"""Tables as LaTeX that needs only booktabs, with any engine and font encoding."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence

from token_almanac.report.export.grid import SPACE, Grid, visible

LINE_CHARS = 75  # about what a line of an article holds
_WRAP_CHARS = 40  # a column with a longer cell is set as paragraphs
_WORD_CHARS = 20  # a longer word may be broken
_PAGE_LINES = 40
_SIGNS = {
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
    "✕": r"$\otimes$",  # unlike the sign for "times"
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
# The combining marks that every font encoding can set.
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdc", strict=True))
_OTHER = r"\almanactext"
_OTHER_DEFINED = rf"""% Text in other scripts is set as code points. With XeLaTeX or LuaLaTeX
% and a font that has it, put \newcommand{{{_OTHER}}}[2]{{#2}} in the preamble.
\providecommand{{{_OTHER}}}[2]{{\texttt{{#1}}}}
"""


def _character(character: str) -> str | None:
    if character in _SIGNS or character.isascii():
        return _SIGNS.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if not (letter.isascii() and letter.isalpha() and set(marks) <= _ACCENTS.keys()):
        return None
    if letter == "i" and not {"\u0323", "\u0327"} >= set(marks):
        letter = r"\i"  # an accent above takes the dot's place
    for mark in marks:
        letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
    return letter


def _stretch(text: str) -> Iterator[str]:
    for known, group in itertools.groupby(text, lambda c: _character(c) is not None):
        run = "".join(group)
        if known:
            # An empty box keeps -- and '' from turning into a dash and a quotation mark.
            yield "".join(
                (r"\mbox{}" if c == before and c in "-'," else "") + str(_character(c))
                for before, c in zip(" " + run, run, strict=False)
            )
        else:
            points = " ".join(f"U+{ord(character):04X}" for character in run)
            yield f"{_OTHER}{{{points}}}{{{run}}}"


def escape(text: str) -> str:
    parts = re.split(rf"([!-~{SPACE}]{{{_WORD_CHARS}}})(?=[!-~{SPACE}])", visible(text))
    return "".join(
        "".join(_stretch(part)) + (r"\allowbreak{}" if index % 2 else "")
        for index, part in enumerate(parts)
    )


def _length(text: str) -> int:
    """In characters as set, where one that is given as a code point takes seven."""
    return len(text) if text.isascii() else sum(1 if _character(c) else 7 for c in text)


def _widths(grid: Grid) -> list[int]:
    return [max(map(_length, column)) for column in zip(grid.header, *grid.rows, strict=True)]


def width(grid: Grid) -> int:
    """About how many characters wide the table is set."""
    return sum(min(chars, _WRAP_CHARS) + 2 for chars in _widths(grid))


def _pages(rows: Sequence[Sequence[str]]) -> list[list[Sequence[str]]]:
    """A tabular can't cross a page, and a longtable can't stand in two columns."""
    pages: list[list[Sequence[str]]] = [[]]
    used = 0
    for row in rows:
        lines = max(1, *(math.ceil(_length(cell) / _WRAP_CHARS) for cell in row))
        if used and used + lines > _PAGE_LINES:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def table(grid: Grid, below: str = "") -> str:
    """`below` is LaTeX to set after it."""

    def line(row: Sequence[str]) -> str:
        cells = (
            re.sub(r"^-(?=\d)", "$-$", escape(cell)) if numeric else escape(cell)
            for cell, numeric in zip(row, grid.numeric, strict=True)
        )
        return " & ".join(cells) + " \\\\\n"

    layout = "".join(
        "r" if numeric else f"p{{{_WRAP_CHARS // 2}em}}" if chars > _WRAP_CHARS else "l"
        for numeric, chars in zip(grid.numeric, _widths(grid), strict=True)
    )
    top = f"\\begin{{tabular}}{{{layout}}}\n\\toprule\n{line(grid.header)}\\midrule\n"
    text = "\n\\medskip\n".join(
        f"{top}{''.join(map(line, rows))}\\bottomrule\n\\end{{tabular}}\n"
        for rows in _pages(grid.rows)
    )
    text += below
    return _OTHER_DEFINED + text if _OTHER + "{" in text else text
