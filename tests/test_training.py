import math
import random
from collections import Counter
from itertools import pairwise

import pytest
import regex
import rustbpe
import tiktoken
from tiktoken.load import load_tiktoken_bpe

from token_almanac import Settings, train
from token_almanac.studies import examples
from token_almanac.training import bpe, kinds, wordpiece

TIES = ("lowest-ids", "first-seen", "sorts-first")


def joined(word, pair, new):
    out = []
    for symbol in word:
        if out and (out[-1], symbol) == pair:
            out[-1] = new
        else:
            out.append(symbol)
    return out


def pair_counts(words):
    counts = Counter()
    for word, count in words:
        for pair in pairwise(word):
            counts[pair] += count
    return counts


def plain_trainer(words, merges, settings):
    """Counts every pair again for each merge."""
    if settings.units == "bytes":
        vocabulary = [bytes([byte]) for byte in range(256)]
        spelled = [(list(word.encode()), count) for word, count in words.items()]
    else:
        letters = [*sorted(set("".join(words))), settings.end_marker]
        vocabulary = [letter.encode() for letter in letters]
        spelled = [([letters.index(c) for c in [*w, letters[-1]]], n) for w, n in words.items()]
    learned = []
    while len(learned) < merges and (counts := pair_counts(spelled)):
        top = max(counts.values())
        if top < settings.min_count:
            break
        tied = [pair for pair, count in counts.items() if count == top]
        best = {
            "first-seen": tied[0],
            "lowest-ids": min(tied),
            "sorts-first": min(tied, key=lambda pair: [vocabulary[symbol] for symbol in pair]),
        }[settings.ties]
        learned.append((best, top))
        spelled = [(joined(word, best, len(vocabulary)), count) for word, count in spelled]
        vocabulary.append(vocabulary[best[0]] + vocabulary[best[1]])
    return learned


def random_text(draw):
    alphabet = draw.choice(["ab ", "aab", "abc  \n", "aé中 1'"])
    return "a" + "".join(draw.choices(alphabet, k=draw.randint(1, 150)))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("split", ["none", "words", "cl100k_base"])
@pytest.mark.parametrize("units", ["bytes", "characters"])
def test_equal_to_the_plain_trainer(units, split, ties):
    for seed in range(40):
        draw = random.Random(seed)
        settings = Settings(units, split, ties, "_" * (units != "bytes"), draw.choice([1, 1, 2, 3]))
        words = bpe.count_words([random_text(draw), random_text(draw)], settings)
        assert bpe.train(words, 60, settings).merges == plain_trainer(words, 60, settings), seed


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
        for new in wordpiece.train(words, 40, by_gain)[len(wordpiece.alphabet(words)) :]:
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
    assert [wordpiece.spell(p) for p in wordpiece.encode("bugs", pieces)] == ["b", "##u", "##gs"]
    assert wordpiece.encode("mug", pieces) is None


def test_other_kinds_report_what_they_lose():
    text = "the cat sat on the mat\n" * 20
    toys = kinds.train_others([text], bpe.count_words(text, Settings()), [300])
    found = {toy.trainer: toy.measure({" cat": 2, " 中": 1}) for toy in toys}
    assert found.pop("bytes") == (12, 0)
    assert found.pop("characters") == (10, 1)
    assert found.pop("unigram")[1] == 1
    assert found == dict.fromkeys(("words", "wordpiece", "wordpiece_gain"), (3, 1))
