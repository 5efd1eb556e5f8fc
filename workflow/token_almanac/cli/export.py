"""almanac export"""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from token_almanac.cli import options
from token_almanac.cli.output import print_table
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.files import staged
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.report.export import figure, grid, latex, markdown
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

FORMATS = (*figure.FORMATS, "md", "tex")
WIDTHS = range(320, 4001)
_WIDTH = 720
_FOR_TABLES, _FOR_FIGURES = ("columns", "where", "sort"), ("choose", "width", "no_notes")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")
    parser.add_argument("name", nargs="?", help="a figure or a table; without it, they are listed")
    parser.add_argument("--format", choices=FORMATS, help="default: as --out ends, or md or svg")
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="default: standard output")
    figures = parser.add_argument_group("for a figure")
    figures.add_argument(
        "--choose",
        action="append",
        metavar="KEY=VALUE",
        help="a choice as in the page's address, such as lang=hi or corpus=udhr",
    )
    figures.add_argument("--width", type=int, metavar="PIXELS", help=f"default: {_WIDTH}")
    figures.add_argument(
        "--no-notes", action="store_const", const=True, help="leave out the lines below it"
    )
    tables = parser.add_argument_group("for a table")
    tables.add_argument("--columns", metavar="A,B", help="only these, in this order")
    tables.add_argument(
        "--where",
        action="append",
        metavar="COLUMN=VALUE",
        help="only these rows; repeat a column to allow several values",
    )
    tables.add_argument("--sort", metavar="COLUMN[:desc]", help="the order of the rows")


def _values(pairs: list[str] | None, usage: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs or []:
        key, sign, value = pair.partition("=")
        if not sign:
            raise UserError(f"{usage}, such as corpus=udhr; not '{pair}'.")
        values.setdefault(key.strip(), []).append(value)
    return values


def _refuse(args: Namespace, flags: tuple[str, ...], kind: str) -> None:
    for flag in flags:
        if getattr(args, flag) is not None:
            raise UserError(f"{args.name} is a {kind}, which takes no --{flag.replace('_', '-')}.")


def _typeset(cells: grid.Grid, form: str, origin: str, remarks: list[str]) -> bytes:
    if form == "md":
        lines = [markdown.escape(line) for line in (*remarks, f"Source: {origin}")]
        return "\n".join([markdown.table(cells), *(f"{line}\n" for line in lines)]).encode()
    if latex.width(cells) > latex.LINE_CHARS:
        note("the table is wider than a page's text. Choose fewer columns, or scale it")
    below = "".join(f"\n{{\\footnotesize {latex.escape(line)}\\par}}\n" for line in remarks)
    return f"% {origin}. Needs \\usepackage{{booktabs}}.\n{latex.table(cells, below)}".encode()


def _table(source: Run, args: Namespace, form: str) -> bytes:
    _refuse(args, _FOR_FIGURES, "table")
    name = args.name.removesuffix(".csv")
    columns = [column.strip() for column in args.columns.split(",")] if args.columns else []
    chosen = Selection(_values(args.where, "--where takes COLUMN=VALUE"))
    cells = grid.of_table(source, name, chosen, columns, args.sort)
    errata = [f"Erratum: {erratum}" for erratum in notes_for(source)]
    for erratum in errata:
        note(erratum)
    return _typeset(cells, form, f"Token Almanac, run {source.id}, {name}.csv", errata)


def _figure(source: Run, args: Namespace, form: str) -> bytes:
    _refuse(args, _FOR_TABLES, "figure")
    if (width := _WIDTH if args.width is None else args.width) not in WIDTHS:
        raise UserError(f"--width takes {WIDTHS[0]} to {WIDTHS[-1]} pixels.")
    choices = {k: ",".join(v) for k, v in _values(args.choose, "--choose takes KEY=VALUE").items()}
    with figure.opened(source) as easel:
        drawn = easel.draw(args.name, choices, width, not args.no_notes)
        picture = easel.convert(drawn["svg"], form) if form in figure.FORMATS else None
    if not (picture or drawn["table"]):
        raise UserError(f"the figure {args.name} has no table. Export it as svg, pdf or png.")
    note(" ".join([f"for a caption: {drawn['title']}.", drawn["showing"], *drawn["key"]]))
    if made := [f"{control['key']} ({control['said'] or '–'})" for control in drawn["controls"]]:
        note(f"--choose takes {', '.join(made)}")
    for warning in drawn["warnings"]:
        note(warning)
    if picture:
        return picture
    assert drawn["table"]
    header, rows = drawn["table"]["header"], drawn["table"]["rows"]
    numeric = [
        at > 0 and all(re.match(r"[≈$+−-]*\d|[–✕]|$", row[at]) for row in rows)
        for at in range(len(header))
    ]
    remarks = [] if args.no_notes else [drawn["showing"], *drawn["warnings"], *drawn["key"]]
    origin = f"Token Almanac, run {source.id}, {args.name}"
    return _typeset(grid.Grid(header, rows, numeric), form, origin, list(filter(None, remarks)))


def _format(args: Namespace) -> str | None:
    ending = args.out.suffix[1:].lower() if args.out else ""
    if args.format and ending in FORMATS and ending != args.format:
        raise UserError(f"--format is {args.format}, but --out ends in .{ending}. Drop one.")
    if not args.format and args.out and ending not in FORMATS:
        raise UserError(f"{args.out} doesn't say which format you want. Give --format.")
    return args.format or ending or None


def _made(source: Run, args: Namespace) -> tuple[bytes, str]:
    """A figure and a table may have one name. The format then says which is meant."""
    form, is_table = _format(args), args.name.removesuffix(".csv") in source.tables
    if is_table and form not in figure.FORMATS:
        return _table(source, args, form or "md"), form or "md"
    figures = figure.topics(source)
    if args.name in figures:
        return _figure(source, args, form or "svg"), form or "svg"
    if is_table:
        raise UserError(
            f"{args.name} is a table, so its formats are md and tex. "
            f"`almanac export {args.run}` lists the figures."
        )
    known = [*figures, *([] if form in figure.FORMATS else source.tables)]
    raise UserError(f"the run has no figure or table '{args.name}'. {suggest(args.name, known)}")


def run(args: Namespace) -> int:
    source = open_run_or_card(args.run, args.reports)
    if not args.name:
        print_table(("figure", "about"), list(figure.topics(source).items()), "<<")
        print("\ntable", *source.tables, sep="\n")
        return 0
    data, form = _made(source, args)
    out = args.out
    if not out and form in figure.FORMATS and sys.stdout.isatty():
        out = Path(f"{args.name}-{source.id}.{form}")
        print(out)
    if out:
        with staged(out) as temporary:
            temporary.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
    return 0
