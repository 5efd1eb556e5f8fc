"""Settings for a process that is ours alone: a command or a job, never a user's program."""

import atexit
import gc
import os


def tune() -> None:
    gc.set_threshold(100_000)  # imports and tables make many objects, and little garbage
    atexit.register(gc.freeze)  # or leaving visits each of them
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy spins every core
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it searches every package
