"""Counts of whole requests, against published figures and prompts written out by hand."""

import json

import pytest

from support import requests as r
from token_almanac import UserError, count_request
from token_almanac.billing.apis.conversation import Tool
from token_almanac.billing.prices.cache_rules import cache_rule
from token_almanac.billing.prompts import claude, counters, gemini, openai
from token_almanac.billing.prompts.calibration import FITTED

WEATHER = {"name": "get_weather", "description": "Get the current weather in a given location"}
PLACE = {"type": "string", "description": "The city and state, e.g. San Francisco, CA"}
ASKED = r.said("user", "What's the weather like in San Francisco?")


def schema(**fields):
    return {"type": "object", "properties": fields, "required": list(fields)[:1]}


@pytest.mark.parametrize(("model", "billed"), [("gpt-4o", 101), ("gpt-4", 105)])
def test_openais_published_example(model, billed):
    """From the OpenAI Cookbook's "How to count tokens with tiktoken"."""
    unit = {"type": "string", "description": "The unit of temperature to return"}
    parameters = schema(location=PLACE, unit=unit | {"enum": ["celsius", "fahrenheit"]})
    function = WEATHER | {"name": "get_current_weather", "parameters": parameters}
    system = "You are a helpful assistant that can answer to questions about the weather."
    body = {
        "messages": [r.said("system", system), ASKED],
        "tools": [{"type": "function", "function": function}],
    }
    assert count_request(body, model).tokens == pytest.approx(billed, abs=1)


def test_a_plain_message_by_hand(tokenizer):
    found = count_request(r.plain())
    text = tokenizer("o200k_base").count(r.QUESTION)
    assert {part: n for part, n in found.parts.items() if n} == {"user": text, "framing": 7}
    assert found.input_usd == pytest.approx((text + 7) * 2.5e-6)
    assert found.estimate and found.billed is None and not found.extrapolated
    assert "median error" in next(found.notes())


def test_mistral_by_hand(tokenizer):
    count = tokenizer("tekken").count
    tools = (
        '[{"type": "function", "function": {"name": "next_train", "description": "Find a '
        'departure", "parameters": {"type": "object", "properties": {"city": {"type": "string", '
        '"description": "Where to go"}}, "required": ["city"]}}}]'
    )
    assert count_request(r.chat("mistral-large-2512")).parts == {
        "system": count(r.SYSTEM),
        "tool_definitions": count(tools) + 2,
        "output_schema": 0,
        "user": count(r.QUESTION) + count("Thanks"),
        "assistant": count(r.ANSWER),
        "tool_calls": count("next_train") + count('{"city": "Hue"}') + 2,
        "tool_results": count(r.RESULT),
        "framing": 1 + 2 * 4 + 2,  # <s>, a pair around each of four messages, and two </s>
        "images": 0,
        "unsplit": 0,
    }


def test_gemini_2_counts_only_names_and_values(tokenizer):
    words = ["next_train", "Find a departure", "city", "city", "Where to go"]
    words += [r.SYSTEM, r.QUESTION, r.ANSWER, "Thanks"]
    words += ["next_train", "city", "Hue", "next_train", "leaves", "19:20"]
    types = 2
    assert count_request(r.gemini()).tokens == sum(map(tokenizer("gemma4").count, words)) + types


def test_claudes_preamble_depends_on_the_choice_of_tool():
    free, forced = (
        count_request(r.anthropic() | {"tool_choice": {"type": t}}) for t in ("auto", "any")
    )
    own = free.by_tool["next_train", "tool_definitions"]
    assert [c.parts["tool_definitions"] - own for c in (free, forced)] == [496, 588]


@pytest.mark.parametrize(
    ("name", "minimum"),
    [
        ("claude-3-5-haiku-20241022", 2048),
        ("claude-sonnet-4-20250514", 1024),
        ("claude-opus-4-1-20250805", 1024),
    ],
)
def test_a_date_is_not_taken_for_claudes_version(name, minimum):
    layout = claude.layout(name)
    assert layout.unchecked == "" and cache_rule(name).minimum == minimum


def test_how_a_schema_is_written():
    stop = schema(city={"type": "string"}, nights={"type": "integer", "default": 1})
    stops = {"type": "array", "items": {"$ref": "#/$defs/Stop"}, "description": "In order"}
    seat = {"anyOf": [{"enum": ["hard", "soft"]}, {"type": "null"}]}
    tool = Tool("book", "Book a trip", schema(stops=stops, seat=seat) | {"$defs": {"Stop": stop}})
    assert openai.declaration(tool).text == (
        "// Book a trip\ntype book = (_: {\n// In order\nstops: {\n  city: string,\n"
        '  nights?: number, // default: 1\n}[],\nseat?: "hard" | "soft" | null,\n}) => any;\n\n'
    )
    assert "    stops: list[BookStops],\n" in gemini.as_python(tool).text


def test_titles_defaults_and_docstrings_as_openai_bills_them():
    """pydantic gives every field a title, which made an agent's loop come out 12% low."""
    parameters = schema(city={"type": "string", "title": "City", "default": None})
    tool = Tool("go", "Travel.\n\nArgs:\n    city: Where", parameters | {"title": "go_args"})
    assert openai.declaration(tool).text == (
        "// Travel.\n// Args:\n// city: Where\ntype go = (_: // go_args\n{\n// City\n"
        "city: string, // default: null\n}) => any;\n\n"
    )


@pytest.mark.parametrize("model", ["o3-mini", "o4-mini"])
def test_the_o_series_has_no_long_preamble_for_tools(model):
    """The bills of o3-mini are GPT-4o's, less one token at the end."""
    assert count_request(r.chat(model)).tokens == count_request(r.chat("gpt-4o")).tokens - 1


def test_responses_frames_each_of_a_turns_results_alone():
    """Its bills rise by a whole exchange for each call. Only Chat bundles a turn's calls."""
    question, call, result = r.responses()["input"][:3]

    def tokens(*items):
        return count_request(r.responses() | {"input": [question, *items]}).tokens

    together = tokens(call, call, call, result, result, result)
    assert together == tokens() + 3 * (tokens(call, result) - tokens())


def test_claudes_output_schema_is_indented(tokenizer):
    text = json.dumps(r.SCHEMA, indent=2)
    found = count_request(r.plain("claude-haiku-4-5", output_format={"schema": r.SCHEMA}))
    assert found.parts["output_schema"] == tokenizer("claude3").count(text) + 81


def test_geminis_response_schema_is_billed_only_up_to_2_0(tokenizer):
    body = {"contents": "When?", "generationConfig": {"responseSchema": r.SCHEMA}}
    words = sum(map(tokenizer("gemma4").count, ["city", "city", "Where to go"]))
    assert count_request(body, "gemini-2.0-flash").parts["output_schema"] == words + 2  # the types
    assert count_request(body, "gemini-2.5-flash").parts["output_schema"] == 0


def test_references_cannot_run_away():
    def body(definitions):
        parameters = schema(a={"$ref": "#/$defs/0"}) | {"$defs": definitions}
        return r.plain(tools=[{"function": {"name": "f", "parameters": parameters}}])

    assert (
        "recursive" in count_request(body({"0": schema(a={"$ref": "#/$defs/0"})})).extrapolated[0]
    )
    doubling = {
        str(n): schema(**dict.fromkeys("ab", {"$ref": f"#/$defs/{n + 1}"})) for n in range(30)
    }
    with pytest.raises(UserError, match="limit of 10,000 references"):
        count_request(body(doubling))
    wide = {"0": schema(**{f"f{n}": {"$ref": "#/$defs/1"} for n in range(99)})}
    with pytest.raises(UserError, match="16 MB"):
        count_request(body(wide | {"1": {"description": "a" * 200_000}}))
    deep = {}
    for level in range(31):
        deep[str(level)] = {"$ref": f"#/$defs/{level + 1}"}
        for _ in range(20):
            deep[str(level)] = schema(a=deep[str(level)])
    with pytest.raises(UserError, match="limit of"):
        count_request(body(deep))


@pytest.mark.parametrize(
    "model", ["gpt-5", "claude-haiku-4-5", "gemini-2.5-flash", "llama-4-scout"]
)
def test_any_shape_moves_to_any_model(model):
    counts = [
        count_request(shape(), model) for shape in (r.chat, r.responses, r.anthropic, r.gemini)
    ]
    for found in counts:
        assert sum(found.parts.values()) == found.tokens and found.estimate
        empty = [part for part, tokens in found.parts.items() if tokens <= 0]
        assert empty == ["output_schema", "images", "unsplit"]
    assert len({(c.parts["system"], c.parts["user"], c.parts["assistant"]) for c in counts}) == 1
    assert counts[0].tokens == counts[2].tokens


def test_an_output_schema_is_its_own_part():
    spec = {"name": "train", "schema": r.SCHEMA}
    bodies = [
        r.plain(response_format={"type": "json_schema", "json_schema": spec}),
        {"input": r.QUESTION, "text": {"format": {"type": "json_schema", **spec}}},
        r.plain(output_config={"format": {"type": "json_schema", **spec}}),
        {"contents": r.QUESTION, "generationConfig": {"responseJsonSchema": r.SCHEMA}},
    ]
    (size,) = {count_request(b, "claude-haiku-4-5").parts["output_schema"] for b in bodies}
    assert size > FITTED["claude.output"]


def test_what_lies_beyond_the_recordings_is_marked():
    assert not count_request(r.chat(tools=[r.FUNCTION] * 8)).extrapolated
    assert "more tools" in count_request(r.chat(tools=[r.FUNCTION] * 9)).extrapolated[0]
    assert "more tokens" in count_request(r.plain(text="train " * 130_000)).extrapolated[0]
    serial = r.anthropic("claude-opus-5") | {"tool_choice": {"disable_parallel_tool_use": True}}
    assert "this generation" in count_request(serial).extrapolated[0]
    for model, why in (("llama-4-scout", "no chat template"), ("o200k_base", "as for gpt-4o")):
        found = count_request(r.plain(), model)
        assert why in found.extrapolated[0] and found.estimate and not found.expected_error


def test_an_sdks_objects_are_taken():
    from pydantic import BaseModel

    class Reply(BaseModel):
        role: str = "assistant"
        content: str = r.ANSWER
        refusal: str | None = None

    def tokens(reply):
        return count_request({"messages": [ASKED, reply]}, "gpt-4o").tokens

    assert tokens(Reply()) == tokens(r.said("assistant", r.ANSWER))
    with pytest.raises(UserError, match="it holds a set"):
        tokens({1})


def test_a_long_log_counts_the_same(monkeypatch, tokenizer):
    monkeypatch.setattr(counters, "_LONG_LOG", 20)
    reference = tokenizer("cl100k_base")
    count = counters._memoized(counters._switching_to_bulk(reference))
    texts = [r.QUESTION, "Chuyến tàu 火车 <|endoftext|>", "", " \n", r.QUESTION, r.RESULT]
    assert list(map(count, texts)) == list(map(reference.count, texts))
