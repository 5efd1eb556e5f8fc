"""A model that is added with one entry of config: its prices, its tokenizer and its fallback."""

import json

import pytest

from token_almanac import UserError
from token_almanac.billing.prices.hosts import find_listing, identify_host, tariff_of
from token_almanac.cli import fetch
from token_almanac.config.known_models import known_models
from token_almanac.config.load import load
from token_almanac.studies.prices.tables import prices

PRICES = {"input": 2, "output": 10, "cache_read": 0.2, "cache_write": 2.5}
NEW = {"next": {"tokenizer": "r50k_base", "prices": PRICES, "model": "acme/Next:7b"}}
BARE = {"defaults": False, "tokenizers": {"r50k_base": True}}


def price_row(name, config):
    return next(prices(name, config.models[name], config.prices_date, config.tokenizers))


def with_config(here, **settings):
    (here / "c.yaml").write_text(json.dumps(settings))
    return "--configfile", "c.yaml"


def reply(model):
    usage = {"prompt_tokens": 3000, "completion_tokens": 500}
    usage["prompt_tokens_details"] = {"cached_tokens": 2000}
    return json.dumps({"object": "chat.completion", "model": model, "usage": usage}).encode()


def test_count_takes_and_marks_an_own_price(almanac, here):
    words = ("count", "-", "-t", "next", *with_config(here, models=NEW))
    (row,) = json.loads(almanac(*words, "--json", stdin=b" the" * 2000).out)
    assert (row["input_usd"], row["own_price"]) == (0.004, True)
    assert (
        "$2.00 a million input tokens. The prices are your own" in almanac(*words, stdin=b"a").out
    )


@pytest.mark.parametrize("entry", [{}, {"tokenizer": "smol"}])
def test_a_model_may_have_its_tokenizer_s_name(almanac, here, entry):
    tokenizers, models = {"smol": {"tiktoken": "r50k_base"}}, {"smol": entry | {"prices": PRICES}}
    config = with_config(here, tokenizers=tokenizers, models=models)
    (row,) = json.loads(almanac("count", "-", "-t", "smol", *config, "--json", stdin=b"the").out)
    assert row["input_usd"] == 2e-6


@pytest.mark.parametrize("name", ["next", "acme/Next:7b", "gpt-5", "gpt-5-2025-08-07"])
def test_a_log_is_billed_at_own_prices_under_each_name(almanac, here, name):
    words = ("request", "-", *with_config(here, models=NEW | {"gpt-5": {"prices": PRICES}}))
    (row,) = json.loads(almanac(*words, "--json", stdin=reply(name)).out)
    assert row["usd"] == pytest.approx((1000 * 2 + 2000 * 0.2 + 500 * 10) / 1e6)
    assert row["own_price"] and not row["unpriced"]
    out = almanac(*words, stdin=reply(name)).out
    assert "The prices are your own" in out and "List prices" not in out


def test_own_prices_reach_no_other_model_or_host():
    config = load(
        {"models": {"gpt-5": {"prices": PRICES}, "b": {"model": "gpt-4o", "prices": PRICES}}}
    )
    for name in ("gpt-5-mini", "azure/gpt-5", "gpt-4o"):
        assert not tariff_of(name, config).listing.is_own
    assert tariff_of("b", config).plain_usd(1_000_000, 1_000_000) == 12


def test_a_self_hosted_model_may_be_free():
    config = load({"models": {"qwen3-32b": {"prices": {"input": 0, "output": 0}}}})
    listing = find_listing(config, "Qwen/Qwen3-32B", host=identify_host("http://gpu:8000/v1"))
    assert listing.is_own and price_row("qwen3-32b", config).input_price == 0


def test_a_negotiated_rate_keeps_the_window_and_the_cache_rules():
    row = price_row("claude-opus-5", load({"models": {"claude-opus-5": {"prices": PRICES}}}))
    assert (row.input_price, row.cache_write_price, row.own_price) == (2, 2.5, True)
    assert (row.context_window, row.cache_minimum, row.cache_lifetime) == (1_000_000, 512, 300)
    assert (row.source, row.maker, row.changes_on) == ("the config", "Anthropic", "")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"input": 2, "output": 9, "cache_reed": 1}, "Did you mean 'cache_read'"),
        ({"input": 2}, "prices.output is missing"),
        ({"input": -2, "output": 9}, "prices.input"),
        ({"input": "$2", "output": 9}, "prices.input"),
        (2, "as in {input: 2, output: 10}"),
    ],
)
def test_a_mistake_in_the_prices_is_named(given, message):
    with pytest.raises(UserError, match=message):
        load({"models": {"gpt-5": {"prices": given}}})


def test_a_coming_change_is_shown_with_the_price(almanac):
    name = "gemini-3.6-flash"
    row = price_row(name, load({"models": {name: True}}))
    assert (row.changes_on, row.next_input_price, row.next_output_price) == ("2027-01-01", 1.5, 7.5)
    later = price_row(name, load({"models": {name: True}, "prices_date": "2027-01-01"}))
    assert (later.input_price, later.changes_on, later.next_input_price) == (1.5, "", None)
    change = "On 2027-01-01, input goes from $0.75 to $1.50"
    assert change in almanac("request", "-", stdin=reply(name)).out
    assert change in almanac("count", "-", "-t", name, stdin=b"Hello").out
    assert change in almanac("request", "-", "--json", stdin=reply(name)).err
    assert change in almanac("count", "-", "-t", name, "--json", stdin=b"Hello").err


@pytest.mark.parametrize(
    ("models", "brought"),
    [
        ({"gpt-4o": True}, {"o200k_base"}),
        ({"new": {"tokenizer": "deepseek_v4", "prices": PRICES}}, {"deepseek_v4"}),
        ({"gpt-6.3-astra": True, "qwen4-max": True}, set()),  # these have only fallbacks
        ({"gpt-4o": {"tokenizer": "r50k_base"}}, set()),
    ],
)
def test_a_listed_model_brings_its_established_tokenizer(models, brought):
    assert load(BARE | {"models": models}).tokenizers.keys() == {"r50k_base", *brought}


def test_a_tokenizer_under_another_name_is_not_added_again():
    settings = {"tokenizers": {"openai": {"tiktoken": "o200k_base"}}, "models": {"gpt-4o": True}}
    assert list(load({"defaults": False, **settings}).tokenizers) == ["openai"]


def test_a_tokenizer_that_was_turned_off_stays_off_in_a_reproduction():
    off = {"tokenizers": {"llama4": None, "deepseek_v4": False}}
    config = load(off | {"models": {"deepseek-v4-pro": True}})
    assert not {"llama4", "deepseek_v4"} & config.tokenizers.keys()
    assert price_row("deepseek-v4-pro", config).missing_tokenizer == "deepseek_v4"
    recorded = {key: config.plain()[key] for key in ("tokenizers", "models")}
    assert load({"defaults": False, **recorded}).tokenizers == config.tokenizers


def test_the_fallback_is_the_maker_s_newest_tokenizer_or_none():
    row = price_row("qwen4-max", load())
    assert (row.tokenizer, row.stand_in, row.missing_tokenizer) == ("", "", "qwen3_5")
    row = price_row("qwen4-max", load({"tokenizers": {"qwen3_5": True}}))
    assert (row.stand_in, row.missing_tokenizer) == ("qwen3_5", "")
    outdated = {model.tokenizer for model in known_models().values() if model.successor}
    assert not outdated & {model.nearest for model in known_models().values()}


def test_an_older_vocabulary_has_a_successor():
    config = load()
    names = ("qwen3-235b-a22b", "llama-3.3-70b", "llama-4-maverick", "gpt-5")
    assert [price_row(name, config).successor for name in names] == ["qwen3_5", "llama4", "", ""]


def test_fetch_takes_a_model_s_name(almanac, monkeypatch):
    fetched = []
    monkeypatch.setattr(fetch, "fetch", lambda label, entry, pool: fetched.append(label))
    almanac("fetch", "gpt-4o", "Qwen/Qwen3-32B")
    assert fetched == ["tokenizers.o200k_base", "tokenizers.qwen", "tokenizers.qwen.chat"]
    assert "`almanac fetch qwen3_5` gets its fallback" in almanac("fetch", "qwen4-max").err
