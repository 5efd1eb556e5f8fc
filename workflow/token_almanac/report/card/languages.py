"""The card's sections on languages: one for each corpus, around the one on typical figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from token_almanac.core.metrics import Row, group_by_columns
from token_almanac.report.card import comparisons, typical
from token_almanac.report.card.markdown import (
    ESTIMATE,
    TIE,
    MarkdownCard,
    format_rank,
    format_score,
    marked,
)
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.ranking import Comparison, language_of
from token_almanac.report.page.view import View, where
from token_almanac.report.page.words import listed, plural

_MAX_LISTED = 5  # wins, and losses
_MAX_COMMON_SCRIPTS = 14
_HEADER = ("Language", "Script", "Its tokens", "Best other", "Their tokens", "Difference")


def _write_overview(
    card: MarkdownCard, rows: Sequence[Row], reference: Comparison, baseline: str
) -> Iterator[str]:
    """Write the table of the median language and the reference, and yield its finding."""
    subject, kept = card.subject, comparisons.covered(rows, card.subject)
    median = comparisons.median_language("Median language", rows, subject)
    count = plural(len(set(map(language_of, kept))), "language")
    if len(kept) < len(rows):
        count += f" on which {escape(subject)} is valid"
    baseline_name = f"{escape(reference.label)} on {escape(baseline)}"
    card.write(
        f"Tokens, as a multiple of those for the same content in {baseline_name}. "
        f"The median is over {count}."
    )
    card.scoreboard("", [median, reference])
    if subject in median.values and (other := median.best_other(subject)):
        verdict = format_rank(median, subject) or "not ranked"
        yield (
            f"**Languages ({escape(rows[0]['corpus'])}): {verdict}.** "
            f"The median of {count} takes {format_score(median.scores[subject])} the tokens of "
            f"{baseline_name}. On the best of the others, {escape(other)}, it takes "
            f"{format_score(median.scores[other])}."
        )


def _difference(comparison: Comparison, subject: str) -> str:
    """Format the subject's margin over the best other. It is an estimate if either count is."""
    margin, score = comparison.margin(subject) or 0, comparison.scores[subject]
    digits = 1 if abs(margin) < 0.1 else 0
    text = f"{margin:+,.{digits}%}".replace("-", "−")
    is_estimate = score.estimate or comparison.scores[str(comparison.best_other(subject))].estimate
    return marked(text, replace(score, estimate=is_estimate))


def _write_wins_and_losses(
    card: MarkdownCard, rows: Sequence[Row], texts: Mapping[str, Comparison]
) -> Iterator[str]:
    """Write the subject's largest wins and losses, text by text, and yield their finding.

    A count that loses text can still be a loss, if it takes more tokens. It can never be a win.
    """
    subject = card.subject
    row_of = {(row["language"], row["tokenizer"]): row for row in rows}
    margins = {text: m for text, c in texts.items() if (m := c.margin(subject)) is not None}
    order = sorted(margins, key=lambda text: (margins[text], text))
    firsts = [text for text in order if texts[text].place(subject) == 1]
    wins = [text for text in firsts if not texts[text].tied_with(subject)]
    ties = [text for text in firsts if texts[text].tied_with(subject)]
    losses = [
        text
        for text in reversed(order)
        if margins[text] > comparisons.TOLERANCE and text not in firsts
    ]

    def line(text: str) -> list[str]:
        comparison, other = texts[text], str(texts[text].best_other(subject))
        own, theirs = (
            marked(f"{row_of[text, name]['tokens']:,}", comparison.scores[name])
            for name in (subject, other)
        )
        script = row_of[text, subject]["script"]
        return [comparison.label, script, own, other, theirs, _difference(comparison, subject)]

    outcomes = {"wins": len(wins), "ties": len(ties), "loses": len(losses)}
    mark = ESTIMATE if any(comparison.estimate for comparison in texts.values()) else ""
    counts = [f"{word} {mark}{n:,}" for word, n in outcomes.items() if n or word != "ties"]
    if rest := len(texts) - sum(outcomes.values()):
        counts.append(f"can't be ranked on {rest:,}")
    tally = f"Against the best other on each of {plural(len(texts), 'text')}, it {listed(counts)}."
    card.write(tally)
    # With no wins, list the narrowest of the losses that aren't among the largest.
    best = ("Largest wins", wins) if wins else ("Narrowest losses", losses[_MAX_LISTED:][::-1])
    for heading, chosen in (best, ("Largest losses", losses)):
        if chosen:
            card.write(f"### {heading}")
            card.table(_HEADER, list(map(line, chosen[:_MAX_LISTED])), text=(0, 1, 3))
    ends = [
        f"Its largest {word} is {escape(texts[text].label)} ({_difference(texts[text], subject)})."
        for word, chosen in (("win", wins), ("loss", losses))
        for text in chosen[:1]
    ]
    topic = f"Text by text ({escape(rows[0]['corpus'])})"
    if all(comparison.is_draw() for comparison in texts.values()) and len(ties) == len(texts):
        yield f"**{topic}: {mark}{TIE}.**"
    else:
        yield " ".join([f"**{topic}.** {tally}", *ends])


def _compare_scripts(rows: Sequence[Row], subject: str) -> list[Comparison]:
    """Compare on the scripts with the most languages, and where the subject does best and worst."""
    by_size = []
    for (script,), counts in group_by_columns(rows, "script").items():
        count = len(set(map(language_of, comparisons.covered(counts, subject))))
        by_size.append((count, comparisons.median_language(f"{script} ({count})", counts, subject)))
    ordered = [
        comparison for _, comparison in sorted(by_size, key=lambda item: (-item[0], item[1].label))
    ]
    placed = sorted((c for c in ordered if c.place(subject)), key=lambda c: c.margin(subject) or 0)
    ends = placed[:2] + placed[-2:]
    return [
        comparison
        for index, comparison in enumerate(ordered)
        if index < _MAX_COMMON_SCRIPTS or comparison in ends
    ]


def _by_importance(view: View) -> list[str]:
    """Order the corpora: the user's own first, and then those with the most texts."""
    sizes = {name: len(where(view.rows("languages"), corpus=name)) for name in view.corpora}
    return sorted(view.corpora, key=lambda name: (not view.is_own("corpora", name), -sizes[name]))


def _write_corpus(card: MarkdownCard, view: View, corpus: str, first: bool) -> list[str]:
    """Write a corpus's section and return its findings. Only the `first` corpus gets figures."""
    rows = where(view.rows("languages"), corpus=corpus)
    labels = {each.texts[corpus]: each.label for each in view.languages if corpus in each.texts}
    texts = comparisons.texts(rows, {row["language"]: row["name"] for row in rows} | labels)
    reference = texts[view.reference(corpus)]
    axis = f"Tokens, over those of {reference.label} on {view.baseline} (fewer is better)"
    with card.section(f"Languages in {view.title('corpora', corpus) or corpus}"):
        findings = list(_write_overview(card, rows, reference, view.baseline))
        if first:
            common = [texts[label] for label in view.default_texts(corpus)]
            card.figure("languages", "Tokens by language", common, axis)
        findings += _write_wins_and_losses(card, rows, texts)
        if first:
            card.write(
                "### Scripts",
                "The median language of the commonest scripts, and of those where it does best "
                "and worst. In brackets is the number of languages.",
            )
            card.figure("scripts", "Tokens by script", _compare_scripts(rows, card.subject), axis)
    return findings


def write(card: MarkdownCard, view: View) -> str | None:
    """Write every section on languages. Return the name of the corpus that got the figures.

    The user's own unpooled corpora come first, then the typical figures, then the other corpora.
    Among the findings, the typical figures replace those of the pooled corpora.
    """
    corpora = _by_importance(view)
    # With one pooled corpus, the typical figures would only repeat its section.
    in_pool = [name for name in view.corpora if name in view.pooled and len(view.pooled) > 1]
    leading = [name for name in corpora if view.is_own("corpora", name) and name not in in_pool]
    for corpus in leading:
        card.findings += _write_corpus(card, view, corpus, first=corpus == corpora[0])
    if in_pool:
        typical.write(card, view, in_pool)
    for corpus in corpora:
        if corpus not in leading:
            findings = _write_corpus(card, view, corpus, first=corpus == corpora[0])
            if corpus not in in_pool:
                card.findings += findings
            elif corpus == corpora[0]:
                card.findings.append(findings[-1])  # only its largest win and loss
    return corpora[0] if corpora else None
