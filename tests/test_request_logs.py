"""Other tools' logs. Those in data/logs were written by LiteLLM 1.114.2 and by OpenTelemetry's
instrumentation of OpenAI 2.4b0, from calls to a loopback server."""

import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import requests as r
from token_almanac import UserError, count_request, count_requests
from token_almanac.billing.logs.files import read_values
from token_almanac.billing.logs.logged import Problem

LOGS = Path(__file__).parent / "data" / "logs"
CLAUDE = "claude-sonnet-4-6"
BILLED = {"input_tokens": 100, "cache_read_input_tokens": 2000, "output_tokens": 50}
CLAUDE_USD = (100 * 3 + 2000 * 0.3 + 50 * 15) / 1e6
CHAT = {"model": "gpt-5-mini", "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}
CHAT_USD = (1000 * 0.25 + 100 * 2) / 1e6
GEMINI = {"promptTokenCount": 1000, "candidatesTokenCount": 10, "thoughtsTokenCount": 90}


def tokens(count):
    return list(count.usage.as_json().values())


def span(id, parent=None, **attributes):
    pairs = [
        {"key": f"gen_ai.{key}", "value": {"stringValue" if type(v) is str else "intValue": str(v)}}
        for key, v in attributes.items()
    ]
    return {"spanId": id, "parentSpanId": parent, "attributes": pairs}


def otlp(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def generation(details, **more):
    about = {"id": "a", "traceId": "t", "type": "GENERATION", "startTime": "2026-12-01T10:00:00Z"}
    return about | {"model": "gpt-5-mini", "input": "Hi", "usageDetails": details} | more


def invocation(**more):
    body = {"anthropic_version": "bedrock-2023-05-31", "messages": [r.said("user", "Hi")]}
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": "2026-12-01T10:00:00Z",
        "modelId": f"arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.{CLAUDE}",
        "input": {"inputBodyJson": body, "inputTokenCount": 100, "cacheReadInputTokenCount": 2000},
        "output": {"outputTokenCount": 50},
    } | more


def test_litellm_agrees_with_its_own_costs():
    lines = [json.loads(line) for line in (LOGS / "litellm.jsonl").read_text().splitlines()]
    priority, claude, refused, redacted = counts = list(count_requests(LOGS / "litellm.jsonl"))
    assert [c.usd for c in counts] == pytest.approx([line["response_cost"] for line in lines])
    assert (priority.tier, tokens(claude)) == ("priority", [2800, 2000, 700, 50, 0])
    assert priority.parts["tool_definitions"] and refused.failed
    assert redacted.tokens == redacted.parts["unsplit"] == 2000
    assert count_request(lines[0] | {"cache_hit": True}).usd == 0


def test_litellms_spend_log_keeps_its_details_in_a_string():
    details = {"additional_usage_values": {"prompt_tokens_details": {"cached_tokens": 800}}}
    row = {"call_type": "acompletion", "spend": 1, "model": "gpt-5-mini", "cache_hit": "None"}
    row |= {"messages": "{}", "response": "{}", "metadata": json.dumps(details)} | CHAT["usage"]
    assert count_request(row).usd == pytest.approx((200 * 0.25 + 800 * 0.025 + 100 * 2) / 1e6)


def test_opentelemetrys_own_spans(almanac):
    done = almanac("request", LOGS / "otlp.json", "--json")
    call, refused = json.loads(done.out)
    assert call["usd"] == pytest.approx((2000 * 0.45 + 300 * 3.6) / 1e6)
    assert (call["tier"], call["time"][:10], refused["usd"]) == ("priority", "2026-12-29", 0)
    assert "cache reads" in call["unpriced"][0]  # the server reported some, and the span doesn't
    assert done.status == 0 and "no call to a model: 1" in done.err


@pytest.mark.parametrize("write", ["cache_write", "cache_creation"])
@pytest.mark.parametrize("sent", [2800, 100])  # by the conventions, and against them
@pytest.mark.parametrize("call", ["chat", "acompletion"])
def test_a_span_is_billed_once(write, sent, call):
    usage = {"usage.input_tokens": sent, "usage.output_tokens": 50, "request.model": CLAUDE}
    usage |= {"usage.cache_read.input_tokens": 2000, f"usage.{write}.input_tokens": 700}
    chat, agent = (usage | {"operation.name": name} for name in (call, "invoke_agent"))
    spans = span("1", **agent), span("2", "1", **chat), span("3", "2", **chat)
    assert tokens(count_request(otlp(*spans))) == [2800, 2000, 700, 50, 0]


@pytest.mark.parametrize(
    "details",
    [
        {"input": 200, "input_cached_tokens": 800, "output": 10, "output_reasoning_tokens": 90},
        {
            "input": 200,
            "input_cache_read": 800,
            "output": 100,
            "output_reasoning": 90,
            "total": 1100,
        },
        {
            "input": 200,
            "cache_read_input_tokens": 800,
            "output": 10,
            "reasoning": 90,
            "total": 1100,
        },
        {"input": 1000, "prompt_details.cache_read": 800, "output": 100, "total": 1100}
        | {"completion_details.reasoning": 90},
    ],
)
def test_langfuse_leaves_cached_tokens_out_unless_its_total_says_not(details):
    one = generation(details)
    blob = {"type": "GENERATION", "start_time": "2026-12-01 10:00:00.000000", "trace_id": "t"}
    blob |= {"provided_model_name": "gpt-5-mini", "usage_details": details, "input": "Hi"}
    other = {"id": "b", "traceId": "t", "type": "SPAN", "input": "Hi"}
    trace = {"trace": {"input": "Hi"}, "observations": [other, one]}
    for value in (one, blob, trace, {"data": [other, one], "meta": {}}):
        found = count_request(value)
        assert tokens(found) == [1000, 800, 0, 100, 90] and found.parts["unsplit"] == 1000
        assert found.time.isoformat() == "2026-12-01T10:00:00+00:00"


@pytest.mark.parametrize(
    ("scope", "sent", "is_marked"),
    [("opentelemetry.instrumentation.botocore", 1100, False), ("another", 600, True)],
)
def test_the_scope_tells_if_input_on_bedrock_includes_the_cache(scope, sent, is_marked):
    usage = {"usage.input_tokens": 600, "usage.cache_read.input_tokens": 500}
    usage |= {"usage.output_tokens": 1, "request.model": f"global.anthropic.{CLAUDE}"}
    value = otlp(span("1", system="aws.bedrock", **usage))
    value["resourceSpans"][0]["scopeSpans"][0]["scope"] = {"name": scope}
    found = count_request(value)
    assert (found.usage.input, bool(found.unpriced)) == (sent, is_marked)


@pytest.mark.parametrize("name", ["widgets", "input_hologram_tokens", "cache_storage_tokens"])
def test_an_unknown_count_marks_the_total_in_every_format(name):
    counts = {"usage.input_tokens": 9, "usage.output_tokens": 1, "request.model": "gpt-5"}
    payload = {"call_type": "acompletion", "spend": 1, "model": "gpt-5"} | CHAT["usage"]
    for value in (
        otlp(span("1", **counts, **{f"usage.{name}": 3})),
        generation({"input": 9, "output": 1, name: 3}),
        invocation(output={"outputTokenCount": 50, name: 3}),
        payload | {"metadata": {"additional_usage_values": {name: 3}}},
    ):
        assert any(name in reason for reason in count_request(value).unpriced)


def test_bedrock_adds_cached_tokens_and_has_its_regions_price():
    for value in (invocation(), {"events": [{"message": json.dumps(invocation())}]}):
        found = count_request(value)
        assert tokens(found) == [2100, 2000, 0, 50, 0] and found.parts["user"] == 1
        assert found.usd == pytest.approx(1.1 * CLAUDE_USD)
    refused = invocation(errorCode="ThrottlingException", input={}, output={})
    assert count_request(refused).usd == 0


def test_a_batchs_output_costs_half_and_its_failures_nothing():
    reply = CHAT | {"service_tier": "default"}
    gemini = {"modelVersion": "gemini-3.8-flash", "usageMetadata": GEMINI}
    lines = [
        {"custom_id": "a", "response": {"status_code": 200, "body": reply}, "error": None},
        {
            "custom_id": "b",
            "result": {"type": "succeeded", "message": {"model": CLAUDE, "usage": BILLED}},
        },
        {"key": "c", "response": gemini},
        {"custom_id": "d", "response": {"status_code": 400, "body": {"error": {"code": "x"}}}},
        {"custom_id": "e", "response": None, "error": {"code": "batch_expired"}},
        {"custom_id": "f", "result": {"type": "expired"}},
    ]
    halves = [CHAT_USD / 2, CLAUDE_USD / 2, count_request(gemini).usd / 2, 0, 0, 0]
    counts = list(count_requests(lines))
    assert [count.usd for count in counts] == pytest.approx(halves)
    assert {count.tier for count in counts} == {"batch"}


def test_anthropics_batch_is_a_list_of_requests():
    requests = [{"custom_id": id, "params": r.plain(CLAUDE)} for id in "ab"]
    assert [(c.line, c.tier) for c in count_requests([{"requests": requests}])] == [
        (1, "batch"),
        (2, "batch"),
    ]


STREAMS = {
    "chat": (
        [{"choices": [{"delta": {"content": "Hi"}}], "usage": None}, CHAT],
        [1000, 0, 0, 100, 0],
    ),
    "anthropic": (
        [
            {"type": "message_start", "message": {"usage": BILLED | {"output_tokens": 1}}},
            {"type": "message_delta", "usage": {"input_tokens": None, "output_tokens": 50}},
        ],
        [2100, 2000, 0, 50, 0],
    ),
    "responses": (
        [
            {"type": "response.created", "response": {"usage": None}},
            {
                "type": "response.completed",
                "response": {"usage": {"input_tokens": 9, "output_tokens": 2}},
            },
        ],
        [9, 0, 0, 2, 0],
    ),
    "gemini": (
        [{"usageMetadata": GEMINI | {"candidatesTokenCount": 4}}, {"usageMetadata": GEMINI}],
        [1000, 0, 0, 100, 90],
    ),
    "converse": ([{"metadata": {"usage": {"inputTokens": 9, "outputTokens": 2}}}], [9, 0, 0, 2, 0]),
}


@pytest.mark.parametrize("api", STREAMS)
def test_a_stream_as_text_or_as_events(api):
    events, billed = STREAMS[api]
    chunks = [f"event: x\r\ndata: {json.dumps(event)}\r\n\r\n" for event in events]
    wrapped = [{"event": "x", "data": event} for event in events]
    for response in (events, "".join(chunks) + "data: [DONE]\n", chunks, wrapped):
        found = count_request({"request": r.plain(), "response": response})
        assert tokens(found) == billed and not found.unpriced


def test_a_stream_that_lacks_its_end_says_so():
    silent, cut = (
        count_request({"request": r.plain(), "response": STREAMS[api][0][:1]})
        for api in ("chat", "anthropic")
    )
    assert silent.usd is None and "no usage" in silent.remarks[0]
    assert "breaks off" in cut.unpriced[0]


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (b"id,model,total_tokens\r\n1,gpt-4o,9\r\n", "CSV"),
        (b"PAR1\x15\x04\xff", "Parquet"),
        (gzip.compress(b"{}"), "gzip"),
        (b'data: {"id": 1}\n\n', "a streamed reply"),
        (b'{"run_type": "llm", "inputs": {}}', "LangSmith"),
        (b'{"data": [{"traceID": "a", "spans": []}]}', "Jaeger"),
        (b'{"resourceMetrics": []}', "metrics"),
        (b'{"log": {"entries": []}}', "HAR"),
        (b'{"input": "Hi", "output": "Hello"}', "a tracing tool"),
        (b'{"id": "t", "bookmarked": false, "input": "Hi"}', "in their observations"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_named(data, what):
    (problem,) = r.read_log(data)
    assert what in problem.message


def test_an_endless_line_is_refused_without_reading_it_all():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return b"{" * size

    stream = Endless()
    *_, (_, problem) = read_values(stream, "log")
    assert "line 1 doesn't end" in problem.message and stream.given < 140 << 20


SAMPLES = [
    (LOGS / "otlp.json").read_text(),
    (LOGS / "litellm.jsonl").read_text().splitlines()[1],
    json.dumps({"observations": [generation({"input": 5, "output": 1, "total": 6})]}),
    json.dumps(invocation()),
    *(json.dumps({"request": r.plain(), "response": events}) for events, _ in STREAMS.values()),
]
DAMAGE = [None, True, -1, 1.5, 10**30, "", "x", "{", [], [1], [{}], {}, {"type": []}, {"a": {}}]


@settings(max_examples=600, deadline=None)
@given(st.sampled_from(SAMPLES), st.integers(0, 9999), st.sampled_from(DAMAGE))
def test_any_damage_is_a_message_or_a_price(sample, place, damage):
    value = json.loads(sample)
    everywhere = list(r.places(value))
    holder, key = everywhere[place % len(everywhere)]
    holder[key] = damage
    for found in r.read_log(json.dumps(value)):
        if not isinstance(found, Problem) and found.usage:
            assert found.usage.cache_read + found.usage.cache_write <= found.usage.input


def test_a_call_with_neither_usage_nor_request_is_refused():
    with pytest.raises(UserError, match="no usage"):
        count_request(generation({}))


def test_usage_with_no_count_of_input_is_never_passed_over():
    partial = {"model": "gpt-4o", "usage": {"total_tokens": 9}}
    assert "no count of input" in count_request(r.plain() | partial).remarks[0]
    with pytest.raises(UserError, match="no count of input"):
        count_request({"model": "gpt-4o", "prompt_tokens": None, "completion_tokens": 3})
