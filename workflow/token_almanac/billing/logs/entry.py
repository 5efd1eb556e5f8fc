"""Read a plain line of a log: a request's body, a reply, or an object that holds either or both."""

import re
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.apis.detect import read_body
from token_almanac.billing.apis.draft import Node
from token_almanac.billing.logs import settings
from token_almanac.billing.logs.logged import Fields, Logged, first, parsed
from token_almanac.billing.logs.replies import USAGE_KEYS, called_in, is_finished, read_reply
from token_almanac.billing.prices.usage import Usage, read_usage, stated_cost
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads

NO_BODY = "the log doesn't hold the request as it was sent"
_NO_INPUT = "its usage has no count of input, such as `prompt_tokens` or `input_tokens`"
_UNSPLIT_WRITES = "the surcharge for an hour's cache, whose writes the usage doesn't separate"
_BODIES = ("request", "body", "params")
_PROMPTS = ("messages", "contents", "input")
_STATUSES = ("status", "status_code", "statusCode", "http_status")
_FAILURES = ("error", "errored", "failed", "failure", "canceled", "cancelled", "expired")
_REPLY_IDS = ("id", "responseId", "response_id")
_REPLY_CONTENTS = ("choices", "candidates", "content", "output", "object")
_OUTCOME = {*USAGE_KEYS, *_STATUSES, "response", "error", "cost"}  # what is logged after a call
# What a log writes next to a body's own fields.
_BESIDE_A_BODY = {
    *(*_OUTCOME, *settings.TIMES, *settings.ADDRESSES),
    *("input_tokens", "api", "provider", "id", "request_id", "custom_id"),
}
# Ids that different calls are likely to share. Ollama has only a thousand.
_WEAK_ID = re.compile(r"(chatcmpl-|cmpl-)?\d{1,9}")


class Identity(NamedTuple):
    """What tells one call from another, among records that have the same id."""

    model: str
    usage: Usage | None
    request: int | None  # a hash of the prompt
    called: frozenset[str]
    # Facts that must be equal where both records have them. None stands for one that is missing.
    evidence: tuple[Hashable, ...]

    def contradicts(self, other: "Identity") -> bool:
        pairs = zip(self.evidence, other.evidence, strict=True)
        return any(None not in (mine, theirs) and mine != theirs for mine, theirs in pairs)

    def completed_by(self, other: "Identity") -> "Identity":
        pairs = zip(self.evidence, other.evidence, strict=True)
        return self._replace(evidence=tuple(b if a is None else a for a, b in pairs))


class _Line(NamedTuple):
    """A plain line, taken apart."""

    body: Node
    reply: Fields
    model: str
    answered: str
    reported: Any  # the usage as the log has it
    usage: Usage | None


def read_entry(value: object, file: str = "the request", line: int = 1) -> Logged:
    if not isinstance(value, dict):
        raise UserError("a request must be a JSON object")
    body, reply, model, answered, reported, usage = _take_apart(value)
    failed = (_has_failed(value) or _has_failed(reply)) and not (usage and usage.input)
    cache_ttl = settings.cache_ttl(body.data)
    if failed:
        usage = None
    elif usage:
        usage = settings.with_extra_charges(usage, body.data, reply, answered or model, cache_ttl)
        is_lifetime_reported = usage.cache_write_1h or "5m" in str(reported)
        if cache_ttl == "1h" and usage.cache_write and not is_lifetime_reported:
            usage = usage.with_unpriced(_UNSPLIT_WRITES)

    is_usage_unread = bool(reported) and not (usage or failed)
    if is_usage_unread and not _has_prompt(body):
        raise UserError(_NO_INPUT)
    conversation, why_no_body = _conversation(body, is_required=not (usage or failed))

    times = [each[key] for each in (value, reply) for key in settings.TIMES if each.get(key)]
    time = next(filter(None, map(settings.read_time, times)), None)
    remarks = [_NO_INPUT] if is_usage_unread else []
    if not time and any(isinstance(each, str) for each in times):
        remarks.append("a time is not ISO 8601 or a Unix time, and is not used")
    if "events" in reply and not (usage or failed):
        remarks.append("a streamed reply has no usage. Ask for it with `stream_options`")
    reported = reported if isinstance(reported, dict) else {}
    return Logged(
        file,
        line,
        model,
        conversation,
        usage,
        called=frozenset([*called_in(reply), *_forced_tool(body)]),
        answered=answered,
        host=settings.host(value, reported),
        time=time,
        tier=settings.service_tier(value, body.data, reply, reported),
        failed=failed,
        max_output=settings.max_output(body.data),
        stated_usd=stated_cost(value) or stated_cost(reported),
        reply=reply or value.get("response"),
        why_no_body=why_no_body,
        remarks=tuple(remarks),
        cache_ttl=cache_ttl,
    )


def reply_id(line: Fields) -> str:
    """Return the id of a line's reply, or else the line's own, or an empty string."""
    found = first(read_reply(line.get("response")), *_REPLY_IDS) or first(line, *_REPLY_IDS)
    return str(found) if isinstance(found, str | int) else ""


def batch_id(line: Fields) -> str:
    """Return the id that pairs a batch's input with its output, or an empty string."""
    is_geminis = line.keys() == {"key", "request"} or line.get("service_tier") == "batch"
    return str(line.get("custom_id") or (is_geminis and line.get("key")) or "")


def identify(line: Fields) -> Identity:
    """Read only as much of a line as is needed to recognize its call."""
    body, reply, model, answered, _, usage = _take_apart(line)
    prompt = first(body.data, *_PROMPTS)
    request = None if prompt is None else hash(repr(prompt))
    # A reply's own id outlasts the time at which it is logged, as each chunk or poll has its own
    # time. Any other id, such as a row's, counts only together with that time.
    own_id = first(reply, *_REPLY_IDS)
    is_reply = read_reply(line.get("response")) or any(key in line for key in _REPLY_CONTENTS)
    is_trusted = own_id and is_reply and not _WEAK_ID.fullmatch(str(own_id))
    logged_at = None if is_trusted else settings.read_time(first(line, *settings.TIMES))
    evidence = (
        settings.read_time(first(reply, "created", "created_at", "createTime")),
        logged_at,
        settings.read_time(line.get("call_started")),
        request,
        batch_id(line) or None,
        usage.output if usage and (is_finished(reply) or not is_reply) else None,
    )
    return Identity(answered or model, usage, request, frozenset(called_in(reply)), evidence)


def with_reply_of(request: Fields, other: Fields) -> Fields:
    """Join a line that has a call's request to another that has its outcome."""
    if "response" not in other and not other.get("error"):
        outcome = {"response": other} | {key: other[key] for key in other if key in USAGE_KEYS}
    else:
        outcome = {key: other[key] for key in other if key in _OUTCOME or key == "service_tier"}
    return {key: request[key] for key in request if key not in _OUTCOME} | outcome


def _take_apart(line: Fields) -> _Line:
    outer = Node(line)
    body, reply = _body(outer), read_reply(line.get("response"))
    if not reply and not _has_prompt(body):  # the line itself is the reply
        reply = {key: value for key, value in line.items() if key != "usage"}
    in_reply = (reply.get(key) for key in ("model", "modelVersion", "model_version"))
    answered = next((name for name in in_reply if name and isinstance(name, str)), "")
    in_request = (node.text(key) for node in (outer, body) for key in ("model", "modelId"))
    model = next(filter(None, in_request), answered)
    return _Line(body, reply, model, answered, *_usage(line, reply, f"{model} {answered}"))


def _has_prompt(body: Node) -> bool:
    return any(map(body.has, _PROMPTS))


def _body(line: Node) -> Node:
    """Find the request's body, which may be nested under several keys."""
    body = line
    while (key := next(filter(body.has, _BODIES), None)) and not _has_prompt(body):
        value = body.data[key]
        if isinstance(value, str):  # as gateways often log a body
            value = loads(value, f"`{body.at(key)}`")
        body = Node({key: value}, body.path).child(key)
    return body


def _usage(line: Fields, reply: Fields, model: str) -> tuple[Any, Usage | None]:
    """Return the usage as it was reported, and as we read it. Its counts may be in the line."""
    nested = [parsed(each[key]) for each in (line, reply) for key in USAGE_KEYS if each.get(key)]
    flat = {k: v for k, v in line.items() if "token" in k.lower() and not k.startswith("max")}
    for reported in (*nested, flat):
        if isinstance(reported, Usage):  # from a trace, whose own reader has read it
            return None, reported
        if reported and isinstance(reported, dict) and (usage := read_usage(reported, model)):
            return reported, usage
    flat = {k: v for k, v in flat.items() if k.startswith(("completion_", "output_", "total_"))}
    return next((each for each in (*nested, flat) if each), None), None


def _forced_tool(body: Node) -> Iterator[str]:
    choice = body.data.get("tool_choice") or body.data.get("function_call")
    choice = choice.get("function", choice) if isinstance(choice, dict) else None
    if isinstance(choice, dict) and isinstance(choice.get("name"), str):
        yield choice["name"]


def _has_failed(fields: Fields) -> bool:
    statuses = (str(fields[key]).lower() for key in _STATUSES if key in fields)
    refused = any(s in _FAILURES or (s[:3].isdigit() and s[:3] >= "400") for s in statuses)
    error = fields.get("error")
    return refused or bool(error and error not in ("None", "null", "False", "false"))


def _conversation(body: Node, is_required: bool) -> tuple[Conversation | None, str]:
    """Read a body, or say why it can't be read. A usage can be priced without it."""
    if not (is_required or _has_prompt(body) or body.has("prompt")):
        return None, NO_BODY
    try:
        return read_body(Node({k: v for k, v in body.data.items() if k not in _BESIDE_A_BODY})), ""
    except UserError as error:
        if is_required:
            raise
        return None, str(error)
