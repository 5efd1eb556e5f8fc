"""Run chat templates in a worker process, which is killed if it passes a time or memory limit.

A template is untrusted code. Inspecting its loops and operators could never bound its cost.
"""

import atexit
import datetime
import functools
import json
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import psutil

from token_almanac.billing.prompts import chat_template
from token_almanac.core.errors import UserError
from token_almanac.tokenization.settings_files import TokenizerSettings

# The limits for one rendering: a fixed part, and a part for each megabyte of the request.
SECONDS, SECONDS_PER_MB = 2, 4  # CPU time, so that a busy machine changes nothing
MEMORY_MB, MEMORY_PER_MB = 256, 40
REPLY_MB, REPLY_PER_MB = 1, 20
_POLL_INTERVAL = 0.01  # seconds
_SMALL_REQUEST = 100_000  # bytes

_lock = threading.Lock()  # the worker takes one job at a time


class OverLimit(Exception):
    """The worker was stopped. The message completes the sentence "the chat template ..."."""


class _Worker:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-P", chat_template.__file__]
        self.process = psutil.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._io_thread = ThreadPoolExecutor(1)
        atexit.register(self.stop)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        with suppress(psutil.Error):
            self.process.kill()
        self._io_thread.shutdown()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                pipe.close()
        self.process.wait()

    def _exchange(self, job: bytes, max_reply_bytes: int) -> bytes:
        self.process.stdin.write(job)
        self.process.stdin.flush()
        return bytes(self.process.stdout.readline(max_reply_bytes))

    def _cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def ask(self, job: bytes) -> dict[str, str]:
        """Send a job, and watch the worker's time and memory until it replies."""
        size = len(job) / 2**20
        seconds = SECONDS + SECONDS_PER_MB * size
        memory = MEMORY_MB + MEMORY_PER_MB * size
        max_reply_bytes = int((REPLY_MB + REPLY_PER_MB * size) * 2**20)
        pending = self._io_thread.submit(self._exchange, job, max_reply_bytes)
        start = None
        while not wait([pending], _POLL_INTERVAL).done:
            start = self._cpu_seconds() if start is None else start
            if self._cpu_seconds() - start > seconds:
                raise OverLimit(f"runs past the limit of {seconds:.0f} s")
            if self.process.memory_info().rss > memory * 2**20:
                raise OverLimit(f"passes the limit of {memory:,.0f} MB of memory")
        line = pending.result()
        if len(line) == max_reply_bytes:
            raise OverLimit(f"writes a prompt past the limit of {max_reply_bytes >> 20:,} MB")
        return dict(json.loads(line))


@functools.cache
def _worker_of(_process_id: int) -> _Worker:
    """Return this process's worker. A forked process must not share its parent's pipes."""
    return _Worker()


def render(job: bytes) -> dict[str, str]:
    """Render a pickled (source, date, variables). Return {"prompt": ...} or {"error": ...}."""
    with _lock:
        worker = _worker_of(os.getpid())
        try:
            return worker.ask(job)
        except BaseException as error:  # Ctrl-C too, or the next job would get this one's reply
            worker.stop()
            _worker_of.cache_clear()
            if isinstance(error, OSError | ValueError | psutil.Error):
                raise OverLimit("crashes the process that runs it") from None
            raise


class ChatTemplate:
    """Chooses a tokenizer's template and gives it its variables, as transformers does."""

    def __init__(self, name: str, settings: TokenizerSettings, today: datetime.date) -> None:
        templates = settings.templates
        if "default" not in templates:
            raise UserError(
                f"{name} has no default chat template, only {', '.join(templates):.200}. "
                "Save the one to use as chat_template.jinja."
            )
        self.name = name
        self._today = today
        self._special_tokens = settings.roles
        self._default_source = templates["default"]
        self._tool_source = templates.get("tool_use", self._default_source)
        self._runaway_error = ""

    def render(self, messages: list[Any], tools: list[Any], options: dict[str, Any]) -> str:
        """Return the prompt. `options` are the request's `chat_template_kwargs`."""
        variables = {
            **self._special_tokens,
            "add_generation_prompt": True,
            **options,
            "messages": messages,
            "tools": tools or None,
            "documents": None,
        }
        result = self._run(self._tool_source if tools else self._default_source, variables)
        if "error" in result:
            raise UserError(f"the chat template of {self.name} {result['error']}")
        return result["prompt"]

    def _run(self, source: str, variables: dict[str, Any]) -> dict[str, str]:
        if self._runaway_error:
            return {"error": self._runaway_error}
        job = pickle.dumps((source, self._today, variables))
        try:
            return render(job)
        except OverLimit as error:
            # A template that passes a limit on a small request would do so on every line of a log.
            if len(job) - len(source) < _SMALL_REQUEST:
                self._runaway_error = str(error)
            return {"error": str(error)}
