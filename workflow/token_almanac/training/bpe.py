"""Byte-pair encoding: merge the commonest adjacent pair, again and again."""

import gc
import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from token_almanac.encodings import rank_file
from token_almanac.errors import UserError
from token_almanac.training.chain import Chain, Pair
from token_almanac.training.settings import Settings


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

    def chain(self, words: Iterable[tuple[str, int]]) -> Chain:
        """The words spelled out in the alphabet, before any merge."""
        if self.settings.units == "bytes":
            return Chain((word.encode(), count) for word, count in words)
        ids = {symbol.decode(): index for index, symbol in enumerate(self._letters())}
        marker = [self.alphabet - 1] if self.settings.end_marker else []
        unseen = len(self.vocabulary)  # a character never seen keeps an id of its own, from here on
        return Chain(
            ([ids.get(letter, unseen + ord(letter)) for letter in word] + marker, count)
            for word, count in words
        )

    def _letters(self) -> list[bytes]:
        return self.vocabulary[: self.alphabet - bool(self.settings.end_marker)]

    def encode(self, text: str, merges: int | None = None) -> list[int]:
        """The ids of the text, after all the merges or only the first few."""
        words = self.settings.split_text(text)
        distinct = dict.fromkeys(words, 1)
        chain = self.chain(distinct.items())
        for new, merge in enumerate(self.merges[:merges], start=self.alphabet):
            if merge.pair in chain.counts:
                chain.merge(merge.pair, new)
        spelled = dict(zip(distinct, chain.words(), strict=True))
        return [token for word in words for token in spelled[word]]

    def spell(self, token: int) -> str:
        """A token for reading. A part of a character shows as \\x escapes."""
        if token >= len(self.vocabulary):
            return chr(token - len(self.vocabulary))
        return self.vocabulary[token].decode(errors="backslashreplace")

    def pieces(self, text: str, merges: int | None = None) -> list[str]:
        return [self.spell(token) for token in self.encode(text, merges)]

    def curve(self, texts: str | Iterable[str]) -> list[int]:
        """What the texts cost at 0, 1, 2, ... merges, in one pass over the merges."""
        chain = self.chain(count_words(texts, self.settings).items())
        costs = [chain.tokens]
        for new, merge in enumerate(self.merges, start=self.alphabet):
            if chain.counts.get(merge.pair):
                chain.merge(merge.pair, new)
            costs.append(chain.tokens)
        return costs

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


def _alphabet(words: Iterable[str], settings: Settings) -> list[bytes]:
    if settings.units == "bytes":
        return [bytes([byte]) for byte in range(256)]
    letters = sorted({letter for word in words for letter in word})
    return [symbol.encode() for symbol in [*letters, settings.end_marker] if symbol]


def _tie_key(model: Model, chain: Chain) -> Callable[[Pair], Any]:
    """Among pairs of equal count, the one with the lowest key is merged."""
    if model.settings.ties == "first-seen":
        return chain.first_place
    if model.settings.ties == "sorts-first":
        return lambda pair: (model.vocabulary[pair[0]], model.vocabulary[pair[1]])
    return lambda pair: pair[0] << 32 | pair[1]


@contextmanager
def _without_cycle_checks() -> Iterator[None]:
    """Training makes no cycles, and looking for them would take a third of its time."""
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
    if merges < 0:
        raise UserError(f"the number of merges is {merges}. Give 0 or more.")
    if not words:
        raise UserError("the training text is empty. Give some text.")
    model = Model(settings, _alphabet(words, settings))
    chain = model.chain(words.items())
    tie_key, counts = _tie_key(model, chain), chain.counts
    queue: list[tuple[int, Any, Pair]] = []

    def enqueue(pairs: Sequence[Pair]) -> None:
        for pair in pairs:
            if counts[pair] >= settings.min_count:
                heapq.heappush(queue, (-counts[pair], tie_key(pair), pair))

    enqueue(list(counts))
    while queue and len(model.merges) < merges:
        negated, _, pair = heapq.heappop(queue)
        if counts[pair] != -negated:
            # Counts only fall, so an entry that is out of date need only go back in lower down.
            enqueue([pair])
            continue
        model.merges.append(Merge(pair, -negated))
        model.vocabulary.append(model.vocabulary[pair[0]] + model.vocabulary[pair[1]])
        enqueue(chain.merge(pair, len(model.vocabulary) - 1))
        if on_merge:
            on_merge(model, chain.tokens)
    return model
