"""Prepare a parallel corpus for counting.

The job writes the text set that the count jobs read, corpus.json for the tables, and a Parquet copy
of the texts for the user's own analysis.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from token_almanac.config.texts import CorpusEntry
from token_almanac.corpora.parallel import Corpus, Translation
from token_almanac.corpora.read import read_corpus
from token_almanac.languages import identity
from token_almanac.languages.identity import ZAWGYI, text_name
from token_almanac.languages.standard import Variety, speakers, standard_texts
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import choose_units
from token_almanac.studies.languages import writing
from token_almanac.studies.languages.units import METADATA_FILE, Unit

_SCRIPT_SAMPLE = 100_000  # characters, from which a text's script is detected
_PARQUET_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("language", "unit", "name", "iso639_3", "script", "text")]
    + [(name, pa.int64()) for name in ("chars", "bytes", "words", "lines")]
    + [(name, pa.bool_()) for name in ("more", "sample", "send")]
)


def _identify(label: str, text: Translation) -> Variety:
    """Work out a text's language from its label, and its script from its content."""
    name, code = (text.name, text.iso639_3) if text.name else identity.identify(label)
    sample = "".join(body for _, body in sorted(text.units.items()))[:_SCRIPT_SAMPLE]
    script = identity.script_of(sample)
    if code == "mya" and writing.is_zawgyi(sample):
        return Variety(label, name + ZAWGYI, code, script, zawgyi=True)
    return Variety(label, name, code, script)


def _units_by_language(
    corpus: Corpus, entry: CorpusEntry, varieties: list[Variety], standard: set[str]
) -> Iterator[list[Unit]]:
    """Yield each language's units. `standard` holds the labels of the standard texts."""
    units = {language: text.units for language, text in corpus.texts.items()}
    sample_of = choose_units(units[entry.reference], units) if entry.samples else {}
    clusters = {name: number for number, name in enumerate(sorted({*corpus.clusters.values()}))}
    for variety in varieties:
        label, corpus_name = variety.label, variety.name
        name = text_name(label, variety.tag, corpus_name, label in standard)
        # The reference's samples include every other language's, to be shown side by side.
        samples = set(sample_of.values()) if label == entry.reference else {sample_of.get(label)}
        yield [
            Unit(
                text=body,
                send=entry.send_to_providers,
                sample=unit in samples,
                language=label,
                unit=unit,
                name=name,
                iso639_3=variety.code,
                script=variety.script,
                standard=label in standard,
                corpus_name=corpus_name,
                cluster=clusters[corpus.clusters[unit]] if clusters else None,
            )
            for unit, body in units[label].items()
        ]


def _copy_to_parquet(texts: Iterator[list[Unit]], path: Path) -> Iterator[Unit]:
    """Yield every unit, and write each language to Parquet after the consumer has sized it."""
    with pq.ParquetWriter(path, _PARQUET_SCHEMA) as writer:
        for units in texts:
            yield from units
            columns = {
                name: [getattr(unit, name) for unit in units] for name in _PARQUET_SCHEMA.names
            }
            writer.write_table(pa.table(columns, _PARQUET_SCHEMA))


def prepare(job: Job, source: Input[CorpusEntry]) -> None:
    """Read one corpus, and write its text set and its corpus.json."""
    entry = source.pinned()
    corpus = read_corpus(source.label, entry, source.files())
    varieties = [_identify(label, text) for label, text in sorted(corpus.texts.items())]
    standard = standard_texts(varieties)
    texts = _units_by_language(corpus, entry, varieties, {variety.label for variety in standard})
    job.write_texts(source.name, Unit, _copy_to_parquet(texts, job.folder() / "texts.parquet"))
    dropped = [(each.language, each.whole, each.reason, each.units) for each in corpus.exclusions]
    metadata = {
        "reference": entry.reference,
        "exclusions": dropped,
        "speakers": speakers(standard),
        "typical": entry.typical,
        "published": entry.published.plain() if entry.published else None,
        "writing": {label: writing.measure(text.units) for label, text in corpus.texts.items()},
    }
    (job.folder() / METADATA_FILE).write_text(json.dumps(metadata))
    job.log(f"{len(corpus.texts):,} languages; the reference is {entry.reference}")
