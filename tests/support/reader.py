"""A loopback Chat Completions server whose replies a test decides, and a fixture to ask it."""

import json
from contextlib import contextmanager

import pytest

from support.server import serving
from token_almanac.download import retries
from token_almanac.download.replies import ReplyCache
from token_almanac.formats.base import as_text
from token_almanac.formats.registry import FORMATS
from token_almanac.studies.comprehension import replies

STOCK = [{"sku": f"K{n:03}", "left": 500 + 3 * n, "shelf": f"row{n % 4}"} for n in range(200)]
KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def ask(almanac, here, monkeypatch):
    """Run `formats --ask`. The reply cache starts empty, and the tokenizer's is the user's."""

    def empty_reply_cache(name):
        cache = ReplyCache(name)
        cache._folder = here / name
        cache.prepare = lambda: cache._folder.mkdir(exist_ok=True)
        return cache

    monkeypatch.setattr(replies, "ReplyCache", empty_reply_cache)
    monkeypatch.setattr(retries, "BACKOFF", 0.001)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    (here / "stock.json").write_text(json.dumps(STOCK))

    def call(server, *words, name="gpt-4o-mini", own=0):
        if own:
            lines = ({"question": f"Left of {r['sku']}?", "answer": r["left"]} for r in STOCK[:own])
            (here / "q.jsonl").write_text("\n".join(map(json.dumps, lines)))
            words += ("--questions", "q.jsonl", "--formats", "csv")
        done = almanac("formats", "stock.json", "--ask", name, "--base-url", server.url, *words)
        if "--json" in words and done.out:
            done.rows = {row["format"]: row for row in json.loads(done.out)}
        return done

    return call


def left(data, question, body):
    """Answer "Left of K007?" correctly."""
    return str(500 + 3 * int(question[-4:-1]))


def completion(text, finish="stop", sent=100, made=5, **usage):
    usage = {"prompt_tokens": sent, "completion_tokens": made, "total_tokens": sent + made} | usage
    message = {"role": "assistant", "content": text}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage}


def error(status, message="", **headers):
    return {"error": {"message": message}}, status, headers


@contextmanager
def model(answer):
    """Serve `answer(data, question, body)`, which returns a text, a `completion` or an `error`.

    A text is billed one input token for each character of the data.
    """

    def respond(request):
        body = json.loads(request.body)
        prompt = body["messages"][0]["content"]
        data = prompt.partition("\n\n")[2].rpartition("\n\n")[0]
        reply = answer(data, prompt.rpartition("\n")[2], body)
        if isinstance(reply, str):
            reply = completion(reply, sent=len(data))
        reply, status, headers = reply if isinstance(reply, tuple) else (reply, 200, {})
        request.reply(
            json.dumps(reply).encode(), status, Content_Type="application/json", **headers
        )

    with serving(respond) as server:
        server.url += "/v1"
        yield server


def knowing(samples, formats):
    """Return an `answer` function that is correct in these formats, and wrong in any other."""
    answers = {
        (FORMATS[name].write(sample.value), question.text): as_text(question.answer)
        for sample in samples
        for question in sample.questions
        for name in formats
    }
    return lambda data, question, body: f"It is {answers.get((data, question), 'unknown')}."
