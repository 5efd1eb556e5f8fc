"""A loopback server of Chat Completions, whose replies a test decides."""

import json
from contextlib import contextmanager

from support.server import serving
from token_almanac.formats.base import as_text
from token_almanac.formats.registry import FORMATS


def completion(text, finish="stop", sent=100, made=5):
    usage = {"prompt_tokens": sent, "completion_tokens": made, "total_tokens": sent + made}
    message = {"role": "assistant", "content": text}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage}


def error(status, message="", **headers):
    return {"error": {"message": message}}, status, headers


@contextmanager
def model(answer):
    """`answer(data, question, body)` gives a text, a `completion` or an `error`. A text is billed
    a token for each character of the data."""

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
    """Right in these formats, and at a loss in any other."""
    answers = {
        (FORMATS[name].write(sample.value), question.text): as_text(question.answer)
        for sample in samples
        for question in sample.questions
        for name in formats
    }
    return lambda data, question, body: f"It is {answers.get((data, question), 'unknown')}."
