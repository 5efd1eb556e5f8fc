"""Short excerpts, for a run to quote."""

import re

CHARS = 400
LINES = 10


def excerpt(text: str) -> str:
    """The start of a text, up to the end of a line where there is one."""
    text = "\n".join(text[: CHARS + 1].split("\n")[:LINES])
    if len(text) <= CHARS:
        return text
    end = text.rfind("\n", CHARS // 2, CHARS)
    return text[: end if end > 0 else CHARS]


def excerpt_of_document(text: str) -> str:
    """From a line near the middle, since a file's start is mostly its licence and imports."""
    if len(text) <= 4 * CHARS:
        return excerpt(text)
    middle = len(text) // 2
    nearby = text[middle : middle + 20 * CHARS]
    # Of the paragraphs that start there, the first of the least indented.
    start = min(re.finditer(r"\n\n([ \t]*)\w", nearby), key=lambda m: len(m[1]), default=None)
    return excerpt(text[middle + (start.start(1) if start else 0) :])


def choose_units(reference: dict[str, str], texts: dict[str, dict[str, str]]) -> dict[str, str]:
    """For each language, the first unit of a readable length that it has."""
    order = sorted(reference, key=lambda unit: not 80 <= len(reference[unit]) <= CHARS)
    chosen = {}
    for language, units in texts.items():
        short = (u for u in order if u in units and len(units[u]) + len(reference[u]) <= 8 * CHARS)
        if unit := next(short, None):
            chosen[language] = unit
    return chosen
