"""`almanac share`: write the vocabularies with which the pages count a reader's text."""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError, note
from token_almanac.report.browser import folder
from token_almanac.runs.run import UnreadableRun, every_folder_in
from token_almanac.runs.verify import note_skipped, open_by_name, open_verified


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        nargs="*",
        metavar="RUN",
        help="a folder, a digest prefix or `latest` (default: every run, in subfolders too)",
    )
    options.add_runs(parser)
    options.add_config(parser)


def run(args: Namespace) -> int:
    tokenizers = load_files(args.configfile).tokenizers
    named = [open_by_name(name, args.reports).folder for name in args.runs]
    failures, written = [], []
    for path in named or every_folder_in(args.reports):
        try:
            failures += folder.write(open_verified(path), tokenizers)
            written.append(path.resolve().parent / folder.NAME)
        except UnreadableRun as error:
            if named:
                raise
            note_skipped(path, error)
    if not written:
        raise UserError(f"no run in {args.reports} can be opened. `almanac run` makes one.")
    for failure in dict.fromkeys(failures):
        note(failure)
    print(*dict.fromkeys(written), sep="\n")
    return 1 if failures else 0
