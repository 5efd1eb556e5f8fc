"""Summaries across a corpus's languages: for each tokenizer, and for each script.

Summaries of the groups of languages that a config names, such as a family or a market.

How far two corpora agree on the languages that both have.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median

from token_almanac.core.files import sha256_json
from token_almanac.core.metrics import group, language_key, median_language, per_language, ratio
from token_almanac.languages import matching, tags
from token_almanac.languages.standard import Speakers
from token_almanac.runs.tables.rows.languages import (
    Agreement,
    AgreementSummary,
    Group,
    LanguageRow,
    LanguageSummaryRow,
    Script,
)
from token_almanac.studies.statistics import gini, quantile, spearman


def premium_of(row: LanguageRow) -> float:
    assert row.premium is not None, "a valid text has a premium"
    return row.premium


def _premiums(rows: Iterable[LanguageRow]) -> list[tuple[str, float]]:
    return [(language_key(row.iso639_3, row.language), premium_of(row)) for row in rows]


def _median_ratio(rows: Iterable[LanguageRow]) -> float | None:
    return median_language(
        (language_key(r.iso639_3, r.language), r.ratio_to_baseline) for r in rows
    )


def weighted_premium(weighted: Iterable[tuple[LanguageRow, int]]) -> float | None:
    pairs = [(premium_of(row), people) for row, people in weighted]
    return ratio(math.fsum(p * people for p, people in pairs), sum(n for _, n in pairs))


def _summary(
    coverage: str, covered: list[LanguageRow], valid: dict[str, LanguageRow], speakers: Speakers
) -> LanguageSummaryRow:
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
        weighted_premium=weighted_premium(weighted),
        speakers_covered=sum(people for _, people in weighted) / speakers.world,
    )


def by_tokenizer(corpus: list[LanguageRow], speakers: Speakers) -> Iterator[LanguageSummaryRow]:
    """Each tokenizer on its own valid texts, and on every other's that it also covers."""
    everything = {row.language for row in corpus}
    valid = [
        {row.language: row for row in own if row.premium_is_valid}
        for own in group(corpus, lambda row: row.tokenizer).values()
    ]
    for texts in {frozenset(own) for own in valid if own}:
        coverage = "all" if texts == everything else sha256_json(sorted(texts))[:8]
        for own in valid:
            if texts <= own.keys():
                yield _summary(coverage, [own[text] for text in sorted(texts)], own, speakers)


def by_script(languages: list[LanguageRow]) -> Iterator[Script]:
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
    """The label of a language's text: the one that is named, or else the standard one."""
    tag, found = tags.parse(wanted), matching.find(wanted, texts)
    if not found and tag and not tag.subtags:  # a corpus may have labels of its own, such as 068
        found = [label for label, row in texts.items() if row.iso639_3 == tag.code != "und"]
    if len(found) > 1:
        found = [label for label in found if texts[label].standard]
    if len(found) > 1 and tag and not tag.subtags:  # a bare `zh` is Simplified
        found = [label for label in found if texts[label].tag != "zh-Hant"]
    if len(found) > 1 and tag:  # as Arabic is in its own script and in Latin letters
        usual = tags.usual_script(tag)
        found = [n for n in found if (own := tags.parse(n)) and tags.usual_script(own) == usual]
    return found[0] if len(found) == 1 else None


def by_group(
    corpus: list[LanguageRow], groups: Mapping[str, Sequence[str]], speakers: Speakers
) -> Iterator[Group]:
    texts = {row.language: row for row in corpus}
    people = {texts[label].iso639_3: n for label, n in speakers.of_text.items() if label in texts}
    for name, wanted in groups.items():
        members = {each: text_of(each, texts) for each in wanted}
        for tokenizer, own in group(corpus, lambda row: row.tokenizer).items():
            rows = [row for row in own if row.premium_is_valid and row.language in members.values()]
            held, premiums = {row.language for row in rows}, [premium_of(row) for row in rows]
            # Two texts of one language, as pt and pt_BR are, share its speakers.
            alike = group(rows, lambda row: row.iso639_3)
            weighted = [(r, people.get(r.iso639_3, 0) // len(alike[r.iso639_3])) for r in rows]
            # A member counts for itself, even beside another text of its language.
            yield Group(
                corpus=own[0].corpus,
                tokenizer=tokenizer,
                group=name,
                languages=len(rows),
                missing=", ".join(each for each, label in members.items() if label not in held),
                median_premium=median_language((r.language, r.premium) for r in rows),
                max_premium=max(premiums, default=None),
                weighted_premium=weighted_premium(weighted),
                median_ratio_to_baseline=median_language(
                    (r.language, r.ratio_to_baseline) for r in rows
                ),
                estimate=own[0].estimate,
            )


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
