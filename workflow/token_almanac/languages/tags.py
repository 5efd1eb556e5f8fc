"""Parse a language label, whether it is a tag (pt_BR, zh-yue, sr@latin) or a name (Farsi).

langcodes and language_data are slow to import, so each function imports what it needs.
"""

import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from token_almanac.languages.codes import UNICODE_SCRIPTS, table_code

_MAX_LABEL_LENGTH = 99
_MANY_SPEAKERS = 5_000_000
# A name with an optional qualifier: "German (CH)", "German [CH]", "German, CH" or "German - CH".
_NAME_AND_QUALIFIER = re.compile(r"(.+?)(?:\s*[(\[](.*)[)\]]|(?:\s*[,_]|\s+-)\s*(.+))?")


@dataclass(frozen=True)
class Tag:
    """A parsed label. For `pt_BR`: "Portuguese (BR)", "por", {"br"}, "pt" and True."""

    name: str
    code: str  # ISO 639-3, or "und" (undetermined) for a group of languages
    subtags: frozenset[str]  # script, region and variants, in lower case
    short: str  # the BCP 47 language subtag
    valid: bool  # whether every subtag is a registered one


@functools.lru_cache(4096)
def parse(label: str) -> Tag | None:
    """Parse a label as a tag, or else as a name. Return None if it names no language."""
    label = unicodedata.normalize("NFKC", label).strip().removesuffix(".")
    if len(label) > _MAX_LABEL_LENGTH:
        return None
    return _parse_tag(label) or _parse_name(label)


def usual_script(tag: Tag) -> str:
    """Return the script that a tag states or implies, in lower case: `zh_TW` gives "hant"."""
    from langcodes import Language

    subtags = sorted(tag.subtags, key=len, reverse=True)
    if script := next((part for part in subtags if len(part) == 4 and part.isalpha()), None):
        return script
    region = next((part.upper() for part in subtags if len(part) == 2), None)
    language = Language.make(tag.short, territory=region).prefer_macrolanguage()
    return (language.maximize().script or "").lower()


def speakers(tag: Tag) -> int:
    """Return how many people speak the tag's language, according to Unicode's CLDR data."""
    from langcodes import Language

    return Language.get(tag.short).prefer_macrolanguage().speaking_population()


def expected_scripts(label: str) -> tuple[str, ...]:
    """Return the Unicode scripts that a text with this label should be in, in lower case.

    Return none for a less common language whose label states no script, as many have several.
    """
    tag = parse(label)
    if not tag or not tag.valid:
        return ()
    if len(tag.short) > 2 and not _states_script(tag):
        return ()
    script = usual_script(tag).title()
    return tuple(each.lower() for each in UNICODE_SCRIPTS.get(script, (script,)))


def is_language_heading(heading: str, three_letter_codes: bool) -> bool:
    """Check whether a column's heading names a language.

    Most three-letter words are some language's code, including `key`, `url` and `max`. So such a
    heading counts only for a language with many speakers, unless the table is known to use
    `three_letter_codes`.
    """
    tag = parse(heading)
    if not tag or not tag.valid:
        return False
    code = re.split(r"[_-]", heading.strip())[0]
    if len(code) == 2 or _states_script(tag):
        return True
    if len(code) > 3 or three_letter_codes or not code.isascii():
        return len(tag.short) == 2 or speakers(tag) > 0
    return len(tag.short) == 3 and speakers(tag) >= _MANY_SPEAKERS


def _states_script(tag: Tag) -> bool:
    return any(len(subtag) == 4 for subtag in tag.subtags)


def _parse_tag(label: str) -> Tag | None:
    code, *rest = re.split(r"[_@.-]", label)
    if len(code) > 3 or not (found := _look_up(code.lower())):
        return None
    # In zh-yue the second part is the real language, and the first is its macrolanguage.
    extended = _look_up(rest[0].lower()) if rest and len(rest[0]) == 3 else None
    if extended and (macro := extended[1].macro()) and macro == found[1]:
        found, rest = extended, rest[1:]
    subtags = [_normalize_subtag(part) for part in rest]
    return _make_tag(*found, subtags, qualifier=" ".join(rest))


def _normalize_subtag(part: str) -> str:
    """Undo two conventions: gettext spells scripts out (sr@latin), and Android writes pt-rBR."""
    if len(part) > 4 and (script := _code_for_name("script", part)):
        return script
    return re.sub(r"^r(?=[A-Z]{2}$)", "", part)


def _parse_name(label: str) -> Tag | None:
    if not (parts := _NAME_AND_QUALIFIER.fullmatch(label)):
        return None
    name, qualifier = parts[1], parts[2] or parts[3] or ""

    # Try ISO's English names, then CLDR's names in any language, then a form like German-CH.
    cldr_code, *subtags = _code_for_name("language", name).split("-")
    found = _look_up(name.title()) if len(name) > 3 else None
    if not found and cldr_code:
        found = _look_up(cldr_code)
    if not found:
        name, _, qualifier = label.partition("-")
        if len(name) <= 3 or not (found := _look_up(name.title())):
            return None

    # The qualifier may itself be a whole tag, as in "German (de-CH)".
    inner = _parse_tag(qualifier)
    if inner and inner.short == found[1].pt1 and inner.valid:
        return inner
    for part in filter(None, map(str.strip, qualifier.split(","))):
        subtags.append(_code_for_name("script", part) or _code_for_name("territory", part) or part)
    return _make_tag(*found, subtags, qualifier=qualifier.replace("_", " ") or " ".join(subtags))


def _make_tag(name: str, language: Lang, subtags: list[str], qualifier: str) -> Tag:
    from langcodes import tag_is_valid

    short = language.pt1 or language.pt3 or language.pt5
    # BCP 47 would accept any three letters as an extended language subtag, as in en_old.
    has_three_letters = any(len(subtag) == 3 and subtag.isalpha() for subtag in subtags)
    return Tag(
        name=re.sub(r" \(.*\)", "", name) + (f" ({qualifier})" if qualifier else ""),
        code=table_code(language.pt3) or "und",
        subtags=frozenset(subtag.lower() for subtag in subtags),
        short=short,
        valid=tag_is_valid("-".join([short, *subtags])) and not has_three_letters,
    )


def _look_up(code: str) -> tuple[str, Lang] | None:
    """Return the name and the ISO entry for an ISO 639 code or name.

    A retired code keeps its own name, and gets the entry of the language that replaced it.
    """
    from langcodes import Language

    try:
        language = Lang(code)
    except InvalidLanguageValue:
        return None
    except DeprecatedLanguageValue as retired:
        successor = retired.change_to or Language.get(retired.id).to_alpha3()
        found = _look_up(successor) if successor != code else None
        return (retired.name, found[1]) if found else None
    return language.name, language


def _code_for_name(kind: str, name: str) -> str:
    """Return the code of a language, script or territory with exactly this name, or "".

    langcodes.find won't do, because it also accepts a prefix: "English notes" would be English.
    """
    from language_data.names import get_trie_value, normalize_name

    names, key = _name_trie(kind), normalize_name(name)
    return str(get_trie_value(names, key)) if key in names else ""


@functools.cache
def _name_trie(kind: str) -> Any:
    """Load CLDR's names: in every language for languages, and in English for the other kinds."""
    from language_data.names import load_trie
    from language_data.util import data_filename

    written_in = "und" if kind == "language" else "en"
    return load_trie(data_filename(f"trie/{written_in}/name_to_{kind}.marisa"))
