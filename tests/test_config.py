import re

import pytest

from support.project import CLONE
from token_almanac import UserError
from token_almanac.config.base import StrictModel
from token_almanac.config.load import load, load_files


def test_an_entry_replaces_the_default_whole():
    entry = load({"tokenizers": {"llama3": {"path": "mine.json"}}}).tokenizers["llama3"]
    assert entry.plain() == {"path": "mine.json"}


def test_null_drops_an_entry_and_the_defaults_built_on_it():
    config = load({"corpora": {"udhr": None}, "tokenizers": {"o200k_base": None}})
    assert list(config.corpora) == ["django", "lighthouse", "scratch", "osm_help"]
    assert list(config.mixes) == ["english", "code"]
    assert "o200k_base" not in config.tokenizers


def test_defaults_false_starts_empty():
    config = load({"defaults": False, "tokenizers": {"a": {"tiktoken": "r50k_base"}}})
    assert (list(config.tokenizers), config.corpora, config.mixes) == (["a"], {}, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tokenisers: {}", "Did you mean 'tokenizers'"),
        ("tokenizers: {a: {tiktokn: x}}", "tokenizers.a.tiktokn. Did you mean 'tiktoken'"),
        ("corpora: {a: {path: x, referense: en}}", "Did you mean 'reference'"),
        ("corpora: {a: {sources: [{pth: x}], reference: en}}", "Did you mean 'path'"),
        ("mixes: {a: {train: [{corpsu: udhr}]}}", "Did you mean 'corpus'"),
        ("citation: {autor: x}", "Did you mean 'author'"),
        ("corpora: {a: {path: x, reference: no}}", 'Quote it, as in "no"'),
        ("corpora: {a: {path: x, reference: 007}}", "Quote it"),
        ("corpora: {a: {path: x}}", "reference is missing"),
        ("tokenizers: {r50k: null}", "Did you mean 'r50k_base'"),
        ("tokenizers: {a: {path: x, hub: y}}", "exactly one of"),
        ("tokenizers: {a: o200k_base}", "must hold keys and values"),
        ("tokenizers: {'../a': {path: x}}", "is not a name"),
        ("tokenizers: {a: {pypi: '--index-url x', files: y}}", "NAME==VERSION"),
        ("tokenizers: {a: {path: x, sha256: abc}}", "64 hex digits"),
        ("studies: [language]", "'languages'"),
        ("mixes: {a: {train: [{documents: speches}]}}", "Did you mean 'speeches'"),
        ("studies: [a\nb: c", "line 2"),
        ("studies: [formats]\nstudies: [claims]", "'studies' is repeated"),
        ("- a", "must hold keys and values"),
    ],
)
def test_a_mistake_is_named(here, text, message):
    (here / "c.yaml").write_text(text)
    with pytest.raises(UserError, match=re.escape(message)):
        load_files(["c.yaml"])


def test_a_config_saved_on_windows(here):
    (here / "c.yaml").write_bytes(b"\xef\xbb\xbfstudies:\r\n  - formats\r\n")
    assert load_files(["c.yaml"]).studies == ["formats"]


@pytest.mark.parametrize("path", sorted(CLONE.glob("config/examples/*.yaml")), ids=lambda p: p.stem)
def test_the_examples_are_valid(path):
    assert load_files([path]) != load()


def test_every_key_is_documented():
    manual = (CLONE / "config/README.md").read_text()
    models = [StrictModel]
    for model in models:
        models += model.__subclasses__()
    settings = [m for m in models if m.__module__.startswith("token_almanac.config.")]
    keys = {key for model in settings for key in model.model_fields}
    assert {key for key in keys if f"`{key}`" not in manual} == set()


def test_only_the_default_run_has_the_default_title():
    assert load().title == load({"reports": "elsewhere"}).title == "The default run"
    changed = load({"tokenizers": {"qwen": None}})
    assert (changed.title, changed.description) == ("", "")
    named = load({"studies": ["formats"], "title": "Our payloads"})
    assert (named.title, named.description) == ("Our payloads", "")
