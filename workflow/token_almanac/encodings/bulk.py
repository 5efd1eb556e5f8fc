"""A faster engine, gigatoken, for very long texts on OpenAI's vocabularies.

tiktoken stays the reference. The two engines follow different versions of Unicode, so a text with
a character that they class differently is left to tiktoken.
"""

import tempfile
from pathlib import Path
from typing import Any

import gigatoken
import numpy as np

from token_almanac.encodings import rank_file

_SCHEMES = {"r50k_base": "gpt2", "p50k_base": "gpt2", "cl100k_base": "gpt4", "o200k_base": "o200k"}
# Inclusive ranges of the letters, marks and digits new or changed in Unicode 17. A test
# compares the engines on every other code point.
DISPUTED = (
    (0x0295, 0x0295),
    (0x088F, 0x088F),
    (0x0C5C, 0x0C5C),
    (0x0CDC, 0x0CDC),
    (0x1ACF, 0x1AEB),
    (0xA7CE, 0xA7CF),
    (0xA7D2, 0xA7D2),
    (0xA7D4, 0xA7D4),
    (0xA7F1, 0xA7F1),
    (0x10940, 0x10959),
    (0x10EC5, 0x10EC7),
    (0x10EFA, 0x10EFB),
    (0x11B60, 0x11B67),
    (0x11DB0, 0x11DE9),
    (0x16EA0, 0x16ED3),
    (0x16FF2, 0x16FF6),
    (0x187F8, 0x187FF),
    (0x18D09, 0x18D1E),
    (0x18D80, 0x18DF2),
    (0x1E6C0, 0x1E6FF),
    (0x2B73A, 0x2B73F),
    (0x2CEA2, 0x2CEAD),
    (0x323B0, 0x33479),
)
# The engine remembers every word that it has seen, so it is replaced after this many characters.
_LIFETIME = 100_000_000


class BulkCounter:
    def __init__(self, ranks: dict[bytes, int], pattern: str) -> None:
        # Numbered afresh, since the engine wants no gap in the ranks. Only their order counts.
        self._rank_file = rank_file.dump(sorted(ranks, key=ranks.__getitem__))
        self._scheme = _SCHEMES[pattern]
        self._engine: Any = None
        self._used = 0
        self._disputed = np.zeros(0x110000, dtype=bool)
        for first, last in DISPUTED:
            self._disputed[first : last + 1] = True

    def count(self, text: str) -> int | None:
        """The number of tokens, or None where the engine might differ from tiktoken."""
        if not text.isascii():
            points = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
            if self._disputed[points[points >= DISPUTED[0][0]]].any():
                return None
        if self._engine is None or self._used > _LIFETIME:
            self._engine, self._used = None, 0  # free the old one first
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "ranks.tiktoken")
                path.write_text(self._rank_file, encoding="ascii")
                self._engine = gigatoken.Tokenizer.from_tiktoken(path, self._scheme, {})
        self._used += len(text)
        return len(self._engine.encode(text))
