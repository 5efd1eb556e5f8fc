"""Cut a text into parts that each fit a number of tokens.

Counts don't add up across a cut, so every part is counted alone. Only `count` is asked of the
tokenizer: it need not have pieces, and it may count some text as 0.
"""

import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.ranks import RankVocabulary

_LINE_END = r"[\n\u2028]"
_STOP = r"""\p{Sentence_Terminal}[\p{Pe}\p{Pf}"'*_]{0,4}+"""
_WIDE_STOP = r"[。！？｡។။።][\p{Pe}\p{Pf}]{0,4}+(?!\p{Sentence_Terminal})"  # needs no space after
_SENTENCE = rf"{_STOP}\s++(?!\p{{Ll}})|{_WIDE_STOP}\s*+"
# A cut falls at the end of a match, so whitespace stays with the text before it.
_PARAGRAPHS = regex.compile(r"\n(?:[^\S\n]*+\n)++|[\f\u2029]")
# The end of a record or a statement, but not of a line of wrapped prose.
_RECORDS = regex.compile(
    rf"""(?:{_STOP}|[;:{{}}>])[^\S\n]{{0,4}}+{_LINE_END}|{_LINE_END}(?![^\S\n]*+[\p{{L}}("'`“])"""
)
_SENTENCES = regex.compile(_SENTENCE)
_LINES = regex.compile(rf"{_LINE_END}|{_STOP}\s++")
_WORDS = regex.compile(r"[^\S\u00a0\u202f]++|[、，；\u200b]")
# As a reader sees them: with their accents and joiners. At each flag of a run, \X alone would
# count back to the run's start.
_CHARACTERS = regex.compile(r"\p{RI}{2}(?=\p{RI})|\X")
_CODE_POINTS = regex.compile(r"(?s).")
_ENDS = (_PARAGRAPHS, _RECORDS, _SENTENCES, _LINES, _WORDS, _CHARACTERS, _CODE_POINTS)
_STARTS = (regex.compile(rf"{_SENTENCE}|{_LINE_END}++"), _WORDS, _CHARACTERS)
_LOOK_AHEAD = 64
_BULK_AFTER = 500_000  # characters, each of which is counted about three times
_GUESSES = 4  # by proportion, before the search falls back on halving


@dataclass(frozen=True)
class Part:
    """`text` is the whole text's `[start:end]`, and `tokens` its count alone."""

    start: int
    end: int
    tokens: int
    text: str


class _Try(NamedTuple):
    """A stretch of the text that was counted."""

    chars: int
    tokens: int


def _narrow(
    lengths: Sequence[int], count: Callable[[int], int], limit: int, fits: _Try, over: _Try
) -> tuple[_Try, _Try]:
    """Move `fits` and `over` toward each other until none of the sorted lengths lies between."""
    low, high = bisect.bisect_right(lengths, fits.chars), bisect.bisect_left(lengths, over.chars)
    guesses = _GUESSES
    while low < high:
        index = (low + high) // 2
        if (guesses := guesses - 1) >= 0:
            share = (limit + 0.5 - fits.tokens) / (over.tokens - fits.tokens)
            aim = fits.chars + share * (over.chars - fits.chars)
            index = max(low, bisect.bisect_right(lengths, aim, low, high) - 1)
        found = _Try(lengths[index], count(lengths[index]))
        if found.tokens <= limit:
            fits, low = found, index + 1
        else:
            over, high = found, index
    return fits, over


class _Splitter:
    def __init__(self, text: str, count: Callable[[str], int], limit: int) -> None:
        self._text = text
        self._count = count
        self._limit = limit
        self._reach = 4 * limit  # about how many characters fitted last time

    def _cuts(self, kind: regex.Pattern[str], start: int, end: int) -> list[int]:
        window = self._text[start : end + _LOOK_AHEAD]  # a copy, which bounds looking back
        found = (start + match.end() for match in kind.finditer(window))
        return [cut for cut in found if cut < end]

    def _too_much(self, start: int) -> _Try:
        """A stretch from `start` that is a little over the limit, or else the rest of the text."""
        rest, chars = len(self._text) - start, self._reach
        while True:
            chars = min(rest, chars + chars // 5 + 2)
            tokens = self._count(self._text[start : start + chars])
            aim = min(4 * chars, chars * self._limit // max(tokens, 1))
            if tokens > self._limit or chars == rest:
                self._reach = aim
                return _Try(chars, tokens)
            chars = aim

    def part(self, start: int, covered: int) -> Part | None:
        """The part from `start` to the best cut after `covered`, if anything fits."""
        text, limit = self._text, self._limit
        over, fits = self._too_much(start), _Try(0, 0)
        if over.tokens <= limit:
            return Part(start, len(text), over.tokens, text[start:])
        for kind in _ENDS:
            if fits.chars and kind is _CHARACTERS:
                break
            if start < covered and kind is _CODE_POINTS:  # rather give up the overlap
                return None
            cuts = self._cuts(kind, start, start + over.chars)
            lengths = [cut - start for cut in cuts if cut > covered]
            before = fits
            fits, over = _narrow(
                lengths, lambda n: self._count(text[start : start + n]), limit, fits, over
            )
            if fits != before and not self._is_scrap(kind, start, fits):
                break
        end = start + fits.chars
        return Part(start, end, fits.tokens, text[start:end]) if fits.chars else None

    def _is_scrap(self, kind: regex.Pattern[str], start: int, fits: _Try) -> bool:
        """Whether this is a short piece, such as a heading, before one that must be cut anyway."""
        if kind not in (_PARAGRAPHS, _RECORDS) or 2 * fits.tokens >= self._limit:
            return False
        after = start + fits.chars
        over = self._too_much(after)
        if over.tokens <= self._limit:
            return False
        cuts = self._cuts(kind, after, after + over.chars)
        return not cuts or self._count(self._text[after : cuts[0]]) > self._limit

    def overlap_start(self, part: Part, overlap: int) -> int:
        """Where the longest end of `part` starts that holds at most `overlap` tokens."""
        text, end = self._text, part.end
        # However short the part, the next one must start later than it did.
        fits, over = _Try(0, 0), _Try(end - part.start, max(part.tokens, overlap + 1))
        for kind in _STARTS:
            lengths = [end - cut for cut in reversed(self._cuts(kind, part.start, end))]
            fits, over = _narrow(
                lengths, lambda n: self._count(text[end - n : end]), overlap, fits, over
            )
            if fits.chars:
                break
        return end - fits.chars


def counter(tokenizer: Tokenizer, size: int) -> Callable[[str], int]:
    """The quickest way to count the parts of a text of that size."""
    if isinstance(tokenizer, RankVocabulary) and size > _BULK_AFTER:
        return tokenizer.count_bulk
    return tokenizer.count


def check_sizes(limit: int, overlap: int) -> None:
    if limit < 1:
        raise UserError(f"a part must be allowed 1 token or more, not {limit}.")
    if not 0 <= overlap < limit:
        raise UserError(f"the overlap must be from 0 to {limit - 1}: less than a part's tokens.")


def split(text: str, count: Callable[[str], int], limit: int, overlap: int = 0) -> Iterator[Part]:
    """Parts of at most `limit` tokens, each repeating at most `overlap` of the one before."""
    check_sizes(limit, overlap)
    splitter, start, covered = _Splitter(text, count, limit), 0, 0
    while covered < len(text):
        part = splitter.part(start, covered)
        if part is None and start < covered:
            part = splitter.part(covered, covered)
        if part is None:
            raise UserError(
                f"the character at offset {covered:,} takes {count(text[covered])} tokens alone, "
                f"and a part may have {limit}. Allow more."
            )
        yield part
        start = covered = part.end
        if overlap and covered < len(text):
            start = splitter.overlap_start(part, overlap)
