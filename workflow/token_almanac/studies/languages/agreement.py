"""How far two corpora agree on the languages that both have."""

from collections.abc import Iterator
from itertools import combinations
from statistics import median

from token_almanac.core.metrics import group
from token_almanac.runs.tables.rows.languages import Agreement, AgreementSummary, LanguageRow
from token_almanac.studies.languages.summaries import premium_of
from token_almanac.studies.statistics import spearman

MIN_SHARED_LANGUAGES = 3
# The table's key is a code and a script, which these share with zh-Hans and ja.
_NO_KEY_OF_THEIR_OWN = ("zh-Hant", "ja-Hira")


def reference_tag(rows: list[LanguageRow]) -> str:
    return next((row.tag for row in rows if row.language == row.reference), "")


def _matchable(rows: list[LanguageRow]) -> dict[tuple[str, str], LanguageRow]:
    """A dialect or an older spelling would pass for a difference between the corpora."""
    found = {(r.tokenizer, r.tag): r for r in rows if r.premium_is_valid and r.standard}
    return {key: row for key, row in found.items() if row.tag not in _NO_KEY_OF_THEIR_OWN}


def _between(first: list[LanguageRow], second: list[LanguageRow]) -> Iterator[Agreement]:
    """Languages are matched by tag, and only over the same reference."""
    reference, theirs = reference_tag(first), _matchable(second)
    if reference != reference_tag(second) or not reference:
        return
    for key, ours in _matchable(first).items():
        if key in theirs and ours.tag != reference:
            yield Agreement(
                corpus=first[0].corpus,
                other_corpus=second[0].corpus,
                tokenizer=ours.tokenizer,
                iso639_3=ours.iso639_3,
                script=ours.script,
                name=ours.name,
                premium=premium_of(ours),
                other_premium=premium_of(theirs[key]),
                language=ours.language,
                other_language=theirs[key].language,
            )


def languages_shared(languages: list[LanguageRow]) -> list[Agreement]:
    corpora = [rows for _, rows in sorted(group(languages, lambda row: row.corpus).items())]
    return [row for first, second in combinations(corpora, 2) for row in _between(first, second)]


def summaries(shared: list[Agreement]) -> Iterator[AgreementSummary]:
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
