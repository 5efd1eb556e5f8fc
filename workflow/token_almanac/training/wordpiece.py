"""WordPiece: merge by a likelihood score. A piece that continues a word starts with ##.

The score as usually taught is count(ab) / (count(a) * count(b)), which favours rare pairs. The
gain weighs it by use: count(ab) * log(tokens * that ratio), or about how much the merge raises the
likelihood of the training text.
"""

import math
from collections.abc import Collection, Mapping

import numpy as np

from token_almanac.training.chain import Chain, Pair

Piece = tuple[bool, str]  # whether it continues a word, and its text
MAX_WORD = 100  # a longer word is unknown, as in BERT


def spell(piece: Piece) -> str:
    return "##" * piece[0] + piece[1]


class _Scores:
    """Every pair's score. A merge changes the score of each pair that shares a part with it."""

    def __init__(self, symbol_counts: list[int], size: int, by_gain: bool) -> None:
        self._by_gain = by_gain
        self.symbols = np.zeros(max(size, len(symbol_counts)) + 1)
        self.symbols[: len(symbol_counts)] = symbol_counts
        self._pairs: list[Pair] = []
        self._holding: dict[int, list[int]] = {}  # the slots of the pairs that hold a symbol
        self._scores = np.zeros(1024)
        self._counts = np.zeros(1024)
        self._parts = np.zeros((1024, 2), dtype=np.int64)
        self._slots: dict[Pair, int] = {}

    def set_count(self, pair: Pair, count: int) -> None:
        if pair not in self._slots:
            slot = self._slots[pair] = len(self._pairs)
            if slot == len(self._scores):
                self._scores = np.pad(self._scores, (0, slot))
                self._counts = np.pad(self._counts, (0, slot))
                self._parts = np.pad(self._parts, ((0, slot), (0, 0)))
            self._pairs.append(pair)
            self._parts[slot] = pair
            for symbol in pair:
                self._holding.setdefault(symbol, []).append(slot)
        self._counts[self._slots[pair]] = count

    def rescore(self, symbols: Collection[int]) -> None:
        slots = np.array([s for symbol in symbols for s in self._holding.get(symbol, ())], int)
        apart = self.symbols[self._parts[slots]].prod(axis=1)
        counts = self._counts[slots]
        ratios = np.maximum(counts, 1) / np.maximum(apart, 1)
        scores = counts * np.log(ratios) if self._by_gain else ratios
        self._scores[slots] = np.where(counts > 0, scores, -np.inf)

    def best(self, tokens: int) -> Pair | None:
        """Ties go to the pair that was met first."""
        if not (used := len(self._pairs)):
            return None
        scores = self._scores[:used]
        if self._by_gain:
            scores = scores + self._counts[:used] * math.log(tokens)
        slot = int(scores.argmax())
        return self._pairs[slot] if self._counts[slot] else None


def alphabet(words: Collection[str]) -> list[Piece]:
    return sorted({(at > 0, letter) for word in words for at, letter in enumerate(word)})


def train(words: Mapping[str, int], size: int, by_gain: bool = False) -> list[Piece]:
    """The alphabet, then the merged pieces in the order learned, up to `size` in all."""
    pieces = alphabet(words)
    ids = {piece: index for index, piece in enumerate(pieces)}
    spelled = [([ids[at > 0, c] for at, c in enumerate(word)], n) for word, n in words.items()]
    symbol_counts = [0] * len(pieces)
    for symbols, count in spelled:
        for symbol in symbols:
            symbol_counts[symbol] += count
    chain, scores = Chain(spelled), _Scores(symbol_counts, size, by_gain)
    for pair, count in chain.counts.items():
        scores.set_count(pair, count)
    scores.rescore(range(len(pieces)))
    while len(pieces) < size and (best := scores.best(chain.tokens)):
        (left, right), new, tokens = best, len(pieces), chain.tokens
        pieces.append((pieces[left][0], pieces[left][1] + pieces[right][1]))
        for first, second in chain.merge(best, new):
            # The new pair, and the old ones that lost these places to it.
            old = (right if first == new else first, left if second == new else second)
            for changed in ((first, second), old):
                scores.set_count(changed, chain.counts.get(changed, 0))
        scores.set_count(best, 0)
        scores.symbols[new] = merged = tokens - chain.tokens
        scores.symbols[left] -= merged
        scores.symbols[right] -= merged
        scores.rescore((left, right, new))
    return pieces


def encode(word: str, pieces: Collection[Piece]) -> list[Piece] | None:
    """Longest match first. None, for the unknown token, if any part of the word has no piece."""
    found: list[Piece] = []
    start = 0
    while start < len(word) <= MAX_WORD:
        ends = range(len(word), start, -1)
        end = next((end for end in ends if (start > 0, word[start:end]) in pieces), None)
        if end is None:
            return None
        found.append((start > 0, word[start:end]))
        start = end
    return found or None
