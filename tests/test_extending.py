"""Extending a rank file."""

import json
import random
import shlex
import unicodedata
from collections import Counter
from itertools import product

import pytest
import regex
from tiktoken.load import load_tiktoken_bpe

from support.naive_bpe import encoding, extender, random_text
from token_almanac import UserError, extend, load_tokenizer, train
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.training.to_tokenizer_json import from_ranks

BYTES = {bytes([byte]): byte for byte in range(256)}
WORDS = r"\S+|\s+"
AWKWARD = "They'LL pay 1234567 for getUserByID  \n\n cafe\u0301 <|endoftext|> x\x1c y ſ'ſ \n"


def toy(*tokens, pattern=WORDS):
    ranks = BYTES | {token: rank for rank, token in enumerate(tokens, 256)}
    return RankVocabulary("toy", ranks, pattern)


def articles(udhr, language, numbers):
    return "\n".join(udhr.texts[language].units[str(number)] for number in numbers)


def test_equal_to_encoding_afresh_for_each_merge():
    for seed in range(40):
        draw = random.Random(seed)
        base = toy(*train(random_text(draw), 8).vocabulary[256:])
        text, least = random_text(draw), draw.choice([1, 2])
        found = extend(base, text, 20, min_count=least, first_id=300)
        words = Counter(regex.findall(WORDS, text))
        assert found.tokens == extender(base.ranks, words, 20, 300, least), seed


def test_any_base_gives_tiktokens_curve_and_ids():
    """These bases have tokens that their merges never reach, and tokens with several splits."""
    strings = [bytes(s) for size in (2, 3, 4, 5) for s in product(b"ab", repeat=size)]
    for seed in range(60):
        draw = random.Random(seed)
        base = toy(*draw.sample(strings, draw.randint(1, 14)))
        text, unseen = ("".join(draw.choices("aaabbb ", k=200)) for _ in range(2))
        found = extend(base, text, 12)
        assert len(found.ranks()) == len(base.ranks) + len(found.tokens), seed
        budgets = range(len(found.tokens) + 1)
        ids = [encoding(found.ranks(budget), WORDS).encode_ordinary(unseen) for budget in budgets]
        assert found.curve(unseen) == list(map(len, ids)), seed
        assert Engine(found.spec()).encode(unseen) == ids[-1], seed


def test_a_token_of_the_base_is_never_learned_again():
    # With ab, tiktoken reaches abc in "abcd" by itself. So the second merge is abc + d.
    found = extend(toy(b"abc"), "abcd abcd ab", 5)
    assert found.tokens == [b"ab", b"abcd"]
    assert found.curve("abcd") == [4, 2, 1]


def test_llama_3s_unreachable_tokens_are_counted_as_tiktoken_counts_them(udhr, tokenizer):
    """In Czech, new tokens are the missing steps to old ones that no merge reaches."""
    seen, unseen = articles(udhr, "ces", range(1, 21)), articles(udhr, "ces", range(21, 31))
    found = extend(tokenizer("llama3"), seen, 2000, min_count=2)
    count = found.tokenizer().count
    assert (found.cost, found.curve(unseen)[-1]) == (count(seen), count(unseen))


@pytest.mark.parametrize("pattern", sorted(PATTERNS))
def test_every_known_pattern_splits_alike_in_all_three_engines(pattern):
    text = AWKWARD + "\u0295A A\u0295A \U00011db0\U00011db1a \U00011de0\U00011de1 1"  # Unicode 17
    found = extend(toy(pattern=PATTERNS[pattern]), text, 1000)
    assert found.curve(text)[-1] == found.tokenizer().count(text)
    # With every stretch of the text as a token, the ids are the words themselves.
    data = AWKWARD.encode()
    stretches = {data[a:b]: 0 for a in range(len(data)) for b in range(a + 2, a + 16)}
    whole = toy(*(token for token in stretches if len(token) > 1), pattern=PATTERNS[pattern])
    assert Engine(from_ranks(whole)).encode(AWKWARD) == whole.encode(AWKWARD)


@pytest.mark.parametrize(
    ("name", "first_id"),
    [
        ("p50k_base", 50_281),
        ("cl100k_base", 100_277),
        ("o200k_base", 200_019),
        ("llama3", 128_256),
        ("llama4", 202_048),
        ("tekken", 131_072),
    ],
)
def test_new_ids_follow_the_special_tokens(tokenizer, name, first_id):
    assert extend(tokenizer(name), "ሰላም", 1).first_id == first_id


def test_the_command_on_a_real_vocabulary(udhr, tokenizer, here, almanac, monkeypatch):
    seen, unseen = (
        articles(udhr, "amh", numbers)
        + unicodedata.normalize("NFD", articles(udhr, "vie", numbers))
        for numbers in (range(1, 21), range(21, 31))
    )
    unseen += AWKWARD
    (here / "seen.txt").write_bytes(seen.encode())
    (here / "unseen.txt").write_bytes(unseen.encode())
    done = almanac(
        *shlex.split("train seen.txt --extend qwen --merges 300 --out x.tiktoken --eval unseen.txt")
    )
    assert "ids 151,851 to 152,150" in done.out and "must be trained" in done.err
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    ranks, normal = load_tiktoken_bpe("x.tiktoken"), unicodedata.normalize("NFC", unseen)
    assert {t: rank for t, rank in ranks.items() if rank < 151_851} == tokenizer("qwen").ranks
    rows = [line.replace(",", "").split() for line in done.out.splitlines() if "%" in line]
    curve = {int(row[0]): int(row[1]) for row in rows}
    assert list(curve) == [0, 1, 2, 5, 10, 20, 50, 100, 200, 300]
    for budget in (50, 300):
        cut = {token: rank for token, rank in ranks.items() if rank < 151_851 + budget}
        ids = encoding(cut, PATTERNS["qwen"]).encode_ordinary(normal)
        assert curve[budget] == len(ids) < curve[0]
    assert load_tokenizer("x.tiktoken").encode(unseen) == ids
    assert load_tokenizer("x.tiktoken", pattern="qwen").encode(unseen) == ids
    assert load_tokenizer("x.tokenizer.json").encode(unseen) == ids


def test_a_file_of_ones_own_is_extended_twice(here, almanac):
    (here / "a.txt").write_text("low lower lowest newer")
    almanac(*shlex.split("train a.txt --merges 2 --out a.tiktoken"))
    done = almanac(*shlex.split("train a.txt --merges 2 --extend a.tiktoken --out b.tiktoken"))
    assert "ids 258 to 259" in done.out and "--first-id" in done.err
    almanac(
        *shlex.split("train a.txt --merges 2 --extend b.tiktoken --first-id 270 --out c.tiktoken")
    )
    whole = train("low lower lowest newer", 6).vocabulary
    assert load_tokenizer("c.tiktoken").ranks == dict(
        zip(whole, [*range(260), 270, 271], strict=True)
    )
    held = json.loads((here / "c.tokenizer.json").read_text("utf-8"))["added_tokens"]
    assert [token["id"] for token in held] == list(range(260, 270))


def test_eval_without_a_base(here, almanac):
    (here / "b.txt").write_text("lowly")
    done = almanac("train", "-", "--merges", 2, "--eval", "b.txt", stdin=b"low lower")
    rows = [line.split() for line in done.out.splitlines()[2:]]
    assert rows[:3] == [["0", "5", "100.0%"], ["1", "4", "80.0%"], ["2", "3", "60.0%"]]
    assert " ".join(rows[-1]).endswith("(the pre-tokenizer limit), and 3 were reached.")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--extend mistral_v1", "Use --out-dir"),
        ("--extend mbert", "it is WordPiece"),
        ("--extend anthropic:claude-opus-5", "it is an estimate"),
        ("--extend r50k_base --pattern qwen", "its own pattern"),
        ("--extend r50k_base --ties first-seen", "takes no"),
        ("--extend r50k_base --first-id 50256", "Start at 50,257"),
        ("--extend r50k_base --first-id 9999999999", "over the limit"),
        ("--extend r50k_base --min-count 0", "1 or more"),
        ("--extend x.tiktoken", "one of the inputs"),
        ("--first-id 5", "go with --extend"),
        ("--eval empty.txt", "empty.txt is empty"),
        ("--eval x.tiktoken", "one of the inputs"),
        ("--eval -", "only once"),
    ],
)
def test_refusals_leave_the_output_alone(here, refusal, words, message):
    (here / "empty.txt").write_text("")
    (here / "x.tiktoken").write_text("kept")
    command = f"train - --merges 5 --out x.tiktoken {words}"
    assert message in refusal(*command.split(), stdin=b"some text")
    assert (here / "x.tiktoken").read_text() == "kept"


def test_a_pattern_that_another_engine_reads_differently_is_refused(here):
    with pytest.raises(UserError, match="skips some"):
        extend(toy(pattern=r"\w+"), "a b", 1)
    with pytest.raises(UserError, match="one way in tiktoken"):  # in Python, $ allows a last \n
        extend(toy(b"ab", pattern=r"ab$|[\s\S]"), "ab\n", 1)
    found = extend(toy(b"34", pattern=r"\d{1,3}+|\D"), "12", 1)
    with pytest.raises(UserError, match="read this pattern differently"):
        found.save_tokenizer_json("x.json")
    assert list(here.iterdir()) == []
