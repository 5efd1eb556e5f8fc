"""A log's bill, its cost on another model, and its savings, each against the makers' prices."""

import json
import re
import sys

import pytest

from support import requests as r
from token_almanac import count_request, count_requests, summarize_requests
from token_almanac.cli import request

CLAUDE = "claude-sonnet-4-6"
HELLO = r.plain("gpt-5-mini", "Hello")


def usage(sent, cached=0, output=0, reasoning=0):
    return {
        "prompt_tokens": sent,
        "prompt_tokens_details": {"cached_tokens": cached},
        "completion_tokens": output,
        "completion_tokens_details": {"reasoning_tokens": reasoning},
    }


def asking(question, words=1200, model="gpt-4o"):
    prefix = r.said("system", "train" + " train" * (words - 1))
    return {"model": model, "messages": [prefix, r.said("user", question)]}


def billed(body, cached=0, output=0, reasoning=0):
    return {"request": body, "usage": usage(count_request(body).tokens, cached, output, reasoning)}


def saved(log, name, model=None):
    return [count.savings[name] for count in count_requests(log, model, savings=True)]


def cells(done, first):
    lines = [re.split(r"\s{2,}", line) for line in done.out.splitlines()]
    return [line[1:] for line in lines if line[0] == first]


def test_usage_alone_is_priced_with_no_tokenizer(almanac):
    newest = {"model": "claude-fable-5-2", "usage": {"input_tokens": 1000, "output_tokens": 100}}
    flat = {"model": "gpt-5-mini", "timestamp": 1790000000123} | usage(1000, 800, 100, 60)
    unknown = {"model": "ours", "request": r.plain("ours"), "usage": usage(5)}
    done = almanac("request", r.write_log(newest, flat, unknown), "--json", "--window", 999)
    first, second, third = json.loads(done.out)
    assert first["usd"] == pytest.approx((1000 * 8 + 100 * 40) / 1e6)
    assert (first["tokens"], first["parts"]["unsplit"], first["expected_error"]) == (
        1000,
        1000,
        None,
    )
    assert list(second["usage"].values()) == [1000, 800, 0, 100, 60]
    assert second["usd"] == pytest.approx((200 * 0.25 + 800 * 0.025 + 100 * 2) / 1e6)
    assert (second["input_usd"], second["time"]) == (0.00025, "2026-09-21T14:13:20.123000+00:00")
    assert (third["usd"], third["tokens"], done.status) == (None, 5, 1)


def test_the_summary_leads_with_the_bill(almanac):
    line = {"request": HELLO, "usage": usage(1_000_000, 800_000, 100_000, 60_000)}
    done = almanac(
        "request", r.write_log(line, {"model": "ours", "usage": usage(5)}, HELLO), "--verbose"
    )
    assert done.out.index("the bill") < done.out.index("framing")
    kinds = ["input, uncached", "cache reads", "output, visible", "reasoning", "whole bill"]
    assert [cells(done, kind)[0] for kind in kinds] == [
        ["200,000", "$0.0500", "18.5%"],
        ["800,000", "$0.0200", "7.4%"],
        ["40,000", "$0.0800", "29.6%"],
        ["60,000", "$0.1200", "44.4%"],
        ["≥$0.2700"],
    ]
    assert "No price is known for ours" in done.out and "With no bill, 1 request" in done.out


@pytest.mark.parametrize(
    ("line", "tier", "times"),
    [
        (HELLO, "standard", 1),
        (HELLO | {"service_tier": "auto"}, "standard", 1),
        (HELLO | {"service_tier": "priority"}, "priority", 1.8),
        (HELLO | {"service_tier": "flex"}, "flex", 0.5),
        ({"custom_id": "a", "url": "/v1/chat/completions", "body": HELLO}, "batch", 0.5),
        (
            HELLO | {"service_tier": "priority", "response": {"service_tier": "default"}},
            "standard",
            1,
        ),
    ],
)
def test_the_tier_is_the_bills_or_else_the_requests(line, tier, times):
    body = line.get("body", line) | {"max_completion_tokens": 100, "n": 2}
    line = line | {"body": body} if "body" in line else body
    plain, paid = count_request(line), count_request(line | {"usage": usage(1000)})
    assert (plain.tier, paid.tier, plain.usd, plain.usage) == (tier, tier, None, None)
    assert plain.input_usd == pytest.approx(plain.tokens * 0.25e-6)
    assert plain.worst_usd == pytest.approx(times * (plain.tokens * 0.25 + 200 * 2) / 1e6)
    assert paid.usd == pytest.approx(times * 0.25e-3)


def test_anthropics_speed_and_a_tier_with_no_price():
    bill = {"input_tokens": 1000, "output_tokens": 0, "service_tier": "standard"}
    fast = count_request(r.plain("claude-fable-5-2") | {"speed": "fast", "usage": bill})
    assert (fast.tier, fast.usd) == ("fast", 0.016)
    asked = count_request(r.plain("claude-opus-4-8") | {"speed": "fast", "inference_geo": "us"})
    assert (asked.tier, asked.uncounted) == ("fast", ())
    lacking = count_request({"model": CLAUDE, "usage": bill | {"service_tier": "priority"}})
    assert (lacking.tier, lacking.usd) == ("priority", 0.003) and "priority" in lacking.unpriced[0]
    assert count_request(HELLO).worst_usd is None


def test_a_bill_is_at_its_own_date_and_host():
    line = {"model": "o3", "usage": usage(1000)}  # $10 a million until 10 June 2025, and then $2
    old = count_request(line | {"timestamp": "2025-05-01T09:00:00Z"})
    assert (old.usd, old.today_usd, count_request(line).usd) == (0.01, 0.002, 0.002)
    assert "not used" in count_request(line | {"timestamp": "01/05/2025"}).remarks[0]
    pricier = count_request({"model": "gpt-4o", "response": line | {"model": "gpt-4o-2024-05-13"}})
    assert pricier.usd == 0.005 and "as OpenAI's gpt-4o-2024-05-13" in pricier.remarks[-1]
    hosted = {"model": "deepseek-v4-pro", "usage": usage(1000)}
    assert count_request(hosted | {"host": "x.services.ai.azure.com"}).usd is None
    assert count_request(hosted | {"provider": "hosted_vllm"}).usd is None
    assert count_request(hosted | {"host": "api.deepseek.com"}).usd > 0


def test_govcloud_is_not_given_another_regions_price_or_the_makers():
    """LiteLLM 1.114.2 has $3.30 a million for the us profile, and $3.60 for us-gov."""
    reply = {"model": "claude-sonnet-4-5-20250929", "usage": usage(1000)}
    for region, usd in (("us", 0.0033), ("us-gov", None)):
        name = f"{region}.anthropic.claude-sonnet-4-5-20250929-v1:0"
        found = count_request({"request": r.plain(name), "response": reply})
        assert (found.usd, found.input_usd is None) == (usd, usd is None)


@pytest.mark.parametrize(
    "failure",
    [
        {"status": 429},
        {"status_code": "500"},
        {"response": {"status_code": 429, "body": "Too many requests"}},
        {"response": {"error": {"type": "rate_limit_error"}}},
        {"response": 'event: error\ndata: {"type": "error", "error": {"type": "overloaded"}}\n'},
    ],
)
def test_a_failed_request_costs_nothing(failure):
    line = {"request": HELLO | {"max_tokens": 9}}
    refused, answered = count_requests([line | failure, line | {"status": 200, "error": None}])
    assert (refused.usd, refused.input_usd, refused.worst_usd, answered.failed) == (0, 0, 0, False)
    summary = summarize_requests([refused, answered])
    assert (summary.failed, summary.total.tokens) == (1, answered.tokens)


def test_hosted_tools_are_priced_or_named():
    body = {"model": "gpt-5-mini", "input": "Hi", "tools": [{"type": "web_search"}]}
    reply = {"usage": {"input_tokens": 1000, "output_tokens": 0}}
    unseen = count_request({"request": body, "response": reply})
    assert unseen.unpriced == ("any fee for web search",)
    reply["output"] = [{"type": "web_search_call"}] * 2
    seen = count_request({"request": body, "response": reply})
    assert seen.usd == pytest.approx(0.00025 + 2 * 0.01) and not seen.unpriced


AGENT = [(0, "a"), (1152, "b"), (1152, "c")]


def test_repricing_on_the_same_model_is_the_same_bill():
    log = [billed(asking(q), cached, 50) | {"time": "2026-01-05T10:00:00"} for cached, q in AGENT]
    own = [count.usd for count in count_requests(log)]
    for name in ("gpt-4o", "gpt-4o-2024-08-06"):
        assert [count.usd for count in count_requests(log, name)] == own


def test_a_bill_is_repriced_on_a_model_that_has_only_a_price():
    line = {"model": "our-deployment", "response": {"model": "gpt-4o", "usage": usage(1000)}}
    assert count_request(line, "our-deployment").usd == 0.0025
    nova = count_request(line, "bedrock/amazon.nova-pro-v1:0")  # $0.80 a million
    assert nova.usd == 0.0008 and "guess" in nova.extrapolated[0]


def test_repricing_keeps_the_cache_the_output_and_the_reasoning():
    log = [billed(asking(q), cached, 50, 30) for cached, q in AGENT]
    _, moved, _ = count_requests(log, "gpt-4.1")  # $2, $0.50 and $8, with the same tokenizer
    visible = ((moved.tokens - 1152) * 2 + 1152 * 0.5 + 20 * 8) / 1e6
    assert moved.usd == pytest.approx(visible + 30 * 8e-6) and moved.projected
    assert (moved.usd_without_reasoning, moved.billed) == (pytest.approx(visible), None)


def test_repricing_follows_the_new_caches_rules():
    log = [billed(asking(q), cached) for cached, q in AGENT]
    first, second, third = (count.usage for count in count_requests(log, CLAUDE))
    assert (first.cache_read, first.cache_write, third.cache_write) == (0, second.cache_read, 0)
    assert second.cache_read == pytest.approx(1152, rel=0.02)
    small = [count.usage for count in count_requests(log, "claude-haiku-4-5")]  # 4,096 at least
    assert not any(each.cache_read or each.cache_write for each in small)
    uncached = count_requests([billed(asking(q)) for q in "ab"], CLAUDE)
    assert not any(count.usage.cache_write for count in uncached)


def test_a_read_on_another_model_needs_a_live_write_even_without_bodies():
    def on_claude(*requests):
        log = [
            {"model": "claude-opus-4-6", "time": f"2026-12-01T10:{minute:02}:00", "usage": bill}
            for minute, bill in requests
        ]
        return [(c.usage.cache_read, c.usage.cache_write) for c in count_requests(log, CLAUDE)]

    first, reader = usage(5000), usage(6000, 5000)
    assert on_claude((0, first), (4, reader), (8, reader)) == [(0, 5000), (5000, 0), (5000, 0)]
    assert on_claude((4, reader), (0, first)) == [(5000, 0), (0, 5000)]  # newest first
    assert on_claude((0, first), (6, reader), (8, reader)) == [(0, 0), (0, 5000), (5000, 0)]
    assert on_claude((0, usage(2000)), (1, reader)) == [(0, 0), (0, 0)]  # too short to have it
    hour = first | {"cache_creation": {"ephemeral_1h_input_tokens": 5000}}
    assert on_claude((0, hour), (30, reader), (59, reader)) == [(0, 5000), (5000, 0), (5000, 0)]


def test_an_hours_cache_lasts_an_hour_and_costs_double_to_write():
    body = asking("a", model=CLAUDE) | {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
    write, read = saved([body | {"time": f"2026-12-01T10:{m}:00"} for m in (10, 50)], "caching")
    assert (write.usd, read.usd) == pytest.approx((read.tokens * -3e-6, read.tokens * 2.7e-6))
    assert read.tokens > 1200


def test_a_lifetime_whose_writes_cannot_be_priced_is_named():
    hour = r.plain(CLAUDE, cache_control={"type": "ephemeral", "ttl": "1h"})
    bill = {"input_tokens": 1, "cache_creation_input_tokens": 2000, "output_tokens": 1}
    assert "an hour's cache" in count_request(hour | {"usage": bill}).unpriced[0]
    bill["cache_creation"] = {"ephemeral_5m_input_tokens": 2000}
    assert not count_request(hour | {"usage": bill}).unpriced
    half_a_day = r.plain("gpt-5.6-sol", prompt_cache_options={"ttl": "12h"})
    assert "lasts 12h" in count_request(half_a_day).unpriced[0]


def test_the_short_summary_fits_a_screen_and_finds_an_old_snapshot(almanac):
    old = {"model": "gpt-4o-2024-05-13", "usage": usage(1000, 0, 100), "cost": 0.5}
    log = r.write_log(*(billed(asking(q), cached, 50, 30) for cached, q in AGENT), old)
    done = almanac("request", log, "--savings", "-m", "gpt-4.1", "-m", CLAUDE)
    assert len(done.out.splitlines()) <= 28
    # $5 and $15 a million, where the current snapshot has $2.50 and $10.
    assert cells(done, "each model's current snapshot")[0][0] == "$0.003000"
    assert "Most expensive request: log.jsonl:4" in done.out  # though it is the shortest
    assert "differ by over 1% in log.jsonl:4" in done.out


def test_visible_output_is_counted_again(tokenizer):
    text = "Tàu tiếp theo đến Huế khởi hành lúc bảy giờ tối. " * 3
    line = billed(HELLO, output=tokenizer("o200k_base").count(text))
    line["response"] = {"choices": [{"message": {"content": text}}]}
    assert count_request(line, "gpt-4").usage.output == tokenizer("cl100k_base").count(text)


def test_what_cannot_be_counted_is_repriced_as_a_guess():
    alone = count_request({"model": "gpt-4o", "usage": usage(1000)}, "gpt-4.1")
    assert (alone.usd, alone.estimate) == (0.002, True) and "guess" in alone.extrapolated[0]
    held = {"model": "gpt-4o", "input": "Hello", "previous_response_id": "r", "usage": usage(1000)}
    moved = count_request(held, "gpt-4.1")
    assert (moved.tokens, moved.usd) == (8, 0.002) and "guess" in moved.remarks[0]


def test_the_summary_shows_another_model_with_and_without_reasoning(almanac):
    line = {"model": "gpt-5", "usage": usage(1000, 0, 1000, 500)}
    done = almanac("request", r.write_log(line), "-m", "gpt-4.1", "--verbose")
    whole, visible = (2 + 8) / (1.25 + 10), (2 + 4) / (1.25 + 10)
    assert cells(done, "gpt-4.1")[0][-2:] == [f"{whole:.2f}x", f"{visible:.2f}x"]
    assert "assumed to reason for as many tokens as the log shows, 500" in done.out


def test_a_cache_expires():
    def at(*times):
        log = [asking("a") | {"timestamp": f"2026-12-{time}:00Z"} for time in times]
        return [saving.tokens for saving in saved(log, "caching")]

    assert at("01T10:00", "02T10:00", "03T10:00") == [0, 0, 0]
    assert at("01T10:00", "01T10:04", "01T10:08", "01T10:14") == [0, 1152, 1152, 0]
    assert at("01T10:04", "01T10:00") == [1152, 0]  # newest first
    daily = [asking("a", model=CLAUDE) | {"time": f"2026-12-0{day}"} for day in (1, 2)]
    assert saved(daily, "caching") == [(0, 0)] * 2  # nor is it written


def test_caching_saves_only_what_is_left():
    log = [billed(asking(q), cached) for cached, q in (*AGENT, (0, "d"))]
    assert saved(log, "caching") == [(0, 0), (0, 0), (0, 0), (1152, 0.00144)]


def test_caching_takes_the_long_tiers_price():
    # Over 272,000 tokens, GPT-5.4's input is $5 and a read $0.50: twice the first tier's.
    _, (tokens, usd) = saved([asking(q, 273_000, "gpt-5.4") for q in "ab"], "caching")
    assert tokens == 273_004 // 128 * 128 and usd == pytest.approx(tokens * 4.5e-6)


@pytest.mark.parametrize(
    ("model", "minimum"),
    [("claude-fable-5", 512), ("claude-3-5-sonnet-20241022", 1024), ("claude-3-7-sonnet", 1024)],
)
def test_cache_minimums(model, minimum):
    one = count_request(asking("a", 100, model)).parts["system"] / 100
    for share, is_cached in ((0.9, False), (1.1, True)):
        log = [asking(q, round(share * minimum / one), model) for q in "ab"]
        assert (saved(log, "caching")[1].usd > 0) == is_cached


def test_tokens_cut_from_a_cached_prefix_save_the_caches_price():
    body = asking("a") | {"tools": [{"type": "function", "function": {"name": "refund"}}]}
    body["messages"].append(r.said("user", "train " * 2000))
    ((tokens, usd),) = saved([billed(body, 2048)], "unused_tools")
    assert tokens > 0 and usd == pytest.approx(tokens * 1.25e-6)


def test_the_batch_tier_and_reasoning_need_no_body():
    line = {"model": "gpt-5-mini", "usage": usage(1000, 0, 100, 60)}
    log = [line, line | {"service_tier": "batch"}]
    assert saved(log, "batch") == [(0, pytest.approx(0.00045 / 2)), (0, 0)]
    assert saved(log, "reasoning") == [(60, 0.00012), (60, 0.00006)]
    assert saved(log, "caching") == [(0, None)] * 2


def test_a_long_log_has_a_bar_of_its_bytes(almanac, monkeypatch):
    from tqdm import tqdm

    def at_once(label, total, unit, hidden):
        return tqdm(desc=label, total=total, disable=hidden, mininterval=0, file=sys.stderr)

    monkeypatch.setattr(request, "bar", at_once)
    log = r.write_log(HELLO, HELLO)
    assert almanac("request", log).err == ""
    monkeypatch.setattr(request, "LONG_LOG", 10)
    assert "requests: 100%" in almanac("request", log).err
