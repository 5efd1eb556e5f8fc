"""What can be read from a vocabulary's list of tokens: scripts, and overlap with another."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xxhash
from fontTools import unicodedata as ucd
from numpy.typing import NDArray

from token_almanac.languages.identity import script_of

Tokens = Mapping[int, bytes]  # the ordinary tokens, by id
PARTIAL, DIGITS, WHITESPACE, SYMBOLS = NO_SCRIPT = (
    "Partial characters",
    "Digits",
    "Whitespace",
    "Punctuation and symbols",
)


def text_of(token: bytes) -> str | None:
    """None for a token that holds part of a character."""
    try:
        return token.decode()
    except UnicodeDecodeError:
        return None


class _StandIns(dict[int, str]):
    """For `str.translate`: one character for all of a script, so that most tokens look alike."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, point: int) -> str:
        character = chr(point)
        script = ucd.script(character)
        if script in ("Zyyy", "Zinh", "Zzzz"):
            self[point] = "0" if character in "0123456789" else " " if character.isspace() else "."
        else:
            self[point] = self._first.setdefault(script, character)
        return self[point]


_STAND_INS = _StandIns()


@functools.lru_cache(maxsize=1 << 14)
def _class_of(stand_ins: str) -> str:
    if (script := script_of(stand_ins)) != "Common":
        return script
    return DIGITS if "0" in stand_ins else SYMBOLS if "." in stand_ins else WHITESPACE


def script_of_token(token: bytes) -> str:
    """The script of most of its letters, named as a text's is, or else one of NO_SCRIPT."""
    if token.lstrip().isalpha():  # ASCII letters, as most are
        return "Latin"
    text = text_of(token)
    return PARTIAL if text is None else _class_of(text.translate(_STAND_INS))


@dataclass(frozen=True)
class Fingerprint:
    """A vocabulary as sorted 64-bit hashes, so that two are compared without loading either."""

    spellings: NDArray[np.uint64]
    placed: NDArray[np.uint64]  # of each spelling together with its id
    ordered: NDArray[np.uint64]  # of each spelling together with that of the next id


def _distinct(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    rising = np.sort(hashes)
    first: NDArray[np.bool_] = np.append(True, rising[1:] != rising[:-1])[: len(rising)]
    return rising[first]


def fingerprint(tokens: Tokens) -> Fingerprint:
    hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, tokens.values()), dtype=np.uint64)
    ids = np.fromiter(tokens, dtype=np.uint64)
    by_id = hashes[np.argsort(ids)]
    neighbours = 3 * by_id[:-1] + by_id[1:]  # the factor tells "a, b" from "b, a"
    # Byte fallback spells a few tokens twice.
    return Fingerprint(_distinct(hashes), np.sort(hashes ^ ids), _distinct(neighbours))


def in_common(one: NDArray[np.uint64], other: NDArray[np.uint64]) -> int:
    return int((np.searchsorted(one, other, "right") > np.searchsorted(one, other)).sum())
