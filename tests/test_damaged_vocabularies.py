"""A damaged vocabulary of any format gets one line and status 2, and never a traceback."""

import base64
import hashlib
import io
import json
import random
import shutil
from pathlib import Path

import pytest
import sentencepiece
import tokenizers

from token_almanac.tokenization import rank_file
from token_almanac.tokenization.tokenizer_json import BYTE_OF, added_token

DATA = Path(__file__).parent / "data/tokenizers"
TEXT = "the cat sat on the mat, héllo 世界 <s>\n" * 3
TOKENS = [*(bytes([byte]) for byte in range(256)), b"at", b"cat"]
VOCAB = {token: number for number, token in enumerate([*BYTE_OF, "at", "cat", "<s>"])}
BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": True,
    "use_regex": True,
}
SETTINGS = {
    "tokenizer_class": "GPT2Tokenizer",
    "bos_token": "<s>",
    "add_bos_token": True,
    "additional_special_tokens": ["<s>"],
    "added_tokens_decoder": {"258": {"content": "<s>", "special": True}},
    "chat_template": [{"name": "default", "template": "{{ messages[0].content }}"}],
}
TOKENIZER_JSON = {
    "version": "1.0",
    "added_tokens": [added_token(258, "<s>")],
    "normalizer": {"type": "Sequence", "normalizers": [{"type": "NFC"}]},
    "pre_tokenizer": BYTE_LEVEL,
    "post_processor": {"type": "RobertaProcessing", "sep": ["<s>", 258], "cls": ["<s>", 258]},
    "decoder": BYTE_LEVEL,
    "model": {"type": "BPE", "vocab": VOCAB, "merges": [["a", "t"], ["c", "at"]]},
}
TEKKEN = {
    "config": {
        "pattern": rank_file.PATTERNS["tekken"],
        "default_vocab_size": 260,
        "default_num_special_tokens": 2,
    },
    "special_tokens": [{"rank": 0, "token_str": "<unk>"}, {"rank": 1, "token_str": "<s>"}],
    "vocab": [
        {"rank": rank, "token_bytes": base64.b64encode(token).decode()}
        for rank, token in enumerate(TOKENS)
    ],
}
COMMANDS = (
    ("count", "in.txt", "-t", "./mine"),
    ("show", TEXT, "-t", "./mine"),
    ("split", "in.txt", "--tokens", 20, "-t", "./mine"),
    ("request", "request.json", "-m", "./mine"),
    ("train", "in.txt", "--merges", 2, "--extend", "./mine", "--out-dir", "out"),
)
ROUNDS = 6


def sentencepiece_model():
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([TEXT]),
        model_writer=(model := io.BytesIO()),
        model_type="bpe",
        vocab_size=30,
        normalization_rule_name="identity",
        minloglevel=2,
    )
    return model.getvalue()


def sound_files(kind):
    """Each file's content, as bytes or as a JSON value."""
    if kind == "sentencepiece":
        return {"tokenizer.model": sentencepiece_model(), "added_tokens.json": {"dog": 30}}
    if kind == "ranks":
        ranks = rank_file.dump(TOKENS).encode()
        pattern = {"pattern": "r50k_base", "sha256": hashlib.sha256(ranks).hexdigest()}
        return {"mine.tiktoken": ranks, "mine.tiktoken.json": pattern}
    return {
        "json": {"tokenizer.json": TOKENIZER_JSON, "tokenizer_config.json": SETTINGS},
        "tekken": {"tekken.json": TEKKEN},
        "merges": {
            "vocab.json": VOCAB,
            "merges.txt": b"a t\nc at\n",
            "tokenizer_config.json": SETTINGS,
        },
        "wordpiece": {
            "vocab.txt": b"[UNK]\nthe\nc\n##at\n",
            "tokenizer_config.json": {"do_lower_case": True, "unk_token": "[UNK]"},
        },
    }[kind]


def damaged(content, rng):
    """Truncate or change some bytes, or else drop or replace one value somewhere in the JSON."""
    if isinstance(content, bytes):
        at = rng.randrange(len(content))
        rest = b"" if rng.random() < 0.1 else content[at + 1 :]
        return content[:at] + rng.randbytes(1) + rest
    if not isinstance(content, dict | list) or not content or rng.random() < 0.1:
        return rng.choice([None, -1, 7, 2**40, 1.5, "", "x", "\ud800", True, [], [1], {}, {"a": 1}])
    copy = content.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.15:
        del copy[key]
    else:
        copy[key] = damaged(copy[key], rng)
    return copy


def save(files, here):
    for folder in ("mine", "out"):
        shutil.rmtree(here / folder, ignore_errors=True)
    (here / "mine").mkdir()
    (here / "in.txt").write_text(TEXT, "utf-8")
    (here / "request.json").write_text('{"messages": [{"role": "user", "content": "the cat"}]}')
    for name, content in files.items():
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (here / "mine" / name).write_bytes(data)


@pytest.mark.parametrize(
    "kind", ["sentencepiece", "ranks", "json", "tekken", "merges", "wordpiece"]
)
def test_random_damage_is_survived_or_refused(kind, here, almanac):
    files = sound_files(kind)
    save(files, here)
    assert almanac(*COMMANDS[0]).status == 0
    rng = random.Random(kind)
    for _ in range(ROUNDS):
        name = rng.choice(list(files))
        save(files | {name: damaged(files[name], rng)}, here)
        for command in COMMANDS:
            done = almanac(*command)
            errors = [line for line in done.err.splitlines() if not line.startswith("note: ")]
            assert (done.status, len(errors)) in ((0, 0), (2, 1)), (name, command, done)


@pytest.mark.parametrize("model", ["piece-is-a-number.model", "unknown-piece-type.model"])
def test_damage_that_the_sentencepiece_library_accepts(model, here, refusal):
    save({"tokenizer.model": (DATA / model).read_bytes()}, here)
    for command in COMMANDS:
        assert "is damaged" in refusal(*command)


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("sentencepiece", {"added_tokens.json": {"dog": 2**40}}, "too large"),
        (
            "tekken",
            {"tekken.json": TEKKEN | {"special_tokens": [{"rank": 0, "token_str": 1}]}},
            "damaged",
        ),
        ("merges", {"vocab.json": VOCAB | {"cat": 2**31}}, "too large"),
        (
            "tekken",
            {"tekken.json": TEKKEN | {"config": TEKKEN["config"] | {"pattern": ""}}},
            "pattern",
        ),
        (
            "tekken",
            {"tekken.json": TEKKEN | {"config": TEKKEN["config"] | {"pattern": "x*"}}},
            "pattern",
        ),
    ],
)
def test_damage_that_would_hang_or_crash_later(kind, changes, message, here, refusal):
    save(sound_files(kind) | changes, here)
    assert message in refusal(*COMMANDS[0])


def test_a_sentencepiece_setting_from_a_newer_version_is_not_damage(here, almanac):
    field_200_is_1 = b"\xc0\x0c\x01"
    save({"tokenizer.model": sentencepiece_model() + field_200_is_1}, here)
    assert almanac(*COMMANDS[0]).status == 0


@pytest.mark.parametrize(
    "changes",
    [
        {"normalizer": {"type": "ANormalizerFromSomeOtherVersionOfTheLibrary"}},
        {"model": {"type": "BPE", "vocab": VOCAB, "merges": [["a", "missing" * 15]]}},
    ],
)
def test_a_refusal_by_the_tokenizers_library_is_given_whole(changes, here, refusal):
    spec = TOKENIZER_JSON | changes
    with pytest.raises(Exception, match=".") as raised:
        tokenizers.Tokenizer.from_str(
            json.dumps(spec | {"padding": None, "truncation": None})
        ).compile()
    save({"tokenizer.json": spec}, here)
    line = refusal(*COMMANDS[0])
    assert " ".join(str(raised.value).split()).rstrip(".") in line
    assert ("0.23 may read it" in line) == tokenizers.__version__.startswith("1.")
