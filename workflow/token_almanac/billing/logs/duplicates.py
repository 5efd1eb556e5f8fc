"""Decide which records of a log belong to one call, so that each call is billed once.

`Index` sees every record of every file, and keeps a few small facts about those with an id. Its
`Plan` then says which records to drop or join. Records without ids are never merged, however alike.

| Id | Scope | Rule |
|---|---|---|
| A span's id | Its trace | A repeat is dropped. So is a span that only sums the calls under it |
| A reply's id | The log | Records merge if model and input agree, and nothing contradicts it |
| A batch's `custom_id` | The log | One input joins one output |
"""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from token_almanac.billing.logs.entry import Identity, batch_id, identify, reply_id
from token_almanac.billing.logs.logged import NO_USAGE, Page, Record, TraceSpan
from token_almanac.billing.prices.usage import Usage
from token_almanac.core.errors import UserError

Place = tuple[int, int]  # a source's number, and a record's number in that source

REPEATS = "records that repeat a call, such as the chunks of a stream"
WRAPPERS = "spans that only sum the calls under them"
BATCH_OUTPUTS = "batch outputs with their inputs"
AGENT_ONLY = "any other model or fee in calls that only an agent's span records"
# A server may give every reply the same id. A record is compared with only so many earlier calls
# under its id, so that the time stays linear. An exact repeat is found at any distance.
_MAX_COMPARED = 16


@dataclass
class Plan:
    merged: dict[Place, str] = field(default_factory=dict)  # the records to drop, with the reason
    reply_at: dict[Place, Place] = field(default_factory=dict)  # a request, and its reply's record
    usage: dict[Place, Usage] = field(default_factory=dict)  # replaces an agent span's own
    called: dict[Place, frozenset[str]] = field(default_factory=dict)  # tools, in dropped records
    missing: str = ""  # what the log says that it lacks


class _Tokens(NamedTuple):
    """The counts that spans are compared by."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0

    def plus(self, other: "_Tokens", sign: int = 1) -> "_Tokens":
        return _Tokens(*(mine + sign * theirs for mine, theirs in zip(self, other, strict=True)))

    def repeats(self, other: "_Tokens") -> bool:
        """Tell whether two sums are the same, though one may leave cached tokens out of input."""
        cached = (each.cache_read + each.cache_write for each in (self, other))
        return self.output == other.output and abs(self.input - other.input) in (0, *cached)


class _Entry(NamedTuple):
    place: Place
    identity: Identity

    @property
    def tokens(self) -> _Tokens:
        usage = self.identity.usage
        return _Tokens(*usage.as_json().values()) if usage else _Tokens()


class Index:
    def __init__(self) -> None:
        self._plan = Plan()
        self._traces: dict[str, dict[str, TraceSpan]] = defaultdict(dict)
        self._by_span: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
        self._without_usage: dict[tuple[str, str], Place] = {}
        self._by_reply_id: dict[str, list[_Entry]] = defaultdict(list)
        self._by_batch_id: dict[str, list[_Entry]] = defaultdict(list)
        self._export_size = 0

    def add(self, place: Place, record: Record) -> None:
        content, span = record
        if isinstance(content, Page):
            self._export_size = max(self._export_size, content.total)
        if span:
            # Without a trace's id, we trust a span's id only within its own file.
            span = span._replace(trace=span.trace or f"file {place[0]}", id=span.id or str(place))
            self._traces[span.trace][span.id] = span
            if isinstance(content, UserError) and str(content) == NO_USAGE:
                self._without_usage[span.trace, span.id] = place
        if not isinstance(content, dict):
            return
        in_reply, in_batch = reply_id(content), batch_id(content)
        if not (span or in_reply or in_batch):
            return
        try:
            entry = _Entry(place, identify(content))
        except UserError:
            return  # it is reported when the record is read in full
        if span:
            self._by_span[span.trace, span.id].append(entry)
        if in_reply:
            self._by_reply_id[in_reply].append(entry)
        if in_batch:
            self._by_batch_id[in_batch].append(entry)

    def plan(self) -> Plan:
        for entries in self._by_span.values():
            self._merge_repeats(entries)
        for trace, spans in self._traces.items():
            self._drop_wrappers(trace, spans)
        for entries in self._by_reply_id.values():
            self._merge_repeats(self._kept(entries))
        for entries in self._by_batch_id.values():
            self._join_batch(self._kept(entries))
        held = sum(map(len, self._traces.values()))
        if 0 < held < self._export_size:
            size = self._export_size
            self._plan.missing = (
                f"the export's other pages: the log has {held:,} of {size:,} records"
            )
        return self._plan

    def _kept(self, entries: Iterable[_Entry]) -> list[_Entry]:
        return [entry for entry in entries if entry.place not in self._plan.merged]

    def _merge_repeats(self, entries: list[_Entry]) -> None:
        """Among records with one id, keep one for each call."""
        for call in _group_by_call(entries) if len(entries) > 1 else ():
            # Counts in a stream are running totals, so the bill is in the one with most output.
            billed = max(call, key=_completeness)
            requests = (entry for entry in (billed, *call) if entry.identity.request is not None)
            kept = next(requests, billed)
            if kept is not billed and billed.identity.usage:
                self._plan.reply_at[kept.place] = billed.place
            self._plan.merged |= {entry.place: REPEATS for entry in call if entry is not kept}
            if called := frozenset().union(*(entry.identity.called for entry in call)):
                self._plan.called[kept.place] = called

    def _drop_wrappers(self, trace: str, spans: dict[str, TraceSpan]) -> None:
        """Drop each span whose usage is that of the calls under it, at any depth.

        A framework and the SDK under it may both record one call, and an agent's span sums its
        calls. Where an agent's span has more than the calls that the log holds, the rest is billed.
        """
        children: dict[str, list[TraceSpan]] = defaultdict(list)
        for span in spans.values():
            children[span.parent].append(span)
        parents_first = [span for span in spans.values() if span.parent not in spans]
        for span in parents_first:  # the list grows as we go. Spans in a cycle are never reached
            parents_first += children.get(span.id, ())

        # The calls of an agent may be cut off from it, if the export lacks the spans in between.
        calls = _sum(
            entry.tokens
            for span in spans.values()
            for entry in self._kept(self._by_span.get((trace, span.id), ()))
            if not span.is_agent
        )
        billed: dict[str, _Tokens] = {}  # by each span and all those under it
        for span in reversed(parents_first):
            key = (trace, span.id)
            total = below = _sum(billed[child.id] for child in children.get(span.id, ()))
            if any(below) and key in self._without_usage:
                self._plan.merged[self._without_usage[key]] = WRAPPERS
            for entry in self._kept(self._by_span.get(key, ())):
                own, rest = entry.tokens, entry.tokens.plus(below, -1)
                if any(below) and own.repeats(below):
                    self._plan.merged[entry.place] = WRAPPERS
                elif not span.is_agent:
                    total = total.plus(own)
                elif rest.input <= 0 or rest.output < 0 or (any(calls) and own.repeats(calls)):
                    self._plan.merged[entry.place] = WRAPPERS
                else:
                    self._plan.usage[entry.place] = _agents_own(entry, rest, any(below))
                    total = total.plus(rest)
            billed[span.id] = total

    def _join_batch(self, entries: list[_Entry]) -> None:
        """Join inputs to outputs with one `custom_id`, in order, since batches reuse those ids."""
        outputs: dict[str, deque[_Entry]] = defaultdict(deque)  # by model
        for entry in entries:
            if entry.identity.request is None:
                outputs[entry.identity.model].append(entry)
        for entry in entries:
            if entry.identity.request is None or entry.identity.usage:
                continue
            models = (model for model in outputs if _may_answer(entry.identity.model, model))
            # A failure names no model, so it goes last.
            waiting = [outputs[model] for model in sorted(models, reverse=True) if outputs[model]]
            if waiting:
                output = waiting[0].popleft()
                self._plan.reply_at[entry.place] = output.place
                self._plan.merged[output.place] = BATCH_OUTPUTS


def _group_by_call(entries: list[_Entry]) -> list[list[_Entry]]:
    """Group the records that share an id into calls."""
    calls: list[list[_Entry]] = []
    known: list[Identity] = []  # all that each call's records say about it
    exact: dict[Hashable, int] = {}
    recent: dict[Hashable, deque[int]] = defaultdict(lambda: deque(maxlen=_MAX_COMPARED))
    # A record without usage, such as an early chunk, can join only a call that is already known.
    for entry in sorted(entries, key=lambda entry: entry.identity.usage is None):
        identity = entry.identity
        key = (identity.model, identity.usage.input if identity.usage else None)
        number = exact.get((key, identity.evidence))
        if number is None:
            candidates = (n for n in reversed(recent[key]) if not known[n].contradicts(identity))
            number = next(candidates, len(calls))
        if number == len(calls):
            calls.append([])
            known.append(identity)
            for each in {key, (identity.model, None)}:
                recent[each].append(number)
        calls[number].append(entry)
        known[number] = known[number].completed_by(identity)
        exact[key, identity.evidence] = number
    return [call for call in calls if len(call) > 1]


def _completeness(entry: _Entry) -> tuple[object, ...]:
    tokens, identity = entry.tokens, entry.identity
    details = tokens.cache_read + tokens.cache_write + tokens.reasoning
    return bool(identity.usage), tokens.output, details, identity.request is not None, entry.place


def _sum(counts: Iterable[_Tokens]) -> _Tokens:
    return _Tokens(*map(sum, zip(*counts, strict=True)))


def _agents_own(entry: _Entry, rest: _Tokens, has_calls: bool) -> Usage:
    """Return the part of an agent's usage that no call in the log accounts for."""
    usage = entry.identity.usage
    if has_calls or usage is None:
        read = min(max(rest.cache_read, 0), rest.input)
        written = min(max(rest.cache_write, 0), rest.input - read)
        usage = Usage(
            rest.input, read, written, rest.output, min(max(rest.reasoning, 0), rest.output)
        )
    return replace(usage, is_sum=True).with_unpriced(AGENT_ONLY)


def _may_answer(asked: str, answered: str) -> bool:
    """Tell whether a reply's model can be the request's: the same, or a dated snapshot of it."""
    name = re.escape(asked.rpartition("/")[2].removesuffix("-latest"))
    return not (asked and answered) or bool(re.fullmatch(rf"{name}([-@]\d{{3}}[\d-]*)?", answered))
