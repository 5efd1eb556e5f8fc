"""A plain line of a log: a request's body, or an object that holds one, its reply or its bill."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.apis.detect import read_body
from token_almanac.billing.apis.draft import Node
from token_almanac.billing.logs import terms
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.logs.replies import USAGE_KEYS, called_in, dig, parsed, read_reply
from token_almanac.billing.prices.usage import UNEXPLAINED, Usage, read_usage
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads

NO_BODY = "the log doesn't hold the request as it was sent"
_NO_INPUT = "its usage has no count of input, such as `prompt_tokens` or `input_tokens`"
_BODIES = ("request", "body", "params")
_PROMPTS = ("messages", "contents", "input")
_STATUSES = ("status", "status_code", "statusCode", "http_status")
_FAILURES = ("error", "errored", "failed", "failure", "canceled", "cancelled", "expired")
_BESIDE = {  # what a log writes next to a body's own fields
    *(*USAGE_KEYS, *_STATUSES, *terms.TIMES, *terms.ADDRESSES),
    *("response", "error", "input_tokens", "api", "provider", "id", "request_id", "custom_id"),
}


def _body(line: Node) -> Node:
    body = line
    while key := next(filter(body.has, _BODIES), None):
        if any(map(body.has, _PROMPTS)):
            break
        value = body.data[key]
        if isinstance(value, str):  # as gateways often log a body
            value = loads(value, f"`{body.at(key)}`")
        body = Node({key: value}, body.path).child(key)
    return body


def _forced(body: Node) -> Iterator[str]:
    choice = body.data.get("tool_choice") or body.data.get("function_call")
    choice = choice.get("function", choice) if isinstance(choice, dict) else None
    if isinstance(choice, dict) and isinstance(choice.get("name"), str):
        yield choice["name"]


def _usage(line: terms.Fields, reply: terms.Fields) -> tuple[Any, Usage | None]:
    """As it was reported, and as we read it. A row of usage alone has its counts at the top."""
    held = [parsed(each[key]) for each in (line, reply) for key in USAGE_KEYS if each.get(key)]
    beside = {k: v for k, v in line.items() if "token" in k.lower() and not k.startswith("max")}
    for reported in (*held, beside):
        if isinstance(reported, Usage):  # another tool's export, which its own reader has read
            return None, reported
        if reported and isinstance(reported, dict) and (usage := read_usage(reported)):
            return reported, usage
    beside = {k: v for k, v in beside.items() if k.startswith(("completion_", "output_", "total_"))}
    return next((each for each in (*held, beside) if each), None), None


def _completed(usage: Usage, reported: Any, body: Node, reply: terms.Fields, name: str) -> Usage:
    if UNEXPLAINED in usage.unpriced and "gemini" in name and dig(reported, "total_tokens"):
        # In OpenAI's shape, Google shows its thinking only in the total.
        thought = int(reported["total_tokens"]) - usage.input - usage.output
        rest = tuple(what for what in usage.unpriced if what != UNEXPLAINED)
        usage = replace(usage, output=usage.output + thought, reasoning=thought, unpriced=rest)
    if reply.get("broken_off"):
        usage = usage.lacking("output, in a stream that breaks off")
    return terms.with_hosted_tools(usage, body.data, reply)


def _has_failed(fields: terms.Fields) -> bool:
    statuses = (str(fields[key]).lower() for key in _STATUSES if key in fields)
    refused = any(s in _FAILURES or (s[:3].isdigit() and s[:3] >= "400") for s in statuses)
    error = fields.get("error")
    return refused or bool(error and error not in ("None", "null", "False", "false"))


def _conversation(body: Node, needed: bool) -> tuple[Conversation | None, str]:
    """Or else why there is none. A bill can be priced without it."""
    if not needed and not any(map(body.has, (*_PROMPTS, "prompt"))):
        return None, NO_BODY
    try:
        return read_body(Node({k: v for k, v in body.data.items() if k not in _BESIDE})), ""
    except UserError as error:
        if needed:
            raise
        return None, str(error)


def _stated(line: terms.Fields, reported: Any) -> float | None:
    stated = (line.get("cost"), dig(reported, "cost", "total_cost"), dig(reported, "cost"))
    for usd in stated:
        if isinstance(usd, int | float | Decimal | str):
            with suppress(ValueError, OverflowError):
                return float(usd) if 0 < float(usd) < 1e9 else None
    return None


def read_entry(value: object, file: str = "the request", line: int = 1) -> Logged:
    if not isinstance(value, dict):
        raise UserError("a request must be a JSON object")
    outer = Node(value)
    body, reply = _body(outer), read_reply(value.get("response"))
    if not reply and not any(map(body.has, _PROMPTS)):  # a reply alone
        reply = {k: v for k, v in value.items() if k != "usage"}
    names = (node.text(key) for node in (outer, body) for key in ("model", "modelId"))
    replied = (reply.get(key) for key in ("model", "modelVersion", "model_version"))
    answered = next((name for name in replied if name and isinstance(name, str)), "")
    model = next(filter(None, names), answered)
    reported, usage = _usage(value, reply)
    failed = (_has_failed(value) or _has_failed(reply)) and not (usage and usage.input)
    usage = None if failed or not usage else _completed(usage, reported, body, reply, model)
    is_unread = bool(reported) and not (usage or failed)
    if is_unread and not any(map(body.has, _PROMPTS)):
        raise UserError(_NO_INPUT)
    conversation, why_no_body = _conversation(body, needed=not (usage or failed))
    times = [each[key] for each in (value, reply) for key in terms.TIMES if each.get(key)]
    time = next(filter(None, map(terms.read_time, times)), None)
    remarks = [_NO_INPUT] if is_unread else []
    if not time and any(isinstance(each, str) for each in times):
        remarks.append("a time is not ISO 8601 or a Unix time, and is not used")
    if "events" in reply and not (usage or failed):
        remarks.append("a streamed reply has no usage. Ask for it with `stream_options`")
    return Logged(
        file,
        line,
        model,
        conversation,
        usage,
        called=frozenset([*called_in(reply), *_forced(body)]),
        answered=answered,
        host=terms.host_of(value),
        time=time,
        tier=terms.tier_of(value, body.data, reply, reported),
        failed=failed,
        max_output=terms.max_output(body.data),
        stated_usd=_stated(value, reported),
        words=reply or value.get("response"),
        why_no_body=why_no_body,
        remarks=tuple(remarks),
    )
