"""One call, one bill: which records merge, which never do, and exports too large to parse whole."""

import json
import random

import pytest

from support import requests as r
from token_almanac import count_requests
from token_almanac.billing.logs import files
from token_almanac.billing.logs.logged import Problem


def reply(id="chatcmpl-Bx81kQ2mZ7", sent=100, output=10, **more):
    usage = {"prompt_tokens": sent, "completion_tokens": output}
    return {"id": id, "model": "gpt-5", "choices": [], "usage": usage} | more


def span(id, parent="", sent=0, output=0, trace="t", operation="chat"):
    attributes = {"gen_ai.operation.name": operation, "gen_ai.request.model": "gpt-5"}
    attributes |= {"gen_ai.usage.input_tokens": sent, "gen_ai.usage.output_tokens": output}
    fields = {"traceId": trace, "spanId": id, "parentSpanId": parent, "events": [{"name": "x"}]}
    return fields | {"attributes": attributes if sent else {}}


def otlp(*spans, scope="tests"):
    return {"resourceSpans": [{"scopeSpans": [{"scope": {"name": scope}, "spans": list(spans)}]}]}


def billed(*lines):
    return [(c.usage.input, c.usage.output) if c.usage else None for c in count_requests(lines)]


def test_chunks_and_polls_are_one_call_with_the_final_output():
    early = reply(usage=None, timestamp="2026-12-01T10:00:00Z")
    late = reply(output=30, timestamp="2026-12-01T10:05:00Z")
    assert billed(early, late, reply(output=20), reply("other")) == [(100, 30), (100, 10)]


def test_a_request_joins_the_poll_that_has_its_usage():
    queued = {"request": r.plain("gpt-5"), "response": reply(usage=None)}
    (found,) = count_requests([queued, reply()])
    assert (found.line, found.usage.output, found.parts["unsplit"]) == (1, 10, 0)


def finished(output):
    return reply(output=output, choices=[{"finish_reason": "stop"}])


@pytest.mark.parametrize(
    "pair",
    [
        (reply(None), reply(None)),
        (reply(), reply(sent=101)),
        (reply(), reply(model="gpt-4o")),
        (reply(created=1790000000), reply(created=1790000001)),
        (finished(10), finished(11)),
        [{"request": r.plain("gpt-5", text), "response": reply()} for text in "ab"],
        [reply("chatcmpl-7", timestamp=f"2026-12-0{day}") for day in (1, 2)],  # as Ollama's
        [{"id": "user-7", "model": "gpt-5", "usage": reply(output=n)["usage"]} for n in (1, 2)],
        [{"custom_id": "a", "response": {"status_code": 200, "body": reply(i)}} for i in "ab"],
        [otlp(span("1", sent=100, trace=trace)) for trace in "ab"],
        [otlp(span("1", sent=100, trace="a")), otlp(span("2", "1", 100, trace="b"))],
    ],
)
def test_a_real_call_is_never_dropped(pair):
    assert len(billed(*pair)) == 2


def test_duplicates_are_found_across_files_and_standard_input(almanac):
    log = r.write_log(reply(), otlp(span("1", sent=7)))
    done = almanac("request", log, "-", "--json", stdin=f"{json.dumps(reply())}\n".encode())
    assert len(json.loads(done.out)) == 2 and "chunks of a stream: 1" in done.err
    assert len(json.loads(almanac("request", log, log, "--json").out)) == 2


def test_two_batches_may_reuse_a_custom_id():
    inputs = [{"custom_id": "1", "body": r.plain(model)} for model in ("gpt-4o", "gpt-5", "o3")]
    replies = [reply("a", model="gpt-5-2025-08-07"), reply("b", 200, model="gpt-4o")]
    outputs = [{"custom_id": "1", "response": {"status_code": 200, "body": b}} for b in replies]
    assert billed(*inputs, *outputs) == [(200, 10), (100, 10), None]


def test_an_agents_span_is_billed_only_for_calls_that_the_log_lacks():
    agent = otlp(span("a", "", 300, 30, operation="invoke_agent"))
    first, second = (otlp(span(str(n), "a", n * 100, n * 10)) for n in (1, 2))
    assert billed(first, agent, second) == [(100, 10), (200, 20)]
    rest, _ = count_requests([agent, first])
    assert (rest.usage.input, rest.usage.output) == (200, 20) and "agent" in rest.unpriced[-1]
    assert billed(agent, otlp(span("1", "lost", 300, 30))) == [(300, 30)]


@pytest.mark.parametrize("seed", range(20))
def test_any_trace_in_any_order_costs_what_its_calls_do(seed):
    draw, spans, calls = random.Random(seed), [], []

    def grow(parent, depth):
        id = str(draw.getrandbits(64))
        if not depth or draw.random() < 0.3:
            calls.append(tokens := (draw.randint(1, 900), draw.randint(1, 90)))
            spans.append(span(id, parent, *tokens))
            return tokens
        below = [grow(id, depth - 1) for _ in range(draw.randint(1, 3))]
        tokens = tuple(map(sum, zip(*below, strict=True)))
        operation = draw.choice(["chat", "invoke_agent", None])
        spans.append(
            span(id, parent, *tokens, operation=operation) if operation else span(id, parent)
        )
        return tokens

    grow("", 4)
    spans += draw.choices(spans, k=3)
    draw.shuffle(spans)
    assert sorted(billed(*map(otlp, spans))) == sorted(calls)


def observation(n):
    about = {"id": str(n), "traceId": "t", "type": "GENERATION", "model": "gpt-5"}
    return about | {"usageDetails": {"input": n, "output": 1}}


MANY = range(1, 41)
EXPORTS = {
    "otlp": otlp(*(span(str(n), "", n, 1) for n in MANY)),
    "page": {"data": list(map(observation, MANY)), "meta": {"totalItems": 50}},
    "list": list(map(observation, MANY)),
    "traces": [{"htmlPath": "/", "observations": [observation(n)]} for n in MANY],
    "request": r.chat() | {"usage": {"prompt_tokens": 9}, "temperature": 0.5, "user": None},
}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("export", EXPORTS)
def test_a_streamed_export_reads_as_a_parsed_one(monkeypatch, export, indent):
    text = json.dumps(EXPORTS[export], indent=indent).encode()
    whole = r.read_log(text)
    monkeypatch.setattr(files, "STREAM_ABOVE", 200)
    assert r.read_log(text) == whole and not any(isinstance(each, Problem) for each in whole)
    for damaged in (text[:-30], text.replace(b"gpt", b"g\xe9t")):
        assert isinstance(r.read_log(damaged)[-1], Problem)


def test_the_limit_applies_to_one_record(monkeypatch):
    monkeypatch.setattr(files, "STREAM_ABOVE", 1000)
    monkeypatch.setattr(files, "MAX_RECORD_MB", 3)
    records = [observation(n) | {"input": "a" * 500_000} for n in range(1, 11)]
    assert [each.usage.input for each in r.read_log(json.dumps({"data": records}))] == [
        *range(1, 11)
    ]
    line = json.dumps(r.plain())
    first, long, last = r.read_log(f"{line}\n{json.dumps(r.plain(text='a' * 4_500_000))}\n{line}")
    assert (first.line, last.line) == (1, 3)
    assert "line 2: a record is over the limit of 3 MB" in long.message
