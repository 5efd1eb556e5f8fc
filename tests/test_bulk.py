"""The faster engine against tiktoken, and counting where it isn't installed."""

import itertools
import random
import sys
import tomllib

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from support import project
from test_streaming import BITS, texts
from token_almanac.tokenization import bulk, counting, rank_file
from token_almanac.tokenization.rank_file import PATTERNS


@pytest.fixture
def gigatoken():
    return pytest.importorskip("gigatoken")


@pytest.mark.parametrize("name", bulk.TESTED.values())
def test_the_fast_engine_equals_tiktoken(gigatoken, tokenizer, name, udhr):
    vocabulary, draw = tokenizer(name), random.Random(name)
    samples = ["".join(draw.choices(BITS, k=draw.randint(1, 14))) for _ in range(8000)]
    samples += ["\n".join(each.units.values())[:1000] for each in udhr.texts.values()]
    samples += [" " * 3000 + "x", "ACGT" * 5000, "=" * 999]
    # tiktoken takes a word that is a token whole, whether or not merges would reach it.
    tokens = [token.decode(errors="ignore") for token in vocabulary.ranks]
    samples += ["\0\n".join(tokens[at : at + 50]) for at in range(0, len(tokens), 50)]
    assert vocabulary._bulk.count(b"a b") == 2
    for text in samples:
        assert vocabulary.measure_bulk(text).tokens == len(vocabulary.encode(text)), repr(text)


@pytest.mark.parametrize("name", ["o200k_base", "qwen", "tekken"])
@given(st.lists(st.one_of(texts, texts.map("{}ʕ a.".format)), max_size=5))
def test_blocks_with_their_bytes_count_as_the_whole(tokenizer, name, blocks):
    blocks = [
        f"{block[:3]}a {block}b.{block[-3:]}" for block in blocks
    ]  # a split point near each end
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "BULK_ALONE", 0)
        patch.setattr(counting, "_EDGE", 6)
        counter = counting.FastStreamCounter(tokenizer(name))
        for block in blocks:
            counter.feed_encoded(block, block.encode())
        assert counter.finish().tokens == len(tokenizer(name).encode("".join(blocks)))


def test_an_untested_vocabulary_is_left_to_tiktoken(tokenizer):
    ranks = tokenizer("r50k_base").ranks | {b"almanacs": 60_000}
    assert bulk.counter_for(ranks, PATTERNS["r50k_base"]) is None
    assert bulk.counter_for(tokenizer("r50k_base").ranks, PATTERNS["o200k_base"]) is None
    assert tokenizer("llama3").measure_bulk("Hello there").tokens == 2


@pytest.mark.parametrize("pattern", bulk.SCHEMES, ids=bulk.SCHEMES.values())
def test_the_engines_class_every_undisputed_character_alike(gigatoken, pattern):
    # With every pair of bytes a token, a pre-split in another place gives other tokens.
    tokens = [bytes(t) for size in (1, 2) for t in itertools.product(range(256), repeat=size)]
    tokens.sort(key=lambda token: (len(token), min(token) > 127))
    ranks = {token: rank for rank, token in enumerate(tokens)}
    reference = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    data = rank_file.dump(tokens).encode()
    fast = bulk.BulkCounter(gigatoken.Tokenizer, data, bulk.SCHEMES[pattern])
    fast.count(b"")
    skipped = {
        point for low, high in [*bulk.DISPUTED, (0xD800, 0xDFFF)] for point in range(low, high + 1)
    }
    points = [p for p in (*range(0x34000), *range(0xE0000, 0xE0200)) if p not in skipped]
    for start in range(0, len(points), 512):
        chars = map(chr, points[start : start + 512])
        text = "".join(f"a{c}\nA{c}\n1{c}\n.{c}\n{c}Ab\n{c}.\n\t{c}\n" for c in chars)
        found = fast._engine.encode(text).tolist()
        assert found == reference.encode_ordinary(text), hex(points[start])
    assert fast.count("a\U00032400".encode()) is None


def test_exactly_the_disputed_characters_are_left_to_tiktoken():
    for low, high in bulk.DISPUTED:
        for point in (low - 1, low, (low + high) // 2, high, high + 1):
            disputed = any(first <= point <= last for first, last in bulk.DISPUTED)
            for text in (chr(point), f"é{chr(point)}😀", f"日{chr(point)}\0"):
                assert bulk._is_disputed(text.encode()) == disputed, hex(point)


@pytest.mark.parametrize("name", ["o200k_base", "qwen"])
def test_without_the_fast_engine_tiktoken_counts(almanac, tokenizer, udhr, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "gigatoken", None)
    monkeypatch.setattr(counting, "BULK_ALONE", 10)
    text = "\n".join(udhr.texts["vie"].units.values())
    done = almanac("count", "-", "--total", "-t", name, stdin=text.encode())
    assert (int(done.out), done.err) == (len(tokenizer(name).encode(text)), "")


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "CPython", True),
        ("linux", "aarch64", "CPython", True),
        ("darwin", "arm64", "CPython", True),
        ("win32", "AMD64", "CPython", True),
        ("linux", "ppc64le", "CPython", False),
        ("linux", "armv7l", "CPython", False),
        ("win32", "x86", "CPython", False),
        ("freebsd14", "arm64", "CPython", False),
        ("linux", "x86_64", "PyPy", False),
    ],
)
def test_it_is_required_only_where_it_has_a_wheel(system, machine, python, has_wheel):
    listed = tomllib.loads((project.CLONE / "pyproject.toml").read_text())["project"]
    (needed,) = [r for r in map(Requirement, listed["dependencies"]) if r.name == "gigatoken"]
    place = {"sys_platform": system, "platform_machine": machine}
    assert needed.marker.evaluate(place | {"platform_python_implementation": python}) == has_wheel
