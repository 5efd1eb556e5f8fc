"""Run the workflow for a card. All cards share one work folder, so the others' counts are kept."""

import contextlib
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from token_almanac.bundle import ROOT
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import remove, write_text
from token_almanac.download import cache
from token_almanac.download.lock import LOCK


def work_folder() -> Path:
    return (cache.root() / "card").absolute()


@contextlib.contextmanager
def turn(pins: Path | None) -> Iterator[None]:
    """Holds the work folder, and makes it the working directory.

    Without `pins`, a repository on the Hub is measured as it is now.
    """
    work = work_folder()
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "turn.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        note("waiting for another card to finish")
        lock.acquire()
    try:
        remove(work / LOCK)
        if pins:
            shutil.copyfile(pins, work / LOCK)
        with contextlib.chdir(work):
            yield
    finally:
        lock.release()


def publish(settings: Mapping[str, Any], cores: int) -> Path | int:
    """In one's turn: the run's folder, or else the exit status of the workflow, which has said
    why it failed."""
    work = Path.cwd()
    write_text(work / "card.yaml", yaml.safe_dump(dict(settings), sort_keys=False))
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    command += [
        "--configfile",
        "card.yaml",
        "--cores",
        str(cores),
        "--workflow-profile",
        "none",
    ]
    # Our lock stands for Snakemake's, which would outlive a killed run.
    command += ["--nolock", "--rerun-incomplete", "--scheduler", "greedy", "--quiet", "rules"]
    done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, encoding="utf-8")
    if not (done.returncode or done.stdout):
        raise UserError(f"the workflow ended without a run. Try again, or delete {work}.")
    return done.returncode or Path(done.stdout.splitlines()[-1]).parent
