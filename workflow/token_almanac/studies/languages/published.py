"""Our premiums beside those that others published for the same corpus and tokenizer."""

from collections.abc import Iterator, Mapping, Sequence

from token_almanac.config.texts import PublishedPremiums
from token_almanac.core.errors import UserError, note
from token_almanac.runs.tables.rows.languages import LanguageRow, PublishedPremium
from token_almanac.studies.languages.typical import exact_premium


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
