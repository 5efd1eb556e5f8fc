"""A plain line of a log: a request's body, or an object that holds one, its reply or its bill.

What a request's price turns on besides its tokens: time, tier, host and hosted tools.
"""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.apis.detect import read_body
from token_almanac.billing.apis.draft import Node
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.logs.replies import (
    USAGE_KEYS,
    called_in,
    dig,
    objects_in,
    parsed,
    read_reply,
)
from token_almanac.billing.prices.tariff import STANDARD, provider_at, provider_called
from token_almanac.billing.prices.usage import Usage, read_usage, stated_cost
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads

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


NO_BODY = "the log doesn't hold the request as it was sent"
_NO_INPUT = "its usage has no count of input, such as `prompt_tokens` or `input_tokens`"
_BODIES = ("request", "body", "params")
_PROMPTS = ("messages", "contents", "input")
_STATUSES = ("status", "status_code", "statusCode", "http_status")
_FAILURES = ("error", "errored", "failed", "failure", "canceled", "cancelled", "expired")
_BESIDE = {  # what a log writes next to a body's own fields
    *(*USAGE_KEYS, *_STATUSES, *TIMES, *ADDRESSES),
    *("response", "error", "input_tokens", "api", "provider", "id", "request_id", "custom_id"),
}


def _body(line: Node) -> Node:
    body = line
    while key := next(filter(body.has, _BODIES), None):
        if any(map(body.has, _PROMPTS)):
            break
        value = body.data[key]
        if isinstance(value, str):  # as gateways often log a body
            value = loads(value, f"`{body.at(key)}`")
        body = Node({key: value}, body.path).child(key)
    return body


def _forced(body: Node) -> Iterator[str]:
    choice = body.data.get("tool_choice") or body.data.get("function_call")
    choice = choice.get("function", choice) if isinstance(choice, dict) else None
    if isinstance(choice, dict) and isinstance(choice.get("name"), str):
        yield choice["name"]


def _usage(line: Fields, reply: Fields, model: str) -> tuple[Any, Usage | None]:
    """As it was reported, and as we read it. A row of usage alone has its counts at the top."""
    held = [parsed(each[key]) for each in (line, reply) for key in USAGE_KEYS if each.get(key)]
    beside = {k: v for k, v in line.items() if "token" in k.lower() and not k.startswith("max")}
    for reported in (*held, beside):
        if isinstance(reported, Usage):  # another tool's export, which its own reader has read
            return None, reported
        if reported and isinstance(reported, dict) and (usage := read_usage(reported, model)):
            return reported, usage
    beside = {k: v for k, v in beside.items() if k.startswith(("completion_", "output_", "total_"))}
    return next((each for each in (*held, beside) if each), None), None


def _completed(usage: Usage, body: Node, reply: Fields) -> Usage:
    if reply.get("broken_off"):
        usage = usage.lacking("output, in a stream that breaks off")
    return with_hosted_tools(usage, body.data, reply)


def _has_failed(fields: Fields) -> bool:
    statuses = (str(fields[key]).lower() for key in _STATUSES if key in fields)
    refused = any(s in _FAILURES or (s[:3].isdigit() and s[:3] >= "400") for s in statuses)
    error = fields.get("error")
    return refused or bool(error and error not in ("None", "null", "False", "false"))


def _conversation(body: Node, needed: bool) -> tuple[Conversation | None, str]:
    """Or else why there is none. A bill can be priced without it."""
    if not needed and not any(map(body.has, (*_PROMPTS, "prompt"))):
        return None, NO_BODY
    try:
        return read_body(Node({k: v for k, v in body.data.items() if k not in _BESIDE})), ""
    except UserError as error:
        if needed:
            raise
        return None, str(error)


def read_entry(value: object, file: str = "the request", line: int = 1) -> Logged:
    if not isinstance(value, dict):
        raise UserError("a request must be a JSON object")
    outer = Node(value)
    body, reply = _body(outer), read_reply(value.get("response"))
    if not reply and not any(map(body.has, _PROMPTS)):  # a reply alone
        reply = {k: v for k, v in value.items() if k != "usage"}
    names = (node.text(key) for node in (outer, body) for key in ("model", "modelId"))
    replied = (reply.get(key) for key in ("model", "modelVersion", "model_version"))
    answered = next((name for name in replied if name and isinstance(name, str)), "")
    model = next(filter(None, names), answered)
    reported, usage = _usage(value, reply, model)
    failed = (_has_failed(value) or _has_failed(reply)) and not (usage and usage.input)
    usage = None if failed or not usage else _completed(usage, body, reply)
    is_unread = bool(reported) and not (usage or failed)
    if is_unread and not any(map(body.has, _PROMPTS)):
        raise UserError(_NO_INPUT)
    conversation, why_no_body = _conversation(body, needed=not (usage or failed))
    times = [each[key] for each in (value, reply) for key in TIMES if each.get(key)]
    time = next(filter(None, map(read_time, times)), None)
    remarks = [_NO_INPUT] if is_unread else []
    if not time and any(isinstance(each, str) for each in times):
        remarks.append("a time is not ISO 8601 or a Unix time, and is not used")
    if "events" in reply and not (usage or failed):
        remarks.append("a streamed reply has no usage. Ask for it with `stream_options`")
    return Logged(
        file,
        line,
        model,
        conversation,
        usage,
        called=frozenset([*called_in(reply), *_forced(body)]),
        answered=answered,
        host=host_of(value),
        time=time,
        tier=tier_of(value, body.data, reply, reported),
        failed=failed,
        max_output=max_output(body.data),
        stated_usd=stated_cost(value)
        or stated_cost(reported if isinstance(reported, dict) else {}),
        words=reply or value.get("response"),
        why_no_body=why_no_body,
        remarks=tuple(remarks),
    )
