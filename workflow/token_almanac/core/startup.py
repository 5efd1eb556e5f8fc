"""Set up a process that is ours alone: a command or a job, never a user's own program."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO


def tune() -> None:
    """Make the process start and exit sooner, and survive the loss of its standard error."""
    gc.set_threshold(100_000)  # imports and tables create many objects, and little garbage
    atexit.register(gc.freeze)  # skips the collection at exit, which would visit each of them
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy keeps every core busy
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it searches every package
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed from the start, as by `2>&-`
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    ignore_write_errors(sys.stderr)


def ignore_write_errors(stream: TextIO) -> None:
    """Make a stream drop its output, rather than raise, once its reader has gone.

    Otherwise a progress message to a closed pipe raises in whichever thread wrote it, and the
    threads that wait for that one never finish. The stream is changed in place, because log
    handlers already hold it.
    """

    def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: str) -> Any:
            try:
                return method(*arguments)
            except OSError:
                discard_output(stream)
                return method(*arguments)

        return call

    for name in ("write", "flush"):
        setattr(stream, name, guarded(getattr(stream, name)))


def discard_output(stream: TextIO) -> None:
    """Point a stream at the null device, so that flushing it can't fail again."""
    with open(os.devnull, "wb") as null:
        os.dup2(null.fileno(), stream.fileno())
