"""Write the vocabulary study's tables, from the profiles and the counts of the corpora."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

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
from token_almanac.studies.vocabulary.contents import count_shared
from token_almanac.studies.vocabulary.lower_bounds import lower_bound_rows
from token_almanac.studies.vocabulary.profile import PROFILE, Profile
from token_almanac.tokenization.base import Measure

RENYI_ALPHA = 2.5


def renyi_efficiency(frequencies: Collection[int], size: int) -> float | None:
    """Divide the frequencies' Rényi entropy by that of `size` tokens used equally often."""
    total = sum(frequencies)
    if not total or size < 2:
        return None
    power = math.fsum((count / total) ** RENYI_ALPHA for count in frequencies)
    return math.log(power) / (1 - RENYI_ALPHA) / math.log(size)


def vocabulary_use(
    corpus: str, profile: Profile, frequencies: Mapping[int, int], total: Measure
) -> Use:
    """Measure how much of a vocabulary a corpus uses, and how evenly. `frequencies` is by id."""
    ordinary = [count for token, count in frequencies.items() if token != profile.unknown_id]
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
    """Yield what each pair of vocabularies shares, in both orders."""
    for pair in combinations(profiles, 2):
        first, second = (profile.fingerprint for profile in pair)
        shared = count_shared(first.spellings, second.spellings)
        same_id = count_shared(first.with_id, second.with_id)
        same_order = count_shared(first.with_next, second.with_next)
        for one, other in (pair, pair[::-1]):
            yield Overlap(
                tokenizer=one.about.tokenizer,
                other_tokenizer=other.about.tokenizer,
                shared_tokens=shared,
                share=shared / max(len(one.fingerprint.spellings), 1),
                same_id=same_id,
                same_order=same_order,
            )


def _use_rows(job: Job, labels: list[str], profiles: Sequence[Profile]) -> Iterator[Use]:
    for profile in profiles:
        name = profile.about.tokenizer
        for label in labels:
            counts = job.counts_on(name, label)
            total = counts.total(range(len(counts.tokens)))
            yield vocabulary_use(
                label.partition(".")[2], profile, job.frequencies(name, label), total
            )


def write(job: Job, labels: list[str], tokenizers: list[str], left_out: dict[str, str]) -> None:
    profiles = [Profile.load(job.input(PROFILE.format(tokenizer=name))) for name in tokenizers]
    absent = [VocabularyRow(tokenizer=name, left_out=why) for name, why in left_out.items()]
    job.write(VocabularyRow, [*(profile.about for profile in profiles), *absent])
    job.write(ScriptShare, (row for profile in profiles for row in profile.scripts))
    job.write(Use, _use_rows(job, labels, profiles))
    job.write(Indent, (row for profile in profiles for row in profile.indents))
    job.write(QuotedToken, (row for profile in profiles for row in profile.quoted))
    job.write(Overlap, overlaps(profiles))
    splitters = {each.about.tokenizer: each.splitter for each in profiles if each.splitter}
    job.write(FloorRow, lower_bound_rows(job, labels, splitters))
