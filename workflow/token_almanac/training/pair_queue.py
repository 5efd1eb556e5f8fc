"""Find the most frequent pair of a `PairIndex`, without looking at every pair for every merge."""

import heapq
from collections.abc import Callable
from typing import Any

from token_almanac.training.pair_index import MergeBatch, PairIndex


class PairQueue:
    """A priority queue of slots: the highest count first, and then the lowest `tie_key(slot)`.

    Two things keep it cheap:

    - It isn't told when a count changes. Counts only fall, so an outdated entry can only be too
      high in the heap, and it is corrected when it reaches the top.
    - Most pairs are too rare ever to be merged, so only those that reach a threshold enter the
      heap. The threshold is lowered whenever the heap runs empty.
    """

    def __init__(
        self,
        index: PairIndex,
        min_count: int,
        tie_key: Callable[[int], Any],
        text: int | None = None,
    ) -> None:
        """With `text`, queue only the pairs of that one of the index's texts."""
        self._index = index
        self._min_count = min_count
        self._tie_key = tie_key
        self._text = text
        self._heap: list[tuple[int, Any, int]] = []  # the negated count, the tie key, the slot
        # Lowering the threshold scans the slots of all texts. That is too slow to do for each of
        # many texts, so a queue for one text starts at the lowest threshold.
        highest_count = int(index.counts[: index.slots].max()) if text is None else 0
        self._threshold = max(min_count, highest_count)
        self._next_slot = 1  # the slots before this one have been considered

    def best(self) -> int | None:
        """Return the best pair's slot, or None if no pair reaches the minimum count."""
        while True:
            self._push_new_slots()
            if (slot := self._top_of_heap()) or self._threshold == self._min_count:
                return slot
            self._threshold = max(self._min_count, self._threshold * 3 // 4)
            self._next_slot = 1

    def discard_best(self) -> None:
        """Remove the pair that `best` has just returned."""
        heapq.heappop(self._heap)

    def take_batch(self, first_id: int, limit: int) -> MergeBatch:
        """Remove the best pair, and the runners-up for as long as they are sure to be next.

        Merging "a b" lowers only the counts of pairs that overlap it, such as "x a". Each pair
        that it creates, such as "x ab", ranks below the pair that it came from. So the order of
        the queue holds up to the first overlap.
        """
        batch, slot = MergeBatch(), self.best()
        for new_id in range(first_id, first_id + limit):
            if slot is None or batch.overlaps(pair := self._index.pair(slot)):
                break
            batch.add(slot, pair, new_id)
            self.discard_best()
            if pair[0] == pair[1]:  # it overlaps itself, as in "aaa"
                break
            slot = self._top_of_heap()
        return batch

    def _push_new_slots(self) -> None:
        new = slice(self._next_slot, self._index.slots)
        counts = self._index.counts[new]
        if self._text is None:
            (wanted,) = (counts >= self._threshold).nonzero()
        else:
            (wanted,) = (self._index.text[new] == self._text).nonzero()
            wanted = wanted[counts[wanted] >= self._threshold]
        slots = (wanted + self._next_slot).tolist()
        negated_counts = (-counts[wanted]).tolist()
        for entry in zip(negated_counts, map(self._tie_key, slots), slots, strict=True):
            heapq.heappush(self._heap, entry)
        self._next_slot = self._index.slots

    def _top_of_heap(self) -> int | None:
        """Return the best slot in the heap, first correcting any outdated entries above it."""
        while self._heap:
            negated_count, _, slot = self._heap[0]
            count = self._index.counts.item(slot)
            if count == -negated_count:
                return slot
            heapq.heappop(self._heap)
            if count >= self._threshold:
                heapq.heappush(self._heap, (-count, self._tie_key(slot), slot))
        return None
