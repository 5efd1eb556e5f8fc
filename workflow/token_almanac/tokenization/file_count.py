"""Count one file on several tokenizers in a single pass, and notice what its saved form costs."""

import itertools
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from token_almanac.core.decoding import clean_blocks
from token_almanac.tokenization.base import Measure, Tokenizer
from token_almanac.tokenization.stream import QuickTally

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
