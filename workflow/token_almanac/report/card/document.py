"""card.md and its figures, from a run folder alone."""

from collections.abc import Sequence

from token_almanac.core.files import read_text
from token_almanac.report.card import changes, comparisons, languages, vocabulary
from token_almanac.report.card.comparisons import Comparison
from token_almanac.report.card.compatibility import Check
from token_almanac.report.card.folder import CARD, REPORTS
from token_almanac.report.card.markdown import ESTIMATE, TIE, UNCHANGED, MarkdownCard, shown
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.view import View
from token_almanac.report.page.words import listed
from token_almanac.runs import citation
from token_almanac.runs.run import Run


def _verdict(found: Sequence[Comparison], subject: str) -> str:
    """Such as "first in 2 of 9". To share the first place is a tie, and no win."""
    placed = [contest for contest in found if contest.place(subject)]
    if not placed:
        return "not ranked"
    about = ESTIMATE if any(contest.estimate for contest in placed) else ""
    first = [contest for contest in placed if contest.place(subject) == 1]
    ties = sum(bool(contest.level_with(subject)) for contest in first)
    if all(contest.is_draw() for contest in placed):
        verdict = f"{about}{UNCHANGED} in all {len(placed)}"
    else:
        verdict = f"first in {about}{len(first) - ties} of {len(placed)}"
        verdict += f", and level with the best in {about}{ties}" if ties else ""
    if len(placed) < len(found):
        verdict += f", and not ranked in {len(found) - len(placed)} more"
    return verdict


def _standing(topic: str, found: Sequence[Comparison], subject: str, baseline: str = "") -> str:
    """With a baseline, also the best and the worst case."""
    said = f"**{topic}: {_verdict(found, subject)}.**"
    valued = sorted((c for c in found if subject in c.values), key=lambda c: c.values[subject])
    if not baseline or all(contest.values[subject] == 1 for contest in valued):
        return said
    ends = [f"{shown(c.scores[subject])} ({escape(c.label)})" for c in valued[:1] + valued[1:][-1:]]
    return f"{said} It takes {' to '.join(ends)} the tokens of {escape(baseline)}."


def _is_level(finding: str) -> bool:
    verdict = finding.split("**")[1].rpartition(": ")[2].removeprefix(ESTIMATE)
    return verdict.startswith((TIE, UNCHANGED))


def _content(sheet: MarkdownCard, view: View) -> None:
    subject, baseline = sheet.subject, view.baseline
    axis = f"Tokens, over those of {baseline} on the same text (fewer is better)"
    if code := comparisons.content(view, "code"):
        sheet.write("## Code")
        sheet.figure("code", "Tokens for code", code, axis)
        vocabulary.indents(sheet, view.run)
        sheet.findings.append(_standing("Code", code, subject, baseline))
    if prose := comparisons.content(view, "prose", "documents"):
        sheet.write("## Documents", f"Tokens, over those of {escape(baseline)} on the same text.")
        sheet.scoreboard("", prose)
    sheet.write("## Numbers and identifiers")
    rule, each = vocabulary.numbers(sheet, view.run), comparisons.identifiers(view)
    sheet.write("The mean tokens for one seeded number or identifier:")
    sheet.scoreboard("Kind", each, unit="")
    sheet.findings.append(f"{_standing('Numbers and identifiers', each, subject)} {rule}".strip())
    if formats := comparisons.formats(view):
        sheet.write(
            "## Formats",
            "Each format is summed over the data sets that it holds without losing a value. "
            "This compares tokenizers within a format; the run's page compares the formats.",
        )
        sheet.figure("formats", "Tokens for data formats", formats, axis)
        sheet.findings.append(_standing("Formats", formats, subject, baseline))


def _round_trip(run: Run, subject: str) -> list[str]:
    tables = ("languages", "content", "formats")
    rows = [row for table in tables for row in run.rows(table) if row["tokenizer"] == subject]
    if all(row["valid"] and row["preserves_text"] for row in rows):
        return [f"**Nothing is lost.** All {len(rows):,} texts decode to what went in, up to NFKC."]
    invalid = sum(not row["valid"] for row in rows)
    altered = sum(row["valid"] and row["preserves_text"] is False for row in rows)
    said = [f"{invalid:,} have over 1% unknown tokens"] if invalid else []
    if altered:
        said.append(f"{altered:,} {'more ' if invalid else ''}don't decode to what went in")
    return [f"**It loses text.** Of {len(rows):,} texts, {listed(said)}."] if said else []


def _opening(body: MarkdownCard, view: View) -> list[str]:
    about = {row["tokenizer"]: row for row in view.rows("tokenizers")}
    subject, *others = body.labels
    own, sheet = about[subject], MarkdownCard([subject], [])
    kind = own["algorithm"] + (f", {own['size']:,} tokens" if own["size"] else "")
    named = listed([view.names.tokenizer(name) for name in others])
    sheet.write(
        f"# Tokenizer report card: {escape(subject)}",
        f"{escape(subject)} ({escape(kind)}) against {escape(named)}. "
        "Fewer tokens are better, and the fewest in a row are in bold.",
        "\n".join(f"- {finding}" for finding in sorted(body.findings, key=_is_level)),
    )
    sheet.explain("".join(body.findings))
    for name in body.labels:
        if about[name]["estimate"]:
            accuracy = escape(about[name].get("accuracy") or about[name]["note"])
            sheet.write(f"The counts of {escape(name)} are estimates. {accuracy}".strip())
    return sheet.blocks


def _closing(run: Run, subject: str) -> list[str]:
    inputs = run.manifest["inputs"]
    own = next(i for i in inputs if (i["kind"], i["name"]) == ("tokenizers", subject))
    credits = dict.fromkeys(
        i["credit"] for i in inputs if i["kind"] != "tokenizers" and i["credit"]
    )
    return [
        "## Source and citation",
        f"Measured by Token Almanac in [run {run.id}]({REPORTS}/{run.id}), whose tables hold every "
        "count. Counts are of the text alone, and say nothing of how well a model reads it. A "
        "tokenizer that was trained on these texts looks better here than it is.",
        f"The SHA-256 of {escape(subject)} is `{own['sha256']}`.",
        f"<sub>Texts: {escape('; '.join(credits))}.</sub>" if credits else "",
        f"```bibtex\n{read_text(run.folder / citation.BIBTEX)}```",
    ]


def files(
    view: View, subject: str, base: str | None = None, checks: Sequence[Check] = ()
) -> dict[str, bytes]:
    """By their paths in the card's folder. The checks are of the subject against its base."""
    names = [subject, *(name for name in view.tokenizers if name != subject)]
    sheet = MarkdownCard(
        names, [row["tokenizer"] for row in view.rows("tokenizers") if row["estimate"]]
    )
    if base:
        changes.write(sheet, view.run, base, checks)
    corpus = languages.write(sheet, view)
    _content(sheet, view)
    vocabulary.write(sheet, view.run, corpus)
    vocabulary.floors(sheet, view.run)
    sheet.findings += _round_trip(view.run, subject)
    blocks = [*_opening(sheet, view), *sheet.blocks, *_closing(view.run, subject)]
    return {CARD: ("\n\n".join(filter(None, blocks)) + "\n").encode()} | sheet.files
