"""Train WordPiece, and encode words with it.

WordPiece merges pairs as BPE does, but picks them by a score instead of by their count. A piece
that continues a word is written with ##, so "hugs" starts as h ##u ##g ##s. There are two scores:

- The textbook ratio: count(ab) / (count(a) * count(b)). It favours rare pairs, so it compresses
  badly. Tutorials teach it, but it says nothing about BERT's vocabulary.
- The gain: count(ab) * log(tokens * ratio). This is about how much the merge raises the
  log-likelihood of the training text.

Encoding ignores the merges. It repeatedly takes the longest piece that matches. A character that no
piece matches is written as its bytes, where BERT would make the whole word an unknown token.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from token_almanac.training.pair_index import PairIndex, SymbolText

Piece = tuple[bool, str]  # whether it continues a word, and its text


def spell(piece: Piece) -> str:
    continues, text = piece
    return f"##{text}" if continues else text


def character_counts(words: Mapping[str, int]) -> Counter[Piece]:
    """Count the single characters. One that both starts and continues words appears twice."""
    words_by_count = defaultdict(list)
    for word, count in words.items():
        words_by_count[count].append(word)
    counts: Counter[Piece] = Counter()
    for count, group in words_by_count.items():
        first_letters = Counter(word[0] for word in group)
        later_letters = Counter("".join(word[1:] for word in group))
        for continues, letters in ((False, first_letters), (True, later_letters)):
            for letter, times in letters.items():
                counts[continues, letter] += times * count
    return counts


def _index_pairs(words: Mapping[str, int], alphabet: list[Piece]) -> PairIndex:
    """Spell the words in the alphabet. A character outside it separates its neighbours."""
    ids = {piece: number for number, piece in enumerate(alphabet)}
    runs, counts = [], []
    for word, count in words.items():
        symbols = [ids.get((at > 0, letter), -1) for at, letter in enumerate(word)]
        for is_known, run in groupby(symbols, (-1).__ne__):
            if is_known:
                runs.append(list(run))
                counts.append(count)
    return PairIndex(SymbolText.of(runs, counts))


def train(
    words: Mapping[str, int],
    size: int,
    by_gain: bool = False,
    alphabet: Collection[Piece] | None = None,
) -> list[Piece]:
    """Return the alphabet, then the merged pieces in the order learned, up to `size` in all.

    By default the alphabet has every character of the words.
    """
    pieces = sorted(character_counts(words) if alphabet is None else alphabet)
    if not pieces:
        return []
    index = _index_pairs(words, pieces)
    symbol_counts = np.zeros(max(size, len(pieces)))
    for symbol, count in index.symbol_counts().items():
        symbol_counts[symbol] = count

    scores = _PairScores(index, symbol_counts, by_gain)
    scores.add_new_pairs()
    scores.rescore(range(len(pieces)))
    while len(pieces) < size and (slot := scores.best()):
        (left, right), new_id = index.pair(slot), len(pieces)
        (continues, left_text), (_, right_text) = pieces[left], pieces[right]
        pieces.append((continues, left_text + right_text))
        (merged,) = index.merge([slot], [new_id])
        symbol_counts[new_id] = merged
        symbol_counts[left] -= merged
        symbol_counts[right] -= merged
        scores.add_new_pairs(new_id)
        scores.rescore((left, right, new_id))
    return pieces


class _PairScores:
    """Every pair's score. A merge changes the score of each pair that shares a symbol with it.

    Each pair has a row, in order of first appearance, and a tie goes to the first row.
    """

    def __init__(self, index: PairIndex, symbol_counts: NDArray[np.float64], by_gain: bool) -> None:
        """The caller keeps `symbol_counts` up to date."""
        self._index = index
        self._symbol_counts = symbol_counts
        self._by_gain = by_gain
        self._rows_by_symbol: dict[int, array[int]] = defaultdict(lambda: array("q"))
        self._slots = np.zeros(len(index.counts), np.int64)
        self._scores, self._counts = np.zeros((2, len(index.counts)))
        self._scores[0] = -np.inf  # the row of slot 0, which means "no pair"
        self._rows = 1

    def add_new_pairs(self, new_id: int | None = None) -> None:
        """Give rows to the index's new pairs, in text order, with those ending in `new_id` last."""
        index = self._index
        new_pairs = sorted(
            (right == new_id, index.original_first_position(slot), slot, left, right)
            for slot, (left, right) in enumerate(index.pairs_from(self._rows), self._rows)
        )
        for row, (_, _, slot, left, right) in enumerate(new_pairs, self._rows):
            self._slots[row] = slot
            self._rows_by_symbol[left].append(row)
            self._rows_by_symbol[right].append(row)
        self._rows = index.slots

    def rescore(self, symbols: Iterable[int]) -> None:
        """Recompute the score of every pair that contains one of these symbols."""
        rows = np.frombuffer(b"".join(self._rows_by_symbol[symbol] for symbol in symbols), np.int64)
        slots = self._slots[rows]
        left_counts = self._symbol_counts.take(self._index.left[slots])
        right_counts = self._symbol_counts.take(self._index.right[slots])
        self._counts[rows] = counts = self._index.counts[slots].astype(float)
        ratios = np.maximum(counts, 1) / np.maximum(left_counts * right_counts, 1)
        scores = counts * np.log(ratios) if self._by_gain else ratios
        scores[counts == 0] = -np.inf
        self._scores[rows] = scores

    def best(self) -> int | None:
        """Return the slot of the pair with the highest score, or None if no pair is left."""
        scores = self._scores[: self._rows]
        if self._by_gain:  # this term changes for every pair with every merge, so it isn't stored
            scores = scores + self._counts[: self._rows] * math.log(self._index.tokens)
        return int(self._slots[scores.argmax()]) or None


class Encoder:
    """Splits words into pieces, taking the longest match first."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        # Every prefix of a piece, and whether it is a piece itself. The first dict is for pieces
        # that start a word, and the second for those that continue one.
        self._prefixes: tuple[dict[str, bool], dict[str, bool]] = ({}, {})
        for continues, text in pieces:
            prefixes = self._prefixes[continues]
            for end in range(1, len(text)):
                prefixes.setdefault(text[:end], False)
            prefixes[text] = True

    def split(self, word: str) -> Iterator[Piece | int]:
        """Yield a word's tokens: its pieces, and the bytes of each character that has none."""
        start = 0
        while start < len(word):
            prefixes, longest = self._prefixes[start > 0], 0
            for end in range(start + 1, len(word) + 1):
                is_piece = prefixes.get(word[start:end])
                if is_piece is None:
                    break
                if is_piece:
                    longest = end
            if longest:
                yield start > 0, word[start:longest]
            else:
                yield from word[start].encode()
            start = longest or start + 1

    def count(self, word: str) -> int:
        return len(list(self.split(word)))
