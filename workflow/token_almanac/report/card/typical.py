"""The card's section on the typical figures, which average a language over the pooled corpora."""

from collections.abc import Sequence

from token_almanac.core.metrics import Row, group
from token_almanac.languages.codes import WIDELY_SPOKEN
from token_almanac.report.card import comparisons
from token_almanac.report.card.markdown import MarkdownCard, format_rank, format_score, marked
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.ranking import (
    TokenizerScore,
    compare_typical,
    corpora_by_tag,
    typical_median,
)
from token_almanac.report.page.view import MAX_DEFAULT_TEXTS, View, where
from token_almanac.report.page.words import listed, plural

_MIN_CORPORA = 3  # behind each language in the median, unless no language has so many


def write(card: MarkdownCard, view: View, pooled: Sequence[str]) -> None:
    """Write the section and its findings. `pooled` names the corpora behind the figures."""
    subject, rows = card.subject, view.rows("typical")
    by_tag = group(rows, lambda row: row["tag"])
    corpora = corpora_by_tag(rows)
    own = {row["tag"]: row for row in where(rows, tokenizer=subject) if row["ratio_to_baseline"]}
    min_corpora = min(_MIN_CORPORA, max((corpora[tag] for tag in own), default=0))
    tags = [tag for tag in own if corpora[tag] >= min_corpora]
    if not tags:
        card.findings.append(_rank_in_each_corpus(view, pooled, subject))
        return

    median = compare_typical("Median language", [row for tag in tags for row in by_tag[tag]])
    reference_rows = by_tag[own[tags[0]]["reference"]]
    reference = compare_typical(reference_rows[0]["name"], reference_rows)
    baseline = f"{escape(reference.label)} on {escape(view.baseline)}"
    count = plural(len({tag.partition("-")[0] for tag in tags}), "language")
    covered = f"the {count} in at least {min_corpora} of {len(pooled)} kinds of text"
    card.write(
        "## Languages, typically",
        f"Tokens, as a multiple of those for the same content in {baseline}. Each is the "
        f"geometric mean over the corpora that have the language: {escape(listed(pooled))}. The "
        f"median is over {covered}. A figure that lacks one of its corpora is not ranked.",
    )
    card.scoreboard("", [median, reference])

    plotted = _tags_to_plot(list(own)) or tags[:MAX_DEFAULT_TEXTS]
    card.figure(
        "typical",
        "Typical tokens by language",
        [compare_typical(own[tag]["name"], by_tag[tag]) for tag in plotted],
        f"Typical tokens, over those of {reference.label} on {view.baseline} (fewer is better)",
    )
    with card.under("Its premiums, and their range over the corpora", folded=True):
        card.table(
            ("Language", "Typical premium", "Lowest to highest", "Corpora"),
            [_premium_cells(own[tag]) for tag in plotted],
        )

    low = typical_median((own[tag] for tag in tags), "ratio_min")
    high = typical_median((own[tag] for tag in tags), "ratio_max")
    span = marked(f"{low:.2f}–{high:.2f}×", median.scores[subject])
    finding = (
        f"**Languages, typically: {format_rank(median, subject) or 'not ranked'}.** The median of "
        f"{covered} takes {format_score(median.scores[subject])} the tokens of {baseline} "
        f"({span} with each language at its cheapest or costliest corpus)."
    )
    if other := median.best_other(subject):
        other_score = format_score(median.scores[other])
        finding += f" On the best of the others, {escape(other)}, it takes {other_score}."
    card.findings += [finding, _rank_in_each_corpus(view, pooled, subject)]


def _tags_to_plot(tags: list[str]) -> list[str]:
    """Keep every language if there are few, and otherwise the widely spoken ones."""
    return tags if len(tags) <= MAX_DEFAULT_TEXTS else [tag for tag in WIDELY_SPOKEN if tag in tags]


def _premium_cells(row: Row) -> list[str]:
    score = TokenizerScore.from_rows(row["premium"], [row])
    span = marked(f"{row['premium_min']:.2f}–{row['premium_max']:.2f}×", score)
    return [
        row["name"],
        format_score(score),
        span if row["corpora"] > 1 else "–",
        str(row["corpora"]),
    ]


def _rank_in_each_corpus(view: View, corpora: Sequence[str], subject: str) -> str:
    """Write the finding on the subject's rank for the median language of each corpus."""
    places = []
    for corpus in corpora:
        rows = where(view.rows("languages"), corpus=corpus)
        median = comparisons.median_language("", rows, subject)
        places.append(f"{format_rank(median, subject) or 'not ranked'} in {escape(corpus)}")
    return f"**Corpus by corpus,** over all of its languages, it is {listed(places)}."
