"""Read what a request's price depends on besides its tokens.

That is its time, service tier, host, output limit, cache lifetime and hosted tools.
"""

import datetime
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from token_almanac.billing.logs.logged import Fields, dig, first, objects
from token_almanac.billing.logs.replies import objects_in
from token_almanac.billing.prices.cache_rules import PRICED_LIFETIMES
from token_almanac.billing.prices.hosts import Host, identify_host
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.prices.usage import Usage

TIMES = ("timestamp", "time", "created_at", "created", "start_time", "startTime", "createTime")
ADDRESSES = ("host", "url", "api_base", "base_url")
_EARLIEST = 1e8  # seconds since 1970. A smaller number is a duration, or a placeholder
_PLAIN_TIERS = ("default", "auto", "standard", "standard_only", "on_demand", "unspecified")
_OUTPUT_LIMITS = (
    *("max_completion_tokens", "max_tokens", "max_output_tokens", "maxOutputTokens", "maxTokens"),
)
_NESTED_SETTINGS = ("generationConfig", "generation_config", "config", "inferenceConfig")
# Items of an OpenAI reply that each have a fee, and their units in genai-prices.
_COUNTED_CALLS = {"web_search_call": "web_searches", "file_search_call": "storage_searches"}
# Tools with a fee that a reply's usage doesn't show. Anthropic's usage does show its own.
_HOSTED_TOOLS = {
    **dict.fromkeys(["web_search", "web_search_preview"], "web search"),
    **dict.fromkeys(["googleSearch", "google_search", "googleSearchRetrieval"], "Google Search"),
    **dict.fromkeys(["googleMaps", "google_maps"], "Google Maps"),
    "file_search": "file search",
    "code_interpreter": "the code interpreter",
    "image_generation": "image generation",
}


def read_time(value: Any) -> datetime.datetime | None:
    """Read ISO 8601, as UTC if it has no zone, or a Unix time in seconds to nanoseconds."""
    try:
        if isinstance(value, str) and not value.replace(".", "").isdigit():
            time = datetime.datetime.fromisoformat(value.removesuffix(" UTC"))
            return time.replace(tzinfo=time.tzinfo or datetime.UTC).astimezone(datetime.UTC)
        seconds = float(value)
        for _ in ("milli", "micro", "nano"):
            seconds = seconds / 1000 if seconds > 1000 * _EARLIEST else seconds
        if seconds > _EARLIEST:
            return datetime.datetime.fromtimestamp(seconds, datetime.UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        pass
    return None


def service_tier(line: Fields, body: Fields, reply: Fields, usage: Fields) -> str:
    """Return the tier that the reply reports, or else the one that the request asks for."""
    billed = _tier_in(usage) or _tier_in(reply) or _langchains_tier(usage)
    # Anthropic's speed is separate from its service tier, and only a reported speed overrides it.
    if body.get("speed") == "fast" and billed in ("", STANDARD) and not usage.get("speed"):
        return "fast"
    if line.get("service_tier") == "batch":  # the replies in a batch's output say "default"
        return "batch"
    is_batch_input = "custom_id" in line and ("body" in line or "params" in line)
    is_batch_input = is_batch_input or line.keys() == {"key", "request"}
    asked = "batch" if is_batch_input else _tier_in(line) or _tier_in(body)
    return billed or asked or _tier_in(body.get("config")) or STANDARD


def host(line: Fields, usage: Fields) -> Host:
    label = line["provider"][:100] if isinstance(line.get("provider"), str) else ""
    urls = [line[key][:300] for key in ADDRESSES if isinstance(line.get(key), str)] or [""]
    candidates = [identify_host(url) for url in urls]
    found = next((each for each in candidates if each.provider), None)
    found = found or max((identify_host(url, label) for url in urls), key=lambda h: bool(h.address))
    # Only Vertex AI reports a traffic type.
    return found._replace(is_vertex=True) if first(usage, "trafficType", "traffic_type") else found


def max_output(body: Fields) -> int | None:
    """Return the most output tokens that a request allows, over all the replies it asks for."""
    holders = [body, *filter(None, map(body.get, _NESTED_SETTINGS))]
    limit = _positive_number(holders, _OUTPUT_LIMITS)
    replies = _positive_number(holders, ("n", "candidateCount", "candidate_count")) or 1
    return limit and limit * replies


def cache_ttl(body: Fields) -> str:
    """Return the cache lifetime that a request asks for, "off" for no caching, or ""."""
    messages = objects(body.get("messages")) + objects(body.get("input"))
    lists = [body.get("system"), body.get("tools"), dig(body, "toolConfig", "tools")]
    lists += [message.get("content") for message in messages]
    holders = [body, *messages, *(block for blocks in lists for block in objects(blocks))]
    marks = [each.get("cache_control") or each.get("cachePoint") for each in holders]
    if lifetimes := {str(dig(mark, "ttl") or "5m") for mark in marks if mark}:
        return "1h" if "1h" in lifetimes else lifetimes.pop()[:20]
    options = body.get("prompt_cache_options")
    if dig(options, "mode") == "explicit" and not any(
        "prompt_cache_breakpoint" in each for each in holders
    ):
        return "off"
    return str(dig(options, "ttl") or "")[:20]


def with_extra_charges(usage: Usage, body: Fields, reply: Fields, model: str, ttl: str) -> Usage:
    """Add the charges that only the request or the reply shows. Name those that we can't price."""
    parts = [each for _, each in objects_in(reply)]
    calls = Counter(str(each.get("type")) for each in parts)
    units = {unit: calls[kind] for kind, unit in _COUNTED_CALLS.items() if calls[kind]}
    tools = list(_tool_types(body, reply))
    if any(each.get("output") for each in parts):  # the reply lists the tools that were used
        tools = [t for t in tools if calls[f"{t}_call"] and f"{t}_call" not in _COUNTED_CALLS]
    unpriced = [f"any fee for {_HOSTED_TOOLS[tool]}" for tool in tools if tool in _HOSTED_TOOLS]

    groundings = objects([first(each, "groundingMetadata", "grounding_metadata") for each in parts])
    if queries := _search_queries(groundings):
        # Gemini 3 and later bill each query. Earlier models bill once for a grounded prompt.
        units["web_searches"] = 1 if re.search(r"gemini-[12]\b", model) else len(queries)
        unpriced = [reason for reason in unpriced if "Google Search" not in reason]
    elif groundings and not unpriced:
        unpriced.append("any fee for grounding")

    if "web_search_options" in body and "web_searches" not in usage.other:
        unpriced.append("any fee for web search")
    if body.get("cachedContent") or dig(body, "config", "cached_content"):
        unpriced.append("the storage of a cache")
    if usage.cache_write and ttl not in PRICED_LIFETIMES:
        unpriced.append(f"the surcharge for a cache that lasts {ttl}")
    if reply.get("broken_off"):
        unpriced.append("output, in a stream that breaks off")
    if units:
        usage = replace(usage, other={**usage.other, **units})
    return usage.with_unpriced(*unpriced)


def _tool_types(body: Fields, reply: Fields) -> Iterator[str]:
    """Yield the type of each tool that the request offers. Gemini gives it as a key."""
    for tool in objects(body.get("tools") or dig(body, "config", "tools") or reply.get("tools")):
        yield from map(str, [tool["type"]] if "type" in tool else tool)


def _search_queries(groundings: list[Fields]) -> set[str]:
    lists = (first(each, "webSearchQueries", "web_search_queries") for each in groundings)
    return {str(query) for each in lists if isinstance(each, list) for query in each if query}


def _tier_in(fields: Any) -> str:
    if not isinstance(fields, dict):
        return ""
    if fields.get("speed") == "fast":
        return "fast"
    named = first(fields, "service_tier", "serviceTier", "trafficType", "traffic_type")
    named = named.get("type") if isinstance(named, dict) else named
    if not isinstance(named, str):
        return ""
    name = named.lower()[:40].removeprefix("service_tier_").removeprefix("on_demand_")
    return STANDARD if name.removeprefix("traffic_type_") in _PLAIN_TIERS else name


def _langchains_tier(usage: Fields) -> str:
    """LangChain reports the tier as the name of a count."""
    tiers = ("flex", "priority")
    return next((t for t in tiers if dig(usage, "input_token_details", t) is not None), "")


def _positive_number(holders: list[Any], keys: tuple[str, ...]) -> int | None:
    values = (dig(holder, key) for holder in holders for key in keys)
    return next((int(v) for v in values if isinstance(v, int | Decimal) and 0 < v < 1e15), None)
