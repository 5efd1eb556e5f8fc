"""The real SDKs against a loopback server that counts a word as a token, plus overhead."""

import hashlib
import json
import shutil

import pytest

from support import project
from support.server import serving
from token_almanac import open_run
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.tokenization.providers import fingerprint

KEY = "sk-test-0123456789"
PATHS = {"anthropic": "/v1/messages/count_tokens", "openai": "/v1/responses/input_tokens"}


@pytest.fixture
def server(empty_cache, monkeypatch):
    def answer(request):
        headers = {"Content_Type": "application/json", **running.wait}
        sent = request.headers.get("x-api-key") or request.headers["Authorization"].split()[1]
        status = 401 if sent != KEY else running.statuses.pop(0) if running.statuses else 200
        body = json.loads(request.body)
        texts = [str(m.get("content", "-")) for m in body.get("messages") or body["input"]]
        status = status if all(text.strip() for text in texts) else 400
        words = sum(len(text.split()) + text.count("\n") for text in texts)
        extra = 100 * len(body.get("tools", [])) + len(
            body.get("system", body.get("instructions", ""))
        )
        reply = {"object": "response.input_tokens", "input_tokens": 7 + words + extra}
        if status != 200:
            reply = {"type": "error", "error": {"type": running.kind, "message": f"about {sent}"}}
        request.reply(json.dumps(reply).encode(), status, **headers)

    with serving(answer) as running:
        running.statuses, running.kind, running.wait = [], "some_error", {"retry_after_ms": 1}
        for name, base in (("ANTHROPIC", running.url), ("OPENAI", running.url + "/v1")):
            monkeypatch.setenv(f"{name}_BASE_URL", base)
            monkeypatch.setenv(f"{name}_API_KEY", KEY)
        monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
        yield running


@pytest.mark.parametrize("provider", PATHS)
class TestCount:
    def test_message_overhead_is_subtracted_and_a_repeat_needs_no_key(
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
        ("status", "kind", "wait", "message", "tries"),
        [
            (401, "authentication_error", 0, "refuses the key", 1),
            (400, "invalid_request_error", 0, "about ***", 1),
            (403, "permission_error", 0, "no permission to use some-model: about ***", 1),
            (404, "not_found_error", 0, "HTTP 404 for some-model", 1),
            (429, "insufficient_quota", 0, "quota or credit is used up", 1),
            (402, "billing_error", 0, "quota or credit is used up", 1),
            (429, "rate_limit_error", 300, "asks to wait 300 s", 1),
            (503, "overloaded_error", 0, "after 5 retries", 6),
        ],
    )
    def test_a_refusal_gives_its_true_cause_without_the_key(
        self, provider, server, refusal, status, kind, wait, message, tries
    ):
        server.statuses, server.kind, server.wait = [status] * 9, kind, {"Retry_After": wait}
        line = refusal("count", "-", "-t", f"{provider}:some-model", stdin=b"text")
        assert message in line and KEY not in line and len(server.seen) == tries

    def test_whitespace_alone_is_counted_and_never_sent(self, provider, server, almanac, here):
        for name, text in {"a": "\n", "b": "one two", "c": " \n\t\n\n", "d": ""}.items():
            (here / name).write_text(text)
        done = almanac("count", *"abcd", "-t", f"{provider}:m", "--json")
        assert [row["tokens"] for row in json.loads(done.out)] == [1, 2, 3, 0]

    def test_the_fingerprint_changes_only_when_the_replies_are_deleted(
        self, provider, server, almanac, empty_cache
    ):
        entry, prints = TokenizerEntry.model_validate({provider: "m"}), []
        for first_use in (True, False, False):
            before = fingerprint(entry) if first_use else None
            almanac("count", "-", "-t", f"{provider}:m", stdin=b"one")
            prints.append(fingerprint(entry))
            almanac("count", "-", "-t", f"{provider}:m", stdin=b"two")
            assert fingerprint(entry) == prints[-1] == (before or prints[-1])
            shutil.rmtree(empty_cache / "replies")
        assert len(set(prints)) == 3 and fingerprint(TokenizerEntry(tiktoken="gpt2")) == ""

    def test_counts_that_version_1_1_cached_are_found(self, provider, server, almanac, empty_cache):
        def digest(value):
            compact = json.dumps(value, sort_keys=True, separators=(",", ":"))
            return hashlib.sha256(compact.encode()).hexdigest()

        field = "messages" if provider == "anthropic" else "input"
        lines = [
            f"{digest({field: [{'role': 'user', 'content': text}]})} {count}."
            for text, count in {"a": 8, "1": 8, ".": 8, "text": 49}.items()
        ]
        (empty_cache / "replies").mkdir(parents=True)
        (empty_cache / f"replies/{provider}-{digest('m')[:16]}").write_text("\n".join(lines))
        assert almanac("count", "-", "-t", f"{provider}:m", "--total", stdin=b"text").out == "42\n"
        assert server.seen == []

    def test_nothing_is_sent_if_the_cache_cannot_be_written(
        self, provider, server, refusal, empty_cache
    ):
        empty_cache.write_text("a file, where the cache's folder should be")
        assert "Set ALMANAC_CACHE" in refusal("count", "-", "-t", f"{provider}:m", stdin=b"text")
        assert server.seen == []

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


HELLO = [{"role": "user", "content": "a b"}]
SCHEMA = {"type": "json_schema", "schema": {"type": "object"}}


@pytest.mark.parametrize(
    ("provider", "request_body", "sent", "noted"),
    [
        (
            "openai",
            {"input": HELLO, "prompt_cache_key": "k", "stream_options": {}, "tools": None},
            {"input": HELLO},
            "",
        ),
        ("openai", {"input": HELLO, "prompt": {"id": "p"}}, {"input": HELLO}, "'prompt'"),
        ("anthropic", {"messages": HELLO, "container": "c"}, {"messages": HELLO}, "'container'"),
        (
            "anthropic",
            {"messages": HELLO, "output_format": SCHEMA, "output_config": {"effort": "low"}},
            {"messages": HELLO, "output_config": {"format": SCHEMA, "effort": "low"}},
            "",
        ),
        (
            "anthropic",
            {"messages": HELLO, "context_management": {"edits": []}, "betas": ["b"]},
            {"messages": HELLO, "context_management": {"edits": []}},
            "",
        ),
        (
            "openai",
            {
                "messages": [
                    {"role": "user", "content": [{"type": "text", "text": "a"}]},
                    {
                        "role": "assistant",
                        "content": None,
                        "tool_calls": [{"id": "c", "function": {"name": "f", "arguments": "{}"}}],
                    },
                    {"role": "tool", "tool_call_id": "c", "content": "r"},
                ],
                "tools": [{"type": "function", "function": {"name": "f"}}],
                "response_format": {"type": "json_schema", "json_schema": {"name": "s"}},
                "max_completion_tokens": 5,
            },
            {
                "input": [
                    {"role": "user", "content": [{"type": "input_text", "text": "a"}]},
                    {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"},
                    {"type": "function_call_output", "call_id": "c", "output": "r"},
                ],
                "tools": [{"type": "function", "name": "f", "strict": False}],
                "text": {"format": {"type": "json_schema", "name": "s"}},
            },
            "Chat Completions",
        ),
    ],
)
def test_any_valid_request_is_counted(server, almanac, provider, request_body, sent, noted):
    words = ("count", "--request", "-", "-t", f"{provider}:m", "--total")
    done = almanac(*words, stdin=json.dumps(request_body).encode())
    assert json.loads(server.seen[0].body) == sent | {"model": "m"}
    notes = [line for line in done.err.splitlines() if not line.endswith("estimate")]
    assert int(done.out) > 7 and [noted in line for line in notes] == [True] * bool(noted)


def test_custom_tools_are_rewritten_as_the_sdks_types_have_them(server, almanac):
    grammar = {"syntax": "regex", "definition": "a+"}
    named = {"type": "custom", "custom": {"name": "f"}}
    call = {"id": "c", "type": "custom", "custom": {"name": "f", "input": "aa"}}
    tool = {"name": "f", "format": {"type": "grammar", "grammar": grammar}}
    body = {
        "messages": [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": "r"},
        ],
        "tools": [{"type": "custom", "custom": tool}],
        "tool_choice": {
            "type": "allowed_tools",
            "allowed_tools": {"mode": "auto", "tools": [named]},
        },
    }
    almanac("count", "--request", "-", "-t", "openai:m", stdin=json.dumps(body).encode())
    flat = {"type": "custom", "name": "f"}
    assert json.loads(server.seen[0].body) == {
        "model": "m",
        "input": [
            {"type": "custom_tool_call", "call_id": "c", "name": "f", "input": "aa"},
            {"type": "custom_tool_call_output", "call_id": "c", "output": "r"},
        ],
        "tools": [flat | {"format": {"type": "grammar", **grammar}}],
        "tool_choice": {"type": "allowed_tools", "mode": "auto", "tools": [flat]},
    }


@pytest.mark.parametrize(
    ("provider", "request_body", "message"),
    [
        ("anthropic", {"messages": HELLO, "sytem": "x"}, "Did you mean 'system'"),
        ("anthropic", {"system": "x"}, "no 'messages'"),
        ("openai", {"input": HELLO, "extra_headers": {}}, "no request field 'extra_headers'"),
        ("openai", {"messages": ["text"]}, "not in openai's shape"),
    ],
)
def test_a_request_that_is_not_valid_is_not_sent(server, refusal, provider, request_body, message):
    words = ("count", "--request", "-", "-t", f"{provider}:m")
    assert message in refusal(*words, stdin=json.dumps(request_body).encode())
    assert server.seen == []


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
    shutil.rmtree(empty_cache / "replies")
    assert "needs 50 requests" in run(51).stderr and len(server.seen) == 101
    assert not [p for p in here.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]
