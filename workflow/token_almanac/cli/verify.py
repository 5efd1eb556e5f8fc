"""`almanac verify`: check a run's files against its manifest."""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.core.errors import note, printable
from token_almanac.runs import about, citation, errata
from token_almanac.runs.run import Run, find
from token_almanac.runs.verify import problems


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")


def run(args: Namespace) -> int:
    # Here `latest` is the newest folder even if it is damaged, since damage is what we look for.
    folder = find(args.run, args.reports)
    if found := problems(folder):
        print("\n".join(map(printable, found)))
        return 1

    verified = Run(folder)
    # These files are outside the digest, but the page needs them. Reading a faulty one raises.
    about.read(verified)
    citation.plain(folder)
    for erratum in errata.notes_for(verified):
        note(f"erratum: {erratum}")
    for label, fields in errata.read_corrections(verified).items():
        note(f"corrected since: the {' and '.join(fields)} of {label}; see {errata.CORRECTIONS}")
    tables = len(verified.tables)
    print(f"{verified.id} has its config and {tables} tables intact: digest {verified.digest}")
    return 0
