"""The card's section on an extension against its base: which texts moved, and the checks."""

from collections.abc import Sequence
from typing import NamedTuple

from token_almanac.core.metrics import Row, grouped
from token_almanac.report.card.compatibility import Check, some
from token_almanac.report.card.markdown import MarkdownCard
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.names import spoken
from token_almanac.report.page.words import listed
from token_almanac.runs.gate import TEXT_TABLES
from token_almanac.runs.run import Run

LISTED = 10


class TextChange(NamedTuple):
    label: str
    old: Row
    new: Row

    @property
    def is_lost(self) -> bool:
        return _is_whole(self.old) and not _is_whole(self.new)

    @property
    def change(self) -> float:
        return float(self.new["tokens"] - self.old["tokens"]) / max(int(self.old["tokens"]), 1)

    @property
    def percent(self) -> str:
        digits = 2 if abs(self.change) < 0.001 else 1
        return f"{self.change:+.{digits}%}".replace("-", "−")


def _is_whole(row: Row) -> bool:
    return bool(row["valid"] and row["preserves_text"])


def _label(table: str, row: Row) -> str:
    if table == "languages":
        return f"{row['name']} ({row['corpus']})"
    if table == "content":
        return f"{spoken(row['name'])} ({row['kind']})"
    return f"{row['dataset']} as {spoken(row['format'])} ({row['records']:,})"


def moves(run: Run, subject: str, base: str) -> list[TextChange]:
    """One for each text, the largest saving first."""
    found = []
    for table in ("languages", "content", "formats"):
        for rows in grouped(run.rows(table), *TEXT_TABLES[table][0]).values():
            cells = {row["tokenizer"]: row for row in rows}
            found.append(TextChange(_label(table, cells[subject]), cells[base], cells[subject]))
    return sorted(found, key=lambda move: (move.change, move.label))


def loss(found: Sequence[TextChange]) -> Check:
    lost = [move.label for move in found if move.is_lost]
    kept = sum(_is_whole(move.old) for move in found)
    detail = (
        f"It loses some of {some(lost)}" if lost else f"It keeps all {kept:,} that the base does"
    )
    return Check("Texts", not lost, detail)


def _table(sheet: MarkdownCard, base: str, found: Sequence[TextChange]) -> None:
    rows = [[m.label, f"{m.old['tokens']:,}", f"{m.new['tokens']:,}", m.percent] for m in found]
    sheet.table(["Text", base, sheet.subject, "Change"], rows)


def write(sheet: MarkdownCard, run: Run, base: str, checks: Sequence[Check]) -> None:
    found = [move for move in moves(run, sheet.subject, base) if not move.is_lost]
    cheaper = [move for move in found if move.change < 0]
    dearer = [move for move in reversed(found) if move.change > 0]
    finding = (
        f"**What changed from {escape(base)}.** Of {len(found):,} texts, {len(cheaper):,} cost "
        f"less, {len(dearer):,} cost more and {len(found) - len(cheaper) - len(dearer):,} are "
        "unchanged."
    )
    for word, chosen in (("saving", cheaper), ("rise", dearer)):
        if chosen:
            finding += f" The largest {word} is {escape(chosen[0].label)}, {chosen[0].percent}."
    failed = [check.topic.lower() for check in checks if not check.passed]
    verdict = f"**It can replace {escape(base)},** once a model is trained on its new tokens."
    if failed:
        verdict = f"**It is not compatible with {escape(base)}.** It fails on {listed(failed)}."
    sheet.findings += [verdict, finding] if failed else [finding, verdict]

    sheet.write(f"## What changed from {escape(base)}")
    if cheaper:
        sheet.write("### Largest savings")
        _table(sheet, base, cheaper[:LISTED])
    sheet.write("### Texts that now cost more")
    if dearer:
        _table(sheet, base, dearer[:LISTED])
    else:
        sheet.write("None.")
    if dearer[LISTED:]:
        with sheet.under(f"The other {len(dearer) - LISTED:,}", folded=True):
            _table(sheet, base, dearer[LISTED:])
    sheet.write("### Can it replace the base?")
    rows = [[c.topic, "passed" if c.passed else "FAILED", c.detail] for c in checks]
    sheet.table(["Check", "Result", "Detail"], rows, text=(0, 1, 2))
