"""`almanac render`: render a run's page again, and update the other pages and the index."""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.report import site
from token_almanac.runs.verify import open_by_name


def add_arguments(parser: ArgumentParser) -> None:
    options.add_runs(parser, "run")


def run(args: Namespace) -> int:
    opened = open_by_name(args.run, args.reports)
    print(site.write_page(opened), flush=True)  # the other pages can take much longer
    site.refresh(opened.folder.resolve().parent)
    return 0
