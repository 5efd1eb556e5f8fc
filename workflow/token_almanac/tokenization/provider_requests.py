"""Reduce a real API request to the fields that a provider's token-counting endpoint accepts."""

from collections.abc import Iterator, Mapping
from typing import Any

from token_almanac.core.errors import UserError, note, suggest

Body = dict[str, Any]

# These fields affect only the reply or its delivery, and add no input tokens.
_REPLY_ONLY = {
    *("max_tokens", "max_output_tokens", "max_completion_tokens", "max_tool_calls", "n", "seed"),
    *("temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty", "logit_bias"),
    *("stop", "stop_sequences", "logprobs", "top_logprobs", "include", "prediction"),
    *("stream", "stream_options", "background", "store", "service_tier", "inference_geo"),
    *("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
    *("model", "metadata", "user", "safety_identifier", "moderation", "anthropic_version"),
}


def counting_request(
    provider: str, request: Mapping[str, Any], accepted: set[str], known: set[str]
) -> Body:
    """Return the body to send to the counting endpoint, which takes the `accepted` fields.

    `known` are the fields of a real request. One that can't be counted gets a note, and an unknown
    field is an error.
    """
    body = {
        field: value
        for field, value in request.items()
        if field not in _REPLY_ONLY and value is not None
    }
    try:
        body = _for_anthropic(body) if provider == "anthropic" else _for_openai(body)
    except (AttributeError, LookupError, TypeError) as error:
        raise UserError(
            f"the request is not in {provider}'s shape ({type(error).__name__}: {error}). Fix it."
        ) from None
    for field in sorted(body.keys() - accepted):
        if field not in known:
            hint = suggest(field, accepted | known)
            raise UserError(f"{provider} knows no request field '{field}'. {hint}")
        note(f"{provider} can't count '{field}', so whatever it adds to the input is left out")
    if provider == "anthropic" and "messages" not in body:
        raise UserError("the request has no 'messages'. Add them.")
    return {field: value for field, value in body.items() if field in accepted}


def _for_anthropic(body: Body) -> Body:
    if "output_format" in body:  # the older name
        output_format = {"format": body.pop("output_format")}
        body["output_config"] = output_format | body.get("output_config", {})
    if "anthropic_beta" in body:  # as Bedrock spells it
        body["betas"] = body.pop("anthropic_beta")
    return body


def _for_openai(body: Body) -> Body:
    """Convert a Chat Completions request for the Responses API, the only one that counts."""
    if "messages" not in body:
        return body
    note("openai counts only for its Responses API; Chat Completions may bill a little differently")
    messages = body.pop("messages")
    calls = (call for message in messages for call in message.get("tool_calls") or [])
    custom_ids = {call["id"] for call in calls if "custom" in call}
    body["input"] = [item for message in messages for item in _items(message, custom_ids)]
    functions = [{"type": "function", "function": each} for each in body.pop("functions", [])]
    if tools := [*body.get("tools", []), *functions]:
        body["tools"] = list(map(_tool, tools))
    if choice := body.pop("function_call", None):
        body["tool_choice"] = choice if isinstance(choice, str) else {"type": "function"} | choice
    elif isinstance(body.get("tool_choice"), dict):
        body["tool_choice"] = choice = _flatten(body["tool_choice"])
        if choice["type"] == "allowed_tools":
            choice["tools"] = list(map(_flatten, choice["tools"]))
    if "response_format" in body:
        body["text"] = {"format": _flatten(body.pop("response_format"))}
    if "verbosity" in body:
        body["text"] = body.get("text", {}) | {"verbosity": body.pop("verbosity")}
    if "reasoning_effort" in body:
        body["reasoning"] = {"effort": body.pop("reasoning_effort")}
    return body


def _flatten(value: Body) -> Body:
    """Turn Chat's {"type": "x", "x": {"name": "f"}} into Responses' {"type": "x", "name": "f"}."""
    kind = value["type"]
    return {key: each for key, each in value.items() if key != kind} | dict(value.get(kind, {}))


def _tool(nested: Body) -> Body:
    tool = _flatten(nested)
    if "format" in tool:  # of a custom tool, whose grammar is nested in turn
        tool["format"] = _flatten(tool["format"])
    return {"strict": False} | tool if tool["type"] == "function" else tool  # as in Chat


def _part(part: Body, role: str) -> Body:
    if part["type"] == "text":
        return {
            "type": "output_text" if role == "assistant" else "input_text",
            "text": part["text"],
        }
    if part["type"] == "image_url":
        image = part["image_url"]
        detail = image.get("detail", "auto")
        return {"type": "input_image", "image_url": image["url"], "detail": detail}
    return _flatten(part) | {"type": "input_file"} if part["type"] == "file" else part


def _items(message: Body, custom_ids: set[str]) -> Iterator[Body]:
    """Convert one Chat message to Responses items. `custom_ids` are the calls of custom tools."""
    role, content = message["role"], message.get("content")
    if isinstance(content, list):
        content = [_part(part, role) for part in content]
    if role in ("tool", "function"):
        call = message["tool_call_id" if role == "tool" else "name"]
        kind = "custom_tool_call_output" if call in custom_ids else "function_call_output"
        yield {"type": kind, "call_id": call, "output": content or ""}
    elif content is not None:
        yield {"role": role, "content": content}
    if legacy_call := message.get("function_call"):
        yield {"type": "function_call", "call_id": legacy_call["name"]} | legacy_call
    for call in message.get("tool_calls") or []:
        if "custom" in call:
            yield {"type": "custom_tool_call", "call_id": call["id"]} | call["custom"]
        else:
            yield {"type": "function_call", "call_id": call["id"]} | call["function"]
