"""The Python API loads a tokenizer once, and again whenever its files change."""

import os

import pytest

from token_almanac import compare_formats, extend, load_tokenizer, split_text
from token_almanac.tokenization import load, rank_file

BYTES = [bytes([byte]) for byte in range(256)]


@pytest.fixture
def loads(monkeypatch):
    """The names of the tokenizers that were really loaded."""
    names, real = [], load._load_pinned
    monkeypatch.setattr(
        load, "_load_pinned", lambda name, entry: names.append(name) or real(name, entry)
    )
    load._load_once.cache_clear()
    return names


def test_repeated_calls_load_once_and_leave_the_tokenizer_unchanged(loads):
    for _ in range(2):
        assert len(split_text("One two. Three four.", 4, tokenizer="r50k_base")) == 2
        compare_formats([{"a": 1}], "r50k_base")
        assert extend("r50k_base", "ሰላም ሰላም", 20).tokenizer().count("ሰላም") == 1
        assert load_tokenizer("r50k_base").count("ሰላም") == 9
    assert loads == ["r50k_base"]


def test_an_edit_that_keeps_the_size_and_time_is_noticed(here, loads):
    path, counts = here / "mine.tiktoken", []
    for merged in (b"ab", b"ab", b"ba"):
        path.write_text(rank_file.dump([*BYTES, merged]))
        os.utime(path, (0, 0))
        counts.append(load_tokenizer(path, pattern="r50k_base").count("ab"))
    assert counts == [1, 1, 2] and len(loads) == 2


def test_an_edit_to_the_config_is_noticed(here):
    (here / "mine.tiktoken").write_text(rank_file.dump([*BYTES, b"12"]))
    counts = []
    for pattern in ("cl100k_base", "qwen"):  # Qwen's keeps digits apart
        (here / "c.yaml").write_text(
            f"tokenizers: {{m: {{path: mine.tiktoken, pattern: {pattern}}}}}"
        )
        counts.append(load_tokenizer("m", configfile="c.yaml").count("12"))
    assert counts == [1, 2]
