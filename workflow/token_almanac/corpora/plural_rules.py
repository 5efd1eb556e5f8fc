"""Which of a plural's forms counts, by CLDR's rules or by a gettext header's.

A plural is translated when every form that whole numbers reach is filled. If it isn't, the
functions here give an empty string.
"""

import functools
import gettext
import re
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

from token_almanac.core.errors import UserError
from token_almanac.languages import tags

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
