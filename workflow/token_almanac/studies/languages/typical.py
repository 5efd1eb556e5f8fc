"""A language's typical figure over the pooled corpora, and how well that predicts each of them."""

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

SEVERAL = 3  # corpora, for the summaries and checks that leave out thinly covered languages
MIN_CHECKED = 5  # languages, below which an error says nothing of the rest


def mark_pooled(languages: Sequence[LanguageRow], allowed: Collection[str]) -> list[LanguageRow]:
    """Premiums over different references can't be averaged, so the commonest one is kept."""
    corpora = group((row for row in languages if row.corpus in allowed), lambda row: row.corpus)
    references = {name: reference_tag(rows) for name, rows in corpora.items()}
    counts = Counter(filter(None, references.values()))
    common = max(sorted(counts), key=lambda tag: (counts[tag], tag == "en"), default=None)
    pool = {name for name, tag in references.items() if tag == common}
    for name in sorted(references.keys() - pool):
        why = f"is not {common}, as the others' is" if references[name] else "is no known language"
        note(f"corpora.{name} is left out of the typical figures: its reference {why}")

    def stands_for_its_tag(row: LanguageRow) -> bool:
        # The reference may be a region's text, beside a standard one.
        return row.language == row.reference if row.tag == common else row.standard

    return [
        replace(row, pooled=row.corpus in pool and row.premium_is_valid and stands_for_its_tag(row))
        for row in languages
    ]


def exact_premium(row: LanguageRow) -> float:
    """Unrounded, even where the row was read from its table."""
    return row.tokens / row.reference_tokens


def pools(languages: Iterable[LanguageRow]) -> dict[tuple[str, str], list[LanguageRow]]:
    """The rows behind each typical figure, by tokenizer and tag."""
    return group((row for row in languages if row.pooled), lambda row: (row.tokenizer, row.tag))


def references(languages: Iterable[LanguageRow]) -> dict[str, list[LanguageRow]]:
    """For each tokenizer, the reference's whole text in each pooled corpus."""
    own = (row for row in languages if row.pooled and row.language == row.reference)
    return group(own, lambda row: row.tokenizer)


def _mean(values: Sequence[float]) -> float | None:
    return geometric_mean(values) if values else None


def tokens_per_word(reference: Iterable[LanguageRow]) -> float | None:
    return _mean([row.tokens / row.reference_words for row in reference if row.reference_words])


def _held_out(languages: Iterable[LanguageRow]) -> Iterator[tuple[LanguageRow, list[float]]]:
    """Each pooled text but the reference, with its language's premiums in the other corpora."""
    for rows in pools(languages).values():
        for row in rows:
            if len(rows) > 1 and row.language != row.reference:
                yield row, [exact_premium(other) for other in rows if other is not row]


def check(
    corpus: str, min_others: int, cases: Sequence[tuple[LanguageRow, list[float]]]
) -> TypicalCheck:
    """Each case is a text of the corpus, and the premiums that predict it."""
    ratios = [exact_premium(row) / geometric_mean(others) for row, others in cases]
    errors = [abs(1 / each - 1) for each in ratios]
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
    cases = group(_held_out(languages), lambda case: (case[0].corpus, case[0].tokenizer))
    for (corpus, _), own in cases.items():
        for least in (1, SEVERAL):
            if kept := [(row, others) for row, others in own if len(others) >= least]:
                yield check(corpus, least, kept)


def _single_errors(languages: Iterable[LanguageRow]) -> dict[tuple[str, str], list[float]]:
    """By corpus and tokenizer: how far it alone is from the figure that the others give."""
    errors: dict[tuple[str, str], list[float]] = {}
    for row, others in _held_out(languages):
        error = abs(exact_premium(row) / geometric_mean(others) - 1)
        errors.setdefault((row.corpus, row.tokenizer), []).append(error)
    return {key: own for key, own in errors.items() if len(own) >= MIN_CHECKED}


def _typical(rows: list[LanguageRow], reference: list[LanguageRow], errors: list[float]) -> Typical:
    first, premiums = rows[0], [exact_premium(row) for row in rows]
    premium, per_word = geometric_mean(premiums), tokens_per_word(reference)
    ratio = _mean([row.tokens / row.baseline_tokens for row in reference if row.baseline_tokens])
    preserved = [row.preserves_text for row in rows if row.preserves_text is not None]
    return Typical(
        tag=first.tag,
        name=first.name,
        tokenizer=first.tokenizer,
        corpora=len(rows),
        premium=premium,
        premium_min=min(premiums),
        premium_max=max(premiums),
        ratio_to_baseline=premium * ratio if ratio else None,
        estimate=first.estimate,
        ratio_min=min(premiums) * ratio if ratio else None,
        ratio_max=max(premiums) * ratio if ratio else None,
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
    own, errors = references(languages), _single_errors(languages)
    for (tokenizer, _), rows in pools(languages).items():
        if tokenizer in own:
            alone = len(rows) == 1 and rows[0].language != rows[0].reference
            checked = errors.get((rows[0].corpus, tokenizer), []) if alone else []
            yield _typical(rows, own[tokenizer], checked)


def _summary(least: int, rows: list[Typical], complete: bool) -> TypicalSummary:
    def by_language(column: str) -> list[tuple[str, float | None]]:
        return [(row.tag.partition("-")[0], getattr(row, column)) for row in rows]

    premiums = per_language(by_language("premium"))
    worst = max(rows, key=lambda row: (row.premium, row.tag))
    return TypicalSummary(
        tokenizer=worst.tokenizer,
        min_corpora=least,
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


def _corpora_with(typical: Iterable[Typical]) -> Mapping[str, int]:
    """For each tag, the most corpora that any tokenizer could count it in."""
    by_tag = group(typical, lambda row: row.tag)
    return {tag: max(row.corpora for row in rows) for tag, rows in by_tag.items()}


def summaries(typical: Sequence[Typical]) -> Iterator[TypicalSummary]:
    """The set of languages is the same for every tokenizer, so that complete rows compare."""
    corpora = _corpora_with(typical)
    for least in (1, SEVERAL):
        tags = {tag for tag, count in corpora.items() if count >= least}
        chosen = (row for row in typical if row.tag in tags)
        for rows in group(chosen, lambda row: row.tokenizer).values():
            whole = [row for row in rows if row.corpora == corpora[row.tag]]
            yield _summary(least, rows, complete=len(whole) == len(tags))
