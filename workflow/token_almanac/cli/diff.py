"""almanac diff

What `almanac diff` prints: for people, and as JSON.
"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from token_almanac.cli import options
from token_almanac.cli.output import print_json, print_table
from token_almanac.core.errors import UserError, printable, suggest
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.runs import gate
from token_almanac.runs.diff import RunDifference, changed_inputs, compare_tables
from token_almanac.runs.gate import TextComparison, TextMove
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection


@dataclass(frozen=True)
class Findings:
    old: Run
    new: Run
    pairs: dict[str, str]
    texts: TextComparison
    values: RunDifference
    limit: Decimal | None
    failures: list[TextMove]


def _text_json(move: TextMove) -> dict[str, object]:
    change = move.change
    return {
        "table": move.table,
        "text": move.text,
        "name": move.name or None,
        "tokenizer": move.old.tokenizer,
        "new_tokenizer": move.new.tokenizer if move.new else None,
        "old": move.old.tokens,
        "new": move.new.tokens if move.new else None,
        "change": None if change is None or math.isinf(change) else float(change),
        "notes": move.notes,
    }


def as_json(found: Findings, top: int | None) -> None:
    print_json(
        {
            "old": found.old.id,
            "new": found.new.id,
            "inputs": changed_inputs(found.old, found.new),
            "pairs": found.pairs,
            "fail_over": None if found.limit is None else float(found.limit),
            "passed": None if found.limit is None else not found.failures,
            "failures": list(map(_text_json, found.failures)),
            "compared": len(found.texts.texts) - len(found.texts.missing),
            "moved": len(found.texts.moved),
            "texts": list(map(_text_json, found.texts.moved[:top])),
            "missing": list(map(_text_json, found.texts.missing)),
            "rows_added": found.values.added,
            "rows_removed": found.values.removed,
            "values": [asdict(m) | {"change": m.change} for m in found.values.moves[:top]],
        }
    )


def _print_texts(heading: str, moves: Sequence[TextMove]) -> None:
    rows = [
        (
            m.table,
            m.text + (f" ({m.name})" if m.name else ""),
            m.new.tokenizer if m.new else m.old.tokenizer,
            m.old.tokens,
            m.new.tokens if m.new else "",
            "" if m.change is None else f"{float(m.change):+.2%}",
            ", ".join(m.notes),
        )
        for m in moves
    ]
    print(f"\n{heading}:\n")
    print_table(("table", "text", "tokenizer", "old", "new", "change", ""), rows, "<<<>>><")


def _print_missing(found: Findings) -> list[str]:
    """A tokenizer that is gone gets one line, and not one for each text. Returns their names."""
    gone = gate.tokenizers_of(found.old) - gate.tokenizers_of(found.new) - found.pairs.keys()
    counts = Counter(move.old.tokenizer for move in found.texts.missing)
    for name in sorted(gone & counts.keys()):
        print(
            f"Missing: {name}, with its {counts.pop(name):,} texts. If renamed: --pair {name}=NEW"
        )
    if counts:
        print(f"Missing: {counts.total():,} counts of texts that the old run has")
    return sorted(gone)


def _print_verdict(found: Findings, gone: list[str]) -> None:
    if listed := [move for move in found.failures if move.old.tokenizer not in gone or move.new]:
        _print_texts("These fail", listed)
    if found.failures:
        causes = Counter(
            move.fault or f"rose by more than {found.limit}%" for move in found.failures
        )
        print("\nFailed: " + ", ".join(f"{n:,} {cause}" for cause, n in causes.items()))
    else:
        compared = len(found.texts.texts) - len(found.texts.missing)
        print(f"\nPassed: of {compared:,} counts, none rose by more than {found.limit}%")


def _cell(value: object) -> str:
    return "(empty)" if value in (None, "") else f"{value!s:.40}"


def _print_values(values: RunDifference, top: int | None) -> None:
    print()
    for kind, counts in (("added", values.added), ("removed", values.removed)):
        if counts:
            print(f"Rows {kind}: " + ", ".join(f"{n:,} in {table}" for table, n in counts.items()))
    if not values.moves:
        print("No value moved in the rows that both runs have")
        return
    rows = [
        (
            m.table,
            m.row,
            m.column,
            _cell(m.old),
            _cell(m.new),
            f"{m.change:+.1%}" if m.change else "",
        )
        for m in values.moves[:top]
    ]
    print(f"{len(values.moves):,} values moved; the largest {len(rows):,}:\n")
    print_table(("table", "row", "column", "old", "new", "change"), rows, "<<<>>>")


def as_text(found: Findings, top: int | None) -> None:
    old, new, moved = found.old, found.new, found.texts.moved
    if old.digest == new.digest and not found.pairs:
        print(f"{old.id} and {new.id} have the same digest: nothing differs")
        return
    print(f"{old.id} -> {new.id}")
    inputs = changed_inputs(old, new)
    for kind, labels in inputs.items():
        print(printable(f"Inputs {kind}: {', '.join(labels)}"))
    if not inputs:
        print("The inputs are the same")
    for was, now in found.pairs.items():
        print(f"Comparing {was} in the old run with {now} in the new")
    gone = _print_missing(found)
    if not moved:
        print("No text's tokens moved")
    elif not found.failures:
        _print_texts(f"Tokens moved in {len(moved):,} texts; the most in these", moved[:top])
    if found.limit is not None:
        _print_verdict(found, gone)
        return
    # A lost text has few tokens, so it may be far down the list or not have moved at all.
    for fault, n in Counter(move.fault for move in moved if move.fault).items():
        print(f"Texts {fault}: {n:,}. --fail-over lists them")
    _print_values(found.values, top)


FILTERS = {
    "tokenizer": "only this tokenizer",
    "corpus": "only this corpus",
    "language": "only this language: its label, English name or ISO 639-3 code",
    "script": "only this script",
    "kind": "only this kind of content, such as code",
    "dataset": "only these records",
    "format": "only this format",
}


def _percent(text: str) -> Decimal:
    try:
        value = Decimal(text.strip().removesuffix("%"))
        if value == 0 or Decimal("1e-9") <= value <= 10**9:
            return value
    except InvalidOperation:
        pass
    raise ArgumentTypeError(f"'{text}' is not a percentage of 0 or more, such as 5 or 0.5")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "old", "new")
    parser.add_argument("--top", type=int, default=20, metavar="N", help="moves to list; 0 for all")
    parser.add_argument(
        "--fail-over",
        type=_percent,
        metavar="PERCENT",
        help="exit 1 if a text's tokens rose by more, or it is missing, invalid or lost",
    )
    parser.add_argument("--allow-missing", action="store_true", help="a missing text doesn't fail")
    parser.add_argument(
        "--pair",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="compare a tokenizer of the old run with one of another name in the new",
    )
    options.add_json(parser)
    group = parser.add_argument_group("filters, each of which may be repeated")
    group.add_argument("--table", action="append", metavar="NAME", help="only this table")
    for column, about in FILTERS.items():
        flags = ["-t", "--tokenizer"] if column == "tokenizer" else [f"--{column}"]
        group.add_argument(*flags, action="append", metavar="NAME", help=about)


def _pairs(given: Sequence[str], old: Run, new: Run) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given:
        was, sign, now = pair.partition("=")
        if not sign or was in pairs:
            raise UserError(f"--pair takes OLD=NEW, once for each old name; not '{pair}'.")
        for name, run in ((was, old), (now, new)):
            if name not in (known := gate.tokenizers_of(run)):
                raise UserError(f"run {run.id} has no tokenizer '{name}'. {suggest(name, known)}")
        pairs[was] = now
    return pairs or gate.sole_replacement(old, new)


def _compare(args: Namespace) -> Findings:
    old, new = (open_run_or_card(name, args.reports) for name in (args.old, args.new))
    tables = {*old.tables, *new.tables}
    for table in args.table or []:
        if table not in tables:
            raise UserError(f"neither run has a table '{table}'. {suggest(table, tables)}")
    values = {column: getattr(args, column) for column in FILTERS if getattr(args, column)}
    chosen, pairs = Selection(values, args.table or ()), _pairs(args.pair, old, new)
    texts, failures = gate.compare_texts(old, new, chosen, pairs), []
    if values:
        chosen.check((old, new), tables if args.fail_over is None else gate.TEXT_TABLES)
    if args.fail_over is not None:
        limit = Fraction(args.fail_over)
        failures = [move for move in texts.texts if move.fails(limit, args.allow_missing)]
        if not failures and len(texts.texts) == len(texts.missing):
            raise UserError(
                "no text that the filters allow is in both runs, so --fail-over has nothing to "
                "check. Widen the filters, or name a renamed tokenizer with --pair OLD=NEW."
            )
    difference = compare_tables(old, new, chosen)
    return Findings(old, new, pairs, texts, difference, args.fail_over, failures)


def run(args: Namespace) -> int:
    found = _compare(args)
    (as_json if args.json else as_text)(found, args.top if args.top > 0 else None)
    return 1 if found.failures else 0
