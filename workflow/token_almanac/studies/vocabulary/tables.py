"""Gather the profiles, and set each vocabulary beside the corpora and the other vocabularies.

The floor that each pre-tokenizer sets, by language.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from token_almanac.core.metrics import group, ratio
from token_almanac.languages.identity import tag_of
from token_almanac.pipeline import text_set
from token_almanac.pipeline.count_results import Counts
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.vocabulary import (
    FloorRow,
    Indent,
    Overlap,
    QuotedToken,
    ScriptShare,
    Use,
    VocabularyRow,
)
from token_almanac.studies.languages.units import Unit, is_typical, reference_of
from token_almanac.studies.vocabulary.contents import in_common
from token_almanac.studies.vocabulary.profile import PROFILE, Profile
from token_almanac.tokenization.base import Measure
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


ALPHA = 2.5


def renyi_efficiency(frequencies: Collection[int], size: int) -> float | None:
    """The Rényi entropy of the frequencies, over that of `size` tokens used equally often."""
    total = sum(frequencies)
    if not total or size < 2:
        return None
    power = math.fsum((count / total) ** ALPHA for count in frequencies)
    return math.log(power) / (1 - ALPHA) / math.log(size)


def use(corpus: str, profile: Profile, met: Mapping[int, int], total: Measure) -> Use:
    ordinary = [count for token, count in met.items() if token != profile.unknown_id]
    size = profile.about.size or 0
    return Use(
        corpus=corpus,
        tokenizer=profile.about.tokenizer,
        tokens=total.tokens,
        tokens_used=len(ordinary),
        vocabulary_use=len(ordinary) / max(size, 1),
        renyi_efficiency=renyi_efficiency(ordinary, size),
        valid=total.valid,
        preserves_text=total.preserved,
    )


def overlaps(profiles: Sequence[Profile]) -> Iterator[Overlap]:
    for pair in combinations(profiles, 2):
        first, second = (profile.fingerprint for profile in pair)
        shared = in_common(first.spellings, second.spellings)
        same_id = in_common(first.placed, second.placed)
        same_order = in_common(first.ordered, second.ordered)
        for one, other in (pair, pair[::-1]):
            yield Overlap(
                tokenizer=one.about.tokenizer,
                other_tokenizer=other.about.tokenizer,
                shared_tokens=shared,
                share=shared / max(len(one.fingerprint.spellings), 1),
                same_id=same_id,
                same_order=same_order,
            )


def _uses(job: Job, labels: list[str], profiles: Sequence[Profile]) -> Iterator[Use]:
    for profile in profiles:
        name = profile.about.tokenizer
        for label in labels:
            counts = job.counts_on(name, label)
            total = counts.total(range(len(counts.tokens)))
            yield use(label.partition(".")[2], profile, job.frequencies(name, label), total)


def write(job: Job, labels: list[str], tokenizers: list[str], left_out: dict[str, str]) -> None:
    profiles = [Profile.load(job.input(PROFILE.format(tokenizer=name))) for name in tokenizers]
    absent = [VocabularyRow(tokenizer=name, left_out=why) for name, why in left_out.items()]
    job.write(VocabularyRow, [*(profile.about for profile in profiles), *absent])
    job.write(ScriptShare, (row for profile in profiles for row in profile.scripts))
    job.write(Use, _uses(job, labels, profiles))
    job.write(Indent, (row for profile in profiles for row in profile.indents))
    job.write(QuotedToken, (row for profile in profiles for row in profile.quoted))
    job.write(Overlap, overlaps(profiles))
    splitters = {each.about.tokenizer: each.splitter for each in profiles if each.splitter}
    job.write(FloorRow, rows(job, labels, splitters))
