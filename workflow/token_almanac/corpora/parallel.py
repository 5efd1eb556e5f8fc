"""A parallel corpus: the same units in several languages."""

from dataclasses import dataclass, field

from token_almanac.errors import UserError, suggest


@dataclass
class Text:
    """One language's side of a corpus."""

    units: dict[str, str] = field(default_factory=dict)
    name: str = ""
    iso639_3: str = ""
    blank: int = 0  # units that had no text


@dataclass(frozen=True)
class Exclusion:
    language: str
    units: int
    reason: str
    whole: bool = False  # the language has no rows at all


@dataclass
class Corpus:
    texts: dict[str, Text] = field(default_factory=dict)
    exclusions: list[Exclusion] = field(default_factory=list)

    def exclude(self, language: str, reason: str) -> None:
        self.exclusions.append(Exclusion(language, len(self.texts[language].units), reason, True))
        del self.texts[language]

    def align(self, reference: str, label: str) -> None:
        """Keep only what can be compared with the reference, and record what can't."""
        if not any(text.units for text in self.texts.values()):
            raise UserError(f"{label} has no text at all. Check its files and its `text:` column.")
        if reference not in self.texts or not self.texts[reference].units:
            others = [language for language, text in self.texts.items() if text.units]
            raise UserError(
                f"{label} has no text in its reference language '{reference}'. "
                + suggest(reference, others)
            )
        wanted = self.texts[reference].units
        for language, text in list(self.texts.items()):
            shared = {unit: body for unit, body in text.units.items() if unit in wanted}
            if not shared:
                self.exclude(language, "it shares no unit with the reference")
                continue
            dropped = {
                "the reference lacks these units": len(text.units) - len(shared),
                "these units of the reference are missing or empty": len(wanted) - len(shared),
                "these units are empty": text.blank if language == reference else 0,
            }
            self.exclusions += [Exclusion(language, n, why) for why, n in dropped.items() if n]
            text.units = shared
