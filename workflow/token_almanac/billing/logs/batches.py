"""The output of a batch: OpenAI's and Mistral's, Anthropic's, Gemini's, Vertex's and Bedrock's."""

from collections.abc import Iterator

from token_almanac.billing.logs.logged import Fields, Found
from token_almanac.billing.logs.replies import dig


def matches(value: Fields) -> bool:
    if "custom_id" in value:
        is_output = "result" in value or dig(value, "response", "status_code") is not None
        return is_output or (bool(value.get("error")) and "body" not in value)
    is_geminis = "key" in value and value.keys() <= {"key", "response", "error", "status"}
    return is_geminis or "processed_time" in value or "modelInput" in value


def lines(value: Fields) -> Iterator[Found]:
    line = value | {"service_tier": "batch"}
    if "result" in value:
        line["status"] = dig(value, "result", "type")
        line["response"] = dig(value, "result", "message")
    if "processed_time" in value:  # Vertex's status is the text of an error, or empty
        line |= {"time": value["processed_time"], "error": value.get("status")}
    if "modelInput" in value:
        line |= {"request": value["modelInput"], "response": value.get("modelOutput")}
        line["provider"] = "aws"
    yield line
