"""Providers' usage to dollars. The rates written out here are the makers' published ones."""

import copy
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.requests import places
from token_almanac.billing.prices.hosts import Host, find_listing, identify_host, tariff_of
from token_almanac.billing.prices.replies import price_reply
from token_almanac.billing.prices.usage import Usage, read_usage
from token_almanac.config.load import load_files

CONFIG = load_files([])
CLAUDE = {
    "input_tokens": 100,
    "cache_read_input_tokens": 2000,
    "cache_creation_input_tokens": 700,
    "cache_creation": {"ephemeral_5m_input_tokens": 300, "ephemeral_1h_input_tokens": 400},
    "output_tokens": 50,
}
CHAT = {"prompt_tokens": 1000, "completion_tokens": 300}
THOUGHT = {"completion_tokens_details": {"reasoning_tokens": 200}}


def micro(model, usage, tier="standard", day=None):
    """Millionths of a dollar, by kind."""
    time = day and datetime.datetime.fromisoformat(f"{day}T12:00Z")
    cost = tariff_of(model, CONFIG, tier, time).cost(read_usage(usage))
    return pytest.approx([usd * 1e6 for usd in cost])


@pytest.mark.parametrize(
    ("reported", "tokens"),
    [
        (CLAUDE, [2800, 2000, 700, 50, 0]),
        (CHAT | THOUGHT | {"prompt_tokens_details": {"cached_tokens": 8}}, [1000, 8, 0, 300, 200]),
        (CHAT | THOUGHT | {"total_tokens": 1500}, [1000, 0, 0, 500, 200]),  # xAI
        (CHAT | {"prompt_tokens_details": {"cached_tokens": 1500}}, [2500, 1500, 0, 300, 0]),
        (CHAT | {"prompt_cache_hit_tokens": 640}, [1000, 640, 0, 300, 0]),  # DeepSeek
        (CHAT | {"cache_creation_input_tokens": 900}, [1000, 0, 900, 300, 0]),  # LiteLLM
        ({"prompt_tokens": "12", "completion_tokens": 3.0}, [12, 0, 0, 3, 0]),
        (
            {"input_tokens": 90, "input_tokens_details": {"cached_tokens": 64}, "output_tokens": 5},
            [90, 64, 0, 5, 0],
        ),
        (
            {"input_tokens": 90, "input_token_details": {"cache_read": 64}, "output_tokens": 5},
            [90, 64, 0, 5, 0],
        ),
        (
            {"prompt_token_count": 9, "candidates_token_count": 2, "thoughts_token_count": 30},
            [9, 0, 0, 32, 30],
        ),
        ({"inputTokens": 4, "cacheReadInputTokens": 60, "outputTokens": 7}, [64, 60, 0, 7, 0]),
    ],
)
def test_input_includes_the_cache_and_output_includes_reasoning(reported, tokens):
    assert list(read_usage(reported).as_json().values()) == tokens


def test_every_kind_by_hand():
    searched = CLAUDE | {"server_tool_use": {"web_search_requests": 2}}
    by_hand = [100 * 3, 2000 * 0.3, 300 * 3.75 + 400 * 6, 50 * 15, 0, 2 * 10_000]
    assert micro("claude-sonnet-4-6", searched) == by_hand
    cached = CHAT | THOUGHT | {"prompt_tokens_details": {"cached_tokens": 800}}
    assert micro("gpt-5", cached) == [200 * 1.25, 800 * 0.125, 0, 100 * 10, 200 * 10, 0]


@pytest.mark.parametrize(
    ("tier", "rates"),
    [
        ("standard", (0.25, 2)),
        ("batch", (0.125, 1)),
        ("flex", (0.125, 1)),
        ("priority", (0.45, 3.6)),
    ],
)
@pytest.mark.parametrize("day", [None, "2025-09-01"])
def test_service_tiers(tier, rates, day):
    assert micro("gpt-5-mini", CHAT, tier, day) == [1000 * rates[0], 0, 0, 300 * rates[1], 0, 0]


def test_a_fee_that_the_bill_states_is_used():
    reported = CHAT | {"search_context_size": "low", "cost": {"request_cost": 0.005}}
    assert micro("perplexity/sonar", reported) == [1000, 0, 0, 300, 0, 5000]


def test_a_tier_with_no_price_is_known_as_such():
    assert tariff_of("claude-sonnet-4-6", CONFIG, "priority").tier == "standard"


def test_the_long_tier_counts_cached_tokens_and_follows_the_date():
    long = {"input_tokens": 1, "cache_read_input_tokens": 200_000, "output_tokens": 10}
    assert micro("claude-opus-4-6", long, day="2026-03-12") == [10, 200_000, 0, 375, 0, 0]
    assert micro("claude-opus-4-6", long, day="2026-03-13") == [5, 100_000, 0, 250, 0, 0]


def test_iterations_are_summed_and_each_has_its_own_rate():
    last = {"input_tokens": 162, "output_tokens": 11}
    first = {"input_tokens": 99_195, "output_tokens": 81, "type": "compaction"}
    usage = read_usage(last | {"iterations": [first, last]})
    assert (usage.input, usage.output) == (99_357, 92)
    half = {"input_tokens": 150_000, "output_tokens": 0}
    twice = half | {"iterations": [half, half]}
    assert micro("claude-opus-4-6", twice, day="2026-03-01") == [300_000 * 5, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("model", "reported", "named"),
    [
        ("gpt-4o", {"prompt_tokens": 5}, "output, which the log"),
        ("gpt-4o", CHAT | {"total_tokens": 1400}, "neither input nor output"),
        ("gpt-4o", CHAT | {"total_tokens": 1200}, "more than the usage's own total"),
        ("gpt-4o", CHAT | {"cached_tokens": 5, "cache_read_tokens": 9}, "disagrees"),
        ("gpt-4o", CHAT | {"cache_hits_tokens": 9}, "`cache_hits_tokens`"),
        ("claude-sonnet-4-6", CLAUDE | {"inference_geo": "us"}, "in the US"),
        ("claude-sonnet-4-6", CLAUDE | {"server_tool_use": {"code_requests": 1}}, "code_requests"),
        ("claude-sonnet-4-6", CLAUDE | {"iterations": [{"type": "advisor_message"}]}, "advisor"),
    ],
)
def test_what_is_not_priced_is_named(model, reported, named):
    (found,) = tariff_of(model, CONFIG).unpriced(read_usage(reported))
    assert named in found


def test_a_host_has_its_own_price_or_none():
    assert tariff_of("azure_ai/gpt-oss-120b", CONFIG) is None
    assert tariff_of("azure_ai/deepseek-v4-pro", CONFIG) is None
    assert find_listing(CONFIG, "azure_ai/deepseek-v4-pro", "deepseek-v4-pro") is None
    assert find_listing(CONFIG, "deepseek-v4-pro", host=Host("azure")) is None
    assert find_listing(CONFIG, "azure/gpt-4o").lender == "OpenAI"
    assert find_listing(CONFIG, "gpt-4o", "gpt-4o-2024-05-13").model.id == "gpt-4o-2024-05-13"
    hosts = ["api.groq.com", "https://x.openai.azure.com/v1", "localhost:8000"]
    assert [identify_host(host).provider for host in hosts] == ["groq", "azure", None]
    labels = ["aws.bedrock", "azure.ai.openai", "vertex_ai_beta", "gcp.gen_ai", "openai", "ours"]
    found = [identify_host(label=label).provider for label in labels]
    assert found == ["aws", "azure", "google", "google", None, "ours"]
    assert find_listing(CONFIG, "deepinfra/their-name", "deepseek-v4-pro") is None


@pytest.mark.parametrize(
    ("model", "url", "rate", "is_marked"),
    [
        ("gpt-5.4", "https://eu.api.openai.com/v1", 2.5 * 1.1, False),
        ("gpt-4o", "https://eu.api.openai.com/v1", 2.5, False),
        ("gpt-4o", "https://key@proxy.example:8443/v1?key=1", 2.5, True),
        ("llama-3.3-70b", "https://inference.example/v1", None, None),
        ("claude-opus-5", "aiplatform.googleapis.com", 5, False),
        ("claude-opus-5", "aiplatform.eu.rep.googleapis.com", 5.5, False),
        ("claude-opus-4-1", "us-east5-aiplatform.googleapis.com", 15, False),
        ("gemini-3.5-flash", "europe-west4-aiplatform.googleapis.com", 1.65, False),
        ("gemini-2.0-flash", "aiplatform.googleapis.com", 0.1, True),
        ("gemini-2.5-pro", "generativelanguage.googleapis.com", 0.75, False),
        ("vertex_ai/gemini-2.5-pro", "", 1.25, False),
    ],
)
def test_an_endpoint_has_its_own_price_or_a_mark(model, url, rate, is_marked):
    listing = find_listing(CONFIG, model, host=identify_host(url))
    if rate is None:
        assert listing is None
        return
    today = datetime.datetime(2026, 12, 25, tzinfo=datetime.UTC)
    assert listing.at(today).rate("input") == pytest.approx(rate)
    assert bool(listing.unpriced) == is_marked and "key" not in str(listing.unpriced)


def test_a_reply_is_priced_with_hidden_thinking_and_its_stated_cost():
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 8010}
    tariff = tariff_of("gemini-3.5-flash", CONFIG)
    assert price_reply(usage, "gemini-3.5-flash", tariff).usd == (1000 * 1.5 + 7010 * 9) / 1e6
    assert price_reply(usage | {"cost": 0.5}, "unknown", None).usd == 0.5


def test_a_regions_surcharge_and_a_sums_rates_above_the_long_tier():
    listing = find_listing(CONFIG, "gpt-5.4", host=identify_host("eu.api.openai.com"))
    tariff = listing.at(datetime.datetime(2026, 12, 25, tzinfo=datetime.UTC))
    assert tariff.cost(Usage(300_000)).usd == pytest.approx(0.3 * 5 * 1.1)
    assert tariff.cost(Usage(300_000, is_sum=True)).usd == pytest.approx(0.3 * 2.5 * 1.1)
    assert "long prompts" in tariff.unpriced(Usage(300_000, is_sum=True))[0]


def test_each_attempt_has_the_price_of_its_own_model():
    answer = {"input_tokens": 400, "output_tokens": 10}
    attempts = [answer | {"model": "claude-fable-5"}, answer | {"type": "fallback_message"}]
    by_hand = [400 * (10 + 5), 0, 0, 10 * (50 + 25), 0, 0]
    assert micro("claude-opus-4-8", answer | {"iterations": attempts}) == by_hand


def test_plain_text_by_hand():
    tariff = tariff_of("gpt-5.4", CONFIG)  # $2.50 and $15, or above 272,000 tokens $5 and $22.50
    assert tariff.plain_usd(1000, 100) == (1000 * 2.5 + 100 * 15) / 1e6
    assert tariff.plain_usd(300_000, 100) == (300_000 * 5 + 100 * 22.5) / 1e6
    assert tariff.plain_usd(300_000, input_limit=272_000) == 300_000 * 2.5 / 1e6


def test_an_attempt_that_was_declined_before_any_output_is_named_and_not_priced():
    answer = {"input_tokens": 400, "output_tokens": 10}
    declined = {"type": "message", "model": "claude-fable-5", "input_tokens": 9, "output_tokens": 0}
    usage = answer | {"iterations": [declined, answer | {"type": "fallback_message"}]}
    assert micro("claude-opus-4-8", usage) == [400 * 5, 0, 0, 10 * 25, 0, 0]
    assert "declined" in read_usage(usage).unpriced[0]


FORMS = [
    CLAUDE | {"server_tool_use": {"web_search_requests": 1}, "iterations": [dict(CLAUDE)]},
    CHAT | THOUGHT | {"prompt_tokens_details": {"cached_tokens": 8}, "queue_time": 0.2},
    CHAT | {"citation_tokens": 7, "cost": {"total_cost": 0.1}, "total_tokens": 1300},
    {"billed_units": {"input_tokens": 9, "output_tokens": 1}},
    {"inputTokens": 9, "outputTokens": 1, "inputTokenDetails": {"cacheReadTokens": 2}},
    {"input_tokens": 9, "output_tokens": 1, "input_token_details": {"audio_tokens": 2}},
    {"promptTokenCount": 9, "candidatesTokenCount": 1}
    | {"promptTokensDetails": [{"modality": "TEXT", "tokenCount": 9}]},
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(FORMS),
    st.integers(0, 99),
    st.sampled_from(["widgets", "gpuUnits", "cache_storage", "hologram_tokens", "mapRequests"]),
    st.sampled_from([7, "7", 7.0, {"more": 7}, [{"more": 7}]]),
)
def test_an_unknown_count_anywhere_marks_the_total(form, place, key, count):
    assert not read_usage(form).unpriced
    usage = copy.deepcopy(form)
    holders = [holder for holder, _ in places(usage) if isinstance(holder, dict)]
    holder = holders[place % len(holders)]
    if holder is usage.get("cost"):  # any other number there is in dollars
        key, count = "x_tokens", 7
    holder[key] = count
    assert read_usage(usage).unpriced


@given(st.lists(st.integers(0, 400_000), min_size=6, max_size=6))
def test_any_counts_have_a_price_with_no_negative_kind(counts):
    sent, read, written, made, thought, total = counts
    usage = read_usage(
        {
            "prompt_tokens": sent,
            "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
            "completion_tokens": made,
            "completion_tokens_details": {"reasoning_tokens": thought},
            "total_tokens": total,
        }
    )
    assert min(tariff_of("gpt-5.6-sol", CONFIG).cost(usage)) >= 0
