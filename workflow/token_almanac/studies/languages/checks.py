"""Check the premiums against two kinds of evidence: the other corpora, and published figures.

An outlier is reported in odd_texts.csv, and stays in the typical figure.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import geometric_mean

from token_almanac.config.texts import PublishedPremiums
from token_almanac.core.errors import UserError, note
from token_almanac.runs.tables.rows.languages import LanguageRow, OddText, PublishedPremium
from token_almanac.studies.languages import writing
from token_almanac.studies.languages.pooling import exact_premium, pools
from token_almanac.studies.languages.units import Writing

_OUTLIER_FACTOR = 1.15  # an outlier is at least this factor beyond the nearest other premium


def _is_outlier(premium: float, others: Sequence[float]) -> bool:
    return premium > _OUTLIER_FACTOR * max(others) or premium < min(others) / _OUTLIER_FACTOR


def outliers(
    languages: Iterable[LanguageRow], written: Mapping[str, Mapping[str, Writing]]
) -> Iterator[OddText]:
    """Find the texts whose premium is far from the same language's in every other pooled corpus.

    `written` says how each text is written, by corpus and label. With only two corpora each is as
    far from the other, so a text is then an outlier only if its writing is unusual.
    """
    for rows in pools(languages).values():
        for row in rows:
            other_rows = [other for other in rows if other is not row]
            premium, others = exact_premium(row), [exact_premium(other) for other in other_rows]
            if not others or not _is_outlier(premium, others):
                continue
            compare = writing.differences if len(other_rows) > 1 else writing.unusual
            causes = compare(
                written[row.corpus][row.language],
                [written[other.corpus][other.language] for other in other_rows],
            )
            if causes or len(other_rows) > 1:
                yield OddText(
                    corpus=row.corpus,
                    language=row.language,
                    tokenizer=row.tokenizer,
                    tag=row.tag,
                    name=row.name,
                    premium=premium,
                    others=len(other_rows),
                    others_premium=geometric_mean(others),
                    gap=premium / geometric_mean(others) - 1,
                    cause="; ".join(causes),
                    estimate=row.estimate,
                )


def _compare_corpus(
    rows: Sequence[LanguageRow], cited: PublishedPremiums
) -> Iterator[PublishedPremium]:
    """Compare one corpus's premiums on one tokenizer with the published ones."""
    first = rows[0]
    tokens, where = cited.tokens[first.tokenizer], f"corpora.{first.corpus}.published"
    if first.reference not in tokens:
        raise UserError(
            f"{where}: {first.tokenizer} has no count for the reference, {first.reference}. Add it."
        )
    if absent := sorted(tokens.keys() - {row.language for row in rows}):
        note(f"{where}: the run has no text {', '.join(absent)} to compare on {first.tokenizer}")
    for row in rows:
        if row.language in tokens and row.language != row.reference and row.premium_is_valid:
            published_premium = tokens[row.language] / tokens[row.reference]
            yield PublishedPremium(
                corpus=row.corpus,
                language=row.language,
                tokenizer=row.tokenizer,
                tag=row.tag,
                name=row.name,
                published_premium=published_premium,
                premium=row.premium,
                gap=exact_premium(row) / published_premium - 1,
                source=cited.source,
                url=cited.url,
            )


def against_published(
    languages: Sequence[LanguageRow], published: Mapping[str, PublishedPremiums]
) -> Iterator[PublishedPremium]:
    """Compare with the `published` counts of each corpus, on the tokenizers that the run has."""
    for corpus, cited in published.items():
        for tokenizer in cited.tokens:
            if rows := [r for r in languages if (r.corpus, r.tokenizer) == (corpus, tokenizer)]:
                yield from _compare_corpus(rows, cited)
