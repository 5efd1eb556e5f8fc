"""What the person at the terminal sees: a line for each stage, and a failure said last."""

import logging
import os
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from snakemake.shell import shell

from token_almanac.pipeline import paths
from token_almanac.pipeline.internals import Internals

# By the start of a rule's name. Any other rule makes a study's tables.
_STAGES = {
    "fetch": "Fetching the inputs",
    "prepare": "Preparing the texts",
    "train": "Training the toy tokenizers",
    "count": "Counting tokens",
    "ask": "Asking the providers",
    **dict.fromkeys(("publish", "all", "default"), "Publishing the run"),
}
_TABLES = "Making the tables"


def _stage(rule: str) -> str:
    return _STAGES.get(rule.partition("_")[0], _TABLES)


class Console(logging.Filter):
    """With `--quiet rules`, as `make` has it, the stages stand in for Snakemake's remarks."""

    def __init__(self, snakemake: Internals) -> None:
        super().__init__()
        self._snakemake = snakemake
        self._failure = Path(snakemake.prefix, paths.FAILURE)
        self._waiting: Counter[str] = Counter()
        self._said: set[str] = set()
        self._started = self._interrupted = False
        if not snakemake.is_module:  # a module leaves the terminal to its host
            snakemake.listen(self)
            # A job that is still starting would answer Ctrl-C with a traceback. So it ignores
            # it until it has started, and `_stop` ends it.
            shell.prefix("set -euo pipefail; trap '' INT; ")

    def _say(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            print(line, file=sys.stderr, flush=True)

    def _stop(self) -> None:
        self._interrupted = True
        self._say("almanac: interrupted. Run it again to go on from here.")
        for job in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                job.terminate()

    def _name_the_page(self) -> None:
        if self._snakemake.hides_rules:
            self._say("Everything is up to date")
        if self._snakemake.is_wanted("publish"):
            print(os.fsdecode(Path(paths.PUBLISHED).read_bytes()), flush=True)

    def filter(self, record: logging.LogRecord) -> bool:
        event, about = self._snakemake.event(record)
        if event == "interrupted":
            self._stop()
        if self._interrupted:
            return False
        if self._snakemake.is_dry_run:
            return True
        if event == "nothing to do":
            self._name_the_page()
        if not self._snakemake.hides_rules:
            return True
        if event == "jobs by rule":
            for rule, jobs in about.items():
                self._waiting[_stage(rule)] += jobs
        elif event == "job of rule":
            stage = _stage(about)
            self._waiting[stage] -= 1
            # A few tables need no counts, and are made while those are under way.
            if stage != _TABLES or not self._waiting[_STAGES["count"]]:
                self._say(stage)
        return record.levelno > logging.INFO and not (self._started and self._failure.exists())

    def start(self) -> None:
        self._failure.unlink(missing_ok=True)
        self._started = True

    def fail(self) -> None:
        """Snakemake buries a job's message under its own, so the job leaves it to be said last."""
        if self._interrupted:
            sys.exit(130)
        if self._failure.exists():
            message = self._failure.read_text("utf-8")
            self._failure.unlink()
            print(message, file=sys.stderr)
            sys.exit(2)
