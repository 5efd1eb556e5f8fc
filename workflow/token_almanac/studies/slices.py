"""Parts of the prepared texts, as mixes, evaluations and translations select them.

A parallel corpus, cut into units to train on and units to measure on.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from token_almanac.config.lab import Experiment, Slice
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline import text_set
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import Text
from token_almanac.studies import identifiers
from token_almanac.studies.formats.renderings import BASELINE, PreparedRendering
from token_almanac.studies.languages.units import Unit, by_language, reference_of

MAX_MB = 200


def wanted_unit(unit: str, units: Sequence[str | int]) -> bool:
    for wanted in map(str, units):
        span = re.fullmatch(r"(\d+)\.\.(\d+)", wanted)
        if unit == wanted or (
            span and unit.isdecimal() and int(span[1]) <= int(unit) <= int(span[2])
        ):
            return True
    return not units


def _folder(label: str, part: Slice, job: Job) -> Path:
    folder = job.texts(".".join(part.entry or ()))
    if sum(text_set.columns(folder)["bytes"]) > MAX_MB << 20:
        raise UserError(f"{label}: its text passes the lab's limit of {MAX_MB} MB. Use less.")
    return folder


def units_of(label: str, part: Slice, job: Job) -> dict[str, list[Unit]]:
    """A slice of a corpus, by language."""
    units = text_set.read(_folder(label, part, job), Unit)
    wanted = {name for name in {unit.unit for unit in units} if wanted_unit(name, part.units)}
    if not wanted:
        raise UserError(f"{label}: {part.corpus} has none of these units. Correct `units:`.")
    return by_language(label, [unit for unit in units if unit.unit in wanted], part.languages)


def texts_of(label: str, part: Slice, job: Job) -> Sequence[Text]:
    if part.identifiers:
        return [Text(text=identifiers.one_per_line(part.identifiers), send=True)]
    if part.documents:
        lines = text_set.read(_folder(label, part, job), Text)
        return list(text_set.whole_texts(line for line in lines if not line.sample))
    if part.records:
        renderings = text_set.read(_folder(label, part, job), PreparedRendering)
        return [each for each in renderings if each.plain and each.format == BASELINE][-1:]
    return [unit for own in units_of(label, part, job).values() for unit in own]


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
    units = units_of(label, Slice(corpus=corpus, languages=languages), job)
    if len(units) < 2:
        raise UserError(f"{label}: it needs a language beside the reference, {reference}. Add one.")
    held_out: dict[str, None] = {}
    for wanted in entry.held_out:
        found = [each.unit for each in units[reference] if wanted_unit(each.unit, [wanted])]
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
