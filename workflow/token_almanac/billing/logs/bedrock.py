"""Amazon Bedrock's model invocation logs. Their count of input leaves out cached tokens."""

from collections.abc import Iterator

from token_almanac.billing.logs.logged import Fields, Found
from token_almanac.billing.logs.replies import dig, parsed, read_reply


def _record(value: Fields) -> Fields:
    """CloudWatch holds each as the text of an event."""
    found = parsed(value.get("message") or value.get("@message"))
    return found if isinstance(found, dict) else value


def matches(value: Fields) -> bool:
    record = _record(value)
    is_counted = "modelId" in record and dig(record, "input", "inputTokenCount") is not None
    return is_counted or record.get("schemaType") == "ModelInvocationLog"


def lines(value: Fields) -> Iterator[Found]:
    record = _record(value)
    reply = dig(record, "output", "outputBodyJson")
    counts = {
        "inputTokens": dig(record, "input", "inputTokenCount"),
        "cacheReadInputTokens": dig(record, "input", "cacheReadInputTokenCount"),
        "cacheWriteInputTokens": dig(record, "input", "cacheWriteInputTokenCount"),
        "outputTokens": dig(record, "output", "outputTokenCount"),
    }
    body = dig(record, "input", "inputBodyJson")  # a large one is in S3, and not here
    has_own = dig(read_reply(reply), "usage")  # which also tells the two lengths of cache write
    yield {
        "model": str(record.get("modelId") or "").rpartition("/")[2],  # it may be an ARN
        "request": body if isinstance(body, dict) else None,
        "usage": None if has_own or counts["inputTokens"] is None else counts,
        "response": reply,
        "time": record.get("timestamp"),
        "provider": "aws",
        "service_tier": record.get("serviceTier"),
        "error": record.get("errorCode"),
    }
