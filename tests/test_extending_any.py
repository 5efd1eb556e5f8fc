"""Extending a tokenizer.json or a SentencePiece model, and the folder for transformers."""

import io
import json
import random
from collections import Counter
from pathlib import Path

import pytest
import sentencepiece
import tokenizers

from token_almanac import UserError, extend, load_tokenizer
from token_almanac.core import outputs
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.tokenizer_json import BYTE_OF, JsonVocabulary, added_token
from token_almanac.training.to_tokenizer_json import from_sentencepiece

DATA = Path(__file__).parent / "data"
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
DIGITS = {"type": "Digits", "individual_digits": True}
AWKWARD = " They'LL pay 1234567 for  x[1] \n\n\t cafe\u0301 <td> ﬁ \x04 ሰላም።      end  "


def bpe(letters, merges, **model):
    tokens = dict.fromkeys([*letters, *map("".join, merges)])
    vocab = {token: number for number, token in enumerate(tokens)}
    return {"type": "BPE", "vocab": vocab, "merges": list(map(list, merges)), **model}


def of_bytes(merges=(("a", "b"),), **model):
    """Like SmolLM2's: digits are split first, and a byte is missing. Its special token is last."""
    model = bpe([letter for letter, byte in BYTE_OF.items() if byte != 4], merges, **model)
    return {
        "version": "1.0",
        "added_tokens": [added_token(len(model["vocab"]), "<end>")],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [DIGITS, BYTE_LEVEL]},
        "decoder": BYTE_LEVEL,
        "model": model,
    }


def of_characters(merges, fallback, **model):
    single = [f"<0x{byte:02X}>" for byte in range(256)] if fallback else []
    model = bpe(["<unk>", *single, *"▁ab1."], merges, byte_fallback=fallback, **model)
    return {
        "version": "1.0",
        "added_tokens": [
            added_token(0, "<unk>"),
            added_token(len(model["vocab"]), "..", special=False),
        ],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"},
        "model": model,
    }


@pytest.mark.parametrize("kind", ["bytes", "fallback", "unknown"])
def test_the_curve_is_what_the_library_counts_at_each_budget(kind):
    for seed in range(12):
        draw = random.Random(seed)
        merges = [("a", "b"), ("b", "a"), ("ab", "a"), ("a", "ba")][: draw.randint(0, 4)]
        flags = {"ignore_merges": seed % 2 == 0}
        if kind == "bytes":
            spec = of_bytes(merges, **flags)
        else:
            flags |= {"unk_token": "<unk>", "fuse_unk": seed % 3 == 0}
            spec = of_characters(merges, kind == "fallback", **flags)
        base = JsonVocabulary("toy", spec)
        seen, unseen = ("".join(draw.choices("aaabbb  1..ሰሰላé\n\x04", k=300)) for _ in range(2))
        found = extend(base, seen, 14, first_id=draw.choice([None, 400]))
        counts = [found.tokenizer(budget).count(unseen + "ም") for budget in range(15)]
        assert found.curve(unseen + "ም") == counts, seed
        assert counts[0] == base.count(unseen + "ም")
        ids = Counter(found.tokenizer().encode(seen))
        assert found.cost == ids.total(), seed
        assert all(found.uses.get(n, 0) == ids[n] for n in range(found.first_id, found.newest + 1))
        assert (
            dict(base.ordinary_tokens()).items()
            <= dict(found.tokenizer().ordinary_tokens()).items()
        )


def test_a_character_is_added_whole_and_no_token_spans_words_or_digits():
    base = JsonVocabulary("toy", of_characters([], True) | {"pre_tokenizer": None})
    found = extend(base, "ሰላ▁ሰላ.▁11▁11▁ሰ", 20)
    # ሰ saves 2 x 3 tokens and ላ 2 x 2. Then come the pairs, the lowest ids first in a tie.
    assert [token.decode() for token in found.tokens] == ["ሰ", "ላ", " ሰ", "ሰላ", " ሰላ"]


def trained(udhr, **options):
    saved, lines = io.BytesIO(), udhr.texts["eng"].units.values()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=saved, vocab_size=400, minloglevel=2, **options
    )
    return SentencePieceVocabulary("own", saved.getvalue())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byte_fallback": True},
        {"add_dummy_prefix": False, "user_defined_symbols": ["<td>", "▁▁"]}
        | {"normalization_rule_name": "identity", "remove_extra_whitespaces": False},
    ],
)
def test_a_sentencepiece_model_keeps_its_ids(udhr, options):
    base = trained(udhr, model_type="bpe", **options)
    text = udhr.texts["fra"].units["2"] + AWKWARD
    assert Engine(from_sentencepiece(base)).encode(text) == base.encode(text)
    found = extend(base, text, 30)
    assert (found.first_id, found.curve(text)[-1]) == (400, found.tokenizer().count(text))


def test_other_kinds_are_refused_by_name(udhr):
    with pytest.raises(UserError, match="it is SentencePiece Unigram"):
        extend(trained(udhr), "text", 1)
    with pytest.raises(UserError, match="marks the middle or the end"):
        extend(JsonVocabulary("toy", of_bytes([], end_of_word_suffix="</w>")), "text", 1)


def test_a_real_sentencepiece_model(udhr, tokenizer, here, almanac):
    base, text = tokenizer("mistral_v1"), "\n".join(udhr.texts["amh"].units.values())
    (here / "am.txt").write_bytes(text.encode())
    done = almanac("train", "am.txt", "--extend", "mistral_v1", "--merges", 99, "--out-dir", "x")
    assert "ids 32,000 to 32,098" in done.out and "no chat template" in done.err
    new = load_tokenizer("./x")
    assert new.encode(AWKWARD[:44]) == base.encode(AWKWARD[:44])
    assert new.decode(new.encode(text)) == text
    listed = {token["id"]: token for token in json.loads(Path("x/new_tokens.json").read_bytes())}
    ids = new.encode(text)
    spelled = [old for n in ids for old in (listed[n]["base_ids"] if n in listed else [n])]
    assert spelled == base.encode(text)
    assert all(token["count"] == ids.count(number) for number, token in listed.items())
    rare = sum(ids.count(number) < 10 for number in listed)
    assert f"{rare} of the 99 new tokens occur fewer than 10 times" in done.err


def ids_with_special_tokens(folder, text):
    """Encode as transformers does, with special tokens."""
    loaded = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
    return (loaded.compile() if hasattr(loaded, "compile") else loaded).encode(text).ids


def test_llamas_folder_has_metas_special_tokens_and_tamils_lower_bound(udhr, here, almanac):
    (here / "ta.txt").write_bytes(udhr.texts["tam"].units["2"].encode())
    done = almanac("train", "ta.txt", "--extend", "llama3", "--merges", 999, "--out-dir", "x")
    assert "splits words at vowel signs" in done.err and "no amount of text" in done.err
    assert "no chat template" in done.err
    assert ids_with_special_tokens("x", "Hello<|eot_id|>") == [128_000, 9906, 128_009]
    settings = json.loads(Path("x/tokenizer_config.json").read_bytes())
    assert settings["eos_token"] == "<|end_of_text|>"


@pytest.fixture
def saved(here):
    """A base's folder, with a token that only its settings declare."""
    (here / "base").mkdir()
    (here / "base/tokenizer.json").write_text(json.dumps(of_bytes()))
    settings = {"tokenizer_class": "GPT2Tokenizer", "eos_token": "<end>", "model_max_length": 1e30}
    settings["added_tokens_decoder"] = {"258": {"content": "<turn>", "special": True}}
    (here / "base/tokenizer_config.json").write_text(json.dumps(settings))
    (here / "base/chat_template.jinja").write_text("{{ messages }}")
    (here / "a.txt").write_text("low lower lowest")
    return ["train", "a.txt", "--extend", "./base", "--merges"]


def test_the_folder_keeps_the_bases_special_tokens_and_replaces_only_its_own(
    saved, almanac, refusal
):
    almanac(*saved, 5, "--out-dir", "new/x")
    assert "ids 259 to 260" in almanac(*saved, 2, "--out-dir", "new/x").out
    assert ids_with_special_tokens("new/x", "<end><turn>low") == [256, 258, 260]
    settings = json.loads(Path("new/x/tokenizer_config.json").read_bytes())
    assert settings["tokenizer_class"] == "PreTrainedTokenizerFast"
    assert (settings["eos_token"], settings["model_max_length"]) == ("<end>", 1e30)
    assert Path("new/x/chat_template.jinja").read_text() == "{{ messages }}"
    Path("base/special_tokens_map.json").write_text("{,}")
    assert "special_tokens_map.json is not JSON" in refusal(*saved, 2, "--out-dir", "new/x")
    Path("new/x/model.safetensors").touch()
    assert "model.safetensors is in the way" in refusal(*saved, 2, "--out-dir", "new/x")
    assert "would be replaced" in refusal(*saved, 2, "--out-dir", "base")
    assert "is a file" in refusal(*saved, 2, "--out-dir", "base/tokenizer.json")
    assert "can't write" in refusal(*saved, 2, "--out-dir", "base/tokenizer.json/x")


def test_a_template_of_the_previous_base_does_not_stay_in_the_folder(saved, almanac):
    almanac(*saved, 2, "--out-dir", "x")
    Path("base/chat_template.jinja").unlink()
    assert almanac(*saved, 2, "--out-dir", "x").status == 0
    assert not Path("x/chat_template.jinja").exists()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("out", [["--out-dir", "x"], ["--out", "x.tiktoken"]])
def test_a_full_disk_leaves_the_older_files_whole(saved, here, almanac, monkeypatch, out):
    almanac("train", "a.txt", "--merges", 1, "--out", "a.tiktoken")
    command = ["train", "a.txt", "--extend", "a.tiktoken", *out, "--merges"]
    assert almanac(*command, 1).status == 0
    before = contents(here)

    def write_until_full(path, data):
        path.write_bytes(data[:2000])
        if len(data) > 2000:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(outputs, "write_synced", write_until_full)
    assert almanac(*command, 3).status == 2
    assert contents(here) == before


@pytest.mark.parametrize("given", ["", "tokenizer.model"])
def test_words_added_beside_a_sentencepiece_model_are_read(given):
    """transformers gives these pieces."""
    found = load_tokenizer(DATA / "spm_added_tokens" / given)
    pieces = found.pieces("the nurse gave hydrochlorothiazide")
    assert [p.text for p in pieces] == [
        "the",
        " ",
        "nu",
        "r",
        "se",
        " g",
        "av",
        "e",
        "hydrochlorothiazide",
    ]
    assert pieces[-1].ids == (300,) and extend(found, "the nurse", 1).first_id == 301


def test_a_file_that_only_the_older_library_runs(almanac):
    text = b"The ferry leaves pier 12 at 0745 and the ferry returns at 1830."
    done = almanac("count", "-", "-t", DATA / "digits_then_metaspace.json", "--total", stdin=text)
    assert done.out == "45\n" or done.err.endswith("pip install 'tokenizers==0.23.*'\n")


def test_a_gguf_file_is_named(here, refusal):
    (here / "model.gguf").write_bytes(b"GGUF\x03\x00\x00\x00" + bytes(99))
    assert "is a GGUF file" in refusal("count", "-", "-t", "model.gguf", stdin=b"text")
