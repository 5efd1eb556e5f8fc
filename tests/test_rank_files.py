import base64
import hashlib
import json

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from token_almanac import UserError, load_tokenizer
from token_almanac.config.load import load
from token_almanac.tokenization import rank_file
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.rank_file import PATTERNS

BYTES = [bytes([byte]) for byte in range(256)]


def test_whispers_empty_token_loads_as_in_tiktoken(here):
    lines = [f"{base64.b64encode(t).decode()} {n}" for n, t in enumerate([*BYTES, b"ab"])]
    (here / "w.tiktoken").write_text("\n".join([*lines, "= 257\n"]))
    ranks = {base64.b64decode(line.split()[0]): n for n, line in enumerate([*lines, "= 257"])}
    pattern = PATTERNS["r50k_base"]
    peer = tiktoken.Encoding("w", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    ours = load_tokenizer("w.tiktoken", pattern="r50k_base")
    assert ours.encode("abc ab") == peer.encode("abc ab") == [256, 99, 32, 256]
    assert ours.info.size == peer.n_vocab == 258


@given(
    st.dictionaries(st.binary(max_size=7), st.integers(0, 10**6)),
    st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    st.sampled_from([" ", "\t", "  "]),
)
def test_what_is_written_is_read_back_however_it_is_spaced(ranks, end, gap):
    text = rank_file.dump(ranks).replace(" ", gap).replace("\n", end)
    assert rank_file.parse(text.encode(), "f") == ranks
    assert rank_file.parse(text.strip().encode(), "f") == ranks


@pytest.mark.parametrize("line", ["YQ==", "YQ== x", "YQ== -1", "YQ 7", "Y!== 7", "YQ== 7 8", " 7"])
def test_a_damaged_line_is_named(line):
    with pytest.raises(UserError, match="line 3 is not"):
        rank_file.parse(f"Yg== 0\r\n\r\n{line}\r\nYw== 2\r\n".encode(), "f")


@pytest.mark.parametrize(("name", "size"), [("p50k_base", 50_280), ("llama4", 200_000)])
def test_a_known_file_tells_its_size_before_it_is_parsed(name, size):
    loaded = load_entry(name, load().tokenizers[name])
    assert loaded.info.size == size == len(loaded.ranks)


def test_the_file_beside_keeps_the_pattern_and_the_normal_form(here):
    path = here / "x.tiktoken"
    path.write_bytes(rank_file.dump({b"b": 9, b"a": 0}).encode())
    assert path.read_text() == "YQ== 0\nYg== 9\n"
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    saved = {"pattern": r"\w+", "normalize": "NFC", "sha256": sha256}
    (here / "x.tiktoken.json").write_text(json.dumps(saved))
    assert rank_file.saved_beside(path) == (r"\w+", "NFC")


@pytest.mark.parametrize("name", ["o200k_base", "qwen"])
def test_a_short_text_is_counted_with_only_its_own_tokens(tokenizer, udhr, name):
    real = "\n".join(text.units.get("1", "")[:60] for text in udhr.texts.values())
    fresh = load_entry(name, load().tokenizers[name])
    for text in (real, "\ufeffe\u0301 \ud83d\ude00 \ud83d " + "=" * 200, ""):
        assert fresh.count(text) == len(tokenizer(name).encode(text))
    assert "ranks" not in vars(fresh)


@given(st.lists(st.binary(min_size=1, max_size=9), unique=True), st.data())
def test_every_token_that_is_in_a_text_is_kept_for_it(tokens, data):
    text = b"".join(data.draw(st.lists(st.sampled_from([*tokens, b"x"]))))
    kept = rank_file.parse_for(rank_file.dump(tokens).encode(), text)
    assert {t: n for n, t in enumerate(tokens) if t in text}.items() <= kept.items()
