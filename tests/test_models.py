"""From a model's name to its tokenizer, its price and its window."""

import datetime
import json
from typing import get_args

import pytest

from token_almanac import UserError, count_request, load_tokenizer
from token_almanac.billing.prices.price_list import prices_of
from token_almanac.config.catalogue import built_in_tokenizers
from token_almanac.config.known_models import known_models
from token_almanac.config.load import load
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.models import find_model

DATE = datetime.date(2026, 12, 25)


def prices(name, date=DATE):
    return prices_of(find_model(name), date)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("claude-opus-5", "claude4_7"),
        ("claude-sonnet-4-5-20250929", "claude3"),
        ("claude-3-5-haiku-latest", "claude3"),
        ("anthropic/claude-sonnet-4.5", "claude3"),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude3"),
        ("vertex_ai/claude-opus-4-5@20251101", "claude3"),
        ("global.anthropic.claude-opus-4-6-v1", "claude3"),
        ("jp.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude3"),
        ("bedrock/converse/us-gov.anthropic.claude-3-haiku-20240307-v1:0:200k", "claude3"),
        ("arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-5", "claude4_7"),
        ("us.meta.llama3-3-70b-instruct-v1:0", "llama3"),
        ("publishers/google/models/gemini-2.5-flash", "gemma4"),
        ("projects/p/locations/us/publishers/anthropic/models/claude-opus-4-1@20250805", "claude3"),
        ("vertex_ai/claude-3-5-sonnet-v2@20241022", "claude3"),
        ("ministral-14b-2512", "tekken"),
        ("claude-2.1", "claude_legacy"),
        ("gemini-3.1-pro-preview", "gemma4"),
        ("models/gemini-2.0-flash-001", "gemma4"),
        ("gemini-2.5-pro-preview-03-25", "gemma4"),
        ("gemini-1.5-flash", "gemma"),
        ("qwen3", "qwen"),
        ("Qwen/Qwen3-32B", "qwen"),
        ("azure/gpt-4o", "o200k_base"),
        ("azure/gpt-35-turbo", "cl100k_base"),
        ("GPT-4o", "o200k_base"),
        ("gpt-4o-2024-08-06", "o200k_base"),
        ("ft:gpt-4.1-mini:acme::x1", "o200k_base"),
        ("ft:gpt-4.1-2025-04-14:acme:support:x1", "o200k_base"),
        ("ft:gpt-3.5-turbo-0125:acme::x1", "cl100k_base"),
        ("gpt-4.1-mini-2025-04-14.ft-0123abcd", "o200k_base"),
        ("mistral-large-2411", "mistral_v7"),
        ("mistral-large-2512", "tekken"),
    ],
)
def test_a_model_s_tokenizer(name, expected):
    assert find_entry(name, load({"defaults": False})) == built_in_tokenizers()[expected]


def test_bedrocks_own_id_has_bedrocks_price():
    assert prices("global.anthropic.claude-opus-4-6-v1").tiers[0].input == 5


def test_every_model_in_the_sdks_lists_is_known():
    from anthropic.types import Model
    from openai.types import ResponsesModel

    def names(kind):
        return [kind] if isinstance(kind, str) else [n for k in get_args(kind) for n in names(k)]

    listed_there = names(Model) + names(ResponsesModel)
    assert len(listed_there) > 50
    assert [name for name in listed_there if not find_model(name)] == []


def test_a_name_that_moves_goes_by_the_replys():
    line = {"model": "gemini-flash-latest", "request": {"contents": "When?"}}
    with pytest.raises(UserError, match="not established"):
        count_request(line)
    found = count_request(line | {"response": {"modelVersion": "gemini-3.5-flash"}})
    assert (found.model, found.tokens) == ("gemini-3.5-flash", 3)


def test_a_fine_tuned_model_counts_as_its_base(udhr):
    count = load_tokenizer("ft:gpt-4.1-mini:acme::x1").count
    assert sum(map(count, udhr.texts["tam"].units.values())) == 3559


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("claude-opus-5-5", "not established.* -t claude4_7, .* -t anthropic:claude-opus-5-5"),
        ("azure/gpt-6.3-astra", "not established.* -t o200k_base"),
        ("gemini-4-carbon", "not established.* -t gemma4"),
        ("claude-opus-7", "is no tokenizer, model.* -t anthropic:claude-opus-7"),
        ("gemini-3.1-ultra", "is no tokenizer, model.* nearest"),
        ("mistral-large-2701", "is no tokenizer, model"),
        ("acme/llama-3.3-70b", "write hub:acme/llama-3.3-70b"),
        ("ft:unheard-of:acme::x1", "is no tokenizer, model"),
        ("gemini-3.1-pro", "nearest that we know is 'gemini-3.1-pro-preview'"),
        ("GEMMA4", "Did you mean 'gemma4'"),
        ("kimmi", "Did you mean 'kimi'. Its tokenizer is untried"),
    ],
)
def test_a_tokenizer_is_never_guessed(here, name, message):
    with pytest.raises(UserError, match=message):
        load_tokenizer(name)


def test_a_config_s_own_names():
    config = load(
        {
            "tokenizers": {"o200k_base": {"path": "mine.json"}},
            "models": {"gpt-6.3-astra": {"tokenizer": "llama3"}},
        }
    )
    assert find_entry("gpt-4o", config).tiktoken == "o200k_base"
    assert find_entry("gpt-6.3-astra", config) == config.tokenizers["llama3"]


def test_every_listed_model_is_complete():
    for model in known_models().values():
        assert model.evidence and bool(model.tokenizer) != bool(model.nearest), model
        assert (model.tokenizer or model.nearest) in built_in_tokenizers(), model
        assert bool(model.window) == bool(model.window_source), model
        assert bool(model.input_limit) == bool(model.input_limit_source), model
    unpriced = {m.name for m in known_models().values() if m.provider and not prices(m.name)}
    assert unpriced == set()


def test_the_default_models():
    config = load()
    models = [find_model(name, config) for name in config.models]
    makers = sorted({model.maker for model in models})
    assert sorted(m.maker for m in models if m.newest) == makers
    assert (
        sorted(m.maker for m in models if config.models[m.name].featured and m.tokenizer) == makers
    )
    assert [m.name for m in models if not prices_of(m, DATE).window] == []


def test_the_models_are_listed_with_their_evidence(almanac):
    rows = {row["name"]: row for row in json.loads(almanac("tokenizers", "--models", "--json").out)}
    opus, astra = rows["claude-opus-5"], rows["gpt-6.3-astra"]
    assert (opus["tokenizer"], opus["estimate"]) == ("claude4_7", True)
    assert (astra["tokenizer"], astra["nearest"]) == (None, "o200k_base")
    assert "unknown, nearest o200k_base" in almanac("tokenizers", "--models").out


def test_all_of_a_long_request_is_billed_at_its_tier():
    gemini = prices("gemini-3.1-pro-preview")  # $2, and $4 above 200,000 tokens
    assert gemini.input_usd(200_000) == pytest.approx(0.40)
    assert gemini.input_usd(200_001) == pytest.approx(0.800004)
    assert gemini.input_usd(0) == 0


def test_a_retired_tier_is_left_out():
    sonnet = prices("claude-sonnet-4-5")
    assert [
        (t.above_tokens, t.input, t.cache_read, t.cache_write, t.output) for t in sonnet.tiers
    ] == [(0, 3, 0.3, 3.75, 15)]
    assert "above 200,000 tokens is left out" in sonnet.note


def test_an_input_limit_is_separate_from_the_window():
    gpt5 = prices("gpt-5-2025-08-07")
    assert (gpt5.window, gpt5.input_limit) == (400_000, 272_000)
    assert "genai-prices" in gpt5.window_source and "refusal" in gpt5.input_limit_source


def test_a_price_by_the_time_of_day_says_which_it_is():
    assert prices("deepseek-v4-pro").note.startswith("The off-peak price, as at 12:00 UTC")
    assert prices("gpt-4o").note == ""


def test_a_price_follows_the_date_the_snapshot_and_the_host():
    assert prices("gpt-5.6-sol", datetime.date(2026, 9, 1)).tiers[0].input == 4
    assert prices("gpt-5.6-sol").tiers[0].input == 5
    assert prices("gpt-4o-2024-05-13").tiers[0].input == 5
    assert prices("azure/gpt-4o").provider == "Microsoft Azure"
    assert prices("together_ai/meta-llama/Llama-3.3-70B-Instruct-Turbo").tiers[0].input == 0.88


@pytest.mark.parametrize("name", ["ft:gpt-4o:acme::x1", "qwen3", "mistral-large-latest"])
def test_no_price_is_borrowed_from_another_model(name):
    assert prices(name) is None
