"""Measure how a text is written: its word separator, Unicode normal form and script.

Two translations into one language can differ in these, and then take very different numbers of
tokens. The causes found here are written to odd_texts.csv.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from fontTools import unicodedata as ucd

from token_almanac.studies.languages.units import Writing

# The space, the Ethiopic wordspace, the zero-width space and the no-break space.
_SEPARATORS = " \u1361\u200b\u00a0"
_AS_HAN = {"Hira": "Hani", "Kana": "Hani"}  # Japanese mixes kana with Han

# The smallest differences from the other texts that count as a cause.
_MIN_NOT_NFC_GAP = 0.25  # share of the units
_MIN_SCRIPT_GAP = 0.1  # share of the letters
_MIN_SPACING_RATIO = 2  # times as many spaces

_MIN_ZAWGYI_SHARE = 0.03  # share of the words that start with a misplaced sign


def measure(units: Mapping[str, str]) -> Writing:
    """Measure one text, given its units by id."""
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
    """Detect Zawgyi, an older encoding of Burmese that reuses Unicode's code points.

    Zawgyi stores two signs before their consonant, so they start many words. In Unicode they never
    do.
    """
    words = burmese.split()
    return sum(word[0] in "\u1031\u103b" for word in words) > _MIN_ZAWGYI_SHARE * len(words)


def _separator_name(separator: str) -> str:
    return "spaces" if separator == " " else f"U+{ord(separator):04X} {unicodedata.name(separator)}"


def unusual(own: Writing, others: Sequence[Writing]) -> list[str]:
    """List the ways in which only this text departs from ordinary writing (spaces and NFC)."""
    causes = []
    if own.separator != " " and all(other.separator != own.separator for other in others):
        causes.append(f"it separates words with {_separator_name(own.separator)}")
    if own.not_nfc - max(other.not_nfc for other in others) > _MIN_NOT_NFC_GAP:
        causes.append(
            f"{own.not_nfc:.0%} of its passages are not in Unicode's usual normal form, NFC"
        )
    return causes


def differences(own: Writing, others: Sequence[Writing]) -> list[str]:
    """List what `unusual` does, and also the habits that all the others have and this text lacks.

    This needs at least two others. With one, a difference in script would mean little, because most
    interface messages contain some names in Latin letters.
    """
    causes = unusual(own, others)
    other_separators = {other.separator for other in others}
    if own.separator == " " and " " not in other_separators:
        causes.append(
            "it separates words with spaces, and the others with "
            + _separator_name(min(other_separators))
        )
    if min(other.not_nfc for other in others) - own.not_nfc > _MIN_NOT_NFC_GAP:
        causes.append("the others are not in Unicode's usual normal form, NFC")
    if min(other.in_script for other in others) - own.in_script > _MIN_SCRIPT_GAP:
        causes.append(f"{1 - own.in_script:.0%} of its letters are in another script")
    usual = median(other.separators for other in others)
    if other_separators == {own.separator} == {" "} and own.separators > _MIN_SPACING_RATIO * usual:
        causes.append("it has over twice the others' spaces")
    return causes
