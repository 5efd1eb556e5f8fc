"""Summaries across a corpus's languages: for each tokenizer, and for each script."""

import math
from collections.abc import Iterable, Iterator

from token_almanac.core.files import sha256_json
from token_almanac.core.metrics import group, language_key, median_language, per_language, ratio
from token_almanac.languages.standard import Speakers
from token_almanac.runs.tables.rows.languages import LanguageRow, LanguageSummaryRow, Script
from token_almanac.studies.statistics import gini, quantile


def premium_of(row: LanguageRow) -> float:
    assert row.premium is not None, "a valid text has a premium"
    return row.premium


def _premiums(rows: Iterable[LanguageRow]) -> list[tuple[str, float]]:
    return [(language_key(row.iso639_3, row.language), premium_of(row)) for row in rows]


def _median_ratio(rows: Iterable[LanguageRow]) -> float | None:
    return median_language(
        (language_key(r.iso639_3, r.language), r.ratio_to_baseline) for r in rows
    )


def weighted_premium(weighted: Iterable[tuple[LanguageRow, int]]) -> float | None:
    pairs = [(premium_of(row), people) for row, people in weighted]
    return ratio(math.fsum(p * people for p, people in pairs), sum(n for _, n in pairs))


def _summary(
    coverage: str, covered: list[LanguageRow], valid: dict[str, LanguageRow], speakers: Speakers
) -> LanguageSummaryRow:
    premiums, worst = per_language(_premiums(covered)), max(covered, key=premium_of)
    weighted = [(row, speakers.of_text.get(row.language, 0)) for row in covered]
    reference = valid.get(worst.reference)
    return LanguageSummaryRow(
        corpus=worst.corpus,
        coverage=coverage,
        tokenizer=worst.tokenizer,
        own_coverage=len(covered) == len(valid),
        texts=len(covered),
        languages=len(premiums),
        median_premium=median_language(_premiums(covered)),
        p90_premium=quantile(premiums, 0.9),
        worst_premium=premium_of(worst),
        worst_language=worst.language,
        gini=gini(premiums),
        gini_over_texts=gini([premium_of(row) for row in covered]),
        reference_tokens=reference.tokens if reference else None,
        median_ratio_to_baseline=_median_ratio(covered),
        weighted_premium=weighted_premium(weighted),
        speakers_covered=sum(people for _, people in weighted) / speakers.world,
    )


def by_tokenizer(corpus: list[LanguageRow], speakers: Speakers) -> Iterator[LanguageSummaryRow]:
    """Each tokenizer on its own valid texts, and on every other's that it also covers."""
    everything = {row.language for row in corpus}
    valid = [
        {row.language: row for row in own if row.premium_is_valid}
        for own in group(corpus, lambda row: row.tokenizer).values()
    ]
    for texts in {frozenset(own) for own in valid if own}:
        coverage = "all" if texts == everything else sha256_json(sorted(texts))[:8]
        for own in valid:
            if texts <= own.keys():
                yield _summary(coverage, [own[text] for text in sorted(texts)], own, speakers)


def by_script(languages: list[LanguageRow]) -> Iterator[Script]:
    groups = group(languages, lambda row: (row.corpus, row.script, row.tokenizer))
    for (corpus, script, tokenizer), rows in groups.items():
        valid = [row for row in rows if row.premium_is_valid]
        premiums = _premiums(valid)
        yield Script(
            corpus=corpus,
            script=script,
            tokenizer=tokenizer,
            texts=len(rows),
            valid_texts=len(valid),
            languages=len(per_language(premiums)),
            median_premium=median_language(premiums),
            median_ratio_to_baseline=_median_ratio(valid),
        )
