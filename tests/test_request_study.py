"""The requests study: its tools, and each computed column by hand."""

import csv
import json
from pathlib import Path

import pytest
import yaml

from support import project
from support import requests as r
from support.browser import assert_sound, browser, go, title, visit  # noqa: F401
from token_almanac import UserError, count_request
from token_almanac.billing.apis.conversation import Tool
from token_almanac.billing.logs.read import Log, list_source
from token_almanac.billing.model import Models
from token_almanac.billing.prompts.calibration import ERRORS
from token_almanac.config.load import load
from token_almanac.studies.requests import tables, texts
from token_almanac.studies.requests.texts import read_tools, spread

HELLO = r.plain(text="Hello")  # 1 token, and 7 of framing
USAGE = {
    "prompt_tokens": 100_000,
    "completion_tokens": 30_000,
    "completion_tokens_details": {"reasoning_tokens": 20_000},
}
BILLED = {"usage": USAGE, "timestamp": "2026-11-03T04:05:06Z"}
ONE = {"defaults": False, "tokenizers": {"o200k_base": True}}


def tools_in(text):
    Path("tools.json").write_text(text)
    return list(read_tools("tools.own", {"tools.json": Path("tools.json")}))


def test_tools_as_each_api_writes_them(here):
    python = r.NAMED | {"parameters": r.SCHEMA | {"type": "dict"}, "response": {"type": "float"}}
    for text in (
        json.dumps([r.FUNCTION] * 2, indent=1),
        json.dumps({"tools": [r.NAMED | {"inputSchema": r.SCHEMA}, *r.anthropic()["tools"]]}),
        f"\ufeff{json.dumps(python)}\r\n\r\n{json.dumps(r.FUNCTION)}",
    ):
        assert [tool.as_function() for tool in tools_in(text)] == [r.FUNCTION] * 2
    for text, cause in (("", "defines no tool"), ("[{}]", "tool 1: `name` is missing")):
        with pytest.raises(UserError, match=cause):
            tools_in(text)


def test_a_few_tools_are_spread_by_length():
    tools = [Tool(f"t{n}", "x" * n, {}) for n in (7, 3, 0, 9, 1, 5, 2, 8, 4, 6)]
    assert [tool.name for tool in spread(tools, 1)] == ["t5"]
    assert [tool.name for tool in spread(tools, 5)] == ["t1", "t3", "t5", "t7", "t9"]
    assert [len(talk.tools) for _, talk in texts.examples(tools * 2)] == [0, 0, 1, 5, 10]


def test_the_default_tools_are_valid_schemas(default_files):
    from jsonschema import Draft202012Validator

    tools = list(read_tools("tools.bfcl", default_files("tools.bfcl")))
    *_, (_, largest) = texts.examples(tools)
    assert len({tool.name for tool in largest.tools}) == 100
    for tool in largest.tools:
        Draft202012Validator.check_schema(tool.parameters)


def test_the_examples_by_hand(tokenizer):
    count = tokenizer("o200k_base").count
    rows = list(tables.of_examples([Tool("f", "", {})], Models(load(ONE)), ["gpt-4o"]))
    namespace = ["# Tools\n\n## functions\n\nnamespace functions {\n\n", "} // namespace functions"]
    assert {(row.request, row.tools, row.part): row.tokens for row in rows} == {
        ("message", 0, "user"): count(texts.QUESTION),
        ("message", 0, "framing"): 4 + 3,
        ("chat", 0, "system"): count(texts.SYSTEM),
        ("chat", 0, "user"): sum(map(count, texts.TURNS[::2])),
        ("chat", 0, "assistant"): sum(map(count, texts.TURNS[1::2])),
        ("chat", 0, "framing"): (1 + 10 + 9) * 4 + 3,
        ("tools", 1, "user"): count(texts.QUESTION),
        ("tools", 1, "tool_definitions"): sum(map(count, [*namespace, "type f = () => any;\n\n"]))
        - 1,
        ("tools", 1, "framing"): 4 + 4 + 3,
    }
    for row in rows:
        assert row.input_usd == pytest.approx(row.tokens * 2.5 / 1e6)
        assert (row.estimate, row.extrapolated, row.floor, row.requests) == (True, False, False, 1)
        assert row.p90_error == ERRORS["openai", "tools" if row.tools else "text"].p90


def summary_of(*lines):
    models = Models(load(ONE), only_configured=True)
    return tables.summarize(
        "requests.app", Log([list_source(lines, "the requests")]), models, "", []
    )[""]


def test_a_log_by_hand():
    held = {"model": "gpt-4.1", "input": "Hello" + " train" * 139_999, "previous_response_id": "r"}
    user, framing = tables.parts("log:app", None, "as logged", summary_of(HELLO, held))
    assert (user.tokens, framing.tokens, user.requests) == (140_001, 14, 2)  # past every recording
    assert user.input_usd == pytest.approx((1 * 2.5 + 140_000 * 2) / 1e6)
    assert (user.floor, user.extrapolated, user.p90_error) == (True, True, None)
    unpriced = summary_of(HELLO, r.plain("ft:gpt-4o:acme::1"))
    assert {row.input_usd for row in tables.parts("log:app", None, "as logged", unpriced)} == {None}


def test_a_logs_bill_by_hand():
    lines = [{"model": "gpt-5"} | BILLED, HELLO, HELLO | {"status": 429}]
    models = Models(load(ONE), only_configured=True)
    summaries = tables.summarize(
        "requests.app", Log([list_source(lines, "the requests")]), models, "", ["gpt-4.1"]
    )
    own = list(tables.bill("log:app", "as logged", summaries[""]))
    moved = list(tables.bill("log:app", "gpt-4.1", summaries["gpt-4.1"]))
    assert [(row.kind, row.tokens, row.usd) for row in own] == [
        ("input", 100_000, 0.125),
        ("output", 10_000, 0.1),
        ("reasoning", 20_000, 0.2),
    ]
    assert [row.usd for row in moved] == [0.2, 0.08, 0.16]
    assert (own[0].requests, own[0].unpriced_requests, own[0].cost_ratio) == (1, 1, None)
    assert (own[0].estimate, moved[0].estimate, own[0].partly_priced) == (False, True, False)
    ratios = moved[0].cost_ratio, moved[0].cost_ratio_without_reasoning
    assert ratios == pytest.approx((0.44 / 0.425, 0.28 / 0.425))


def test_a_logs_tools_by_hand(tokenizer):
    count = tokenizer("o200k_base").count
    body = r.chat(tools=[{"function": {"name": "refund"}}, {"function": {"name": "next_train"}}])
    summary = summary_of(body, body, HELLO)
    used, spare = tables.tools_of("log:app", summary, named=True)
    assert (used.tool, used.requests, used.called, spare.called) == ("next_train", 2, True, False)
    assert spare.definition_tokens == 2 * (count("type refund = () => any;\n\n") - 1)
    assert spare.input_usd == pytest.approx(spare.definition_tokens * 2.5 / 1e6)
    assert used.call_tokens == 2 * (count("next_train") + count(r.ARGUMENTS) + 5)
    assert used.result_tokens == 2 * (count("next_train") + count(r.RESULT))
    assert [row.tool for row in tables.tools_of("log:app", summary, False)] == ["tool 1", "tool 2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (7, "line 2: a request must be"),
        ({"contents": "Hi"}, "`model:` in the entry"),
        (r.anthropic(), "Add `claude3: true`"),
    ],
)
def test_a_log_is_counted_whole_or_not_at_all(line, cause):
    with pytest.raises(UserError, match=cause):
        summary_of(HELLO, line)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("requests")
    r.write_log(r.chat("ft:gpt-4o:acme::1"), HELLO | BILLED, name=folder / "log.jsonl")
    (folder / "tools.json").write_text(json.dumps([{"name": "f"}]))
    settings = {
        "studies": ["requests"],
        "models": {"gpt-4.1": True, "claude-opus-5": {"add_tokenizer": False}},
        "tools": {"own": {"path": "tools.json"}},
        "requests": {"app": {"path": "log.jsonl"}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(ONE | settings))
    return project.published(project.run(folder), folder)


def test_a_run_holds_only_counts(run):
    with (run / "tables/requests.csv").open() as file:
        assert {(row["request"], row["model"]) for row in csv.DictReader(file)} == {
            *((request, "gpt-4.1") for request in ("message", "chat", "tools", "log:app")),
            ("log:app", "as logged"),
        }
    for path in (path for path in run.rglob("*") if path.is_file()):
        for private in ("next_train", "acme::1", "2026-11-03", r.QUESTION, r.SYSTEM):
            assert private.encode() not in path.read_bytes(), path


def test_the_page_gives_the_commands_numbers(run, visit):  # noqa: F811
    page = visit(run / "index.html", "#request-parts")
    tokens = count_request(r.chat()).tokens + 8
    assert title(page, "request-parts").startswith(f"The log “app” takes ≈{tokens} tokens")
    go(page, "#request-bill")  # $0.25 of input, $0.10 of output and $0.20 of reasoning
    assert (
        title(page, "request-bill") == "The log “app” costs ≥$0.55, of which 45% is uncached input"
    )
    go(page, "#request-log-tools")
    assert title(page, "request-log-tools") == "Every tool in app is called"
    go(page, "#request-parts?request=tools:1")
    tools = count_request(r.plain(tools=[{"function": {"name": "f"}}])).parts["tool_definitions"]
    assert title(page, "request-parts").startswith(f"Defining 1 tool adds ≈{tools} tokens")
    assert_sound(page)
