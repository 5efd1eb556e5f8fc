"""A plural message counts once, in its general form, since languages have from one to six."""

from collections.abc import Collection

import regex

from token_almanac.core.parsers.json_text import MAX_DEPTH
from token_almanac.corpora.builder import CorpusBuilder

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
