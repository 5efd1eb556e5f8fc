"""What a body holds beside plain messages: Converse's keys, compaction, thoughts, odd fields."""

import json

import pytest

from support import requests as r
from token_almanac import UserError, count_request

CLAUDE = "claude-sonnet-4-5"


def converse(**more):
    call = {"toolUseId": "c1", "name": "next_train", "input": {"city": "Hue"}}
    result = {"toolUseId": "c1", "content": [{"json": json.loads(r.RESULT)}]}
    point = {"cachePoint": {"type": "default"}}
    return {
        "system": [{"text": r.SYSTEM}, point],
        "messages": [
            r.said("user", [{"text": r.QUESTION}]),
            r.said("assistant", [{"toolUse": call}]),
            r.said("user", [{"toolResult": result}]),
            r.said("assistant", [{"text": r.ANSWER}]),
            r.said("user", [{"guardContent": {"text": {"text": "Thanks"}}}, point]),
        ],
        "toolConfig": {
            "tools": [{"toolSpec": r.NAMED | {"inputSchema": {"json": r.SCHEMA}}}, point]
        },
        "inferenceConfig": {"maxTokens": 99},
        **more,
    }


def test_converse_counts_as_anthropics_shape():
    thinking = {"type": "enabled", "budget_tokens": 1024}
    schema = {"structure": {"jsonSchema": {"schema": json.dumps(r.SCHEMA)}}}
    forced = converse()["toolConfig"] | {"toolChoice": {"any": {}}}
    pairs = [
        ({}, {}),
        ({"additionalModelRequestFields": {"thinking": thinking}}, {"thinking": thinking}),
        ({"outputConfig": {"textFormat": schema}}, {"output_format": {"schema": r.SCHEMA}}),
        ({"toolConfig": forced}, {"tool_choice": {"type": "any"}}),
    ]
    sizes = set()
    for theirs, same in pairs:
        found = count_request(converse(**theirs), CLAUDE)
        assert (found.parts, found.uncounted) == (count_request(r.anthropic() | same).parts, ())
        sizes.add(found.tokens)
    assert len(sizes) == len(pairs)


def test_a_bare_converse_body_names_its_model():
    body = {"modelId": "us.anthropic.claude-sonnet-4-5-20250929-v1:0"}
    body["messages"] = [r.said("user", [{"text": r.QUESTION}])]
    assert count_request(body).tokens == count_request(r.plain(CLAUDE)).tokens
    body["messages"][0]["content"].append({"document": {"name": "a"}})
    assert count_request(body).uncounted == ("file",)
    with pytest.raises(UserError, match=r"toolConfig.tools\[0\].toolSpec.name` is missing"):
        count_request(body | {"toolConfig": {"tools": [{"toolSpec": {}}]}})


@pytest.mark.parametrize("key", ["inputSchema", "parameters"])
def test_a_schema_under_another_apis_key_is_counted(key):
    found = count_request(r.anthropic() | {"tools": [r.NAMED | {key: r.SCHEMA}]})
    assert (found.tokens, found.uncounted) == (count_request(r.anthropic()).tokens, ())


def test_no_key_is_dropped_in_silence():
    function = r.responses()["tools"][0]
    namespace = {"type": "namespace", "name": "n", "description": "Trains", "tools": [function]}
    for body, why in [
        (r.responses() | {"tools": [namespace]}, "a namespace's description"),
        (r.responses() | {"tools": [function | {"output_schema": r.SCHEMA}]}, "response schema"),
        (r.chat(tools=[{"function": r.NAMED | {"args": r.SCHEMA}}]), "unknown field: args"),
        (r.gemini() | {"config": {"preamble": "Be brief."}}, "unknown field: preamble"),
    ]:
        (cause,) = count_request(body).uncounted
        assert why in cause
    settings = {"config": {"temperature": 1, "responseMimeType": "text/plain"}}
    assert count_request(r.gemini() | settings).uncounted == ()


def test_compacted_history_is_left_out():
    def counted(*messages):
        return count_request({"system": r.SYSTEM, "messages": list(messages)}, CLAUDE)

    old, new = r.said("user", "An old question. " * 50), r.said("user", r.QUESTION)
    summary = r.said("assistant", [{"type": "compaction", "content": "So far: trains."}])
    found = counted(old, summary, new)
    assert found.parts == counted(r.said("assistant", "So far: trains."), new).parts
    assert not (found.uncounted or found.ceiling)
    failed = r.said("assistant", [{"type": "compaction", "content": None}])
    assert counted(old, failed, new).parts["user"] > 150


def test_a_reminder_counts_until_the_next_user_message():
    reminder = r.said("system", "Be brief.", clear_at="next_user_message")
    turns = [r.said("user", "When?"), reminder, r.said("assistant", "Now."), r.said("user", "Ta")]
    live, cleared = (count_request({"messages": turns[:n]}, CLAUDE) for n in (2, 4))
    assert live.parts["system"] > 0 == cleared.parts["system"] and not cleared.uncounted


def test_history_that_the_provider_may_edit_is_a_ceiling():
    edits = {"context_management": {"edits": [{"type": "clear_tool_uses_20250919"}]}}
    compaction = {"context_management": [{"type": "compaction", "compact_threshold": 1000}]}
    for body in (r.anthropic() | edits, r.responses() | compaction):
        found = count_request(body)
        assert found.ceiling and not found.uncounted


def test_geminis_signed_thoughts_are_no_part_of_a_lower_bound(tokenizer):
    count, thought = tokenizer("gemma4").count, {"text": "Let me see. " * 40, "thought": True}

    def counted(first):
        turns = [("user", [{"text": "When?"}]), ("model", [first, {"text": "Now."}])]
        contents = [{"role": role, "parts": parts} for role, parts in turns]
        return count_request({"contents": contents}, "gemini-3-flash-preview")

    signed, unsigned = counted(thought | {"thoughtSignature": "c2ln"}), counted(thought)
    assert signed.tokens == count("When?") + count("Now.") and signed.uncounted
    assert unsigned.tokens == signed.tokens + count(thought["text"]) + 2 and not unsigned.uncounted


@pytest.mark.parametrize(
    ("model", "theirs"),
    [
        ("mistral-large-2411", [78, 85, 126, 145]),
        ("mistral-large-2407", [78, 85, 136, 155]),
        ("ministral-8b-2410", [76, 81, 130, 147]),
    ],
)
def test_older_mistral_models_as_mistral_common_counts(model, theirs):
    """The figures are mistral-common 1.13.1's."""
    body = json.loads(json.dumps(r.chat(model)).replace('"c1"', '"abcdefghi"'))
    cuts = [body["messages"][start:end] for start, end in ((1, 2), (0, 2), (1, 4), (0, 6))]
    assert [count_request(body | {"messages": cut}).tokens for cut in cuts] == theirs
