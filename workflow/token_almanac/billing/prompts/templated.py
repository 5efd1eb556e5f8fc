"""Count a request exactly for an open model, by rendering the model's own chat template.

The total is the token count of the rendered prompt. To break it down, each text is counted alone
toward its part, and what remains is message overhead (the part named `framing`). A request takes
only a few renderings, however many messages it has.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from token_almanac.billing.apis.conversation import PART_OF, Call, Conversation, Role, Tool, spaced
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import Span
from token_almanac.billing.prompts.template_process import ChatTemplate
from token_almanac.core.errors import UserError

_DROPPED = "{}, which the template drops"
_MARKER = re.compile(r"almanac_[a-z]+_\d+_")


def _find_in_order(texts: list[str], prompt: str) -> list[str] | None:
    """Return each text as the prompt has it, whole or trimmed, or None if any is missing."""
    found, position = [], 0
    for text in texts:
        trimmed = text.strip()
        position = prompt.find(trimmed, position)
        if position < 0:
            return None
        start = position - (len(text) - len(text.lstrip()))
        is_whole = start >= 0 and prompt.startswith(text, start)
        found.append(text if is_whole else trimmed)
        position += len(trimmed)
    return found


def _marker(kind: str, index: int) -> str:
    return f"almanac_{kind}_{index}_"


def _with_markers(conversation: Conversation) -> Conversation:
    """Replace each text, call name and tool name with a marker, to see which reach the prompt."""
    messages = (
        replace(
            message,
            texts=(_marker("text", index),) if message.text else (),
            calls=tuple(replace(call, name=_marker("call", index)) for call in message.calls),
        )
        for index, message in enumerate(conversation.messages)
    )
    tools = (
        Tool(_marker("tool", 0), tool.description, tool.parameters) for tool in conversation.tools
    )
    return replace(conversation, messages=tuple(messages), tools=tuple(tools))


@dataclass(frozen=True)
class TemplateCounter:
    """Breaks a request down into spans whose tokens add up to the rendered prompt's."""

    template: ChatTemplate
    count: Callable[[str], int]  # counts the text of a special token as that one token

    def _render(self, conversation: Conversation, as_objects: bool) -> str:
        messages = [message.as_chat(as_objects) for message in conversation.messages]
        tools = [tool.as_sent or tool.as_function() for tool in conversation.tools]
        return self.template.render(messages, tools, conversation.template_options)

    def prompt(self, conversation: Conversation) -> str:
        """Render the prompt. Arguments sent as JSON text stay text, unless it needs objects."""
        calls = [
            call
            for message in conversation.messages
            for call in message.calls
            if not call.structured
        ]
        if calls:
            with suppress(UserError):
                text = self._render(conversation, as_objects=False)
                if _find_in_order([call.arguments for call in calls], text) is not None:
                    return text
        return self._render(conversation, as_objects=True)

    def _tool_spans(self, conversation: Conversation, total: int) -> Iterator[Span]:
        """Share out the tokens that the tool definitions add to the prompt."""
        added = total - self.count(self.prompt(replace(conversation, tools=())))
        texts = [spaced(tool.as_sent or tool.as_function()) for tool in conversation.tools]
        sizes = list(map(self.count, texts))
        scale = min(1, added / sum(sizes))  # below 1 where the template's notation is shorter
        for tool, text, size in zip(conversation.tools, texts, sizes, strict=True):
            yield Span("tool_definitions", text, int(size * scale) - size, tool=tool.name)
        yield Span("tool_definitions", tokens=added - sum(int(size * scale) for size in sizes))

    def _tokens_of_role(self, conversation: Conversation, role: Role, total: int) -> int | None:
        """Measure what a role's texts add to the prompt, by rendering it without them.

        This is for templates that rewrite text, as Qwen3's drops the reasoning of earlier turns.
        """
        messages = conversation.messages
        without = tuple(replace(m, texts=()) if m.role == role else m for m in messages)
        try:
            kept = total - self.count(self.prompt(replace(conversation, messages=without)))
        except UserError:
            return None
        return max(kept, 0)

    def _text_spans(
        self, conversation: Conversation, reached: set[str], prompt: str, total: int
    ) -> Iterator[Span]:
        """Yield the messages' texts. `reached` holds the markers that the template kept."""
        for role, part in PART_OF.items():
            sent = [
                (index, message)
                for index, message in enumerate(conversation.messages)
                if message.role == role and message.text
            ]
            shown = [message for index, message in sent if _marker("text", index) in reached]
            if len(shown) < len(sent):
                yield Span("framing", dropped=_DROPPED.format(f"{role} messages"))
            texts = [message.text for message in shown]
            found = _find_in_order(texts, prompt)
            for message, text in zip(shown, found or texts, strict=True):
                yield Span(part, text, tool=message.tool)
            if (
                found is None
                and (kept := self._tokens_of_role(conversation, role, total)) is not None
            ):
                change = kept - sum(map(self.count, texts))
                dropped = _DROPPED.format(f"some {role} text") if change < 0 else ""
                yield Span(part, tokens=change, dropped=dropped)

    def _content_spans(self, conversation: Conversation, prompt: str, total: int) -> Iterator[Span]:
        reached = set(_MARKER.findall(self.prompt(_with_markers(conversation))))
        if _marker("tool", 0) in reached:
            yield from self._tool_spans(conversation, total)
        elif conversation.tools:
            yield Span("framing", dropped=_DROPPED.format("tools"))
        if conversation.output:
            yield Span("framing", dropped=_DROPPED.format("the output schema"))
        yield from self._text_spans(conversation, reached, prompt, total)
        calls: list[Call] = []
        for index, message in enumerate(conversation.messages):
            yield from images.spans(None, message)
            if _marker("call", index) in reached:
                calls += message.calls
            elif message.calls:
                yield Span("framing", dropped=_DROPPED.format("tool calls"))
        as_sent = _find_in_order([call.arguments for call in calls], prompt) is not None
        for call in calls:
            arguments = call.arguments if as_sent else spaced(call.values())
            yield Span("tool_calls", call.name, tool=call.name)
            yield Span("tool_calls", arguments, tool=call.name)

    def spans(self, conversation: Conversation) -> list[Span]:
        prompt = self.prompt(conversation)
        total = self.count(prompt)
        spans = list(self._content_spans(conversation, prompt, total))
        overhead = total - sum(self.count(span.text) + span.tokens for span in spans)
        return [*spans, Span("framing", tokens=overhead)]
