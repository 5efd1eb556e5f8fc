"""Texts whose premium lies far from that of every other pooled corpus. None is left out for it.

Our premiums beside those that others published for the same corpus and tokenizer.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import geometric_mean

from token_almanac.config.texts import PublishedPremiums
from token_almanac.core.errors import UserError, note
from token_almanac.runs.tables.rows.languages import LanguageRow, OddText, PublishedPremium
from token_almanac.studies.languages import texts as writing
from token_almanac.studies.languages.typical import exact_premium, pools
from token_almanac.studies.languages.units import Writing

FAR = 1.15  # times the nearest other premium


def _is_far(premium: float, others: Sequence[float]) -> bool:
    return premium > FAR * max(others) or premium < min(others) / FAR


def texts(
    languages: Iterable[LanguageRow], written: Mapping[str, Mapping[str, Writing]]
) -> Iterator[OddText]:
    """`written` is by corpus and label. Of two corpora, each is as far from the other, so one is
    odd only if its writing is unusual."""
    for rows in pools(languages).values():
        for row in rows:
            rest = [other for other in rows if other is not row]
            premium, others = exact_premium(row), [exact_premium(other) for other in rest]
            if not others or not _is_far(premium, others):
                continue
            compare = writing.differences if len(rest) > 1 else writing.unusual
            causes = compare(
                written[row.corpus][row.language],
                [written[other.corpus][other.language] for other in rest],
            )
            if causes or len(rest) > 1:
                yield OddText(
                    corpus=row.corpus,
                    language=row.language,
                    tokenizer=row.tokenizer,
                    tag=row.tag,
                    name=row.name,
                    premium=premium,
                    others=len(rest),
                    others_premium=geometric_mean(others),
                    gap=premium / geometric_mean(others) - 1,
                    cause="; ".join(causes),
                    estimate=row.estimate,
                )


def _beside(rows: Sequence[LanguageRow], cited: PublishedPremiums) -> Iterator[PublishedPremium]:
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
            theirs = tokens[row.language] / tokens[row.reference]
            yield PublishedPremium(
                corpus=row.corpus,
                language=row.language,
                tokenizer=row.tokenizer,
                tag=row.tag,
                name=row.name,
                published_premium=theirs,
                premium=row.premium,
                gap=exact_premium(row) / theirs - 1,
                source=cited.source,
                url=cited.url,
            )


def compared(
    languages: Sequence[LanguageRow], published: Mapping[str, PublishedPremiums]
) -> Iterator[PublishedPremium]:
    """`published` is by corpus. Only the run's tokenizers are compared."""
    for corpus, cited in published.items():
        for tokenizer in cited.tokens:
            if rows := [r for r in languages if (r.corpus, r.tokenizer) == (corpus, tokenizer)]:
                yield from _beside(rows, cited)
