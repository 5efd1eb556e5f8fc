"""Read OpenTelemetry's GenAI spans, as OTLP JSON or as the Python SDK's console exporter has them.

By the conventions, input includes cached tokens and output includes reasoning. A span's messages
are optional, may be truncated and often lack the tools, so we never count them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from token_almanac.billing.logs.logged import (
    NO_USAGE,
    Fields,
    Record,
    Skipped,
    TraceSpan,
    dig,
    first,
    objects,
    parsed,
)
from token_almanac.billing.prices.usage import (
    NO_OUTPUT,
    Usage,
    check_against_total,
    is_count,
    unknown_count,
    whole_number,
)
from token_almanac.core.errors import UserError

_PREFIX = "gen_ai.usage."
_CALLS = ("chat", "text_completion", "generate_content", "embeddings")
_SHORTEST_CACHED = 1024
# Each count's name in the conventions, and then its older names and OpenLLMetry's.
_COUNTS = {
    "input": ("input_tokens", "prompt_tokens"),
    "cache_read": (
        *("cache_read.input_tokens", "cache_read_input_tokens", "input_tokens.cached"),
        *("details.cache_read_input_tokens", "details.cache_read_tokens"),
    ),
    "cache_write": (
        *("cache_write.input_tokens", "cache_creation.input_tokens"),
        *("cache_write_input_tokens", "cache_creation_input_tokens"),
        *("details.cache_creation_input_tokens", "details.cache_write_tokens"),
    ),
    "output": ("output_tokens", "completion_tokens"),
    "reasoning": (
        *("reasoning.output_tokens", "reasoning_tokens", "output_tokens.reasoning"),
        "details.reasoning_tokens",
    ),
    "total": ("total_tokens",),
    "input_audio_tokens": ("audio.input_tokens",),
    "input_image_tokens": ("image.input_tokens",),
    "output_audio_tokens": ("audio.output_tokens",),
    "output_image_tokens": ("image.output_tokens",),
}
_KIND_OF = {_PREFIX + name: kind for kind, names in _COUNTS.items() for name in names}
_PARTS = (f"{_PREFIX}text.input_tokens", f"{_PREFIX}text.output_tokens")
_TIERS = [
    f"{prefix}openai.{side}.service_tier"
    for side in ("response", "request")
    for prefix in ("", "gen_ai.")
]
_AMBIGUOUS_INPUT = "input on Bedrock, where the span doesn't say if it includes cached tokens"


def matches(value: Fields) -> bool:
    return "resourceSpans" in value or bool(dig(value, "context", "span_id"))


def records(value: Fields) -> Iterator[Record]:
    if "resourceSpans" not in value:
        ids = dig(value, "context", "trace_id"), dig(value, "context", "span_id")
        yield _record(value, (*ids, value.get("parent_id")), scope="")
        return
    for resource in objects(value["resourceSpans"]):
        for group in objects(resource.get("scopeSpans")):
            for span in objects(group.get("spans")):
                ids = span.get("traceId"), span.get("spanId")
                scope = str(dig(group, "scope", "name") or "")
                yield _record(span, (*ids, span.get("parentSpanId")), scope)


def _record(fields: Fields, ids: tuple[Any, ...], scope: str) -> Record:
    """Read one span. `scope` names the instrumentation that wrote it, if the export says."""
    trace, own, parent = (str(each or "") for each in ids)
    span = TraceSpan(trace, own, parent)
    attributes = _attributes(fields.get("attributes"))
    try:
        usage = _usage(attributes, scope)
    except UserError as error:
        return Record(error, span)
    if "llm.token_count.prompt" in attributes and not usage:
        advice = "this looks like OpenInference's span. Only `gen_ai.usage` is read"
        return Record(UserError(advice), span)

    operation = attributes.get("gen_ai.operation.name")
    model = first(attributes, "gen_ai.request.model", "gen_ai.response.model")
    if operation not in _CALLS:
        if not usage:
            return Record(Skipped("spans that are no call to a model"), span)
        if not model or re.search("agent|tool|workflow", str(operation).lower()):
            span, model = span._replace(is_agent=True), model or "an agent's unnamed model"
    status = dig(fields, "status", "code") or dig(fields, "status", "status_code")
    failed = "error.type" in attributes or status in (2, "STATUS_CODE_ERROR", "ERROR")
    if not (usage or failed):
        return Record(UserError(NO_USAGE), span)
    reply = {
        "id": None if span.is_agent else attributes.get("gen_ai.response.id"),
        "model": attributes.get("gen_ai.response.model"),
        "content": parsed(first(attributes, "gen_ai.output.messages", "gen_ai.input.messages")),
    }
    line = {
        "model": model,
        "usage": usage,
        "response": reply,
        "time": first(fields, "startTimeUnixNano", "start_time"),
        "host": attributes.get("server.address"),
        "provider": _provider(attributes),
        "service_tier": first(attributes, *_TIERS),
        "error": failed,
    }
    return Record(line, span)


def _attributes(held: Any) -> Fields:
    """Convert OTLP's list of `{"key": k, "value": {"intValue": v}}` to `{k: v}`."""
    if isinstance(held, dict):
        return held
    values = {str(each.get("key")): each.get("value") for each in objects(held)}
    return {k: next(iter(v.values())) for k, v in values.items() if v and isinstance(v, dict)}


def _provider(attributes: Fields) -> Any:
    return first(attributes, "gen_ai.provider.name", "gen_ai.system")


def _usage(attributes: Fields, scope: str) -> Usage | None:
    counts: dict[str, int] = {}
    unpriced = []
    for name, value in attributes.items():
        if name in _KIND_OF and value not in (None, ""):
            count = whole_number(value, name)
            if counts.setdefault(_KIND_OF[name], count) != count:
                unpriced.append(f"`{name}`, which disagrees with another count")
        elif name.startswith(_PREFIX) and name not in _PARTS and is_count(name, value):
            unpriced.append(unknown_count(name))
    if "input" not in counts:
        return None
    usage = Usage(
        input=counts["input"],
        cache_read=counts.get("cache_read", 0),
        cache_write=counts.get("cache_write", 0),
        output=counts.get("output", 0),
        reasoning=counts.get("reasoning", 0),
        other={unit: count for unit, count in counts.items() if unit.endswith("_tokens")},
    )
    if attributes.get("gen_ai.operation.name") != "embeddings":
        if "output" not in counts:
            unpriced.append(NO_OUTPUT)
        # Some instrumentations, OpenTelemetry's own for OpenAI among them, leave the count out.
        if "cache_read" not in counts and usage.input >= _SHORTEST_CACHED:
            unpriced.append("any discount on cache reads, which the span doesn't give")

    cached = usage.cache_read + usage.cache_write
    if (
        "bedrock" in str(_provider(attributes))
        and 0 < cached <= usage.input
        and "total" not in counts
    ):
        # The instrumentation of botocore copies Converse's `inputTokens`, which leaves the cache
        # out, against the conventions. With no scope to tell by, we assume the same.
        if "botocore" in scope or not scope:
            usage = replace(usage, input=usage.input + cached)
        if "botocore" not in scope:
            unpriced.append(_AMBIGUOUS_INPUT)
    return check_against_total(usage.with_unpriced(*unpriced), counts.get("total", 0))
