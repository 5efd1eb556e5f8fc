"""Prepare the formats study's texts: the first records of prepared data set, in every format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from token_almanac.config.texts import RecordsEntry, Translations
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import Json
from token_almanac.corpora.documents import read_records
from token_almanac.formats.base import compact
from token_almanac.formats.comparison import MAX_MB
from token_almanac.formats.registry import FORMATS, render
from token_almanac.languages.identity import tag_of
from token_almanac.pipeline import text_set
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import excerpt
from token_almanac.studies.formats.renderings import PreparedRendering
from token_almanac.studies.languages.units import Unit, by_language, on_shared_units

SIZES = (1, 2, 10, 50, 200)  # numbers of records
FIXED_COST_AT = 10  # the size that is also written twice, to measure a format's fixed cost
EXCERPT_AT = 2  # the size that the page quotes
EXCERPT_CHARS = 700


def _in_every_format(
    value: Json, size: int, send: bool, quote: bool = False
) -> Iterator[PreparedRendering]:
    for name in FORMATS:
        rendering = render(value, name)
        yield PreparedRendering(
            text=rendering.text,
            send=send,
            records=size,
            format=name,
            fidelity=rendering.fidelity or "",
            note=rendering.note,
            excerpt=rendering.text[:EXCERPT_CHARS] if quote else "",
        )


def _render_records(
    label: str, data: Json, send: bool, samples: bool
) -> Iterator[PreparedRendering]:
    """Render the first N records in every format, for each N. A value that isn't a list is one."""
    if data == []:
        raise UserError(f"{label} has no records. Add at least one.")
    if len(compact(data[: SIZES[-1]] if isinstance(data, list) else data)) > MAX_MB << 20:
        raise UserError(f"{label}: the records to render pass the limit of {MAX_MB} MB. Use fewer.")
    total = len(data) if isinstance(data, list) else 1
    for size in sorted({min(size, total) for size in SIZES}):
        value: Any = data[:size] if isinstance(data, list) else data
        quote = samples and size == min(EXCERPT_AT, total)
        needs_doubling = isinstance(value, list) and size == min(FIXED_COST_AT, total)
        for prepared in _in_every_format(value, size, send, quote):
            yield prepared
            if needs_doubling and prepared.fidelity:
                twice = FORMATS[prepared.format].write(value * 2)
                yield replace(prepared, text=twice, doubled=True, excerpt="")
    if samples:
        first = compact(data[0] if isinstance(data, list) else data)
        yield PreparedRendering(text=excerpt(first), send=False, sample=True)


def prepare(job: Job, records: Input[RecordsEntry]) -> None:
    """Write the text set of one `records` entry."""
    entry = records.entry
    data = read_records(records.label, entry, records.files())
    texts = _render_records(records.label, data, entry.send_to_providers, entry.samples)
    job.write_texts(records.name, PreparedRendering, texts)


def _render_translations(
    label: str, corpus: Path, languages: Sequence[str]
) -> Iterator[PreparedRendering]:
    """Render the same units of a corpus as records, in each language and every format."""
    groups = by_language(label, text_set.read(corpus, Unit), languages)
    for language, shared in on_shared_units(label, groups).items():
        units, first = shared[: SIZES[-1]], shared[0]
        messages = [{"id": index, "message": unit.text} for index, unit in enumerate(units, 1)]
        tag = tag_of(language, first.iso639_3, first.script)
        for prepared in _in_every_format(messages, len(messages), first.send):
            yield replace(
                prepared, language=language, tag=tag, name=first.name, script=first.script
            )


def translate(job: Job, name: str, wanted: Translations) -> None:
    """Write the text set of one `translations` entry."""
    corpus = job.texts(f"corpora.{wanted.corpus}")
    texts = _render_translations(f"translations.{name}", corpus, wanted.languages)
    job.write_texts(name, PreparedRendering, texts)
