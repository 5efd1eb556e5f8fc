"""Words as linked lists of symbols, with every adjacent pair's count and places kept up to date.

This is what makes training fast. A merge visits only the places where its pair stands, and
corrects the counts of their neighbours, so nothing is ever counted twice. Each line works on all
of those places at once, as a numpy array.

A *place* is a position in the words laid end to end. A *slot* is a pair's row in `left`, `right`
and `counts`. A pair can only arise when the newer of its symbols does, so it gets its slot and all
of its places at that moment, and from then on only loses places.

A text as the trainer takes it: the symbols of its distinct words, and how often each occurs.

The commonest pair of a chain, without looking at every pair for every merge.
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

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


Pair = tuple[int, int]


def _by_key(keys: Ints, places: Ints, limit: int) -> tuple[Ints, Ints]:
    """Both, sorted by key and then by place. As one number they sort several times faster."""
    bits = places.item(-1).bit_length()
    if limit >> (63 - bits):
        order = keys.argsort(kind="stable")
        return keys[order], places[order]
    keys <<= bits
    keys |= places
    keys.sort()
    places = keys & ((1 << bits) - 1)
    keys >>= bits
    return keys, places


class Chain:
    def __init__(self, *texts: Spelled) -> None:
        """Several texts are merged together and counted apart: a pair has a slot in each."""
        self._symbols, self._weights, self._texts = Spelled.end_to_end(texts)
        self.costs = [text.tokens for text in texts]
        size = len(self._symbols)
        self._width = int(self._symbols.max()) + 1  # every symbol is below this
        self._before = np.arange(-1, size - 1, dtype=np.int32)
        self._after = np.arange(1, size + 1, dtype=np.int32)
        # A merge takes one place away and lists at most two, so this much room is enough.
        room = 3 * size
        self.left, self.right, self.text = (np.zeros(room, np.int32) for _ in range(3))
        self.counts = np.zeros(room, np.int64)
        self.slots = 1  # how many are in use. Slot 0 stands for no pair
        self._slot_at = np.zeros(size, np.int32)
        # Slot s has _places[_starts[s]:_starts[s + 1]], in text order. Those it lost stay listed.
        self._places, self._starts = np.zeros(room, np.int32), np.zeros(room + 1, np.int32)
        self._named: dict[Pair, list[int]] = defaultdict(list)
        self._named_up_to = 1
        self._list_pairs(np.arange(size - 1), self._symbols[:-1], self._symbols[1:])

    @property
    def tokens(self) -> int:
        return sum(self.costs)

    def frequencies(self) -> dict[int, int]:
        """How often each symbol stands in the texts now."""
        real = self._symbols != NONE
        counts = np.bincount(self._symbols[real], self._weights[real]).astype(int)
        return {symbol: counts.item(symbol) for symbol in counts.nonzero()[0].tolist()}

    def _list_pairs(self, places: Ints, left: Ints, right: Ints) -> None:
        """Give slots to the pairs that start at these places, which must be new and in order."""
        real = (left | right) >= 0  # neither is NONE
        if not len(places := places[real]):
            return
        width = np.int64(self._width)
        keys, places = _by_key((left * width + right)[real], places, self._width**2)
        edges = np.empty(len(places) + 1, bool)  # where one slot's places end and the next's begin
        edges[0] = edges[-1] = True
        edges[1:-1] = keys[1:] != keys[:-1]
        if len(self.costs) > 1:
            texts = self._texts.take(places)
            edges[1:-1] |= texts[1:] != texts[:-1]
        (bounds,) = edges.nonzero()
        firsts, start = bounds[:-1], self.slots
        self.slots = stop = start + len(firsts)
        self.left[start:stop], self.right[start:stop] = np.divmod(keys[firsts], width)
        if len(self.costs) > 1:
            self.text[start:stop] = texts[firsts]
        self.counts[start:stop] = np.add.reduceat(self._weights.take(places), firsts)
        self._slot_at[places] = np.arange(start, stop, dtype=np.int32).repeat(bounds[1:] - firsts)
        listed = self._starts.item(start)
        self._places[listed : listed + len(places)] = places
        self._starts[start : stop + 1] = bounds + listed

    def pair(self, slot: int) -> Pair:
        return self.left.item(slot), self.right.item(slot)

    def pair_number(self, slot: int) -> int:
        """A number that sorts as the pair does, and compares faster."""
        return self.left.item(slot) << 32 | self.right.item(slot)

    def pairs(self, first: int) -> Iterable[Pair]:
        """The pairs of the slots from this one on."""
        used = slice(first, self.slots)
        return zip(self.left[used].tolist(), self.right[used].tolist(), strict=True)

    def slots_of(self, pair: Pair) -> list[int]:
        """The pair's slot in each text where it still stands."""
        if self._named_up_to < self.slots:
            for slot, each in enumerate(self.pairs(self._named_up_to), self._named_up_to):
                self._named[each].append(slot)
            self._named_up_to = self.slots
        return [slot for slot in self._named.get(pair, ()) if self.counts.item(slot)]

    def first_listed(self, slot: int) -> int:
        """Where the pair first stood when it arose."""
        return self._places.item(self._starts.item(slot))

    def _listed(self, slot: int) -> Ints:
        return self._places[self._starts.item(slot) : self._starts.item(slot + 1)]

    def first_place(self, slot: int) -> int:
        """Where the pair first stands now."""
        at = self._starts.item(slot)
        while self._slot_at.item(self._places.item(at)) != slot:
            at += 1
        return self._places.item(at)

    def _merged_places(self, slots: Ints) -> tuple[Ints, Ints]:
        """The places to merge, slot after slot, and for each the index of its slot in `slots`."""
        listed = list(map(self._listed, slots.tolist()))
        places = np.concatenate(listed, dtype=np.intp)
        owners = np.arange(len(slots)).repeat(list(map(len, listed)))
        kept = self._slot_at.take(places) == slots.take(owners)
        places, owners = places[kept], owners[kept]
        if np.count_nonzero(self.left.take(slots) == self.right.take(slots)):
            # In a run such as aaaa, going from left to right takes every other place.
            index = np.arange(len(places))
            continues = self._before.take(places) == places.take(index - 1)
            taken = (index - np.maximum.accumulate(np.where(continues, 0, index))) % 2 == 0
            places, owners = places[taken], owners[taken]
        return places, owners

    def merge(self, slots: Sequence[int], new: Sequence[int]) -> list[int]:
        """Replace each slot's pair by its new symbol. Returns the tokens that each saved.

        The pairs must stand somewhere, and must not overlap one another: see `Batch`.
        """
        symbols, before, after = self._symbols, self._before, self._after
        self._width = max(self._width, max(new) + 1)
        places, owners = self._merged_places(np.array(slots))
        # bincount adds as floats, which hold whole numbers exactly up to 2**53.
        saved: list[int] = np.bincount(owners, self._weights.take(places)).astype(int).tolist()
        for slot, tokens in zip(slots, saved, strict=True):
            self.costs[self.text.item(slot)] -= tokens
        # In "x left right y", the place of `right` drops out of the list.
        dropped = after.take(places)
        after[places] = following = after.take(dropped)
        before[following] = places
        symbols[places] = symbols[dropped] = NONE
        previous = before.take(places)
        previous = previous[symbols.take(previous) != NONE]  # an x being merged is in `places`
        symbols[places] = np.array(new, np.int32).take(owners)
        # The three pairs that stood there end, and "x new" and "new y" begin.
        changed = np.concatenate((previous, places))
        changed.sort()
        ended = np.concatenate((changed, dropped))
        np.subtract.at(self.counts, self._slot_at.take(ended), self._weights.take(ended))
        self._slot_at[ended] = 0
        self._list_pairs(changed, symbols.take(changed), symbols.take(after.take(changed)))
        return saved


class Batch:
    """Merges that can be made at once, with the same result as one after another.

    "ab" and "cd" can, since neither takes a symbol from the other. "ab" and "bc" overlap.
    """

    def __init__(self) -> None:
        self.slots: list[int] = []
        self.new: list[int] = []
        self._lefts: set[int] = set()
        self._rights: set[int] = set()

    def overlaps(self, pair: Pair) -> bool:
        return pair[0] in self._rights or pair[1] in self._lefts

    def add(self, slot: int, pair: Pair, new: int) -> None:
        self.slots.append(slot)
        self.new.append(new)
        self._lefts.add(pair[0])
        self._rights.add(pair[1])


class Ranking:
    """A heap of pairs, by count and then by `tie_key` of the slot, lowest first.

    Most pairs are too rare ever to be merged, so only those that reach a floor are on the heap.
    When it runs empty, the floor is lowered.
    """

    def __init__(
        self, chain: Chain, min_count: int, tie_key: Callable[[int], Any], text: int | None = None
    ) -> None:
        """With `text`, only the pairs of that one of the chain's texts."""
        self._chain, self._min_count, self._tie_key, self._text = chain, min_count, tie_key, text
        self._heap: list[tuple[int, Any, int]] = []
        # Lowering the floor reads every text's slots, which is too slow to do for each of many.
        top = int(chain.counts[: chain.slots].max()) if text is None else 0
        self._floor = max(min_count, top)
        self._known = 1  # the slots before this one have been considered

    def _consider_new_slots(self) -> None:
        new = slice(self._known, self._chain.slots)
        counts = self._chain.counts[new]
        if self._text is None:
            (wanted,) = (counts >= self._floor).nonzero()
        else:
            (wanted,) = (self._chain.text[new] == self._text).nonzero()
            wanted = wanted[counts[wanted] >= self._floor]
        slots = (wanted + self._known).tolist()
        for entry in zip((-counts[wanted]).tolist(), map(self._tie_key, slots), slots, strict=True):
            heapq.heappush(self._heap, entry)
        self._known = self._chain.slots

    def best(self) -> int | None:
        """The slot of the best pair. None if no pair reaches the minimum count."""
        while True:
            self._consider_new_slots()
            if (slot := self.next_best()) or self._floor == self._min_count:
                return slot
            self._floor, self._known = max(self._min_count, self._floor * 3 // 4), 1

    def next_best(self) -> int | None:
        """The best of the pairs that are on the heap."""
        while self._heap:
            negated, _, slot = self._heap[0]
            count = self._chain.counts.item(slot)
            if count == -negated:
                return slot
            # Counts only fall, so an entry that is out of date need only go back in lower down.
            heapq.heappop(self._heap)
            if count >= self._floor:
                heapq.heappush(self._heap, (-count, self._tie_key(slot), slot))
        return None

    def take(self) -> None:
        """Remove the pair that was last given."""
        heapq.heappop(self._heap)
