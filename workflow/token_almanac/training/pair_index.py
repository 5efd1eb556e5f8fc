"""Keep the count and the positions of every adjacent pair up to date while pairs are merged.

This is what makes training fast. A merge visits only the positions where its pair occurs, and
corrects the counts of the neighbouring pairs, so the text is never counted again. Each line of
numpy works on all of those positions at once.

The distinct words are laid end to end, with a GAP around each. A *symbol* is a token's id, and a
*position* is an index into this array. A position's *weight* is how often its word occurs. For
"low" twice and "lot" once:

    position   0   1   2   3   4   5   6   7   8
    symbol     -   l   o   w   -   l   o   t   -
    weight         2   2   2       1   1   1

Each distinct pair has a *slot*, which is its row in the arrays `left`, `right` and `counts`:

    slot   pair    count   positions
    1      l o     3       1, 5
    2      o t     1       6
    3      o w     2       2

Merging slot 1 puts "lo" at positions 1 and 5, and unlinks positions 2 and 6. All three counts
fall to 0, and the pairs "lo t" and "lo w" get slots 4 and 5.

A pair first appears when the newer of its two symbols is made. So it gets its slot and all of its
positions at that moment, and from then on its count can only fall.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from token_almanac.core.errors import UserError

Ints = NDArray[np.signedinteger]
Pair = tuple[int, int]

GAP = -1  # the symbol between two words, and at a position that was merged away
MAX_SYMBOLS = 700_000_000  # three times this must fit in an int32
_FIRST_PAIRS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class SymbolText:
    """A text as the trainer takes it: the symbols of its distinct words, and each word's count."""

    symbols: Ints  # word after word, each followed by GAP
    word_counts: Ints

    @classmethod
    def of(cls, words: Iterable[Sequence[int]], word_counts: Iterable[int]) -> Self:
        with_gaps = itertools.chain.from_iterable((*word, GAP) for word in words)
        symbols = np.fromiter(itertools.islice(with_gaps, MAX_SYMBOLS + 1), np.int32)
        check_size(len(symbols))
        return cls(symbols, np.fromiter(word_counts, np.int64))

    @classmethod
    def from_utf8(cls, words: Mapping[str, int]) -> Self:
        """Use each word's bytes as its symbols. This is much faster than `of`."""
        data = b"\xff".join([*map(str.encode, words), b""])  # UTF-8 never contains this byte
        check_size(len(data))
        symbols = np.frombuffer(data, np.uint8).astype(np.int32)
        symbols[symbols == 0xFF] = GAP
        return cls(symbols, np.fromiter(words.values(), np.int64))

    def weights(self) -> Ints:
        """Return, for each position, how often its word occurs."""
        fits_int32 = self.word_counts.max(initial=0) <= np.iinfo(np.int32).max
        counts = self.word_counts.astype(np.int32) if fits_int32 else self.word_counts
        return counts.repeat(self._lengths_with_gap())

    def count_tokens(self) -> int:
        return int((self._lengths_with_gap() - 1) @ self.word_counts)

    def _lengths_with_gap(self) -> Ints:
        lengths: Ints = np.diff((self.symbols == GAP).nonzero()[0], prepend=-1)
        return lengths


class PairIndex:
    """The words of one or more texts as a linked list, with every pair's count and positions.

    Several texts share their merges but are counted separately: a pair has one slot in each text.
    """

    def __init__(self, *texts: SymbolText) -> None:
        sizes = [len(text.symbols) for text in texts]
        check_size(sum(sizes))
        self.tokens_by_text = [text.count_tokens() for text in texts]

        # By position. Position 0 is a GAP, so that the first word has one before it too.
        self._symbols = np.concatenate([[GAP], *(text.symbols for text in texts)], dtype=np.int32)
        self._weights = np.concatenate([np.zeros(1, np.int32), *(text.weights() for text in texts)])
        size = len(self._symbols)
        self._text_at = np.zeros(size, np.int32)  # zeros take no memory until they are written
        if len(texts) > 1:
            self._text_at[1:] = np.arange(len(texts), dtype=np.int32).repeat(sizes)
        self._before = np.arange(-1, size - 1, dtype=np.int32)
        self._after = np.arange(1, size + 1, dtype=np.int32)
        self._slot_at = np.zeros(size, np.int32)  # the slot of the pair that starts there
        self._symbol_limit = int(self._symbols.max()) + 1  # every symbol is below this

        # By slot. Each merged position is removed and starts at most two pairs, which bounds them.
        capacity = 3 * size
        self.left = np.zeros(capacity, np.int32)
        self.right = np.zeros(capacity, np.int32)
        self.text = np.zeros(capacity, np.int32)
        self.counts = np.zeros(capacity, np.int64)
        self.slots = 1  # how many are in use. Slot 0 means "no pair"
        # Slot s lists _positions[_starts[s]:_starts[s + 1]], in text order. A position stays
        # listed after the pair has gone from it, so check it against _slot_at.
        self._positions = np.zeros(capacity, np.int32)
        self._starts = np.zeros(capacity + 1, np.int32)

        # Filled only when `slots_of` is called, which plain training never does.
        self._slots_by_pair: dict[Pair, list[int]] = defaultdict(list)
        self._slots_looked_up = 1

        self._add_first_pairs()

    def _add_first_pairs(self) -> None:
        """Index the pairs of the unmerged text, in groups by their left symbol to save memory."""
        symbols = self._symbols
        groups = min(1 + len(symbols) // _FIRST_PAIRS_AT_ONCE, 32)
        # A sample of the symbols shows how to make groups of about the same size.
        sample = np.sort(symbols[:: 1 + len(symbols) // 10_000])
        starts = {max(0, sample.item(len(sample) * group // groups)) for group in range(groups)}
        for low, high in itertools.pairwise(sorted({0, *starts, self._symbol_limit})):
            (positions,) = ((symbols >= low) & (symbols < high)).nonzero()
            self._add_pairs(positions, symbols.take(positions), symbols.take(positions + 1))

    def merge(self, slots: Sequence[int], new_ids: Sequence[int]) -> list[int]:
        """Replace each slot's pair with its new symbol. Return the tokens that each one saved.

        Every pair must still occur somewhere, and they must not overlap: see `MergeBatch`.
        """
        symbols, before, after = self._symbols, self._before, self._after
        self._symbol_limit = max(self._symbol_limit, max(new_ids) + 1)

        # Each occurrence reads "x left right y", and `positions` are those of `left`.
        positions, which_merge = self._occurrences(np.array(slots))
        weights = self._weights.take(positions)
        # bincount adds as floats, which hold whole numbers exactly up to 2**53.
        saved: list[int] = np.bincount(which_merge, weights).astype(int).tolist()
        for slot, tokens in zip(slots, saved, strict=True):
            self.tokens_by_text[self.text.item(slot)] -= tokens

        # Unlink `right`, so that `y` follows `left`.
        removed = after.take(positions)
        after[positions] = following = after.take(removed)
        before[following] = positions

        # Find each `x`. Blanking the merged positions first leaves out an `x` that is itself
        # being merged, which would otherwise be counted twice.
        symbols[positions] = symbols[removed] = GAP
        previous = before.take(positions)
        previous = previous[symbols.take(previous) != GAP]
        symbols[positions] = np.array(new_ids, np.int32).take(which_merge)

        # The pairs "x left", "left right" and "right y" each lose an occurrence.
        changed = np.concatenate((previous, positions))
        changed.sort()
        ended = np.concatenate((changed, removed))
        lost = self._weights.take(ended).astype(np.int64)
        np.subtract.at(self.counts, self._slot_at.take(ended), lost)
        self._slot_at[ended] = 0

        # The pairs "x new" and "new y" appear.
        self._add_pairs(changed, symbols.take(changed), symbols.take(after.take(changed)))
        return saved

    def _occurrences(self, slots: Ints) -> tuple[Ints, Ints]:
        """Return the positions to merge, and for each one its slot's index in `slots`."""
        listed = list(map(self._listed_positions, slots.tolist()))
        positions = np.concatenate(listed, dtype=np.intp)
        which_merge = np.arange(len(slots)).repeat(list(map(len, listed)))
        is_current = self._slot_at.take(positions) == slots.take(which_merge)
        positions, which_merge = positions[is_current], which_merge[is_current]
        if np.count_nonzero(self.left.take(slots) == self.right.take(slots)):
            # The pair "a a" occurs three times in "aaaa", but merging from left to right uses
            # only every other occurrence of such a run.
            number = np.arange(len(positions))
            continues_run = self._before.take(positions) == positions.take(number - 1)
            run_start = np.maximum.accumulate(np.where(continues_run, 0, number))
            is_used = (number - run_start) % 2 == 0
            positions, which_merge = positions[is_used], which_merge[is_used]
        return positions, which_merge

    def _add_pairs(self, positions: Ints, left: Ints, right: Ints) -> None:
        """Give slots to the new pairs that start at these positions, which must be in order."""
        is_pair = (left | right) >= 0  # neither symbol is a GAP
        positions = positions[is_pair]
        if not len(positions):
            return

        # Write each pair as one number and sort, so that equal pairs are next to each other.
        limit = np.int64(self._symbol_limit)
        keys = (left * limit + right)[is_pair]
        keys, positions = _sort_by_key(keys, positions, self._symbol_limit**2)

        # Each group of equal keys, within one text, becomes a slot.
        has_several_texts = len(self.tokens_by_text) > 1
        is_boundary = np.empty(len(positions) + 1, bool)
        is_boundary[0] = is_boundary[-1] = True
        is_boundary[1:-1] = keys[1:] != keys[:-1]
        if has_several_texts:
            texts = self._text_at.take(positions)
            is_boundary[1:-1] |= texts[1:] != texts[:-1]
        (boundaries,) = is_boundary.nonzero()
        group_starts = boundaries[:-1]
        group_sizes = boundaries[1:] - group_starts

        start = self.slots
        self.slots = stop = start + len(group_starts)
        self.left[start:stop], self.right[start:stop] = np.divmod(keys[group_starts], limit)
        if has_several_texts:
            self.text[start:stop] = texts[group_starts]
        weights = self._weights.take(positions)
        self.counts[start:stop] = np.add.reduceat(weights, group_starts, dtype=np.int64)
        self._slot_at[positions] = np.arange(start, stop, dtype=np.int32).repeat(group_sizes)
        already_listed = self._starts.item(start)
        self._positions[already_listed : already_listed + len(positions)] = positions
        self._starts[start : stop + 1] = boundaries + already_listed

    @property
    def tokens(self) -> int:
        """The tokens in all the texts, after the merges so far."""
        return sum(self.tokens_by_text)

    def symbol_counts(self) -> dict[int, int]:
        """Return how often each symbol occurs in the texts now."""
        is_symbol = self._symbols != GAP
        counts = np.bincount(self._symbols[is_symbol], self._weights[is_symbol]).astype(int)
        return {symbol: counts.item(symbol) for symbol in counts.nonzero()[0].tolist()}

    def pair(self, slot: int) -> Pair:
        return self.left.item(slot), self.right.item(slot)

    def count(self, slot: int) -> int:
        return self.counts.item(slot)

    def pair_sort_key(self, slot: int) -> int:
        """Return a number that sorts like the pair (left, right), and is faster to compare."""
        return self.left.item(slot) << 32 | self.right.item(slot)

    def pairs_from(self, first_slot: int) -> Iterable[Pair]:
        """Return the pairs of this slot and of all later ones."""
        used = slice(first_slot, self.slots)
        return zip(self.left[used].tolist(), self.right[used].tolist(), strict=True)

    def slots_of(self, pair: Pair) -> list[int]:
        """Return the pair's slot in each text where it still occurs."""
        if (first_new := self._slots_looked_up) < self.slots:
            for slot, new_pair in enumerate(self.pairs_from(first_new), first_new):
                self._slots_by_pair[new_pair].append(slot)
            self._slots_looked_up = self.slots
        return [slot for slot in self._slots_by_pair.get(pair, ()) if self.counts.item(slot)]

    def original_first_position(self, slot: int) -> int:
        """Return where the pair first occurred when it got its slot."""
        return self._positions.item(self._starts.item(slot))

    def first_position(self, slot: int) -> int:
        """Return where the pair first occurs now."""
        at = self._starts.item(slot)
        while self._slot_at.item(self._positions.item(at)) != slot:
            at += 1
        return self._positions.item(at)

    def _listed_positions(self, slot: int) -> Ints:
        return self._positions[self._starts.item(slot) : self._starts.item(slot + 1)]


class MergeBatch:
    """Merges that give the same result whether they are applied at once or one after another.

    "a b" and "c d" can share a batch. "a b" and "b c" can't, since both want the b of "abc".
    """

    def __init__(self) -> None:
        self.slots: list[int] = []
        self.new_ids: list[int] = []
        self._lefts: set[int] = set()
        self._rights: set[int] = set()

    def overlaps(self, pair: Pair) -> bool:
        return pair[0] in self._rights or pair[1] in self._lefts

    def add(self, slot: int, pair: Pair, new_id: int) -> None:
        self.slots.append(slot)
        self.new_ids.append(new_id)
        self._lefts.add(pair[0])
        self._rights.add(pair[1])


def check_size(symbols: int) -> None:
    if symbols > MAX_SYMBOLS:
        raise UserError(
            f"the distinct words exceed the limit of {MAX_SYMBOLS:,} symbols. Use less text."
        )


def _sort_by_key(keys: Ints, positions: Ints, key_limit: int) -> tuple[Ints, Ints]:
    """Sort both arrays by key, then by position. `positions` must be in order already."""
    position_bits = positions.item(-1).bit_length()
    if key_limit >> (63 - position_bits):  # a key and a position don't fit in one int64
        order = keys.argsort(kind="stable")
        return keys[order], positions[order]
    # Packed into one number, they sort several times faster.
    keys <<= position_bits
    keys |= positions
    keys.sort()
    positions = keys & ((1 << position_bits) - 1)
    keys >>= position_bits
    return keys, positions
