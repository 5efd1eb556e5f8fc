"""Select the text that a training study uses, from the texts that a run has prepared.

A *slice* is a config entry that names part of a corpus, a set of documents, some records or a kind
of identifier. A *unit* is one aligned segment of a parallel corpus, such as a sentence or an
article. `TrainTestSplit` divides a corpus's units into training units and held-out ones.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from token_almanac.config.lab import Experiment, Slice
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.languages.identity import tag_of
from token_almanac.pipeline import text_set
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import Text
from token_almanac.studies import identifiers
from token_almanac.studies.formats.renderings import BASELINE, PreparedRendering
from token_almanac.studies.languages.units import Unit, by_language, reference_of

MAX_MB = 200  # of an entry that is held in memory. A mix streams its documents instead
HELD_OUT_DIVISOR = 4  # the last quarter is held out, unless the config names the units


def _is_selected(unit: str, units: Sequence[str | int]) -> bool:
    """Return whether a list such as [3, "21..30"] selects a unit. An empty list selects all."""
    for wanted in map(str, units):
        span = re.fullmatch(r"(\d+)\.\.(\d+)", wanted)
        is_in_span = span and unit.isdecimal() and int(span[1]) <= int(unit) <= int(span[2])
        if unit == wanted or is_in_span:
            return True
    return not units


def _text_set_folder(label: str, part: Slice, job: Job) -> Path:
    folder = job.texts(".".join(part.entry or ()))
    if sum(text_set.columns(folder)["bytes"]) > MAX_MB << 20:
        raise UserError(
            f"{label}: its text is over the limit of {MAX_MB} MB. Use less. Only a mix's "
            "`documents:` may be larger."
        )
    return folder


def units_of(label: str, part: Slice, job: Job) -> dict[str, list[Unit]]:
    """Return a corpus slice's units by language. `label` names its config entry in errors."""
    units = text_set.read(_text_set_folder(label, part, job), Unit)
    wanted = {name for name in {unit.unit for unit in units} if _is_selected(name, part.units)}
    if not wanted:
        raise UserError(f"{label}: {part.corpus} has none of these units. Correct `units:`.")
    return by_language(label, [unit for unit in units if unit.unit in wanted], part.languages)


def format_of(part: Slice) -> str:
    """Return the format in which a slice's records are written, or "" if it has no records."""
    return part.format or (BASELINE if part.records else "")


def describe(part: Slice) -> str:
    """Name a slice for a reader, as in "corpora.udhr (hin, tam; units 1..20)"."""
    name = ".".join(part.entry or ("identifiers", str(part.identifiers)))
    units = f"units {', '.join(map(str, part.units))}" if part.units else ""
    details = "; ".join(filter(None, [format_of(part), ", ".join(part.languages), units]))
    return f"{name} ({details})" if details else name


def _largest_rendering(label: str, part: Slice, job: Job) -> PreparedRendering:
    """Return as many of a slice's records as the formats study measures, in the slice's format."""
    renderings = text_set.read(_text_set_folder(label, part, job), PreparedRendering)
    largest = {each.format: each for each in renderings if each.plain}  # they come by rising size
    name = format_of(part)
    if name not in largest:
        raise UserError(f"{label}: no format is named '{name}'. {suggest(name, largest)}")
    if not largest[name].fidelity:
        raise UserError(
            f"{label}: {name} can't hold {part.records}: {largest[name].note}. "
            "Choose another format."
        )
    return largest[name]


def texts_of(label: str, part: Slice, job: Job) -> Sequence[Text]:
    """Return the texts of a slice of any kind."""
    if part.identifiers:
        return [Text(text=identifiers.one_per_line(part.identifiers), send=True)]
    if part.documents:
        lines = text_set.read(_text_set_folder(label, part, job), Text)
        return list(text_set.whole_texts(line for line in lines if not line.sample))
    if part.records:
        return [_largest_rendering(label, part, job)]
    return [unit for units in units_of(label, part, job).values() for unit in units]


@dataclass(frozen=True)
class TrainTestSplit:
    """A parallel corpus, with its units divided into training and held-out ones."""

    label: str  # of the config's entry, for messages
    corpus: str
    reference: str  # the language that the others are compared with
    texts: Mapping[str, Mapping[str, str]]  # by language, then by unit
    names: Mapping[str, str]  # each language's display name
    tags: Mapping[str, str]  # and its BCP 47 tag
    training: list[str]  # the units' ids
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
        texts = {
            language: {u.unit: u.text for u in language_units}
            for language, language_units in units.items()
        }
        reference_texts = texts[reference]
        held_out = (
            list(held_out)
            or list(reference_texts)[-max(1, len(reference_texts) // HELD_OUT_DIVISOR) :]
        )
        # A unit that repeats a held-out one would leak it into training.
        held_out_texts = {reference_texts[unit] for unit in held_out}
        training = [unit for unit, text in reference_texts.items() if text not in held_out_texts]
        if not training:
            raise UserError(f"{label}: no unit is left to train on. Hold out fewer, or add text.")
        names = {
            language: language_units[0].name or language
            for language, language_units in units.items()
        }
        tags = {
            language: tag_of(language, each[0].iso639_3, each[0].script)
            for language, each in units.items()
        }
        return cls(label, corpus, reference, texts, names, tags, training, held_out)

    def available(self, language: str, units: Sequence[str]) -> list[str]:
        """Return those of the units that the language has."""
        return [unit for unit in units if unit in self.texts[language]]

    def texts_of(self, language: str, units: Sequence[str]) -> list[str]:
        return [self.texts[language][unit] for unit in units]

    def training_texts(self, language: str) -> list[str]:
        return self.texts_of(language, self.available(language, self.training))


def read_split(section: str, corpus: str, entry: Experiment, job: Job) -> TrainTestSplit:
    """Read and split a corpus: the reference and the entry's languages, or all if it lists none."""
    label, reference = f"{section}.{corpus}", reference_of(job.texts(f"corpora.{corpus}"))
    languages = [reference, *entry.languages] if entry.languages else []
    units = units_of(label, Slice(corpus=corpus, languages=languages), job)
    if len(units) < 2:
        raise UserError(f"{label}: it needs a language beside the reference, {reference}. Add one.")
    held_out: dict[str, None] = {}
    for wanted in entry.held_out:
        found = [each.unit for each in units[reference] if _is_selected(each.unit, [wanted])]
        if not found:
            raise UserError(f"{label}: {corpus} has no unit {wanted}. Correct `held_out:`.")
        held_out |= dict.fromkeys(found)
    return TrainTestSplit.of(label, corpus, reference, units, list(held_out))


@contextmanager
def skipped_if_default(is_default: bool) -> Iterator[None]:
    """Turn a UserError into a note if the entry comes from the default config.

    Such an entry fails when the user has replaced the corpus or tokenizer that it was written for,
    and that shouldn't stop the run.
    """
    try:
        yield
    except UserError as error:
        if not is_default:
            raise
        note(f"a default of the lab is left out. {error}")
