"""Run one job, and write its receipt and its log. Its outputs appear whole or not at all."""

import importlib
import json
import signal
import sys
import time
import traceback
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from token_almanac.core import code, errors
from token_almanac.core.errors import UserError, describe
from token_almanac.core.files import remove
from token_almanac.pipeline import paths, receipts, scratch
from token_almanac.pipeline.job import Job

# The params that every rule has. The others are the settings of the function that it runs.
_COMMON_PARAMS = ("runs", "root", "code", "libraries", "missing")


def run(
    params: Sequence[Mapping[str, Any]], inputs: Sequence[str], outputs: Sequence[str], log: str
) -> int:
    """Run the function that the params name, and return the exit status.

    Each param is a dict of one key, as `RuleHelper.call_params` makes them.
    """
    started = time.monotonic()
    values = {key: value for param in params for key, value in param.items()}
    code_digests = dict(item for param in params for item in param.get("code", {}).items())
    settings = {key: value for key, value in values.items() if key not in _COMMON_PARAMS}
    log_lines = [values["runs"], *(f"reads {path}" for path in inputs)]
    drafts = {path: path.with_name(f".draft-{path.name}") for path in map(Path, outputs)}
    job = Job(Path(values["root"]), [*map(Path, inputs)], drafts, log_lines.append)
    errors.listeners.append(log_lines.append)
    status = 0
    try:
        # A job starts with Ctrl-C ignored (see console.py). From here on it must stop at once,
        # because it may be spending money.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        scratch.claim(job.root)
        function = _import_function(values["runs"], code_digests)
        _produce_outputs(function, job, settings, receipts.plan(params, inputs, outputs))
        seconds = time.monotonic() - started
        job.log(f"finished in {seconds:.1f} s, with {time.process_time():.1f} s of CPU time")
    except KeyboardInterrupt:
        status = 130
        job.log("interrupted")
    except (UserError, OSError) as error:
        status = 2
        job.log(describe(error))
        print(describe(error), file=sys.stderr)
        with suppress(OSError):  # the disk may be full
            (job.root / paths.FAILURE).write_text(describe(error), "utf-8")
    except Exception:
        job.log(traceback.format_exc())
        raise
    finally:
        with suppress(OSError):
            Path(log).write_text("\n".join([*log_lines, ""]), "utf-8", "backslashreplace")
    return status


def _import_function(name: str, code_digests: Mapping[str, str]) -> Callable[..., None]:
    """Import a job's function. Refuse if its code differs from what the params record."""
    module_name, _, function_name = name.rpartition(".")
    module = importlib.import_module(f"token_almanac.{module_name}")
    for file, digest in code_digests.items():
        if code.file_digest(file) != digest:
            raise UserError(f"{file} was edited after this run began. Run it again.")
    function: Callable[..., None] = getattr(module, function_name)
    return function


def _parse_settings(function: Callable[..., None], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Turn settings from JSON back into the types that the function's annotations name."""
    hints = typing.get_type_hints(function)
    return {
        name: TypeAdapter(hints.get(name, Any)).validate_json(json.dumps(value))
        for name, value in settings.items()
    }


def _produce_outputs(
    function: Callable[..., None],
    job: Job,
    settings: Mapping[str, Any],
    planned: receipts.PlannedJob,
) -> None:
    """Have the function write drafts, then write the receipt and rename the drafts into place."""
    try:
        _remove_all(job.outputs.values())  # a killed job may have left some
        for path in job.inputs:
            if path.parent == job.root / paths.TOKENIZERS:  # toy tokenizers are loaded by path
                job.input(str(path.relative_to(job.root)))
        try:
            function(job, **_parse_settings(function, settings))
        except Exception:
            _refuse_damaged_inputs(job)
            raise
        receipts.write(job.root, planned, job.hashes_read, job.outputs)
        for path, draft in job.outputs.items():
            remove(path)
            draft.replace(path)
            job.log(f"wrote {path}")
    finally:
        _remove_all(job.outputs.values())


def _refuse_damaged_inputs(job: Job) -> None:
    """After a failure, look for a damaged input as the cause. If there is one, delete it and raise.

    Otherwise the job would fail on that input at every run, and never reach the check that comes
    before publishing.
    """
    files_read = {Path(part.path) for part in job.hashes_read}
    touched = files_read | {path.parent for path in files_read}
    damaged = receipts.damaged(job.root, [path for path in job.inputs if path in touched])
    if damaged:
        _remove_all(damaged)
        (job.root / paths.DAMAGE_FOUND).touch()
        raise receipts.refusal(f"{damaged[0]} has changed since it was made")


def _remove_all(files: Iterable[Path]) -> None:
    for path in files:
        remove(path)
