"""An open model, counted exactly: its own template's prompt, with its control tokens.

The total is that prompt's. Each text counts alone toward its part, and framing is the rest.
A request takes a few renderings, however many messages it has.

Counting a template's prompt, in which a control token's spelling is that token.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from token_almanac.billing.apis.conversation import PART_OF, Call, Conversation, Role, Tool, spaced
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import Span
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.tokenization.load import MAX_FILE_MB, load_entry

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def _declared(settings: Mapping[str, Any]) -> dict[str, Any]:
    declared = settings.get("added_tokens_decoder")
    return declared if isinstance(declared, dict) else {}


def _from_json(path: Path, settings: Mapping[str, Any]) -> Callable[[str], int]:
    from token_almanac.tokenization.hf_engine import Engine

    spec = json.loads(read_text(path, limit_mb=MAX_FILE_MB))
    added = spec.get("added_tokens") or []
    known = {token["content"] for token in added}
    # transformers also adds those that only tokenizer_config.json declares.
    spec["added_tokens"] = added + [
        {"id": int(number), "content": token["content"]} | {f: bool(token.get(f)) for f in _FLAGS}
        for number, token in _declared(settings).items()
        if token["content"] not in known
    ]
    engine = Engine(spec)
    return lambda text: len(engine.encode(text, control=True))


def _by_cutting(count: Callable[[str], int], settings: Mapping[str, Any]) -> Callable[[str], int]:
    tokens = [value for key, value in settings.items() if key.endswith("_token")]
    tokens += [*_declared(settings).values(), *(settings.get("additional_special_tokens") or [])]
    spelled = {token["content"] if isinstance(token, dict) else token for token in tokens}
    ordered = sorted((s for s in spelled if s and isinstance(s, str)), key=len, reverse=True)
    control = re.compile("|".join(map(re.escape, ordered)) or "(?!)")

    def counted(text: str) -> int:
        between = control.split(text)
        return len(between) - 1 + sum(map(count, between))

    return counted


def counter(
    name: str, entry: TokenizerEntry, files: Mapping[str, Path], settings: Mapping[str, Any]
) -> tuple[Callable[[str], int], str]:
    """A function that counts, and why its count may not be exact, if so."""
    try:
        if "tokenizer.json" in files:
            return _from_json(files["tokenizer.json"], settings), ""
        doubt = "it has no tokenizer.json to say how text beside a control token is cut"
        return _by_cutting(load_entry(name, entry).count, settings), doubt
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"the tokenizer files of {name} are broken ({type(error).__name__}: {error!s:.80}). "
            "Save the tokenizer again."
        ) from None


if TYPE_CHECKING:
    from token_almanac.billing.prompts.template_files import ChatTemplate

_DROPPED = "{}, which the template drops"
_MARK = re.compile(r"almanac_[a-z]+_\d+_")


def _as_shown(texts: list[str], prompt: str) -> list[str] | None:
    """Each text, or what trimming left of it, if the prompt has them all in order. One pass."""
    shown, place = [], 0
    for text in texts:
        trimmed = text.strip()
        if (place := prompt.find(trimmed, place)) < 0:
            return None
        start = place - (len(text) - len(text.lstrip()))
        shown.append(text if start >= 0 and prompt.startswith(text, start) else trimmed)
        place += len(trimmed)
    return shown


def _mark(kind: str, index: int) -> str:
    return f"almanac_{kind}_{index}_"


def _marked(conversation: Conversation) -> Conversation:
    """The conversation with a mark for each text, call and tool, to see which reach the prompt."""
    messages = (
        replace(
            message,
            texts=(_mark("text", index),) if message.text else (),
            calls=tuple(replace(call, name=_mark("call", index)) for call in message.calls),
        )
        for index, message in enumerate(conversation.messages)
    )
    tools = (Tool(_mark("tool", 0), t.description, t.parameters) for t in conversation.tools)
    return replace(conversation, messages=tuple(messages), tools=tuple(tools))


@dataclass(frozen=True)
class Templated:
    template: "ChatTemplate"
    count: Callable[[str], int]  # with control tokens

    def _render(self, conversation: Conversation, as_objects: bool) -> str:
        messages = [message.as_chat(as_objects) for message in conversation.messages]
        tools = [tool.as_sent or tool.as_function() for tool in conversation.tools]
        return self.template.render(messages, tools, conversation.template_options)

    def prompt(self, conversation: Conversation) -> str:
        """Arguments sent as JSON text stay so, unless the template expects objects."""
        calls = [c for m in conversation.messages for c in m.calls if not c.structured]
        if calls:
            with suppress(UserError):
                text = self._render(conversation, as_objects=False)
                if _as_shown([call.arguments for call in calls], text) is not None:
                    return text
        return self._render(conversation, as_objects=True)

    def _tools(self, conversation: Conversation, total: int) -> Iterator[Span]:
        added = total - self.count(self.prompt(replace(conversation, tools=())))
        texts = [spaced(tool.as_sent or tool.as_function()) for tool in conversation.tools]
        sizes = list(map(self.count, texts))
        scale = min(1, added / sum(sizes))  # below 1 where the template's notation is shorter
        for tool, text, size in zip(conversation.tools, texts, sizes, strict=True):
            yield Span("tool_definitions", text, int(size * scale) - size, tool=tool.name)
        yield Span("tool_definitions", tokens=added - sum(int(size * scale) for size in sizes))

    def _kept(self, conversation: Conversation, role: Role, total: int) -> int | None:
        """The tokens of a role's texts once rewritten, as Qwen3 cuts earlier thoughts."""
        messages = conversation.messages
        without = tuple(replace(m, texts=()) if m.role == role else m for m in messages)
        try:
            kept = total - self.count(self.prompt(replace(conversation, messages=without)))
        except UserError:
            return None
        return max(kept, 0)

    def _texts(
        self, conversation: Conversation, reached: set[str], prompt: str, total: int
    ) -> Iterator[Span]:
        for role, part in PART_OF.items():
            own = [(i, m) for i, m in enumerate(conversation.messages) if m.role == role and m.text]
            shown = [message for index, message in own if _mark("text", index) in reached]
            if len(shown) < len(own):
                yield Span("framing", dropped=_DROPPED.format(f"{role} messages"))
            texts = [message.text for message in shown]
            found = _as_shown(texts, prompt)
            for message, text in zip(shown, found or texts, strict=True):
                yield Span(part, text, tool=message.tool)
            if found is None and (kept := self._kept(conversation, role, total)) is not None:
                change = kept - sum(map(self.count, texts))
                cut = _DROPPED.format(f"some {role} text") if change < 0 else ""
                yield Span(part, tokens=change, dropped=cut)

    def _content(self, conversation: Conversation, prompt: str, total: int) -> Iterator[Span]:
        reached = set(_MARK.findall(self.prompt(_marked(conversation))))
        if _mark("tool", 0) in reached:
            yield from self._tools(conversation, total)
        elif conversation.tools:
            yield Span("framing", dropped=_DROPPED.format("tools"))
        if conversation.output:
            yield Span("framing", dropped=_DROPPED.format("the output schema"))
        yield from self._texts(conversation, reached, prompt, total)
        calls: list[Call] = []
        for index, message in enumerate(conversation.messages):
            yield from images.spans(None, message)
            if _mark("call", index) in reached:
                calls += message.calls
            elif message.calls:
                yield Span("framing", dropped=_DROPPED.format("tool calls"))
        as_sent = _as_shown([call.arguments for call in calls], prompt) is not None
        for call in calls:
            arguments = call.arguments if as_sent else spaced(call.values())
            yield Span("tool_calls", call.name, tool=call.name)
            yield Span("tool_calls", arguments, tool=call.name)

    def spans(self, conversation: Conversation) -> list[Span]:
        prompt = self.prompt(conversation)
        total = self.count(prompt)
        spans = list(self._content(conversation, prompt, total))
        rest = total - sum(self.count(span.text) + span.tokens for span in spans)
        return [*spans, Span("framing", tokens=rest)]
