import itertools
import random

import pytest
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st

from test_encodings import TOTALS
from token_almanac import UserError
from token_almanac.corpora import text_set
from token_almanac.encodings import stream
from token_almanac.encodings.bulk import DISPUTED, BulkCounter
from token_almanac.encodings.known import PATTERNS

BITS = [
    *"aZ9 \t\n\r'\",.:;)]}/_-é中。，\u0301\u0958\u00a0\u0085\u001c\u2028\u3000ſ😀ǅʰ٣",
    *("the", "'s", "'LL", "  ", "\r\n", "1234", " cat", "한", "\u1100", "\u1161", "<s>"),
]
texts = st.lists(st.sampled_from(BITS), max_size=40).map("".join)


def streamed(tokenizer, text, size):
    tally = stream.Tally(tokenizer, chunk=1)
    for at in range(0, len(text), size):
        tally.feed(text[at : at + size])
    return tally.finish()


@pytest.mark.parametrize("name", TOTALS)
@settings(max_examples=300)
@given(texts, st.integers(1, 5))
def test_cutting_at_every_seam_changes_no_count(tokenizer, name, text, size):
    assert tokenizer(name).seam
    whole, parts = tokenizer(name).measure(text), streamed(tokenizer(name), text, size)
    assert (parts.tokens, parts.unknown) == (whole.tokens, whole.unknown)


@pytest.mark.parametrize("name", TOTALS)
def test_real_text_streams_exactly(tokenizer, name, udhr):
    text = "\n".join(each.units.get("2", "") for each in udhr.texts.values())
    assert streamed(tokenizer(name), text, 997) == tokenizer(name).measure(text)


@pytest.mark.parametrize("name", ["r50k_base", "p50k_base", "cl100k_base", "o200k_base"])
def test_the_fast_engine_equals_tiktoken(tokenizer, name, udhr):
    draw = random.Random(name)
    samples = ["".join(draw.choices(BITS, k=draw.randint(1, 14))) for _ in range(20_000)]
    samples += ["\n".join(each.units.values())[:2000] for each in udhr.texts.values()]
    samples += [" " * 3000 + "x", "ACGT" * 5000, "=" * 999]
    vocabulary = tokenizer(name)
    for text in samples:
        assert vocabulary.measure_bulk(text).tokens == len(vocabulary.encode(text)), repr(text)


@pytest.mark.parametrize("pattern", ["r50k_base", "cl100k_base", "o200k_base"])
def test_the_engines_class_every_undisputed_character_alike(pattern):
    # With every pair of bytes a token, a pre-split in another place gives other tokens.
    tokens = [bytes(t) for size in (1, 2) for t in itertools.product(range(256), repeat=size)]
    tokens.sort(key=lambda token: (len(token), min(token) > 127))
    ranks = {token: rank for rank, token in enumerate(tokens)}
    reference = tiktoken.Encoding(
        "", pat_str=PATTERNS[pattern], mergeable_ranks=ranks, special_tokens={}
    )
    fast = BulkCounter(ranks, pattern)
    fast.count("")
    skipped = {
        point for low, high in [*DISPUTED, (0xD800, 0xDFFF)] for point in range(low, high + 1)
    }
    points = [p for p in (*range(0x40000), *range(0xE0000, 0xE0200)) if p not in skipped]
    for start in range(0, len(points), 512):
        chars = map(chr, points[start : start + 512])
        text = "".join(f"a{c}\nA{c}\n1{c}\n.{c}\n{c}Ab\n{c}.\n\t{c}\n" for c in chars)
        assert fast._engine.encode(text).tolist() == reference.encode_ordinary(text), hex(
            points[start]
        )
    assert fast.count("a\U00032400") is None


def test_text_with_no_seam_is_refused_past_the_limit(tokenizer, monkeypatch):
    monkeypatch.setattr(stream, "MAX_UNBROKEN", 100)
    with pytest.raises(UserError, match="100 characters, the limit"):
        streamed(tokenizer("o200k_base"), "ACGT" * 100, 50)


@given(texts, st.integers(1, 5))
def test_the_sizes_of_a_long_text_add_up(text, size):
    blocks = [text[at : at + size] for at in range(0, len(text), size)]
    rows, whole = list(text_set.rows_of_blocks(blocks, send=False)), text_set.row(text, send=False)
    for key in ("chars", "bytes", "words", "lines"):
        assert sum(row[key] for row in rows) == whole[key]


@pytest.mark.parametrize("shards", [1, 2, 3, 50])
def test_shards_cover_each_row_once_and_split_no_text(tmp_path, monkeypatch, shards):
    monkeypatch.setattr(text_set, "GROUP_BYTES", 10)
    rows = [r for n in range(9) for r in text_set.rows_of_blocks([f"t{n} "] * (n % 4), send=False)]
    text_set.write(tmp_path, rows)
    parts = [list(text_set.stream(tmp_path, shard, shards)) for shard in range(shards)]
    assert [row["text"] for part in parts for row in part] == [row["text"] for row in rows]
    assert not any(part[-1]["more"] for part in parts if part)
