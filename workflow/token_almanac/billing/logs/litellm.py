"""LiteLLM's standard logging payload, and its proxy's spend logs. Input includes cached tokens."""

from collections.abc import Iterator
from typing import Any

from token_almanac.billing.apis.conversation import compact
from token_almanac.billing.logs.logged import Fields, Found, first
from token_almanac.billing.logs.replies import dig, parsed

_CUTS = (
    "redacted-by-litellm",
    "litellm_truncated",
    "truncated by litellm",
    "base64_data truncated",
)
_COUNTS = ("prompt_tokens", "completion_tokens", "total_tokens")


def matches(value: Fields) -> bool:
    is_priced = "response_cost" in value or "spend" in value
    is_payload = "call_type" in value and (is_priced or "startTime" in value)
    return is_payload or isinstance(value.get("standard_logging_object"), dict)


def _object(value: Any) -> Fields:
    found = parsed(value)
    return found if isinstance(found, dict) else {}


def _request(value: Fields) -> Fields:
    """Empty unless the log has its settings, which hold the tools, and all of its text."""
    body = _object(value.get("proxy_server_request"))
    body = _object(body.get("body")) or body
    messages = parsed(value.get("messages"))
    if not body and messages and "model_parameters" in value:
        key = "input" if "responses" in str(value.get("call_type")) else "messages"
        body = _object(value["model_parameters"]) | {key: messages}
        body.pop("extra_body", None)
    text = compact(body)
    return {} if any(cut in text for cut in _CUTS) else body


def lines(value: Fields) -> Iterator[Found]:
    value = _object(value.get("standard_logging_object")) or value
    about, reply = _object(value.get("metadata")), _object(value.get("response"))
    counts = {key: value.get(key) for key in _COUNTS} | _object(
        about.get("additional_usage_values")
    )
    whole = (
        about.get("usage_object"),
        dig(value, "hidden_params", "usage_object"),
        reply.get("usage"),
    )
    usage = next((each for each in whole if dig(each, "prompt_tokens")), counts)
    cost = first(value, "response_cost", "spend")
    failed = (value.get("status") or about.get("status")) == "failure" and not cost
    # LiteLLM answered it from a cache of its own, and called no provider.
    is_free = failed or str(value.get("cache_hit")).lower() == "true"
    yield {
        "model": value.get("model"),
        "request": _request(value) or None,
        "usage": None if is_free else usage,
        "response": {} if is_free else reply,
        "time": value.get("startTime"),
        "host": value.get("api_base"),
        "provider": value.get("custom_llm_provider"),
        "service_tier": "batch"
        if "batch" in str(value.get("call_type"))
        else dig(value, "cost_breakdown", "service_tier"),
        "error": is_free,
        "cost": cost,
    }
