"""Turn the records of LiteLLM, of Bedrock's invocation logs and of batches into plain lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from token_almanac.billing.apis.conversation import compact
from token_almanac.billing.logs.logged import Fields, Record, Skipped, dig, first, parsed
from token_almanac.billing.logs.replies import read_reply
from token_almanac.billing.prices.usage import is_count, read_usage
from token_almanac.core.errors import UserError

# What LiteLLM leaves in a request that it has redacted or shortened.
_LITELLM_REDACTIONS = (
    *("redacted-by-litellm", "litellm_truncated", "truncated by litellm", "base64_data truncated"),
)
_LITELLM_COUNTS = ("prompt_tokens", "completion_tokens", "total_tokens")
_LITELLM_INFERENCE = re.compile(
    r"completion|embedding|messages|generate_content|^[a/]?responses$|^$"
)
_LITELLM_POLL = re.compile(r"a?(get|retrieve)_")
# Bedrock's logs rename two of the counts in Converse's usage.
_BEDROCK_NAMES = {"inputTokenCount": "inputTokens", "outputTokenCount": "outputTokens"}
_BEDROCK_NAMES |= {f"cache{w}InputTokenCount": f"cache{w}InputTokens" for w in ("Read", "Write")}


def is_litellm(value: Fields) -> bool:
    """Recognize LiteLLM's standard logging payload, and the rows of its proxy's spend logs."""
    is_priced = "response_cost" in value or "spend" in value
    is_payload = "call_type" in value and (is_priced or "startTime" in value)
    return is_payload or isinstance(value.get("standard_logging_object"), dict)


def litellm_records(value: Fields) -> Iterator[Record]:
    value = _object(value.get("standard_logging_object")) or value
    call_type = str(value.get("call_type") or "")
    cost = first(value, "response_cost", "spend")
    has_charge = any(is_count("count", n) for n in (cost, *map(value.get, _LITELLM_COUNTS)))
    if not (has_charge or _LITELLM_INFERENCE.search(call_type)):
        # A poll holds the reply and its usage, but LiteLLM counts those under the call itself.
        yield Record(Skipped("LiteLLM's records that are no call to a model, such as polls"))
        return

    metadata, reply = _object(value.get("metadata")), _object(value.get("response"))
    usage: Any = _litellm_usage(value, metadata, reply)
    if "batch" in call_type:  # one record sums all of a batch's requests
        try:
            usage = (read := read_usage(usage)) and replace(read, is_sum=True)
        except UserError as error:
            yield Record(error)
            return
    failed = (value.get("status") or metadata.get("status")) == "failure" and not cost
    # On a cache hit, LiteLLM answered from its own cache and called no provider.
    is_free = failed or str(value.get("cache_hit")).lower() == "true"
    line = {
        "model": value.get("model"),
        "request": _litellm_request(value) or None,
        "usage": None if is_free else usage,
        "response": {} if is_free else reply,
        "time": value.get("startTime"),
        "host": value.get("api_base"),
        "provider": value.get("custom_llm_provider"),
        "service_tier": (
            "batch" if "batch" in call_type else dig(value, "cost_breakdown", "service_tier")
        ),
        "error": is_free,
        "cost": cost,
    }
    if not is_free:  # a cache hit has the id of the call that it repeats
        line["id"] = first(value, "id", "request_id")
        if _LITELLM_POLL.match(call_type):  # its id is the reply's, and holds at any later time
            line["response"] = {"id": line["id"]} | reply
        else:  # LiteLLM writes one record for each call that it starts
            line["call_started"] = value.get("startTime")
    yield Record(line)


def _litellm_usage(value: Fields, metadata: Fields, reply: Fields) -> Fields:
    """Prefer a whole usage object to the payload's own three counts."""
    hidden = dig(value, "hidden_params", "usage_object")
    for usage in (metadata.get("usage_object"), hidden, reply.get("usage")):
        if isinstance(usage, dict) and usage.get("prompt_tokens"):
            return usage
    details = _object(metadata.get("additional_usage_values"))
    return {key: value.get(key) for key in _LITELLM_COUNTS} | details


def _litellm_request(value: Fields) -> Fields:
    """Return the request, if the log has all its text and its settings, which hold the tools."""
    body = _object(value.get("proxy_server_request"))
    body = _object(body.get("body")) or body
    messages = parsed(value.get("messages"))
    if not body and messages and "model_parameters" in value:
        key = "input" if "responses" in str(value.get("call_type")) else "messages"
        body = _object(value["model_parameters"]) | {key: messages}
        body.pop("extra_body", None)
    text = compact(body)
    return {} if any(mark in text for mark in _LITELLM_REDACTIONS) else body


def is_bedrock(value: Fields) -> bool:
    record = _bedrock_record(value)
    is_counted = "modelId" in record and dig(record, "input", "inputTokenCount") is not None
    return is_counted or record.get("schemaType") == "ModelInvocationLog"


def bedrock_records(value: Fields) -> Iterator[Record]:
    """Read an invocation log, whose count of input leaves out cached tokens."""
    record = _bedrock_record(value)
    both = _object(record.get("input")) | _object(record.get("output"))
    body = both.pop("inputBodyJson", None)  # a large one is in S3, and not here
    reply = both.pop("outputBodyJson", None)
    counts = {_BEDROCK_NAMES.get(key, key): count for key, count in both.items()}
    # The reply's own usage is better, since it tells the two lifetimes of cache writes apart.
    needs_counts = counts.get("inputTokens") is not None and not read_reply(reply).get("usage")
    line = {
        "id": record.get("requestId"),
        "model": str(record.get("modelId") or "").rpartition("/")[2],  # it may be an ARN
        "request": body if isinstance(body, dict) else None,
        "usage": counts if needs_counts else None,
        "response": reply,
        "time": record.get("timestamp"),
        "provider": "aws",
        "service_tier": record.get("serviceTier"),
        "error": record.get("errorCode"),
    }
    yield Record(line)


def _bedrock_record(value: Fields) -> Fields:
    """Unwrap a record that CloudWatch holds as the text of an event."""
    return _object(value.get("message") or value.get("@message")) or value


def is_batch_output(value: Fields) -> bool:
    """Recognize the output of OpenAI, Mistral, Anthropic, Gemini, Vertex AI and Bedrock."""
    if "custom_id" in value:
        is_output = "result" in value or dig(value, "response", "status_code") is not None
        return is_output or (bool(value.get("error")) and "body" not in value)
    is_geminis = "key" in value and value.keys() <= {"key", "response", "error", "status"}
    return is_geminis or "processed_time" in value or "modelInput" in value


def batch_records(value: Fields) -> Iterator[Record]:
    line = value | {"service_tier": "batch"}
    if "result" in value:  # Anthropic
        line["status"] = dig(value, "result", "type")
        line["response"] = dig(value, "result", "message")
    if "processed_time" in value:  # Vertex AI, whose status is the text of an error, or empty
        line |= {"time": value["processed_time"], "error": value.get("status")}
        line["provider"] = "vertex_ai"
    if "modelInput" in value:  # Bedrock
        line |= {"request": value["modelInput"], "response": value.get("modelOutput")}
        line["provider"] = "aws"
    yield Record(line)


def _object(value: Any) -> Fields:
    found = parsed(value)
    return found if isinstance(found, dict) else {}
