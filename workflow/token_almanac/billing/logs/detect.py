"""Which tool wrote a value of a log, and what one that we don't read looks like."""

import re
from collections.abc import Iterator
from typing import Any

from token_almanac.billing.logs import batches, bedrock, langfuse, litellm, otel
from token_almanac.billing.logs.logged import Fields, Found
from token_almanac.billing.logs.replies import dig
from token_almanac.core.errors import UserError

READ = "docs/requests.md lists the logs that are read"
_READERS = (otel, bedrock, litellm, langfuse, batches)
_LISTS = ("requests", "data", "events")  # Anthropic's batch, a page of an API, and CloudWatch's
# Keys that together mark a format.
_OTHERS = {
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
_STARTS = {
    r"PAR1": "Parquet",
    r"PK\x03\x04": "a zip file or a spreadsheet",
    r"\x1f\udc8b": "gzip, under a name without .gz",
    r"\udcfd7zXZ|\(\udcb5/\udcfd|BZh": "a compressed file other than gzip",
    r"(data|event): ": "a streamed reply. Put its text under `response`, in a line of JSON",
    r"<": "XML or HTML",
    r'("?[\w .]+"?[,;\t]){2,}"?[\w .]+"?$': "CSV",
}


def other_file(first_line: str) -> str:
    """What a file that isn't JSON looks like, or an empty string."""
    start = first_line[:2000].strip(" \r")
    return next((what for pattern, what in _STARTS.items() if re.match(pattern, start)), "")


def _other(value: Fields) -> str:
    if dig(value, "log", "entries") is not None:
        return "a browser's HAR file"
    if value.keys() >= {"input", "output"} and "model" not in value:
        return "a tracing tool's record, whose `input` may not be the request"
    found = next((what for keys, what in _OTHERS.items() if value.keys() >= set(keys)), "")
    return "" if "messages" in value or "request" in value else found


def lines_of(value: Any) -> Iterator[Found]:
    """The plain lines that one value of a file stands for."""
    if not isinstance(value, dict):
        yield UserError("a request must be a JSON object")
        return
    reader = next((reader for reader in _READERS if reader.matches(value)), None)
    listed = next((value[key] for key in _LISTS if isinstance(value.get(key), list)), None)
    if reader:
        yield from reader.lines(value)
    elif listed is not None and not value.keys() & {"model", "usage", "messages", "request"}:
        if listed and all(isinstance(item, dict) and "traceId" in item for item in listed):
            # Together, so that a call which is recorded twice is seen to be.
            listed = [{"observations": listed}] if langfuse.matches(listed[0]) else listed
        for item in listed:
            yield from lines_of(item)
    elif what := _other(value):
        yield UserError(f"this looks like {what}. {READ}")
    else:
        yield value
