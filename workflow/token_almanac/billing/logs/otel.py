"""OpenTelemetry's GenAI spans, as OTLP JSON or as the Python SDK's console exporter writes them.

By the conventions, input includes cached tokens and output includes reasoning. A span's messages
are optional, may be cut short and often lack the tools, so they are never counted.
"""

import re
from collections.abc import Iterator
from typing import Any

from token_almanac.billing.logs.logged import (
    NO_USAGE,
    Fields,
    Found,
    Passed,
    TraceStep,
    each_call_once,
    first,
    objects,
)
from token_almanac.billing.logs.replies import dig, parsed
from token_almanac.billing.prices.usage import NO_OUTPUT, Usage, reconciled, whole
from token_almanac.core.errors import UserError

_CALLS = ("chat", "text_completion", "generate_content", "embeddings")
_SHORTEST_CACHED = 1024
# The conventions' name first, and then older ones and OpenLLMetry's.
_COUNTS = {
    "input": ("input_tokens", "prompt_tokens"),
    "cache_read": ("cache_read.input_tokens", "cache_read_input_tokens", "input_tokens.cached"),
    "cache_write": (
        *("cache_write.input_tokens", "cache_creation.input_tokens"),
        *("cache_write_input_tokens", "cache_creation_input_tokens"),
    ),
    "output": ("output_tokens", "completion_tokens"),
    "reasoning": ("reasoning.output_tokens", "reasoning_tokens", "output_tokens.reasoning"),
    "total": ("total_tokens",),
    "input_audio_tokens": ("audio.input_tokens",),
    "output_audio_tokens": ("audio.output_tokens",),
    "output_image_tokens": ("image.output_tokens",),
}


def matches(value: Fields) -> bool:
    return "resourceSpans" in value or bool(dig(value, "context", "span_id"))


def _attributes(held: Any) -> Fields:
    if isinstance(held, dict):
        return held
    values = {str(each.get("key")): each.get("value") for each in objects(held)}
    return {k: next(iter(v.values())) for k, v in values.items() if v and isinstance(v, dict)}


def _usage(span: Fields) -> Usage | None:
    found = {
        kind: first(span, *(f"gen_ai.usage.{name}" for name in names))
        for kind, names in _COUNTS.items()
    }
    counts = {kind: whole(n, f"gen_ai.usage: {kind}") for kind, n in found.items() if n is not None}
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
    if span.get("gen_ai.operation.name") != "embeddings":
        if "output" not in counts:
            usage = usage.lacking(NO_OUTPUT)
        # Some instrumentations, OpenTelemetry's own for OpenAI among them, leave the count out.
        if "cache_read" not in counts and usage.input >= _SHORTEST_CACHED:
            usage = usage.lacking("any discount on cache reads, which the span doesn't give")
    return reconciled(usage, counts.get("total", 0))


def _line(fields: Fields) -> Fields | Passed:
    span = _attributes(fields.get("attributes"))
    operation, usage = span.get("gen_ai.operation.name"), _usage(span)
    model = first(span, "gen_ai.request.model", "gen_ai.response.model")
    if "llm.token_count.prompt" in span and not usage:
        raise UserError("this looks like OpenInference's span. Only `gen_ai.usage` is read")
    # An agent's span has the sum of its calls.
    is_outer = re.search("agent|tool|workflow", str(operation).lower())
    if operation not in _CALLS and (is_outer or not (usage and model)):
        return Passed("spans that are no call to a model")
    status = dig(fields, "status", "code") or dig(fields, "status", "status_code")
    failed = "error.type" in span or status in (2, "STATUS_CODE_ERROR", "ERROR")
    if not (usage or failed):
        raise UserError(NO_USAGE)
    tiers = [
        f"{p}openai.{s}.service_tier" for s in ("response", "request") for p in ("", "gen_ai.")
    ]
    words = first(span, "gen_ai.output.messages", "gen_ai.input.messages")
    return {
        "model": model,
        "usage": usage,
        "response": {"model": span.get("gen_ai.response.model"), "content": parsed(words)},
        "time": first(fields, "startTimeUnixNano", "start_time"),
        "host": span.get("server.address"),
        "provider": first(span, "gen_ai.provider.name", "gen_ai.system"),
        "service_tier": first(span, *tiers),
        "error": failed,
    }


def lines(value: Fields) -> Iterator[Found]:
    if "resourceSpans" not in value:
        return each_call_once([TraceStep("", "", value)], _line)
    steps = [
        TraceStep(str(span.get("spanId")), str(span.get("parentSpanId") or ""), span)
        for resource in objects(value["resourceSpans"])
        for scope in objects(resource.get("scopeSpans"))
        for span in objects(scope.get("spans"))
    ]
    return each_call_once(steps, _line)
