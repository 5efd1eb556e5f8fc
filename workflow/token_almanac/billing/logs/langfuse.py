"""Langfuse's observations, alone or in their trace, from its API, its page or a blob export.

Each key of the usage is meant to count its tokens once, so `input` leaves out the cached ones.
An observation's `input` is whatever the framework sent, so it is never counted.
"""

import re
from collections import Counter
from collections.abc import Iterator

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
from token_almanac.billing.prices.usage import NO_OUTPUT, Usage, read_usage, whole
from token_almanac.core.errors import UserError

_CALLS = ("GENERATION", "EMBEDDING")
# The keys are the framework's own. The first pattern that fits says what one counts.
_KINDS = {
    "total": r"^total",
    "cache_write_1h": r"cache.*1h|ephemeral_1h",
    "cache_write_5m": r"cache.*5m|ephemeral_5m",
    "cache_write": r"cache.*(creation|write)",
    "cache_read": r"cache(?!.*miss)",
    "reasoning": r"reasoning|thought|thinking",
    "input_audio": r"^(input|prompt).*audio",
    "output_audio": r"^(output|completion).*audio",
    "input": r"^(input|prompt)(_tokens?(_count)?)?$",
    "output": r"^(output|completion|candidates)(_tokens?(_count)?)?$",
    "more_input": r"^(input|prompt)(?!.*miss)",
    "more_output": r"^(output|completion)",
}


def _is_observation(value: Fields) -> bool:
    timed = "startTime" in value or "start_time" in value
    traced = "traceId" in value or "trace_id" in value
    details = "usageDetails" in value or "usage_details" in value
    return details or ((timed or traced) and str(value.get("type")).isupper())


def matches(value: Fields) -> bool:
    is_trace = "bookmarked" in value or "htmlPath" in value or isinstance(value.get("trace"), dict)
    is_trace = is_trace and not {"messages", "request", "body"} & value.keys()
    return is_trace or isinstance(value.get("observations"), list) or _is_observation(value)


def _usage(details: Fields) -> Usage | None:
    if any(isinstance(value, dict) for value in details.values()):  # a provider's own usage
        return read_usage(details)
    counts: Counter[str] = Counter()
    unknown = []
    for key, value in details.items():
        kind = next((kind for kind, fits in _KINDS.items() if re.search(fits, key.lower())), "")
        if kind and value is not None:
            counts[kind] += whole(value, key)
        elif value and key != "unit":
            unknown.append(f"`{key:.40}`, a field that we don't know")
    if not any(counts.values()):
        return None
    lengths = counts["cache_write_1h"] + counts["cache_write_5m"]
    is_sum = counts["cache_write"] == lengths  # given whole, and again by length
    written = lengths if is_sum else counts["cache_write"] + lengths
    sent = counts["cache_read"] + written + counts["input_audio"] + counts["more_input"]
    made = counts["reasoning"] + counts["output_audio"] + counts["more_output"]
    # Some frameworks count these within `input` or `output` all the same. The total tells which.
    gap = counts["total"] - counts["input"] - counts["output"]
    readings = [(sent, made), (sent, 0), (0, made), (0, 0)]
    sent, made = next(
        (
            (more_sent, more_made)
            for more_sent, more_made in readings
            if more_sent + more_made == gap
            and counts["input"] + more_sent >= sent
            and counts["output"] + more_made >= made
        ),
        readings[0],
    )
    if not (counts["input"] + sent or counts["output"] + made):
        raise UserError("this generation's usage has only a total, which can't be priced")
    return Usage(
        input=counts["input"] + sent,
        cache_read=counts["cache_read"],
        cache_write=written,
        output=counts["output"] + made,
        reasoning=counts["reasoning"],
        cache_write_1h=counts["cache_write_1h"],
        other={f"{k}_tokens": counts[k] for k in ("input_audio", "output_audio") if counts[k]},
        unpriced=(*unknown, *([NO_OUTPUT] if gap > sent + made and not counts["output"] else [])),
    )


def _line(fields: Fields) -> Fields | Passed:
    if str(fields.get("type", _CALLS[0])).upper() not in _CALLS:
        return Passed("observations that are no call to a model")
    details = parsed(first(fields, "usageDetails", "usage_details", "usage"))
    if dig(details, "unit") not in (None, "TOKENS"):
        raise UserError("this generation's usage is not in tokens")
    usage = _usage(details) if isinstance(details, dict) else None
    failed = fields.get("level") == "ERROR"
    if not (usage or failed):
        raise UserError(NO_USAGE)
    settings = parsed(first(fields, "modelParameters", "model_parameters"))
    return {
        "model": first(fields, "model", "providedModelName", "provided_model_name"),
        "usage": usage,
        "response": {"content": parsed(first(fields, "output", "input"))},
        "time": first(fields, "startTime", "start_time"),
        "service_tier": dig(settings, "service_tier"),
        "error": failed,
        "cost": first(fields, "totalCost", "total_cost", "calculatedTotalCost"),
    }


def lines(value: Fields) -> Iterator[Found]:
    held = value.get("observations") or dig(value, "trace", "observations")
    observations = [value] if _is_observation(value) else objects(held)
    if not observations:
        return iter([Passed("Langfuse's traces, whose usage is in their observations")])
    parents = ("parentObservationId", "parent_observation_id")
    steps = [TraceStep(str(o.get("id")), str(first(o, *parents) or ""), o) for o in observations]
    return each_call_once(steps, _line)
