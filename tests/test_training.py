"""The trainers, against naive ones, other libraries and examples worked by hand."""

import doctest
import math
import random
import tracemalloc
from collections import Counter

import pytest
import regex
import rustbpe
import tiktoken
from tiktoken.load import load_tiktoken_bpe

from support.naive_bpe import joined, pair_counts, parity_trainer, plain_trainer, random_text
from token_almanac import Settings, UserError, train, train_parity
from token_almanac.studies import examples
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.training import bpe, other_algorithms, pair_index, word_counts, wordpiece

TIES = ("lowest-ids", "first-seen", "sorts-first")


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("split", ["none", "words", "cl100k_base"])
@pytest.mark.parametrize("units", ["bytes", "characters"])
def test_equal_to_the_plain_trainer(units, split, ties):
    for seed in range(40):
        draw = random.Random(seed)
        settings = Settings(units, split, ties, "_" * (units != "bytes"), draw.choice([1, 1, 2, 3]))
        words = bpe.count_words([random_text(draw), random_text(draw)], settings)
        assert bpe.train(words, 60, settings).merges == plain_trainer(words, 60, settings), seed


def test_the_examples_in_the_trainers_docstrings():
    for module in (bpe, word_counts):
        failed, attempted = doctest.testmod(module)
        assert attempted and not failed


@pytest.mark.parametrize("split", [*PATTERNS, "words", r"[\s\S]{1,3}"])
def test_streamed_words_equal_the_pattern_on_the_whole_text(split, monkeypatch):
    monkeypatch.setattr(word_counts, "_MAX_PENDING_BYTES", 200)
    settings, draw = Settings(split=split), random.Random(0)
    for _ in range(400):
        letters = "sLl中\u0301   \t\n\r\xa0\x1c\x85'1٣./。"
        texts = ["".join(draw.choices(letters, k=draw.randint(0, 40))) for _ in range(3)]
        size = draw.randint(1, 20)
        blocks = [[text[at : at + size] for at in range(0, 40, size)] for text in texts]
        whole = Counter(word for text in texts for word in regex.findall(settings.pattern, text))
        assert list(bpe.count_words(blocks, settings).items()) == list(whole.items()), texts


def test_counting_a_stream_holds_only_its_distinct_words():
    blocks = ("the quick brown fox, " * 1000 for _ in range(100))
    tracemalloc.start()
    words = bpe.count_words([blocks], Settings())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert words[" fox"] == 100_000
    assert peak < 1_000_000  # the text has 2.1 MB


def test_the_limits_on_text_and_on_symbols(monkeypatch):
    monkeypatch.setattr(pair_index, "MAX_SYMBOLS", 10)
    with pytest.raises(UserError, match="limit of 10 symbols"):
        bpe.count_words("one two three", Settings())
    monkeypatch.setattr(word_counts, "MAX_UNSPLIT_CHARACTERS", 5)
    with pytest.raises(UserError, match="smaller files"):
        bpe.count_words([["a a ", "a a "]], Settings(split="none"))
    with pytest.raises(UserError, match="limit of 20 GB"):
        word_counts.check_text_size(21 << 30)


def test_indexing_in_groups_and_huge_counts_change_no_merge(monkeypatch):
    monkeypatch.setattr(pair_index, "_FIRST_PAIRS_AT_ONCE", 4)
    for seed in range(30):
        settings = Settings(ties=TIES[seed % 3])
        words = bpe.count_words(random_text(random.Random(seed)), settings)
        words = {word: count << (seed + 10) for word, count in words.items()}
        assert bpe.train(words, 40, settings).merges == plain_trainer(words, 40, settings), seed


@pytest.mark.parametrize("weights", [[3, 1], [1, 1], [0.001, 5], [1e15, 1]])
def test_weights_give_shares_of_the_bytes(weights):
    slices = [{"ab": 700, "abc": 1}, {"é": 3, "中文": 1}]
    mixed = word_counts.combine(slices, weights)
    sizes = [sum(len(word.encode()) * mixed[word] for word in words) for words in slices]
    assert sizes[0] / sum(sizes) == pytest.approx(weights[0] / sum(weights), rel=0.01)
    assert all(isinstance(count, int) and 1 <= count < 2**53 for count in mixed.values())
    assert word_counts.combine([{"a": 1}, {"a": 2, "b": 1}]) == {"a": 3, "b": 1}


def test_the_first_merges_are_a_shorter_training():
    text = random_text(random.Random(1)) + " the cat sat on the mat"
    assert train(text, 9).first(4) == train(text, 4)
    with pytest.raises(UserError, match="9 were learned"):
        train(text, 9).first(10)


def test_the_curve_equals_encoding_at_each_budget():
    for seed in range(30):
        draw = random.Random(seed)
        model, text = train(random_text(draw), 30), random_text(draw)
        expected = []
        words = [list(word.encode()) for word in regex.findall(model.settings.pattern, text)]
        for new, merge in enumerate([*model.merges, None], 256):
            expected.append(sum(map(len, words)))
            words = [joined(word, merge and merge.pair, new) for word in words]
        assert model.curve(text) == expected


def test_several_curves_at_once_equal_encoding():
    for seed in range(20):
        draw = random.Random(seed)
        settings = Settings(draw.choice(["bytes", "characters"]), draw.choice(["none", "words"]))
        model = train(random_text(draw), 25, settings)
        texts = [random_text(draw), "", random_text(draw)]
        expected = [[len(model.encode(t, m)) for m in range(len(model.merges) + 1)] for t in texts]
        assert model.curves([bpe.count_words(t, settings) for t in texts]) == expected, seed


@pytest.mark.parametrize("with_development", [False, True])
def test_parity_equals_the_naive_trainer(with_development):
    for seed in range(50):
        draw = random.Random(seed)
        settings = Settings(split=draw.choice(["none", "words"]), min_count=draw.choice([1, 2, 3]))
        names = "abcd"[: draw.randint(1, 4)]
        texts = {name: random_text(draw) for name in names}
        development = {name: random_text(draw) for name in names} if with_development else {}
        words = [
            [bpe.count_words(t, settings) for t in each.values()] for each in (texts, development)
        ]
        found = train_parity(texts, 50, settings, development or None).merges
        assert found == parity_trainer(*words, 50, settings.min_count), seed


def test_parity_by_hand():
    # Costs 8 and 9, then 8 and 7, then 4 and 7. Plain BPE starts with ab, which is seen 4 times.
    texts = {"en": "abababab", "xx": "cdcdefghi"}
    assert train_parity(texts, 3).vocabulary[256:] == [b"cd", b"ab", b"ef"]
    assert train(texts.values(), 1).vocabulary[256:] == [b"ab"]
    with pytest.raises(UserError, match="languages"):
        train_parity(texts, 3, development={"en": "a"})
    with pytest.raises(UserError, match="empty"):
        train_parity({}, 3)


def test_equal_to_rustbpe_and_to_tiktoken(udhr, here, almanac, monkeypatch):
    texts = ["\n".join(each.units.values()) for each in list(udhr.texts.values())[::25]]
    texts.append("aaaaaaa    \n\n  x\x1c\x1c y  \n")
    files = [here / f"{number}.txt" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_bytes(text.encode())
    assert almanac("train", *files, "--merges", 3000, "--out", "x.tiktoken").status == 0
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    ranks, pattern = load_tiktoken_bpe("x.tiktoken"), Settings().pattern
    peer = rustbpe.Tokenizer()
    peer.train_from_iterator(texts, 3256, pattern=pattern)
    assert ranks == {bytes(token): rank for token, rank in peer.get_mergeable_ranks()}
    encoding = tiktoken.Encoding("x", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    unseen = "\n".join(each.units.get("3", "") for each in udhr.texts.values()) + texts[-1]
    assert encoding.encode_ordinary(unseen) == train(texts, 3000).encode(unseen)


def test_unseen_characters_fall_back_to_bytes():
    model = train("hello world", 100)
    ids = model.encode("今天天气很好")
    assert (len(model.merges), len(ids)) == (9, 18)
    assert b"".join(model.vocabulary[token] for token in ids).decode() == "今天天气很好"


def test_ties_give_one_list():
    model = train("ab ac ad ae af ag", 3, Settings("characters", "words", "first-seen", "_"))
    assert model.vocabulary[-3:] == [b"ab", b"ab_", b"ac"]


def test_long_unbroken_text():
    model = train("ACGT" * 50_000, 1000)
    assert model.curve("ACGT" * 50_000)[:4] == [200_000, 150_000, 100_000, 50_000]
    assert len(model.encode("ACGT" * 50_000)) == 1


def test_the_worked_examples():
    cache = examples.load("cache")
    assert [cache.cost(merges) for merges in (0, 20, 63)] == [161, 77, 28]
    assert len(cache.model.merges) == 63
    assert [m for m in range(64) if cache.shadowed("cache", m)] == list(range(14, 26))
    assert not any(cache.shadowed("request", merges) for merges in range(64))
    assert examples.load("login").model.pieces("logout") == ["log", "o", "u", "t"]
    rate = examples.load("rate")
    assert (rate.cost(0), rate.cost(6), rate.model.pieces("rated")) == (
        80,
        31,
        ["r", "ate", "d", "_"],
    )
    assert examples.load("representation").model.pieces("retention") == ["re", "t", "ent", "ion"]


@pytest.mark.parametrize("by_gain", [False, True])
def test_wordpiece_always_takes_a_best_scoring_pair(by_gain):
    for seed in range(40):
        words = Counter(random_text(random.Random(seed)).split())
        spelled = [([(at > 0, c) for at, c in enumerate(w)], n) for w, n in words.items()]
        for new in wordpiece.train(words, 40, by_gain)[len(wordpiece.character_counts(words)) :]:
            alone = Counter(symbol for word, count in spelled for symbol in word * count)
            scores = {}
            for (a, b), count in pair_counts(spelled).items():
                ratio = count / (alone[a] * alone[b])
                scores[a, b] = count * math.log(ratio * alone.total()) if by_gain else ratio
            chosen = max((p for p in scores if (p[0][0], p[0][1] + p[1][1]) == new), key=scores.get)
            assert scores[chosen] == pytest.approx(max(scores.values())), seed
            spelled = [(joined(word, chosen, new), count) for word, count in spelled]


def test_wordpiece_by_hand():
    pieces = wordpiece.train({"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}, 8)
    assert wordpiece.spell(pieces[-1]) == "##gs"  # 5 / (20 * 5) beats every 1 / 36
    encoder = wordpiece.Encoder(pieces)
    assert [wordpiece.spell(piece) for piece in encoder.split("bugs")] == ["b", "##u", "##gs"]
    assert list(encoder.split("éug")) == [0xC3, 0xA9, (True, "u"), (True, "g")]


def test_only_the_baselines_lose_text():
    words = bpe.count_words("the cat sat on the mat\n" * 20, Settings())
    toys = other_algorithms.train_all(words, [320])
    found = {toy.trainer: toy.measure({"a": 2, "中▁␊\t": 1}) for toy in toys}
    assert found.pop("characters") == (6, 4)
    assert found.pop("words") == (3, 3)
    lossless = ("bytes", "unigram", "wordpiece_textbook", "wordpiece_gain")
    assert found == dict.fromkeys(lossless, (12, 0))


@pytest.mark.parametrize("size", [300, 700])
def test_algorithms_have_the_same_size_and_repeat_exactly(udhr, size):
    texts = [text for key in ("eng", "hin", "jpn") for text in udhr.texts[key].units.values()]
    words = bpe.count_words(texts, Settings())
    results = []
    for counts in (words, {word: 100 * count for word, count in words.items()}):
        toys = [*other_algorithms.wordpieces(counts, size), other_algorithms.unigram(counts, size)]
        assert [toy.vocabulary for toy in toys] == [size] * 3
        results.append([toy.measure(words) for toy in toys])
    assert results[0] == results[1]
    for tokens, unknown in results[0]:
        assert words.total() < tokens < word_counts.utf8_size(words) and not unknown
