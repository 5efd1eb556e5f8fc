"""Dollars in `almanac count`, against the makers' published prices."""

import json

import pytest

from token_almanac.billing.requests import count_request
from token_almanac.config.load import load

DATE = load().prices_date.isoformat()


def test_a_model_has_a_price_and_a_tokenizer_has_none(almanac):
    words, text = ("count", "-", "-t", "gpt-4o", "-t", "r50k_base"), b" the" * 2000
    model, bare = json.loads(almanac(*words, "--json", stdin=text).out)
    assert (model["input_usd"], model["prices_date"]) == (0.005, DATE)
    assert (bare["input_usd"], bare["prices_date"]) == (None, None)
    out = almanac(*words, stdin=text).out
    assert "  $0.00500\n" in out and "$2.50 a million" in out and DATE in out
    assert "$" not in almanac("count", "-", stdin=text).out


@pytest.mark.parametrize("prefix", ["vertex_ai/", "publishers/google/models/"])
def test_gemini_on_vertex_has_vertexs_price_or_a_note(almanac, prefix):
    """The Gemini API reroutes 2.5 Pro to a cheaper model, and Vertex AI doesn't."""
    out = almanac("count", "-", "-t", f"{prefix}gemini-2.5-pro", stdin=b"Hello").out
    assert "$1.25 a million" in out and "leaves out" not in out
    out = almanac("count", "-", "-t", f"{prefix}gemini-2.0-flash", stdin=b"Hello").out
    assert "leaves out any difference between the Gemini API's price and Vertex AI's" in out


def test_nearest_gives_a_marked_guess(almanac, here):
    words, text = ("count", "-", "-t", "gpt-6.3-astra", "-t", "gpt-4o"), b" the" * 2000
    assert "--nearest" in almanac(*words, stdin=text).err
    guess, known = json.loads(almanac(*words, "--nearest", "--json", stdin=text).out)
    assert (guess["tokenizer"], guess["tokens"]) == ("gpt-6.3-astra", 2000)
    assert guess["stand_in"] == "o200k_base" and guess["estimate"] and guess["input_usd"]
    assert "stand_in" not in known and not known["estimate"]
    for name in "ab":
        (here / name).write_text("Hello")
    out = almanac("count", "a", "b", "-t", "gpt-6.3-astra", "--nearest").out
    assert out.count("a guess: counted with o200k_base") == out.count("≈$") == 3
    assert "a guess" in almanac(*words, "--nearest", "--total", stdin=text).err
    body = json.dumps({"model": "gpt-6.3-astra", "input": "Hello"}).encode()
    (row,) = json.loads(almanac("count", "--request", "-", "--nearest", "--json", stdin=body).out)
    assert row["stand_in"] == "o200k_base"


def test_an_estimates_price_is_marked_in_every_row(almanac, here):
    (here / "a").write_text("Hello there")
    (here / "b").write_text("\n")  # no tokens
    lines = almanac("count", "a", "b", "-t", "claude-opus-5").out.splitlines()[1:4]
    assert all("≈$" in line and line.endswith("estimate") for line in lines)
    rows = json.loads(almanac("count", "a", "b", "-t", "claude-opus-5", "--json").out)
    assert rows[0]["input_usd"] == pytest.approx(rows[0]["tokens"] * 5e-6) != 0
    assert (rows[1]["tokens"], rows[1]["input_usd"], rows[1]["len4_error"]) == (0, 0, None)


def test_the_length_of_a_request_sets_its_rate(almanac, here):
    model = {"provider": "google", "model": "gemini-3.1-pro-preview", "tokenizer": "r50k_base"}
    (here / "c.yaml").write_text(json.dumps({"models": {"mine": model}}))
    for name in "ab":
        (here / name).write_text(" the" * 120_000)
    words = ("count", "a", "b", "-t", "mine", "--configfile", "c.yaml")
    assert [row["input_usd"] for row in json.loads(almanac(*words, "--json").out)] == [0.24] * 2
    out = almanac(*words, "--window", 1_000_000).out
    assert "$0.960" in out and "$4.00 in a request of over 200,000" in out


def test_a_fine_tuned_model_is_not_given_its_bases_price(almanac):
    done = almanac("count", "-", "-t", "ft:gpt-4.1-mini:acme::x1", "--json", stdin=b"a")
    assert json.loads(done.out)[0]["input_usd"] is None and "no price is known" in done.err


CHAT = {"model": "gpt-4o", "messages": [{"role": "user", "content": "Hello there"}]}


def test_a_request_is_counted_and_priced_with_no_key(almanac, monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
    words, body = ("count", "--request", "-", "--json"), json.dumps(CHAT).encode()
    (own,) = json.loads(almanac(*words, stdin=body).out)
    # OpenAI's cookbook: 3 for a message, 1 for its role, and 3 to start the reply.
    assert (own["tokenizer"], own["tokens"], own["input_usd"]) == ("gpt-4o", 2 + 7, 9 * 2.5 / 1e6)
    (other,) = json.loads(almanac(*words, "-t", "claude-opus-5", stdin=body).out)
    full = count_request(CHAT, "claude-opus-5", load())
    assert (other["tokens"], other["input_usd"]) == (full.tokens, full.input_usd)
    assert other["estimate"]


def test_a_request_names_its_model_wherever_a_log_may(almanac):
    bedrock = "global.anthropic.claude-sonnet-4-5-20250929-v1:0"
    said = {"role": "user", "content": [{"text": "Hello there"}]}
    converse = {"modelId": bedrock, "messages": [said]}
    for body, model in ((converse, bedrock), ({"request": CHAT}, "gpt-4o")):
        done = almanac("count", "--request", "-", "--json", stdin=json.dumps(body).encode())
        (row,) = json.loads(done.out)
        assert (row["tokenizer"], row["tokens"]) == (model, 2 + 7)


def test_a_request_with_a_picture_is_a_lower_bound_and_fails_a_window(almanac, refusal):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    body = json.dumps(CHAT | {"messages": [{"role": "user", "content": [picture]}]}).encode()
    done = almanac("count", "--request", "-", "--window", 1000, stdin=body)
    assert done.status == 1 and "a lower bound" in done.out and "image" in done.err
    nameless = json.dumps({"messages": CHAT["messages"]}).encode()
    assert "Give one with -t" in refusal("count", "--request", "-", stdin=nameless)
