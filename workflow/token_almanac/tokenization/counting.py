"""Count a text that arrives in blocks, in flat memory, exactly as if it came whole.

Measure texts that repeat one another, as the same records do at several sizes.

Count one file on several tokenizers in a single pass, and notice what its saved form costs.
"""

import functools
import itertools
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from token_almanac.core.decoding import clean_blocks
from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Measure, Tokenizer
from token_almanac.tokenization.ranks import RankVocabulary

CHUNK = 1 << 19  # characters to gather before looking for a seam
BULK_AFTER = 2 << 20  # characters after which a faster engine is worth its start-up
BULK_ALONE = 1 << 18  # the same, where it spares the start-up of the other
MAX_UNBROKEN = 32_000_000
_EDGE = 160  # characters at each end of a block, in which to look for a seam


class StreamCounter:
    def __init__(self, tokenizer: Tokenizer, chunk: int = CHUNK) -> None:
        self._tokenizer = tokenizer
        self._chunk = chunk
        self._held = ""
        self._searched = 0
        self._fed = 0
        self._total = Measure()

    def feed(self, block: str) -> None:
        self._held += block
        self._fed += len(block)
        seam = self._tokenizer.seam
        if seam and len(self._held) >= self._chunk:
            if span := seam.last(self._held, self._searched):
                self._add(self._held[: span[0]])
                self._held = self._held[span[1] :]
            self._searched = max(1, len(self._held) - 2)
        if len(self._held) > MAX_UNBROKEN:
            raise UserError(
                f"over {MAX_UNBROKEN:,} characters, the limit, hold no place where "
                f"{self._tokenizer.name} can cut them safely. Split the text into smaller files."
            )

    def finish(self) -> Measure:
        self._add(self._held)
        self._held = ""
        return self._total

    def _add(self, text: str) -> None:
        self._total = self._total.plus(self.measure(text))

    def measure(self, text: str) -> Measure:
        """A text alone, on the engine that this tally uses."""
        tokenizer = self._tokenizer
        return tokenizer.measure_bulk(text) if self._fed > BULK_AFTER else tokenizer.measure(text)


class QuickTally(StreamCounter):
    """May leave `fragments` at 0. `expected` is the size of all the texts to come, if known."""

    def __init__(self, tokenizer: Tokenizer, expected: int = 0) -> None:
        super().__init__(tokenizer)
        self._expected = expected

    def feed_encoded(self, block: str, data: bytes) -> None:
        """With the block's UTF-8, the middle of a long one is not copied and encoded again."""
        tokenizer, seam = self._tokenizer, self._tokenizer.seam
        if seam and isinstance(tokenizer, RankVocabulary) and self._fed + len(block) > BULK_ALONE:
            first, last = seam.last(block[:_EDGE]), seam.last(block, max(1, len(block) - _EDGE))
            if first and last and first < last:
                head, tail = block[: first[0]], block[last[0] :]
                if tokens := tokenizer.count_utf8(data[len(head.encode()) : -len(tail.encode())]):
                    self._fed += len(block)
                    self._add(self._held + head)
                    self._total = self._total.plus(Measure(tokens))
                    self._held, self._searched = tail, 0
                    return
        self.feed(block)

    def measure(self, text: str) -> Measure:
        tokenizer = self._tokenizer
        if max(self._expected, self._fed) > BULK_ALONE:
            return tokenizer.measure_bulk(text)
        if isinstance(tokenizer, RankVocabulary) and tokenizer.is_lossless:
            return Measure(tokenizer.count(text))
        return tokenizer.measure(text)


_PARTS_KEPT = 1 << 18


class Repeats:
    """Cuts each text at seams, and measures a part only when it is first met."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._seam = tokenizer.seam
        self._measure = functools.lru_cache(_PARTS_KEPT)(tokenizer.measure)

    def measure(self, text: str) -> Measure:
        parts = self._seam.parts(text) if self._seam and text else [text]
        tokens, unknown, fragments, preserved = zip(*map(self._measure, parts), strict=True)
        return Measure(sum(tokens), sum(unknown), sum(fragments), all(preserved))


NFC_WORTH_A_NOTE = 0.01
NFC_SAMPLE = 8_000  # of each block after the first: checking it all takes longer than counting

_NUL = "it has NUL characters, so it may be binary or UTF-16; they were counted as text"


@dataclass
class FileCount:
    measures: list[Measure] = field(default_factory=list)  # one for each tokenizer
    chars: int = 0
    size: int = 0
    notes: list[str] = field(default_factory=list)


def _pairs(blocks: Iterable[str], raw: bool) -> Iterator[tuple[str, str]]:
    """Each block as it was saved, and as it is counted."""
    if raw:
        return ((block, block) for block in blocks)
    saved, counted = itertools.tee(blocks)
    return itertools.zip_longest(saved, clean_blocks(counted), fillvalue="")


def _is_nfc(text: str) -> bool:
    """By line, since one doubtful character makes Python normalise all that it was given."""
    return text.isascii() or all(unicodedata.is_normalized("NFC", x) for x in text.split("\n"))


def count_file(
    blocks: Iterable[str],
    tokenizers: Sequence[Tokenizer],
    raw: bool,
    on_block: Callable[[int], object],
    expected: int = 0,
) -> FileCount:
    result, tallies = FileCount(), [QuickTally(tokenizer, expected) for tokenizer in tokenizers]
    # To stay in flat memory, each note is measured on the first block that calls for it.
    cleaned = decomposed = None
    for saved, text in _pairs(blocks, raw):
        data = text.encode()
        for tally in tallies:
            tally.feed_encoded(text, data)
        result.chars += len(text)
        result.size += len(data)
        on_block(len(data))
        if cleaned is None and saved != text:
            cleaned = saved, "".join(clean_blocks([saved]))
        if b"\0" in data and _NUL not in result.notes:
            result.notes.append(_NUL)
        checked = text if len(text) == result.chars else text[:NFC_SAMPLE]
        if decomposed is None and not _is_nfc(checked):
            decomposed = checked
    result.measures = [tally.finish() for tally in tallies]

    def scope(part: str) -> str:
        return "" if len(part) == result.chars else f" in a part of {len(part):,} characters"

    for tokenizer, tally in zip(tokenizers, tallies, strict=True):
        if tokenizer.info.asks_provider:
            continue
        if cleaned:
            kept, now = (tally.measure(form).tokens for form in cleaned)
            if kept != now:
                result.notes.append(
                    f"dropping the BOM or the CR of its line ends took {tokenizer.name}'s count "
                    f"from {kept:,} to {now:,}{scope(cleaned[1])}; --raw keeps them"
                )
        if decomposed:
            given = tally.measure(decomposed).tokens
            composed = tally.measure(unicodedata.normalize("NFC", decomposed)).tokens
            if abs(given - composed) > NFC_WORTH_A_NOTE * given:
                result.notes.append(
                    f"counted as given; in NFC, {tokenizer.name} would count {composed:,} tokens "
                    f"and not {given:,}{scope(decomposed)}"
                )
    return result
