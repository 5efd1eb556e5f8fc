"""`almanac diff`: show what changed between two runs, and optionally fail on a rise in tokens."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from token_almanac.cli import options
from token_almanac.cli.output import print_json, print_table
from token_almanac.core.errors import UserError, printable, suggest
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.runs import gate
from token_almanac.runs.diff import RunDifference, ValueChange, changed_inputs, compare_tables
from token_almanac.runs.gate import TextChange, TextComparison
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

# Each is a column of the tables, and a flag of the same name.
_FILTERS = {
    "tokenizer": "only this tokenizer",
    "corpus": "only this corpus",
    "language": "only this language: its label, English name or ISO 639-3 code",
    "script": "only this script",
    "kind": "only this kind of content, such as code",
    "dataset": "only this data set of records",
    "format": "only this format",
}


@dataclass(frozen=True)
class _Comparison:
    old: Run
    new: Run
    pairs: dict[str, str]  # a renamed tokenizer's old name, to its new one
    texts: TextComparison
    values: RunDifference
    limit: Decimal | None  # --fail-over, in percent
    failures: list[TextChange]


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "old", "new")
    parser.add_argument(
        "--top", type=int, default=20, metavar="N", help="how many changes to list; 0 lists all"
    )
    parser.add_argument(
        "--fail-over",
        type=_percent,
        metavar="PERCENT",
        help="exit 1 if a text's token count rose by more than this (per byte or character, if "
        "the text's size changed), or if the text is missing, invalid or no longer preserved",
    )
    parser.add_argument(
        "--allow-missing", action="store_true", help="don't fail on a text that the new run lacks"
    )
    parser.add_argument(
        "--pair",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="compare a tokenizer of the old run with a differently named one of the new run",
    )
    options.add_json(parser)
    group = parser.add_argument_group("filters, each of which may be repeated")
    group.add_argument("--table", action="append", metavar="NAME", help="only this table")
    for column, description in _FILTERS.items():
        flags = ["-t", "--tokenizer"] if column == "tokenizer" else [f"--{column}"]
        group.add_argument(*flags, action="append", metavar="NAME", help=description)


def run(args: Namespace) -> int:
    comparison = _compare(args)
    top = args.top if args.top > 0 else None
    if args.json:
        print_json(_as_json(comparison, top))
    else:
        _print_report(comparison, top)
    return 1 if comparison.failures else 0


def _percent(text: str) -> Decimal:
    try:
        value = Decimal(text.strip().removesuffix("%"))
        # The bounds keep a number such as 1e999999 from becoming an enormous Fraction.
        if value == 0 or Decimal("1e-9") <= value <= 10**9:
            return value
    except InvalidOperation:
        pass
    raise ArgumentTypeError(f"'{text}' is not a percentage of 0 or more, such as 5 or 0.5")


def _compare(args: Namespace) -> _Comparison:
    old = open_run_or_card(args.old, args.reports)
    new = open_run_or_card(args.new, args.reports)
    tables = {*old.tables, *new.tables}
    for table in args.table or []:
        if table not in tables:
            raise UserError(f"neither run has a table '{table}'. {suggest(table, tables)}")
    filters = {column: getattr(args, column) for column in _FILTERS if getattr(args, column)}
    selection = Selection(filters, args.table or ())
    pairs = _parse_pairs(args.pair, old, new) or gate.sole_replacement(old, new)
    if filters:
        selection.check((old, new), tables if args.fail_over is None else gate.TEXT_TABLES)

    texts = gate.compare_texts(old, new, selection, pairs)
    failures = []
    if args.fail_over is not None:
        limit = Fraction(args.fail_over)
        failures = [text for text in texts.texts if text.fails(limit, args.allow_missing)]
        if not failures and not texts.compared:
            raise UserError(
                "no text that the filters allow is in both runs, so --fail-over has nothing to "
                "check. Widen the filters, or name a renamed tokenizer with --pair OLD=NEW."
            )
    values = compare_tables(old, new, selection)
    return _Comparison(old, new, pairs, texts, values, args.fail_over, failures)


def _parse_pairs(arguments: Sequence[str], old: Run, new: Run) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for argument in arguments:
        old_name, equals, new_name = argument.partition("=")
        if not equals or old_name in pairs:
            raise UserError(f"--pair takes OLD=NEW, once for each old name; not '{argument}'.")
        for name, side in ((old_name, old), (new_name, new)):
            known = gate.tokenizers_of(side)
            if name not in known:
                raise UserError(f"run {side.id} has no tokenizer '{name}'. {suggest(name, known)}")
        pairs[old_name] = new_name
    return pairs


def _as_json(comparison: _Comparison, top: int | None) -> dict[str, object]:
    texts, values, limit = comparison.texts, comparison.values, comparison.limit
    return {
        "old": comparison.old.id,
        "new": comparison.new.id,
        "inputs": changed_inputs(comparison.old, comparison.new),
        "pairs": comparison.pairs,
        "fail_over": None if limit is None else float(limit),
        "passed": None if limit is None else not comparison.failures,
        "failures": list(map(_text_as_json, comparison.failures)),
        "compared": texts.compared,
        "moved": len(texts.changed),
        "texts": list(map(_text_as_json, texts.changed[:top])),
        "missing": list(map(_text_as_json, texts.missing)),
        "rows_added": values.added,
        "rows_removed": values.removed,
        "values": list(map(_value_as_json, values.changes[:top])),
    }


def _value_as_json(value: ValueChange) -> dict[str, object]:
    keys = ("table", "row", "column", "old", "new", "change")
    return {key: getattr(value, key) for key in keys}


def _text_as_json(text: TextChange) -> dict[str, object]:
    change = text.change
    return {
        "table": text.table,
        "text": text.text,
        "name": text.old.language_name or None,
        "tokenizer": text.old.tokenizer,
        "new_tokenizer": text.new.tokenizer if text.new else None,
        "old": text.old.tokens,
        "new": text.new.tokens if text.new else None,
        "change": None if change is None or math.isinf(change) else float(change),
        "notes": text.notes,
    }


def _print_report(comparison: _Comparison, top: int | None) -> None:
    old, new, changed = comparison.old, comparison.new, comparison.texts.changed
    inputs = changed_inputs(old, new)  # a chat template is an input, but is outside the digest
    if old.digest == new.digest and not inputs and not comparison.pairs:
        print(f"{old.id} and {new.id} have the same digest: nothing differs")
        return

    print(f"{old.id} -> {new.id}")
    for kind, labels in inputs.items():
        print(printable(f"Inputs {kind}: {', '.join(labels)}"))
    if not inputs:
        print("The inputs are the same")
    for old_name, new_name in comparison.pairs.items():
        print(f"Comparing {old_name} in the old run with {new_name} in the new")
    removed = gate.tokenizers_of(old) - gate.tokenizers_of(new) - comparison.pairs.keys()
    _print_missing(comparison.texts, removed)
    if not changed:
        print("No text's tokens moved")
    elif not comparison.failures:
        _print_texts(f"Tokens moved in {len(changed):,} texts; the most in these", changed[:top])

    if comparison.limit is not None:
        _print_verdict(comparison, removed)
        return
    # A text that the tokenizer drops may be far down the list, or have the same count as before.
    for fault, count in Counter(text.fault for text in changed if text.fault).items():
        print(f"Texts {fault}: {count:,}. --fail-over lists them")
    _print_values(comparison.values, top)


def _print_missing(texts: TextComparison, removed_tokenizers: set[str]) -> None:
    """Print one line for each removed tokenizer, and one for all other missing counts."""
    counts = Counter(text.old.tokenizer for text in texts.missing)
    for name in sorted(removed_tokenizers & counts.keys()):
        count = counts.pop(name)
        print(f"Missing: {name}, with its {count:,} texts. If renamed: --pair {name}=NEW")
    if counts:
        print(f"Missing: {counts.total():,} counts of texts that the old run has")


def _print_texts(heading: str, texts: Sequence[TextChange]) -> None:
    rows = [
        (
            text.table,
            text.text + (f" ({text.old.language_name})" if text.old.language_name else ""),
            text.new.tokenizer if text.new else text.old.tokenizer,
            text.old.tokens,
            text.new.tokens if text.new else "",
            "" if text.change is None else f"{float(text.change):+.2%}",
            ", ".join(text.notes),
        )
        for text in texts
    ]
    print(f"\n{heading}:\n")
    print_table(("table", "text", "tokenizer", "old", "new", "change", ""), rows, "<<<>>><")


def _print_verdict(comparison: _Comparison, removed_tokenizers: set[str]) -> None:
    failures, limit = comparison.failures, comparison.limit
    # A removed tokenizer has had its own line, so its texts aren't listed one by one.
    listed = [text for text in failures if text.new or text.old.tokenizer not in removed_tokenizers]
    if listed:
        _print_texts("These fail", listed)
    if failures:
        causes = Counter(text.fault or f"rose by more than {limit}%" for text in failures)
        print("\nFailed: " + ", ".join(f"{count:,} {cause}" for cause, count in causes.items()))
    else:
        print(f"\nPassed: of {comparison.texts.compared:,} counts, none rose by more than {limit}%")


def _print_values(values: RunDifference, top: int | None) -> None:
    print()
    for kind, counts in (("added", values.added), ("removed", values.removed)):
        if counts:
            print(f"Rows {kind}: " + ", ".join(f"{n:,} in {table}" for table, n in counts.items()))
    labels = Counter(f"{each.table}.{each.column}" for each in values.changes if each.is_label)
    if labels:
        print("Labels reworded: " + ", ".join(f"{n:,} in {where}" for where, n in labels.items()))
    results = [value for value in values.changes if not value.is_label]
    if not results:
        print("No value moved in the rows that both runs have")
        return
    rows = [
        (
            value.table,
            value.row,
            value.column,
            _shortened(value.old),
            _shortened(value.new),
            f"{value.change:+.1%}" if value.change else "",
        )
        for value in results[:top]
    ]
    print(f"{len(results):,} values moved; the largest {len(rows):,}:\n")
    print_table(("table", "row", "column", "old", "new", "change"), rows, "<<<>>>")


def _shortened(value: object) -> str:
    return "(empty)" if value in (None, "") else str(value)[:40]
