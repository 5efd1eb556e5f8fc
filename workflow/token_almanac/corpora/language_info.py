"""A text's language name, ISO 639-3 code and script."""

import re
from collections import Counter

from fontTools import unicodedata as ucd
from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

# A tag such as "ar" names a macrolanguage. Written text is in its standard variety, and that is
# the code under which other corpora list it.
_STANDARD_VARIETY = {
    "ara": "arb",
    "aze": "azj",
    "est": "ekk",
    "fas": "pes",
    "lav": "lvs",
    "mon": "khk",
    "msa": "zlm",
    "nep": "npi",
    "sqi": "als",
    "swa": "swh",
    "uzb": "uzn",
    "zho": "cmn",
}
_UNSPACED = {
    *("Han", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan", "Javanese", "Balinese"),
    *("Tai Tham", "Tai Viet", "Yi"),
}
_LONGEST_MEAN_WORD = 30


def identify(tag: str) -> tuple[str, str]:
    """The name and the ISO 639-3 code behind a tag such as de, pt_BR or eng_Latn."""
    code, *rest = re.split(r"[_-]", tag)
    try:
        language = Lang(code.lower() if len(code) <= 3 else code.title())
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return tag, "und"
    name = re.sub(r" \(.*\)", "", language.name) + (f" ({' '.join(rest)})" if rest else "")
    return name, _STANDARD_VARIETY.get(language.pt3, language.pt3) or "und"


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
