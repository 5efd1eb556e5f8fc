"""almanac verify"""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.core.errors import note, printable
from token_almanac.runs import errata
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run, find
from token_almanac.runs.verify import problems


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")


def run(args: Namespace) -> int:
    folder = find(args.run, args.reports)
    if found := problems(folder):
        print("\n".join(map(printable, found)))
        return 1
    verified = Run(folder)
    for erratum in notes_for(verified):
        note(f"erratum: {erratum}")
    for label, fields in errata.read(verified).items():
        note(f"corrected since: the {' and '.join(fields)} of {label}; see {errata.FILE}")
    tables = len(verified.tables)
    print(f"{verified.id} has its config and {tables} tables intact: digest {verified.digest}")
    return 0
