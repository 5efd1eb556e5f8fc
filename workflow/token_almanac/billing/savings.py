"""What a change to the requests would save, measured by making it and counting again."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from token_almanac.billing import caching
from token_almanac.billing.apis.conversation import Conversation, Message
from token_almanac.billing.counting import Priced, RequestCount, Saving, tokens_of, total
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads
from token_almanac.formats.base import Unsupported
from token_almanac.formats.registry import FORMATS, render

TITLES = {
    "formats": "tool results in the cheapest exact format",
    "unescaped": "JSON without ASCII escaping",
    "unused_tools": "dropping tools that were never called",
    "together": "formats, escaping and tools together",
    "caching": "caching shared prefixes, at most",
    "batch": "the batch tier",
    "reasoning": "no reasoning at all",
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


def _without(
    usage: Usage, tokens: int, sent: Conversation, changed: Conversation, model: RequestModel
) -> Usage:
    """Tokens that are cut from a cached opening were cheap already, so their place matters."""
    tokens = min(tokens, usage.input)
    read = written = touched = start = 0
    left = Counter(model.layout.spans(changed)) if usage.cache_read or usage.cache_write else None
    for span in model.layout.spans(sent) if left is not None else ():
        size = tokens_of(span, model)
        if left and left[span]:
            left[span] -= 1
        else:
            is_read = min(max(usage.cache_read - start, 0), size)
            is_cached = min(max(usage.cache_read + usage.cache_write - start, 0), size)
            read, written, touched = read + is_read, written + is_cached - is_read, touched + size
        start += size
    rest = usage.input - tokens
    cache_read = min(max(usage.cache_read - tokens * read // (touched or 1), 0), rest)
    cache_write = min(
        max(usage.cache_write - tokens * written // (touched or 1), 0), rest - cache_read
    )
    hour = min(usage.cache_write_1h, cache_write)
    return Usage(rest, cache_read, cache_write, usage.output, usage.reasoning, hour)


def _of_the_tier(count: RequestCount, tariff: Tariff | None) -> dict[str, Saving]:
    """These need no body."""
    usage = count.usage or Usage(count.tokens)
    batch = tariff and tariff.listing.at(tariff.time, "batch")
    cheaper = None
    if batch and batch.tier == "batch" and count.cost:
        cheaper = round(max(count.cost.usd - batch.cost(usage).usd, 0), 12)
    thought = count.cost.reasoning if count.cost else None
    return {"batch": Saving(0, cheaper), "reasoning": Saving(usage.reasoning, thought)}


class Savings:
    """Show it the whole log with `meet`, and then `add` its findings to each count."""

    def __init__(self) -> None:
        self._called: set[str] = set()
        self._cheapest: dict[tuple[str, str], tuple[str, str]] = {}
        self._held = 0

    def meet(self, logged: Logged) -> None:
        self._called |= logged.all_called()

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

    def add(self, priced: Priced, logged: Logged, reuse: caching.Reuse | None) -> RequestCount:
        count, model, tariff = priced.count, priced.model, priced.tariff
        sent = logged.conversation
        if count.failed:
            return replace(count, savings=dict.fromkeys(TITLES, Saving(0, 0.0)))
        if not (sent and model and reuse) or count.parts["unsplit"]:
            unknown = dict.fromkeys(TITLES, Saving(0, None))
            return replace(count, savings=unknown | _of_the_tier(count, tariff))
        now = replace(count.usage or Usage(count.tokens), other={}, passes=(), fee_usd=None)

        def saved(changed: Conversation) -> Saving:
            tokens = 0 if changed == sent else max(count.tokens - total(changed, model), 0)
            if not (tariff and tokens):
                return Saving(tokens, 0.0 if tariff else None)
            after = tariff.cost(_without(now, tokens, sent, changed, model))
            return Saving(tokens, round(tariff.cost(now).usd - after.usd, 12))

        reformatted, names = self._reformatted(sent, model)
        formats = saved(reformatted)
        if not formats.tokens:
            reformatted, names = sent, []
        savings = {
            "formats": formats,
            "unescaped": saved(unescaped(sent)),
            "unused_tools": saved(self._with_used_tools(sent)),
            "together": saved(self._with_used_tools(unescaped(reformatted))),
            "caching": caching.saving(count, reuse, model, tariff),
        }
        return replace(count, savings=savings | _of_the_tier(count, tariff), formats=tuple(names))
