"""A real request, to the part of it that a provider's counting endpoint takes."""

from collections.abc import Iterator, Mapping
from typing import Any

from token_almanac.core.errors import UserError, note, suggest

Body = dict[str, Any]

# These shape the reply or its delivery, and add nothing to the input.
_REPLY_ONLY = {
    *("max_tokens", "max_output_tokens", "max_completion_tokens", "max_tool_calls", "n", "seed"),
    *("temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty", "logit_bias"),
    *("stop", "stop_sequences", "logprobs", "top_logprobs", "include", "prediction"),
    *("stream", "stream_options", "background", "store", "service_tier", "inference_geo"),
    *("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
    *("model", "metadata", "user", "safety_identifier", "moderation", "anthropic_version"),
}


def countable(provider: str, request: Mapping[str, Any], taken: set[str], real: set[str]) -> Body:
    """`taken` are the fields of the counting endpoint, and `real` those of a real request."""
    body = {k: v for k, v in request.items() if k not in _REPLY_ONLY and v is not None}
    try:
        body = _for_anthropic(body) if provider == "anthropic" else _for_openai(body)
    except (AttributeError, LookupError, TypeError) as error:
        raise UserError(
            f"the request is not in {provider}'s shape ({type(error).__name__}: {error}). Mend it."
        ) from None
    for field in sorted(body.keys() - taken):
        if field not in real:
            known = suggest(field, taken | real)
            raise UserError(f"{provider} knows no request field '{field}'. {known}")
        note(f"{provider} can't count '{field}', so whatever it adds to the input is left out")
    if provider == "anthropic" and "messages" not in body:
        raise UserError("the request has no 'messages'. Add them.")
    return {field: value for field, value in body.items() if field in taken}


def _for_anthropic(body: Body) -> Body:
    if "output_format" in body:  # the older name
        body["output_config"] = {"format": body.pop("output_format")} | body.get(
            "output_config", {}
        )
    if "anthropic_beta" in body:  # as Bedrock spells it
        body["betas"] = body.pop("anthropic_beta")
    return body


def _for_openai(body: Body) -> Body:
    """Only the Responses API counts, so a Chat Completions request is written in its shape."""
    if "messages" not in body:
        return body
    note("openai counts only for its Responses API; Chat Completions may bill a little otherwise")
    messages = body.pop("messages")
    calls = (call for message in messages for call in message.get("tool_calls") or [])
    custom = {call["id"] for call in calls if "custom" in call}
    body["input"] = [item for message in messages for item in _items(message, custom)]
    functions = [{"type": "function", "function": each} for each in body.pop("functions", [])]
    if tools := [*body.get("tools", []), *functions]:
        body["tools"] = list(map(_tool, tools))
    if choice := body.pop("function_call", None):
        body["tool_choice"] = choice if isinstance(choice, str) else {"type": "function"} | choice
    elif isinstance(body.get("tool_choice"), dict):
        body["tool_choice"] = choice = _flat(body["tool_choice"])
        if choice["type"] == "allowed_tools":
            choice["tools"] = list(map(_flat, choice["tools"]))
    if "response_format" in body:
        body["text"] = {"format": _flat(body.pop("response_format"))}
    if "verbosity" in body:
        body["text"] = body.get("text", {}) | {"verbosity": body.pop("verbosity")}
    if "reasoning_effort" in body:
        body["reasoning"] = {"effort": body.pop("reasoning_effort")}
    return body


def _flat(value: Body) -> Body:
    """Chat nests the details under the name of their type, and Responses doesn't."""
    kind = value["type"]
    return {key: each for key, each in value.items() if key != kind} | dict(value.get(kind, {}))


def _tool(nested: Body) -> Body:
    tool = _flat(nested)
    if "format" in tool:  # of a custom tool, whose grammar is nested in turn
        tool["format"] = _flat(tool["format"])
    return {"strict": False} | tool if tool["type"] == "function" else tool  # Chat's default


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
    return _flat(part) | {"type": "input_file"} if part["type"] == "file" else part


def _items(message: Body, custom: set[str]) -> Iterator[Body]:
    """`custom` has the ids of the calls of custom tools."""
    role, content = message["role"], message.get("content")
    if isinstance(content, list):
        content = [_part(part, role) for part in content]
    if role in ("tool", "function"):
        call = message["tool_call_id" if role == "tool" else "name"]
        kind = "custom_tool_call_output" if call in custom else "function_call_output"
        yield {"type": kind, "call_id": call, "output": content or ""}
    elif content is not None:
        yield {"role": role, "content": content}
    if older := message.get("function_call"):
        yield {"type": "function_call", "call_id": older["name"]} | older
    for call in message.get("tool_calls") or []:
        if "custom" in call:
            yield {"type": "custom_tool_call", "call_id": call["id"]} | call["custom"]
        else:
            yield {"type": "function_call", "call_id": call["id"]} | call["function"]
