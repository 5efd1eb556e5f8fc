"""Measure how closely two corpora agree on the premiums of the languages that both have."""

from collections.abc import Iterator
from itertools import combinations
from statistics import median

from token_almanac.core.metrics import group
from token_almanac.runs.tables.rows.languages import Agreement, AgreementSummary, LanguageRow
from token_almanac.studies.languages.summaries import premium_of, reference_tag
from token_almanac.studies.statistics import spearman

MIN_SHARED_LANGUAGES = 3  # for a rank correlation
# agreement.csv is keyed by ISO code and script, so these would collide with zh-Hans and ja.
_UNKEYED_TAGS = ("zh-Hant", "ja-Hira")


def _comparable(rows: list[LanguageRow]) -> dict[tuple[str, str], LanguageRow]:
    """Select the valid standard texts, by tokenizer and tag.

    A dialect or an older spelling would look like a difference between the corpora.
    """
    standard = {(r.tokenizer, r.tag): r for r in rows if r.premium_is_valid and r.standard}
    return {key: row for key, row in standard.items() if row.tag not in _UNKEYED_TAGS}


def _between(first: list[LanguageRow], second: list[LanguageRow]) -> Iterator[Agreement]:
    """Pair the rows of two corpora by tag. Corpora with different references have no pairs."""
    reference, other_rows = reference_tag(first), _comparable(second)
    if reference != reference_tag(second) or not reference:
        return
    for key, row in _comparable(first).items():
        if key in other_rows and row.tag != reference:
            yield Agreement(
                corpus=first[0].corpus,
                other_corpus=second[0].corpus,
                tokenizer=row.tokenizer,
                iso639_3=row.iso639_3,
                script=row.script,
                name=row.name,
                premium=premium_of(row),
                other_premium=premium_of(other_rows[key]),
                language=row.language,
                other_language=other_rows[key].language,
                tag=row.tag,
            )


def languages_shared(languages: list[LanguageRow]) -> list[Agreement]:
    """Return the rows of agreement.csv, for every pair of corpora."""
    corpora = [rows for _, rows in sorted(group(languages, lambda row: row.corpus).items())]
    return [row for first, second in combinations(corpora, 2) for row in _between(first, second)]


def summaries(shared: list[Agreement]) -> Iterator[AgreementSummary]:
    """Yield the rows of agreement_summary.csv."""
    pairs = group(shared, lambda row: (row.corpus, row.other_corpus, row.tokenizer))
    for (corpus, other_corpus, tokenizer), rows in pairs.items():
        first, second = [row.premium for row in rows], [row.other_premium for row in rows]
        yield AgreementSummary(
            corpus=corpus,
            other_corpus=other_corpus,
            tokenizer=tokenizer,
            languages=len(rows),
            spearman=spearman(first, second) if len(rows) >= MIN_SHARED_LANGUAGES else None,
            median_gap=median(max(a / b, b / a) - 1 for a, b in zip(first, second, strict=True)),
        )
