"""Short excerpts, and where each tokenizer cuts them."""

import re
import string
from collections.abc import Iterable, Sequence

from token_almanac.encodings.base import Piece
from token_almanac.studies.counts import Counted
from token_almanac.tables.schema import Row, Tables

CHARS = 400
LINES = 10
_LENGTHS = string.ascii_lowercase + string.ascii_uppercase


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


def pack(pieces: Sequence[Piece]) -> str:
    """A letter for each piece's length in characters, then its number of tokens if not one."""
    return "".join(
        (_LENGTHS[size - 1] if 0 < (size := len(piece.text)) <= len(_LENGTHS) else f"({size})")
        + (str(len(piece.ids)) if len(piece.ids) > 1 else "")
        for piece in pieces
    )


def tabulate(kind: str, counted: Counted, texts: Iterable[Row]) -> Tables:
    """`texts` are the rows of the text set, in order."""
    samples, cuts = [], []
    for row, text in zip(counted.rows, texts, strict=True):
        if row["sample"]:
            name = row.get("language") or row.get("name") or counted.name
            where = {"kind": row.get("kind", kind), "source": counted.name, "name": name}
            where["unit"] = row.get("unit", "")
            samples.append(where | {"text": text["text"]})
            for tokenizer, counts in counted.counts.items():
                found = {c: counts.of(c, [row])[0] for c in ("tokens", "cuts", "decoded")}
                if found["cuts"] is not None:
                    cuts.append(where | found | {"tokenizer": tokenizer})
    return {"samples": samples, "cuts": cuts}
