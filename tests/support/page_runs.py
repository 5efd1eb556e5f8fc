"""The runs that the page's tests render, and their tables as plain text."""

import csv

from support.project import CLONE
from token_almanac import open_run

RELEASED = open_run(CLONE / "reports/2026-12-25-d9c71155be92")
PRICED = open_run(CLONE / "reports/2026-12-26-49929a5c1019")
SMALL = open_run(CLONE / "tests/data/runs/2026-12-25-9a8d5495b100")


def table(run, name, /, **wanted):
    with run.path(name).open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def count(language, tokenizer="o200k_base", corpus="udhr", run=RELEASED):
    (row,) = table(run, "languages", corpus=corpus, language=language, tokenizer=tokenizer)
    return row


def premium(*cell, **more):
    return f"{float(count(*cell, **more)['premium']):.2f}×"
