"""Whether a tokenizer can replace its base."""

import json
from pathlib import Path

import pytest

from support import project
from support.markdown import tables_in
from token_almanac import load_tokenizer, open_run
from token_almanac.config.load import load
from token_almanac.report.card import compatibility, folder, run
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.tokenizer_json import BYTE_OF, added_token

MERGES = [["t", "h"], ["th", "e"], ["a", "n"], ["an", "d"], ["Ġ", "the"], ["Ġ", "and"]]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
DIGITS = {"type": "Digits", "individual_digits": True}
PUTS_END_FIRST = {"type": "BertProcessing", "cls": ["<end>", 0], "sep": ["<end>", 0]}


@pytest.fixture
def extended(here, almanac):
    """Writes base/ and its extension new/. Returns a function that edits a file of new/."""
    vocab = {token: n for n, token in enumerate(["<end>", *BYTE_OF, *map("".join, MERGES)])}
    spec = {
        "version": "1.0",
        "added_tokens": [added_token(0, "<end>")],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [DIGITS, BYTE_LEVEL]},
        "decoder": BYTE_LEVEL,
        "model": {"type": "BPE", "vocab": vocab, "merges": MERGES},
    }
    (here / "base").mkdir()
    (here / "base/tokenizer.json").write_text(json.dumps(spec))
    (here / "base/tokenizer_config.json").write_text('{"eos_token": "<end>", "chat_template": "x"}')
    (here / "hi.txt").write_bytes("नमस्ते दुनिया".encode())
    almanac("train", "hi.txt", "--extend", "./base", "--merges", 4, "--out-dir", "new")

    def edit(file, change):
        value = json.loads(Path("new", file).read_bytes())
        change(value)
        Path("new", file).write_text(json.dumps(value))

    return edit


def failures(new, base):
    pair = (compatibility.Loaded.of(name, find_entry(name, load())) for name in (new, base))
    return [check.topic for check in compatibility.checks(*pair) if not check.passed]


def swap(spec):
    vocab = spec["model"]["vocab"]
    vocab["Ġthe"], vocab["Ġand"] = vocab["Ġand"], vocab["Ġthe"]


@pytest.mark.parametrize(
    ("file", "change", "failed"),
    [
        ("tokenizer.json", lambda spec: None, []),
        ("tokenizer.json", swap, ["Old ids"]),
        ("tokenizer.json", lambda spec: spec.update(added_tokens=[]), ["Special tokens"]),
        ("tokenizer.json", lambda s: s.update(post_processor=PUTS_END_FIRST), ["Special tokens"]),
        ("tokenizer.json", lambda spec: spec.update(pre_tokenizer=BYTE_LEVEL), ["Pre-tokenizer"]),
        (
            "tokenizer.json",
            lambda spec: spec.update(normalizer={"type": "Lowercase"}),
            ["Normalisation", "Characters"],
        ),
        ("tokenizer_config.json", lambda saved: saved.pop("eos_token"), ["Special tokens"]),
        ("tokenizer_config.json", lambda saved: saved.update(chat_template="y"), ["Chat template"]),
    ],
)
def test_each_change_fails_its_own_check(extended, file, change, failed):
    extended(file, change)
    assert failures("./new", "./base") == failed


@pytest.mark.parametrize("base", ["mistral_v1", "r50k_base"])
def test_a_folder_can_replace_a_base_of_another_kind(here, almanac, base):
    (here / "am.txt").write_bytes("ሰላም ለዓለም".encode())
    also = ["--out", "x.tiktoken"] if base == "r50k_base" else []
    almanac("train", "am.txt", "--extend", base, "--merges", 4, "--out-dir", "new", *also)
    assert failures("./new", base) == []
    settings = json.loads(Path("new/tokenizer_config.json").read_bytes())
    assert settings["padding_side"] == ("left" if base == "mistral_v1" else "right")
    if also:  # placeholders are not the special tokens
        assert failures("x.tiktoken", base) == []
        assert failures("x.tokenizer.json", base) == ["Special tokens"]


def extend_again(almanac):
    done = almanac("train", "hi.txt", "--extend", "./base", "--merges", 4, "--out-dir", "new")
    assert done.status == 0 and failures("./new", "./base") == []
    return json.loads(Path("new/tokenizer_config.json").read_bytes())


LEFT_PADDING = {"strategy": "BatchLongest", "direction": "Left", "pad_token": "<end>", "pad_id": 0}


@pytest.mark.parametrize(
    ("file", "values", "side"),
    [
        ("tokenizer_config.json", {"tokenizer_class": "GemmaTokenizer"}, "left"),
        ("tokenizer_config.json", {"tokenizer_class": "LlamaTokenizerFast"}, "left"),
        ("tokenizer_config.json", {"tokenizer_class": "GPT2Tokenizer"}, "right"),
        (
            "tokenizer_config.json",
            {"tokenizer_class": "CohereTokenizer", "padding_side": "right"},
            "right",
        ),
        ("config.json", {"model_type": "gemma2"}, "left"),
        ("tokenizer.json", {"padding": LEFT_PADDING}, "left"),
    ],
)
def test_the_extension_pads_on_the_side_that_transformers_gives_the_base(
    extended, almanac, file, values, side
):
    path = Path("base", file)
    path.write_text(json.dumps((json.loads(path.read_bytes()) if path.exists() else {}) | values))
    assert extend_again(almanac)["padding_side"] == side
    extended("tokenizer_config.json", lambda saved: saved.pop("padding_side"))
    assert failures("./new", "./base") == (["Padding"] if side == "left" else [])


def test_special_tokens_that_only_the_class_names_are_kept(extended, almanac):
    tokenizer = Path("base/tokenizer.json")
    tokenizer.write_text(tokenizer.read_text().replace("<end>", "<eos>"))
    Path("base/tokenizer_config.json").write_text('{"tokenizer_class": "GemmaTokenizer"}')
    settings = extend_again(almanac)
    assert settings["eos_token"] == "<eos>"
    assert "bos_token" not in settings  # the class's <bos> is not in this vocabulary
    extended("tokenizer_config.json", lambda saved: saved.pop("eos_token"))
    assert failures("./new", "./base") == ["Special tokens"]


def test_every_named_chat_template_is_kept(extended, almanac):
    Path("base/additional_chat_templates").mkdir()
    names = ["chat_template.jinja", "additional_chat_templates/rag.jinja"]
    for name in names:
        Path("base", name).write_text(name)
    extend_again(almanac)
    assert [Path("new", name).read_text() for name in names] == names
    Path("new", names[1]).unlink()
    assert failures("./new", "./base") == ["Chat template"]


@pytest.mark.parametrize("word", ["Résumé", "é (你)", "aĠb"])
def test_an_added_token_with_an_accent_still_decodes(extended, almanac, word):
    spec = json.loads(Path("base/tokenizer.json").read_bytes())
    number = len(spec["model"]["vocab"])
    spec["added_tokens"].append(added_token(number, word, special=False))
    Path("base/tokenizer.json").write_text(json.dumps(spec))
    extend_again(almanac)
    new, text = load_tokenizer("./new"), f"नमस्ते {word} ü"
    assert number in new.encode(text) and new.decode(new.encode(text)) == text
    if load_tokenizer("./base").decode([number]) == word:  # tokenizers 0.23 garbles the base too
        extended("tokenizer.json", lambda spec: spec.update(decoder=BYTE_LEVEL))
        assert failures("./new", "./base") == ["Special tokens"]


def test_the_card_leads_with_what_changed_and_lists_what_costs_more(
    extended, almanac, here, monkeypatch
):
    monkeypatch.setattr(run, "work_folder", lambda: here / "work")
    project.lay_out(here, records={}, documents={})
    words = ["./new", "--extends", "./base", "--configfile", "config.yaml", "--cores", 1]
    extended("tokenizer.json", lambda spec: spec["model"]["merges"].remove(["Ġ", "the"]))
    done = almanac("card", *words, "--out", "card")
    assert done.status == 0 and "new can replace base." in done.out
    text = (here / "card/card.md").read_text()
    assert text.split("\n- ")[1].startswith("**What changed from base.**")
    saved, *rises = [rows for header, *rows in tables_in(text) if header[-1] == "Change"]
    assert saved[0][0].startswith("Hindi") and any(
        row[0].startswith("English") for rows in rises for row in rows
    )
    rows = open_run(folder.run_of(here / "card")).rows("languages")
    hindi = {row["tokenizer"]: f"{row['tokens']:,}" for row in rows if row["language"] == "hi"}
    assert saved[0][1:3] == [hindi["base"], hindi["new"]]

    extended("tokenizer.json", lambda spec: spec.update(normalizer={"type": "Lowercase"}))
    done = almanac("card", *words, "--out", "card")
    assert done.status == 1 and "FAILED  Texts: It loses some of" in done.out
    assert "\n\n- **It is not compatible with base.**" in (here / "card/card.md").read_text()
