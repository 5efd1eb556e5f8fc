"""Check how well the typical premium predicts a corpus that played no part in it.

A pooled corpus is left out in turn, and predicted by the others. A corpus that isn't pooled is
predicted by all the pooled ones.
"""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean, median

from token_almanac.core.metrics import group
from token_almanac.runs.tables.rows.languages import LanguageRow, TypicalCheck
from token_almanac.studies.languages.pooling import SEVERAL, exact_premium, pools
from token_almanac.studies.languages.summaries import reference_tag
from token_almanac.studies.statistics import quantile

MIN_CHECKED = 5  # languages; a corpus's error is not passed on if it was measured on fewer

Case = tuple[LanguageRow, list[float]]  # a text, and its language's premiums in other corpora


def _cases(languages: Sequence[LanguageRow]) -> Iterator[Case]:
    """Pair each standard text, except the reference, with its language's other pooled premiums."""
    pooled = pools(languages)
    corpora = group(languages, lambda row: row.corpus)
    references = {name: reference_tag(rows) for name, rows in corpora.items()}
    for row in languages:
        if row.standard and row.premium_is_valid and row.tag != references[row.corpus]:
            others = [
                exact_premium(other)
                for other in pooled.get((row.tokenizer, row.tag), [])
                if other is not row and references[other.corpus] == references[row.corpus]
            ]
            if others:
                yield row, others


def check(corpus: str, min_others: int, cases: Sequence[Case]) -> TypicalCheck:
    """Score the predictions for one corpus. The geometric mean of a case's premiums predicts it."""
    ratios = [exact_premium(row) / geometric_mean(others) for row, others in cases]
    errors = [abs(1 / ratio - 1) for ratio in ratios]
    within = sum(min(others) <= exact_premium(row) <= max(others) for row, others in cases)
    return TypicalCheck(
        corpus=corpus,
        tokenizer=cases[0][0].tokenizer,
        min_others=min_others,
        languages=len(cases),
        median_error=median(errors),
        p90_error=quantile(errors, 0.9),
        median_gap=median(ratios) - 1,
        within_range=within / len(cases),
        estimate=cases[0][0].estimate,
        pooled=any(row.pooled for row, _ in cases),
    )


def checks(languages: Sequence[LanguageRow]) -> Iterator[TypicalCheck]:
    """Yield the rows of typical_checks.csv."""
    cases = group(_cases(languages), lambda case: (case[0].corpus, case[0].tokenizer))
    for (corpus, _), corpus_cases in cases.items():
        for min_others in (1, SEVERAL):
            if kept := [(row, others) for row, others in corpus_cases if len(others) >= min_others]:
                yield check(corpus, min_others, kept)


def single_errors(languages: Sequence[LanguageRow]) -> dict[tuple[str, str], list[float]]:
    """Measure how far each corpus alone is from the others' mean, by corpus and tokenizer.

    This is the error to expect for a language that only that corpus has.
    """
    errors: dict[tuple[str, str], list[float]] = {}
    for row, others in _cases(languages):
        error = abs(exact_premium(row) / geometric_mean(others) - 1)
        errors.setdefault((row.corpus, row.tokenizer), []).append(error)
    return {key: values for key, values in errors.items() if len(values) >= MIN_CHECKED}
