"""Read one or more logs as a sequence of calls to models.

files.py gives JSON values. Each value goes to the reader of the tool that wrote it, which gives
records. A first pass over all files lets duplicates.py decide which records belong to one call.
Later passes then stream one `Logged` for each call.
"""

import itertools
import json
import pickle
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from token_almanac.billing.logs import exports, langfuse, otel
from token_almanac.billing.logs.duplicates import Index, Place, Plan
from token_almanac.billing.logs.entry import read_entry, with_reply_of
from token_almanac.billing.logs.files import (
    BY_POSITION,
    REQUEST_KEYS,
    SEE_DOCS,
    Values,
    read_values,
)
from token_almanac.billing.logs.logged import (
    Fields,
    Logged,
    Page,
    Problem,
    Record,
    Skipped,
    dig,
    problem_at,
)
from token_almanac.core.errors import UserError, describe
from token_almanac.core.parsers.json_text import loads

# For each tool: a test for its values, and its reader.
_READERS = (
    (otel.matches, otel.records),
    (exports.is_bedrock, exports.bedrock_records),
    (exports.is_litellm, exports.litellm_records),
    (langfuse.matches, langfuse.records),
    (exports.is_batch_output, exports.batch_records),
)
_LISTS = ("requests", "data", "events")  # Anthropic's batch, a page of an API, and CloudWatch's
# Keys that together identify a format that we don't read.
_OTHER_FORMATS = {
    ("resourceLogs",): "OpenTelemetry's logs, and not its spans",
    ("resourceMetrics",): "OpenTelemetry's metrics, and not its spans",
    ("traceID", "spans"): "a trace from Jaeger",
    ("traceId", "localEndpoint"): "a span from Zipkin",
    ("run_type", "inputs"): "a run from LangSmith",
    ("span_attributes",): "a span from Braintrust",
    ("request_body", "response_body"): "an export from Helicone",
    ("sessionId", "parentUuid"): "a transcript from Claude Code",
    ("start_time", "results"): "a provider's report of summed usage",
    ("starting_at", "results"): "a provider's report of summed usage",
    ("conversations",): "a data set in ShareGPT's form",
    ("mapping", "current_node"): "an export from ChatGPT",
}


class LogSource(NamedTuple):
    """A file or a list of requests, which can be read again and again."""

    name: str
    values: Callable[[], Values]


def file_source(
    path: str | Path | None,
    name: str,
    encoding: str,
    stack: ExitStack,
    on_progress: Callable[[int], object] = lambda bytes_read: None,
) -> LogSource:
    """Make a source of a file, or of standard input if `path` is None.

    A pipe can be read only once, so it is copied to a temporary file that lasts as long as `stack`.
    """
    copy: BinaryIO | None = None

    @contextmanager
    def opened() -> Iterator[BinaryIO]:
        nonlocal copy
        if copy is None:
            with ExitStack() as closing:
                stream = closing.enter_context(open(path, "rb")) if path else sys.stdin.buffer
                if path and stream.seekable():
                    yield stream
                    return
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy

    def values() -> Values:
        try:
            with opened() as stream:
                for value in read_values(stream, name, encoding):
                    on_progress(stream.tell())
                    yield value
        except OSError as error:
            yield BY_POSITION, Problem(describe(error).removeprefix("almanac: "))

    return LogSource(name, values)


def list_source(requests: Iterable[object], name: str) -> LogSource:
    """Make a source of requests that are Python values."""
    held = list(requests)

    def values() -> Values:
        for line, request in enumerate(held, start=1):
            try:
                yield line, _as_json(request)
            except UserError as error:
                yield line, problem_at(name, line, error)

    return LogSource(name, values)


class Log:
    """The calls in some sources, each once. It can be iterated over several times."""

    def __init__(self, sources: Sequence[LogSource]) -> None:
        self._sources = sources
        self._plan: Plan | None = None
        self._replies: dict[Place, bytes] = {}  # those that join a request in another record
        self._skipped: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Logged | Problem]:
        plan = self._plan = self._plan or self._first_pass()
        self._skipped.clear()
        for number, source in enumerate(self._sources):
            skipped: Counter[str] = Counter()
            position = merged = 0
            for ordinal, (line, record) in enumerate(_records(source)):
                place = (number, ordinal)
                if place in plan.merged:
                    merged += 1
                elif isinstance(record.content, Skipped):
                    skipped[record.content.what] += 1
                elif not isinstance(record.content, Page):
                    position += 1
                    yield self._call(plan, place, record.content, source.name, line or position)
            if skipped and not (position or merged):
                yield Problem(f"{source.name} holds no requests, only {' and '.join(skipped)}.")
            self._skipped += skipped

    def notes(self) -> Iterator[str]:
        """Say which records became no row, and what the log lacks. Call this after iterating."""
        for what, records in self._skipped.items():
            yield f"skipped {what}: {records:,}"
        if self._plan:
            for what, records in Counter(self._plan.merged.values()).items():
                yield f"merged {what}: {records:,}"
            if self._plan.missing:
                yield f"the total leaves out {self._plan.missing}"

    def _first_pass(self) -> Plan:
        index = Index()
        for place, record in self._all_records():
            index.add(place, record)
        plan = index.plan()
        if wanted := set(plan.reply_at.values()):
            # Pickled, they take about as much memory as their text, and not ten times as much.
            found = ((place, record.content) for place, record in self._all_records())
            self._replies = {place: pickle.dumps(line) for place, line in found if place in wanted}
        return plan

    def _all_records(self) -> Iterator[tuple[Place, Record]]:
        for number, source in enumerate(self._sources):
            for ordinal, (_, record) in enumerate(_records(source)):
                yield (number, ordinal), record

    def _call(
        self, plan: Plan, place: Place, content: Fields | UserError | Problem, file: str, line: int
    ) -> Logged | Problem:
        """Read a record, with what the first pass learned from the other records of its call."""
        if isinstance(content, Problem):
            return content
        if isinstance(content, UserError):
            return problem_at(file, line, content)
        if place in plan.reply_at:
            content = with_reply_of(content, pickle.loads(self._replies[plan.reply_at[place]]))
        if place in plan.usage:
            content = content | {"usage": plan.usage[place]}
        try:
            logged = read_entry(content, file, line)
        except UserError as error:
            return problem_at(file, line, error)
        if place in plan.called:
            logged = replace(logged, called=logged.called | plan.called[place])
        if plan.missing and logged.usage:
            logged = replace(logged, usage=logged.usage.with_unpriced(plan.missing))
        return logged


def _records(source: LogSource) -> Iterator[tuple[int, Record]]:
    """Yield each record with its line. In a file of one line, that is BY_POSITION."""
    values = source.values()
    head = list(itertools.islice(values, 2))
    is_empty = bool(head)
    for line, value in itertools.chain(head, values):
        number = line if len(head) > 1 or line > 1 else BY_POSITION
        for record in [Record(value)] if isinstance(value, Problem) else _records_in(value):
            is_empty = is_empty and isinstance(record.content, Page)
            yield number, record
    if is_empty:
        yield BY_POSITION, Record(Problem(f"{source.name} holds no requests."))


def _records_in(value: Any) -> Iterator[Record]:
    """Hand one JSON value to the reader of the tool that wrote it."""
    if not isinstance(value, dict):
        yield Record(UserError("a request must be a JSON object"))
        return
    reader = next((read for matches, read in _READERS if matches(value)), None)
    listed = next((value[key] for key in _LISTS if isinstance(value.get(key), list)), None)
    if reader:
        yield from reader(value)
    elif listed is not None and REQUEST_KEYS.isdisjoint(value):
        for item in listed:
            yield from _records_in(item)
        if isinstance(total := dig(value, "meta", "totalItems"), int):
            yield Record(Page(total))
    elif what := _other_format(value):
        yield Record(UserError(f"this looks like {what}. {SEE_DOCS}"))
    else:
        yield Record(value)


def _other_format(value: Fields) -> str:
    """Name the format of a value that we recognize and don't read, or return an empty string."""
    if dig(value, "log", "entries") is not None:
        return "a browser's HAR file"
    if value.keys() >= {"input", "output"} and "model" not in value:
        return "a tracing tool's record, whose `input` may not be the request"
    if "messages" in value or "request" in value:
        return ""
    return next((what for keys, what in _OTHER_FORMATS.items() if value.keys() >= set(keys)), "")


def _as_json(request: object) -> Any:
    """Check that a Python value is JSON, by writing and parsing it."""

    def dumped(part: object) -> object:
        """Convert an SDK's message object, which programs append to a history as it is."""
        if hasattr(part, "model_dump"):
            return part.model_dump(mode="json", exclude_none=True)
        raise TypeError(f"it holds a {type(part).__name__}")

    try:
        text = json.dumps(request, default=dumped)
    except (TypeError, ValueError, RecursionError) as error:
        raise UserError(f"the request is not a JSON value: {error}") from None
    return loads(text, "the request")
