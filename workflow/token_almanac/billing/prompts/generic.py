"""Guess the prompt of a model whose chat template we don't have."""

from collections.abc import Iterator

from token_almanac.billing.apis.conversation import PART_OF, Conversation, spaced
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import Layout, Span

# In ChatML and in Llama 3's format alike, five tokens surround a message: the role, and control
# tokens or line breaks. All but the last also open the reply.
_MESSAGE_OVERHEAD, _REPLY_OVERHEAD = 5, 4


def _spans(conversation: Conversation) -> Iterator[Span]:
    for tool in conversation.tools:
        yield Span("tool_definitions", spaced(tool.as_function()), tool=tool.name)
    if conversation.output:
        yield Span("output_schema", spaced(conversation.output.parameters))
    for message in conversation.messages:
        yield Span("framing", tokens=_MESSAGE_OVERHEAD)
        yield Span(PART_OF[message.role], message.text, tool=message.tool)
        yield from images.spans(None, message)
        for call in message.calls:
            text = spaced({"name": call.name, "arguments": call.values()})
            yield Span("tool_calls", text, tool=call.name)
    yield Span("framing", tokens=_REPLY_OVERHEAD)


LAYOUT = Layout(
    "generic", _spans, unchecked="it has no chat template here, so the message overhead is a guess"
)
