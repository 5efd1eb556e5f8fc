"""Measure what a change to the requests would save, by making it and counting again."""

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
from token_almanac.billing.prices.cache_rules import cache_rule
from token_almanac.billing.prices.hosts import current_snapshot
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
    "together": "all savings on JSON and unused tools",
    "caching": "caching shared prefixes",
    "snapshot": "each model's current snapshot",
    "batch": "the batch tier",
    "reasoning": "no reasoning at all",
}
# The snapshot's saving is in the summary alone.
_IN_EACH_ROW = [name for name in TITLES if name != "snapshot"]
MAX_RESULT_CHARS = 1 << 20  # a longer result is tried as compact JSON only
_REMEMBERED_CHARS = 50 << 20
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')


def _unescape_string(match: re.Match[str]) -> str:
    if "\\u" in match[0]:
        with suppress(ValueError):  # it isn't a JSON string, or has half of a surrogate pair
            return json.dumps(json.loads(match[0]), ensure_ascii=False).encode().decode()
    return match[0]


def _unescape_text(text: str) -> str:
    """Replace the `\\u` escapes in each JSON string of a text by their characters."""
    return _STRING.sub(_unescape_string, text) if "\\u" in text else text


def _unescaped(conversation: Conversation) -> Conversation:
    def changed(message: Message) -> Message:
        calls = (
            call if call.structured else replace(call, arguments=_unescape_text(call.arguments))
            for call in message.calls
        )
        return replace(message, texts=tuple(map(_unescape_text, message.texts)), calls=tuple(calls))

    return replace(conversation, messages=tuple(map(changed, conversation.messages)))


def _cheapest(text: str, model: RequestModel) -> tuple[str, str]:
    """Return the name and text of a cheaper exact format, or two empty strings."""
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


def _usage_after(
    usage: Usage, tokens: int, sent: Conversation, changed: Conversation, model: RequestModel
) -> Usage:
    """Return the usage after a change saves so many tokens.

    Tokens removed from a cached prefix were cheap already, so it matters where they were.
    """
    tokens = min(tokens, usage.input)
    # Find the spans that the change touches, and how many of their tokens were read or written.
    touched = touched_reads = touched_writes = start = 0
    if cached := usage.cache_read + usage.cache_write:
        unchanged = Counter(model.layout.spans(changed))
        for span in model.layout.spans(sent):
            size = tokens_of(span, model)
            if unchanged[span]:
                unchanged[span] -= 1
            else:
                reads = min(max(usage.cache_read - start, 0), size)
                touched += size
                touched_reads += reads
                touched_writes += min(max(cached - start, 0), size) - reads
            start += size
    # Take the saved tokens from each kind in proportion.
    rest = usage.input - tokens
    cache_read = max(usage.cache_read - tokens * touched_reads // (touched or 1), 0)
    cache_read = min(cache_read, rest)
    cache_write = max(usage.cache_write - tokens * touched_writes // (touched or 1), 0)
    cache_write = min(cache_write, rest - cache_read)
    hour = min(usage.cache_write_1h, cache_write)
    return Usage(rest, cache_read, cache_write, usage.output, usage.reasoning, hour)


def _batch_and_reasoning(count: RequestCount, tariff: Tariff | None) -> dict[str, Saving]:
    """Return the two savings that don't need the request's body."""
    usage = count.usage or Usage(count.tokens)
    batch = tariff and tariff.listing.at(tariff.time, "batch")
    cheaper = None
    if batch and batch.tier == "batch" and count.cost:
        cheaper = round(max(count.cost.usd - batch.cost(usage).usd, 0), 12)
    thought = count.cost.reasoning if count.cost else None
    return {"batch": Saving(0, cheaper), "reasoning": Saving(usage.reasoning, thought)}


def _snapshot_saving(count: RequestCount, tariff: Tariff | None) -> Saving | None:
    """Return what the model's current snapshot would save, if the request used a pricier one."""
    current = current_snapshot(tariff.listing) if tariff else None
    if not (tariff and current and count.cost):
        return None
    cost = current.at(tariff.time, tariff.tier).cost(count.usage or Usage(count.tokens))
    return Saving(0, round(count.cost.usd - cost.usd, 12)) if cost.usd < count.cost.usd else None


class Savings:
    """Finds each request's savings. Show it the whole log with `note_calls` first."""

    def __init__(self) -> None:
        self._called: set[str] = set()
        self._cheapest: dict[tuple[str, str], tuple[str, str]] = {}
        self._remembered_chars = 0

    def note_calls(self, logged: Logged) -> None:
        self._called |= logged.all_called()

    def _cheaper_result(self, text: str, model: RequestModel) -> tuple[str, str]:
        if not text.lstrip().startswith(("{", "[")):
            return "", ""
        if (model.name, text) not in self._cheapest:
            self._remembered_chars += len(text)
            if self._remembered_chars > _REMEMBERED_CHARS:
                self._cheapest, self._remembered_chars = {}, 0
            self._cheapest[model.name, text] = _cheapest(text, model)
        return self._cheapest[model.name, text]

    def _reformatted(
        self, conversation: Conversation, model: RequestModel
    ) -> tuple[Conversation, list[str]]:
        """Rewrite each JSON tool result in its cheapest format, and list the formats chosen."""
        messages, names = [], []
        for message in conversation.messages:
            if message.role == "tool":
                found = [self._cheaper_result(text, model) for text in message.texts]
                if chosen := [name for name, _ in found if name]:
                    pairs = zip(found, message.texts, strict=True)
                    texts = tuple(new if name else old for (name, new), old in pairs)
                    message = replace(message, texts=texts, structured=False)
                    names += chosen
            messages.append(message)
        return replace(conversation, messages=tuple(messages)), names

    def _with_used_tools(self, conversation: Conversation) -> Conversation:
        """Drop the tools that nothing in the whole log calls."""
        used = tuple(tool for tool in conversation.tools if tool.name in self._called)
        # A request that forces a call used one of its tools, whether or not the log shows which.
        needed = not used and conversation.choice != "auto"
        return conversation if needed else replace(conversation, tools=used)

    def of(
        self, priced: Priced, logged: Logged, position: int, prefixes: caching.SharedPrefixes
    ) -> RequestCount:
        """Return a request's count with its savings filled in."""
        count, model, tariff = priced.count, priced.model, priced.tariff
        sent = logged.conversation
        if count.failed:
            return replace(count, savings=dict.fromkeys(_IN_EACH_ROW, Saving(0, 0.0)))
        count = replace(count, snapshot_saving=_snapshot_saving(count, tariff))
        if not (sent and model) or count.parts["unsplit"]:
            unknown = dict.fromkeys(_IN_EACH_ROW, Saving(0, None))
            return replace(count, savings=unknown | _batch_and_reasoning(count, tariff))
        now = replace(count.usage or Usage(count.tokens), other={}, passes=(), fee_usd=None)

        def saved(changed: Conversation) -> Saving:
            tokens = 0 if changed == sent else max(count.tokens - total(changed, model), 0)
            if not (tariff and tokens):
                return Saving(tokens, 0.0 if tariff else None)
            after = tariff.cost(_usage_after(now, tokens, sent, changed, model))
            return Saving(tokens, round(tariff.cost(now).usd - after.usd, 12))

        reformatted, names = self._reformatted(sent, model)
        formats = saved(reformatted)
        if not formats.tokens:
            reformatted, names = sent, []
        rule = cache_rule(tariff.listing.model.id if tariff else "")
        reuse = prefixes.reuse(logged, position, model, rule)
        savings = {
            "formats": formats,
            "unescaped": saved(_unescaped(sent)),
            "unused_tools": saved(self._with_used_tools(sent)),
            "together": saved(self._with_used_tools(_unescaped(reformatted))),
            "caching": caching.saving(logged, count, reuse, tariff),
        }
        return replace(
            count,
            savings=savings | _batch_and_reasoning(count, tariff),
            formats=tuple(names),
            cache_lifetime=rule.lifetime_for(logged.uses_long_cache) if rule.minimum else None,
        )
