"""almanac request: its JSON, its summary, its checks and its savings."""

import json
import re
from pathlib import Path

import pytest

from support import requests as r
from token_almanac import UserError, count_request, count_requests, summarize_requests

KEYS = ["file", "line", "model", "tokens", "parts", "estimate", "uncounted", "input_usd", "billed"]
HELLO = r.plain(text="Hello")  # 1 token, and 7 of message overhead


def rows(done):
    return json.loads(done.out)


def cells(done, first):
    lines = [re.split(r"\s{2,}", line) for line in done.out.splitlines()]
    return [line[1:] for line in lines if line[0] == first]


def test_json_is_in_the_files_order(almanac):
    image = r.plain(text=[{"type": "text", "text": "Hello"}, {"type": "image_url"}])
    log = r.write_log({"request": HELLO, "usage": {"prompt_tokens": 9}}, "", image)
    done = almanac("request", log, "-", "--json", stdin=json.dumps(HELLO).encode())
    assert done.status == 0 and list(rows(done)[0])[:9] == KEYS
    assert [[row[key] for key in KEYS if key != "parts"] for row in rows(done)] == [
        [log, 1, "gpt-4o", 8, True, [], 0.00002, 9],
        [log, 3, "gpt-4o", 8, True, ["image"], 0.00002, None],
        ["standard input", 1, "gpt-4o", 8, True, [], 0.00002, None],
    ]


def test_bad_lines_are_named_and_the_rest_counted(almanac):
    Path("local").mkdir()
    log = r.write_log(HELLO, "{", r.plain("local"), {"contents": "Hi"}, r.plain("hub:a/b"), HELLO)
    done = almanac("request", log, "missing.json", "--json")
    assert (done.status, [row["line"] for row in rows(done)]) == (2, [1, 6])
    causes = ["line 2", "'local' is unknown", "names no model", "'hub:a/b' is unknown", "missing"]
    assert all(c in line for c, line in zip(causes, done.err.splitlines(), strict=True))
    assert "2 requests; 5 more couldn't be counted" in almanac("request", log, "missing.json").out
    done = almanac("request", r.write_log(HELLO, *["{"] * 150))
    assert done.err.splitlines()[100:] == ["almanac: 50 more weren't counted."]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-m", "gpt-4oo"], "gpt-4o'"),
        (["-m", "anthropic:claude-opus-5"], "counted offline"),
        (["-m", "claude-fable-5-2"], "--nearest"),
        (["-m", "text-embedding-3-small"], "almanac count"),
        (["--reserve", 5], "goes with --window"),
        (["--window", 0], "larger than the reserve"),
        (["--budget", 0], "at least 1"),
        (["--encoding", "nope"], "not a text encoding"),
    ],
)
def test_a_mistake_is_one_line(here, refusal, words, cause):
    assert cause in refusal("request", r.write_log(HELLO), *words)


def test_a_fallback_tokenizer_is_marked(almanac):
    log = r.write_log(r.plain("claude-fable-5-2"))
    (row,) = rows(almanac("request", log, "--nearest", "--json"))
    assert (
        "claude4_7 is used as a fallback" in row["extrapolated"][0]
        and row["expected_error"] is None
    )


def test_the_summary_by_hand(almanac):
    long = r.plain("gpt-4.1", "Hello" + " train" * 992)  # 1,000 tokens at $2 a million
    held = {"model": "gpt-4o", "input": "Hello", "previous_response_id": "r"}
    done = almanac("request", r.write_log(HELLO | {"input_tokens": 10}, long, held), "--verbose")
    assert cells(done, "user messages") == [["995", "97.9%", "$0.001992"]]
    assert cells(done, "message overhead") == [["21", "2.1%", "$0.000053"]]
    assert cells(done, "total")[0] == ["≥≈1,016", "≥≈$0.002045"]
    assert cells(done, "gpt-4o") == [["2", "≥≈16", "≥≈$0.000045", "1", "10", "8", "-20.0%"]]
    assert done.out.index("log.jsonl:2") < done.out.index("log.jsonl:1")
    assert "lower bound. Uncounted: state held by the provider (1 request)" in done.out
    assert "OpenAI with text alone: on " in done.out


def test_the_summary_states_the_error_of_each_kind_of_request(almanac):
    schema = {"type": "json_schema", "json_schema": {"name": "trip", "schema": r.SCHEMA}}
    log = r.write_log(HELLO | {"response_format": schema}, HELLO)
    lines = almanac("request", log, "--verbose").out.split("\n")
    table = (Path(__file__).parents[1] / "docs/requests.md").read_text()
    for row, kind in (("text", "text alone"), ("schema", "an output schema")):
        stated = table.split(f"| OpenAI | {row} |")[1].split("|")[3].strip()
        (line,) = (line for line in lines if f"OpenAI with {kind}:" in line)
        assert line.endswith(f"within {stated}.")


def test_other_models_have_no_bill(almanac):
    log = r.write_log(HELLO | {"input_tokens": 8}, HELLO)
    found = rows(almanac("request", log, "-m", "gpt-4.1", "-m", "gpt-4o", "--json"))
    assert [(row["line"], row["model"], row["billed"]) for row in found] == [
        (1, "gpt-4.1", None),
        (1, "gpt-4o", 8),
        (2, "gpt-4.1", None),
        (2, "gpt-4o", None),
    ]
    done = almanac("request", log, "-m", "gpt-4.1")
    assert cells(done, "gpt-4.1") == [["2", "≈16", "≈$0.000032*", "0.80x"]]  # no output
    done = almanac("request", r.write_log(r.plain("ours")), "-m", "gpt-4o")
    assert (done.status, done.err) == (0, "")


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [
        (["--window", 8], 0, ""),
        (["--window", 10, "--reserve", 3], 1, "line 2: 8 tokens on gpt-4o, 1 more than the 7"),
        (["--budget", 16], 0, ""),
        (["--budget", 15, "--json"], 1, "16 tokens, 1 over the budget of 15"),
    ],
)
def test_checks_for_ci(almanac, words, status, told):
    done = almanac("request", r.write_log(HELLO, HELLO), *words)
    assert done.status == status and told in done.err and bool(done.err) == bool(told)


def test_names_cannot_drive_the_terminal(almanac):
    tools = [{"function": {"name": "a\x1b[2J"}}, {"type": "b\x1b[2J"}]
    done = almanac("request", r.write_log(r.plain(tools=tools), r.plain("c\x1b[2J")), "--verbose")
    assert "\x1b" not in done.out + done.err and "a\\x1b[2J" in done.out


def saved(log, name, model=None):
    return [count.savings[name] for count in count_requests(log, model, savings=True)]


def test_savings_equal_a_count_of_the_changed_request():
    def gain(before, after):
        return count_request(before).tokens - count_request(after).tokens

    value = {"ga": "Huế", "note": 'a "b" \\u0041 🚆'}
    escaped, plain = (r.chat(result=json.dumps(value, ensure_ascii=e)) for e in (True, False))
    ((tokens, usd),) = saved([escaped], "unescaped")
    assert tokens == gain(escaped, plain) > 0 and usd == pytest.approx(tokens * 2.5e-6)

    spare = {"type": "function", "function": {"name": "refund"}}
    both = r.chat(tools=[r.FUNCTION, spare])
    assert saved([both], "unused_tools")[0].tokens == gain(both, r.chat()) > 0
    reply = {"output": [{"type": "function_call", "name": "refund"}]}
    assert saved([both, HELLO | {"response": reply}], "unused_tools")[0].tokens == 0
    assert saved([both | {"tool_choice": spare}], "unused_tools")[0].tokens == 0


def test_only_an_exact_format_is_a_saving():
    from token_almanac import compare_formats, render_format

    value = [{"train": str(number), "seats": number} for number in range(20)]
    body = r.chat(result=json.dumps(value, indent=2))
    costs = compare_formats(value)
    best = costs.cheapest("exact")
    assert costs.costs[0].fidelity != "exact"  # CSV is cheaper, and loses the types
    (found,) = count_requests([body], savings=True)
    changed = count_request(r.chat(result=render_format(value, best.format)))
    assert found.savings["formats"].tokens == found.tokens - changed.tokens
    assert found.formats == (best.format,)


def with_prefix(words, question):
    return {
        "messages": [r.said("system", "train" + " train" * (words - 1)), r.said("user", question)]
    }


def test_caching_by_hand(tokenizer):
    # 1,208 shared tokens, cached in steps of 128, at $1.25 in place of $2.50.
    log = [with_prefix(1200, question) for question in "abc"]
    assert saved(log, "caching", "gpt-4o") == [(0, 0), (1152, 0.00144), (1152, 0.00144)]
    assert saved([with_prefix(1000, q) for q in "ab"], "caching", "gpt-4o") == [(0, 0)] * 2
    # Claude: $3, or $3.75 to write and $0.30 to read. Haiku's minimum is 4,096.
    size = tokenizer("claude3").count(log[0]["messages"][0]["content"])
    first, second, _ = saved(log, "caching", "claude-sonnet-4-5")
    assert first == (0, pytest.approx(-size * 0.75e-6))
    assert second == (size, pytest.approx(size * 2.7e-6))
    assert saved(log, "caching", "claude-haiku-4-5") == [(0, 0)] * 3
    apart = [log[0] | {"model": "gpt-4o"}, log[1] | {"model": "gpt-4.1"}]
    assert saved(apart, "caching") == [(0, 0)] * 2


def test_savings_from_a_pipe(almanac):
    log = "\n".join(json.dumps(with_prefix(1200, question)) for question in "abc")
    done = almanac("request", "-", "-m", "gpt-4o", "--savings", stdin=log.encode())
    assert cells(done, "caching shared prefixes") == [["≈2,304", "≈$0.002880", "31.7%"]]


def test_the_api_gives_the_rest_before_it_raises(here):
    counts = []
    with pytest.raises(UserError, match="line 2"):
        counts.extend(count_requests(r.write_log(r.chat(), "{", r.chat())))
    summary, one = summarize_requests(counts), count_request(r.chat())
    assert (summary.total.requests, summary.total.tokens) == (2, 2 * one.tokens)
    assert summary.by_tool["next_train"].parts["tool_results"] == 2 * one.parts["tool_results"]
    with pytest.raises(UserError, match="several requests"):
        count_request(Path("log.jsonl"))
