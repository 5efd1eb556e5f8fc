"""Run one job: its outputs appear whole or not at all, and its log says what it did."""

import importlib
import json
import signal
import sys
import time
import traceback
import typing
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from token_almanac.core import code, errors
from token_almanac.core.errors import UserError, describe
from token_almanac.core.files import remove
from token_almanac.pipeline import paths
from token_almanac.pipeline.job import Job

# The params that every rule has. The others are the settings of the function that it runs.
_OWN_PARAMS = ("runs", "root", "code", "libraries", "missing")


def _load(name: str, digests: Iterable[Mapping[str, str]]) -> Callable[..., None]:
    module, _, function = name.rpartition(".")
    found: Callable[..., None] = getattr(
        importlib.import_module(f"token_almanac.{module}"), function
    )
    for each in digests:
        for file, digest in each.items():
            if code.file_digest(file) != digest:  # the result would be recorded under other code
                raise UserError(f"{file} was edited after this run began. Run it again.")
    return found


def _typed(function: Callable[..., None], settings: Mapping[str, Any]) -> dict[str, Any]:
    hints = typing.get_type_hints(function)
    return {
        name: TypeAdapter(hints.get(name, Any)).validate_json(json.dumps(value))
        for name, value in settings.items()
    }


def _call(function: Callable[..., None], job: Job, settings: Mapping[str, Any]) -> None:
    try:
        for draft in job.outputs.values():
            remove(draft)  # what a kill left
        function(job, **_typed(function, settings))
        for path, draft in job.outputs.items():
            remove(path)
            draft.replace(path)
            job.log(f"wrote {path}")
    finally:
        for draft in job.outputs.values():
            remove(draft)


def run(
    params: Iterable[Mapping[str, Any]], inputs: Iterable[str], outputs: Iterable[str], log: str
) -> int:
    """Each param is a dict of one key, as `Almanac.call` makes them. Returns the exit status."""
    started = time.monotonic()
    given = {key: value for param in params for key, value in param.items()}
    digests = [param["code"] for param in params if "code" in param]
    settings = {key: value for key, value in given.items() if key not in _OWN_PARAMS}
    lines = [given["runs"], *(f"reads {path}" for path in inputs)]
    drafts = {path: path.with_name(f".draft-{path.name}") for path in map(Path, outputs)}
    job = Job(Path(given["root"]), [*map(Path, inputs)], drafts, lines.append)
    errors.listeners.append(lines.append)
    status = 0
    try:
        # A job starts deaf to Ctrl-C. From here it must stop by itself, since it may be spending.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _call(_load(given["runs"], digests), job, settings)
        seconds = time.monotonic() - started
        lines.append(f"finished in {seconds:.1f} s, with {time.process_time():.1f} s of CPU time")
    except KeyboardInterrupt:
        status = 130
        lines.append("interrupted")
    except (UserError, OSError) as error:
        status = 2
        lines.append(describe(error))
        print(describe(error), file=sys.stderr)
        with suppress(OSError):  # the disk may be full
            (job.root / paths.FAILURE).write_text(describe(error), "utf-8")
    except Exception:
        lines.append(traceback.format_exc())
        raise
    finally:
        with suppress(OSError):
            Path(log).write_text("\n".join([*lines, ""]), "utf-8", "backslashreplace")
    return status
