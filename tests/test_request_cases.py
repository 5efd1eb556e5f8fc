"""Unusual logs, in data/logs/cases. Each expected figure is worked out from list prices."""

import json
from pathlib import Path

import pytest

from token_almanac import count_request

CASES = Path(__file__).parent / "data" / "logs" / "cases"


@pytest.fixture
def run(almanac):
    def run(pattern, *words):
        done = almanac("request", *sorted(CASES.glob(pattern)), *words)
        assert done.status == 0, done.err
        return done

    return run


@pytest.fixture
def rows(run):
    return lambda pattern, *words: json.loads(run(pattern, "--json", *words).out)


@pytest.mark.parametrize(
    ("files", "calls", "millionths"),
    [
        ("ai-sdk-token-details/*", 1, 500 * 3 + 38000 * 0.3 + 1500 * 3.75 + 200 * 15),
        ("anthropic-fallback/*", 1, 100_000 * 10 + 2000 * 50 + 100_000 * 5 + 1000 * 25),
        ("batch-both/*", 1, (20_007 * 1.25 + 10 * 10) / 2),
        ("gemini-grounding/*", 1, 20 * 1.5 + 30 * 9 + 2 * 14_000),
        ("image-tokens/*", 1, 40 * 5 + 1300 * 8 + 60 * 10 + 4160 * 32),
        ("langchain-5m-writes/*", 1, 20 * 3 + 24000 * 3.75 + 90 * 15),
        ("langchain-tier-cache/*", 1, 1840 * 0.625 + 28160 * 0.0625 + 150 * 5),
        ("langfuse-list-twice/*", 1, 900 * 1.25 + 120 * 10),
        ("litellm-batch-sum/log.jsonl", 1, 2_000_000),
        ("litellm-batch-sum/the_batchs_own_output.jsonl", 10, 2_000_000),
        ("litellm-mcp/*", 1, 1000 * 1.25 + 10 * 10),
        ("litellm-poll/*", 1, 225_000),
        ("realtime-audio/*", 1, 500 * 4 + 1500 * 32 + 200 * 16 + 800 * 64),
        ("repeated-reply-id/*", 2, 11 * 3 + 9300 * 3.75 + 9000 * 0.3 + 185 * 15),
        ("span-between/*", 1, 800 * 1.25 + 60 * 10),
        ("spans-on-two-lines/*", 1, 50000 * 0.13),
        ("stream-chunks-as-file/*", 1, 12000 * 0.3 + 8 * 2.5),
        ("vertex-gemini-25-pro/*", 1, 100_000 * 1.25 + 100_000 * 10),
        ("vertex-regional-claude/log.jsonl", 1, 825_000),
        ("vertex-regional-claude/openai_eu.jsonl", 1, 880_000),
    ],
)
def test_the_whole_bill_is_priced(rows, files, calls, millionths):
    found = rows(files)
    assert len(found) == calls and not any(row["unpriced"] for row in found)
    assert sum(row["usd"] for row in found) == pytest.approx(millionths / 1e6)


@pytest.mark.parametrize(
    ("files", "usd", "reason"),
    [
        ("otel-agent-only/*", 0.225225, "only an agent's span records"),
        ("otel-bedrock-cache/*", 0.1965, "doesn't say if it includes cached tokens"),
        ("langfuse-page/*", 0.45, "2 of 900"),
    ],
)
def test_a_doubtful_total_is_marked(run, rows, files, usd, reason):
    assert sum(row["usd"] for row in rows(files)) == pytest.approx(usd)
    summary = run(files).out
    assert f"${usd:.4f}*" in summary and reason in summary


def test_a_host_without_a_price_list_gets_no_price(rows):
    (row,) = rows("third-party-host/*")
    assert row["usd"] is None and "on sambanova" in row["unpriced"][0]


def test_a_batchs_input_and_output_are_one_request(run, rows):
    (row,) = rows("batch-both/*", "--budget", 30_000)
    assert (row["tokens"], row["billed"], row["parts"]["unsplit"]) == (20_007, 20_007, 0)
    assert "merged batch outputs with their inputs: 1" in run("batch-both/*").err


@pytest.mark.parametrize("file", ["log.jsonl.gz", "four_minutes.jsonl.gz"])
def test_a_cache_of_thirty_minutes_outlasts_a_gap_of_ten(rows, file):
    saved = sum(row["savings"]["caching"]["usd"] for row in rows(f"cache-30m/{file}", "--savings"))
    assert saved == pytest.approx(0.2230, abs=5e-5)


def test_a_read_on_another_model_needs_a_write_that_is_alive(rows):
    found = rows("cache-move/*", "-m", "claude-opus-5")
    assert not any(row["usage"]["cache_read"] for row in found)
    assert sum(row["usd"] for row in found) == pytest.approx(0.4965, abs=5e-4)


@pytest.mark.parametrize(("file", "write", "output"), [("log", 10, 25), ("sol", 6.25, 30)])
def test_the_worst_case_pays_for_a_cache_write(rows, file, write, output):
    (row,) = rows(f"worst-usd/{file}.jsonl.gz")
    assert row["worst_usd"] == pytest.approx((row["tokens"] * write + 10 * output) / 1e6)


def test_pixtral_has_its_own_patches(rows):
    (row,) = rows("pixtral-image/*")
    assert row["tokens"] == 4167 and row["extrapolated"]  # as mistral-common 1.13.1 counts it


def test_a_rerouted_request_is_counted_on_the_model_that_answered():
    body = json.loads((CASES / "pixtral-image/body.json").read_text())
    found = count_request({"request": body, "response": {"model": "ministral-14b-latest"}})
    assert found.parts["images"] == 38 * 37  # patches of 28 px, and a token after each row
