"""Read a logged reply of any API, whole or streamed, for its usage, its text and its tool calls."""

from collections.abc import Iterator
from typing import Any

from token_almanac.billing.apis.conversation import compact
from token_almanac.billing.logs.logged import dig, first, objects, parsed

USAGE_KEYS = ("usage", "usageMetadata", "usage_metadata")
# The fields of a stream's events that describe the whole reply.
_KEPT = (
    *("id", "responseId", "model", "modelVersion", "service_tier", "serviceTier", "created"),
    *("created_at", "error"),
)
_TEXT = ("text", "content", "arguments", "partial_json", "delta")
_NOT_TEXT = ("tools", "instructions", "logprobs", "annotations", "summary", "groundingMetadata")
_CALLS = ("function", "function_call", "functionCall", "toolUse")


def _events(stream: str | list[Any]) -> Iterator[dict[str, Any]]:
    """Yield a stream's events, from the text of server-sent events or from a list."""
    for event in [stream] if isinstance(stream, str) else stream:
        if isinstance(event, str):
            lines = (line.removeprefix("data:") for line in event.split("\n"))
            yield from (each for each in map(parsed, lines) if isinstance(each, dict))
        elif isinstance(event, dict):
            inner = parsed(event.get("data"))
            yield inner if isinstance(inner, dict) else event


def _merged(events: list[dict[str, Any]]) -> dict[str, Any]:
    """Combine events into one reply. Counts are running totals, so the last of each holds."""
    reply: dict[str, Any] = {"events": events}
    for event in events:
        inner = (event.get(key) for key in ("message", "response", "metadata", "x_groq"))
        for holder in (event, *(each for each in inner if isinstance(each, dict))):
            reply |= {key: holder[key] for key in _KEPT if holder.get(key)}
            for usage in map(holder.get, USAGE_KEYS):
                if isinstance(usage, dict):
                    known = reply.setdefault("usage", {})
                    known |= {k: v for k, v in usage.items() if v or not known.get(k)}
        if dig(event, "response", "output"):  # the Responses API ends with the whole reply
            reply["events"] = [event["response"]]
    kinds = [event.get("type") for event in events]
    reply["broken_off"] = "message_start" in kinds and "message_delta" not in kinds
    return reply


def read_reply(value: Any) -> dict[str, Any]:
    """Return a reply as one object, which is empty if only the reply's text was logged."""
    value = parsed(value)
    if isinstance(value, dict):
        if value.get("body") is None:
            return value
        beside = {key: value[key] for key in ("status_code", "status") if key in value}
        return read_reply(value["body"]) | beside
    events = list(_events(value)) if isinstance(value, str | list) else []
    return _merged(events) if events else {}


def objects_in(reply: Any, key: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object in a reply with its key, except in fields that the model didn't write."""
    if isinstance(reply, list):
        for item in reply:
            yield from objects_in(item, key)
    elif isinstance(reply, dict) and key not in _NOT_TEXT and key not in USAGE_KEYS:
        yield key, reply
        for inner, value in reply.items():
            if isinstance(value, dict | list) and inner not in ("input", "args"):
                yield from objects_in(value, inner)


def is_finished(reply: dict[str, Any]) -> bool:
    """Tell whether a reply says why it ended, as a chunk in the middle of a stream doesn't."""
    holders = [reply, *objects(reply.get("choices")), *objects(reply.get("candidates"))]
    return any(first(each, "stop_reason", "finish_reason", "finishReason") for each in holders)


def called_in(reply: Any) -> Iterator[str]:
    """Yield the names of the tools that a reply calls."""
    for key, each in objects_in(reply):
        if (key in _CALLS or each.get("type") in ("tool_use", "function_call")) and "name" in each:
            yield str(each["name"])


def text_in(reply: Any) -> str:
    """Join a reply's visible text and the arguments of its tool calls."""
    if isinstance(reply, str):
        return reply
    found = []
    for _, each in objects_in(reply):
        if not each.get("thought"):
            found += [each[key] for key in _TEXT if isinstance(each.get(key), str)]
            found += [compact(each[key]) for key in ("input", "args") if each.get(key)]
    return "".join(found)
