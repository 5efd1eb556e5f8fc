"""Count very long texts with gigatoken, which is faster than tiktoken, where it is installed.

tiktoken stays the reference. The two engines follow different versions of Unicode, so a text with
a character that they classify differently is left to tiktoken.
"""

import hashlib
import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np

from token_almanac.tokenization import rank_file
from token_almanac.tokenization.rank_file import PATTERNS

# gigatoken's name for each pattern.
SCHEMES = {
    PATTERNS["r50k_base"]: "gpt2",
    PATTERNS["cl100k_base"]: "gpt4",
    PATTERNS["o200k_base"]: "o200k",
    PATTERNS["qwen"]: "qwen2",
    PATTERNS["tekken"]: "nemotron",
}
# The engine rebuilds each token from a pair of earlier ones, and panics on a vocabulary where that
# fails, such as Llama 3's. So it gets only these, on which a test compares it with tiktoken for
# every token. The hashes are of the rank files, numbered from 0 without a gap.
TESTED = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": "r50k_base",
    "9971ae2e88560625a03fdd5f08e5da628475432c2841e1cfb7bcd08d2547e2c4": "p50k_base",
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": "cl100k_base",
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": "o200k_base",
    "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed": "llama4",
    "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186": "qwen",
    "64a081edb3cbb8639a4eea9a7135ab9a0467c50676c672b217ba655f4d50e127": "tekken",
}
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
# The engine remembers every word that it has seen, so it is replaced after this many bytes.
_MAX_BYTES_PER_ENGINE = 110_000_000


def counter_for(
    ranks: dict[bytes, int] | bytes, pattern: str, sha256: str = ""
) -> "BulkCounter | None":
    """Return a fast counter for these ranks, or None unless it is tested to agree with tiktoken."""
    if pattern not in SCHEMES:
        return None
    try:
        from gigatoken import Tokenizer
    except ImportError:
        return None
    if not isinstance(ranks, bytes) or sha256 not in TESTED:
        # Renumber the ranks, since the engine allows no gaps. Only their order affects a count.
        ranks = rank_file.parse_unchecked(ranks) if isinstance(ranks, bytes) else ranks
        ranks = rank_file.dump(sorted(ranks, key=ranks.__getitem__)).encode()
        sha256 = hashlib.sha256(ranks).hexdigest()
    name = TESTED.get(sha256)
    is_tested = name and pattern == PATTERNS["o200k_base" if name == "llama4" else name]
    return BulkCounter(Tokenizer, ranks, SCHEMES[pattern]) if is_tested else None


def _key(point: int) -> int:
    """Return a character's UTF-8, padded to four bytes, as a number that sorts as it does."""
    return int.from_bytes(chr(point).encode().ljust(4, b"\0"))


# The ranges' edges, sorted. A key is in a disputed range if it follows an odd number of edges.
_EDGES = np.array([_key(point) for low, high in DISPUTED for point in (low, high + 1)], np.uint32)
# Which pairs of bytes can start a disputed character. This rules out nearly all text cheaply.
_STARTS = np.zeros(1 << 16, bool)
for _low, _high in DISPUTED:
    _STARTS[_key(_low) >> 16 : (_key(_high) >> 16) + 1] = True


def _is_disputed(data: bytes) -> bool:
    """Return whether some UTF-8 contains a character in DISPUTED, without decoding it."""
    octets = np.frombuffer(data + b"\0\0\0", np.uint8)
    (leads,) = (octets >= int(_EDGES[0] >> 24)).nonzero()
    starts = octets.take(leads).astype(np.uint16) << 8 | octets[1:].take(leads)
    candidates = leads.compress(_STARTS.take(starts))
    # Read four bytes at each candidate. Bytes past a character's end can't carry it over an edge.
    keys = np.ndarray(len(data), ">u4", octets, strides=1)[candidates]
    return bool((_EDGES.searchsorted(keys, "right") & 1).any())


class BulkCounter:
    """Owns a gigatoken engine, which it loads on first use and replaces to bound its memory."""

    def __init__(self, engine_class: Any, data: bytes, scheme: str) -> None:
        self._engine_class = engine_class
        self._rank_file = data
        self._scheme = scheme
        self._engine: Any = None
        self._bytes_counted = 0
        self._lock = threading.Lock()  # the API's callers share one loaded tokenizer

    def count(self, data: bytes) -> int | None:
        """Count the tokens in some UTF-8. Return None if the engine might differ from tiktoken."""
        if not data.isascii() and _is_disputed(data):
            return None
        with self._lock:
            if self._engine is None or self._bytes_counted > _MAX_BYTES_PER_ENGINE:
                self._load_engine()
            self._bytes_counted += len(data)
            return len(self._engine.encode(data))

    def _load_engine(self) -> None:
        self._engine = None  # free the old one first
        self._bytes_counted = 0
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "ranks.tiktoken")
            path.write_bytes(self._rank_file)
            self._engine = self._engine_class.from_tiktoken(path, self._scheme, {})
