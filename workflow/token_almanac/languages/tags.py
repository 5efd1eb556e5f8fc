"""What a language label says: a tag such as pt_BR or zh-yue, or a name such as Farsi."""

import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True)
class Tag:
    name: str
    code: str  # ISO 639-3
    subtags: frozenset[str]  # script, region and variants, in lower case
    short: str  # the language alone, as BCP 47 writes it
    valid: bool  # every subtag is a registered one


def _by_code(code: str) -> tuple[str, Lang] | None:
    """The name that goes with a code or an ISO name, and the language that it stands for today."""
    from langcodes import Language

    try:
        language = Lang(code)
    except InvalidLanguageValue:
        return None
    except DeprecatedLanguageValue as retired:
        successor = retired.change_to or Language.get(retired.id).to_alpha3()
        found = _by_code(successor) if successor != code else None
        return (retired.name, found[1]) if found else None
    return language.name, language


@functools.cache
def _names(kind: str) -> Any:
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(
        data_filename(f"trie/{'und' if kind == 'language' else 'en'}/name_to_{kind}.marisa")
    )


def _named(kind: str, name: str) -> str:
    """The code of a whole name. langcodes.find takes a prefix too, as in "English notes"."""
    from language_data.names import get_trie_value, normalize_name

    key = normalize_name(name)
    return str(get_trie_value(_names(kind), key)) if key in _names(kind) else ""


def _tag(name: str, language: Lang, subtags: list[str], shown: str) -> Tag:
    from langcodes import tag_is_valid

    short = language.pt1 or language.pt3 or language.pt5
    return Tag(
        name=re.sub(r" \(.*\)", "", name) + (f" ({shown})" if shown else ""),
        code=_STANDARD_VARIETY.get(language.pt3, language.pt3) or "und",
        subtags=frozenset(subtag.lower() for subtag in subtags),
        short=short,
        # Three letters would pass as an extended language, as in en_old.
        valid=tag_is_valid("-".join([short, *subtags]))
        and not any(len(subtag) == 3 and subtag.isalpha() for subtag in subtags),
    )


def _from_tag(label: str) -> Tag | None:
    code, *rest = re.split(r"[_@.-]", label)
    if len(code) > 3 or not (found := _by_code(code.lower())):
        return None
    inner = _by_code(rest[0].lower()) if rest and len(rest[0]) == 3 else None
    if inner and (macro := inner[1].macro()) and macro == found[1]:  # as in zh-yue
        found, rest = inner, rest[1:]
    # gettext spells scripts out (sr@latin), and Android puts r before a region (pt-rBR).
    subtags = [
        (len(part) > 4 and _named("script", part)) or re.sub(r"^r(?=[A-Z]{2}$)", "", part)
        for part in rest
    ]
    return _tag(*found, subtags, " ".join(rest))


def _from_name(label: str) -> Tag | None:
    if not (parts := re.fullmatch(r"(.+?)(?:\s*[(\[](.*)[)\]]|(?:\s*[,_]|\s+-)\s*(.+))?", label)):
        return None
    name, detail = parts[1], parts[2] or parts[3] or ""
    code, *subtags = _named("language", name).split("-")
    found = _by_code(name.title()) if len(name) > 3 else None
    if not (found := found or (_by_code(code) if code else None)):
        name, _, detail = label.partition("-")  # as in German-CH
        if len(name) <= 3 or not (found := _by_code(name.title())):
            return None
    if (inner := _from_tag(detail)) and inner.short == found[1].pt1 and inner.valid:
        return inner  # as in "German (de-CH)"
    for part in filter(None, map(str.strip, detail.split(","))):
        subtags.append(_named("script", part) or _named("territory", part) or part)
    return _tag(*found, subtags, detail.replace("_", " ") or " ".join(subtags))


@functools.lru_cache(4096)
def parse(label: str) -> Tag | None:
    label = unicodedata.normalize("NFKC", label).strip().removesuffix(".")
    return (_from_tag(label) or _from_name(label)) if len(label) < 100 else None


def usual_script(tag: Tag) -> str:
    """The script that the tag names or implies, in lower case."""
    from langcodes import Language

    parts = sorted(tag.subtags, key=len, reverse=True)
    if script := next((part for part in parts if len(part) == 4 and part.isalpha()), None):
        return script
    region = next((part.upper() for part in parts if len(part) == 2), None)
    language = Language.make(tag.short, territory=region).prefer_macrolanguage()
    return (language.maximize().script or "").lower()


def speakers(tag: Tag) -> int:
    from langcodes import Language

    return Language.get(tag.short).prefer_macrolanguage().speaking_population()
