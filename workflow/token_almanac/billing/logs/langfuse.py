"""Read Langfuse's observations, alone or in their trace, from its API, its UI or a blob export.

Each key of a usage is meant to count its tokens once, so `input` leaves out the cached ones. An
observation's own `input` is whatever the framework sent, so we never count it.
"""

import re
from collections import Counter
from collections.abc import Iterator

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
    TOTAL_IS_HIGHER,
    TOTAL_IS_LOWER,
    Usage,
    is_count,
    read_usage,
    unknown_count,
    whole_number,
)
from token_almanac.core.errors import UserError

_CALLS = ("GENERATION", "EMBEDDING")
# Each framework names the keys of a usage itself. The first pattern found says what one counts.
_KINDS = {
    "total": r"^total(_tokens?(_count)?)?$",
    "repeated": r"^(input|prompt)_cache_miss",
    "cache_write_1h": r"cache.*1h|ephemeral_1h",
    "cache_write_5m": r"cache.*5m|ephemeral_5m",
    "cache_write": r"cache.*(creation|write)",
    "cache_read": r"cache",
    "reasoning": r"reasoning|thought|thinking",
    "input_audio": r"^(input|prompt).*audio",
    "output_audio": r"^(output|completion).*audio",
    "input": r"^(input|prompt)(_tokens?(_count)?)?$",
    "output": r"^(output|completion|candidates)(_tokens?(_count)?)?$",
    "more_input": r"^(input|prompt)",
    "more_output": r"^(output|completion)",
}
# Those patterns are loose, so a key with any other word is named as unknown too.
_KNOWN_WORDS = {
    *("input", "prompt", "output", "completion", "candidates", "total", "token", "tokens", "count"),
    *("details", "cache", "cached", "content", "read", "hit", "miss", "write", "creation", "1h"),
    *("5m", "ephemeral", "reasoning", "thoughts", "thinking", "audio", "text", "prediction"),
    *("accepted", "rejected"),
}


def matches(value: Fields) -> bool:
    is_trace = "bookmarked" in value or "htmlPath" in value or isinstance(value.get("trace"), dict)
    is_trace = is_trace and not {"messages", "request", "body"} & value.keys()
    return is_trace or isinstance(value.get("observations"), list) or _is_observation(value)


def records(value: Fields) -> Iterator[Record]:
    held = value.get("observations") or dig(value, "trace", "observations")
    observations = [value] if _is_observation(value) else objects(held)
    if not observations and value.get("observations") != []:
        yield Record(Skipped("Langfuse's traces, whose usage is in their observations"))
    for fields in observations:
        span = TraceSpan(
            trace=str(first(fields, "traceId", "trace_id") or ""),
            id=str(fields.get("id") or ""),
            parent=str(first(fields, "parentObservationId", "parent_observation_id") or ""),
            is_agent=str(fields.get("type", _CALLS[0])).upper() not in _CALLS,
        )
        try:
            yield Record(_line(fields, span.is_agent), span)
        except UserError as error:
            yield Record(error, span)


def _is_observation(value: Fields) -> bool:
    has_time = "startTime" in value or "start_time" in value
    has_trace = "traceId" in value or "trace_id" in value
    has_details = "usageDetails" in value or "usage_details" in value
    return has_details or ((has_time or has_trace) and str(value.get("type")).isupper())


def _line(fields: Fields, is_agent: bool) -> Fields | Skipped:
    details = parsed(first(fields, "usageDetails", "usage_details", "usage"))
    has_input = isinstance(details, dict) and first(details, "input", "input_tokens")
    usage = _usage(details) if isinstance(details, dict) and (has_input or not is_agent) else None
    if is_agent and not usage:
        return Skipped("observations that are no call to a model")
    if dig(details, "unit") not in (None, "TOKENS"):
        raise UserError("this generation's usage is not in tokens")
    failed = fields.get("level") == "ERROR"
    if not (usage or failed):
        raise UserError(NO_USAGE)
    model = first(fields, "model", "providedModelName", "provided_model_name")
    settings = parsed(first(fields, "modelParameters", "model_parameters"))
    return {
        "model": model or ("an agent's unnamed model" if is_agent else None),
        "usage": usage,
        "response": {"content": parsed(first(fields, "output", "input"))},
        "time": first(fields, "startTime", "start_time"),
        "service_tier": dig(settings, "service_tier"),
        "error": failed,
        "cost": None
        if is_agent
        else first(fields, "totalCost", "total_cost", "calculatedTotalCost"),
    }


def _usage(details: Fields) -> Usage | None:
    is_nested = any(isinstance(value, dict | list) for value in details.values())
    if is_nested and (usage := read_usage(details)):  # a provider's own usage
        return usage
    counts, unpriced = _counts_by_kind(details)
    if not any(counts.values()):
        return None

    by_lifetime = counts["cache_write_1h"] + counts["cache_write_5m"]
    is_given_twice = counts["cache_write"] == by_lifetime
    written = by_lifetime if is_given_twice else counts["cache_write"] + by_lifetime
    input_details = counts["cache_read"] + written + counts["input_audio"] + counts["more_input"]
    output_details = counts["reasoning"] + counts["output_audio"] + counts["more_output"]

    # Some frameworks count the details within `input` or `output` anyway. The total tells which.
    gap = counts["total"] - counts["input"] - counts["output"]
    readings = [(input_details, output_details), (input_details, 0), (0, output_details), (0, 0)]
    fitting = [
        (extra_input, extra_output)
        for extra_input, extra_output in readings
        if extra_input + extra_output == gap
        and counts["input"] + extra_input >= input_details
        and counts["output"] + extra_output >= output_details
    ]
    extra_input, extra_output = (fitting or readings)[0]
    if not (counts["input"] + extra_input or counts["output"] + extra_output):
        raise UserError("this generation's usage has only a total, which can't be priced")
    if counts["total"] and not fitting:
        if gap < extra_input + extra_output:
            unpriced.append(TOTAL_IS_LOWER)
        else:
            unpriced.append(TOTAL_IS_HIGHER if counts["output"] else NO_OUTPUT)
    return Usage(
        input=counts["input"] + extra_input,
        cache_read=counts["cache_read"],
        cache_write=written,
        output=counts["output"] + extra_output,
        reasoning=counts["reasoning"],
        cache_write_1h=counts["cache_write_1h"],
        other={f"{k}_tokens": counts[k] for k in ("input_audio", "output_audio") if counts[k]},
        unpriced=tuple(unpriced),
    )


def _counts_by_kind(details: Fields) -> tuple[Counter[str], list[str]]:
    """Add up the counts by the kinds in `_KINDS`, and describe those that we don't know."""
    counts: Counter[str] = Counter()
    unknown = []
    for key, value in details.items():
        name = re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower()
        kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name)), "")
        if kind and _KNOWN_WORDS.issuperset(re.split("[._]", name)) and value is not None:
            counts[kind] += whole_number(value, key)
        elif is_count(key, value) or (value and isinstance(value, dict | list)):
            unknown.append(unknown_count(key))
            if kind and isinstance(value, int) and value > 0:
                counts[kind] += value  # it is at least priced as what it resembles
    return counts, unknown
