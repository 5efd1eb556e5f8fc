"""One counting request through a provider's official SDK, and the true cause if it fails.

The retries are ours. One SDK waits in silence for as long as it is told, and the other tries a
spent quota again.

A real request, to the part of it that a provider's counting endpoint takes.
"""

import importlib
import inspect
import os
import time
from collections.abc import Iterator, Mapping
from functools import cached_property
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


RETRIES = 5
BACKOFF = 0.5  # seconds, doubled at each retry, unless the reply names a wait
MAX_WAIT = 120
TIMEOUT = 60
_KEPT = "the replies so far are kept."
_SPENT = {"insufficient_quota", "billing_hard_limit_reached", "billing_error"}


def _parameters(*methods: Any) -> set[str]:
    names = {name for method in methods for name in inspect.signature(method).parameters}
    return {n for n in names - {"self", "timeout", "model"} if not n.startswith("extra_")}


def _details(error: Any) -> Mapping[str, Any]:
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else None
    return body if isinstance(body, dict) else {}


class CountingClient:
    def __init__(self, name: str, provider: str, model: str) -> None:
        self._name, self._provider, self._model = name, provider, model
        self._variable = f"{provider.upper()}_API_KEY"

    @cached_property
    def _sdk(self) -> Any:
        try:
            return importlib.import_module(self._provider)
        except ImportError:
            raise UserError(
                f"{self._name} needs the {self._provider} SDK. In the clone: "
                'pip install ".[providers]"'
            ) from None

    @cached_property
    def _key(self) -> str:
        key = os.environ.get(self._variable, "").strip()
        if not key:
            raise UserError(f"{self._name} needs a key. Set {self._variable}.")
        if not (key.isascii() and key.isprintable()):
            raise UserError(f"{self._variable} holds a character that no key has. Set it again.")
        return key

    @cached_property
    def _service(self) -> Any:
        kind = self._sdk.Anthropic if self._provider == "anthropic" else self._sdk.OpenAI
        return kind(api_key=self._key, max_retries=0, timeout=TIMEOUT)

    def fields(self) -> tuple[set[str], set[str]]:
        """The fields that the counting endpoint takes, and those of a real request."""
        resources = importlib.import_module(f"{self._sdk.__name__}.resources")
        if self._provider == "anthropic":
            both = resources.Messages, resources.beta.Messages
            counted = _parameters(*(each.count_tokens for each in both))
            return counted, _parameters(*(each.create for each in both))
        responses = importlib.import_module("openai.resources.responses")
        real = _parameters(responses.Responses.create, resources.chat.Completions.create)
        return _parameters(responses.InputTokens.count), real

    def _endpoint(self, request: Mapping[str, Any]) -> Any:
        if self._provider == "openai":
            return self._service.responses.input_tokens.count
        stable = self._service.messages.count_tokens
        is_stable = request.keys() <= _parameters(stable)
        return stable if is_stable else self._service.beta.messages.count_tokens

    def count(self, request: Mapping[str, Any]) -> int:
        sdk, endpoint, retries = self._sdk, self._endpoint(request), 0
        while True:
            wait = None
            try:
                reply = endpoint(model=self._model, **request)
                break
            except sdk.APIStatusError as error:
                wait = self._wait_or_refuse(error)
                failure = f"answered HTTP {error.status_code}"
            except sdk.APITimeoutError:
                failure = f"gave no reply in {TIMEOUT} s"
            except sdk.APIConnectionError:
                failure = "could not be reached"
            except (sdk.APIError, ValueError):  # such as a reply that is no JSON
                reply = None
                break
            except TypeError as error:
                raise UserError(f"the {self._provider} SDK refuses the request: {error}") from None
            if retries == RETRIES:
                raise UserError(
                    f"{self._provider} {failure} after {RETRIES} retries. Run again later: {_KEPT}"
                )
            if wait and wait >= 5:
                note(f"{self._provider} {failure}; waiting {wait:.0f} s, as it asks")
            time.sleep(BACKOFF * 2**retries if wait is None else wait)
            retries += 1
        count = getattr(reply, "input_tokens", None)
        if not isinstance(count, int):
            raise UserError(f"{self._provider} answered without a count. Check any proxy.")
        return count

    def _wait_or_refuse(self, error: Any) -> float | None:
        """The wait that the reply asks for, if any. Raises where another try wouldn't help."""
        from token_almanac.download.http import asked_wait

        status, details = error.status_code, _details(error)
        start = f"{self._provider} answered HTTP {status}"
        said = str(details.get("message") or error.message).replace(self._key, "***")
        said = said[:300].rstrip(".")
        if status == 401:  # the body may quote a part of the key
            raise UserError(f"{start}: it refuses the key. Check {self._variable}.")
        if status == 402 or _SPENT & {str(details.get("code")), str(details.get("type"))}:
            raise UserError(
                f"{start}: the account's quota or credit is used up. Check its plan and billing."
            )
        if status == 403:
            raise UserError(f"{start}, no permission to use {self._model}: {said}.")
        if status not in (408, 409, 429) and status < 500:
            raise UserError(f"{start} for {self._model}: {said}.")
        wait = asked_wait(error.response.headers)
        if wait and wait > MAX_WAIT:
            raise UserError(f"{start}, and asks to wait {wait:.0f} s. Run again then: {_KEPT}")
        return wait
