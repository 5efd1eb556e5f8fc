"""Measure each pre-tokenizer's limit: the fewest tokens that a language's text could take.

No token crosses a boundary that the pre-tokenizer makes. So its number of pieces is a lower bound
on the count, however many tokens are added. vocabulary_floors.csv calls this the floor.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from token_almanac.core.metrics import group, ratio
from token_almanac.languages.identity import tag_of
from token_almanac.pipeline import text_set
from token_almanac.pipeline.count_results import Counts
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.vocabulary import (
    FloorRow,
)
from token_almanac.studies.languages.units import Unit, is_typical, reference_of
from token_almanac.tokenization.pretokenize import Splitter, pretokenizer_limit


def _language_rows(
    corpus: str,
    tag: str,
    units: Sequence[Unit],
    reference: Mapping[str, Unit],
    splitters: Mapping[str, Splitter],
    counts: Mapping[str, Counts],
) -> Iterator[FloorRow]:
    """Yield one language's row for each tokenizer."""
    texts = [unit.text for unit in units]
    paired = [reference[unit.unit] for unit in units]
    # Many tokenizers share a pre-tokenizer, and each distinct one is run once.
    bounds = {
        each: pretokenizer_limit(Counter(each.split(texts))) for each in set(splitters.values())
    }
    for name, splitter in splitters.items():
        bound, total = bounds[splitter], counts[name].total([unit.index for unit in units])
        yield FloorRow(
            corpus=corpus,
            language=units[0].language,
            tokenizer=name,
            tag=tag,
            name=units[0].name,
            tokens=total.tokens,
            floor_tokens=bound.tokens,
            floor_premium=ratio(bound.tokens, sum(counts[name].of(paired))),
            cuts_at_marks=bound.cuts_at_marks,
            pattern_is_cause=bound.pattern_is_cause,
            valid=total.valid,
        )


def lower_bound_rows(
    job: Job, labels: Sequence[str], splitters: Mapping[str, Splitter]
) -> Iterator[FloorRow]:
    """Yield the rows. Of the pooled corpora, only the first that has a language is used for it.

    That halves the work.
    """
    covered: set[str] = set()
    for label in labels if splitters else []:
        folder = job.texts(label)
        is_pooled = is_typical(folder)
        texts = group(text_set.read(folder, Unit), lambda unit: unit.language)
        newly_covered = set()
        reference = {unit.unit: unit for unit in texts[reference_of(folder)]}
        counts = {name: job.counts_on(name, label) for name in splitters}
        for language, units in texts.items():
            tag = tag_of(language, units[0].iso639_3, units[0].script)
            if not (is_pooled and tag in covered):
                yield from _language_rows(
                    label.partition(".")[2], tag, units, reference, splitters, counts
                )
            if is_pooled and tag:
                newly_covered.add(tag)
        covered |= newly_covered
