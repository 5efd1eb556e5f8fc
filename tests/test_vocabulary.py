"""The vocabulary study, against values worked by hand on vocabularies small enough to read."""

import json
import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from token_almanac import load_tokenizer
from token_almanac.config.schema import Config
from token_almanac.runs.tables.rows.vocabulary import Overlap, Use
from token_almanac.studies.vocabulary import contents, probes, tables
from token_almanac.studies.vocabulary.profile import Profile, profile_of
from token_almanac.studies.vocabulary.settings import left_out
from token_almanac.tokenization.base import Measure
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.ranks import RankVocabulary


def toy_vocabulary(*merged, pattern=PATTERNS["cl100k_base"], name="toy"):
    """Build a vocabulary of the 256 bytes, and then these tokens."""
    tokens = [bytes([n]) for n in range(256)] + [token.encode() for token in merged]
    return RankVocabulary(name, {token: n for n, token in enumerate(tokens)}, pattern)


def load_json_tokenizer(tmp_path, model, **parts):
    unknown = {"id": 0, "content": "[UNK]", "special": True, "normalized": False}
    unknown |= {"single_word": False, "lstrip": False, "rstrip": False}
    spec = {"version": "1.0", "added_tokens": [unknown], "model": model, **parts}
    (tmp_path / "tokenizer.json").write_text(json.dumps(spec))
    return load_tokenizer(tmp_path / "tokenizer.json")


@pytest.fixture
def word_piece(tmp_path):
    words = ["[UNK]", "a", "q", "§", "un", "##do", "##a", "UP", "##!"]
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    model |= {"max_input_chars_per_word": 100, "vocab": {w: n for n, w in enumerate(words)}}
    steps = {"normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "BertPreTokenizer"}}
    return load_json_tokenizer(tmp_path, model, **steps)


def test_scripts():
    profile = profile_of(
        toy_vocabulary(" да", "ก", "aдб", "の", "中", " 12", "1.", "--", "\n\n", "٣"), False
    )
    # Of the bytes, 52 are letters, 10 digits, 10 whitespace (9-13, 28-32) and 128 not ASCII.
    assert {row.script: row.tokens for row in profile.scripts} == {
        "Latin": 52,
        "Cyrillic": 2,
        "Thai": 1,
        "Japanese": 1,
        "Han": 1,
        "Arabic": 1,
        "Digits": 12,
        "Whitespace": 11,
        "Partial characters": 128,
        "Punctuation and symbols": 57,
    }
    assert {row.script: row.share for row in profile.scripts}["Cyrillic"] == 2 / 266


PAIRS = [f"{n:02}" for n in range(100)]


@pytest.mark.parametrize(
    ("merged", "pattern", "expected"),
    [
        # Lengths 1 to 12 have 78 digits, and in pairs they take 1+1+2+2+...+6+6 = 42 tokens.
        (PAIRS, r"\d{1,2}|\D", ("left to right", 2, "12 34 56 7", 42 / 78)),
        (PAIRS, r"\d{1,2}(?=(?:\d\d)*\b)|\D", ("right to left", 2, "1 23 45 67", 42 / 78)),
        (PAIRS, r"[\s\S]", ("single digits", 1, "1 2 3 4 5 6 7", 1)),
    ],
)
def test_number_rules(merged, pattern, expected):
    row = profile_of(toy_vocabulary(*merged, pattern=pattern), False).about
    assert (row.digit_rule, row.digit_group, row.digit_example, row.tokens_per_digit) == expected


def test_numbers_that_follow_no_rule_or_are_lost(word_piece):
    row = profile_of(toy_vocabulary(*PAIRS, pattern=r"\d+|\D"), False).about
    assert (row.digit_rule, row.digit_group) == ("irregular", None)
    row = profile_of(word_piece, False).about
    assert (row.digit_rule, row.digit_example, row.tokens_per_digit) == ("lost", "", None)


def test_indents(word_piece):
    # The last space goes with the word, where it stays a token. Of 8, the 7 before are 4+2+1.
    found = {
        (r.indent, r.width): r for r in profile_of(toy_vocabulary("  ", "    "), False).indents
    }
    assert [found["space", width].tokens for width in (2, 4, 8)] == [2, 3, 4]
    assert found["tab", 4].tokens == 4 and found["tab", 4].preserves_text
    assert {(r.tokens, r.preserves_text) for r in profile_of(word_piece, False).indents} == {
        (0, False)
    }


def test_unreachable_and_longest_tokens():
    # The pattern splits "a b" at the space, and "1234" after three digits.
    profile = profile_of(toy_vocabulary("ab", "a b", "1234", "-----", "дд"), True)
    lists = {}
    for row in profile.quoted:
        lists.setdefault(row.kind, []).append((row.position, row.token_id, row.bytes, row.token))
    assert (profile.about.size, profile.about.unreachable, profile.about.longest_bytes) == (
        261,
        2,
        5,
    )
    assert lists["unreachable"] == [(1, 257, 3, "a b"), (2, 258, 4, "1234")]
    assert lists["longest"][:2] == [(1, 259, 5, "-----"), (2, 258, 4, "1234")]
    assert lists["longest_word"][:2] == [(1, 260, 4, "дд"), (2, 257, 3, "a b")]


def test_a_token_that_continues_a_word_is_tried_within_one(word_piece):
    # Capitals are lowered first, and punctuation always starts a word.
    profile = profile_of(word_piece, True)
    assert [row.token for row in profile.quoted if row.kind == "unreachable"] == [" UP", "!"]


def test_byte_fallback_is_not_called_unreachable(tokenizer):
    vocabulary = tokenizer("mistral_v1")
    assert (
        probes.unreachable_tokens(vocabulary, dict(list(vocabulary.ordinary_tokens())[:2000])) == []
    )


def test_private_tokens_are_not_kept_and_a_profile_comes_back_whole(tmp_path):
    for may_quote in (False, True):
        profile = profile_of(toy_vocabulary("codename"), may_quote)
        profile.save(tmp_path)
        assert any(b"codename" in path.read_bytes() for path in tmp_path.iterdir()) == may_quote
        loaded = Profile.load(tmp_path)
        assert (loaded.about, loaded.quoted) == (profile.about, profile.quoted)
        assert loaded.about.quoted == may_quote


def test_overlap():
    old, new = (
        toy_vocabulary("ab", "cd", name="old"),
        toy_vocabulary("ab", "ef", "cd", "gh", name="new"),
    )
    rows = tables.overlaps([profile_of(old, False), profile_of(new, False)])
    assert [
        (r.tokenizer, r.other_tokenizer, r.shared_tokens, r.share, r.same_id) for r in rows
    ] == [
        ("old", "new", 258, 1, 257),
        ("new", "old", 258, 258 / 260, 257),
    ]


@given(*[st.dictionaries(st.integers(0, 5), st.binary(max_size=1).map(bytes.lower))] * 2)
def test_fingerprints_agree_with_sets(one, other):
    a, b = contents.fingerprint(one), contents.fingerprint(other)
    assert contents.count_shared(a.spellings, b.spellings) == len(
        {*one.values()} & {*other.values()}
    )
    assert contents.count_shared(a.with_id, b.with_id) == len(one.items() & other.items())
    mine, theirs = (set(pairwise(each[at] for at in sorted(each))) for each in (one, other))
    assert contents.count_shared(a.with_next, b.with_next) == len(mine & theirs)


def test_a_descendant_that_was_renumbered_keeps_its_order():
    old, new = (
        toy_vocabulary("ab", "cd", "ef", "gh", name="old"),
        toy_vocabulary("cd", "ef", "gh", name="new"),
    )
    row, _ = tables.overlaps([profile_of(old, False), profile_of(new, False)])
    assert (row.same_id, row.same_order) == (256, 255 + 2)


def test_use_leaves_the_unknown_token_out(word_piece):
    profile = profile_of(word_piece, False)  # 8 ordinary tokens
    row = tables.vocabulary_use(
        "c", profile, {0: 2, 1: 3, 2: 3, 3: 3, 4: 3}, Measure(14, 2, 0, False)
    )
    assert (row.tokens, row.tokens_used, row.vocabulary_use, row.valid) == (14, 4, 0.5, False)
    assert row.renyi_efficiency == pytest.approx(2 / 3)  # 2 bits of 3


def test_renyi_efficiency():
    # (0.64^2.5 + 0.36^2.5) = 0.8^5 + 0.6^5 = 0.40544
    assert tables.renyi_efficiency([64, 36], 4) == pytest.approx(math.log2(0.40544) / -1.5 / 2)
    assert tables.renyi_efficiency([5], 4) == 0 and tables.renyi_efficiency([], 4) is None


def test_the_reference_values_on_the_udhr(default_run):
    rows = {r.tokenizer: r for r in default_run.read(Use) if r.corpus == "udhr"}
    found = [
        (rows[n].vocabulary_use, rows[n].renyi_efficiency) for n in ("o200k_base", "cl100k_base")
    ]
    assert found == [(0.2622, 0.4718), (0.1779, 0.4981)]


def test_vocabularies_that_are_known_to_extend_others(default_run):
    """Llama 3 added 28,000 tokens to cl100k_base's, and Codex added runs of spaces to GPT-2's."""
    same = {(r.tokenizer, r.other_tokenizer): r.same_id for r in default_run.read(Overlap)}
    assert (same["cl100k_base", "llama3"], same["r50k_base", "p50k_base"]) == (100_256, 50_256)


def test_a_tokenizer_without_real_pieces_has_a_reason():
    entries = {"ctok": "3.0"}, {"anthropic": "a-model"}, {"tiktoken": "o200k_base"}
    reasons = left_out(Config(tokenizers=dict(zip("abc", entries, strict=True))))
    assert "estimates" in reasons["a"] and "provider" in reasons["b"] and "c" not in reasons
