"""The card's section on the typical figures, which average a language over the pooled corpora."""

from collections.abc import Sequence
from dataclasses import replace

from token_almanac.core.metrics import Row, group
from token_almanac.languages.codes import WIDELY_SPOKEN
from token_almanac.report.card import comparisons
from token_almanac.report.card.markdown import (
    FEW_CORPORA,
    MarkdownCard,
    format_rank,
    format_score,
    marked,
)
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.ranking import (
    SEVERAL_CORPORA,
    Comparison,
    TokenizerScore,
    corpora_by_tag,
)
from token_almanac.report.page.view import MAX_DEFAULT_TEXTS, View, where
from token_almanac.report.page.words import listed, plural


def write(card: MarkdownCard, view: View, pooled: Sequence[str]) -> None:
    """Write the section and its findings. `pooled` names the corpora behind the figures."""
    subject, rows = card.subject, view.rows("typical")
    by_tag = group(rows, lambda row: row["tag"])
    corpora = corpora_by_tag(rows)
    own = {row["tag"]: row for row in where(rows, tokenizer=subject) if row["ratio_to_baseline"]}
    if not own:
        card.findings.append(_rank_in_each_corpus(view, pooled, subject))
        return

    def median_of(tags: Sequence[str], label: str) -> Comparison:
        count = plural(len({tag.partition("-")[0] for tag in tags}), "language")
        return comparisons.typical(label.format(count), [r for tag in tags for r in by_tag[tag]])

    medians = [median_of(list(own), "all {}")]
    several = [tag for tag in own if corpora[tag] >= SEVERAL_CORPORA]
    if 0 < len(several) < len(own):
        medians.append(median_of(several, f"the {{}} in {SEVERAL_CORPORA} or more corpora"))
    reference_rows = by_tag[rows[0]["reference"]]
    reference = comparisons.typical(reference_rows[0]["name"], reference_rows)
    baseline = f"{escape(reference.label)} on {escape(view.baseline)}"
    plotted = _tags_to_plot(list(own)) or (several or list(own))[:MAX_DEFAULT_TEXTS]

    with card.section("Languages, typically"):
        card.write(
            f"Tokens, as a multiple of those for the same content in {baseline}. Each is the "
            f"geometric mean over the corpora that have the language: {escape(listed(pooled))}. "
            "A figure that lacks one of its corpora is not ranked."
        )
        labelled = [replace(each, label=f"Median of {each.label}") for each in medians]
        card.scoreboard("", [*labelled, reference])
        card.figure(
            "typical",
            "Typical tokens by language",
            [comparisons.typical(_name(own[tag]), by_tag[tag]) for tag in plotted],
            f"Typical tokens, over those of {reference.label} on {view.baseline} (fewer is better)",
        )
        card.write(
            f"A premium is a language's tokens over those of {escape(reference.label)}, both on "
            f"{escape(subject)}."
        )
        card.table(
            ("Language", "Typical premium", "Lowest to highest", "Corpora"),
            [_premium_cells(own[tag]) for tag in plotted],
        )
    card.findings += [
        _finding(medians, subject, baseline),
        _rank_in_each_corpus(view, pooled, subject),
    ]


def _finding(medians: Sequence[Comparison], subject: str, baseline: str) -> str:
    """Write the finding on all the languages, and then on those with several corpora."""
    every, *others = medians
    places = [format_rank(median, subject) or "not ranked" for median in medians]
    verdict = places[0]
    if len(set(places)) > 1:
        verdict = f"overall {places[0]}, and {places[1]} in the best-measured"
    finding = (
        f"**Languages, typically: {verdict}.** The median of "
        f"{every.label} takes {format_score(every.scores[subject])} the tokens of {baseline}"
    )
    for median in medians:
        if median in others:
            finding += f" That of {median.label} takes {format_score(median.scores[subject])}"
        if other := median.best_other(subject):
            score = format_score(median.scores[other])
            finding += f", where the best other, {escape(other)}, takes {score}"
        finding += "."
    return finding


def _name(row: Row) -> str:
    return f"{row['name']} {FEW_CORPORA}" if row["few_corpora"] else str(row["name"])


def _tags_to_plot(tags: list[str]) -> list[str]:
    """Keep every language if there are few, and otherwise the widely spoken ones."""
    return tags if len(tags) <= MAX_DEFAULT_TEXTS else [tag for tag in WIDELY_SPOKEN if tag in tags]


def _premium_cells(row: Row) -> list[str]:
    score = TokenizerScore.from_rows(row["premium"], [row])
    span = marked(f"{row['premium_min']:.2f}–{row['premium_max']:.2f}×", score)
    return [
        _name(row),
        format_score(score),
        span if row["corpora"] > 1 else "–",
        str(row["corpora"]),
    ]


def _rank_in_each_corpus(view: View, corpora: Sequence[str], subject: str) -> str:
    """Write the finding on the subject's rank for the median language of each corpus."""
    by_place: dict[str, list[str]] = {}
    for corpus in corpora:
        rows = where(view.rows("languages"), corpus=corpus)
        place = format_rank(comparisons.median_language("", rows, subject), subject)
        by_place.setdefault(place or "not ranked", []).append(escape(corpus))
    if len(by_place) == 1:
        return f"**In each of the {len(corpora)} corpora: {next(iter(by_place))}.**"
    places = (f"{place} in {listed(names)}" for place, names in by_place.items())
    return f"**Corpus by corpus,** for the median language, it is {'; '.join(places)}."
