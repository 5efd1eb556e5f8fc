"""Escape text for LaTeX, so that it is shown literally with any engine and font encoding."""

import functools
import itertools
import re
import unicodedata

from token_almanac.report.export.grid import SPACE, visible

_WORD_CHARS = 20  # a longer word may be broken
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
    "‡": r"{\ddag}",
    "§": r"{\S}",
    "¶": r"{\P}",
    "◊": r"$\diamond$",
    "○": r"$\circ$",
    "●": r"$\bullet$",
    "©": r"{\copyright}",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "↵": r"$\hookleftarrow$",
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


def with_definitions(latex: str) -> str:
    """Put in front of some LaTeX the definition of the macro that `escape` may have used."""
    return _FALLBACK_DEFINITION + latex if _FALLBACK + "{" in latex else latex


@functools.lru_cache(maxsize=10_000)  # a table is measured once for each layout
def width_of(text: str) -> float:
    """Estimate a text's width in ems, erring on the wide side."""
    return sum(map(_character_width, visible(text)))


@functools.cache
def _character_width(character: str) -> float:
    if _escape_character(character) is None:
        return 0.53 * len(f"U+{ord(character):04X} ")
    if character in " .,:;!'|()[]ijlft-·":
        return 0.39
    if character in "bdhnpqu":
        return 0.56
    if character == "…":
        return 1.45
    if character in "mwMW%@&#—→":
        return 1.03
    return 0.79 if character.isupper() or character in "+=<>×✕÷−±≈≤≥" else 0.53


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
