"""Collect the budgets study's evaluation texts into one text set."""

from collections.abc import Iterator
from dataclasses import dataclass

from token_almanac.config.lab import Slice
from token_almanac.core.errors import UserError
from token_almanac.languages.identity import tag_of
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import Text
from token_almanac.studies import slices
from token_almanac.studies.languages.units import on_shared_units, reference_of

EVALUATIONS = "evaluations"  # the label of their text set
TRAINING = "training"  # the name under which a mix is measured on its own text


@dataclass(kw_only=True, slots=True)
class HeldOut(Text):
    """One text of an evaluation."""

    evaluation: str
    name: str  # for display
    kind: str  # language, documents, records or identifiers
    records: str = ""  # for records, this is their entry, and the next is their format
    format: str = ""
    language: str = ""
    tag: str = ""
    reference: str = ""  # the evaluation that its premium is relative to


def _evaluation_texts(name: str, part: Slice, job: Job) -> Iterator[HeldOut]:
    """Yield an entry's texts. A corpus gives one evaluation per language, on the same units."""
    label = f"evaluations.{name}"
    if name == TRAINING:
        raise UserError(f"{label}: that name is reserved for each mix's own text. Choose another.")
    if not part.corpus:
        for each in slices.texts_of(label, part, job):
            yield HeldOut(
                text=each.text,
                send=each.send,
                evaluation=name,
                name=name,
                kind=part.entry[0] if part.entry else "identifiers",
                records=part.records or "",
                format=slices.format_of(part),
            )
        return
    reference = reference_of(job.texts(f"corpora.{part.corpus}"))
    if part.languages:
        part = part.model_copy(update={"languages": [reference, *part.languages]})
    for language, units in on_shared_units(label, slices.units_of(label, part, job)).items():
        for unit in units:
            yield HeldOut(
                text=unit.text,
                send=unit.send,
                evaluation=f"{name}:{language}",
                name=unit.name,
                kind="language",
                language=language,
                tag=tag_of(language, unit.iso639_3, unit.script),
                reference=f"{name}:{reference}",
            )


def prepare(job: Job, evaluations: dict[str, Slice]) -> None:
    """Write the text set of all the evaluations."""
    texts = (
        text for name, part in evaluations.items() for text in _evaluation_texts(name, part, job)
    )
    job.write_texts(EVALUATIONS, HeldOut, texts)
