"""Count the words of a stream of text, and mix the counts of several texts by weight.

Every trainer starts from word counts, such as {"low": 2, " lot": 1}. The text itself is never held
whole, so memory depends on the number of distinct words and not on the size of the text.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from token_almanac.core.errors import UserError
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.safe_splits import AFTER_WORD, SafeSplit
from token_almanac.training.pair_index import check_size
from token_almanac.training.settings import Settings

# One text, or several. Each of several is a string, or the blocks of one long text.
Texts: TypeAlias = str | Iterable[str | Iterable[str]]

MAX_TEXT_GB = 20
MAX_UNSPLIT_CHARACTERS = 200_000_000  # of text that has to be held whole

# No known pattern makes a word in which a space follows anything but whitespace. So a text can
# first be split there, into "phrases": "Hi there, you" gives "Hi", " there," and " you".
_PHRASE = re.compile(r"(?s).[^ ]*+(?:(?<=\s) [^ ]*+)*+")
_BETWEEN_WORDS = SafeSplit(rf"(?<=\S)(?= )|{AFTER_WORD.pattern}")
_MAX_PENDING_BYTES = 300_000_000  # of memory, for the distinct phrases that are not yet split

# Weighted counts are at least this many times the real ones, so rounding moves none by over 0.5%.
_MIN_SCALE = 100
_MAX_WEIGHTED_BYTES = 2**50  # the trainer's sums are exact up to 2**53


class WordCounter:
    """Counts words in order of first appearance. Call `add` with each text, and then `finish`.

    Running the pattern takes most of the time. So with a known pattern we count phrases, which is
    several times faster, and run the pattern only once on each distinct phrase. If those
    outgrow their share of memory, we split them and start collecting again.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_known_pattern = settings.pattern in PATTERNS.values()
        self._words: Counter[str] = Counter()
        self._pending: Counter[str] = Counter()  # phrases, or with another pattern words
        self._pending_bytes = 0
        self._text_bytes = 0
        self._symbols = 0  # no more than the trainer will need for the distinct words

    def add(self, blocks: Iterable[str]) -> None:
        """Count one text, given in blocks that may end anywhere."""
        split = _PHRASE.findall if self._is_known_pattern else self._settings.split_text
        for chunk in self._chunks(blocks):
            self._text_bytes += len(chunk.encode())
            check_text_size(self._text_bytes)
            known = len(self._pending)
            self._pending.update(split(chunk))
            new_phrases = islice(reversed(self._pending), len(self._pending) - known)
            self._pending_bytes += sum(map(sys.getsizeof, new_phrases))
            if self._pending_bytes > _MAX_PENDING_BYTES:
                self._add_pending()

    def finish(self) -> Counter[str]:
        self._add_pending()
        return self._words

    def _chunks(self, blocks: Iterable[str]) -> Iterator[str]:
        """Regroup a text's blocks so that each ends between two words.

        We can't tell where that is for a user's own pattern, so it gets the text whole.
        """
        held: list[str] = []
        held_characters = 0
        for block in blocks:
            # The first block is not searched, since most texts have only one.
            if held and self._is_known_pattern and (span := _BETWEEN_WORDS.last(block)):
                yield "".join([*held, block[: span[0]]])
                held, held_characters, block = [], 0, block[span[0] :]
            held.append(block)
            held_characters += len(block)
            if held_characters > MAX_UNSPLIT_CHARACTERS:
                raise UserError(
                    f"a text has over {MAX_UNSPLIT_CHARACTERS:,} characters, the limit, with no "
                    "place where this pattern is known to end a word. Split it into smaller files "
                    "or rows, or use a named pattern."
                )
        yield "".join(held)

    def _add_pending(self) -> None:
        words = self._words
        split = self._settings.compiled_pattern.findall
        for phrase, count in self._pending.items():
            if phrase in words:  # most phrases are a single word that has been seen before
                words[phrase] += count
                continue
            for word in split(phrase, concurrent=False) if self._is_known_pattern else [phrase]:
                seen = words.get(word, 0)
                words[word] = seen + count
                if not seen:
                    self._symbols += len(word) + 1
        self._pending.clear()
        self._pending_bytes = 0
        check_size(self._symbols)


def check_text_size(size: int) -> None:
    """Refuse a text of this many bytes if it is over the limit."""
    if size > MAX_TEXT_GB << 30:
        raise UserError(f"the text is over the limit of {MAX_TEXT_GB} GB. Use a part of it.")


def utf8_size(words: Mapping[str, int]) -> int:
    """Return the size in bytes of the text that has these word counts."""
    return sum(len(word.encode()) * count for word, count in words.items())


def combine(
    slices: Sequence[Mapping[str, int]], weights: Sequence[float] | None = None
) -> Counter[str]:
    """Add up the word counts of several texts.

    With weights, each text's counts are first scaled so that its share of the bytes is its weight
    over the sum of the weights. They stay whole numbers of at least 1.

    >>> combine([{"ab": 1}, {"cd": 1, "ef": 2}], weights=[1, 1])
    Counter({'ab': 300, 'ef': 200, 'cd': 100})
    """
    scales = [1.0] * len(slices) if weights is None else _scales(slices, weights)
    total: Counter[str] = Counter()
    for words, scale in zip(slices, scales, strict=True):
        for word, count in words.items():
            total[word] = total.get(word, 0) + max(1, round(count * scale))
    return total


def _scales(slices: Sequence[Mapping[str, int]], weights: Sequence[float]) -> list[float]:
    """Return the number by which to multiply each text's counts."""
    sizes = [utf8_size(words) for words in slices]
    if not all(sizes):
        raise UserError("a slice with a weight has no text. Give it some, or remove it.")
    shares = [weight / sum(weights) for weight in weights]
    if min(shares) <= 0:
        raise UserError("a slice's weight is not above 0. Raise it, or remove the slice.")
    wanted_bytes = _MIN_SCALE * max(size / share for size, share in zip(sizes, shares, strict=True))
    total_bytes = min(wanted_bytes, _MAX_WEIGHTED_BYTES)
    return [total_bytes * share / size for size, share in zip(sizes, shares, strict=True)]
