"""A parallel corpus: the same units in several languages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from token_almanac.core.errors import UserError, suggest
from token_almanac.languages import matching

ALL = "(all)"  # the language of what belongs to none, such as a file or a column


@dataclass
class Translation:
    """One language's side of a corpus."""

    units: dict[str, str] = field(default_factory=dict)
    name: str = ""
    iso639_3: str = ""
    blank: int = 0  # units that had no text
    left_out: dict[str, str] = field(default_factory=dict)  # other units, each with its reason


@dataclass(frozen=True)
class Exclusion:
    """Goes into a run, so its reason never quotes a user's text, key or file name."""

    language: str
    units: int
    reason: str
    whole: bool = False  # the language has no rows at all


@dataclass
class Corpus:
    texts: dict[str, Translation] = field(default_factory=dict)
    exclusions: list[Exclusion] = field(default_factory=list)
    clusters: dict[str, str] = field(default_factory=dict)  # each unit's group, such as an article

    def exclude(self, language: str, reason: str) -> None:
        self.exclusions.append(Exclusion(language, len(self.texts[language].units), reason, True))
        del self.texts[language]

    def name_reference(self, reference: str, label: str) -> None:
        """File the reference language under the config's spelling of it."""
        filled = [language for language, text in self.texts.items() if text.units]
        if not filled:
            reasons = {why for text in self.texts.values() for why in text.left_out.values()}
            cause = "; ".join(sorted(reasons)) or "check its files and its `text:` column"
            raise UserError(f"{label} has no text at all: {cause}.")
        found = matching.find(reference, self.texts)
        if not {*found} & {*filled}:
            raise UserError(
                f"{label} has no text in its reference language '{reference}'. "
                + suggest(reference, filled)
            )
        own = matching.resolve(reference, found, f"{label}.reference")
        self.texts = {reference if key == own else key: text for key, text in self.texts.items()}

    def keep_languages(self, wanted: Sequence[str], label: str) -> None:
        kept = {matching.resolve(language, self.texts, f"{label}.languages") for language in wanted}
        others = [language for language in self.texts if language not in kept]
        self.exclusions = [each for each in self.exclusions if each.language not in others]
        for language in others:
            self.exclude(language, "it is not under `languages`")

    def align(self, reference: str) -> None:
        """Keep only what can be compared with the reference, and record what can't."""
        wanted = self.texts[reference].units
        for language, text in list(self.texts.items()):
            shared = {unit: body for unit, body in text.units.items() if unit in wanted}
            left_out = {unit: why for unit, why in text.left_out.items() if unit not in text.units}
            dropped = Counter(left_out.values())
            if shared:
                missing = len(wanted) - len(shared) - sum(unit in wanted for unit in left_out)
                dropped["the reference lacks these units"] = len(text.units) - len(shared)
                dropped["these units of the reference are missing or empty"] = missing
                dropped["these units are empty"] = text.blank if language == reference else 0
                text.units = shared
            elif text.units:
                self.exclude(language, "it shares no unit with the reference")
            else:
                self.exclude(language, "it has no text")
            self.exclusions += [Exclusion(language, n, why) for why, n in dropped.items() if n]

    def sparsest(self) -> str:
        """The languages that have the fewest units, for a message."""
        sizes = sorted((len(text.units), language) for language, text in self.texts.items())
        fewest = [each for each in sizes[:5] if each[0] < sizes[-1][0]] or sizes[:5]
        return ", ".join(f"{language} ({size:,})" for size, language in fewest)

    def keep_common_units(self, label: str) -> None:
        first, *others = (text.units for text in self.texts.values())
        common = set(first).intersection(*others)
        if not common:
            raise UserError(
                f"{label}: `common_units` leaves nothing, since no unit is in every language. "
                f"List fewer under `languages:`. The fewest units are in {self.sparsest()}."
            )
        for language, text in self.texts.items():
            if lost := len(text.units) - len(common):
                reason = "another language lacks these units (`common_units`)"
                self.exclusions.append(Exclusion(language, lost, reason))
                text.units = {unit: body for unit, body in text.units.items() if unit in common}
