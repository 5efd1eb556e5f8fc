"""Simple checks of how a text is written: its word separator, normal form and script."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from fontTools import unicodedata as ucd

from token_almanac.studies.languages.units import Writing

# The space, the Ethiopic wordspace, the zero-width space and the no-break space.
_SEPARATORS = " \u1361\u200b\u00a0"
_AS_HAN = {"Hira": "Hani", "Kana": "Hani"}  # Japanese mixes the three
_NOT_NFC, _OTHER_SCRIPT, _SPACING = 0.25, 0.1, 2  # the least differences that count as a cause
_ZAWGYI = 0.03  # of the words


def measure(units: Mapping[str, str]) -> Writing:
    characters = Counter("".join(units.values()))
    scripts: Counter[str] = Counter()
    for character, count in characters.items():
        if unicodedata.category(character)[0] in "LM":
            script = ucd.script(character)
            scripts[_AS_HAN.get(script, script)] += count
    del scripts["Zinh"]  # accents belong to no script of their own
    letters = scripts.total() or 1
    separator = max(_SEPARATORS, key=characters.__getitem__)
    not_nfc = sum(not unicodedata.is_normalized("NFC", text) for text in units.values())
    return Writing(
        separator=separator,
        separators=characters[separator] / letters,
        not_nfc=not_nfc / len(units),
        in_script=max(scripts.values(), default=letters) / letters,
    )


def is_zawgyi(burmese: str) -> bool:
    """Zawgyi is an older encoding of Burmese, on Unicode's code points. It stores two signs
    before their consonant, so they start many of its words, and in Unicode none."""
    words = burmese.split()
    return sum(word[0] in "\u1031\u103b" for word in words) > _ZAWGYI * len(words)


def _spoken(separator: str) -> str:
    return "spaces" if separator == " " else f"U+{ord(separator):04X} {unicodedata.name(separator)}"


def unusual(own: Writing, others: Sequence[Writing]) -> list[str]:
    """Where it departs from plain writing (spaces, NFC) and the others don't."""
    found = []
    if own.separator != " " and all(other.separator != own.separator for other in others):
        found.append(f"it parts words with {_spoken(own.separator)}")
    if own.not_nfc - max(other.not_nfc for other in others) > _NOT_NFC:
        found.append(f"{own.not_nfc:.0%} of its units are not in normal form NFC")
    return found


def differences(own: Writing, others: Sequence[Writing]) -> list[str]:
    """As `unusual`, and also where the others agree on what it doesn't do.

    Script is checked only here, since most interface messages hold some names in Latin letters.
    """
    found = unusual(own, others)
    theirs = {other.separator for other in others}
    if own.separator == " " and " " not in theirs:
        found.append(f"it parts words with spaces, and the others with {_spoken(min(theirs))}")
    if min(other.not_nfc for other in others) - own.not_nfc > _NOT_NFC:
        found.append("the others are not in normal form NFC")
    if min(other.in_script for other in others) - own.in_script > _OTHER_SCRIPT:
        found.append(f"{1 - own.in_script:.0%} of its letters are in another script")
    usual = median(other.separators for other in others)
    if theirs == {own.separator} == {" "} and own.separators > _SPACING * usual:
        found.append("it has over twice the others' spaces")
    return found
