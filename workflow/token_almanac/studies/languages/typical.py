"""Compute each language's typical figures, from the pooled corpora that have the language.

The typical premium and the typical ratio to the baseline are each the geometric mean of that
quantity over those corpora, and the range is its lowest and highest value. Premiums of 1, 2 and 4
give a typical 2, with a range of 1 to 4.

Tokens are the ratio to the baseline times one constant for the whole run: the baseline's tokens
for a million words of the reference. A corpus's own words would not do. Some corpora have shorter
words, and a language that is only in one of those would look cheaper than it is.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import geometric_mean, median

from token_almanac.core.metrics import group, median_language, per_language
from token_almanac.runs.tables.rows.languages import LanguageRow, Typical, TypicalSummary
from token_almanac.studies.languages.held_out import single_errors
from token_almanac.studies.languages.pooling import SEVERAL, exact_premium, pools
from token_almanac.studies.statistics import quantile


def _common_scale(languages: Sequence[LanguageRow]) -> int | None:
    """Average the baseline's tokens for a million words of the reference, over the pooled corpora.

    Return None if the reference is written without spaces.
    """
    pooled = {row.corpus for row in languages if row.pooled}
    per_word = {
        row.corpus: row.baseline_tokens / row.reference_words
        for row in languages
        if row.corpus in pooled and row.language == row.reference
        if row.baseline_tokens and row.reference_words
    }
    return round(1e6 * geometric_mean(per_word.values())) if per_word else None


def _over_baseline(tokens: int, row: LanguageRow) -> float:
    assert row.baseline_tokens, "a pooled row has baseline tokens"
    return tokens / row.baseline_tokens


def _typical(
    rows: list[LanguageRow], reference: str, scale: int | None, complete: bool, errors: list[float]
) -> Typical:
    """Build a row of typical.csv from a language's pooled rows on one tokenizer."""

    def tokens(ratio: float) -> int | None:
        return round(ratio * scale) if scale else None

    first = rows[0]
    premiums = [exact_premium(row) for row in rows]
    ratios = [_over_baseline(row.tokens, row) for row in rows]
    reference_ratios = [_over_baseline(row.reference_tokens, row) for row in rows]
    preserved = [row.preserves_text for row in rows if row.preserves_text is not None]
    return Typical(
        tag=first.tag,
        name=first.name,
        tokenizer=first.tokenizer,
        corpora=len(rows),
        premium=_mean(premiums),
        premium_min=min(premiums),
        premium_max=max(premiums),
        ratio_to_baseline=_mean(ratios),
        estimate=first.estimate,
        ratio_min=min(ratios),
        ratio_max=max(ratios),
        tokens_per_million_words=tokens(_mean(ratios)),
        preserves_text=all(preserved) if preserved else None,
        iso639_3=min(row.iso639_3 for row in rows),
        script=first.script,
        reference=reference,
        corpus_names=", ".join(sorted(row.corpus for row in rows)),
        single_error=median(errors) if errors else None,
        single_error_p90=quantile(errors, 0.9) if errors else None,
        tokens_min=tokens(min(ratios)),
        tokens_max=tokens(max(ratios)),
        reference_tokens=tokens(_mean(reference_ratios)),
        baseline_tokens=scale,
        complete=complete,
    )


def _mean(values: Sequence[float]) -> float:
    """Return the geometric mean. Its logarithms must not round it to just outside the values."""
    return min(max(geometric_mean(values), min(values)), max(values))


def figures(languages: Sequence[LanguageRow]) -> Iterator[Typical]:
    """Yield the rows of typical.csv."""
    scale, errors = _common_scale(languages), single_errors(languages)
    references = {row.corpus: row.tag for row in languages if row.language == row.reference}
    by_tag = group((row for row in languages if row.pooled), lambda row: row.tag)
    corpora = {tag: {row.corpus for row in rows} for tag, rows in by_tag.items()}
    for (tokenizer, tag), rows in pools(languages).items():
        corpus = rows[0].corpus
        in_one_corpus = len(rows) == 1 and tag != references[corpus]
        checked = errors.get((corpus, tokenizer), []) if in_one_corpus else []
        yield _typical(rows, references[corpus], scale, len(rows) == len(corpora[tag]), checked)


def _summary(min_corpora: int, rows: list[Typical], complete: bool) -> TypicalSummary:
    def by_language(column: str) -> list[tuple[str, float | None]]:
        return [(row.tag.partition("-")[0], getattr(row, column)) for row in rows]

    premiums = per_language(by_language("premium"))
    worst = max(rows, key=lambda row: (row.premium, row.tag))
    return TypicalSummary(
        tokenizer=worst.tokenizer,
        min_corpora=min_corpora,
        languages=len(premiums),
        complete=complete,
        median_premium=median_language(by_language("premium")),
        median_premium_min=median_language(by_language("premium_min")),
        median_premium_max=median_language(by_language("premium_max")),
        p90_premium=quantile(premiums, 0.9),
        worst_premium=worst.premium,
        worst_tag=worst.tag,
        median_ratio_to_baseline=median_language(by_language("ratio_to_baseline")),
        estimate=worst.estimate,
    )


def _corpora_by_tag(typical: Iterable[Typical]) -> Mapping[str, int]:
    """Count each language's corpora: the most that any tokenizer could count it in."""
    by_tag = group(typical, lambda row: row.tag)
    return {tag: max(row.corpora for row in rows) for tag, rows in by_tag.items()}


def summaries(typical: Sequence[Typical]) -> Iterator[TypicalSummary]:
    """Yield the rows of typical_summary.csv.

    Every tokenizer is summarized over the same languages, so that rows marked `complete` compare.
    """
    corpora = _corpora_by_tag(typical)
    for min_corpora in (1, SEVERAL):
        tags = {tag for tag, count in corpora.items() if count >= min_corpora}
        chosen = (row for row in typical if row.tag in tags)
        for rows in group(chosen, lambda row: row.tokenizer).values():
            complete = sum(row.complete for row in rows) == len(tags)
            yield _summary(min_corpora, rows, complete)
