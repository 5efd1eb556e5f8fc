"""Summaries of the groups of languages that a config names, such as a family or a market."""

from collections.abc import Iterator, Mapping, Sequence

from token_almanac.core.metrics import group, median_language
from token_almanac.languages import matching, tags
from token_almanac.languages.standard import Speakers
from token_almanac.runs.tables.rows.languages import Group, LanguageRow
from token_almanac.studies.languages.summaries import premium_of, weighted_premium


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
