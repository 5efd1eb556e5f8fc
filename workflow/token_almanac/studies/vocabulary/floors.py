"""The floor that each pre-tokenizer sets, by language."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from token_almanac.core.metrics import group, ratio
from token_almanac.languages.identity import tag_of
from token_almanac.pipeline import text_set
from token_almanac.pipeline.count_results import Counts
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.vocabulary import FloorRow
from token_almanac.studies.languages.units import Unit, is_typical, reference_of
from token_almanac.tokenization.pretokenize import Splitter, floor_of


def of_text(
    corpus: str,
    own: Sequence[Unit],
    reference: Mapping[str, Unit],
    splitters: Mapping[str, Splitter],
    counts: Mapping[str, Counts],
) -> Iterator[FloorRow]:
    """Tokenizers that cut alike are cut once."""
    texts, paired = [unit.text for unit in own], [reference[unit.unit] for unit in own]
    floors = {each: floor_of(Counter(each.split(texts))) for each in set(splitters.values())}
    for name, splitter in splitters.items():
        floor, total = floors[splitter], counts[name].total([unit.index for unit in own])
        yield FloorRow(
            corpus=corpus,
            language=own[0].language,
            tokenizer=name,
            name=own[0].name,
            tokens=total.tokens,
            floor_tokens=floor.tokens,
            floor_premium=ratio(floor.tokens, sum(counts[name].of(paired))),
            cuts_at_marks=floor.cuts_at_marks,
            pattern_is_cause=floor.pattern_is_cause,
            valid=total.valid,
        )


def rows(job: Job, labels: Sequence[str], splitters: Mapping[str, Splitter]) -> Iterator[FloorRow]:
    """Of the pooled corpora, only the first that has a language is cut: that halves the work."""
    covered: set[str] = set()
    for label in labels if splitters else []:
        folder, found = job.texts(label), set()
        pooled, texts = is_typical(folder), group(text_set.read(folder, Unit), lambda u: u.language)
        reference = {unit.unit: unit for unit in texts[reference_of(folder)]}
        counts = {name: job.counts_on(name, label) for name in splitters}
        for language, own in texts.items():
            tag = tag_of(language, own[0].iso639_3, own[0].script)
            if not (pooled and tag in covered):
                yield from of_text(label.partition(".")[2], own, reference, splitters, counts)
            if pooled and tag:
                found.add(tag)
        covered |= found
