"""Runs chat templates in a process of their own, which is stopped at a limit of time or memory.

A template is a stranger's program. No check of its loops or its operators could bound it whole.
"""

import atexit
import functools
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil

from token_almanac.billing.prompts import chat_template

# For one rendering. Each grows with the request.
SECONDS, SECONDS_PER_MB = 2, 4  # of the processor's time, so that a busy machine changes nothing
MEMORY_MB, MEMORY_PER_MB = 256, 40
REPLY_MB, REPLY_PER_MB = 1, 20
_WATCH_EVERY = 0.01  # seconds


class OverLimit(Exception):
    """Its message follows "the chat template"."""


class _Worker:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-P", chat_template.__file__]
        self.process = psutil.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._talker = ThreadPoolExecutor(1)
        atexit.register(self.stop)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        with suppress(psutil.Error):
            self.process.kill()
        self._talker.shutdown()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                pipe.close()
        self.process.wait()

    def _exchange(self, job: bytes, longest: int) -> bytes:
        self.process.stdin.write(job)
        self.process.stdin.flush()
        return bytes(self.process.stdout.readline(longest))

    def _seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def ask(self, job: bytes) -> dict[str, str]:
        size = len(job) / 2**20
        seconds, memory = SECONDS + SECONDS_PER_MB * size, MEMORY_MB + MEMORY_PER_MB * size
        longest = int((REPLY_MB + REPLY_PER_MB * size) * 2**20)
        asked = self._talker.submit(self._exchange, job, longest)
        start = None
        while not wait([asked], _WATCH_EVERY).done:
            start = self._seconds() if start is None else start
            if self._seconds() - start > seconds:
                raise OverLimit(f"runs past the limit of {seconds:.0f} s")
            if self.process.memory_info().rss > memory * 2**20:
                raise OverLimit(f"passes the limit of {memory:,.0f} MB of memory")
        line = asked.result()
        if len(line) == longest:
            raise OverLimit(f"writes a prompt past the limit of {longest >> 20:,} MB")
        return dict(json.loads(line))


_turn = threading.Lock()


@functools.cache
def _worker_of(_process_id: int) -> _Worker:
    """A forked program must not share its parent's pipes."""
    return _Worker()


def render(job: bytes) -> dict[str, str]:
    """The `prompt`, or an `error`, for the pickled arguments of chat_template's `_answer`."""
    with _turn:
        worker = _worker_of(os.getpid())
        try:
            return worker.ask(job)
        except BaseException as error:  # an interruption too: the answer would go to the next job
            worker.stop()
            _worker_of.cache_clear()
            if isinstance(error, OSError | ValueError | psutil.Error):
                raise OverLimit("crashes the process that runs it") from None
            raise
