"""The card's section for `--extends`: how a tokenizer differs from its base.

It lists the texts whose token counts changed, and the results of the compatibility checks.
"""

from collections.abc import Sequence
from typing import NamedTuple

from token_almanac.core.metrics import Row, group_by_columns
from token_almanac.report.card.comparisons import TOLERANCE
from token_almanac.report.card.compatibility import Check, some
from token_almanac.report.card.markdown import WITHIN, MarkdownCard
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.names import display_name
from token_almanac.report.page.words import listed
from token_almanac.runs.gate import TEXT_TABLES
from token_almanac.runs.run import Run

_MAX_LISTED = 5


class ChangedRow(NamedTuple):
    """One text's row on the base (`old`) and on the subject (`new`)."""

    label: str
    old: Row
    new: Row

    @property
    def is_lost(self) -> bool:
        """Whether the subject loses part of a text that the base keeps."""
        return _keeps_text(self.old) and not _keeps_text(self.new)

    @property
    def fraction(self) -> float:
        """The relative change in tokens: -0.1 is 10% fewer."""
        return float(self.new["tokens"] - self.old["tokens"]) / max(int(self.old["tokens"]), 1)

    @property
    def percent(self) -> str:
        return f"{self.fraction:+.1%}".replace("-", "−")


def _keeps_text(row: Row) -> bool:
    return bool(row["valid"] and row["preserves_text"])


def _label(table: str, row: Row) -> str:
    if table == "languages":
        return f"{row['name']} ({row['corpus']})"
    if table == "content":
        return f"{display_name(row['name'])} ({row['kind']})"
    return f"{row['dataset']} as {display_name(row['format'])} ({row['records']:,})"


def text_changes(run: Run, subject: str, base: str) -> list[ChangedRow]:
    """Compare the subject with its base on every text, the largest saving first."""
    changes = []
    for table in ("languages", "content", "formats"):
        for rows in group_by_columns(run.rows(table), *TEXT_TABLES[table][0]).values():
            by_tokenizer = {row["tokenizer"]: row for row in rows}
            changes.append(
                ChangedRow(
                    _label(table, by_tokenizer[subject]), by_tokenizer[base], by_tokenizer[subject]
                )
            )
    return sorted(changes, key=lambda change: (change.fraction, change.label))


def check_no_text_lost(changes: Sequence[ChangedRow]) -> Check:
    """Check that the subject keeps every text that its base does."""
    lost = [change.label for change in changes if change.is_lost]
    kept = sum(_keeps_text(change.old) for change in changes)
    detail = (
        f"It loses some of {some(lost)}" if lost else f"It keeps all {kept:,} that the base does"
    )
    return Check("Texts", not lost, detail)


def _write_table(card: MarkdownCard, base: str, changes: Sequence[ChangedRow]) -> None:
    rows = [[m.label, f"{m.old['tokens']:,}", f"{m.new['tokens']:,}", m.percent] for m in changes]
    card.table(["Text", base, card.subject, "Change"], rows)


def write(card: MarkdownCard, run: Run, base: str, checks: Sequence[Check]) -> None:
    """Write the card's highlight, a section and two findings. A failed check goes first."""
    changes = [change for change in text_changes(run, card.subject, base) if not change.is_lost]
    cheaper = [change for change in changes if change.fraction < -TOLERANCE]
    more_expensive = [change for change in reversed(changes) if change.fraction > TOLERANCE]
    unchanged = len(changes) - len(cheaper) - len(more_expensive)
    finding = (
        f"**What changed from {escape(base)}.** Of {len(changes):,} texts, {len(cheaper):,} cost "
        f"less, {len(more_expensive):,} cost more and {unchanged:,} stay {WITHIN}."
    )
    for word, chosen in (("saving", cheaper), ("rise", more_expensive)):
        if chosen:
            finding += f" The largest {word} is {escape(chosen[0].label)}, {chosen[0].percent}."
    failed = [check.topic.lower() for check in checks if not check.passed]
    verdict = f"**It can replace {escape(base)},** once a model is trained on its new tokens."
    if failed:
        verdict = f"**It is not compatible with {escape(base)}.** It fails on {listed(failed)}."
    card.findings += [verdict, finding] if failed else [finding, verdict]

    with card.as_highlight():
        card.write(f"## What changed from {escape(base)}")
        for heading, chosen in (("Largest savings", cheaper), ("Largest rises", more_expensive)):
            if chosen:
                card.write(f"### {heading}")
                _write_table(card, base, chosen[:_MAX_LISTED])
        if not cheaper and not more_expensive:
            card.write(f"Every text stays {WITHIN}.")
    if rest := more_expensive[_MAX_LISTED:]:
        with card.section(f"The other texts that now cost more ({len(rest):,})"):
            _write_table(card, base, rest)
    with card.as_highlight() if failed else card.section(f"The checks against {base}"):
        rows = [[c.topic, "passed" if c.passed else "FAILED", c.detail] for c in checks]
        card.table(["Check", "Result", "Detail"], rows, text=(0, 1, 2))
