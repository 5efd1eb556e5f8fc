"""What the user sees at the terminal: a line for each stage, and any failure as the last line."""

import errno
import logging
import os
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from snakemake.shell import shell

from token_almanac.core.errors import describe
from token_almanac.core.startup import ignore_write_errors
from token_almanac.pipeline import paths
from token_almanac.pipeline.internals import Internals

# Each stage's line, by the first word of a rule's name. Any other rule makes a study's tables.
_STAGES = {
    "fetch": "Fetching the inputs",
    "prepare": "Preparing the texts",
    "train": "Training the toy tokenizers",
    "count": "Counting tokens",
    "ask": "Asking the providers",
    **dict.fromkeys(("publish", "all", "default"), "Publishing the run"),
}
_TABLES_STAGE = "Making the tables"
_FULL_DISK = (errno.ENOSPC, errno.EDQUOT)


class Console(logging.Filter):
    """Filters Snakemake's log. Under `--quiet rules`, it prints the stages in the log's place."""

    def __init__(self, snakemake: Internals) -> None:
        super().__init__()
        self._snakemake = snakemake
        self._failure_file = Path(snakemake.prefix, paths.FAILURE)
        self._jobs_left: Counter[str] = Counter()  # those not yet started, by stage
        self._printed: set[str] = set()
        self._started = False
        self._interrupted = False
        self._disk_is_full = False
        if not snakemake.is_module:  # a module leaves the terminal to its host workflow
            snakemake.listen(self)
            ignore_write_errors(sys.stdout)
            ignore_write_errors(sys.stderr)
            logging.raiseExceptions = False  # no traceback if Snakemake's log file can't be written
            # A job that is still starting would answer Ctrl-C with a traceback. So it ignores the
            # signal until it has started, and `_stop_jobs` ends it.
            shell.prefix("set -euo pipefail; trap '' INT; ")

    def start(self) -> None:
        """Forget the last run's failure. The Snakefile calls this in `onstart`."""
        self._failure_file.unlink(missing_ok=True)
        self._started = True

    def fail(self) -> None:
        """Repeat the failed job's message, which Snakemake's own would bury, and exit.

        The Snakefile calls this in `onerror`.
        """
        if self._interrupted:
            sys.exit(130)
        if self._failure_file.exists():
            message = self._failure_file.read_text("utf-8")
            self._failure_file.unlink()
            if message:  # on a full disk the file stays empty
                print(message, file=sys.stderr)
            sys.exit(2)
        if self._disk_is_full:
            sys.exit(2)

    def filter(self, record: logging.LogRecord) -> bool:
        """React to a record of Snakemake's log, and return whether Snakemake should show it."""
        event, detail = self._snakemake.event(record)
        if event == "interrupted":
            self._stop_jobs()
        if record.levelno > logging.INFO:
            self._notice_full_disk(str(record.msg))
        if self._interrupted or self._disk_is_full:
            return False
        if self._snakemake.is_dry_run:
            return True
        if event == "nothing to do":
            self._print_existing_page()
        if not self._snakemake.hides_rules:
            return True
        if event == "jobs by rule":
            for rule, jobs in detail.items():
                self._jobs_left[_stage_of(rule)] += jobs
        elif event == "job of rule":
            self._print_stage(_stage_of(detail))
        has_failed = self._started and self._failure_file.exists()
        return record.levelno > logging.INFO and not has_failed

    def _print_once(self, line: str) -> None:
        if line not in self._printed:
            self._printed.add(line)
            print(line, file=sys.stderr, flush=True)

    def _notice_full_disk(self, message: str) -> None:
        """Print one line for a full disk. Snakemake has a traceback for each write that fails."""
        for code in _FULL_DISK:
            if os.strerror(code) in message:
                self._disk_is_full = True
                self._print_once(describe(OSError(code, os.strerror(code), os.getcwd())))

    def _print_stage(self, stage: str) -> None:
        self._jobs_left[stage] -= 1
        # A few tables need no counts, and are made while counting is still under way.
        if stage != _TABLES_STAGE or not self._jobs_left[_STAGES["count"]]:
            self._print_once(stage)

    def _print_existing_page(self) -> None:
        if self._snakemake.hides_rules:
            self._print_once("Everything is up to date")
        if self._snakemake.is_wanted("publish"):
            print(os.fsdecode(Path(paths.PUBLISHED).read_bytes()), flush=True)

    def _stop_jobs(self) -> None:
        self._interrupted = True
        self._print_once("almanac: interrupted. Run it again to go on from here.")
        for job in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                job.terminate()


def _stage_of(rule: str) -> str:
    return _STAGES.get(rule.partition("_")[0], _TABLES_STAGE)
