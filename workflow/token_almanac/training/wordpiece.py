"""WordPiece: merge by a likelihood score. A piece that continues a word starts with ##.

The score as usually taught is count(ab) / (count(a) * count(b)), which favours rare pairs. The
gain weighs it by use: count(ab) * log(tokens * that ratio), or about how much the merge raises the
likelihood of the training text.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from token_almanac.training.pairs import Chain, Spelled

Piece = tuple[bool, str]  # whether it continues a word, and its text
MAX_WORD = 100  # a longer word is unknown, as in BERT


def spell(piece: Piece) -> str:
    return "##" * piece[0] + piece[1]


class _Scores:
    """Every pair's score. A merge changes the score of each pair that shares a part with it.

    The pairs have rows in the order met, and a tie goes to the first.
    """

    def __init__(self, chain: Chain, standing: NDArray[np.float64], by_gain: bool) -> None:
        """`standing` is how often each symbol stands in the text. The caller keeps it true."""
        self._chain, self._standing, self._by_gain = chain, standing, by_gain
        self._holding: dict[int, array[int]] = defaultdict(lambda: array("q"))  # a symbol's rows
        self._slots = np.zeros(len(chain.counts), np.int64)
        self._scores, self._counts = np.zeros((2, len(chain.counts)))
        self._scores[0] = -np.inf  # the row of slot 0, which stands for no pair
        self._rows = 1

    def meet_new_pairs(self, new: int | None = None) -> None:
        """In text order, but those that end in the symbol `new` come last."""
        chain = self._chain
        pairs = enumerate(chain.pairs(self._rows), self._rows)
        met = sorted(
            (right == new, chain.first_listed(s), s, left, right) for s, (left, right) in pairs
        )
        for row, (_, _, slot, left, right) in enumerate(met, self._rows):
            self._slots[row] = slot
            self._holding[left].append(row)
            self._holding[right].append(row)
        self._rows = chain.slots

    def rescore(self, symbols: Iterable[int]) -> None:
        rows = np.frombuffer(b"".join(self._holding[symbol] for symbol in symbols), np.int64)
        chain, slots = self._chain, self._slots[rows]
        apart = self._standing.take(chain.left[slots]) * self._standing.take(chain.right[slots])
        self._counts[rows] = counts = chain.counts[slots].astype(float)
        ratios = np.maximum(counts, 1) / np.maximum(apart, 1)
        scores = counts * np.log(ratios) if self._by_gain else ratios
        scores[counts == 0] = -np.inf
        self._scores[rows] = scores

    def best(self) -> int | None:
        """The slot of the pair with the highest score."""
        scores = self._scores[: self._rows]
        if self._by_gain:
            scores = scores + self._counts[: self._rows] * math.log(self._chain.tokens)
        return int(self._slots[scores.argmax()]) or None


def alphabet(words: Collection[str]) -> list[Piece]:
    return sorted({(at > 0, letter) for word in words for at, letter in enumerate(word)})


def train(words: Mapping[str, int], size: int, by_gain: bool = False) -> list[Piece]:
    """The alphabet, then the merged pieces in the order learned, up to `size` in all."""
    pieces = alphabet(words)
    ids = {piece: index for index, piece in enumerate(pieces)}
    spelled = [[ids[at > 0, c] for at, c in enumerate(word)] for word in words]
    standing = np.zeros(max(size, len(pieces)))
    for symbols, count in zip(spelled, words.values(), strict=True):
        for symbol in symbols:
            standing[symbol] += count
    chain = Chain(Spelled.of(spelled, words.values()))
    scores = _Scores(chain, standing, by_gain)
    scores.meet_new_pairs()
    scores.rescore(range(len(pieces)))
    while len(pieces) < size and (slot := scores.best()):
        (left, right), new = chain.pair(slot), len(pieces)
        pieces.append((pieces[left][0], pieces[left][1] + pieces[right][1]))
        (merged,) = chain.merge([slot], [new])
        standing[new] = merged
        standing[left] -= merged
        standing[right] -= merged
        scores.meet_new_pairs(new)
        scores.rescore((left, right, new))
    return pieces


class Encoder:
    """Longest match first."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        # For first and for continuing pieces: every start of one, and whether it is a piece too.
        self._starts: tuple[dict[str, bool], dict[str, bool]] = ({}, {})
        for continues, text in pieces:
            starts = self._starts[continues]
            for end in range(1, len(text)):
                starts.setdefault(text[:end], False)
            starts[text] = True

    def ends(self, word: str) -> list[int]:
        """Where each piece ends. Empty, for the unknown token, if a part has no piece."""
        ends: list[int] = []
        start = 0
        while start < len(word) <= MAX_WORD:
            starts, longest = self._starts[start > 0], 0
            for end in range(start + 1, len(word) + 1):
                whole = starts.get(word[start:end])
                if whole is None:
                    break
                if whole:
                    longest = end
            if not longest:
                return []
            ends.append(start := longest)
        return ends


def encode(word: str, pieces: Collection[Piece]) -> list[Piece] | None:
    """One word's pieces. None, for the unknown token, if any part of it has no piece."""
    spans = pairwise([0, *Encoder(pieces).ends(word)])
    return [(start > 0, word[start:end]) for start, end in spans] or None
