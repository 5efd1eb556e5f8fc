"""Choose the text that represents each language in a corpus, and count its speakers.

A corpus may have several texts with one tag, such as German in the spellings of 1901 and 1996.
One of them is the language's *standard* text. Comparisons between corpora use only that one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fontTools import unicodedata as ucd
from langcodes import Language
from language_data.population_data import LANGUAGE_SPEAKING_POPULATION

from token_almanac.core.metrics import group
from token_almanac.languages import matching
from token_almanac.languages.identity import tag_of

# The label to choose when every text of a language has a qualifier: today's spelling, the Chinese
# of the mainland and of Taiwan, and the Portuguese that a bare `pt` means in message files.
_PREFERRED_LABELS = {
    *("deu_1996", "ell_monotonic", "hat_kreyol", "ron_2006", "por_pt", "pt_pt"),
    *("cmn_hans", "zho_hans", "zh_hans", "zho_cn", "zh_cn"),
    *("cmn_hant", "zho_hant", "zh_hant", "zho_tw", "zh_tw"),
}
# langcodes doesn't map these standard varieties to the code that CLDR counts their speakers under.
_CLDR_CODES = {"zlm": "ms"}


class Variety(NamedTuple):
    """What is known about the language of one text in a corpus."""

    label: str
    name: str
    code: str  # ISO 639-3
    script: str
    zawgyi: bool = False

    @property
    def tag(self) -> str:
        return tag_of(self.label, self.code, self.script)


class Speakers(NamedTuple):
    """Numbers of speakers. A person counts once for each language that they speak."""

    of_text: dict[str, int]  # by label; all of a language's speakers go to one of its texts
    world: int


def standard_texts(varieties: Sequence[Variety]) -> list[Variety]:
    """Choose a text for each tag: its only one, one with an unqualified name, or a preferred one.

    A tag gets none if it has only dialects, or only Burmese in the Zawgyi encoding.
    """
    eligible = (text for text in varieties if text.code != "und" and not text.zawgyi)
    chosen = []
    for texts in group(eligible, lambda text: text.tag).values():
        unqualified = [text for text in texts if "(" not in text.name or len(texts) == 1]
        preferred = [text for text in texts if matching.spelling(text.label) in _PREFERRED_LABELS]
        if candidates := unqualified or preferred:
            chosen.append(min(candidates, key=lambda text: (len(text.label), text.label)))
    return chosen


def speakers(standard: Sequence[Variety]) -> Speakers:
    """Assign each language's speakers, from CLDR, to its text in its usual script."""
    population = {
        code: count
        for code, count in LANGUAGE_SPEAKING_POPULATION.items()
        if code.isalpha() and code != "und"
    }
    of_text = {}
    for language, texts in group(standard, _cldr_language).items():
        usual = ucd.script_name(language.maximize().script or "", "")
        main = min(
            texts, key=lambda t: (t.script != usual, t.tag == "zh-Hant", len(t.label), t.label)
        )
        if count := population.get(language.language or ""):
            of_text[main.label] = count
    return Speakers(of_text, sum(population.values()))


def _cldr_language(text: Variety) -> Language:
    return Language.get(_CLDR_CODES.get(text.code, text.code)).prefer_macrolanguage()
