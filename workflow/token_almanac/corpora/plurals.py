"""A plural message counts once, in its general form, since languages have from one to six.

Which of a plural's forms counts, by CLDR's rules or by a gettext header's.

A plural is translated when every form that whole numbers reach is filled. If it isn't, the
functions here give an empty string.
"""

import functools
import gettext
import re
from collections.abc import Collection, Mapping
from typing import Generic, NamedTuple, TypeVar

import regex

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import MAX_DEPTH
from token_almanac.corpora.builder import CorpusBuilder
from token_almanac.languages import tags

_FORMS = ("zero", "one", "two", "few", "many", "other")
REASON = "these are further forms of a plural or a choice, which counts once"
_BRACED = r"(?<braced>\{(?:[^{}]++|(?&braced))*+\})"
_CHOICE = regex.compile(
    r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,\s*(?:offset:\s*\d+)?"
    rf"(?:\s*(?<case>[=\w.-]++)\s*(?<branch>{_BRACED}))++\s*\}}"
)
# As in seat_one, seat.one, seat[one], or Xcode's /seat:dict/one:dict/:string.
_FORM_KEY = regex.compile(rf"(?s)(.*[._/\[])({'|'.join(_FORMS)})((?:[.\]]|:dict/).*)?")
_MAX_BRACES = 300  # far above any message; it bounds the search in text that is full of them


def general_form(message: str) -> tuple[str, int]:
    """An ICU message with each choice replaced by its `other` branch, and how many others went."""
    dropped = 0

    def other(choice: regex.Match[str]) -> str:
        nonlocal dropped
        branches = dict(zip(choice.captures("case"), choice.captures("branch"), strict=True))
        if "other" not in branches:
            return choice[0]
        dropped += len(branches) - 1
        return branches["other"][1:-1]

    if "other" in message and message.count("{") <= _MAX_BRACES:
        while (reduced := _CHOICE.sub(other, message)) != message:
            message = reduced
    return message, dropped


def reduced(reading: CorpusBuilder, language: str, message: str) -> str:
    message, dropped = general_form(message)
    if dropped:
        reading.drop(REASON, language, dropped)
    return message


def _lists_of_choices(keys: Collection[str]) -> set[str]:
    """The levels, such as `reason.`, that hold some key that names no plural form."""
    levels = set()
    for key in keys:
        level = ""
        for step in key.split(".", MAX_DEPTH):
            if step not in _FORMS and not step.isdecimal():
                levels.add(level)
            level += f"{step}."
    return levels


def forms_among(keys: Collection[str]) -> dict[str, tuple[str, str]]:
    """The keys that are forms of a plural, each with the key of its general form and its own
    form's name or number."""
    found: dict[str, tuple[str, str]] = {}
    if not any("other" in key or key.endswith("_plural") for key in keys):
        return found
    choices = _lists_of_choices(keys)
    for key in keys:
        if named := _FORM_KEY.fullmatch(key):
            general = f"{named[1]}other{named[3] or ''}"
            if general in keys and named[1] not in choices:
                found[key] = general, named[2]
        elif key.endswith("_plural"):  # i18next 3: seat and seat_plural, or seat_0 to seat_5
            stem = key.removesuffix("_plural")
            found[key] = key, "other"
            found[stem] = key, "one"
            found |= {f"{stem}_{index}": (key, str(index)) for index in range(len(_FORMS))}
    return found


def drop_further_rows(reading: CorpusBuilder) -> None:
    """A table exported from message files has a row for each form. Keep the general form's."""
    texts = reading.corpus.texts
    members = forms_among({unit for text in texts.values() for unit in text.units})
    further = [unit for unit, (general, _) in members.items() if unit != general]
    for language, text in texts.items():
        if dropped := sum(text.units.pop(unit, None) is not None for unit in further):
            reading.drop(REASON, language, dropped)


TYPICAL = 100  # the number whose form counts
_NUMBERS = range(200)  # the rules go by the last two digits, and make exceptions of small numbers
Form = TypeVar("Form")


class Rule(NamedTuple, Generic[Form]):
    general: Form
    reached: frozenset[Form]


@functools.cache
def _cldr(language: str) -> Rule[str]:
    from babel import Locale, localedata

    tag = tags.parse(language)
    locale = Locale(tag.short) if tag and localedata.exists(tag.short) else None
    forms = [locale.plural_form(number) if locale else "other" for number in _NUMBERS]
    return Rule(forms[TYPICAL], frozenset(forms))


@functools.cache
def _compiled(expression: str) -> Rule[int]:
    forms = [*map(gettext.c2py(expression), _NUMBERS)]
    return Rule(forms[TYPICAL], frozenset(forms))


def from_header(plural_forms: str, where: str) -> Rule[int] | None:
    """The rule in a Plural-Forms field, unless it is absent or still the template's."""
    found = re.search(r"\bplural\s*=\s*([^;]+)", plural_forms)
    if not found or "EXPRESSION" in found[1]:
        return None
    try:
        return _compiled(found[1].strip())
    except (ValueError, SyntaxError, ArithmeticError):
        raise UserError(f"{where}: its Plural-Forms is no valid rule. Mend the header.") from None


def by_index(forms: Mapping[int, str], rule: Rule[int] | None = None) -> str:
    """Of numbered forms, the one for 100. Without a rule their order is unknown: the last."""
    rule = rule or Rule(max(forms), frozenset(range(max(forms) + 1)))
    whole = all(forms.get(index, "").strip() for index in rule.reached)
    return forms[rule.general] if whole else ""


def by_name(forms: Mapping[str, str], language: str) -> str:
    """Of named forms, `other`, or without it the one for 100. `other` serves for any not given."""
    rule = _cldr(language)
    if any(not text.strip() for name, text in forms.items() if name in rule.reached):
        return ""
    if forms.get("other", "").strip():
        return forms["other"]
    if len(rule.reached) == len(forms) == 1:  # i18next 3 gives Japanese's only form no suffix
        return next(iter(forms.values()))
    return forms[rule.general] if rule.reached <= forms.keys() else ""
