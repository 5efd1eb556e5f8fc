"""Say in a few lines how a run differs from the one before it, for the index of runs.

The comparison is that of `almanac diff`, narrowed to the numbers that people quote.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from token_almanac.core.metrics import Row
from token_almanac.core.request_parts import PART_NAMES
from token_almanac.core.study_names import STUDIES
from token_almanac.languages.identity import name_of
from token_almanac.report.page import words
from token_almanac.report.page.names import Names, display_name
from token_almanac.runs import diff
from token_almanac.runs.diff import ValueChange
from token_almanac.runs.run import Run
from token_almanac.runs.tables.schema import BY_STUDY


class _Measure(NamedTuple):
    """A column that the index compares, and how to describe one of its values."""

    table: str
    column: str
    topic: str
    row: str  # a format string over the row's columns and those of `_with_names`
    value: str = "{:,} tokens"


_PRICE = "${:,.4g} per million tokens"
_MEASURES = (
    _Measure(
        "typical",
        "premium",
        "Typical tokens for a language, as a multiple of the reference language's",
        "{name} on {tokenizer}",
        "{:.2f}×",
    ),
    _Measure(
        "typical_costs",
        "input_usd",
        "Typical input cost of a language",
        "{name} on {model}",
        "${:,.2f} per million words",
    ),
    _Measure("prices", "input_price", "Input prices", "{model}", _PRICE),
    _Measure("prices", "output_price", "Output prices", "{model}", _PRICE),
    _Measure("languages", "tokens", "Texts by language", "{name} in {corpus} on {tokenizer}"),
    _Measure(
        "formats",
        "tokens",
        "Data formats",
        "{dataset} ({records} records) as {format} on {tokenizer}",
    ),
    _Measure(
        "format_languages",
        "tokens",
        "Translated data",
        "{name} {dataset} as {format} on {tokenizer}",
    ),
    _Measure("content", "tokens", "Code, prose and identifiers", "{name} on {tokenizer}"),
    _Measure("requests", "tokens", "Whole requests", "the {part} in {request} on {model}"),
    _Measure(
        "budgets",
        "tokens",
        "Toy tokenizers",
        "{test_text} on the “{mix}” toy ({trainer}, {vocabulary:,} entries)",
    ),
    _Measure(
        "extensions",
        "tokens",
        "Extended tokenizers",
        "{name} in {corpus} on {tokenizer} with {merges:,} added tokens",
    ),
)
# The columns that describe or qualify a value. Not every table has each.
_DETAILS = ("name", "tag", "valid", "estimate", "preserves_text", "bytes", "chars")
# What to call a section of the config, if not by its own name.
_KINDS = {"records": "data sets", "tools": "tool definitions", "requests": "request logs"}


@dataclass(frozen=True)
class LargestChange:
    """The value of one measure that changed most."""

    topic: str
    count: int  # how many of the measure's values changed
    row: str
    old: str
    new: str
    change: float | None  # relative; None if the old value was 0 or either is missing
    text_changed: bool


@dataclass(frozen=True)
class RunChanges:
    previous: str  # the id of the run that this one is compared with
    lists: dict[str, list[str]]  # such as "Added tokenizers", with their names
    numbers: list[LargestChange]  # the largest first


def studies_of(tables: Collection[str]) -> list[str]:
    """List the studies that the tables come from."""
    return [
        study
        for study, study_tables in BY_STUDY.items()
        if study in STUDIES and any(table.name in tables for table in study_tables)
    ]


def summarise(old: Run, new: Run) -> RunChanges:
    """List what was added, removed or replaced, and each measure's largest change."""
    renamed = diff.renamed_inputs(old, new)
    numbers = list(_largest_changes(old, new, renamed))
    numbers.sort(key=lambda number: -abs(number.change or 0))
    return RunChanges(old.id, _lists(old, new, renamed), numbers)


def _lists(old: Run, new: Run, renamed: dict[str, str]) -> dict[str, list[str]]:
    inputs = diff.changed_inputs(old, new)
    # A study that only one run has is named, and its tables are not.
    shared_studies = {*studies_of(old.tables)} & {*studies_of(new.tables)}
    before, after = _contents(old, shared_studies), _contents(new, shared_studies)
    labels = {
        "Added": sorted({*inputs.get("added", ()), *(after - before)} - {*renamed.values()}),
        "Removed": sorted({*inputs.get("removed", ()), *(before - after)} - {*renamed}),
        "Changed": inputs.get("changed", []),
        "Renamed": [f"{was} to {now.partition('.')[2]}" for was, now in renamed.items()],
    }
    lists: dict[str, list[str]] = {}
    for action, group in labels.items():
        for label in group:
            kind, _, name = label.partition(".")
            lists.setdefault(f"{action} {_KINDS.get(kind, kind)}", []).append(name)
    return lists


def _contents(run: Run, studies: Collection[str]) -> set[str]:
    """Label the run's models, its studies and the tables of `studies`, as inputs are labelled."""
    tables = (table.name for study in studies for table in BY_STUDY[study])
    return {
        *(f"models.{row['model']}" for row in diff.stored_rows(run, "prices", ["model"])),
        *(f"studies.{name}" for name in studies_of(run.tables)),
        *(f"tables.{name}" for name in tables if name in run.tables),
    }


def _largest_changes(old: Run, new: Run, renamed: dict[str, str]) -> Iterator[LargestChange]:
    names = Names.of(new)
    for measure in _MEASURES:
        changes = diff.compare_column(old, new, measure.table, measure.column, _DETAILS, renamed)
        # A count of mostly unknown tokens is never quoted, so neither is a change in one.
        valid = [
            change
            for change in changes
            if change.old_row.get("valid") is not False and change.new_row.get("valid") is not False
        ]
        if valid:
            yield _describe(measure, valid[0], len(valid), names)


def _with_names(row: Row, names: Names) -> Row:
    """Replace a row's ids with the names that the page shows, and add `name` and `test_text`."""
    tag = row.get("tag") or ""
    name = row.get("name") or name_of(tag) or row.get("language") or tag
    corpus, _, label = row.get("evaluation", "").partition(":")
    test_text = f"{name or label} in {names.domain(corpus)}" if label else display_name(corpus)
    renamers: dict[str, Callable[[str], str]] = {
        "model": names.model,
        "tokenizer": names.tokenizer,
        "corpus": names.domain,
        "format": display_name,
        "trainer": display_name,
        "part": lambda part: PART_NAMES[part],
        "request": lambda request: _request_name(request, row["tools"]),
    }
    shown = {column: rename(row[column]) for column, rename in renamers.items() if column in row}
    return {**row, **shown, "name": display_name(name), "test_text": test_text}


def _request_name(request: str, tools: int) -> str:
    if request.startswith("log:"):
        return f"the log “{request.removeprefix('log:')}”"
    if request == "chat":
        return "a chat"
    return f"one message with {words.plural(tools, 'tool')}" if tools else "one message"


def _describe(measure: _Measure, change: ValueChange, count: int, names: Names) -> LargestChange:
    def value_in(row: Row) -> str:
        value = row[measure.column]
        return "none" if value is None else words.marked(measure.value.format(value), row)

    return LargestChange(
        topic=measure.topic,
        count=count,
        row=measure.row.format_map(_with_names(change.new_row, names)),
        old=value_in(change.old_row),
        new=value_in(change.new_row),
        change=change.change,
        text_changed=any(
            change.old_row.get(size) != change.new_row.get(size) for size in ("bytes", "chars")
        ),
    )
