"""A parallel corpus, cut into units to train on and units to measure on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from token_almanac.config.lab import Experiment, Slice
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline.job import Job
from token_almanac.studies import slices
from token_almanac.studies.languages.units import Unit, reference_of

HELD_OUT_SHARE = 4  # unless the config names the units, the last quarter


@dataclass(frozen=True)
class Split:
    label: str  # of the config's entry, for messages
    corpus: str
    reference: str
    texts: Mapping[str, Mapping[str, str]]  # by language, then by unit
    names: Mapping[str, str]
    training: list[str]  # units
    held_out: list[str]

    @classmethod
    def of(
        cls,
        label: str,
        corpus: str,
        reference: str,
        units: Mapping[str, Sequence[Unit]],
        held_out: Sequence[str] = (),
    ) -> Self:
        texts = {language: {u.unit: u.text for u in own} for language, own in units.items()}
        source = texts[reference]
        held_out = list(held_out) or list(source)[-max(1, len(source) // HELD_OUT_SHARE) :]
        # A unit that repeats a held-out one would be learned by heart.
        unseen = {source[unit] for unit in held_out}
        training = [unit for unit, text in source.items() if text not in unseen]
        if not training:
            raise UserError(f"{label}: no unit is left to train on. Hold out fewer, or add text.")
        names = {language: own[0].name or language for language, own in units.items()}
        return cls(label, corpus, reference, texts, names, training, held_out)

    def present(self, language: str, units: Sequence[str]) -> list[str]:
        """Those of the units that the language has."""
        return [unit for unit in units if unit in self.texts[language]]

    def text(self, language: str, units: Sequence[str]) -> list[str]:
        return [self.texts[language][unit] for unit in units]


def read(section: str, corpus: str, entry: Experiment, job: Job) -> Split:
    """The reference, and the entry's languages or else all."""
    label, reference = f"{section}.{corpus}", reference_of(job.texts(f"corpora.{corpus}"))
    languages = [reference, *entry.languages] if entry.languages else []
    units = slices.units_of(label, Slice(corpus=corpus, languages=languages), job)
    if len(units) < 2:
        raise UserError(f"{label}: it needs a language beside the reference, {reference}. Add one.")
    held_out: dict[str, None] = {}
    for wanted in entry.held_out:
        found = [each.unit for each in units[reference] if slices.wanted_unit(each.unit, [wanted])]
        if not found:
            raise UserError(f"{label}: {corpus} has no unit {wanted}. Correct `held_out:`.")
        held_out |= dict.fromkeys(found)
    return Split.of(label, corpus, reference, units, list(held_out))


@contextmanager
def optional(shipped: bool) -> Iterator[None]:
    """An entry of the defaults gives way where the user has replaced what it was written for."""
    try:
        yield
    except UserError as error:
        if not shipped:
            raise
        note(f"a default of the lab is left out. {error}")
