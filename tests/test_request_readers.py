"""Request bodies and logs, read into conversations."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import requests as r
from token_almanac.billing.logs.entry import read_entry
from token_almanac.billing.logs.logged import Problem
from token_almanac.billing.prompts import claude, gemini, generic, mistral, openai
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import Number

SHAPES = [r.chat, r.responses, r.anthropic, r.gemini]
LINE = json.dumps(r.plain())


def read(data, name="log.jsonl", **options):
    entries = r.read_log(data, name, **options)
    return [e.message if isinstance(e, Problem) else e.line for e in entries]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_says_the_same(shape):
    talk = read_entry(shape()).conversation
    assert [(m.role, m.text, m.name) for m in talk.messages] == [
        ("system", r.SYSTEM, ""),
        ("user", r.QUESTION, ""),
        ("assistant", "", ""),
        ("tool", r.RESULT, "next_train"),
        ("assistant", r.ANSWER, ""),
        ("user", "Thanks", ""),
    ]
    assert [(c.name, c.arguments) for c in talk.messages[2].calls] == [("next_train", r.ARGUMENTS)]
    assert [tool.as_function() for tool in talk.tools] == [r.FUNCTION]
    assert talk.uncounted == ()


def block(kind, **more):
    return {"messages": [r.said("user", [{"type": "text", "text": "Hi"}, {"type": kind, **more}])]}


def part(**fields):
    return {"contents": [{"parts": [{"text": "Hi"}, fields]}]}


@pytest.mark.parametrize(
    ("body", "what"),
    [
        (block("image_url", image_url={"url": "x"}), "image"),
        (block("input_audio"), "audio"),
        (block("file"), "file"),
        (block("image", source={}), "image"),
        (block("document", source={}), "file"),
        (block("tool_result", content=[{"type": "image"}]), "image"),
        (block("redacted_thinking", data="x"), "encrypted reasoning"),
        (r.plain(tools=[{"type": "web_search_1", "name": "w"}]), "server tool: web_search_1"),
        (r.plain(web_search_options={}), "server tool: web_search"),
        ({"input": [{"role": "user", "text": "Hi"}]}, "unknown field: text"),
        ({"system": "", "messages": [{"role": "user", "text": "Hi"}]}, "unknown field: text"),
        (r.plain(documents=[{"text": "x"}]), "unknown field: documents"),
        ({"input": "Hi", "previous_response_id": "r"}, "state held by the provider"),
        ({"prompt": {"id": "p"}}, "state held by the provider"),
        ({"input": [{"type": "reasoning", "encrypted_content": "x"}]}, "encrypted reasoning"),
        ({"input": "Hi", "tools": [{"type": "file_search"}]}, "server tool: file_search"),
        (part(inlineData={"mimeType": "audio/wav"}), "audio"),
        (part(file_data={"mime_type": "application/pdf"}), "file"),
        (part(text="x", thoughtSignature="x"), "encrypted reasoning"),
        ({"contents": "Hi", "cachedContent": "c"}, "state held by the provider"),
        (
            {"contents": "Hi", "config": {"tools": [{"googleSearch": {}}]}},
            "server tool: google_search",
        ),
    ],
)
def test_what_cannot_be_counted_is_listed(body, what):
    assert read_entry(body).conversation.uncounted == (what,)


@pytest.mark.parametrize(
    ("beside", "billed"),
    [
        ({}, None),
        ({"input_tokens": 7}, (7, 0)),
        ({"usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4}}}, (9, 4)),
        ({"usage": {"input_tokens": 9, "input_tokens_details": {"cached_tokens": 4}}}, (9, 4)),
        (
            {
                "usage": {
                    "input_tokens": 2,
                    "cache_read_input_tokens": 30,
                    "cache_creation_input_tokens": 400,
                }
            },
            (432, 30),
        ),
        ({"response": {"usageMetadata": {"promptTokenCount": 5}}}, (5, 0)),
        ({"response": json.dumps({"body": {"usage": {"prompt_tokens": 6}}})}, (6, 0)),
        ({"response": "At 19:20."}, None),
        ({"input_tokens": "7", "timestamp": "2026-12-25T10:00:00Z"}, (7, 0)),
        ({"input_tokens": Number("7.0")}, (7, 0)),
    ],
)
def test_the_bill_includes_cached_tokens(beside, billed):
    for line in ({"request": r.plain()}, {"body": LINE}, r.plain()):
        entry = read_entry(line | beside)
        found = entry.usage and (entry.usage.input, entry.usage.cache_read)
        assert (entry.model, found, entry.conversation.uncounted) == ("gpt-4o", billed, ())


def test_a_file_as_people_save_it():
    assert read(f"\ufeff{LINE}\r\n\r\n{LINE}") == [1, 3]
    assert read(f"{LINE}\n{LINE}\n".encode("utf-16")) == [1, 2]
    assert read(json.dumps(r.chat(), indent=2)) == [1]
    assert read(json.dumps([r.chat(), r.gemini()], indent=2)) == [1, 2]
    assert read(gzip.compress(f"{LINE}\n{LINE}".encode()), "log.jsonl.gz") == [1, 2]
    assert read(json.dumps(r.plain(text="a\u2028b\x85c"), ensure_ascii=False)) == [1]
    assert read(LINE.replace("Hue", "Hué").encode("cp1252"), encoding="cp1252") == [1]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (LINE[:30].encode(), "Fix the JSON"),
        (b"# exported on Monday", "Fix the JSON"),
        (LINE.encode().replace(b"Hue", b"Hu\xe9"), "a bad byte"),
        (b"7", "must be a JSON object"),
        (b'{"prompt": "Hi"}', "no `messages`"),
        (b'{"messages": []}', "no messages"),
        (b'{"messages": [{"role": "human"}]}', "`messages[0].role` must be one of"),
        (b'{"messages": [{"role": "user", "content": 7}]}', "`messages[0].content` must be"),
        (b'{"input": "Hi", "usage": {"input_tokens": -1}}', "must be a whole number"),
        (b'{"input": "Hi", "input_tokens": 7.5}', "must be a whole number"),
        (b'{"input": [{"role": "user", "content": [{"type": "text"}]}]}', "text` is missing"),
        (b'{"input":' + b"[" * 100_000, "limit of 64 levels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_named_and_the_rest_are_read(bad, cause):
    for place in range(3):
        lines = [LINE.encode()] * 2
        lines.insert(place, bad)
        found = read(b"\n".join(lines))
        message = found.pop(place)
        assert f"log.jsonl, line {place + 1}" in message and cause in message
        assert found == [line for line in (1, 2, 3) if line != place + 1]


def test_a_bad_file_is_one_message():
    assert read(" \n") == ["log.jsonl is empty."]
    assert read("[]") == ["log.jsonl holds no requests."]
    (message,) = read(json.dumps(r.chat(), indent=2) * 2)
    assert "put each on one line" in message
    (message,) = read(gzip.compress(LINE.encode())[:-9], "a.gz")
    assert "not a whole gzip file" in message


LAYOUTS = [
    openai.layout("gpt-5"),
    claude.layout("claude-opus-5"),
    *(gemini.layout(f"gemini-{version}-flash") for version in ("2.0", "2.5", "3")),
    mistral.layout("mistral-large"),
    generic.LAYOUT,
]
KEYS = st.sampled_from(["type", "$ref", "enum", "items", "properties", "anyOf", "name", "text"])
JSON = st.recursive(
    st.sampled_from([None, True, 3, "", "#", "x", "object"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=400)
@given(st.sampled_from(SHAPES), st.integers(0, 999), JSON)
def test_any_damage_is_a_message_or_a_prompt(shape, place, value):
    body = json.loads(json.dumps(shape()))
    everywhere = list(r.places(body))
    holder, key = everywhere[place % len(everywhere)]
    holder[key] = value
    try:
        talk = read_entry(body).conversation
    except UserError as error:
        assert "\n" not in str(error)
        return
    for layout in LAYOUTS:
        assert all(isinstance(span.text, str) for span in layout.spans(talk))
