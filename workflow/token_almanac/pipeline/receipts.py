"""Check, by content, that the tables follow from the current inputs, config and code.

Snakemake ties a result to its inputs by modification times, which `cp -r` resets, and it trusts a
result that was edited by hand. So the runner writes a receipt for each job, with the SHA-256 of
its params, of what it read and of what it wrote. Publishing compares each receipt with the files
as they are now, and with the job that the current config would run.

Receipts never decide what runs. Stale results are deleted, and Snakemake then builds them again.
"""

import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from token_almanac.core.errors import UserError
from token_almanac.core.files import remove, write_text
from token_almanac.pipeline import paths

RERUN_MARKER = Path(".snakemake/almanac.marker")  # an input that has no content; see rules.py
_BLOCK_BYTES = 1 << 20
# These params only steer Snakemake, and say nothing about a job's result.
_STEERING_PARAMS = {"missing", "root"}


class FilePart(NamedTuple):
    """A file, a folder, or the bytes of a file from `start` up to `stop`."""

    path: str
    start: int = 0
    stop: int | None = None


@dataclass(frozen=True)
class PlannedJob:
    """A job as the current config and code define it."""

    inputs: list[str]
    outputs: list[str]
    params: str | None  # their digest, or None for a shell rule, which writes no receipt


@dataclass(frozen=True)
class Receipt:
    """What a finished job was given, what it read, and what it wrote."""

    params: str
    inputs: list[str]
    read: list[tuple[FilePart, str]]
    wrote: dict[str, str]


def plan(
    params: Iterable[Mapping[str, Any]], inputs: Iterable[str], outputs: Iterable[str]
) -> PlannedJob:
    """Describe a job. The runner and the Snakefile both call this, so that the two can agree."""
    kept = [param for param in params if not param.keys() & _STEERING_PARAMS]
    return PlannedJob(
        inputs=sorted({str(path) for path in inputs if Path(path).name != RERUN_MARKER.name}),
        outputs=[str(path) for path in outputs],
        params=hashlib.sha256(json.dumps(kept).encode()).hexdigest() if kept else None,
    )


def content_hash(part: FilePart) -> str:
    """Hash a part's content. Return "" if it is missing.

    A folder's hash covers its files' names and contents. Hidden files are left out, because
    Snakemake adds `.snakemake_timestamp` after the job.
    """
    path, digest = Path(part.path), hashlib.sha256()
    if path.is_dir():
        for child in sorted(path.glob("[!.]*")):
            digest.update(os.fsencode(f"{child.name} {content_hash(FilePart(str(child)))}\n"))
    elif path.is_file():
        remaining = (path.stat().st_size if part.stop is None else part.stop) - part.start
        with path.open("rb") as file:
            file.seek(part.start)
            while block := file.read(min(_BLOCK_BYTES, remaining)):
                digest.update(block)
                remaining -= len(block)
    else:
        return ""
    return digest.hexdigest()


def write(
    root: Path, job: PlannedJob, read: Mapping[FilePart, str], drafts: Mapping[Path, Path]
) -> None:
    """Write a job's receipt. `drafts` says where each output is until the runner renames it."""
    wrote = {output: content_hash(FilePart(str(drafts[Path(output)]))) for output in job.outputs}
    receipt = {"params": job.params, "inputs": job.inputs, "read": [*read.items()], "wrote": wrote}
    write_text(_receipt_path(root, job), json.dumps(receipt))


def check(root: Path, jobs: Sequence[PlannedJob], tables: Iterable[Path]) -> None:
    """Raise a UserError unless the tables are what `jobs` give. Delete every stale result first."""
    planned = {Path(output) for job in jobs for output in job.outputs}
    for table in tables:
        if table not in planned:
            raise UserError(
                f"{table} can't be checked, because its rule was left out of this run. "
                "Run again with all the rules allowed."
            )
    if problem := remove_stale(root, jobs):
        raise refusal(problem)


def remove_stale(root: Path, jobs: Sequence[PlannedJob]) -> str | None:
    """Delete the outputs that fail the check, and all that was made from them.

    Each job must come after those that make its inputs. Return the first problem, if any.
    """
    current_hash = functools.cache(content_hash)
    first_problem = None
    stale: set[str] = set()
    for job in jobs:
        if not stale.isdisjoint(job.inputs):
            stale.update(job.outputs)
        elif problem := _problem_with(job, _load(_receipt_path(root, job)), current_hash):
            first_problem = first_problem or problem
            stale.update(job.outputs)
    for output in stale:
        remove(Path(output))
    return first_problem


def damaged(root: Path, outputs: Iterable[Path]) -> list[Path]:
    """Return those of the outputs whose content no receipt records."""
    receipts = filter(None, map(_load, (root / paths.RECEIPTS).rglob("*.json")))
    written = {(Path(path), sha256) for each in receipts for path, sha256 in each.wrote.items()}
    return [path for path in outputs if (path, content_hash(FilePart(str(path)))) not in written]


def refusal(problem: str) -> UserError:
    return UserError(
        f"{problem}, so nothing was published. The stale results were deleted. "
        "Run the same command again to rebuild them."
    )


def _problem_with(
    job: PlannedJob, receipt: Receipt | None, current_hash: Callable[[FilePart], str]
) -> str | None:
    """Say why a job's outputs can't be trusted, or return None if they can."""
    if job.params is None:
        return None
    name = job.outputs[0]
    if receipt is None:
        return f"{name} has no record of how it was made"
    if (receipt.params, receipt.inputs) != (job.params, job.inputs):
        return f"{name} was made from other inputs, settings or code than the current ones"
    for output in job.outputs:
        if current_hash(FilePart(output)) != receipt.wrote.get(output):
            return f"{output} has changed since it was made"
    for part, sha256 in receipt.read:
        if current_hash(part) != sha256:
            return f"{name} was made from another version of {part.path}"
    return None


def _receipt_path(root: Path, job: PlannedJob) -> Path:
    """Name a receipt after the job's first output."""
    return root / paths.RECEIPTS / f"{Path(job.outputs[0]).relative_to(root)}.json"


@functools.cache
def _receipt_parser() -> TypeAdapter[Receipt]:
    return TypeAdapter(Receipt)


def _load(path: Path) -> Receipt | None:
    """Read a receipt. Return None if it is missing or damaged."""
    try:
        return _receipt_parser().validate_python(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return None
