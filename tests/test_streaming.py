import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from test_encodings import TOTALS
from token_almanac import UserError
from token_almanac.pipeline import text_set
from token_almanac.tokenization import counting
from token_almanac.tokenization.counting import CachingCounter

BITS = [
    *"aZ9 \t\n\r'\",.:;)]}/_-é中。，\u0301\u0958\u00a0\u0085\u001c\u2028\u3000ſ😀ǅʰ٣",
    *("the", "'s", "'LL", "  ", "\r\n", "1234", " cat", "한", "\u1100", "\u1161", "<s>"),
]
texts = st.lists(st.sampled_from(BITS), max_size=40).map("".join)


def streamed(tokenizer, text, size):
    counter = counting.StreamCounter(tokenizer, chunk=1)
    for at in range(0, len(text), size):
        counter.feed(text[at : at + size])
    return counter.finish()


@pytest.mark.parametrize("name", TOTALS)
@settings(max_examples=300)
@given(texts, st.integers(1, 5))
def test_splitting_at_every_safe_point_changes_no_count(tokenizer, name, text, size):
    assert tokenizer(name).safe_split
    whole, parts = tokenizer(name).measure(text), streamed(tokenizer(name), text, size)
    assert (parts.tokens, parts.unknown) == (whole.tokens, whole.unknown)


@pytest.mark.parametrize("name", TOTALS)
def test_real_text_streams_exactly(tokenizer, name, udhr):
    text = "\n".join(each.units.get("2", "") for each in udhr.texts.values())
    assert streamed(tokenizer(name), text, 997) == tokenizer(name).measure(text)


def test_no_split_follows_a_letter_that_nfc_takes_apart(tokenizer):
    """Its mark and the comma are one word, which a cut between them would make two."""
    qwen, text = tokenizer("qwen"), "\u0958,x"
    assert qwen.count("\u0958") + qwen.count(",x") != qwen.count(text)
    assert streamed(qwen, text, 1).tokens == qwen.count(text)


def test_text_with_no_split_point_is_refused_past_the_limit(tokenizer, monkeypatch):
    monkeypatch.setattr(counting, "MAX_UNBROKEN", 100)
    with pytest.raises(UserError, match="100 characters, the limit"):
        streamed(tokenizer("o200k_base"), "ACGT" * 100, 50)


@given(texts, st.integers(1, 5))
def test_the_sizes_of_a_long_text_add_up(tmp_path_factory, text, size):
    folder, blank = tmp_path_factory.getbasetemp(), text_set.Text(send=False)
    blocks = [text[at : at + size] for at in range(0, len(text), size)]
    lines = [*text_set.in_blocks(blank, blocks), *text_set.in_blocks(blank, [text])]
    text_set.write(folder, "set", text_set.Text, lines)
    *parts, whole = text_set.read(folder, text_set.Text)
    assert (whole.text, whole.chars, whole.key) == (text, len(text), parts[-1].key)
    for name in ("chars", "bytes", "words", "lines"):
        assert sum(getattr(part, name) for part in parts) == getattr(whole, name)


@pytest.mark.parametrize("shards", [1, 2, 3, 50])
def test_shards_cover_each_line_once_and_split_no_text(tmp_path, shards):
    blank = text_set.Text(send=False)
    lines = [line for n in range(9) for line in text_set.in_blocks(blank, [f"t{n} "] * (n % 4))]
    text_set.write(tmp_path, "set", text_set.Text, lines)
    more = [line.more for line in lines]
    parts = [text_set.shard_lines(more, shard, shards) for shard in range(shards)]
    streamed = [text for part in parts for text in text_set.stream(tmp_path, part)]
    assert streamed == [line.text for line in lines]
    assert not any(more[part[-1]] for part in parts if part)


@pytest.mark.parametrize("name", TOTALS)
@settings(max_examples=150)
@given(st.lists(texts, max_size=6))
def test_remembered_parts_add_up_to_the_whole(tokenizer, name, some):
    repeats = CachingCounter(tokenizer(name))
    for text in ("".join(some), "a b,c".join(some * 2)):
        assert repeats.measure(text) == tokenizer(name).measure(text)


def test_a_part_that_comes_again_is_not_encoded_again(tokenizer, monkeypatch):
    o200k, encoded = tokenizer("o200k_base"), []
    text = '{"address":"https://example.org/tickets","state":"open"},' * 500
    whole = o200k.count(text)
    monkeypatch.setattr(o200k, "encode", lambda t, f=o200k.encode: encoded.append(t) or f(t))
    assert CachingCounter(o200k).measure(text).tokens == whole
    assert 0 < len("".join(encoded)) < len(text) / 100


def test_half_a_surrogate_pair_is_not_preserved(tokenizer):
    measure = tokenizer("o200k_base").measure
    assert [measure(text).preserved for text in ("é😀", "é\ud83d")] == [True, False]
