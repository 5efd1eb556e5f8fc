"""The meeting point with Snakemake: making the plan, running a job, and reporting a failure."""

import importlib
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from token_almanac.errors import UserError, describe
from token_almanac.files import staged

if TYPE_CHECKING:
    from token_almanac.pipeline.plan import Plan

FETCHED = "data/prepared/fetched"
# Snakemake buries a job's message under its own, so the job leaves it here to be said last.
FAILURE = Path("data/prepared/logs/failure.txt")


def make_plan(settings: Mapping[str, Any], configfiles: list[str]) -> "Plan":
    """The plan, or else one line and exit status 2."""
    from token_almanac.config.load import load, read_settings
    from token_almanac.pipeline.plan import Plan

    try:
        for path in configfiles:
            read_settings(Path(path))  # Snakemake lets a repeated key pass
        return Plan(load(settings))
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr, flush=True)
        os._exit(2)  # Snakemake would show any exception as a traceback; it holds no lock yet


def forget_failure() -> None:
    FAILURE.unlink(missing_ok=True)


def repeat_failure() -> None:
    if FAILURE.exists():
        print(FAILURE.read_text("utf-8"), file=sys.stderr)
        sys.exit(2)


def run_job(order: str, output: str | None, log: str) -> int:
    """Run one step. Its folder appears whole or not at all."""
    job = json.loads(order)
    step = importlib.import_module(f"token_almanac.steps.{job['step']}")
    try:
        if output is None:
            step.run(job["spec"], None)
        else:
            with staged(Path(output)) as folder:
                folder.mkdir()
                step.run(job["spec"], folder)
        Path(log).write_text("done\n")
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr)
        for path in (Path(log), FAILURE):
            with suppress(OSError):  # the disk may be full
                path.write_text(describe(error), "utf-8")
        return 2
    return 0
