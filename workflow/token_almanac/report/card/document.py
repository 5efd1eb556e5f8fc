"""Assemble card.md and its figures, from a run folder alone."""

from collections.abc import Sequence

from token_almanac.core.files import read_text
from token_almanac.report.card import changes, comparisons, languages, vocabulary
from token_almanac.report.card.compatibility import Check
from token_almanac.report.card.folder import CARD, REPORTS
from token_almanac.report.card.markdown import ESTIMATE, TIE, WITHIN, MarkdownCard, format_score
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.ranking import Comparison
from token_almanac.report.page.styles import tokenizer_styles
from token_almanac.report.page.view import View
from token_almanac.report.page.words import listed
from token_almanac.runs import citation
from token_almanac.runs.run import Run


def _verdict(results: Sequence[Comparison], subject: str) -> str:
    """Summarize the subject's ranks, as in "first in 2 of 9". A shared first place is no win."""
    ranked = [comparison for comparison in results if comparison.place(subject)]
    if not ranked:
        return "not ranked"
    mark = ESTIMATE if any(comparison.estimate for comparison in ranked) else ""
    first = [comparison for comparison in ranked if comparison.place(subject) == 1]
    ties = sum(bool(comparison.tied_with(subject)) for comparison in first)
    if all(comparison.is_draw() for comparison in ranked):
        verdict = f"{mark}{TIE} in all {len(ranked)}"
    else:
        verdict = f"first in {mark}{len(first) - ties} of {len(ranked)}"
        verdict += f", and level with the best in {mark}{ties}" if ties else ""
    if len(ranked) < len(results):
        verdict += f", and not ranked in {len(results) - len(ranked)} more"
    return verdict


def _standing(topic: str, results: Sequence[Comparison], subject: str, baseline: str = "") -> str:
    """Write a topic's finding. Given a baseline, add the subject's best and worst ratio to it."""
    finding = f"**{topic}: {_verdict(results, subject)}.**"
    valued = sorted((c for c in results if subject in c.values), key=lambda c: c.values[subject])
    if not baseline or all(comparison.is_draw() for comparison in valued):
        return finding
    best_and_worst = valued if len(valued) < 2 else [valued[0], valued[-1]]
    ends = [f"{format_score(c.scores[subject])} ({escape(c.label)})" for c in best_and_worst]
    return f"{finding} It takes {' to '.join(ends)} the tokens of {escape(baseline)}."


def _with_ties_merged(findings: Sequence[str]) -> list[str]:
    """Replace the findings whose bold verdict is a tie with one that lists their topics."""
    kept, topics, mark = [], [], ""
    for finding in findings:
        topic, _, verdict = finding.split("**")[1].rpartition(": ")
        if verdict.removeprefix(ESTIMATE).startswith(TIE):
            topics.append(topic[0].lower() + topic[1:])
            mark = ESTIMATE if verdict.startswith(ESTIMATE) else mark
        else:
            kept.append(finding)
    return [*kept, f"**{mark}A tie:** {'; '.join(topics)}."] if topics else kept


def _write_content(card: MarkdownCard, view: View) -> None:
    """Write the sections on code, documents, identifiers and formats."""
    subject, baseline = card.subject, view.baseline
    axis = f"Tokens, over those of {baseline} on the same text (fewer is better)"
    if code := comparisons.content(view, "code"):
        with card.section("Code"):
            card.figure("code", "Tokens for code", code, axis)
            vocabulary.indents(card, view.run)
        card.findings.append(_standing("Code", code, subject, baseline))
    if prose := comparisons.content(view, "prose", "documents"):
        with card.section("Documents"):
            card.write(f"Tokens, over those of {escape(baseline)} on the same text.")
            card.scoreboard("", prose)
    if identifiers := comparisons.identifiers(view):
        with card.section("Numbers and identifiers"):
            rule = vocabulary.numbers(card, view.run)
            card.write("The mean tokens for one random number or identifier:")
            card.scoreboard("Kind", identifiers, unit="")
        standing = _standing("Numbers and identifiers", identifiers, subject)
        card.findings.append(f"{standing} {rule}".strip())
    if formats := comparisons.formats(view):
        with card.section("Formats"):
            card.write(
                "Each format is summed over the data sets that it holds without losing a value. "
                "This compares tokenizers within a format; the run's page compares the formats."
            )
            card.figure("formats", "Tokens for data formats", formats, axis)
        card.findings.append(_standing("Formats", formats, subject, baseline))


def _round_trip(run: Run, subject: str) -> list[str]:
    """Write the finding on whether the subject's tokens decode back to every text."""
    tables = ("languages", "content", "formats")
    rows = [row for table in tables for row in run.rows(table) if row["tokenizer"] == subject]
    if all(row["valid"] and row["preserves_text"] for row in rows):
        return [f"**Nothing is lost.** All {len(rows):,} texts decode to what went in, up to NFKC."]
    invalid = sum(not row["valid"] for row in rows)
    altered = sum(row["valid"] and row["preserves_text"] is False for row in rows)
    problems = [f"{invalid:,} have over 1% unknown tokens"] if invalid else []
    if altered:
        problems.append(f"{altered:,} {'more ' if invalid else ''}don't decode to what went in")
    return [f"**It loses text.** Of {len(rows):,} texts, {listed(problems)}."] if problems else []


def _opening(body: MarkdownCard, view: View) -> list[str]:
    """Return the title and the findings, which are known only once the body is written."""
    tokenizers = {row["tokenizer"]: row for row in view.rows("tokenizers")}
    subject, *others = body.labels
    subject_row = tokenizers[subject]
    card = MarkdownCard([subject], [], body.styles)
    kind = subject_row["algorithm"] + (
        f", {subject_row['size']:,} tokens" if subject_row["size"] else ""
    )
    named = listed([view.names.tokenizer(name) for name in others])
    card.write(
        f"# Tokenizer report card: {escape(subject)}",
        f"{escape(subject)} ({escape(kind)}) against {escape(named)}. "
        f"Fewer tokens are better, and counts {WITHIN} of each other are a tie.",
        "\n".join(f"- {finding}" for finding in _with_ties_merged(body.findings)),
    )
    card.explain("".join(body.findings))
    for name in body.labels:
        if tokenizers[name]["estimate"]:
            accuracy = escape(tokenizers[name]["accuracy"] or tokenizers[name]["note"])
            card.write(f"The counts of {escape(name)} are estimates. {accuracy}".strip())
    return card.blocks


def _closing(run: Run, subject: str) -> list[str]:
    """Return the section with the sources and the citation."""
    inputs = run.manifest["inputs"]
    subject_input = next(i for i in inputs if (i["kind"], i["name"]) == ("tokenizers", subject))
    credits = dict.fromkeys(
        i["credit"] for i in inputs if i["kind"] != "tokenizers" and i["credit"]
    )
    return [
        "## Source and citation",
        f"Measured by Token Almanac in [run {run.id}]({REPORTS}/{run.id}), whose tables hold every "
        "count. Counts are of the text alone, and say nothing of how well a model reads it. A "
        "tokenizer that was trained on these texts looks better here than it is.",
        f"The SHA-256 of {escape(subject)} is `{subject_input['sha256']}`.",
        f"<sub>Texts: {escape('; '.join(credits))}.</sub>" if credits else "",
        f"```bibtex\n{read_text(run.folder / citation.BIBTEX)}```",
    ]


def files(
    view: View, subject: str, base: str | None = None, checks: Sequence[Check] = ()
) -> dict[str, bytes]:
    """Return the card's files by path. `checks` are those of the subject against its `base`."""
    names = [subject, *(name for name in view.tokenizers if name != subject)]
    estimates = [row["tokenizer"] for row in view.rows("tokenizers") if row["estimate"]]
    card = MarkdownCard(names, estimates, tokenizer_styles(view))
    if base:
        changes.write(card, view.run, base, checks)
    corpus = languages.write(card, view)
    _write_content(card, view)
    if view.run.rows("vocabularies"):
        with card.section("Vocabulary"):
            vocabulary.write(card, view.run, corpus)
            vocabulary.lower_bounds(card, view.run)
    card.findings += _round_trip(view.run, subject)
    details = ["## Details", "In each table, the fewest tokens in a row are in bold.", *card.blocks]
    blocks = [*_opening(card, view), *card.highlight, *details, *_closing(view.run, subject)]
    return {CARD: ("\n\n".join(filter(None, blocks)) + "\n").encode()} | card.files
