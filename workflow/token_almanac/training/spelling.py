"""A text as the trainer takes it: the symbols of its distinct words, and how often each occurs."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from token_almanac.core.errors import UserError

Ints = NDArray[np.signedinteger]
NONE = -1  # the symbol between two words, and of a place that was merged away
MAX_SYMBOLS = 50_000_000


def _check_size(symbols: int) -> None:
    if symbols > MAX_SYMBOLS:
        raise UserError(
            f"the distinct words pass the limit of {MAX_SYMBOLS:,} symbols. Use less text."
        )


@dataclass(frozen=True)
class Spelled:
    symbols: Ints  # word after word, each followed by NONE
    occurrences: Ints  # of each word

    @classmethod
    def of(cls, words: Iterable[Sequence[int]], occurrences: Iterable[int]) -> Self:
        ended = itertools.chain.from_iterable((*word, NONE) for word in words)
        symbols = np.fromiter(itertools.islice(ended, MAX_SYMBOLS + 1), np.int32)
        _check_size(len(symbols))
        return cls(symbols, np.fromiter(occurrences, np.int64))

    @classmethod
    def in_bytes(cls, words: Mapping[str, int]) -> Self:
        data = b"\xff".join([*map(str.encode, words), b""])  # UTF-8 never has this byte
        _check_size(len(data))
        symbols = np.frombuffer(data, np.uint8).astype(np.int32)
        symbols[symbols == 0xFF] = NONE
        return cls(symbols, np.fromiter(words.values(), np.int64))

    @property
    def _spans(self) -> Ints:
        """Each word's length, with the NONE that ends it."""
        spans: Ints = np.diff((self.symbols == NONE).nonzero()[0], prepend=-1)
        return spans

    @property
    def tokens(self) -> int:
        return int((self._spans - 1) @ self.occurrences)

    @staticmethod
    def end_to_end(texts: Sequence["Spelled"]) -> tuple[Ints, Ints, Ints]:
        """For each place, after one NONE: its symbol, its word's occurrences, its text's number."""
        _check_size(sum(len(text.symbols) for text in texts))
        symbols = np.concatenate([[NONE], *(text.symbols for text in texts)], dtype=np.int32)
        weights = np.concatenate([[0], *(text.occurrences.repeat(text._spans) for text in texts)])
        sizes = [1, *(len(text.symbols) for text in texts)]
        return symbols, weights, np.array([0, *range(len(texts))], np.int32).repeat(sizes)
