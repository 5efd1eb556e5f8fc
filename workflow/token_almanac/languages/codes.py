"""The lookup tables for language codes, and conversions between ISO 639-3 and BCP 47.

Corpora disagree on codes. One lists Persian as `fas` (the macrolanguage), another as `pes` (its
standard variety), and a third as `fa`. All three must end up as the same language.
"""

from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

# The standard written variety of each macrolanguage. A text labelled `ar` is in Standard Arabic.
_STANDARD_VARIETY = {
    "ara": "arb",
    "aze": "azj",
    "est": "ekk",
    "fas": "pes",
    "kur": "kmr",
    "lav": "lvs",
    "mlg": "plt",
    "mon": "khk",
    "msa": "zlm",
    "nep": "npi",
    "ori": "ory",
    "orm": "gaz",
    "pus": "pbu",
    "sqi": "als",
    "swa": "swh",
    "uzb": "uzn",
    "yid": "ydd",
    "zho": "cmn",
}
_MACROLANGUAGE = {variety: macro for macro, variety in _STANDARD_VARIETY.items()}

# Published tables list these macrolanguages under their own code in the `iso639_3` column.
# Their `tag` is still that of their standard variety.
_LISTED_AS_MACROLANGUAGE = {"kur", "mlg", "ori", "orm", "pus", "yid"}

# Other codes that corpora use for the same written language, and the code that we prefer.
_SYNONYMS = {"zsm": "zlm", "fil": "tgl", "nor": "nob"}

# Script codes that no character has, and the Unicode scripts that they stand for, the main first.
UNICODE_SCRIPTS = {
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
    "Aran": ("Arab",),
}

# The tags of the languages that figures show by default, roughly by number of speakers.
WIDELY_SPOKEN = (
    *("en", "zh-Hans", "hi", "es", "ar", "fr", "bn", "pt", "ru", "id", "ur", "de"),
    *("ja", "mr", "te", "tr", "ta", "vi", "ko", "fa", "sw", "th", "am", "my"),
)


def iso_language(code: str) -> Lang | None:
    """Look up a code in ISO 639. Return None if it is unknown or retired."""
    try:
        return Lang(code)
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return None


def table_code(code: str) -> str:
    """Return what the `iso639_3` column says for a label with this code: `ara` gives `arb`."""
    return code if code in _LISTED_AS_MACROLANGUAGE else _STANDARD_VARIETY.get(code, code)


def subtag_of(code: str) -> str:
    """Convert an ISO 639-3 code to a BCP 47 language subtag: `pes` and `fas` both give `fa`."""
    code = _SYNONYMS.get(code, code)
    language = iso_language(_MACROLANGUAGE.get(code, code))
    return str(language.pt1) if language and language.pt1 else code


def code_of(subtag: str) -> str:
    """Convert a language subtag to the ISO 639-3 code of its written standard: `fa` gives `pes`."""
    language = iso_language(subtag)
    code = str(language.pt3) if language and language.pt3 else subtag
    return _STANDARD_VARIETY.get(code, code)


def iso_entries(subtag: str) -> list[Lang]:
    """List the ISO 639 entries that share a subtag: for `nb`, Bokmål and Norwegian."""
    code = code_of(subtag)
    synonyms = [synonym for synonym, preferred in _SYNONYMS.items() if preferred == code]
    return [entry for entry in map(iso_language, [subtag, code, *synonyms]) if entry]
