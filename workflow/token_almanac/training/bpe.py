"""Byte-pair encoding: merge the commonest adjacent pair, again and again.

Encoding one word with merges already learned: join the earliest pair, again and again.
"""

import gc
import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from token_almanac.core.errors import UserError
from token_almanac.tokenization import rank_file
from token_almanac.training.pairs import Batch, Chain, Pair, Ranking, Spelled
from token_almanac.training.settings import Settings

Part = TypeVar("Part")


def join_parts(
    word: Sequence[Part], joined: Callable[[Part, Part], tuple[int, Part] | None]
) -> tuple[list[Part], list[int]]:
    """The word's final parts, and the rank of each join in the order made.

    `joined` gives the rank of two neighbours and what they become, or None if they stay apart.
    """
    parts = dict(enumerate(word))  # by the place where each starts
    before, after = list(range(-1, len(word))), list(range(1, len(word) + 1))
    queue: list[tuple[int, int, int, Part]] = []

    def consider(first: int, second: int) -> None:
        if first >= 0 and second < len(word) and (found := joined(parts[first], parts[second])):
            heapq.heappush(queue, (found[0], first, after[second], found[1]))

    for place in range(1, len(word)):
        consider(place - 1, place)
    ranks = []
    while queue:
        rank, first, end, part = heapq.heappop(queue)
        if first in parts and after[first] < end == after[after[first]]:  # neither part has changed
            del parts[after[first]]
            parts[first], after[first], before[end] = part, end, first
            ranks.append(rank)
            consider(before[first], first)
            consider(first, end)
    return list(parts.values()), ranks


class Merge(NamedTuple):
    pair: Pair
    seen: int  # how often the pair stood in the training text when it was chosen


@dataclass
class Model:
    settings: Settings
    vocabulary: list[bytes]  # by id: the alphabet, then one entry for each merge
    merges: list[Merge] = field(default_factory=list)

    @property
    def alphabet(self) -> int:
        return len(self.vocabulary) - len(self.merges)

    @property
    def newest(self) -> int:
        return len(self.vocabulary) - 1

    def add(self, merge: Merge) -> None:
        self.merges.append(merge)
        self.vocabulary.append(self.vocabulary[merge.pair[0]] + self.vocabulary[merge.pair[1]])

    def _symbols(self, words: Iterable[str]) -> Iterable[Sequence[int]]:
        """The words in the alphabet, before any merge."""
        if self.settings.units == "bytes":
            return map(str.encode, words)
        ids = {symbol.decode(): index for index, symbol in enumerate(self._letters())}
        marker = [self.alphabet - 1] if self.settings.end_marker else []
        unseen = len(self.vocabulary)  # a character never seen keeps an id of its own, from here on
        return ([ids.get(c, unseen + ord(c)) for c in word] + marker for word in words)

    def chain(self, *texts: Mapping[str, int]) -> Chain:
        if self.settings.units == "bytes":
            return Chain(*map(Spelled.in_bytes, texts))
        return Chain(*(Spelled.of(self._symbols(words), words.values()) for words in texts))

    def _letters(self) -> list[bytes]:
        return self.vocabulary[: self.alphabet - bool(self.settings.end_marker)]

    def encode(self, text: str, merges: int | None = None) -> list[int]:
        """The ids of the text, after all the merges or only the first few."""
        learned = enumerate(self.merges[:merges], start=self.alphabet)
        joins = {merge.pair: (new, new) for new, merge in learned}  # an id is also its rank
        words = self.settings.split_text(text)
        distinct = dict.fromkeys(words)
        ids = {
            word: join_parts(symbols, lambda *pair: joins.get(pair))[0]
            for word, symbols in zip(distinct, self._symbols(distinct), strict=True)
        }
        return [token for word in words for token in ids[word]]

    def spell(self, token: int) -> str:
        """A token for reading. A part of a character shows as \\x escapes."""
        if token >= len(self.vocabulary):
            return chr(token - len(self.vocabulary))
        return self.vocabulary[token].decode(errors="backslashreplace")

    def pieces(self, text: str, merges: int | None = None) -> list[str]:
        return [self.spell(token) for token in self.encode(text, merges)]

    def curve(self, texts: str | Iterable[str]) -> list[int]:
        """What the texts cost at 0, 1, 2, ... merges, in one pass over the merges."""
        return self.curves([count_words(texts, self.settings)])[0]

    def curves(
        self, texts: Sequence[Mapping[str, int]], budgets: list[int] | None = None
    ) -> list[list[int]]:
        """The curve of each of several texts, given as counted words: whole, or at `budgets`."""
        chain, first = self.chain(*texts), self.alphabet
        changes = np.zeros((len(texts), len(self.merges) + 1), np.int64)
        changes[:, 0] = chain.costs

        def make(batch: Batch) -> None:
            if batch.slots:
                columns = np.array(batch.new) - first + 1
                changes[chain.text[batch.slots], columns] -= chain.merge(batch.slots, batch.new)

        batch, pending = Batch(), set[int]()  # the merges not yet made, and their new symbols
        for new, (pair, _) in enumerate(self.merges, start=first):
            if not pending.isdisjoint(pair) or (batch.overlaps(pair) and chain.slots_of(pair)):
                make(batch)
                batch, pending = Batch(), set()
            for slot in chain.slots_of(pair):
                batch.add(slot, pair, new)
                pending.add(new)
        make(batch)
        return list(changes.cumsum(axis=1)[:, budgets or slice(None)].tolist())

    def save(self, path: str | Path) -> None:
        """Write a tiktoken rank file, and its pattern in a small file beside it."""
        if self.settings.units != "bytes":
            raise UserError("a rank file holds bytes, not characters. Train on bytes to save one.")
        rank_file.save(Path(path), self.vocabulary, self.settings.pattern)


def count_words(texts: str | Iterable[str], settings: Settings) -> Counter[str]:
    """Each distinct word with its count, in the order first seen."""
    words: Counter[str] = Counter()
    for text in [texts] if isinstance(texts, str) else texts:
        words.update(settings.split_text(text))
    return words


def alphabet(words: Iterable[str], settings: Settings) -> list[bytes]:
    if settings.units == "bytes":
        return [bytes([byte]) for byte in range(256)]
    letters = sorted({letter for word in words for letter in word})
    return [symbol.encode() for symbol in [*letters, settings.end_marker] if symbol]


def tie_key(model: Model, chain: Chain) -> Callable[[int], Any]:
    """Among slots of equal count, the one with the lowest key is merged."""
    if model.settings.ties == "first-seen":
        return chain.first_place
    if model.settings.ties == "sorts-first":
        return lambda slot: [*(model.vocabulary[p] for p in chain.pair(slot)), chain.pair(slot)]
    return chain.pair_number


def check_request(words: Mapping[str, int], merges: int, min_count: int = 1) -> None:
    if min_count < 1:
        raise UserError(f"the minimum count is {min_count}. Give 1 or more.")
    if merges < 0:
        raise UserError(f"the number of merges is {merges}. Give 0 or more.")
    if not words:
        raise UserError("the training text is empty. Give some text.")


def _next_merges(chain: Chain, ranking: Ranking, ids: range) -> Batch:
    """The best pair, and the runners-up for as long as they are sure to be the next merges.

    Merging "ab" changes only the pairs that overlap it, and each pair that it makes ranks below
    the one it comes from: "x ab" below "xa". So the order holds up to the first overlap.
    """
    batch, slot = Batch(), ranking.best()
    for new in ids:
        if slot is None or batch.overlaps(pair := chain.pair(slot)):
            break
        batch.add(slot, pair, new)
        ranking.take()
        if pair[0] == pair[1]:  # it overlaps itself
            break
        slot = ranking.next_best()
    return batch


@contextmanager
def _without_cycle_checks() -> Iterator[None]:
    """Training makes many small objects and no cycles, so looking for them wastes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_checks()
def train(
    words: Mapping[str, int],
    merges: int,
    settings: Settings,
    on_merge: Callable[[Model, int], object] | None = None,
) -> Model:
    """Learn up to `merges` merges: fewer if the pairs run out or fall below the minimum count.

    `on_merge` gets the model after each merge, and what the training text then costs.
    """
    check_request(words, merges)
    model = Model(settings, alphabet(words, settings))
    chain = model.chain(words)
    ranking = Ranking(chain, settings.min_count, tie_key(model, chain))
    ids, cost = range(model.alphabet, model.alphabet + merges), chain.tokens
    # By spelling, "ab y" can sort before the "b y" that it comes from, so no runner-up is sure.
    at_once = 1 if settings.ties == "sorts-first" else merges
    while (batch := _next_merges(chain, ranking, ids[len(model.merges) :][:at_once])).slots:
        chosen = [Merge(chain.pair(slot), chain.counts.item(slot)) for slot in batch.slots]
        for merge, saved in zip(chosen, chain.merge(batch.slots, batch.new), strict=True):
            model.add(merge)
            cost -= saved
            if on_merge:
                on_merge(model, cost)
    return model
