"""Trace the worked examples."""

from pathlib import Path

from token_almanac.steps.spec import Spec
from token_almanac.studies import examples
from token_almanac.tables import csv_file


def run(spec: Spec, out: Path) -> None:
    csv_file.write_all(out, examples.tabulate())
