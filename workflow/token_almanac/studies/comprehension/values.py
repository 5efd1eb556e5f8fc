"""Where a text names a value: in any letter case, and a number or a date in any usual spelling.

The records in a value, and the fields of each, however deep.
"""

import calendar
import datetime
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from token_almanac.core.parsers.json_text import Json

Scalar: TypeAlias = bool | int | Decimal | str
Field: TypeAlias = tuple[str | int, ...]  # the keys and positions that lead to a value
Record: TypeAlias = dict[Field, Scalar]


def leaves(value: Json, field: Field = ()) -> Iterator[tuple[Field, Scalar]]:
    """Without null and "", which a table can't tell from each other or from an absent key."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*field, step))
    elif value is not None and value != "":
        yield field, value


def _lists(value: Json, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists(inner, (*keys, key))
    elif isinstance(value, list) and sum(isinstance(item, dict) for item in value) > 1:
        yield keys, value


def longest_list(value: Json) -> tuple[tuple[str, ...], list[Any]]:
    """The keys that lead to the longest list of objects, and that list, or an empty one."""
    return max(_lists(value, ()), key=lambda found: len(found[1]), default=((), []))


def replaced(value: Any, keys: tuple[str, ...], part: Json) -> Json:
    return {**value, keys[0]: replaced(value[keys[0]], keys[1:], part)} if keys else part


def records_of(value: Json) -> list[Record]:
    """Data with no list of objects is one record."""
    return [dict(leaves(each)) for each in longest_list(value)[1] or [value]]


def is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


Identity = Decimal | str  # two values that a reader would call the same have one
_CANONICAL = re.compile(r"-?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?")
# Chinese, Japanese, Korean and Thai set no space around a value.
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
_STARTS = re.compile(rf"(?<!{_LETTER})(?<!{_LETTER}[-.@/'])")
_ENDS = re.compile(rf"(?![-.@/]?{_LETTER})")
_NUMBER = re.compile(
    rf"{_STARTS.pattern}(-?)[$€£]?"
    r"((?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,4})?|\.[0-9]+)"
    r"(?![-.:][0-9]|[0-9]|[a-z]+[0-9])"
)
_SIGNS = str.maketrans({"−": "-", "’": "'", "“": '"', "”": '"', "‘": "'", "*": None, "`": None})
_NUMERALS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty",
)
_NUMERAL = re.compile(rf"(?<![\w-])({'|'.join(_NUMERALS)})(?![\w-])")
# Values that are also the small words of a sentence, as Iceland's code is.
_SMALL_WORD = re.compile(
    r"a|all|an|and|answer|are|as|at|be|by|data|for|has|i|in|is|it|no|not|of|on|or|record|so|that"
    r"|the|this|to|value|was|with"
)


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split())


def folded(text: str) -> str:
    return _spaced(text).casefold()


def identity(value: Scalar) -> Identity:
    """A number is the same as its digits in a string, as in a format without types."""
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return Decimal(value)
    text = folded(str(value))
    return Decimal(text.replace(",", "")) if _CANONICAL.fullmatch(text) else text


@dataclass(frozen=True)
class Mention:
    start: int  # in the folded text
    end: int
    value: Identity | None  # None for a field's name


def _spellings(text: str) -> Iterator[str]:
    yield text
    if text[-1:] in (".", "!", "?") and len(text) > 1:
        yield text[:-1]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        try:
            date = datetime.date.fromisoformat(text)
        except ValueError:
            return
        suffix = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
        for month in (calendar.month_name[date.month], calendar.month_abbr[date.month]):
            for day in (date.day, f"{date.day}{suffix.get(date.day, 'th')}"):
                yield f"{month.lower()} {day}, {date.year}"
                yield f"{day} {month.lower()} {date.year}"


class Mentions:
    """Finds the known texts, and every number. The longest wins: "New York" doesn't name York."""

    def __init__(self, values: Iterable[Scalar], names: Iterable[str]) -> None:
        texts = sorted({each for each in map(identity, values) if isinstance(each, str)} - {""})
        self._known: dict[str, str | None] = {folded(name): None for name in names if name.strip()}
        self._known |= {spelling: text for text in texts for spelling in _spellings(text)}
        self._known |= {text: text for text in texts}

    def _texts(self, text: str, original: str) -> Iterator[Mention]:
        for spelling, value in self._known.items():
            if not spelling or spelling not in text or _CANONICAL.fullmatch(spelling):
                continue
            found = [
                Mention(match.start(), match.end(), value)
                for match in re.finditer(re.escape(spelling), text)
                if not re.match(_LETTER, spelling[0]) or _STARTS.match(text, match.start())
                if not re.match(_LETTER, spelling[-1]) or _ENDS.match(text, match.end())
            ]
            if value and _SMALL_WORD.fullmatch(spelling):
                found = [each for each in found if _stands_out(each, text, original)]
            yield from found

    def of(self, original: str) -> list[Mention]:
        text = folded(original)
        found = list(self._texts(text, _spaced(original)))
        for match in _NUMBER.finditer(text):
            number = Decimal(match[1] + match[2].replace(",", ""))
            found.append(Mention(match.start(), match.end(), number))
        kept: list[Mention] = []
        for each in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not kept or each.start >= kept[-1].end:
                kept.append(each)
        return kept


def _stands_out(mention: Mention, text: str, original: str) -> bool:
    """Whether a small word is meant as a value: it is quoted, in capitals, or ends a clause."""
    before, after = text[: mention.start], text[mention.end :]
    as_written = original[mention.start : mention.end]
    capitals = (
        as_written.isupper() and not original.isupper() and bool(before or len(as_written) > 1)
    )
    return capitals or after[:1] in ("", ".", '"', ",")


def numerals(text: str) -> list[Mention]:
    """The numbers that a folded text spells in words."""
    return [
        Mention(match.start(), match.end(), Decimal(_NUMERALS.index(match[1])))
        for match in _NUMERAL.finditer(text)
    ]
