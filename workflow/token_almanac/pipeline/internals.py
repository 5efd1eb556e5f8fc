"""Everything that we use of Snakemake beyond its documented interface.

tests/test_internals.py tries each, and pyproject.toml admits only versions that have passed it.
"""

import logging
from collections.abc import Collection
from graphlib import TopologicalSorter
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger

_INTERRUPTED = "Terminating processes on user request"


class Internals:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.configfiles = [str(path) for path in workflow.overwrite_configfiles]
        # Set when another workflow uses this one as a `module` with a `prefix`.
        self.prefix = str(workflow.modifier.path_modifier.replace_prefix(""))
        self.is_module = workflow.modifier.parent_modifier is not None
        self.hides_rules = "rules" in map(str, workflow.output_settings.quiet or ())

    @property
    def is_dry_run(self) -> bool:
        """Whether this is a dry run. Snakemake doesn't know yet while it reads the Snakefile."""
        return bool(self._workflow.dryrun)

    @property
    def is_running_jobs(self) -> bool:
        """Whether the job graph is complete, and its jobs are really being run."""
        return self._workflow.scheduler is not None and not self.is_dry_run

    def is_wanted(self, rule: str) -> bool:
        """Return whether the targets need a rule, even if its outputs are up to date."""
        return any(job.rule.name == rule for job in self._workflow.dag.jobs)

    def jobs_behind(self, files: Collection[str]) -> list[tuple[list[Any], list[str], list[str]]]:
        """List the params, inputs and outputs of every job that the files depend on.

        Each job comes after those that make its inputs. The params are evaluated anew, because
        Snakemake's own copy may be from before the inputs were fetched.
        """
        dag = self._workflow.dag
        pending = [job for job in dag.jobs if any(path in files for path in job.output)]
        upstream: dict[Any, list[Any]] = {}
        while pending:
            if (job := pending.pop()) not in upstream:
                upstream[job] = list(dag.dependencies[job])
                pending += upstream[job]
        jobs = []
        for job in TopologicalSorter(upstream).static_order():
            params, _ = job.rule.expand_params(job.wildcards_dict, job.input, job.output, job)
            jobs.append((list(params), [*map(str, job.input)], [*map(str, job.output)]))
        return jobs

    def lift_rate_limit(self) -> None:
        """Turn off the limit on job submissions in a local run. It is meant for a cluster's queue.

        Locally it makes Snakemake poll every waiting job's inputs, once a second for each job
        that has finished.
        """
        if self._workflow.local_exec and self._workflow.scheduler.job_rate_limiter:
            self._workflow.scheduler.job_rate_limiter = None

    @staticmethod
    def listen(listener: logging.Filter) -> None:
        """Pass every record of Snakemake's log through a filter, which may also hide it."""
        logger.addFilter(listener)

    @staticmethod
    def event(record: logging.LogRecord) -> tuple[str, Any]:
        """Classify a log record as an event and its detail. The event is "" if we don't use it."""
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
