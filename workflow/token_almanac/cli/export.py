"""`almanac export`: write one of a run's figures or tables for a paper."""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from token_almanac.cli import options
from token_almanac.cli.output import print_table
from token_almanac.core import outputs
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.report.export import figure, grid, latex, markdown
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

_FORMATS = (*figure.FORMATS, "md", "tex")
_WIDTHS = range(320, 4001)
_DEFAULT_WIDTH = 720
_TABLE_FLAGS = ("columns", "where", "sort")
_FIGURE_FLAGS = ("choose", "width", "no_notes")
# A cell of a figure's table that holds a number such as "≈$1.20", a sign for no value, or nothing.
_NUMERIC_CELL = re.compile(r"[≈$+−-]*\d|[–✕]|$")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")
    parser.add_argument("name", nargs="?", help="a figure or a table; omit it to list them all")
    parser.add_argument(
        "--format",
        choices=_FORMATS,
        help="default: the extension of --out, or else md for a table and svg for a figure",
    )
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="default: standard output")
    figures = parser.add_argument_group("for a figure")
    figures.add_argument(
        "--choose",
        action="append",
        metavar="KEY=VALUE",
        help="set one of its controls, as in the page's URL: lang=hi or corpus=udhr",
    )
    figures.add_argument("--width", type=int, metavar="PIXELS", help=f"default: {_DEFAULT_WIDTH}")
    figures.add_argument(
        "--no-notes", action="store_const", const=True, help="leave out the small print below it"
    )
    tables = parser.add_argument_group("for a table")
    tables.add_argument("--columns", metavar="A,B", help="only these columns, in this order")
    tables.add_argument(
        "--where",
        action="append",
        metavar="COLUMN=VALUE",
        help="only these rows; repeat a column to allow several values",
    )
    tables.add_argument("--sort", metavar="COLUMN[:desc]", help="sort the rows by this column")


def run(args: Namespace) -> int:
    source = open_run_or_card(args.run, args.reports)
    if not args.name:
        print_table(("figure", "about"), list(figure.topics(source).items()), "<<")
        print("\ntable", *source.tables, sep="\n")
        return 0

    named = [args.out] if args.out else []
    outputs.check(named, named=named)
    data, file_format = _export(source, args)
    if args.out:
        outputs.write({args.out: data}, named=named)
    elif file_format in figure.FORMATS and sys.stdout.isatty():  # a picture would garble it
        path = Path(f"{args.name}-{source.id}.{file_format}")
        outputs.write({path: data})
        print(path)
    else:
        sys.stdout.buffer.write(data)
    return 0


def _export(source: Run, args: Namespace) -> tuple[bytes, str]:
    """Return the file and its format. If a figure and a table share a name, the format decides."""
    requested = _requested_format(args)
    wants_picture = requested in figure.FORMATS
    is_table = args.name.removesuffix(".csv") in source.tables
    if is_table and not wants_picture:
        return _export_table(source, args, requested or "md"), requested or "md"
    figures = figure.topics(source)
    if args.name in figures:
        return _export_figure(source, args, requested or "svg"), requested or "svg"
    if is_table:
        raise UserError(
            f"{args.name} is a table, so its formats are md and tex. "
            f"`almanac export {args.run}` lists the figures."
        )
    known = [*figures, *([] if wants_picture else source.tables)]
    raise UserError(f"the run has no figure or table '{args.name}'. {suggest(args.name, known)}")


def _requested_format(args: Namespace) -> str | None:
    extension = args.out.suffix[1:].lower() if args.out else ""
    if args.format and extension in _FORMATS and extension != args.format:
        raise UserError(f"--format is {args.format}, but --out ends in .{extension}. Drop one.")
    if not args.format and args.out and extension not in _FORMATS:
        raise UserError(f"{args.out} doesn't say which format you want. Give --format.")
    return args.format or extension or None


def _export_table(source: Run, args: Namespace, file_format: str) -> bytes:
    _refuse_flags(args, _FIGURE_FLAGS, "table")
    name = args.name.removesuffix(".csv")
    columns = [column.strip() for column in args.columns.split(",")] if args.columns else []
    selection = Selection(_parse_pairs(args.where, "--where takes COLUMN=VALUE"))
    cells = grid.of_table(source, name, selection, columns, args.sort)
    remarks = [f"Erratum: {erratum}" for erratum in notes_for(source)]
    if added := [column for column in cells.header if column not in source.stored_columns(name)]:
        remarks.append(
            f"Not in the published file: {', '.join(added)}. The values were derived from the "
            "run, and are empty where it didn't measure them."
        )
    for remark in remarks:
        note(remark)
    return _typeset(cells, file_format, f"Token Almanac, run {source.id}, {name}.csv", remarks)


def _export_figure(source: Run, args: Namespace, file_format: str) -> bytes:
    _refuse_flags(args, _TABLE_FLAGS, "figure")
    width = _DEFAULT_WIDTH if args.width is None else args.width
    if width not in _WIDTHS:
        raise UserError(f"--width takes {_WIDTHS[0]} to {_WIDTHS[-1]} pixels.")
    pairs = _parse_pairs(args.choose, "--choose takes KEY=VALUE")
    choices = {key: ",".join(values) for key, values in pairs.items()}

    with figure.open_page(source) as page:
        rendered = page.render(args.name, choices, width, not args.no_notes)
        if file_format in figure.FORMATS:
            _note_caption(rendered)
            return page.convert(rendered["svg"], file_format)

    if not rendered["table"]:
        raise UserError(f"the figure {args.name} has no table. Export it as svg, pdf or png.")
    _note_caption(rendered)
    header, rows = rendered["table"]["header"], rendered["table"]["rows"]
    numeric = [
        column > 0 and all(_NUMERIC_CELL.match(row[column]) for row in rows)
        for column in range(len(header))
    ]
    small_print = [rendered["showing"], *rendered["warnings"], *rendered["key"]]
    remarks = [] if args.no_notes else list(filter(None, small_print))
    origin = f"Token Almanac, run {source.id}, {args.name}"
    return _typeset(grid.Grid(header, rows, numeric), file_format, origin, remarks)


def _note_caption(rendered: figure.RenderedFigure) -> None:
    """Print the figure's title, controls and warnings to standard error."""
    note(" ".join([f"for a caption: {rendered['title']}.", rendered["showing"], *rendered["key"]]))
    controls = [f"{control['key']} ({control['said'] or '–'})" for control in rendered["controls"]]
    if controls:
        note(f"--choose takes {', '.join(controls)}")
    for warning in rendered["warnings"]:
        note(warning)


def _typeset(cells: grid.Grid, file_format: str, origin: str, remarks: list[str]) -> bytes:
    """Write a table as Markdown or LaTeX, with its source and the remarks below it."""
    if file_format == "md":
        lines = [markdown.escape(line) for line in (*remarks, f"Source: {origin}")]
        return "\n".join([markdown.table(cells), *(f"{line}\n" for line in lines)]).encode()
    if latex.width(cells) > latex.LINE_CHARS:
        note("the table is wider than a page's text. Choose fewer columns, or scale it")
    below = "".join(f"\n{{\\footnotesize {latex.escape(line)}\\par}}\n" for line in remarks)
    return f"% {origin}. Needs \\usepackage{{booktabs}}.\n{latex.table(cells, below)}".encode()


def _parse_pairs(arguments: list[str] | None, usage: str) -> dict[str, list[str]]:
    """Group KEY=VALUE arguments: ["a=1", "a=2"] becomes {"a": ["1", "2"]}."""
    values: dict[str, list[str]] = {}
    for argument in arguments or []:
        key, equals, value = argument.partition("=")
        if not equals:
            raise UserError(f"{usage}, such as corpus=udhr; not '{argument}'.")
        values.setdefault(key.strip(), []).append(value)
    return values


def _refuse_flags(args: Namespace, flags: tuple[str, ...], kind: str) -> None:
    for flag in flags:
        if getattr(args, flag) is not None:
            raise UserError(f"{args.name} is a {kind}, which takes no --{flag.replace('_', '-')}.")
