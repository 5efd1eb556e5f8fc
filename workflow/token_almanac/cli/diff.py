"""almanac diff"""

from argparse import ArgumentParser, Namespace

from token_almanac.api import open_run
from token_almanac.cli import options
from token_almanac.cli.output import print_table
from token_almanac.runs.diff import changed_inputs, compare_tables


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "old", "new")
    parser.add_argument("--top", type=int, default=20, metavar="N", help="moves to list; 0 for all")


def _cell(value: object) -> str:
    return "(empty)" if value in (None, "") else f"{value!s:.40}"


def run(args: Namespace) -> int:
    old, new = open_run(args.old, args.reports), open_run(args.new, args.reports)
    if old.digest == new.digest:
        print(f"{old.id} and {new.id} have the same digest: nothing differs")
        return 0
    print(f"{old.id} -> {new.id}")
    inputs = changed_inputs(old, new)
    for kind, labels in inputs.items():
        print(f"Inputs {kind}: {', '.join(labels)}")
    if not inputs:
        print("The inputs are the same")
    difference = compare_tables(old, new)
    for kind, counts in (("added", difference.added), ("removed", difference.removed)):
        if counts:
            print(f"Rows {kind}: " + ", ".join(f"{n:,} in {table}" for table, n in counts.items()))
    shown = difference.moves[: args.top if args.top > 0 else None]
    if not shown:
        print("No value moved in the rows that both runs have")
        return 0
    print(f"{len(difference.moves):,} values moved; the largest {len(shown):,}:\n")
    rows = [
        (
            m.table,
            m.row,
            m.column,
            _cell(m.old),
            _cell(m.new),
            f"{m.change:+.1%}" if m.change else "",
        )
        for m in shown
    ]
    print_table(("table", "row", "column", "old", "new", "change"), rows, "<<<>>>")
    return 0
