"""`almanac export`: write a run's figures or tables for a paper."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from token_almanac.cli import options
from token_almanac.cli.output import print_table
from token_almanac.core import outputs
from token_almanac.core.errors import UserError, note, printable, suggest
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.report.export import every_figure, figure, files, grid
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

_WIDTHS = range(320, 4001)
_TABLE_FLAGS = ("columns", "where", "sort")
_FIGURE_FLAGS = ("choose", "width", "no_notes")
# What each kind of control takes, for --choices.
_TAKES = {
    "menu": "one of",
    "toggle": "one of",
    "several": "any of these, with commas between them",
    "models": "any of these, with commas between them",
    "languages": "names or tags of languages, with commas between them, such as hi,Thai",
    "amount": "a number",
    "slider": "a whole number from 0 to {max}",
    "search": "text to search for",
}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")
    parser.add_argument("name", nargs="?", help="a figure or a table; omit it to list them all")
    parser.add_argument(
        "--all", action="store_true", help="write every figure and its caption into --out FOLDER"
    )
    parser.add_argument(
        "--format",
        choices=files.FORMATS,
        help="default: the extension of --out, or else md for a table and svg for a figure",
    )
    parser.add_argument("-o", "--out", type=Path, metavar="PATH", help="default: standard output")
    figures = parser.add_argument_group("for a figure")
    figures.add_argument(
        "--choices", action="store_true", help="list the keys and values that --choose takes"
    )
    figures.add_argument(
        "--choose",
        action="append",
        metavar="KEY=VALUE",
        help="set one of its controls, as in the page's URL: lang=hi or corpus=udhr",
    )
    figures.add_argument(
        "--width", type=int, metavar="PIXELS", help=f"default: {figure.DEFAULT_WIDTH}"
    )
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
    if args.all:
        _export_all(source, args)
    elif not args.name:
        _list_names(source, args)
    elif args.choices:
        _list_choices(source, args)
    else:
        _export_one(source, args)
    return 0


def _list_names(source: Run, args: Namespace) -> None:
    if any(getattr(args, flag) for flag in ("out", "choices", *_FIGURE_FLAGS, *_TABLE_FLAGS)):
        raise UserError(f"name a figure or a table. `almanac export {args.run}` lists them.")
    print_table(("figure", "about"), list(figure.topics(source).items()), "<<")
    print("\ntable", *source.tables, sep="\n")
    note(f"`almanac export {args.run} FIGURE --choices` lists a figure's choices")


def _list_choices(source: Run, args: Namespace) -> None:
    """Print a figure's choices. Some depend on others, so --choose applies."""
    if args.name not in (known := figure.topics(source)):
        raise UserError(f"the run has no figure '{args.name}'. {suggest(args.name, known)}")
    with figure.open_page(source) as page:
        rendered = page.render(args.name, _choices(args), picture=False)
    print(f"{args.name}: {known[args.name]}\nformats: {', '.join(files.formats_of(rendered))}")
    for control in rendered["controls"]:
        takes = _TAKES[control["kind"]].format(max=control.get("max"))
        print(f"\n--choose {printable(control['key'])}={printable(control['value'])}")
        print(printable(f"  {control['label']}. Takes {takes}"))
        width = max((len(option[0]) for option in control["options"]), default=0)
        for value, label, *_ in control["options"]:
            print(printable(f"    {value:{width}}  {label if label != value else ''}".rstrip()))


def _export_all(source: Run, args: Namespace) -> None:
    if args.name or args.choices:
        raise UserError("--all writes every figure. Drop it, or else the name and --choices.")
    if not args.out or args.out.is_file():
        raise UserError("--all writes many files. Give a folder for them with --out.")
    for flag in _TABLE_FLAGS:
        if getattr(args, flag) is not None:
            raise UserError(f"--all writes figures, which take no --{flag}.")
    written = every_figure.write(
        source,
        args.out,
        args.format or "svg",
        _choices(args),
        _width(args),
        notes=not args.no_notes,
    )
    print(*written, sep="\n")


def _export_one(source: Run, args: Namespace) -> None:
    named = [args.out] if args.out else []
    outputs.check(named, named=named)
    data, file_format = _export(source, args)
    if args.out:
        outputs.write({args.out: data}, named=named)
    elif file_format in figure.PICTURE_FORMATS and sys.stdout.isatty():  # it would be garbled
        path = Path(f"{args.name}-{source.id}.{file_format}")
        outputs.write({path: data})
        print(path)
    else:
        sys.stdout.buffer.write(data)


def _export(source: Run, args: Namespace) -> tuple[bytes, str]:
    """Return the file and its format. If a figure and a table share a name, the format decides."""
    requested = _requested_format(args)
    suits_a_table = requested in (None, *files.TABLE_FORMATS)
    table = args.name.removesuffix(".csv")
    is_table = table in source.tables
    if is_table and suits_a_table:
        return _export_table(source, args, requested or "md"), requested or "md"
    figures = figure.topics(source)
    if args.name in figures:
        return _export_figure(source, args, requested or "svg"), requested or "svg"
    if is_table:
        raise UserError(
            f"{args.name} is a table, so its formats are md and tex. Its CSV is "
            f"{source.path(table)}, and `almanac export {args.run}` lists the figures."
        )
    known = [*figures, *(source.tables if suits_a_table else [])]
    raise UserError(f"the run has no figure or table '{args.name}'. {suggest(args.name, known)}")


def _requested_format(args: Namespace) -> str | None:
    extension = args.out.suffix[1:].lower() if args.out else ""
    if args.format and extension in files.FORMATS and extension != args.format:
        raise UserError(f"--format is {args.format}, but --out ends in .{extension}. Drop one.")
    if not args.format and args.out and extension not in files.FORMATS:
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
    origin = f"Token Almanac, run {source.id}, {name}.csv"
    return files.table_file(cells, file_format, origin=origin, remarks=remarks)


def _export_figure(source: Run, args: Namespace, file_format: str) -> bytes:
    _refuse_flags(args, _TABLE_FLAGS, "figure")
    choices, width, notes = _choices(args), _width(args), not args.no_notes
    with figure.open_page(source) as page:
        is_picture = file_format in figure.PICTURE_FORMATS
        rendered = page.render(args.name, choices, width, notes=notes, picture=is_picture)
        figure.check(rendered, choices)
        if file_format not in (formats := files.formats_of(rendered)):
            raise UserError(
                f"{args.name} can't be {file_format}. Choose one of {', '.join(formats)}."
            )
        data = files.figure_file(page, rendered, file_format, notes=notes)

    note(f"for a caption: {files.caption(rendered, source.id, file_format)}")
    if rendered["leftOut"] and "models" not in choices:
        note(figure.left_out_note(rendered["leftOut"]))
    return data


def _choices(args: Namespace) -> dict[str, str]:
    pairs = _parse_pairs(args.choose, "--choose takes KEY=VALUE")
    return {key: ",".join(values) for key, values in pairs.items()}


def _width(args: Namespace) -> int:
    width: int = figure.DEFAULT_WIDTH if args.width is None else args.width
    if width not in _WIDTHS:
        raise UserError(f"--width takes {_WIDTHS[0]} to {_WIDTHS[-1]} pixels.")
    return width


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
