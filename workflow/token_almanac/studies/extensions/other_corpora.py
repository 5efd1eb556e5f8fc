"""A language's text in another corpus than the one that its tokens were learned from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from token_almanac.languages.identity import tag_of
from token_almanac.studies.languages.units import Unit


class EvaluationText(NamedTuple):
    corpus: str
    language: str  # as that corpus labels it
    own: list[str]
    reference: list[str]  # the same units


@dataclass(frozen=True)
class OtherCorpus:
    name: str
    reference: str
    units: Mapping[str, Sequence[Unit]]  # by language

    def identity(self, language: str) -> str:
        """What two corpora's texts of one language share. An unknown one goes by its label."""
        first = self.units[language][0]
        return tag_of(language, first.iso639_3, first.script) or f"und {language}"

    @cached_property
    def standard(self) -> dict[str, str]:
        """The text that stands for each identity."""
        found: dict[str, str] = {}
        for language in sorted(self.units, key=lambda each: not self.units[each][0].standard):
            found.setdefault(self.identity(language), language)
        return found

    def sample(
        self, source: "OtherCorpus", language: str, seen: Collection[str]
    ) -> EvaluationText | None:
        """The counterpart of the source's language, without the texts that were trained on."""
        found = self.standard.get(source.identity(language))
        if self.identity(self.reference) != source.identity(source.reference):
            return None
        if found is None or found == self.reference:
            return None
        references = {unit.unit: unit.text for unit in self.units[self.reference]}
        kept = [unit for unit in self.units[found] if unit.text not in seen]
        own, paired = [unit.text for unit in kept], [references[unit.unit] for unit in kept]
        return EvaluationText(self.name, found, own, paired) if kept else None
