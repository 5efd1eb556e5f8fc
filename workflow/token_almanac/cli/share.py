"""almanac share"""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError, note
from token_almanac.report.browser import folder
from token_almanac.runs.run import every_folder_in, find
from token_almanac.runs.verify import open_verified


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        nargs="*",
        metavar="RUN",
        help="a folder, a digest prefix or `latest` (default: all, nested ones too)",
    )
    options.add_runs(parser)
    options.add_config(parser)


def run(args: Namespace) -> int:
    tokenizers = load_files(args.configfile).tokenizers
    found = [find(name, args.reports) for name in args.runs] or every_folder_in(args.reports)
    if not found:
        raise UserError(f"no run in {args.reports}. `almanac run` makes one.")
    faults = [fault for path in found for fault in folder.write(open_verified(path), tokenizers)]
    for fault in dict.fromkeys(faults):
        note(fault)
    print(*dict.fromkeys(path.resolve().parent / folder.NAME for path in found), sep="\n")
    return 1 if faults else 0
