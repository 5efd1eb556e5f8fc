"""Split a text into parts (chunks) that each fit a token limit.

For each part, we first find a stretch that is a little over the limit. Then we search it for the
last paragraph end that fits; failing that, the last sentence end, and so on down to characters.

Token counts don't add up across a cut, so every candidate is counted by itself. We need only the
tokenizer's `count`, so this also works for closed models.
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
# Grapheme clusters: characters with their accents and joiners. Flags have their own branch,
# because \X alone takes quadratic time on a long run of them.
_CHARACTERS = regex.compile(r"\p{RI}{2}(?=\p{RI})|\X")
_CODE_POINTS = regex.compile(r"(?s).")
# Where a part may end, and where an overlap may start, each from best to worst.
_ENDS = (_PARAGRAPHS, _RECORDS, _SENTENCES, _LINES, _WORDS, _CHARACTERS, _CODE_POINTS)
_STARTS = (regex.compile(rf"{_SENTENCE}|{_LINE_END}++"), _WORDS, _CHARACTERS)
_LOOK_AHEAD = 64  # characters past a stretch that the patterns above may need to see
_BULK_AFTER = 500_000  # characters, each of which is counted about three times
_GUESSES = 4  # interpolated guesses, before a search falls back on bisection


@dataclass(frozen=True)
class Part:
    """One chunk. `text` is the whole text's `[start:end]`, and `tokens` is its own count."""

    start: int
    end: int
    tokens: int
    text: str


class _Stretch(NamedTuple):
    """The length and token count of a stretch of text that we tried."""

    chars: int
    tokens: int


def _narrow(
    lengths: Sequence[int], count: Callable[[int], int], limit: int, fits: _Stretch, over: _Stretch
) -> tuple[_Stretch, _Stretch]:
    """Search the sorted `lengths` for the longest stretch that fits the limit.

    `fits` and `over` are stretches known to be within the limit and over it. Returns the closest
    such pair, with none of the lengths between them.
    """
    low, high = bisect.bisect_right(lengths, fits.chars), bisect.bisect_left(lengths, over.chars)
    guesses = _GUESSES
    while low < high:
        index = (low + high) // 2
        if guesses > 0:
            guesses -= 1
            share = (limit + 0.5 - fits.tokens) / (over.tokens - fits.tokens)
            aim = fits.chars + share * (over.chars - fits.chars)
            index = max(low, bisect.bisect_right(lengths, aim, low, high) - 1)
        found = _Stretch(lengths[index], count(lengths[index]))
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
        self._expected_chars = 4 * limit  # about how many characters fitted last time

    def _cuts(self, kind: regex.Pattern[str], start: int, end: int) -> list[int]:
        """Return the offsets between `start` and `end` at which this kind of boundary occurs."""
        window = self._text[start : end + _LOOK_AHEAD]  # a copy, so no pattern looks further back
        found = (start + match.end() for match in kind.finditer(window))
        return [cut for cut in found if cut < end]

    def _overshoot(self, start: int) -> _Stretch:
        """Return a stretch from `start` that is a little over the limit, or else all the rest."""
        rest, chars = len(self._text) - start, self._expected_chars
        while True:
            chars = min(rest, chars + chars // 5 + 2)
            tokens = self._count(self._text[start : start + chars])
            aim = min(4 * chars, chars * self._limit // max(tokens, 1))
            if tokens > self._limit or chars == rest:
                self._expected_chars = aim
                return _Stretch(chars, tokens)
            chars = aim

    def part(self, start: int, covered: int) -> Part | None:
        """Return the part from `start` to the best cut, or None if nothing fits.

        Earlier parts cover the text up to `covered`, so the cut must come after that.
        """
        text, limit = self._text, self._limit
        over, fits = self._overshoot(start), _Stretch(0, 0)
        if over.tokens <= limit:
            return Part(start, len(text), over.tokens, text[start:])
        for kind in _ENDS:
            if fits.chars and kind is _CHARACTERS:
                break
            if start < covered and kind is _CODE_POINTS:  # better to drop the overlap
                return None
            cuts = self._cuts(kind, start, start + over.chars)
            lengths = [cut - start for cut in cuts if cut > covered]
            before = fits
            fits, over = _narrow(
                lengths, lambda n: self._count(text[start : start + n]), limit, fits, over
            )
            if fits != before and not self._is_orphan(kind, start, fits):
                break
        end = start + fits.chars
        return Part(start, end, fits.tokens, text[start:end]) if fits.chars else None

    def _is_orphan(self, kind: regex.Pattern[str], start: int, fits: _Stretch) -> bool:
        """Return whether this is short, like a heading, and what follows must be cut anyway."""
        if kind not in (_PARAGRAPHS, _RECORDS) or 2 * fits.tokens >= self._limit:
            return False
        after = start + fits.chars
        over = self._overshoot(after)
        if over.tokens <= self._limit:
            return False
        cuts = self._cuts(kind, after, after + over.chars)
        return not cuts or self._count(self._text[after : cuts[0]]) > self._limit

    def overlap_start(self, part: Part, overlap: int) -> int:
        """Return where the next part starts, so that it repeats at most `overlap` tokens."""
        text, end = self._text, part.end
        # However short the part, the next one must start later than it did.
        fits, over = _Stretch(0, 0), _Stretch(end - part.start, max(part.tokens, overlap + 1))
        for kind in _STARTS:
            lengths = [end - cut for cut in reversed(self._cuts(kind, part.start, end))]
            fits, over = _narrow(
                lengths, lambda n: self._count(text[end - n : end]), overlap, fits, over
            )
            if fits.chars:
                break
        return end - fits.chars


def counter(tokenizer: Tokenizer, size: int) -> Callable[[str], int]:
    """Return the fastest function for counting the parts of a text of `size` characters."""
    if isinstance(tokenizer, RankVocabulary) and size > _BULK_AFTER:
        return tokenizer.count_bulk
    return tokenizer.count


def check_sizes(limit: int, overlap: int) -> None:
    if limit < 1:
        raise UserError(f"a part must be allowed 1 token or more, not {limit}.")
    if not 0 <= overlap < limit:
        raise UserError(f"the overlap must be from 0 to {limit - 1}: less than a part's tokens.")


def split(text: str, count: Callable[[str], int], limit: int, overlap: int = 0) -> Iterator[Part]:
    """Yield parts of at most `limit` tokens, each repeating at most `overlap` of the one before."""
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
