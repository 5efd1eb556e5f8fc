"""Find where a text mentions a value, in any letter case and any usual spelling.

"It was $3,750 on March 1, 2019" mentions the number 3750 and the string "2019-03-01". All positions
are in the text as `normalize` returns it.
"""

import calendar
import datetime
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from token_almanac.studies.comprehension.records import Scalar

Canonical = Decimal | str  # equal for two values that a person would call the same

# Typographic signs become ASCII, and Markdown's emphasis and code marks are dropped.
_PLAIN_SIGNS = str.maketrans(
    {"−": "-", "’": "'", "“": '"', "”": '"', "‘": "'", "*": None, "`": None}
)
# A string that is only a number, such as "3,750". A code such as "008" is not one.
_NUMERIC_STRING = re.compile(r"-?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?")
# A letter or digit, except of scripts such as Chinese and Thai that put no space around a value.
_WORD_CHARACTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
# A word may contain punctuation, so "a-1" and "x@y.org" don't mention "1" or "y".
_WORD_START = re.compile(rf"(?<!{_WORD_CHARACTER})(?<!{_WORD_CHARACTER}[-.@/'])")
_WORD_END = re.compile(rf"(?![-.@/]?{_WORD_CHARACTER})")
_NUMBER = re.compile(
    rf"{_WORD_START.pattern}(?P<sign>-?)[$€£]?"
    r"(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)"  # with or without commas
    r"(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,4})?|\.[0-9]+)"
    r"(?![-.:][0-9]|[0-9]|[a-z]+[0-9])"  # not the start of a date, a time, a version or a hash
)
_NUMBER_WORDS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty",
)
_NUMBER_WORD = re.compile(rf"(?<![\w-])({'|'.join(_NUMBER_WORDS)})(?![\w-])")
_DAY_SUFFIXES = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
# Common words that can also be values: Iceland's country code is IS.
_STOP_WORD = re.compile(
    r"a|all|an|and|answer|are|as|at|be|by|data|for|has|i|in|is|it|no|not|of|on|or|record|so|that"
    r"|the|this|to|value|was|with"
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    value: Canonical | None  # None for what can't be an answer, such as a field's name


def normalize(text: str) -> str:
    """Fold the case, use plain signs, and reduce all white space to single spaces."""
    return _normalize_keeping_case(text).casefold()


def _normalize_keeping_case(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS).split())


def canonical(value: Scalar) -> Canonical:
    """Return the form in which values are compared. 3750 equals "3,750", as CSV has no types."""
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return Decimal(value)
    text = normalize(str(value))
    return Decimal(text.replace(",", "")) if _NUMERIC_STRING.fullmatch(text) else text


def find_number_words(text: str) -> list[Mention]:
    """Find the numbers from zero to twenty that a normalized text spells out."""
    return [
        Mention(match.start(), match.end(), Decimal(_NUMBER_WORDS.index(match[1])))
        for match in _NUMBER_WORD.finditer(text)
    ]


class MentionFinder:
    """Finds the given strings and field names in a text, and every number."""

    def __init__(self, values: Iterable[Scalar], field_names: Iterable[str]) -> None:
        strings = sorted({each for each in map(canonical, values) if isinstance(each, str)} - {""})
        # Where two of these have the same spelling, the later one wins.
        self._by_spelling: dict[str, str | None] = {normalize(name): None for name in field_names}
        self._by_spelling |= {other: text for text in strings for other in _other_spellings(text)}
        self._by_spelling |= {text: text for text in strings}

    def find(self, original: str) -> list[Mention]:
        """Return the mentions in order. The longest wins, so "New York" doesn't mention York."""
        text = normalize(original)
        candidates = list(self._find_strings(text, _normalize_keeping_case(original)))
        for match in _NUMBER.finditer(text):
            number = Decimal(match["sign"] + match["digits"].replace(",", ""))
            candidates.append(Mention(match.start(), match.end(), number))
        mentions: list[Mention] = []
        for candidate in sorted(candidates, key=lambda each: (each.start, -each.end)):
            if not mentions or candidate.start >= mentions[-1].end:
                mentions.append(candidate)
        return mentions

    def _find_strings(self, text: str, cased_text: str) -> Iterator[Mention]:
        is_all_capitals = cased_text.isupper()
        for spelling, value in self._by_spelling.items():
            if not spelling or spelling not in text or _NUMERIC_STRING.fullmatch(spelling):
                continue
            is_stop_word = value and _STOP_WORD.fullmatch(spelling)
            for start, end in _whole_word_spans(spelling, text):
                # A stop word counts as a value only in capitals, in quotes or at a clause's end.
                # A lone capital at the very start is just the start of a sentence.
                in_capitals = cased_text[start:end].isupper() and not is_all_capitals and end > 1
                ends_clause = text[end : end + 1] in ("", ".", '"', ",")
                if not is_stop_word or in_capitals or ends_clause:
                    yield Mention(start, end, value)


def _whole_word_spans(spelling: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each occurrence that is not part of a longer word."""
    needs_word_start = re.match(_WORD_CHARACTER, spelling[0])
    needs_word_end = re.match(_WORD_CHARACTER, spelling[-1])
    for match in re.finditer(re.escape(spelling), text):
        if needs_word_start and not _WORD_START.match(text, match.start()):
            continue
        if needs_word_end and not _WORD_END.match(text, match.end()):
            continue
        yield match.span()


def _other_spellings(text: str) -> Iterator[str]:
    """Yield a sentence without its final punctuation, and an ISO date in English words."""
    if len(text) > 1 and text.endswith((".", "!", "?")):
        yield text[:-1]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        try:
            date = datetime.date.fromisoformat(text)
        except ValueError:
            return
        for month in (calendar.month_name[date.month], calendar.month_abbr[date.month]):
            for day in (date.day, f"{date.day}{_DAY_SUFFIXES.get(date.day, 'th')}"):
                yield f"{month.lower()} {day}, {date.year}"
                yield f"{day} {month.lower()} {date.year}"
