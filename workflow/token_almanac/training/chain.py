"""Words as linked lists of symbols, with every adjacent pair's count and places kept up to date.

This is what makes training fast. A merge visits only the places where its pair stands, and
corrects the counts of their neighbours, so nothing is ever counted twice.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from token_almanac.errors import UserError

Pair = tuple[int, int]
NONE = -1  # the symbol between two words, and of a place that was merged away
MAX_SYMBOLS = 50_000_000


class Chain:
    def __init__(self, words: Iterable[tuple[Sequence[int], int]]) -> None:
        """`words` gives each distinct word's symbols, and how often the word occurs."""
        symbols, weights = [NONE], [0]
        self.tokens = 0  # what all the words cost now
        for word, frequency in words:
            symbols += word
            symbols.append(NONE)
            weights += [frequency] * (len(word) + 1)
            self.tokens += frequency * len(word)
            if len(symbols) > MAX_SYMBOLS:
                raise UserError(
                    f"the distinct words pass the limit of {MAX_SYMBOLS:,} symbols. Use less text."
                )
        self._symbols, self._weights = array("i", symbols), array("q", weights)
        self._before = array("i", range(-1, len(symbols) - 1))
        self._after = array("i", range(1, len(symbols) + 1))
        # Places are in text order. One that a merge has changed stays listed, and is skipped.
        self._places: dict[Pair, array[int]] = defaultdict(partial(array, "i"))
        for place, pair in enumerate(zip(symbols, symbols[1:], strict=False)):
            self._places[pair].append(place)
        self.counts: dict[Pair, int] = {
            pair: sum(map(weights.__getitem__, places))
            for pair, places in self._places.items()
            if NONE not in pair
        }

    def merge(self, pair: Pair, new: int) -> list[Pair]:
        """Replace the pair by the symbol `new`, left to right. Returns the pairs that this made."""
        left, right = pair
        symbols, weights, before, after = self._symbols, self._weights, self._before, self._after
        # The merged places, grouped by the symbol that stands before them and after them.
        preceded: dict[int, list[int]] = defaultdict(list)
        followed: dict[int, list[int]] = defaultdict(list)
        for place in self._places.pop(pair, ()):
            second = after[place]
            if symbols[place] == left and symbols[second] == right:
                previous, following = before[place], after[second]
                symbols[place], symbols[second] = new, NONE
                after[place], before[following] = following, place
                preceded[symbols[previous]].append(previous)
                followed[symbols[following]].append(place)
                self.tokens -= weights[place]
        # x + left becomes x + new, and right + y becomes new + y.
        moves = [((right, y), (new, y), at) for y, at in followed.items() if y != NONE]
        moves += [((x, left), (x, new), at) for x, at in preceded.items() if x != NONE]
        counts = self.counts
        for old, made, places in moves:
            counts[made] = moved = sum(map(weights.__getitem__, places))
            counts[old] -= moved
            self._places[made] = array("i", places)
        counts.pop(pair, None)
        return [made for _, made, _ in moves if counts[made]]

    def first_place(self, pair: Pair) -> int:
        symbols, after = self._symbols, self._after
        return next(at for at in self._places[pair] if (symbols[at], symbols[after[at]]) == pair)

    def words(self) -> list[list[int]]:
        """Each word's symbols as they stand."""
        words: list[list[int]] = [[]]
        place = 1
        while place < len(self._symbols):
            if self._symbols[place] == NONE:
                words.append([])
            else:
                words[-1].append(self._symbols[place])
            place = self._after[place]
        return words[:-1]
