"""The texts of the formats study: the first records of a data set, in every format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from token_almanac.config.texts import RecordsEntry, Translations
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import Json
from token_almanac.corpora.documents import read_records
from token_almanac.formats.base import compact
from token_almanac.formats.comparison import MAX_MB
from token_almanac.formats.registry import FORMATS, render
from token_almanac.pipeline import text_set
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import excerpt
from token_almanac.studies.formats.renderings import PreparedRendering
from token_almanac.studies.languages.units import Unit, by_language, on_shared_units

SIZES = (1, 2, 10, 50, 200)
FIXED_COST_AT = 10
EXCERPT_AT = 2
EXCERPT_CHARS = 700


def _rendered(
    value: Json, size: int, send: bool, quote: bool = False
) -> Iterator[PreparedRendering]:
    for name in FORMATS:
        made = render(value, name)
        yield PreparedRendering(
            text=made.text,
            send=send,
            records=size,
            format=name,
            fidelity=made.fidelity or "",
            note=made.note,
            excerpt=made.text[:EXCERPT_CHARS] if quote else "",
        )


def of_value(label: str, data: Json, send: bool, samples: bool) -> Iterator[PreparedRendering]:
    """The first N records in every format. A value that is not a list is one record."""
    if data == []:
        raise UserError(f"{label} has no records. Give it some.")
    if len(compact(data[: SIZES[-1]] if isinstance(data, list) else data)) > MAX_MB << 20:
        raise UserError(f"{label}: the records to render pass the limit of {MAX_MB} MB. Use fewer.")
    total = len(data) if isinstance(data, list) else 1
    for size in sorted({min(size, total) for size in SIZES}):
        value = data[:size] if isinstance(data, list) else data
        for each in _rendered(value, size, send, samples and size == min(EXCERPT_AT, total)):
            yield each
            if isinstance(value, list) and each.fidelity and size == min(FIXED_COST_AT, total):
                twice = FORMATS[each.format].write(value * 2)
                yield replace(each, text=twice, doubled=True, excerpt="")
    if samples:
        first = compact(data[0] if isinstance(data, list) else data)
        yield PreparedRendering(text=excerpt(first), send=False, sample=True)


def prepare(job: Job, records: Input[RecordsEntry]) -> None:
    entry = records.entry
    data = read_records(records.label, entry, records.files())
    texts = of_value(records.label, data, entry.send_to_providers, entry.samples)
    job.write_texts(records.name, PreparedRendering, texts)


def of_translations(
    label: str, corpus: Path, languages: Sequence[str]
) -> Iterator[PreparedRendering]:
    """The same units of a corpus as records, in each language and every format."""
    groups = by_language(label, text_set.read(corpus, Unit), languages)
    for language, shared in on_shared_units(label, groups).items():
        units, first = shared[: SIZES[-1]], shared[0]
        messages = [{"id": index, "message": unit.text} for index, unit in enumerate(units, 1)]
        for each in _rendered(messages, len(messages), first.send):
            yield replace(each, language=language, name=first.name, script=first.script)


def translate(job: Job, name: str, wanted: Translations) -> None:
    corpus = job.texts(f"corpora.{wanted.corpus}")
    texts = of_translations(f"translations.{name}", corpus, wanted.languages)
    job.write_texts(name, PreparedRendering, texts)
