"""Detect which API a request body was written for, and read it."""

from token_almanac.billing.apis import anthropic, gemini, openai_chat, openai_responses
from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.apis.draft import Node
from token_almanac.core.errors import UserError

_ANTHROPIC_FIELDS = (
    *("system", "thinking", "output_config", "output_format", "mcp_servers", "container"),
    *("anthropic_version", "stop_sequences", "cache_control", "context_management", "betas"),
    *("speed", "inference_geo"),
)
_ANTHROPIC_BLOCKS = (
    "tool_use",
    "tool_result",
    "redacted_thinking",
    "image",
    "document",
    "compaction",
)


def _is_anthropic(body: Node) -> bool:
    """Tell Anthropic's body from OpenAI's. One with no sign of either reads the same both ways."""
    if any(tool.has("function") for tool in body.each("tools")) or any(
        message.has("tool_calls") or message.text("role") in ("tool", "developer")
        for message in body.each("messages")
    ):
        return False
    return (
        any(map(body.has, _ANTHROPIC_FIELDS))
        or any(tool.has("name") for tool in body.each("tools"))
        or any(message.has("clear_at") for message in body.each("messages"))
        or any(
            block.text("type") in _ANTHROPIC_BLOCKS or block.has("signature")
            for message in body.each("messages")
            if isinstance(message.data.get("content"), list)
            for block in message.each("content")
        )
    )


def read_body(body: Node) -> Conversation:
    if body.has("contents"):
        return gemini.read(body)
    if body.has("messages"):
        if anthropic.is_converse(body):
            return anthropic.read_converse(body)
        return anthropic.read(body) if _is_anthropic(body) else openai_chat.read(body)
    if body.has("input") or isinstance(body.data.get("prompt"), dict):
        return openai_responses.read(body)
    raise UserError(
        "this is not a request that we read: it has no `messages` (OpenAI Chat, Anthropic, "
        "Converse), `input` (OpenAI Responses) or `contents` (Gemini), at its top or under "
        "`request` or `body`"
    )
