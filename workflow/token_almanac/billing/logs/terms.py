"""What a request's price turns on besides its tokens: time, tier, host and hosted tools."""

import datetime
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from typing import Any

from token_almanac.billing.logs.replies import dig, objects_in
from token_almanac.billing.prices.tariff import STANDARD, provider_at, provider_called
from token_almanac.billing.prices.usage import Usage

Fields = dict[str, Any]
TIMES = ("timestamp", "time", "created_at", "created", "start_time", "startTime", "createTime")
ADDRESSES = ("host", "url", "api_base", "base_url")
_PLAIN_TIERS = ("default", "auto", "standard", "standard_only", "on_demand", "unspecified")
_LIMITS = ("max_completion_tokens", "max_tokens", "max_output_tokens", "maxOutputTokens")
_SETTINGS = ("generationConfig", "generation_config", "config", "inferenceConfig")
_COUNTED_CALLS = {"web_search_call": "web_searches", "file_search_call": "storage_searches"}
# Tools with a fee that a reply's usage doesn't show. Anthropic's have a date in their type.
_HOSTED = {
    **dict.fromkeys(["web_search", "web_search_preview"], "web search"),
    **dict.fromkeys(["googleSearch", "google_search", "googleSearchRetrieval"], "Google Search"),
    **dict.fromkeys(["googleMaps", "google_maps"], "Google Maps"),
    "file_search": "file search",
    "code_interpreter": "the code interpreter",
    "image_generation": "image generation",
}
_EARLIEST = 1e8  # seconds since 1970. A smaller number is a duration, or a placeholder.


def read_time(value: Any) -> datetime.datetime | None:
    """ISO 8601, taken as UTC if it has no zone, or seconds to nanoseconds since 1970."""
    try:
        if isinstance(value, str) and not value.replace(".", "").isdigit():
            time = datetime.datetime.fromisoformat(value.removesuffix(" UTC"))
            return time.replace(tzinfo=time.tzinfo or datetime.UTC).astimezone(datetime.UTC)
        seconds = float(value)
        for _ in ("milli", "micro", "nano"):
            seconds = seconds / 1000 if seconds > 1000 * _EARLIEST else seconds
        return (
            datetime.datetime.fromtimestamp(seconds, datetime.UTC) if seconds > _EARLIEST else None
        )
    except (TypeError, ValueError, OverflowError, OSError):
        return None


def _tier_in(fields: Any) -> str:
    if not isinstance(fields, dict):
        return ""
    if fields.get("speed") == "fast":
        return "fast"
    named = fields.get("service_tier") or fields.get("serviceTier")
    named = named or fields.get("trafficType") or fields.get("traffic_type")
    named = named.get("type") if isinstance(named, dict) else named
    if not isinstance(named, str):
        return ""
    name = named.lower()[:40].removeprefix("service_tier_").removeprefix("on_demand_")
    return STANDARD if name.removeprefix("traffic_type_") in _PLAIN_TIERS else name


def tier_of(line: Fields, body: Fields, reply: Fields, usage: Any) -> str:
    """The bill's word, or else the request's."""
    is_batch_line = ("custom_id" in line and ("body" in line or "params" in line)) or (
        line.keys() == {"key", "request"}
    )
    billed = _tier_in(usage) or _tier_in(reply)
    # Anthropic's speed stands beside its service tier, and only the bill's own `speed` undoes it.
    if body.get("speed") == "fast" and billed in ("", STANDARD) and not dig(usage, "speed"):
        return "fast"
    if line.get("service_tier") == "batch":  # the replies in a batch's output say "default"
        return "batch"
    asked = "batch" if is_batch_line else _tier_in(line) or _tier_in(body)
    return billed or asked or _tier_in(body.get("config")) or STANDARD


def host_of(line: Fields) -> str | None:
    addresses = (line[key][:300] for key in ADDRESSES if isinstance(line.get(key), str))
    label = line.get("provider")
    by_label = provider_called(label[:100]) if isinstance(label, str) and label else None
    return next(filter(None, map(provider_at, addresses)), by_label)


def _number(holders: list[Any], keys: tuple[str, ...]) -> int | None:
    values = (dig(holder, key) for holder in holders for key in keys)
    return next((int(v) for v in values if isinstance(v, int | Decimal) and 0 < v < 1e15), None)


def max_output(body: Fields) -> int | None:
    """Over all the replies that the request asks for."""
    holders = [body, *filter(None, map(body.get, _SETTINGS))]
    limit = _number(holders, (*_LIMITS, "maxTokens"))
    return limit and limit * (_number(holders, ("n", "candidateCount", "candidate_count")) or 1)


def with_hosted_tools(usage: Usage, body: Fields, reply: Fields) -> Usage:
    """OpenAI's searches are priced where the reply lists them. Any other such tool is named."""
    calls = Counter(str(each.get("type")) for _, each in objects_in(reply))
    units = {unit: calls[kind] for kind, unit in _COUNTED_CALLS.items() if calls[kind]}
    tools = body.get("tools") or dig(body, "config", "tools") or reply.get("tools")
    kinds = [
        str(kind)
        for tool in (tools if isinstance(tools, list) else [])
        if isinstance(tool, dict)
        for kind in ([tool["type"]] if "type" in tool else tool)
    ]
    if any(each.get("output") for _, each in objects_in(reply)):  # it shows which were used
        kinds = [k for k in kinds if calls[f"{k}_call"] and f"{k}_call" not in _COUNTED_CALLS]
    named = [f"any fee for {_HOSTED[kind]}" for kind in kinds if kind in _HOSTED]
    if "web_search_options" in body and "web_searches" not in usage.other:
        named.append("any fee for web search")
    if body.get("cachedContent") or dig(body, "config", "cached_content"):
        named.append("the storage of a cache")
    return replace(usage, other={**usage.other, **units}).lacking(*named)
