"""`almanac formats --ask` sends a key only where it belongs, and keeps to its spending limit."""

# ruff: noqa: F811
import itertools
import json
import math
import time
from types import SimpleNamespace

import httpx2
import pytest

from support.reader import KEY, ask, completion, error, left, model  # noqa: F401
from token_almanac.config.reading import ReadingEntry

ACCOUNT = {
    "OPENAI_ORG_ID": "org-private",
    "OPENAI_PROJECT_ID": "proj-private",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway-Key: header-private",
}


@pytest.fixture
def remote(monkeypatch):
    """Replace every server by mocking the transport, so that no connection is made."""
    server = SimpleNamespace(url="https://llm.example/v1", seen=[])

    def handle_request(transport, request):
        server.seen.append(request)
        return httpx2.Response(200, json=completion("500"))

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", handle_request)
    return server


@pytest.fixture
def account(monkeypatch):
    for name, value in ACCOUNT.items():
        monkeypatch.setenv(name, value)


def test_another_server_gets_only_the_key_that_is_named(ask, account, monkeypatch):
    monkeypatch.setenv("OTHER", "other-0123456789")
    with model(left) as server:
        assert ask(server, name="llama3.2", own=1).status == 0
        assert ask(server, "--key-from", "OTHER", own=1).status == 0
    keys = [request.headers["Authorization"] for request in server.seen]
    assert keys == [None, None, "Bearer other-0123456789", "Bearer other-0123456789"]
    assert not any("private" in str(request.headers) for request in server.seen)


@pytest.mark.parametrize(
    ("url", "gets_key"),
    [
        ("https://api.openai.com/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
    ],
)
def test_the_openai_key_goes_to_openai(ask, remote, account, url, gets_key):
    remote.url = url
    assert ask(remote, own=1).status == 0
    headers = " ".join(remote.seen[0].headers.values())
    assert (KEY in headers, "org-private" in headers) == (gets_key, gets_key)


def test_the_openai_key_goes_to_openai_base_url(ask, monkeypatch):
    with model(left) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        ask(server, own=1)
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"


def test_a_server_that_wants_a_key_leads_to_the_flag_for_it(ask):
    with model(lambda *_: error(401)) as server:
        done = ask(server, own=2)
    assert (done.status, len(server.seen)) == (2, 1) and "--key-from" in done.err


@pytest.mark.parametrize(
    ("name", "usage", "usd_each"),
    [
        # Thinking shows only in the total. Gemini costs $1.50 and $9, and gpt-4o $2.50 and $10.
        ("gemini-3.5-flash", {"sent": 1000, "made": 10, "total_tokens": 8010}, 0.06459),
        ("gpt-4o", {"sent": 1000, "made": 10, "total_tokens": 8010}, 0.0726),
        ("gpt-4o-mini", {"cost": 0.11}, 0.11),  # far above the list price
        ("gpt-4o-mini", {"sent": "many", "made": "", "cost": 0.11}, 0.11),
        ("my-model", {"cost": 0.11}, 0.11),  # a local gateway to a paid model
    ],
)
def test_the_default_limit_holds_with_requests_in_flight(ask, name, usage, usd_each):
    counts = {"prompt_tokens": usage.get("sent", 100), "completion_tokens": usage.get("made", 5)}
    reply = completion("500") | {"usage": counts | usage}

    def answer(*_):
        time.sleep(0.01)
        return reply

    with model(answer) as server:
        done = ask(server, "--parallel", 64, name=name, own=40)
    spent = len(server.seen) * usd_each
    assert done.status == 1 and 0.85 < spent <= 1
    assert f"${spent:.2f} is spent" in done.out


@pytest.mark.parametrize(
    "reply",
    [
        completion("500") | {"usage": None},
        completion("500", sent=0, made=0),
        completion("500") | {"usage": {"prompt_tokens": 100}},
        {"choices": []},
        error(504),
    ],
)
def test_a_request_of_unknown_cost_is_charged_its_upper_bound(ask, reply):
    # 5,000 tokens of output cost $0.05, and the prompts add under $0.03 each.
    with model(lambda *_: reply) as server:
        done = ask(server, "--max-usd", 0.17, "--max-tokens", 5000, name="gpt-4o", own=10)
    assert (done.status, len(server.seen)) == (1, 2) and "Stopped early: up to $" in done.out


def test_a_request_that_was_turned_away_costs_nothing(ask):
    refusals = [error(429), error(503)] * 3
    with model(lambda *asked: refusals.pop() if refusals else left(*asked)) as server:
        done = ask(server, "--max-usd", 0.1, name="gpt-4o", own=1)
    assert (done.status, len(server.seen)) == (0, 8) and "for up to" not in done.out


def test_a_resumed_run_remembers_what_the_server_bills(ask):
    with model(lambda *_: completion("500", cost=0.4)) as server:
        ask(server, own=5)
        assert len(server.seen) == 2
        assert "Stopped early" in ask(server, "--max-usd", 0.3, own=5).out
        assert len(server.seen) == 2


@pytest.mark.parametrize("limit", [0, 0.01, 1])
def test_a_limit_without_a_price_sends_nothing(ask, limit):
    with model(left) as server:
        done = ask(server, "--max-usd", limit, name="my-model", own=2)
    assert (done.status, server.seen) == (2, []) and "no known price" in done.err


def test_an_own_price_sets_the_limit_and_is_marked(ask, here):
    (here / "c.yaml").write_text("models: {my-model: {prices: {input: 2000, output: 10000}}}")
    with model(left) as server:
        words = (server, "--configfile", "c.yaml", "--max-usd")
        ask(*words, 0.01, name="my-model", own=2)
        assert server.seen == []
        assert "The prices are your own" in ask(*words, 5000, name="my-model", own=2).out


def test_a_remote_model_without_a_price_needs_the_limit_lifted(ask, remote):
    done = ask(remote, name="my-model", own=2)
    assert (done.status, remote.seen) == (2, []) and "--max-usd inf" in done.err
    assert ask(remote, "--max-usd", "inf", name="my-model", own=2).status == 0
    assert ask(remote, name="my-model", own=2).status == 0  # from the cache, so it needs no price
    assert len(remote.seen) == 4


@pytest.mark.parametrize(("given", "limit"), [("inf", math.inf), (math.inf, math.inf), (1, 1)])
def test_a_limit_in_a_config_survives_being_saved(given, limit):
    entry = ReadingEntry(model="m", base_url="http://127.0.0.1:8765/v1", max_usd=given)
    saved = json.dumps(entry.plain(), allow_nan=False)
    assert ReadingEntry(**json.loads(saved)).max_usd == limit


def test_a_reply_that_ended_in_an_error_is_billed_and_asked_again(ask, here):
    finishes = itertools.chain(["error"], itertools.repeat("stop"))
    with model(lambda *asked: completion(left(*asked), next(finishes), cost=0.25)) as server:
        first, second = ask(server, own=1), ask(server, "--replies", "new/r.jsonl", own=1)
    assert first.status == 1 and "1 failed" in first.out and "for $0.50" in first.out
    assert (second.status, len(server.seen)) == (0, 3)
    assert (here / "new/r.jsonl").read_text().count('"correct"') == 2


def test_a_refused_temperature_is_dropped(ask):
    def answer(data, question, body):
        if "temperature" in body:
            return error(400, "invalid temperature: only 1 is allowed for this model")
        return left(data, question, body)

    with model(answer) as server:
        assert (ask(server, own=2).status, len(server.seen)) == (0, 5)


def test_a_rejection_that_only_quotes_the_temperature_does_not_drop_it(ask):
    def answer(data, question, body):
        if "K000" in question:
            return error(400, "too long: {'temperature': 0, 'max_tokens': 1024}")
        return left(data, question, body) if body.get("temperature") == 0 else "?"

    with model(answer) as server:
        assert ask(server, "--json", own=3).rows["csv"]["accuracy"] == 1


def test_a_request_that_timed_out_is_charged_and_not_sent_again(ask, monkeypatch):
    plain, calls = httpx2.HTTPTransport.handle_request, itertools.count()

    def time_out_once(transport, request):
        if next(calls) == 1:
            raise httpx2.ReadTimeout("timed out")
        return plain(transport, request)

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", time_out_once)
    with model(left) as server:
        done = ask(server, own=1)
    assert (done.status, next(calls)) == (1, 2) and "for up to $" in done.out
