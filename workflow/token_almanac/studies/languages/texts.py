"""A parallel corpus to a text set, and to a Parquet file for the user's own analysis."""

import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from token_almanac.config.texts import CorpusEntry
from token_almanac.corpora.parallel import Corpus, Translation
from token_almanac.corpora.read import read_corpus
from token_almanac.languages import language_info
from token_almanac.languages.identity import ZAWGYI, text_name
from token_almanac.languages.standard import Variety, speakers, standard_texts
from token_almanac.pipeline.excerpts import choose_units
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.studies.languages import writing
from token_almanac.studies.languages.units import ABOUT, Unit

_SCRIPT_SAMPLE = 100_000
_PARQUET = pa.schema(
    [(name, pa.string()) for name in ("language", "unit", "name", "iso639_3", "script", "text")]
    + [(name, pa.int64()) for name in ("chars", "bytes", "words", "lines")]
    + [(name, pa.bool_()) for name in ("more", "sample", "send")]
)


def _variety(label: str, text: Translation) -> Variety:
    name, code = (text.name, text.iso639_3) if text.name else language_info.identify(label)
    start = "".join(body for _, body in sorted(text.units.items()))[:_SCRIPT_SAMPLE]
    script = language_info.script_of(start)
    if code == "mya" and writing.is_zawgyi(start):
        return Variety(label, name + ZAWGYI, code, script, zawgyi=True)
    return Variety(label, name, code, script)


def _texts(
    corpus: Corpus, entry: CorpusEntry, varieties: list[Variety], standard: set[str]
) -> Iterator[list[Unit]]:
    units = {language: text.units for language, text in corpus.texts.items()}
    shown = choose_units(units[entry.reference], units) if entry.samples else {}
    clusters = {name: at for at, name in enumerate(sorted({*corpus.clusters.values()}))}
    for variety in varieties:
        label, given = variety.label, variety.name
        name = text_name(label, variety.tag, given, label in standard)
        # The reference shows every unit that another language does, to stand beside it.
        samples = set(shown.values()) if label == entry.reference else {shown.get(label)}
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
                corpus_name=given,
                cluster=clusters[corpus.clusters[unit]] if clusters else None,
            )
            for unit, body in units[label].items()
        ]


def _exported(texts: Iterator[list[Unit]], path: Path) -> Iterator[Unit]:
    """Pass the units on, and write each language to Parquet once their sizes are filled in."""
    with pq.ParquetWriter(path, _PARQUET) as writer:
        for units in texts:
            yield from units
            columns = {name: [getattr(unit, name) for unit in units] for name in _PARQUET.names}
            writer.write_table(pa.table(columns, _PARQUET))


def prepare(job: Job, source: Input[CorpusEntry]) -> None:
    entry = source.pinned()
    corpus = read_corpus(source.label, entry, source.files())
    varieties = [_variety(label, text) for label, text in sorted(corpus.texts.items())]
    standard = standard_texts(varieties)
    texts = _texts(corpus, entry, varieties, {variety.label for variety in standard})
    job.write_texts(source.name, Unit, _exported(texts, job.folder() / "texts.parquet"))
    dropped = [(each.language, each.whole, each.reason, each.units) for each in corpus.exclusions]
    about = {
        "reference": entry.reference,
        "exclusions": dropped,
        "speakers": speakers(standard),
        "typical": entry.typical,
        "published": entry.published.plain() if entry.published else None,
        "writing": {label: writing.measure(text.units) for label, text in corpus.texts.items()},
    }
    (job.folder() / ABOUT).write_text(json.dumps(about))
    job.log(f"{len(corpus.texts):,} languages; the reference is {entry.reference}")
