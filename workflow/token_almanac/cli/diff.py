"""almanac diff"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from token_almanac.cli import options
from token_almanac.cli.diff_output import Findings, as_json, as_text
from token_almanac.core.errors import UserError, suggest
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.runs import gate
from token_almanac.runs.diff import compare_tables
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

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
