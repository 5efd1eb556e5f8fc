"""prices.csv, model_costs.csv and tokenizers.csv, against values worked by hand."""

import dataclasses
import datetime

import pytest

from token_almanac import UserError
from token_almanac.config.catalogue import built_in_tokenizers
from token_almanac.config.models import ModelEntry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.runs.tables.rows.languages import LanguageRow
from token_almanac.studies.overview.tables import describe
from token_almanac.studies.prices.tables import costs, prices
from token_almanac.tokenization.base import Info

DATE = datetime.date(2026, 12, 25)
RUN = {
    "openai": TokenizerEntry(tiktoken="o200k_base"),
    "claude4_7": built_in_tokenizers()["claude4_7"],
    "llama3": TokenizerEntry(path="not-llama.json"),
}


def rows(name, **entry):
    return list(prices(name, ModelEntry(**entry), DATE, RUN))


def values(row, columns):
    return tuple(getattr(row, column) for column in columns.split())


def text(tokenizer, tokens, words=200, valid=True):
    blank = dict.fromkeys(field.name for field in dataclasses.fields(LanguageRow))
    given = {"tokenizer": tokenizer, "tokens": tokens, "reference_words": words, "valid": valid}
    estimate = RUN[tokenizer].estimate
    return LanguageRow(**blank | given | {"corpus": "c", "language": "hi", "estimate": estimate})


def test_a_model_s_row():
    (row,) = rows("claude-opus-5", featured=True)
    assert values(row, "input_price cache_read_price cache_write_price output_price") == (
        (5, 0.5, 6.25, 25)
    )
    assert values(row, "title maker provider date") == (
        ("Claude Opus 5", "Anthropic", "Anthropic", "2026-12-25")
    )
    assert values(row, "tokenizer estimate featured newest stand_in") == (
        ("claude4_7", True, True, False, "")
    )
    assert "ctok" in row.evidence and row.source.endswith(", as claude-opus-5")


def test_a_row_for_each_tier_under_the_run_s_name_for_the_tokenizer():
    columns = "above_tokens input_price output_price tokenizer estimate context_window input_limit"
    assert [values(row, columns) for row in rows("gpt-5.6-sol")] == [
        (0, 5, 30, "openai", False, 1_050_000, 922_000),
        (272_000, 10, 45, "openai", False, 1_050_000, 922_000),
    ]


def test_an_unknown_tokenizer_gets_a_stand_in_and_no_costs():
    priced = rows("gpt-6.3-astra")
    assert values(priced[0], "tokenizer stand_in newest") == ("", "openai", True)
    assert list(costs(priced, [text("openai", 300)])) == []
    assert rows("gemini-4-carbon")[0].stand_in == ""  # the run has no gemma4


def test_another_file_under_our_name_is_not_the_model_s_tokenizer():
    (row,) = rows("llama-3.3-70b")
    assert values(row, "tokenizer stand_in maker provider") == ("", "", "Meta", "Groq")
    assert row.note == "Its tokenizer, llama3, is not in this run."
    (row,) = rows("llama-3.3-70b", tokenizer="llama3")
    assert values(row, "tokenizer evidence note") == ("llama3", "the config", "")


def test_an_entry_s_keys_replace_what_is_known():
    (row,) = rows("gpt-4o-azure", provider="azure", model="gpt-4o", window=64_000, input_limit=9)
    assert values(row, "title provider tokenizer") == ("gpt-4o-azure", "Microsoft Azure", "openai")
    assert values(row, "context_window window_source input_limit input_limit_source") == (
        (64_000, "the config", 9, "the config")
    )
    assert rows("claude-opus-5", model="claude-opus-5-5")[0].tokenizer == ""


def test_a_model_without_a_provider_says_that_it_has_no_price():
    (row,) = rows("ours", tokenizer="llama3", window=4096)
    assert values(row, "input_price context_window") == (None, 4096)
    assert "no price" in row.note
    assert list(costs([row], [text("llama3", 300)])) == []


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("claude-opsu-5", {}, "Did you mean 'claude-opus-5'"),
        ("gpt-4o", {"provider": "opnai"}, "no 'gpt-4o' at 'opnai'"),
    ],
)
def test_a_mistake_is_named(name, entry, message):
    with pytest.raises(UserError, match=message):
        rows(name, **entry)


def test_the_same_content_on_two_models():
    # 200 words take 300 tokens on one and 700 on the other: 1.5 and 3.5 million for a million.
    texts = [text("openai", 300), text("claude4_7", 700), text("llama3", 1)]
    found = costs([*rows("gpt-5.6-sol"), *rows("claude-opus-5")], texts)
    columns = "model tokenizer tokens_per_million_words input_usd output_usd estimate valid"
    assert [values(row, columns) for row in found] == [
        ("gpt-5.6-sol", "openai", 1_500_000, 7.5, 45, False, True),
        ("claude-opus-5", "claude4_7", 3_500_000, 17.5, 87.5, True, True),
    ]


@pytest.mark.parametrize("odd", [{"valid": False}, {"words": None}, {"words": 0}])
def test_lost_text_and_a_reference_without_words_have_no_price(odd):
    (row,) = costs(rows("gpt-4o"), [text("openai", 3, **odd)])
    assert values(row, "input_usd output_usd tokens_per_million_words") == (None, None, None)
    assert row.valid is odd.get("valid", True)


def test_a_tokenizer_s_row():
    real, estimate = Info("BPE", 9, 0), Info("closed", None, None, True, has_pieces=False)
    columns = "title own has_pieces asks_provider untried"
    claude = describe("c", TokenizerEntry(ctok="4.8"), estimate)
    assert values(claude, columns) == ("Claude 4.7 to 5", False, False, False, False)
    assert "Sander Land" in claude.credit and "all 501 translations" in claude.accuracy
    mine = describe("llama3", RUN["llama3"], real)
    assert values(mine, f"{columns} credit accuracy") == (
        "llama3",
        True,
        True,
        False,
        False,
        "",
        "",
    )
    assert describe("kimi", built_in_tokenizers()["kimi"], real).untried
    asked = dataclasses.replace(estimate, asks_provider=True)
    opus = describe("opus", TokenizerEntry(anthropic="claude-opus-5"), asked)
    assert opus.asks_provider and "less our estimate of its framing" in opus.accuracy
