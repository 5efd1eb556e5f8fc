"""Saved tokenizers' folders, older layouts, and both versions of the tokenizers library."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import tokenizers

from token_almanac import load_tokenizer
from token_almanac.config.catalogue import built_in_tokenizers
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download import pins, vocabularies
from token_almanac.download.fetch import fetch
from token_almanac.tokenization.load import load_entry, vocabulary_files

TEXT = "Héllo, WORLD!  It's 12345 <|endoftext|> [CLS] </s>\n\t世界 नमस्ते 🙂 "
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 499723\n"


def save(folder, repository, *names):
    folder.mkdir()
    entry = TokenizerEntry(hub=repository, files=list(names))
    for name, path in fetch(repository, entry).files.items():
        shutil.copy(path, folder / name)
    return folder


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    root = tmp_path_factory.mktemp("saved")
    save(root / "gpt2", "openai-community/gpt2", "vocab.json", "merges.txt", "config.json")
    names = ("vocab.txt", "tokenizer_config.json", "tokenizer.json")
    save(root / "bert", "google-bert/bert-base-uncased", *names)
    return root


def only(saved, here, *names):
    (here / "mine").mkdir()
    for name in names:
        shutil.copy(saved / name, here / "mine")


@pytest.mark.parametrize("name", ["gpt2", "gpt2/vocab.json", "gpt2/merges.txt"])
def test_vocab_and_merges(saved, tokenizer, name):
    assert load_tokenizer(saved / name).encode(TEXT) == tokenizer("r50k_base").encode(TEXT)


def test_a_missing_pattern_is_asked_for(saved, here, refusal, tokenizer):
    only(saved, here, "gpt2/vocab.json", "gpt2/merges.txt")
    assert "Give the pattern with --pattern" in refusal("count", "-", "-t", "mine")
    merges = here / "mine/merges.txt"
    merges.write_bytes(b"\xef\xbb\xbf" + merges.read_bytes().replace(b"\n", b"\r\n"))
    mine = load_tokenizer("mine", pattern="r50k_base")
    assert mine.encode(TEXT) == tokenizer("r50k_base").encode(TEXT)
    merges.unlink()
    assert "Put merges.txt beside it" in refusal("count", "-", "-t", "mine/vocab.json")


def test_a_word_list_counts_as_its_tokenizer_json(saved):
    words, whole = load_tokenizer(saved / "bert/vocab.txt"), load_tokenizer(saved / "bert")
    assert words.encode(TEXT) == whole.encode(TEXT)
    assert words.encode("Hello WORLD") == [7592, 2088]


def test_letter_case_is_asked_for(saved, here, refusal, almanac):
    only(saved, here, "bert/vocab.txt")
    assert "Give --lowercase or --no-lowercase" in refusal("count", "-", "-t", "mine")
    for flag, valid in (("--lowercase", True), ("--no-lowercase", False)):
        done = almanac("count", "-", "-t", "mine", flag, "--json", stdin=b"Hello")
        assert json.loads(done.out)[0]["valid"] is valid
    assert "--lowercase is for a vocab.txt" in refusal("count", "-", "--lowercase")


@pytest.mark.parametrize("name", ["mine", "mine/tokenizer.model"])
def test_a_git_lfs_pointer(here, refusal, name):
    (here / "mine").mkdir()
    (here / "mine/tokenizer.model").write_text(POINTER)
    assert "run `git lfs pull`" in refusal("count", "-", "-t", name)


def test_a_folder_without_a_vocabulary(here, refusal):
    (here / "mine").mkdir()
    assert "mine: it has no vocabulary that we read" in refusal("count", "-", "-t", "mine")


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("config.json tiktoken.model tokenization_kimi.py", "tiktoken.model"),
        ("vocab.json merges.txt tokenizer.json", "tokenizer.json"),
        ("qwen.tiktoken README.md", "qwen.tiktoken"),
        ("vocab.txt config.json model.safetensors", "config.json vocab.txt"),
    ],
)
def test_which_files_hold_the_vocabulary(names, chosen):
    assert vocabularies.choose(names.split()) == chosen.split()


def test_one_of_several_vocabularies_is_never_picked(here, refusal):
    (here / "mine").mkdir()
    for name in ("a.tiktoken", "b.model"):
        (here / "mine" / name).touch()
    assert "several vocabularies: a.tiktoken, b.model" in refusal("count", "-", "-t", "mine")


def test_a_hub_repository_by_name(here):
    assert load_tokenizer("hub:google-t5/t5-small").encode("Hello world") == [8774, 296]
    (pin,) = pins.read_lock().values()
    assert pin["sha256"] == built_in_tokenizers()["t5"].sha256


def test_a_hub_repository_with_an_older_layout(here):
    for _ in ("pinned", "from the lock"):
        ner = load_entry("ner", TokenizerEntry(hub="dslim/bert-base-NER"))
        assert ner.encode("Hello world") == [8667, 1362]


def toy(path, **model):
    model = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]], **model}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    added = [{"id": 3, "content": "xy", **flags}]
    path.write_text(json.dumps({"version": "1.0", "added_tokens": added, "model": model}))
    return path


def test_dropped_characters_count_as_unknown(tmp_path):
    drops = load_tokenizer(toy(tmp_path / "toy.json"))
    found = drops.measure("abไทยxy")
    assert (found.tokens, found.unknown, found.valid) == (2, 3, False)
    assert drops.measure("abaxy")[:2] == (3, 0)


def test_an_unknown_token_that_is_missing(here, refusal):
    toy(here / "toy.json", unk_token="[UNK]")
    assert "[UNK]" in refusal("count", "-", "-t", "toy.json", stdin=b"abc")


_ENCODE = """
import json, sys, tokenizers
from token_almanac import load_tokenizer
paths, texts = json.load(sys.stdin)
loaded = [load_tokenizer(path) for path in paths]
found = [[t.info.size, [[t.encode(x), t.measure(x)] for x in texts]] for t in loaded]
print(json.dumps([tokenizers.__version__, found]))
"""


def test_both_versions_of_the_library_count_alike(saved, tmp_path, udhr):
    other = "0.23." if tokenizers.__version__.startswith("1.") else "1.0."
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path]
    subprocess.run([*pip, f"tokenizers=={other}*"], check=True)
    names = ("claude_legacy", "mbert", "t5")  # BPE, WordPiece and Unigram
    files = [path for n in names for path in vocabulary_files(n, built_in_tokenizers()[n]).values()]
    files.append(toy(tmp_path / "toy.json"))
    paths = [str(path) for path in (*files, saved / "gpt2", saved / "bert/vocab.txt")]
    starts = [next(iter(text.units.values()))[:100] for text in udhr.texts.values()]
    texts = ["", " ", TEXT, *starts[::3]]

    def encode(**environment):
        done = subprocess.run(
            [sys.executable, "-c", _ENCODE],
            input=json.dumps([paths, texts]),
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return json.loads(done.stdout)

    (_, ours), (version, theirs) = encode(), encode(PYTHONPATH=str(tmp_path))
    assert version.startswith(other)
    assert [path for path, a, b in zip(paths, ours, theirs, strict=True) if a != b] == []
