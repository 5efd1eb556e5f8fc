import json
import re
import shutil
import sys
import unicodedata

import pytest
import tiktoken.registry
import tiktoken_ext
from hypothesis import given, settings
from hypothesis import strategies as st

from token_almanac import UserError, load_tokenizer, train
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download import pins
from token_almanac.tokenization import tiktoken_names
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.rank_file import PATTERNS

# Totals over the UDHR's articles, found with each vocabulary's own library.
LANGUAGES = ("eng", "vie", "hin", "cmn_hans", "jpn", "tam")
TOTALS = {
    "r50k_base": (1541, 8355, 13343, 4294, 5249, 29232),
    "p50k_base": (1541, 8355, 13343, 4294, 5249, 29232),
    "cl100k_base": (1525, 4236, 8321, 2556, 3902, 14624),
    "o200k_base": (1524, 2348, 2421, 1739, 2872, 3559),
    "llama3": (1525, 2220, 4413, 1783, 2421, 14624),
    "llama4": (1526, 2162, 2524, 1427, 1968, 6816),
    "qwen": (1525, 2261, 7868, 1325, 2295, 11471),
    "tekken": (1536, 2289, 2820, 1963, 2574, 4089),
    "mistral_v1": (1638, 5680, 8881, 2445, 3856, 11624),
    "claude_legacy": (1559, 6384, 9258, 2406, 3667, 19843),
    "mbert": (1665, 2245, 2813, 2153, 2741, 4224),
    "xlmr": (1723, 2147, 2131, 1449, 1955, 2680),
}


@pytest.mark.parametrize("name", TOTALS)
def test_reference_totals(name, tokenizer, udhr, default_run):
    count = tokenizer(name).count
    assert tuple(sum(map(count, udhr.texts[c].units.values())) for c in LANGUAGES) == TOTALS[name]
    table = default_run.table("languages").set_index(["corpus", "tokenizer", "language"])
    assert tuple(table.tokens["udhr", name, code] for code in LANGUAGES) == TOTALS[name]


def test_special_token_text_is_ordinary_text(tokenizer, here):
    text = "End with <|endoftext|> please."
    assert tokenizer("o200k_base").count(text) == 11
    assert load_entry("gpt2", TokenizerEntry(hub="openai-community/gpt2")).count(text) == 11
    assert tokenizer("mbert").measure("[UNK] [CLS]").unknown == 0
    assert not {0, 1, 2, 3} & set(tokenizer("xlmr").encode("<s>old</s> <unk> <pad>"))


def test_a_huge_run_of_whitespace(tokenizer):
    text = "a" + " " * 10**6 + "b"
    assert tokenizer("o200k_base").count(text) == 7815
    with pytest.raises(UserError, match="500,000 whitespace"):
        tokenizer("llama3").count(text)


def test_unbroken_text(tokenizer):
    assert tokenizer("o200k_base").count("ACGT" * 50_000) == 100_000


def test_special_tokens_padding_and_truncation_in_a_file_are_ignored(
    here, default_files, tokenizer
):
    assert tokenizer("mbert").count("Hello") == 1
    spec = json.loads(default_files("tokenizers.mbert")["tokenizer.json"].read_bytes())
    spec["truncation"] = {
        "direction": "Right",
        "max_length": 4,
        "strategy": "LongestFirst",
        "stride": 0,
    }
    spec["padding"] = {
        "strategy": {"Fixed": 64},
        "direction": "Right",
        "pad_to_multiple_of": None,
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "[PAD]",
    }
    (here / "t.json").write_text(json.dumps(spec))
    assert load_tokenizer("t.json").count("one two three four five six") == 6


def test_lost_text_is_marked(tokenizer):
    assert not tokenizer("mbert").measure("ሰላም ለዓለም").valid
    for name in ("mbert", "xlmr"):
        for text in ("a:\n  b: 1", "id,name\n1,Ann\n2,Bo"):
            found = tokenizer(name).measure(text)
            assert (found.valid, found.preserved) == (True, False)
    assert tokenizer("claude_legacy").measure("ﬁne ①").preserved  # NFKC is no loss


def test_only_qwen_composes_accents(tokenizer):
    text = "Tiếng Việt rất đẹp"
    decomposed = unicodedata.normalize("NFD", text)
    assert [tokenizer("o200k_base").count(t) for t in (decomposed, text)] == [16, 5]
    assert tokenizer("qwen").count(decomposed) == tokenizer("qwen").count(text)


@pytest.mark.parametrize("name", ["r50k_base", "o200k_base", "tekken", "mistral_v1"])
@settings(max_examples=60)
@given(st.text(st.characters(codec="utf-8", exclude_characters="▁")))
def test_pieces_are_whole_characters_that_spell_the_text(tokenizer, name, text):
    pieces = tokenizer(name).pieces(text)
    assert "".join(piece.text for piece in pieces) == text
    assert [token for piece in pieces for token in piece.ids] == tokenizer(name).encode(text)


@pytest.mark.parametrize("name", ["r50k_base", "mistral_v1", "claude_legacy"])
def test_fragments_of_a_character(tokenizer, name):
    found = tokenizer(name).measure("a𐍈")
    assert found.fragments == found.tokens - 1 > 1


@pytest.mark.parametrize("name", ["r50k_base", "p50k_base", "cl100k_base", "o200k_base"])
def test_our_copies_of_the_patterns_are_tiktokens(name):
    assert PATTERNS[name] == tiktoken_names._construct(name, lambda *_: b"")["pat_str"]


def test_a_pattern_is_never_guessed(here, default_files):
    train("hello world", 3).save("mine.tiktoken")
    assert load_tokenizer("mine.tiktoken").count("hello") < 5
    shutil.copy("mine.tiktoken", "o200k_base.tiktoken")
    with pytest.raises(UserError, match="--pattern"):
        load_tokenizer("o200k_base.tiktoken")
    assert load_tokenizer("o200k_base.tiktoken", pattern="r50k_base").count("hello") < 5
    shutil.copy("mine.tiktoken.json", "other.tiktoken.json")
    shutil.copy(default_files("tokenizers.llama3")["tokenizer.model"], "other.tiktoken")
    with pytest.raises(UserError, match="was not written for this"):
        load_tokenizer("other.tiktoken")
    shutil.move("other.tiktoken", "known.bin")
    assert load_tokenizer("known.bin").info.special_tokens == 256


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is not a vocabulary that we read .*the file is empty"),
        (b"hello", "is not a vocabulary that we read"),
        (b"{}", "is not a vocabulary that we read"),
        (b'{"model": 1}', "is not a vocabulary that we read"),
        (b"{broken", "is not a vocabulary that we read .*JSONDecodeError"),
        (b'{"a": 0, "b": 1}', "odd.bin lists tokens and no merges"),
        (b"YQ== 0\n?\n", "odd.bin.* line 2"),
    ],
)
def test_a_file_that_is_no_vocabulary(here, refusal, data, message):
    (here / "odd.bin").write_bytes(data)
    pattern = ["--pattern", "r50k_base"] * data.startswith(b"YQ")
    assert re.search(message, refusal("show", "x", "-t", "odd.bin", *pattern))


def test_a_tiktoken_plugin(here, monkeypatch):
    (here / "toy_plugin.py").write_text(
        "ranks = {bytes([b]): b for b in range(256)} | {b'ab': 256}\n"
        "made = dict(name='toy', pat_str=r'[\\s\\S]+', mergeable_ranks=ranks, special_tokens={})\n"
        "ENCODING_CONSTRUCTORS = {'toy': lambda: made}\n"
    )
    monkeypatch.setattr(tiktoken_ext, "__path__", [*tiktoken_ext.__path__, str(here)])
    monkeypatch.setattr(tiktoken.registry, "ENCODING_CONSTRUCTORS", None)
    tiktoken.registry._available_plugin_modules.cache_clear()
    try:
        assert load_tokenizer("toy").encode("abc") == [256, 99]
    finally:
        tiktoken.registry._available_plugin_modules.cache_clear()
        sys.modules.pop("tiktoken_ext.toy_plugin", None)


@pytest.mark.parametrize(
    ("repository", "ids"),
    [("HuggingFaceTB/SmolLM2-135M-Instruct", [19556, 905]), ("google-t5/t5-small", [8774, 296])],
)
def test_a_hub_entry_is_pinned_on_first_use(here, repository, ids):
    assert load_entry("new", TokenizerEntry(hub=repository)).encode("Hello world") == ids
    assert len(pins.read_lock()["tokenizers.new"]["exact"]["revision"]) == 40
