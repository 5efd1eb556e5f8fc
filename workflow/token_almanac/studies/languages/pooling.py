"""Choose the counts that go into the typical figures, which are called *pooled*."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from token_almanac.core.errors import note
from token_almanac.core.metrics import group
from token_almanac.runs.tables.rows.languages import LanguageRow
from token_almanac.studies.languages.summaries import reference_tag

SEVERAL = 3  # corpora; the stricter summaries and checks keep only languages in this many


def mark_pooled(languages: Sequence[LanguageRow], allowed: Collection[str]) -> list[LanguageRow]:
    """Set `pooled` on the rows that go into the typical figures, among the `allowed` corpora.

    Premiums over different reference languages can't be averaged, so only the corpora with the most
    common reference are pooled. A row needs both a premium and a ratio to the baseline, so that
    every typical figure of a language rests on the same texts.
    """
    corpora = group((row for row in languages if row.corpus in allowed), lambda row: row.corpus)
    references = {name: reference_tag(rows) for name, rows in corpora.items()}
    counts = Counter(filter(None, references.values()))
    common = max(sorted(counts), key=lambda tag: (counts[tag], tag == "en"), default=None)
    pool = {name for name, tag in references.items() if tag == common}
    for name in sorted(references.keys() - pool):
        reason = (
            f"is not {common}, as the others' is" if references[name] else "is no known language"
        )
        note(f"corpora.{name} is left out of the typical figures: its reference {reason}")

    def is_pooled(row: LanguageRow) -> bool:
        if row.corpus not in pool or not row.premium_is_valid or not row.baseline_tokens:
            return False
        # The reference represents its tag even if it is a regional text, such as en_GB.
        return row.language == row.reference if row.tag == common else row.standard

    return [replace(row, pooled=is_pooled(row)) for row in languages]


def pools(languages: Iterable[LanguageRow]) -> dict[tuple[str, str], list[LanguageRow]]:
    """Group the rows behind each typical figure, by tokenizer and tag."""
    return group((row for row in languages if row.pooled), lambda row: (row.tokenizer, row.tag))


def exact_premium(row: LanguageRow) -> float:
    """Return a row's premium without the rounding of its table."""
    return row.tokens / row.reference_tokens
