"""Give a text its script, its BCP 47 tag and its English name.

All three follow from the text and its label alone, so they are the same in every corpus and run.
The tag is written to the tables, and everything downstream takes a language's identity from it.
"""

import functools
import re
from collections import Counter

import langcodes
from fontTools import unicodedata as ucd
from langcodes.data_dicts import LIKELY_SUBTAGS
from language_data.names import code_to_names

from token_almanac.languages import tags
from token_almanac.languages.codes import UNICODE_SCRIPTS, iso_language, subtag_of

# The suffix on the name of a Burmese text that is in Zawgyi, an older encoding than Unicode.
ZAWGYI = " (Zawgyi)"

# Names that readers are more likely to look for than those in Unicode's CLDR data.
_LANGUAGE_NAMES = {"bn": "Bengali", "ku": "Kurdish (Kurmanji)", "pnb": "Western Punjabi"}
_SCRIPT_NAMES = {"Hans": "Simplified", "Hant": "Traditional", "Jpan": "Japanese"}

_COMMON_SCRIPT = "Zyyy"  # digits and punctuation
_SHARED_SCRIPTS = (_COMMON_SCRIPT, "Zinh", "Zzzz")  # and accents, and unassigned code points

_TRADITIONAL_CHINESE_REGIONS = {"tw", "hk", "mo"}
_REGION = re.compile(r"^[a-zA-Z]{2,3}[_-]([a-zA-Z]{2}|\d{3})$")
_HIRAGANA = re.compile(r"(?i)[_-]hira$")

_SCRIPTS_WITHOUT_SPACES = {
    *("Han", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan", "Javanese", "Balinese"),
    *("Tai Tham", "Tai Viet", "Yi"),
}
_MAX_MEAN_WORD_LENGTH = 30


def identify(label: str) -> tuple[str, str]:
    """Return the name and the ISO 639-3 code for a label: `de` gives ("German", "deu")."""
    tag = tags.parse(label)
    return (tag.name, tag.code) if tag else (label, "und")


def region_of(label: str) -> str:
    """Return the region in a label that is a language and a region: `pt_br` gives "BR"."""
    match = _REGION.search(label)
    return match[1].upper() if match else ""


def script_of(text: str) -> str:
    """Name the script that most of a text's letters are in. Han mixed with kana is "Japanese"."""
    counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        counts[ucd.script(character)] += count
    for shared in _SHARED_SCRIPTS:
        del counts[shared]
    if not counts:
        return "Common"
    main = max(sorted(counts), key=counts.__getitem__)
    kana = counts["Hira"] + counts["Kana"]
    if main in ("Hani", "Hira", "Kana") and kana > counts["Hani"] / 10:
        return "Japanese"
    return str(ucd.script_name(main)).replace("_", " ")


def separates_words(script: str, chars: int, words: int) -> bool:
    """Check whether a text puts spaces between its words, so that its word count is meaningful."""
    return script not in _SCRIPTS_WITHOUT_SPACES and chars <= _MAX_MEAN_WORD_LENGTH * words


@functools.cache
def tag_of(label: str, iso639_3: str, script: str) -> str:
    """Return a text's BCP 47 tag, or "" if its language is unknown.

    `script` is a name from `script_of`. The tag includes it unless it is the language's usual
    one: Serbian is `sr` in Cyrillic and `sr-Latn` in Latin letters. Chinese always includes it.
    """
    if iso639_3 in ("", "und"):
        return ""
    subtag = subtag_of(iso639_3)
    script_code = "Jpan" if script == "Japanese" else ucd.script_code(script, _COMMON_SCRIPT)
    if (subtag, script_code) == ("zh", "Hani"):
        return "zh-Hant" if _says_traditional(label) else "zh-Hans"
    if script_code == "Jpan" and _HIRAGANA.search(label):
        script_code = "Hira"
    usual = _usual_script(subtag) or "Latn"
    return subtag if script_code in (_COMMON_SCRIPT, usual) else f"{subtag}-{script_code}"


@functools.cache
def name_of(tag: str) -> str:
    """Return a tag's English name from CLDR, or else from ISO 639. Return "" if it has none."""
    subtag, _, script = tag.partition("-")
    language = iso_language(subtag)
    if not language:
        return ""
    listed = code_to_names(subtag).get("en") or language.name
    name = _LANGUAGE_NAMES.get(subtag) or re.sub(r" \(.*\)", "", listed)
    if not script or not _usual_script(subtag):
        return name
    return f"{name} ({_SCRIPT_NAMES.get(script) or ucd.script_name(script, script)})"


def text_name(label: str, tag: str, given: str, standard: bool) -> str:
    """Name one text of a corpus.

    A language's standard text is named after the language ("Portuguese"), and a regional one adds
    its region ("Portuguese (Brazil)"). Any other keeps the name `given` to it by its corpus.
    """
    name, region = name_of(tag), region_of(label)
    if name and standard:
        return name
    if name and region and not given.endswith(ZAWGYI):
        place = langcodes.Language.make(territory=region).territory_name()
        return f"{name[:-1]}, {place})" if name.endswith(")") else f"{name} ({place})"
    return given


def _says_traditional(label: str) -> bool:
    """Check a label for Traditional Chinese. Both forms are one script to Unicode."""
    parsed = tags.parse(label)
    subtags = parsed.subtags if parsed else frozenset()
    if "hans" in subtags:  # as in zh_Hans_HK, where the script overrides the region
        return False
    in_region = bool(subtags & _TRADITIONAL_CHINESE_REGIONS)
    return "hant" in subtags or in_region or "traditional" in label.lower()


def _usual_script(subtag: str) -> str:
    """Return CLDR's likely script for a language or its macrolanguage, or "" if it has none."""
    language = iso_language(subtag)
    macro = language.macro() if language else None
    for candidate in (subtag, macro.pt1 if macro else ""):
        if candidate in LIKELY_SUBTAGS:
            script = LIKELY_SUBTAGS[candidate].split("-")[1]
            # `script_of` tells Japanese apart. For the others it gives the main Unicode script.
            return script if script == "Jpan" else UNICODE_SCRIPTS.get(script, (script,))[0]
    return ""
