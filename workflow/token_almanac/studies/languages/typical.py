"""Compute each language's typical premium, and check how well it predicts a single corpus.

A premium depends on the text, so the *typical* premium is the geometric mean over the *pooled*
corpora that have the language. Premiums of 1, 2 and 4 give a typical 2, with a range of 1 to 4.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import geometric_mean, median

from token_almanac.core.errors import note
from token_almanac.core.metrics import group, median_language, per_language
from token_almanac.runs.tables.rows.languages import (
    LanguageRow,
    Typical,
    TypicalCheck,
    TypicalSummary,
)
from token_almanac.studies.languages.summaries import reference_tag
from token_almanac.studies.statistics import quantile

SEVERAL = 3  # corpora; the stricter summaries and checks keep only languages in this many
MIN_CHECKED = 5  # languages; an error measured on fewer is not reported


def mark_pooled(languages: Sequence[LanguageRow], allowed: Collection[str]) -> list[LanguageRow]:
    """Set `pooled` on the rows that go into the typical figures, among the `allowed` corpora.

    Premiums over different reference languages can't be averaged, so only the corpora with the most
    common reference are pooled.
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

    def represents_its_tag(row: LanguageRow) -> bool:
        # The reference represents its tag even if it is a regional text, such as en_GB.
        return row.language == row.reference if row.tag == common else row.standard

    return [
        replace(row, pooled=row.corpus in pool and row.premium_is_valid and represents_its_tag(row))
        for row in languages
    ]


def exact_premium(row: LanguageRow) -> float:
    """Return a row's premium without the rounding of its table."""
    return row.tokens / row.reference_tokens


def pools(languages: Iterable[LanguageRow]) -> dict[tuple[str, str], list[LanguageRow]]:
    """Group the rows behind each typical figure, by tokenizer and tag."""
    return group((row for row in languages if row.pooled), lambda row: (row.tokenizer, row.tag))


def references(languages: Iterable[LanguageRow]) -> dict[str, list[LanguageRow]]:
    """Return each tokenizer's rows for the reference text of every pooled corpus."""
    rows = (row for row in languages if row.pooled and row.language == row.reference)
    return group(rows, lambda row: row.tokenizer)


def _mean(values: Sequence[float]) -> float | None:
    return geometric_mean(values) if values else None


def tokens_per_word(reference: Iterable[LanguageRow]) -> float | None:
    """Average the reference's tokens per word. Return None if it is written without spaces."""
    return _mean([row.tokens / row.reference_words for row in reference if row.reference_words])


def _held_out(languages: Iterable[LanguageRow]) -> Iterator[tuple[LanguageRow, list[float]]]:
    """Pair each pooled text, except the reference, with its language's premiums elsewhere."""
    for rows in pools(languages).values():
        for row in rows:
            if len(rows) > 1 and row.language != row.reference:
                yield row, [exact_premium(other) for other in rows if other is not row]


def check(
    corpus: str, min_others: int, cases: Sequence[tuple[LanguageRow, list[float]]]
) -> TypicalCheck:
    """Score the predictions for one corpus.

    Each case is one of its texts, and the premiums whose geometric mean predicts that text's.
    """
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
    )


def checks(languages: Iterable[LanguageRow]) -> Iterator[TypicalCheck]:
    """Yield the rows of typical_checks.csv, leaving out each corpus in turn."""
    cases = group(_held_out(languages), lambda case: (case[0].corpus, case[0].tokenizer))
    for (corpus, _), corpus_cases in cases.items():
        for min_others in (1, SEVERAL):
            if kept := [(row, others) for row, others in corpus_cases if len(others) >= min_others]:
                yield check(corpus, min_others, kept)


def _single_errors(languages: Iterable[LanguageRow]) -> dict[tuple[str, str], list[float]]:
    """Measure how far each corpus alone is from the others' mean, by corpus and tokenizer.

    This is the error to expect for a language that only that corpus has.
    """
    errors: dict[tuple[str, str], list[float]] = {}
    for row, others in _held_out(languages):
        error = abs(exact_premium(row) / geometric_mean(others) - 1)
        errors.setdefault((row.corpus, row.tokenizer), []).append(error)
    return {key: values for key, values in errors.items() if len(values) >= MIN_CHECKED}


def _typical(rows: list[LanguageRow], reference: list[LanguageRow], errors: list[float]) -> Typical:
    """Build a row of typical.csv, from a language's pooled rows and the reference's."""
    first, premiums = rows[0], [exact_premium(row) for row in rows]
    premium, per_word = geometric_mean(premiums), tokens_per_word(reference)
    reference_ratio = _mean(
        [row.tokens / row.baseline_tokens for row in reference if row.baseline_tokens]
    )
    preserved = [row.preserves_text for row in rows if row.preserves_text is not None]
    return Typical(
        tag=first.tag,
        name=first.name,
        tokenizer=first.tokenizer,
        corpora=len(rows),
        premium=premium,
        premium_min=min(premiums),
        premium_max=max(premiums),
        ratio_to_baseline=premium * reference_ratio if reference_ratio else None,
        estimate=first.estimate,
        ratio_min=min(premiums) * reference_ratio if reference_ratio else None,
        ratio_max=max(premiums) * reference_ratio if reference_ratio else None,
        tokens_per_million_words=round(premium * per_word * 1e6) if per_word else None,
        preserves_text=all(preserved) if preserved else None,
        iso639_3=min(row.iso639_3 for row in rows),
        script=first.script,
        reference=reference[0].tag,
        corpus_names=", ".join(sorted(row.corpus for row in rows)),
        single_error=median(errors) if errors else None,
        single_error_p90=quantile(errors, 0.9) if errors else None,
    )


def figures(languages: Sequence[LanguageRow]) -> Iterator[Typical]:
    """Yield the rows of typical.csv."""
    reference_rows, errors = references(languages), _single_errors(languages)
    for (tokenizer, _), rows in pools(languages).items():
        if tokenizer in reference_rows:
            in_one_corpus = len(rows) == 1 and rows[0].language != rows[0].reference
            checked = errors.get((rows[0].corpus, tokenizer), []) if in_one_corpus else []
            yield _typical(rows, reference_rows[tokenizer], checked)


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
            complete_rows = [row for row in rows if row.corpora == corpora[row.tag]]
            yield _summary(min_corpora, rows, complete=len(complete_rows) == len(tags))
