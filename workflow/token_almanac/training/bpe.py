"""Train a byte-pair encoding (BPE) tokenizer, and encode text with it.

Training has five steps:

1. Split the text into words with a regular expression, and count each distinct word. No token
   will ever span two words.
2. Start the vocabulary with an alphabet, usually the 256 bytes, and spell each word in it.
3. Find the most frequent pair of adjacent tokens.
4. Merge it: add the pair to the vocabulary as a new token, and replace it wherever it occurs.
5. Go back to step 3, until enough merges have been learned.

Take the text "low low lot", split at spaces:

    merge       count   new id    low (twice)   lot (once)   tokens in the text
                                  l o w         l o t        9
    l + o       3       256       lo w          lo t         6
    lo + w      2       257       low           lo t         4
    lo + t      1       258       low           lot          3

>>> model = train({"low": 2, "lot": 1}, 3, Settings(split="words"))
>>> model.vocabulary[256:]
[b'lo', b'low', b'lot']

The list of merges is the whole tokenizer. To encode a word, spell it in the alphabet and apply the
merges in the order in which they were learned. That also works for a word that was never seen:

>>> model.pieces("slow")
['s', 'low']

Done literally, step 3 recounts the whole text for every merge, as `plain_trainer` does in
tests/support/naive_bpe.py. `train` learns exactly the same merges, with three shortcuts:

- `PairIndex` knows where each pair occurs, so a merge corrects only its neighbours' counts.
- `PairQueue` keeps the most frequent pair on top of a heap.
- `MergeBatch` collects merges that can't affect one another, so numpy applies them all at once.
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
from token_almanac.training import rank_files
from token_almanac.training.pair_index import MergeBatch, Pair, PairIndex, SymbolText
from token_almanac.training.pair_queue import PairQueue
from token_almanac.training.settings import Settings
from token_almanac.training.word_counts import Texts, WordCounter

Token = TypeVar("Token")


class Merge(NamedTuple):
    pair: Pair
    seen: int  # how often the pair occurred in the training text when it was chosen


def count_words(texts: Texts, settings: Settings) -> Counter[str]:
    """Step 1: split the texts into words, and count each, in order of first appearance."""
    counter = WordCounter(settings)
    for text in [texts] if isinstance(texts, str) else texts:
        counter.add([text] if isinstance(text, str) else text)
    return counter.finish()


def train(
    words: Mapping[str, int],
    merges: int,
    settings: Settings,
    on_merge: "Callable[[Model, int], object] | None" = None,
) -> "Model":
    """Learn up to `merges` merges: fewer if the pairs run out or fall below the minimum count.

    `on_merge` is called after each merge, with the model and the tokens left in the training text.
    """
    check_arguments(words, merges)
    with _garbage_collector_off():
        # Step 2: spell the words in the alphabet, and count every adjacent pair once.
        model = Model(settings, alphabet(words, settings))
        index = model.index_pairs(words)
        queue = PairQueue(index, settings.min_count, tie_breaker(model, index))
        tokens_left = index.tokens

        while (wanted := merges - len(model.merges)) > 0:
            # Step 3: take the most frequent pair, and any runners-up that are sure to follow it.
            # If ties go by spelling none is sure, since a new pair "ab y" can sort before "b y".
            limit = 1 if settings.ties == "sorts-first" else wanted
            batch = queue.take_batch(first_id=len(model.vocabulary), limit=limit)
            if not batch.slots:
                break
            chosen = [Merge(index.pair(slot), index.count(slot)) for slot in batch.slots]

            # Step 4: replace those pairs in the words, and add them to the vocabulary.
            savings = index.merge(batch.slots, batch.new_ids)
            for merge, saved in zip(chosen, savings, strict=True):
                model.add(merge)
                tokens_left -= saved
                if on_merge:
                    on_merge(model, tokens_left)
    model.training_tokens = tokens_left
    return model


def check_arguments(words: Mapping[str, int], merges: int, min_count: int = 1) -> None:
    if min_count < 1:
        raise UserError(f"the minimum count is {min_count}. Give 1 or more.")
    if merges < 0:
        raise UserError(f"the number of merges is {merges}. Give 0 or more.")
    if not words:
        raise UserError("the training text is empty. Give some text.")


def alphabet(words: Iterable[str], settings: Settings) -> list[bytes]:
    """Return the starting vocabulary: all bytes, or the words' characters and the end marker."""
    if settings.units == "bytes":
        return [bytes([byte]) for byte in range(256)]
    letters = sorted({letter for word in words for letter in word})
    return [symbol.encode() for symbol in [*letters, settings.end_marker] if symbol]


def tie_breaker(model: "Model", index: PairIndex) -> Callable[[int], Any]:
    """Return a sort key for pairs, by slot. Of equally frequent pairs, the lowest key wins."""

    def spelling(slot: int) -> tuple[bytes, bytes, Pair]:
        left, right = pair = index.pair(slot)
        return model.vocabulary[left], model.vocabulary[right], pair

    if model.settings.ties == "first-seen":
        return index.first_position
    if model.settings.ties == "sorts-first":
        return spelling
    return index.pair_sort_key


@contextmanager
def _garbage_collector_off() -> Iterator[None]:
    """Training makes many small objects and no cycles, so looking for cycles only wastes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class Model:
    """A trained BPE tokenizer. A token's id is its index in `vocabulary`."""

    settings: Settings
    vocabulary: list[bytes]  # the alphabet, then one token for each merge
    merges: list[Merge] = field(default_factory=list)
    training_tokens: int = field(default=0, compare=False)  # what `train` left of its own text

    @property
    def alphabet(self) -> int:
        """The size of the alphabet, which is also the id of the first merged token."""
        return len(self.vocabulary) - len(self.merges)

    @property
    def newest(self) -> int:
        """The id of the token that was added last."""
        return len(self.vocabulary) - 1

    def add(self, merge: Merge) -> None:
        left, right = merge.pair
        self.merges.append(merge)
        self.vocabulary.append(self.vocabulary[left] + self.vocabulary[right])

    def first(self, merges: int) -> "Model":
        """Return the model that training would have given if it had stopped at this many merges."""
        if not 0 <= merges <= len(self.merges):
            raise UserError(
                f"{merges:,} merges were asked for, and {len(self.merges):,} were learned. "
                "Ask for fewer, or train on more text."
            )
        return Model(self.settings, self.vocabulary[: self.alphabet + merges], self.merges[:merges])

    def encode(self, text: str, merges: int | None = None) -> list[int]:
        """Return the text's token ids, using all the merges or only the first `merges`."""
        # Tokens are numbered in the order learned, so a merged token's id is also its rank.
        learned = enumerate(self.merges[:merges], start=self.alphabet)
        table = {merge.pair: (new_id, new_id) for new_id, merge in learned}
        words = self.settings.split_text(text)
        distinct = dict.fromkeys(words)
        ids_of: dict[str, list[int]] = {}
        for word, symbols in zip(distinct, self._in_alphabet(distinct), strict=True):
            ids_of[word], _ = apply_merges(symbols, lambda left, right: table.get((left, right)))
        return [token for word in words for token in ids_of[word]]

    def spell(self, token: int) -> str:
        """Return a token as readable text. Part of a character shows as \\x escapes."""
        if token >= len(self.vocabulary):  # a character that was not in the training text
            return chr(token - len(self.vocabulary))
        return self.vocabulary[token].decode(errors="backslashreplace")

    def pieces(self, text: str, merges: int | None = None) -> list[str]:
        """Return the text's tokens as readable text."""
        return [self.spell(token) for token in self.encode(text, merges)]

    def curve(self, texts: str | Iterable[str]) -> list[int]:
        """Return the texts' token count after 0, 1, 2, ... merges."""
        return self.curves([count_words(texts, self.settings)])[0]

    def curves(
        self, texts: Sequence[Mapping[str, int]], budgets: list[int] | None = None
    ) -> list[list[int]]:
        """Return a curve for each text, given as word counts: whole, or only at `budgets`.

        Instead of encoding once for each budget, this replays the merges once and notes how many
        tokens each one saves.
        """
        index = self.index_pairs(*texts)
        changes = np.zeros((len(texts), len(self.merges) + 1), np.int64)
        changes[:, 0] = index.tokens_by_text

        def apply(batch: MergeBatch) -> None:
            if batch.slots:
                rows, columns = index.text[batch.slots], np.array(batch.new_ids) - self.alphabet + 1
                changes[rows, columns] -= index.merge(batch.slots, batch.new_ids)

        batch, batch_ids = MergeBatch(), set[int]()
        for new_id, (pair, _) in enumerate(self.merges, start=self.alphabet):
            needs_batch = not batch_ids.isdisjoint(pair)  # the batch makes one of its two tokens
            if needs_batch or (batch.overlaps(pair) and index.slots_of(pair)):
                apply(batch)
                batch, batch_ids = MergeBatch(), set()
            for slot in index.slots_of(pair):
                batch.add(slot, pair, new_id)
                batch_ids.add(new_id)
        apply(batch)
        return list(changes.cumsum(axis=1)[:, budgets or slice(None)].tolist())

    def save(self, path: str | Path) -> None:
        """Write a tiktoken rank file, and its pattern in a small JSON file beside it."""
        if self.settings.units != "bytes":
            raise UserError("a rank file holds bytes, not characters. Train on bytes to save one.")
        rank_files.save(Path(path), self.vocabulary, self.settings.pattern)

    def index_pairs(self, *texts: Mapping[str, int]) -> PairIndex:
        """Spell each text's words in the alphabet, and index their pairs."""
        if self.settings.units == "bytes":
            return PairIndex(*map(SymbolText.from_utf8, texts))
        return PairIndex(*(SymbolText.of(self._in_alphabet(text), text.values()) for text in texts))

    def _in_alphabet(self, words: Iterable[str]) -> Iterable[Sequence[int]]:
        """Return each word's ids before any merge."""
        if self.settings.units == "bytes":
            return map(str.encode, words)
        end_marker = [self.alphabet - 1] if self.settings.end_marker else []
        letters = self.vocabulary[: self.alphabet - len(end_marker)]
        ids = {letter.decode(): token for token, letter in enumerate(letters)}
        unseen = len(self.vocabulary)  # an unseen character gets this id plus its code point
        return ([ids.get(c, unseen + ord(c)) for c in word] + end_marker for word in words)


def apply_merges(
    word: Sequence[Token], find_merge: Callable[[Token, Token], tuple[int, Token] | None]
) -> tuple[list[Token], list[int]]:
    """Encode one word: keep merging the adjacent pair of lowest rank, leftmost first.

    `find_merge(left, right)` returns a pair's rank and merged token, or None if it has no merge.
    The result is the word's tokens, and the rank of each merge in the order applied.

    >>> merges = {("l", "o"): (1, "lo"), ("lo", "w"): (2, "low")}
    >>> apply_merges("slow", lambda left, right: merges.get((left, right)))
    (['s', 'low'], [1, 2])
    """
    # A linked list and a heap keep this fast on very long words, such as DNA.
    tokens = dict(enumerate(word))  # by the position where each starts
    before, after = list(range(-1, len(word))), list(range(1, len(word) + 1))
    candidates: list[tuple[int, int, int, Token]] = []  # rank, start, end, merged token

    def consider(left: int, right: int) -> None:
        if left >= 0 and right < len(word) and (found := find_merge(tokens[left], tokens[right])):
            rank, merged = found
            heapq.heappush(candidates, (rank, left, after[right], merged))

    for position in range(1, len(word)):
        consider(position - 1, position)
    ranks = []
    while candidates:
        rank, start, end, merged = heapq.heappop(candidates)
        # Skip a candidate if an earlier merge has taken either of its two tokens.
        if start in tokens and after[start] < end and after[after[start]] == end:
            del tokens[after[start]]
            tokens[start], after[start], before[end] = merged, end, start
            ranks.append(rank)
            consider(before[start], start)
            consider(start, end)
    return list(tokens.values()), ranks
