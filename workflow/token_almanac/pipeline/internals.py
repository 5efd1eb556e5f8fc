"""All that we use of Snakemake beyond its documented interface. tests/test_internals.py tries each.

pyproject.toml admits only the versions on which that test has passed.
"""

import logging
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger

_INTERRUPTED = "Terminating processes on user request"


class Internals:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.configfiles = [str(path) for path in workflow.overwrite_configfiles]
        self.prefix = str(workflow.modifier.path_modifier.replace_prefix(""))  # a module's
        self.is_module = workflow.modifier.parent_modifier is not None
        self.hides_rules = "rules" in map(str, workflow.output_settings.quiet or ())

    @property
    def is_dry_run(self) -> bool:
        """Not known while the Snakefile is read."""
        return bool(self._workflow.dryrun)

    def is_wanted(self, rule: str) -> bool:
        return any(job.rule.name == rule for job in self._workflow.dag.jobs)

    def lift_rate_limit(self) -> None:
        """It is meant for a cluster's queue.

        Here it would poll every waiting job's inputs, once a second for each job that has finished.
        """
        if self._workflow.local_exec and self._workflow.scheduler.job_rate_limiter:
            self._workflow.scheduler.job_rate_limiter = None

    @staticmethod
    def listen(listener: logging.Filter) -> None:
        logger.addFilter(listener)

    @staticmethod
    def event(record: logging.LogRecord) -> tuple[str, Any]:
        """What a line of Snakemake's log tells of, if we go by it."""
        details = vars(record)
        if str(record.msg).startswith(_INTERRUPTED):
            return "interrupted", None
        if record.msg == NOTHING_TO_BE_DONE_MSG:
            return "nothing to do", None
        if "stats" in details:
            return "jobs by rule", details["stats"]
        if str(details.get("event")) == "job_info":
            return "job of rule", details["rule_name"]
        return "", None
