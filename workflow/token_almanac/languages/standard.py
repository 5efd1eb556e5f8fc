"""Which of a corpus's texts stands for its language, and how many people speak that."""

from collections.abc import Sequence
from typing import NamedTuple

from fontTools import unicodedata as ucd
from langcodes import Language
from language_data.population_data import LANGUAGE_SPEAKING_POPULATION

from token_almanac.core.metrics import group
from token_almanac.languages import matching
from token_almanac.languages.identity import tag_of

# Where every text of a language has a qualifier: the spelling in use today, the Chinese of the
# mainland and of Taiwan, and the Portuguese that a bare `pt` means in message files.
_PREFERRED = {
    *("deu_1996", "ell_monotonic", "hat_kreyol", "ron_2006", "por_pt", "pt_pt"),
    *("cmn_hans", "zho_hans", "zh_hans", "zho_cn", "zh_cn"),
    *("cmn_hant", "zho_hant", "zh_hant", "zho_tw", "zh_tw"),
}
# CLDR lists these standard varieties under the language that they are the standard of.
_IN_CLDR = {"zlm": "ms"}


class Variety(NamedTuple):
    label: str
    name: str
    code: str
    script: str
    zawgyi: bool = False

    @property
    def tag(self) -> str:
        return tag_of(self.label, self.code, self.script)


def standard_texts(varieties: Sequence[Variety]) -> list[Variety]:
    """One for each tag: its only text, the preferred one, or one whose name has no qualifier.
    Where there are only dialects, or only Burmese in Zawgyi, none is chosen."""
    chosen = []
    known = (each for each in varieties if each.code != "und" and not each.zawgyi)
    for own in group(known, lambda each: each.tag).values():
        preferred = [each for each in own if matching.spelling(each.label) in _PREFERRED]
        plain = [each for each in own if "(" not in each.name or len(own) == 1]
        chosen += sorted(plain or preferred, key=lambda each: (len(each.label), each.label))[:1]
    return chosen


def _in_cldr(code: str) -> Language:
    return Language.get(_IN_CLDR.get(code) or code).prefer_macrolanguage()


class Speakers(NamedTuple):
    of_text: dict[str, int]  # a language's speakers are all given to one of its texts
    world: int


def speakers(standard: Sequence[Variety]) -> Speakers:
    """CLDR counts second-language speakers too, so a person counts once for each language."""
    people = {name: n for name, n in LANGUAGE_SPEAKING_POPULATION.items() if name.isalpha()}
    people.pop("und", None)
    of_text = {}
    for language, own in group(standard, lambda each: _in_cldr(each.code)).items():
        usual = ucd.script_name(language.maximize().script or "", "")
        main = min(
            own, key=lambda v: (v.script != usual, v.tag == "zh-Hant", len(v.label), v.label)
        )
        if count := people.get(language.language or ""):
            of_text[main.label] = count
    return Speakers(of_text, sum(people.values()))
