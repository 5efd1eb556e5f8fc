"""Count long texts in constant memory, with exactly the result of counting them whole.

The text arrives in blocks, and is counted in chunks that end at safe split points (see
safe_splits.py). The workflow uses the counter classes, and `almanac count` uses count_file.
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

CHUNK = 1 << 19  # characters to gather before looking for a split point
BULK_AFTER = 2 << 20  # characters after which the faster engine repays its loading time
BULK_ALONE = 1 << 18  # the same, when using it also saves loading tiktoken
MAX_UNBROKEN = 32_000_000  # characters without a split point
_EDGE = 160  # characters at each end of a block in which to look for a split point
_MAX_CACHED_PARTS = 1 << 18
_NFC_NOTE_THRESHOLD = 0.01  # the change in a count, by normalization, that is worth a note
_NFC_SAMPLE = 8_000  # characters of each later block; checking it all is slower than counting
_NUL_NOTE = "it has NUL characters, so it may be binary or UTF-16; they were counted as text"


class StreamCounter:
    """Measures one text: call `feed` with each block, and then `finish`."""

    def __init__(self, tokenizer: Tokenizer, chunk: int = CHUNK) -> None:
        self._tokenizer = tokenizer
        self._chunk = chunk
        self._buffer = ""
        self._searched = 0
        self._fed = 0
        self._total = Measure()

    def feed(self, block: str) -> None:
        self._buffer += block
        self._fed += len(block)
        safe_split = self._tokenizer.safe_split
        if safe_split and len(self._buffer) >= self._chunk:
            if span := safe_split.last(self._buffer, self._searched):
                self._add(self._buffer[: span[0]])
                self._buffer = self._buffer[span[1] :]
            self._searched = max(1, len(self._buffer) - 2)
        if len(self._buffer) > MAX_UNBROKEN:
            raise UserError(
                f"over {MAX_UNBROKEN:,} characters, the limit, hold no place where "
                f"{self._tokenizer.name} can split them safely. Split the text into smaller files."
            )

    def finish(self) -> Measure:
        self._add(self._buffer)
        self._buffer = ""
        return self._total

    def _add(self, text: str) -> None:
        self._total = self._total.plus(self.measure(text))

    def measure(self, text: str) -> Measure:
        """Measure a text with the engine that this counter uses, without adding it to the total."""
        tokenizer = self._tokenizer
        return tokenizer.measure_bulk(text) if self._fed > BULK_AFTER else tokenizer.measure(text)


class FastStreamCounter(StreamCounter):
    """Faster, but may leave `fragments` at 0. `expected` is the size of all input, if known."""

    def __init__(self, tokenizer: Tokenizer, expected: int = 0) -> None:
        super().__init__(tokenizer)
        self._expected = expected

    def feed_encoded(self, block: str, data: bytes) -> None:
        """Feed a block together with its UTF-8, to avoid encoding a long block's middle again."""
        tokenizer, safe_split = self._tokenizer, self._tokenizer.safe_split
        if (
            safe_split
            and isinstance(tokenizer, RankVocabulary)
            and self._fed + len(block) > BULK_ALONE
        ):
            first = safe_split.last(block[:_EDGE])
            last = safe_split.last(block, max(1, len(block) - _EDGE))
            if first and last and first < last:
                head, tail = block[: first[0]], block[last[0] :]
                if tokens := tokenizer.count_utf8(data[len(head.encode()) : -len(tail.encode())]):
                    self._fed += len(block)
                    self._add(self._buffer + head)
                    self._total = self._total.plus(Measure(tokens))
                    self._buffer, self._searched = tail, 0
                    return
        self.feed(block)

    def measure(self, text: str) -> Measure:
        tokenizer = self._tokenizer
        if max(self._expected, self._fed) > BULK_ALONE:
            return tokenizer.measure_bulk(text)
        if isinstance(tokenizer, RankVocabulary) and tokenizer.is_lossless:
            return Measure(tokenizer.count(text))
        return tokenizer.measure(text)


class CachingCounter:
    """Measures texts that share many parts, such as the same records in several formats.

    Each text is split at safe points, and each distinct part is tokenized only once.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._safe_split = tokenizer.safe_split
        self._measure = functools.lru_cache(_MAX_CACHED_PARTS)(tokenizer.measure)

    def measure(self, text: str) -> Measure:
        parts = self._safe_split.parts(text) if self._safe_split and text else [text]
        tokens, unknown, fragments, preserved = zip(*map(self._measure, parts), strict=True)
        return Measure(sum(tokens), sum(unknown), sum(fragments), all(preserved))


@dataclass
class FileCount:
    measures: list[Measure] = field(default_factory=list)  # one for each tokenizer
    chars: int = 0
    size: int = 0  # in bytes of UTF-8
    notes: list[str] = field(default_factory=list)


def _saved_and_cleaned(blocks: Iterable[str], raw: bool) -> Iterator[tuple[str, str]]:
    """Yield each block as it was saved, and as it is counted: without its BOM and CRs."""
    if raw:
        return ((block, block) for block in blocks)
    saved, counted = itertools.tee(blocks)
    return itertools.zip_longest(saved, clean_blocks(counted), fillvalue="")


def _is_nfc(text: str) -> bool:
    """Check by line, since one doubtful character makes Python normalize the whole string."""
    return text.isascii() or all(
        unicodedata.is_normalized("NFC", line) for line in text.split("\n")
    )


def count_file(
    blocks: Iterable[str],
    tokenizers: Sequence[Tokenizer],
    raw: bool,
    on_block: Callable[[int], object],
    expected: int = 0,
) -> FileCount:
    """Count one file on several tokenizers in one pass. `on_block` is told each block's bytes.

    The notes say if a BOM, CRLF line ends or decomposed accents changed the count. To keep memory
    constant, each effect is measured only on the first block that has it.
    """
    result = FileCount()
    counters = [FastStreamCounter(tokenizer, expected) for tokenizer in tokenizers]
    uncleaned_block = decomposed_block = None
    for saved, text in _saved_and_cleaned(blocks, raw):
        data = text.encode()
        for counter in counters:
            counter.feed_encoded(text, data)
        result.chars += len(text)
        result.size += len(data)
        on_block(len(data))
        if uncleaned_block is None and saved != text:
            uncleaned_block = saved
        if b"\0" in data and _NUL_NOTE not in result.notes:
            result.notes.append(_NUL_NOTE)
        is_first_block = len(text) == result.chars
        sample = text if is_first_block else text[:_NFC_SAMPLE]
        if decomposed_block is None and not _is_nfc(sample):
            decomposed_block = sample
    result.measures = [counter.finish() for counter in counters]

    for tokenizer, counter in zip(tokenizers, counters, strict=True):
        if tokenizer.info.asks_provider:  # a note isn't worth more requests
            continue
        if uncleaned_block:
            result.notes += _cleaning_note(tokenizer.name, counter, uncleaned_block, result.chars)
        if decomposed_block:
            result.notes += _nfc_note(tokenizer.name, counter, decomposed_block, result.chars)
    return result


def _cleaning_note(name: str, counter: StreamCounter, saved: str, file_chars: int) -> Iterator[str]:
    cleaned = "".join(clean_blocks([saved]))
    before, after = counter.measure(saved).tokens, counter.measure(cleaned).tokens
    if before != after:
        yield (
            f"dropping the BOM or the CR of its line ends took {name}'s count "
            f"from {before:,} to {after:,}{_scope(cleaned, file_chars)}; --raw keeps them"
        )


def _nfc_note(name: str, counter: StreamCounter, text: str, file_chars: int) -> Iterator[str]:
    given = counter.measure(text).tokens
    composed = counter.measure(unicodedata.normalize("NFC", text)).tokens
    if abs(given - composed) > _NFC_NOTE_THRESHOLD * given:
        yield (
            f"counted as given; in NFC, {name} would count {composed:,} tokens "
            f"and not {given:,}{_scope(text, file_chars)}"
        )


def _scope(part: str, file_chars: int) -> str:
    return "" if len(part) == file_chars else f" in a part of {len(part):,} characters"
