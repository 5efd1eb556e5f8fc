"""`almanac cite`: print a run's citation."""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.core.errors import note
from token_almanac.core.files import read_text
from token_almanac.report.card.folder import open_run_or_card
from token_almanac.runs import citation
from token_almanac.runs.errata import notes_for


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")
    parser.add_argument(
        "--format", choices=("bibtex", "cff", "text"), default="bibtex", help="default: bibtex"
    )


def run(args: Namespace) -> int:
    cited = open_run_or_card(args.run, args.reports)
    for erratum in notes_for(cited):
        note(f"erratum: {erratum}")
    if args.format == "text":
        print(citation.plain(cited.folder))
    else:
        file = citation.CFF if args.format == "cff" else citation.BIBTEX
        print(read_text(cited.folder / file), end="")
    return 0
