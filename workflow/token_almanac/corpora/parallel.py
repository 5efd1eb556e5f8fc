"""A parallel corpus, which has the same units in several languages, and how it is aligned."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from token_almanac.core.errors import UserError, suggest
from token_almanac.languages import matching

ALL_LANGUAGES = "(all)"  # the language of an exclusion that has none, such as a whole column


@dataclass
class Translation:
    """A corpus's text in one language."""

    units: dict[str, str] = field(default_factory=dict)  # each unit's text, by id
    name: str = ""
    iso639_3: str = ""
    blank: int = 0  # the number of units that had no text
    left_out: dict[str, str] = field(default_factory=dict)  # why a unit is not counted, by id


@dataclass(frozen=True)
class Exclusion:
    """A row of exclusions.csv. It is published, so it never quotes a user's text, key or file."""

    language: str
    units: int
    reason: str
    whole: bool = False  # whether the language is left out altogether


@dataclass
class Corpus:
    texts: dict[str, Translation] = field(default_factory=dict)  # by language label
    exclusions: list[Exclusion] = field(default_factory=list)
    clusters: dict[str, str] = field(default_factory=dict)  # each unit's group, such as an article

    def exclude(self, language: str, reason: str) -> None:
        """Remove a whole language, and record why."""
        removed = self.texts.pop(language)
        self.exclusions.append(Exclusion(language, len(removed.units), reason, whole=True))

    def set_reference(self, reference: str, label: str) -> None:
        """Find the reference language, and relabel it the way the config spells it."""
        with_text = [language for language, text in self.texts.items() if text.units]
        if not with_text:
            reasons = {reason for text in self.texts.values() for reason in text.left_out.values()}
            cause = "; ".join(sorted(reasons)) or "check its files and its `text:` column"
            raise UserError(f"{label} has no text at all: {cause}.")
        candidates = matching.find(reference, self.texts)
        if set(candidates).isdisjoint(with_text):
            raise UserError(
                f"{label} has no text in its reference language '{reference}'. "
                + suggest(reference, with_text)
            )
        old_label = matching.resolve(reference, candidates, f"{label}.reference")
        self.texts = {
            reference if language == old_label else language: text
            for language, text in self.texts.items()
        }

    def keep_languages(self, wanted: Sequence[str], label: str) -> None:
        kept = {matching.resolve(language, self.texts, f"{label}.languages") for language in wanted}
        others = [language for language in self.texts if language not in kept]
        self.exclusions = [each for each in self.exclusions if each.language not in others]
        for language in others:
            self.exclude(language, "it is not under `languages`")

    def align(self, reference: str) -> None:
        """Keep the units that each language shares with the reference, and record the rest."""
        reference_units = self.texts[reference].units
        for language, translation in list(self.texts.items()):
            units = translation.units
            shared = {unit: text for unit, text in units.items() if unit in reference_units}
            left_out = {
                unit: reason for unit, reason in translation.left_out.items() if unit not in units
            }
            dropped = Counter(left_out.values())
            if shared:
                explained = sum(unit in reference_units for unit in left_out)
                missing = len(reference_units) - len(shared) - explained
                dropped["the reference lacks these units"] = len(units) - len(shared)
                dropped["these units of the reference are missing or empty"] = missing
                if language == reference:
                    dropped["these units are empty"] = translation.blank
                translation.units = shared
            elif units:
                self.exclude(language, "it shares no unit with the reference")
            else:
                self.exclude(language, "it has no text")
            for reason, count in dropped.items():
                if count:
                    self.exclusions.append(Exclusion(language, count, reason))

    def keep_common_units(self, label: str) -> None:
        """Keep only the units that every language has."""
        first, *others = (translation.units for translation in self.texts.values())
        common = set(first).intersection(*others)
        if not common:
            raise UserError(
                f"{label}: `common_units` leaves nothing, since no unit is in every language. "
                "List fewer under `languages:`. The fewest units are in "
                f"{self.describe_smallest()}."
            )
        for language, translation in self.texts.items():
            if lost := len(translation.units) - len(common):
                reason = "another language lacks these units (`common_units`)"
                self.exclusions.append(Exclusion(language, lost, reason))
                translation.units = {
                    unit: text for unit, text in translation.units.items() if unit in common
                }

    def is_uneven(self) -> bool:
        """Tell whether the languages have different numbers of units."""
        return len({len(translation.units) for translation in self.texts.values()}) > 1

    def describe_smallest(self) -> str:
        """Name up to five languages with the fewest units, as in "fr (12), hi (97)"."""
        sizes = sorted((len(text.units), language) for language, text in self.texts.items())
        largest = sizes[-1][0]
        smallest = [(size, language) for size, language in sizes[:5] if size < largest]
        return ", ".join(f"{language} ({size:,})" for size, language in smallest or sizes[:5])
