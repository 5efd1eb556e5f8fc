"""Run one job: its outputs appear whole or not at all, and its log says what it did."""

import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from token_almanac import errors
from token_almanac.errors import UserError, describe
from token_almanac.files import remove
from token_almanac.jobs import code, layout
from token_almanac.jobs.work import Work
from token_almanac.pipeline import stamps
from token_almanac.pipeline.order import Order


def _run(order: Order, inputs: list[Path], outputs: list[Path], lines: list[str]) -> None:
    # Named for the job, so that its next run clears what a kill left.
    drafts = {path: path.with_name(f".draft-{path.name}") for path in outputs}
    job = order.job()
    try:
        for draft in drafts.values():
            remove(draft)
        job.run(Work(order.name, Path(order.root), inputs, drafts, lines.append, order.libraries))
        for path, draft in drafts.items():
            remove(path)
            draft.replace(path)
            lines.append(f"wrote {path}")
    finally:
        for draft in drafts.values():
            remove(draft)
    stamps.leave(order, job, [*inputs, *outputs])


def run(order: Order, inputs: Sequence[str], outputs: Sequence[str], log: str) -> int:
    """Returns the exit status."""
    code.watch_reads()
    started = time.monotonic()
    # The list of what was fetched changes with any entry, and so is no cause to run a job again.
    plumbing = (layout.FETCHED, layout.kept(order.name, "signal"))
    read = [Path(path) for path in inputs if not path.endswith(plumbing)]
    lines = [order.name, *(f"reads {path}" for path in read)]
    errors.listeners.append(lines.append)
    status = 0
    try:
        _run(order, read, [Path(path) for path in outputs], lines)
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
            Path(order.root, layout.FAILURE).write_text(describe(error), "utf-8")
    except Exception:
        lines.append(traceback.format_exc())
        raise
    finally:
        with suppress(OSError):
            Path(log).write_text("\n".join([*lines, ""]), "utf-8", "backslashreplace")
    return status
