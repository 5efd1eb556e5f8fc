"""One tag and one name for a language and script, whatever a corpus calls it.

Both follow from the text's own label, code and script, so they are the same in every run.

A text's language name, ISO 639-3 code and script.
"""

import functools
import re
from collections import Counter

import langcodes
from fontTools import unicodedata as ucd
from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue
from langcodes.data_dicts import LIKELY_SUBTAGS
from language_data.names import code_to_names

from token_almanac.languages import tags

# Codes that corpora use for the same written language.
_SAME = {"zsm": "zlm", "fil": "tgl", "nor": "nob"}
# A standard variety goes by the tag and the name of its macrolanguage.
_STANDARD = {
    *("arb", "azj", "ekk", "pes", "lvs", "khk", "zlm", "npi", "als", "swh", "uzn", "cmn"),
    *("ory", "gaz", "plt", "ydd", "pbu", "kmr"),
}
# Where CLDR's name is not the one that most readers look for.
_NAMES = {"bn": "Bengali", "ku": "Kurdish (Kurmanji)", "pnb": "Western Punjabi"}
_SCRIPT_NAMES = {"Hans": "Simplified", "Hant": "Traditional", "Jpan": "Japanese"}
# CLDR's codes for writing that Unicode's script property doesn't tell apart.
_IN_UNICODE = {"Hans": "Hani", "Hant": "Hani", "Kore": "Hang"}
_TRADITIONAL = re.compile(r"(?i)[_-](hant|tw|hk|mo)(?![a-z])|traditional")
ZAWGYI = " (Zawgyi)"  # ends the name of a Burmese text in that encoding
_REGION = re.compile(r"^[a-zA-Z]{2,3}[_-]([a-zA-Z]{2}|\d{3})$")
_HIRAGANA = re.compile(r"(?i)[_-]hira$")


def _iso(code: str) -> Lang | None:
    try:
        return Lang(code)
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return None


def subtag_of(code: str) -> str:
    """The language alone, as a tag has it, from its ISO 639-3 code."""
    code = _SAME.get(code, code)
    language = _iso(code)
    if language and code in _STANDARD:
        language = language.macro()
    return str(language.pt1) if language and language.pt1 else code


def _usual_script(subtag: str) -> str:
    """By CLDR, for the language or else its macrolanguage. Empty if it knows neither."""
    language = _iso(subtag)
    macro = language.macro() if language else None
    for known in (subtag, macro.pt1 if macro else ""):
        if known in LIKELY_SUBTAGS:
            script = LIKELY_SUBTAGS[known].split("-")[1]
            return _IN_UNICODE.get(script, script)
    return ""


@functools.cache
def tag_of(label: str, iso639_3: str, script: str) -> str:
    """A BCP 47 tag, with the script unless that is the usual one. Empty for no known language.

    `script` is as languages.csv has it.
    """
    if iso639_3 in ("", "und"):
        return ""
    subtag = subtag_of(iso639_3)
    written = "Jpan" if script == "Japanese" else ucd.script_code(script, "Zyyy")
    if (subtag, written) == ("zh", "Hani"):
        return "zh-Hant" if _TRADITIONAL.search(label) else "zh-Hans"
    if written == "Jpan" and _HIRAGANA.search(label):
        written = "Hira"
    usual = _usual_script(subtag) or "Latn"
    return subtag if written in ("Zyyy", usual) else f"{subtag}-{written}"


@functools.cache
def name_of(tag: str) -> str:
    """The name in English: CLDR's, or else ISO's. Empty if neither has one."""
    subtag, _, script = tag.partition("-")
    language = _iso(subtag)
    if not language:
        return ""
    listed = code_to_names(subtag).get("en") or language.name
    name = _NAMES.get(subtag) or re.sub(r" \(.*\)", "", listed)
    if not script or not _usual_script(subtag):
        return name
    return f"{name} ({_SCRIPT_NAMES.get(script) or ucd.script_name(script, script)})"


def text_name(label: str, tag: str, given: str, standard: bool) -> str:
    """A standard text takes its language's name, and a region's text that with the region's.
    A dialect keeps the name that its corpus gives it."""
    name, region = name_of(tag), _REGION.search(label)
    if name and standard:
        return name
    if name and region and not given.endswith(ZAWGYI):
        place = langcodes.Language.make(territory=region[1].upper()).territory_name()
        return f"{name[:-1]}, {place})" if name.endswith(")") else f"{name} ({place})"
    return given


_UNSPACED = {
    *("Han", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan", "Javanese", "Balinese"),
    *("Tai Tham", "Tai Viet", "Yi"),
}
_LONGEST_MEAN_WORD = 30


def identify(label: str) -> tuple[str, str]:
    """The name and the ISO 639-3 code behind a label such as de, pt_BR, eng_Latn or Farsi."""
    tag = tags.parse(label)
    return (tag.name, tag.code) if tag else (label, "und")


def script_of(text: str) -> str:
    """The script of most of the letters. Han with kana is Japanese."""
    counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        counts[ucd.script(character)] += count
    for shared in ("Zyyy", "Zinh", "Zzzz"):
        del counts[shared]
    if not counts:
        return "Common"
    main = max(sorted(counts), key=counts.__getitem__)
    if main in ("Hani", "Hira", "Kana") and counts["Hira"] + counts["Kana"] > counts["Hani"] / 10:
        return "Japanese"
    return str(ucd.script_name(main)).replace("_", " ")


def separates_words(script: str, chars: int, words: int) -> bool:
    return script not in _UNSPACED and chars <= _LONGEST_MEAN_WORD * words
