"""What a change to the requests would save, measured by making it and counting again."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from token_almanac.conversations.caching import Cache
from token_almanac.conversations.conversation import Conversation, Message
from token_almanac.conversations.counting import RequestCount, Saving, usd
from token_almanac.conversations.log import Logged
from token_almanac.conversations.model import RequestModel
from token_almanac.conversations.tally import total
from token_almanac.errors import UserError
from token_almanac.formats.base import Unsupported
from token_almanac.formats.registry import FORMATS, render
from token_almanac.readers.json_text import loads

TITLES = {
    "formats": "tool results in the cheapest exact format",
    "unescaped": "JSON without ASCII escaping",
    "unused_tools": "dropping tools that were never called",
    "together": "those three together",
    "caching": "caching shared prefixes, at most",
}
MAX_RESULT_CHARS = 1 << 20  # a longer result is tried as compact JSON only
_REMEMBERED_CHARS = 50 << 20
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')


def _plain_string(match: re.Match[str]) -> str:
    if "\\u" in match[0]:
        with suppress(ValueError):  # it isn't a JSON string, or has half of a surrogate pair
            return json.dumps(json.loads(match[0]), ensure_ascii=False).encode().decode()
    return match[0]


def _plain(text: str) -> str:
    """Each JSON string in a text, with its characters in place of their escapes."""
    return _STRING.sub(_plain_string, text) if "\\u" in text else text


def unescaped(conversation: Conversation) -> Conversation:
    def changed(message: Message) -> Message:
        calls = (
            call if call.structured else replace(call, arguments=_plain(call.arguments))
            for call in message.calls
        )
        return replace(message, texts=tuple(map(_plain, message.texts)), calls=tuple(calls))

    return replace(conversation, messages=tuple(map(changed, conversation.messages)))


def _cheapest(text: str, model: RequestModel) -> tuple[str, str]:
    """The name and text of a cheaper format that reads back the same, or two empty strings."""
    try:
        value = loads(text)
    except UserError:
        return "", ""
    sizes = {}
    for name in FORMATS if len(text) <= MAX_RESULT_CHARS else ["json_compact"]:
        with suppress(Unsupported):
            sizes[name] = model.count(FORMATS[name].write(value))
    for name in sorted(sizes, key=sizes.__getitem__):
        if sizes[name] < model.count(text) and (made := render(value, name)).fidelity == "exact":
            return name, made.text
    return "", ""


class Savings:
    """Show it the whole log with `meet`, and then `add` its findings to each count, in order."""

    def __init__(self) -> None:
        self._called: set[str] = set()
        self._cache = Cache()
        self._cheapest: dict[tuple[str, str], tuple[str, str]] = {}
        self._held = 0

    def meet(self, logged: Logged, model: RequestModel) -> None:
        self._called |= logged.all_called()
        self._cache.meet(logged.conversation, model)

    def _result(self, text: str, model: RequestModel) -> tuple[str, str]:
        if not text.lstrip().startswith(("{", "[")):
            return "", ""
        if (model.name, text) not in self._cheapest:
            self._held += len(text)
            if self._held > _REMEMBERED_CHARS:
                self._cheapest, self._held = {}, 0
            self._cheapest[model.name, text] = _cheapest(text, model)
        return self._cheapest[model.name, text]

    def _reformatted(
        self, conversation: Conversation, model: RequestModel
    ) -> tuple[Conversation, list[str]]:
        messages, names = [], []
        for message in conversation.messages:
            if message.role == "tool":
                found = [self._result(text, model) for text in message.texts]
                if chosen := [name for name, _ in found if name]:
                    pairs = zip(found, message.texts, strict=True)
                    texts = tuple(new if name else old for (name, new), old in pairs)
                    message = replace(message, texts=texts, structured=False)
                    names += chosen
            messages.append(message)
        return replace(conversation, messages=tuple(messages)), names

    def _with_used_tools(self, conversation: Conversation) -> Conversation:
        used = tuple(tool for tool in conversation.tools if tool.name in self._called)
        # A request that demands a call used one of its tools, whether or not the log shows which.
        needed = not used and conversation.choice != "auto"
        return conversation if needed else replace(conversation, tools=used)

    def add(self, count: RequestCount, logged: Logged, model: RequestModel) -> RequestCount:
        def saved(changed: Conversation) -> Saving:
            tokens = count.tokens if changed == sent else min(total(changed, model), count.tokens)
            before, after = count.input_usd, usd(tokens, model)
            money = None if before is None or after is None else round(before - after, 12)
            return Saving(count.tokens - tokens, money)

        sent = logged.conversation
        reformatted, names = self._reformatted(sent, model)
        if not (formats := saved(reformatted)).tokens:
            reformatted, names = sent, []
        savings = {
            "formats": formats,
            "unescaped": saved(unescaped(sent)),
            "unused_tools": saved(self._with_used_tools(sent)),
            "together": saved(self._with_used_tools(unescaped(reformatted))),
            "caching": self._cache.saving(sent, model, count.tokens),
        }
        return replace(count, savings=savings, formats=tuple(names))
