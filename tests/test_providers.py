"""The real SDKs against a loopback server that counts a word as a token, plus framing."""

import json

import pytest

from support import project
from support.server import serving
from token_almanac import open_run

KEY = "sk-test-0123456789"
PATHS = {"anthropic": "/v1/messages/count_tokens", "openai": "/v1/responses/input_tokens"}


@pytest.fixture
def server(empty_cache, monkeypatch):
    def answer(request):
        headers = {"Content_Type": "application/json", "retry_after_ms": 1}
        sent = request.headers.get("x-api-key") or request.headers["Authorization"].split()[1]
        status = 401 if sent != KEY else running.statuses.pop(0) if running.statuses else 200
        body = json.loads(request.body)
        words = sum(len(m["content"].split()) for m in body.get("messages") or body["input"])
        extra = 100 * len(body.get("tools", [])) + len(
            body.get("system", body.get("instructions", ""))
        )
        reply = {"object": "response.input_tokens", "input_tokens": 7 + words + extra}
        if status != 200:
            reply = {"type": "error", "error": {"type": "some_error", "message": f"about {sent}"}}
        request.reply(json.dumps(reply).encode(), status, **headers)

    with serving(answer) as running:
        running.statuses = []
        for name, base in (("ANTHROPIC", running.url), ("OPENAI", running.url + "/v1")):
            monkeypatch.setenv(f"{name}_BASE_URL", base)
            monkeypatch.setenv(f"{name}_API_KEY", KEY)
        monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
        yield running


@pytest.mark.parametrize("provider", PATHS)
class TestCount:
    def test_framing_is_taken_off_and_a_repeat_needs_no_key(
        self, provider, server, almanac, monkeypatch
    ):
        server.statuses = [429, 500, 529]
        words = ("count", "-", "-t", f"{provider}:some-model", "--json")
        (row,) = json.loads(almanac(*words, stdin=b"one two three").out)
        assert (row["tokens"], row["estimate"]) == (3, True)
        assert {request.path for request in server.seen} == {PATHS[provider]}
        monkeypatch.delenv(f"{provider.upper()}_API_KEY")
        assert json.loads(almanac(*words, stdin=b"one two three").out) == [row]
        assert "_API_KEY" in almanac(*words, stdin=b"new").err

    @pytest.mark.parametrize(
        ("status", "message"), [(401, "the key"), (400, "***"), (503, "5 retries")]
    )
    def test_a_refusal_is_one_line_without_the_key(
        self, provider, server, refusal, status, message
    ):
        server.statuses = [status] * 9
        line = refusal("count", "-", "-t", f"{provider}:m", stdin=b"text")
        assert message in line and KEY not in line

    def test_a_whole_request(self, provider, server, almanac, here):
        messages, system = (
            ("messages", "system") if provider == "anthropic" else ("input", "instructions")
        )
        request = {
            messages: [{"role": "user", "content": "a b"}],
            system: "12345",
            "temperature": 1,
        }
        (here / "r.json").write_text(json.dumps(request | {"tools": [{"name": "t"}]}))
        done = almanac("count", "--request", "r.json", "-t", f"{provider}:m", "--json")
        assert json.loads(done.out)[0]["tokens"] == 7 + 2 + 100 + 5
        assert b"temperature" not in server.seen[0].body

    def test_no_pieces(self, provider, server, refusal):
        assert "no pieces" in refusal("show", "x", "-t", f"{provider}:m")


def test_a_run_asks_first_resumes_and_keeps_private_text_at_home(server, here, empty_cache):
    tickets = {
        "path": "tickets.csv",
        "text": "body",
        "language": "lang",
        "unit": "id",
        "reference": "en",
    }
    (here / "secret.csv").write_text("unit,language,text\n1,en,Zanzibar\n1,de,Sansibar")
    corpora = {
        "tickets": tickets | {"send_to_providers": True},
        "secret": {"path": "secret.csv", "reference": "en"},
    }

    def run(cap, **env):
        closed = {"closed": {"anthropic": "m", "max_requests": cap, "requests_per_minute": 60_000}}
        project.lay_out(here, studies=["languages"], tokenizers=closed, corpora=corpora, models={})
        return project.run(here, env=env)

    assert "needs 50 requests, over its cap of 49" in run(49).stderr and server.seen == []
    server.statuses = [200] * 20 + [400]
    assert run(50).returncode == 2
    done = run(50)
    assert "needs 30 requests" in done.stderr and len(server.seen) == 51
    assert not any(b"nzibar" in request.body for request in server.seen)
    rows = open_run(project.published(done, here)).rows("languages")
    assert {(row["corpus"], row["estimate"]) for row in rows} == {("tickets", True)}
    assert project.digest(run(51, ANTHROPIC_API_KEY=""), here) == project.digest(done, here)
    assert not [p for p in here.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]
