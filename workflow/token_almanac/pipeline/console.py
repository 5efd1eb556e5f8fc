"""What the person at the terminal sees: a line for each stage, and a failure said last."""

import logging
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.shell import shell

from token_almanac.jobs import layout
from token_almanac.pipeline.rules import Almanac

# By the start of a rule's name. Any other rule makes a study's tables.
_STAGES = {
    "fetch": "Fetching the inputs",
    "prepare": "Preparing the texts",
    "train": "Training the toy tokenizers",
    "count": "Counting tokens",
    "ask": "Asking the providers",
    "publish": "Publishing the run",
}
_TABLES = "Making the tables"
_INTERRUPTED = "Terminating processes on user request"


def _stage(rule: str) -> str:
    return _STAGES.get(rule.partition("_")[0], _TABLES)


class Console(logging.Filter):
    """With `--quiet rules`, as `make` has it, the stages stand in for Snakemake's remarks."""

    def __init__(self, workflow: Any, almanac: Almanac, logger: logging.Logger) -> None:
        super().__init__()
        quiet = workflow.output_settings.quiet or ()
        self._quiet = "rules" in map(str, quiet)
        self._failure = Path(almanac.root, layout.FAILURE)
        self._almanac = almanac
        self._workflow = workflow
        self._waiting: Counter[str] = Counter()
        self._said: set[str] = set()
        self._started = self._interrupted = False
        if workflow.modifier.parent_modifier is None:  # a module leaves the terminal to its host
            logger.addFilter(self)
            # A job that is still starting would answer Ctrl-C with a traceback. So jobs ignore
            # it, and `_stop` ends them.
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
        if self._quiet:
            self._say("Everything is up to date")
        if page := self._almanac.page():
            print(page, flush=True)

    def filter(self, record: logging.LogRecord) -> bool:
        if str(record.msg).startswith(_INTERRUPTED):
            self._stop()
        if self._interrupted:
            return False
        if self._workflow.dryrun:  # which is not known while the Snakefile is read
            return True
        if record.msg == NOTHING_TO_BE_DONE_MSG:
            self._name_the_page()
        if not self._quiet:
            return True
        details = vars(record)
        if "stats" in details:
            for rule, jobs in details["stats"].items():
                self._waiting[_stage(rule)] += jobs
        elif str(details.get("event")) == "job_info":
            self._waiting[stage := _stage(details["rule_name"])] -= 1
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
