"""Classify a vocabulary's tokens by script, and hash them to compare vocabularies."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xxhash
from fontTools import unicodedata as ucd
from numpy.typing import NDArray

from token_almanac.languages.identity import script_of

Tokens = Mapping[int, bytes]  # the ordinary tokens, by id
# The classes of the tokens that have no letters.
PARTIAL = "Partial characters"
DIGITS = "Digits"
WHITESPACE = "Whitespace"
SYMBOLS = "Punctuation and symbols"
NO_SCRIPT = (PARTIAL, DIGITS, WHITESPACE, SYMBOLS)


def text_of(token: bytes) -> str | None:
    """Decode a token, or return None if it holds only part of a character."""
    try:
        return token.decode()
    except UnicodeDecodeError:
        return None


class _Placeholders(dict[int, str]):
    """A `str.translate` table that maps all characters of a script to one of them.

    Most tokens then translate to the same few strings, so their classes can be cached.
    """

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, point: int) -> str:
        character = chr(point)
        script = ucd.script(character)
        if script in ("Zyyy", "Zinh", "Zzzz"):  # common, inherited or unknown
            self[point] = "0" if character in "0123456789" else " " if character.isspace() else "."
        else:
            self[point] = self._first.setdefault(script, character)
        return self[point]


_PLACEHOLDERS = _Placeholders()


@functools.lru_cache(maxsize=1 << 14)
def _class_of(placeholders: str) -> str:
    if (script := script_of(placeholders)) != "Common":
        return script
    return DIGITS if "0" in placeholders else SYMBOLS if "." in placeholders else WHITESPACE


def script_of_token(token: bytes) -> str:
    """Return the script of most of a token's letters, or one of NO_SCRIPT if it has none."""
    if token.lstrip().isalpha():  # a shortcut for ASCII letters, which most tokens are
        return "Latin"
    text = text_of(token)
    return PARTIAL if text is None else _class_of(text.translate(_PLACEHOLDERS))


@dataclass(frozen=True)
class Fingerprint:
    """A vocabulary as sorted 64-bit hashes, so that two can be compared without loading either."""

    spellings: NDArray[np.uint64]  # of each token's bytes
    with_id: NDArray[np.uint64]  # of its bytes together with its id
    with_next: NDArray[np.uint64]  # of its bytes together with those of the next id


def _distinct(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    ascending = np.sort(hashes)
    first: NDArray[np.bool_] = np.append(True, ascending[1:] != ascending[:-1])[: len(ascending)]
    return ascending[first]


def fingerprint(tokens: Tokens) -> Fingerprint:
    hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, tokens.values()), dtype=np.uint64)
    ids = np.fromiter(tokens, dtype=np.uint64)
    by_id = hashes[np.argsort(ids)]
    neighbours = 3 * by_id[:-1] + by_id[1:]  # the factor tells "a, b" from "b, a"
    # Byte fallback gives a few spellings two ids, so duplicates are dropped.
    return Fingerprint(_distinct(hashes), np.sort(hashes ^ ids), _distinct(neighbours))


def count_shared(one: NDArray[np.uint64], other: NDArray[np.uint64]) -> int:
    """Count the hashes of `other` that are also in the sorted array `one`."""
    return int((np.searchsorted(one, other, "right") > np.searchsorted(one, other)).sum())
