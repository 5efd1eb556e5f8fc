"""Summarize a corpus's premiums: by tokenizer, by script, and by the config's language groups."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from token_almanac.core.files import sha256_json
from token_almanac.core.metrics import group, language_key, median_language, per_language, ratio
from token_almanac.languages import matching, tags
from token_almanac.languages.standard import Speakers
from token_almanac.runs.tables.rows.languages import (
    Group,
    LanguageRow,
    LanguageSummaryRow,
    Script,
)
from token_almanac.studies.statistics import gini, quantile


def premium_of(row: LanguageRow) -> float:
    """Return the premium of a row that is known to be valid."""
    assert row.premium is not None, "a valid text has a premium"
    return row.premium


def reference_tag(rows: list[LanguageRow]) -> str:
    """Return the tag of a corpus's reference language, or "" if that is unknown."""
    return next((row.tag for row in rows if row.language == row.reference), "")


def _premiums(rows: Iterable[LanguageRow]) -> list[tuple[str, float]]:
    """Pair each premium with its language, so that a language's texts count once in a median."""
    return [(language_key(row.iso639_3, row.language), premium_of(row)) for row in rows]


def _median_ratio(rows: Iterable[LanguageRow]) -> float | None:
    return median_language(
        (language_key(r.iso639_3, r.language), r.ratio_to_baseline) for r in rows
    )


def _weighted_premium(weighted: Iterable[tuple[LanguageRow, int]]) -> float | None:
    """Average premiums, weighting each row by its number of speakers."""
    pairs = [(premium_of(row), people) for row, people in weighted]
    return ratio(math.fsum(premium * people for premium, people in pairs), sum(n for _, n in pairs))


def _summary(
    coverage: str, covered: list[LanguageRow], valid: dict[str, LanguageRow], speakers: Speakers
) -> LanguageSummaryRow:
    """Summarize the `covered` texts on one tokenizer. `valid` is all its valid texts, by label."""
    premiums, worst = per_language(_premiums(covered)), max(covered, key=premium_of)
    weighted = [(row, speakers.of_text.get(row.language, 0)) for row in covered]
    reference = valid.get(worst.reference)
    return LanguageSummaryRow(
        corpus=worst.corpus,
        coverage=coverage,
        tokenizer=worst.tokenizer,
        own_coverage=len(covered) == len(valid),
        texts=len(covered),
        languages=len(premiums),
        median_premium=median_language(_premiums(covered)),
        p90_premium=quantile(premiums, 0.9),
        worst_premium=premium_of(worst),
        worst_language=worst.language,
        gini=gini(premiums),
        gini_over_texts=gini([premium_of(row) for row in covered]),
        reference_tokens=reference.tokens if reference else None,
        median_ratio_to_baseline=_median_ratio(covered),
        weighted_premium=_weighted_premium(weighted),
        speakers_covered=sum(people for _, people in weighted) / speakers.world,
    )


def by_tokenizer(corpus: list[LanguageRow], speakers: Speakers) -> Iterator[LanguageSummaryRow]:
    """Yield a corpus's rows of language_summary.csv.

    Tokenizers are valid on different texts, and summaries compare only over the same ones. So each
    tokenizer's set of valid texts is a *coverage*, and every tokenizer that is valid on that whole
    set gets a row for it.
    """
    everything = {row.language for row in corpus}
    valid = [
        {row.language: row for row in rows if row.premium_is_valid}
        for rows in group(corpus, lambda row: row.tokenizer).values()
    ]
    for texts in {frozenset(rows) for rows in valid if rows}:
        coverage = "all" if texts == everything else sha256_json(sorted(texts))[:8]
        for rows in valid:
            if texts <= rows.keys():
                yield _summary(coverage, [rows[text] for text in sorted(texts)], rows, speakers)


def by_script(languages: list[LanguageRow]) -> Iterator[Script]:
    """Yield the rows of scripts.csv."""
    groups = group(languages, lambda row: (row.corpus, row.script, row.tokenizer))
    for (corpus, script, tokenizer), rows in groups.items():
        valid = [row for row in rows if row.premium_is_valid]
        premiums = _premiums(valid)
        yield Script(
            corpus=corpus,
            script=script,
            tokenizer=tokenizer,
            texts=len(rows),
            valid_texts=len(valid),
            languages=len(per_language(premiums)),
            median_premium=median_language(premiums),
            median_ratio_to_baseline=_median_ratio(valid),
        )


def text_of(wanted: str, texts: Mapping[str, LanguageRow]) -> str | None:
    """Return the label of the text that a group's member means, or None if it is missing or
    unclear.

    If several texts match, prefer the standard one, and then the one in the usual script.
    """
    tag, matches = tags.parse(wanted), matching.find(wanted, texts)
    if not matches and tag and not tag.subtags:  # a corpus may have labels of its own, such as 068
        matches = [label for label, row in texts.items() if row.iso639_3 == tag.code != "und"]
    if len(matches) > 1:
        matches = [label for label in matches if texts[label].standard]
    if len(matches) > 1 and tag and not tag.subtags:  # a bare `zh` is Simplified
        matches = [label for label in matches if texts[label].tag != "zh-Hant"]
    if len(matches) > 1 and tag:  # Arabic may be there in Latin letters too
        usual = tags.usual_script(tag)
        matches = [
            label
            for label in matches
            if (parsed := tags.parse(label)) and tags.usual_script(parsed) == usual
        ]
    return matches[0] if len(matches) == 1 else None


def by_group(
    corpus: list[LanguageRow], groups: Mapping[str, Sequence[str]], speakers: Speakers
) -> Iterator[Group]:
    """Yield a corpus's rows of language_groups.csv."""
    texts = {row.language: row for row in corpus}
    people = {texts[label].iso639_3: n for label, n in speakers.of_text.items() if label in texts}
    for name, wanted in groups.items():
        members = {member: text_of(member, texts) for member in wanted}
        for tokenizer, counts in group(corpus, lambda row: row.tokenizer).items():
            rows = [
                row for row in counts if row.premium_is_valid and row.language in members.values()
            ]
            present, premiums = {row.language for row in rows}, [premium_of(row) for row in rows]
            # Two texts of one language, such as pt and pt_BR, split its speakers evenly.
            by_code = group(rows, lambda row: row.iso639_3)
            weighted = [(r, people.get(r.iso639_3, 0) // len(by_code[r.iso639_3])) for r in rows]
            # Unlike in the other summaries, two texts of one language count twice here.
            yield Group(
                corpus=counts[0].corpus,
                tokenizer=tokenizer,
                group=name,
                languages=len(rows),
                missing=", ".join(
                    member for member, label in members.items() if label not in present
                ),
                median_premium=median_language((r.language, r.premium) for r in rows),
                max_premium=max(premiums, default=None),
                weighted_premium=_weighted_premium(weighted),
                median_ratio_to_baseline=median_language(
                    (r.language, r.ratio_to_baseline) for r in rows
                ),
                estimate=counts[0].estimate,
            )
