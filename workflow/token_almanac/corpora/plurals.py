"""Count a plural message once, in its general form.

Languages have from one to six plural forms, so counting them all would inflate the premium of
Russian or Arabic. The *general form* is the one called `other`, or else the one used for 100.

Files write the forms in three ways, and this module has a part for each: inside one message, under
separate keys, or as a list. The last part chooses among the forms. A plural is translated only if
it has every form that whole numbers use; otherwise the choice is an empty string.
"""

import difflib
import functools
import gettext
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import regex

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import MAX_DEPTH
from token_almanac.corpora.builder import CorpusBuilder
from token_almanac.languages import tags

_FORM_NAMES = ("zero", "one", "two", "few", "many", "other")  # CLDR's plural categories
_GENERAL_NUMBER = 100
_SAMPLE_NUMBERS = range(200)  # rules depend on the last two digits, with exceptions for small n
_EXTRA_FORMS = "these are further forms of a plural or a choice, which counts once"

_BRACED = r"(?<braced>\{(?:[^{}]++|(?&braced))*+\})"
# As in {n, plural, one {# seat} other {# seats}}.
_ICU_CHOICE = regex.compile(
    r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,\s*(?:offset:\s*\d+)?"
    rf"(?:\s*(?<case>[=\w.-]++)\s*(?<branch>{_BRACED}))++\s*\}}"
)
# As in {{PLURAL:$1|$1 seat|$1 seats}}. A branch may contain a template, or a [[link|label]].
_MEDIAWIKI_CHOICE = regex.compile(
    r"(?i)\{\{(?:PLURAL|GENDER):[^{}|]*+"
    rf"(?:\|(?<branch>(?:\[\[[^][{{}}]*+\]\]|[^{{}}|]|{_BRACED})*+))++\}}\}}"
)
_MAX_BRACES = 300  # far above any real message; it bounds the search in text that is full of them

# As in seat_one, seat.one, seat[one], or Xcode's /seat:dict/one:dict/:string.
_FORM_KEY = regex.compile(
    rf"(?s)(?<before>.*[._/\[])(?<form>{'|'.join(_FORM_NAMES)})(?<after>(?:[.\]]|:dict/).*)?"
)
# As in %d, %1$d, %(count)s, {n}, {{ .Count }} and :count.
_NUMBER_PLACEHOLDER = re.compile(r"(?i)%(?:\d+\$)?l*[dinu]\b|[{(:.$]\s*(?:n|num|number|count)\b")
_MIN_FORM_SIMILARITY = 0.5

Form = TypeVar("Form")


def record_extra_forms(builder: CorpusBuilder, language: str, count: int) -> None:
    """Record, for exclusions.csv, how many forms of a plural were not counted."""
    if count > 0:
        builder.drop(_EXTRA_FORMS, language, count)


# Forms inside one message


def general_form(message: str) -> tuple[str, int]:
    """Replace each ICU or MediaWiki choice by its general branch, and count the branches dropped.

    "{n, plural, one {# seat} other {# seats}} left" gives ("# seats left", 1).
    """
    dropped = 0

    def icu_branch(choice: regex.Match[str]) -> str:
        nonlocal dropped
        branches = dict(zip(choice.captures("case"), choice.captures("branch"), strict=True))
        if "other" not in branches:
            return choice[0]
        dropped += len(branches) - 1
        return branches["other"][1:-1]

    def mediawiki_branch(choice: regex.Match[str]) -> str:
        nonlocal dropped
        branches = choice.captures("branch")
        dropped += len(branches) - 1
        # The last is the general one, apart from those for an exact number, such as "0=none".
        general = [branch for branch in branches if not re.match(r"\d+=", branch)]
        return general[-1] if general else ""

    if ("other" in message or "|" in message) and 0 < message.count("{") <= _MAX_BRACES:
        previous = None
        while message != previous:  # a branch may contain another choice
            previous = message
            message = _MEDIAWIKI_CHOICE.sub(mediawiki_branch, _ICU_CHOICE.sub(icu_branch, message))
    return message, dropped


def simplify(builder: CorpusBuilder, language: str, message: str) -> str:
    """Return a message's general form, and record the branches that were dropped."""
    message, dropped = general_form(message)
    record_extra_forms(builder, language, dropped)
    return message


# Forms under separate keys


class FormKey(NamedTuple):
    general_key: str  # the key under which the whole plural is counted
    form: str  # a name such as "few", or an index such as "2"


def find_form_keys(keys: Collection[str]) -> dict[str, FormKey]:
    """Find the keys that are forms of a plural: `seat_one` gives FormKey("seat_other", "one")."""
    form_keys: dict[str, FormKey] = {}
    if not any("other" in key or key.endswith("_plural") for key in keys):
        return form_keys
    ordinary_levels = _levels_with_ordinary_keys(keys)
    for key in keys:
        if match := _FORM_KEY.fullmatch(key):
            general_key = f"{match['before']}other{match['after'] or ''}"
            if general_key in keys and match["before"] not in ordinary_levels:
                form_keys[key] = FormKey(general_key, match["form"])
        elif key.endswith("_plural"):  # i18next 3 has seat and seat_plural, or seat_0 to seat_5
            stem = key.removesuffix("_plural")
            form_keys[key] = FormKey(key, "other")
            form_keys[stem] = FormKey(key, "one")
            for index in range(len(_FORM_NAMES)):
                form_keys[f"{stem}_{index}"] = FormKey(key, str(index))
    return form_keys


def _levels_with_ordinary_keys(keys: Collection[str]) -> set[str]:
    """Find the levels that have a key which is not a plural form.

    If there is a `reason.spam`, then `reason.other` is an option in a menu, and not a plural.
    """
    levels = set()
    for key in keys:
        level = ""
        for step in key.split(".", MAX_DEPTH):
            if step not in _FORM_NAMES and not step.isdecimal():
                levels.add(level)
            level += f"{step}."
    return levels


def named_forms(value: object) -> dict[str, str] | None:
    """Return the forms if a value is an object such as `{"one": ..., "other": ...}`."""
    if not isinstance(value, dict) or not value:
        return None
    if not all(key in _FORM_NAMES and isinstance(value[key], str | None) for key in value):
        return None
    return {key: text for key, text in value.items() if text is not None}


def drop_extra_rows(builder: CorpusBuilder) -> None:
    """Keep only the general form's row, in a table that has a row for each form."""
    texts = builder.corpus.texts
    form_keys = find_form_keys({unit for text in texts.values() for unit in text.units})
    extra_units = [unit for unit, form_key in form_keys.items() if unit != form_key.general_key]
    for language, text in texts.items():
        dropped = sum(text.units.pop(unit, None) is not None for unit in extra_units)
        record_extra_forms(builder, language, dropped)


# Forms as a list


def could_be_forms(items: Sequence[object]) -> bool:
    """Tell whether a list has only texts, and no more than six forms and a msgid."""
    is_short = 0 < len(items) <= len(_FORM_NAMES) + 1
    return is_short and all(isinstance(item, str | None) for item in items)


def lists_are_forms(lists: Mapping[str, Sequence[str | None]]) -> bool:
    """Tell whether one key's lists, by language, are a plural and not steps, names or paragraphs.

    In most languages, a plural has about as many items as the language has forms, and the items
    resemble each other. There must also be a sign that they depend on a number.
    """
    texts = {language: [item or "" for item in items] for language, items in lists.items()}
    fitting = [language for language, items in texts.items() if _fits_language(items, language)]
    pairs = [(items[-2], items[-1]) for items in texts.values() if len(items) > 1 and items[-1]]
    if len(fitting) <= len(texts) / 2 or not pairs:
        return False
    depends_on_number = len({len(texts[language]) for language in fitting}) > 1 or any(
        _NUMBER_PLACEHOLDER.search(last) or _is_english_plural(previous, last)
        for previous, last in pairs
    )
    return depends_on_number and sum(_are_similar(*pair) for pair in pairs) >= len(pairs) / 2


def _fits_language(items: Sequence[str], language: str) -> bool:
    # Some tools add a form for fractions or for millions, which the sample numbers don't reach.
    needed = len(_cldr_rule(language).required)
    return needed <= len(items) <= min(needed + 1, len(_FORM_NAMES))


def _is_english_plural(singular: str, plural: str) -> bool:
    """Tell whether a word of the first text has an English plural ending in the second."""
    new_words = set(re.findall(r"\w+", plural)) - set(words := re.findall(r"\w+", singular))
    return any(new_words & {f"{word}s", f"{word}es", f"{word[:-1]}ies"} for word in words)


def _are_similar(first: str, second: str) -> bool:
    # Compare only the starts, since difflib takes quadratic time.
    matcher = difflib.SequenceMatcher(None, first[:150], second[:150])
    return matcher.ratio() >= _MIN_FORM_SIMILARITY


# Choosing the form that counts


class Rule(NamedTuple, Generic[Form]):
    """What a language's plural rule says. A form is an index for gettext, and a name for CLDR."""

    general: Form  # the form for 100
    required: frozenset[Form]  # the forms that whole numbers use


def parse_gettext_rule(plural_forms: str, where: str) -> Rule[int] | None:
    """Parse a Plural-Forms header. Return None if it is absent, or is still the template's."""
    match = re.search(r"\bplural\s*=\s*([^;]+)", plural_forms)
    if not match or "EXPRESSION" in match[1]:
        return None
    try:
        return _compile_gettext_rule(match[1].strip())
    except (ValueError, SyntaxError, ArithmeticError):
        raise UserError(f"{where}: its Plural-Forms is not a valid rule. Fix it.") from None


@functools.cache
def _compile_gettext_rule(expression: str) -> Rule[int]:
    forms = list(map(gettext.c2py(expression), _SAMPLE_NUMBERS))
    return Rule(forms[_GENERAL_NUMBER], frozenset(forms))


@functools.cache
def _cldr_rule(language: str) -> Rule[str]:
    from babel import Locale, localedata

    tag = tags.parse(language)
    locale = Locale(tag.short) if tag and localedata.exists(tag.short) else None
    forms = [locale.plural_form(number) if locale else "other" for number in _SAMPLE_NUMBERS]
    return Rule(forms[_GENERAL_NUMBER], frozenset(forms))


def choose_by_index(forms: Mapping[int, str], rule: Rule[int] | None = None) -> str:
    """Choose the numbered form for 100. Without a rule the order is unknown, so take the last."""
    rule = rule or Rule(max(forms), frozenset(range(max(forms) + 1)))
    is_complete = all(forms.get(index, "").strip() for index in rule.required)
    return forms[rule.general] if is_complete else ""


def choose_by_name(forms: Mapping[str, str], language: str) -> str:
    """Choose `other`, which also serves for any form that is absent, or else the form for 100."""
    rule = _cldr_rule(language)
    if any(not text.strip() for name, text in forms.items() if name in rule.required):
        return ""
    if forms.get("other", "").strip():
        return forms["other"]
    if len(rule.required) == len(forms) == 1:  # i18next 3 gives Japanese's only form no suffix
        return next(iter(forms.values()))
    return forms[rule.general] if rule.required <= forms.keys() else ""
