"""The extensions and parity studies, on corpora small enough to work by hand."""

from dataclasses import asdict, astuple

import pytest

from token_almanac import UserError
from token_almanac.config.load import load
from token_almanac.pipeline.project import Project
from token_almanac.studies.extensions import curves
from token_almanac.studies.extensions import settings as extension_settings
from token_almanac.studies.extensions import tables as extensions
from token_almanac.studies.extensions.curves import EvaluationText, WholeCorpus
from token_almanac.studies.languages.units import Unit
from token_almanac.studies.parity import tables as parity
from token_almanac.studies.registry import STUDIES
from token_almanac.studies.slices import TrainTestSplit
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.training.extending.rank_file_base import RankFileBase


def split(held_out=(), **texts):
    """The reference is `en`. None is a missing unit."""
    about = {"send": False, "iso639_3": "und", "script": "Latn"}
    units = {
        code: [
            Unit(text=text, language=code, unit=str(number), name=code.upper(), **about)
            for number, text in enumerate(own, 1)
            if text
        ]
        for code, own in texts.items()
    }
    return TrainTestSplit.of("lab.c", "c", "en", units, held_out)


@pytest.fixture(scope="module")
def base():
    return RankFileBase(RankVocabulary("bytes", {bytes([n]): n for n in range(256)}, r"\S+|\s+"))


def test_the_last_quarter_is_held_out_with_whatever_repeats_it():
    found = split(en="abcdhfgh")
    assert (found.training, found.held_out) == (["1", "2", "3", "4", "6"], ["7", "8"])
    with pytest.raises(UserError, match="no unit is left"):
        split(en="aa")


def test_an_extension_by_hand(base):
    # Training gives ab, seen 4 times, then abab, seen twice. No other pair is seen twice.
    # Unit 4 is missing in xx, so the reference is measured on unit 3 alone.
    corpus = split(
        ["3", "4"], en=["p", "q", "abz", "long"], xx=["abab é", "abab", "abababababab", None]
    )
    points, summary, _ = curves.curves(base, corpus, "xx", 10)
    assert list(map(astuple, points)) == [
        ("bytes", "c", "xx", 0, 12, 3, 4.0, ""),
        ("bytes", "c", "xx", 1, 6, 2, 3.0, ""),  # half the tokens, but the reference gained too
        ("bytes", "c", "xx", 2, 3, 2, 1.5, ""),
    ]
    assert asdict(summary) == {
        "tokenizer": "bytes",
        "corpus": "c",
        "language": "xx",
        "name": "XX",
        "reference_name": "EN",
        "training_units": 2,
        "training_bytes": 11,
        "held_out_units": 1,
        "merges": 2,
        "ran_out": True,
        "premium_before": 4.0,
        "premium_after": 1.5,
        "merges_to_halve": 2,
        "tag": "",  # xx is no language
    }
    short = curves.curves(base, corpus, "xx", 1)[1]
    assert (short.merges, short.ran_out, short.merges_to_halve) == (1, False, None)


def test_a_test_on_another_corpus_by_hand(base):
    corpus = split(en="pqr", xx=["abab", "abab", "ab"])
    sample = EvaluationText("other", "x1", ["ababz", "ab"], ["q", "r"])
    rows = curves.curves(base, corpus, "xx", 10, [sample]).tests
    assert [(t.test_corpus, t.merges, t.tokens, t.premium) for t in rows] == [
        ("other", 0, 7, 3.5),
        ("other", 1, 4, 2),
        ("other", 2, 3, 1.5),
    ]


def test_a_test_takes_the_standard_text_of_the_language_and_nothing_that_was_trained_on():
    def corpus(reference, **texts):
        def unit(label, code, number, text):
            about = {"send": False, "name": "", "script": "Latin", "standard": label != "de_CH"}
            return Unit(text=text, language=label, unit=str(number), iso639_3=code, **about)

        units = {
            label: [unit(label, code, *each) for each in enumerate(own)]
            for label, (code, *own) in texts.items()
        }
        return WholeCorpus("c", reference, units)

    source = corpus("eng", eng=["eng", "a"], deu=["deu", "seen"], fra=["fra", "b"])
    texts = {"en": ["eng", "1", "2"], "de_CH": ["deu", "x", "y"], "de": ["deu", "seen", "new"]}
    assert corpus("en", **texts).evaluation_text(source, "deu", {"seen"}) == (
        "c",
        "de",
        ["new"],
        ["2"],
    )
    assert corpus("en", **texts).evaluation_text(source, "fra", set()) is None
    assert (
        corpus("de_CH", **texts).evaluation_text(source, "deu", set()) is None
    )  # another reference


def test_the_grid_holds_the_budget_that_halves():
    assert curves.grid(22, 13) == [0, 1, 2, 3, 5, 7, 10, 13, 15, 20, 22]
    assert curves.grid(0, None) == [0]


def test_the_most_expensive_languages_are_chosen_on_training_units(base, capsys):
    texts = {f"l{size:02}": ["x" * size, "y" * (99 - size)] for size in range(1, 15)}
    corpus = split(en="ab", gap=["x" * 50, None], **texts)
    assert extensions.languages(base, corpus, False) == [f"l{n:02}" for n in range(14, 2, -1)]
    assert "gap has no training units or no held-out ones" in capsys.readouterr().err
    with pytest.raises(UserError, match="gap has no"):
        extensions.languages(base, corpus, True)


def test_gini_by_hand():
    assert parity.gini([5, 5, 5]) == 0
    assert parity.gini([6, 1, 2]) == pytest.approx(2 * (5 + 4 + 1) / 9 / (2 * 3))


def test_parity_by_hand():
    # Plain BPE takes ab, seen 3 times. Parity serves xx, at 7 tokens, and takes cd, seen twice.
    corpus = split(en=["ababab", "abab"], xx=["cdcdefg", "cdcdcd"], yy=["mn", "mnopq"])
    rows = list(parity.compare(corpus, 1))
    found = [
        (r.trainer, r.merges, r.tokens, r.reference_tokens, r.worst_language, r.worst_tokens)
        + (r.reference_ratio, r.max_premium, round(r.gini, 4))
        for r in rows
    ]
    assert found == [
        ("bpe", 0, 15, 4, "xx", 6, 1, 1.5, round(4 / 45, 4)),  # of 4, 6 and 5 tokens
        ("bpe", 1, 13, 2, "xx", 6, 1, 3, round(8 / 39, 4)),  # 2, 6, 5
        ("parity_bpe", 0, 15, 4, "xx", 6, 1, 1.5, round(4 / 45, 4)),
        ("parity_bpe", 1, 12, 4, "yy", 5, 2, 1.25, round(4 / 36, 4)),  # 4, 3, 5
    ]
    assert {(r.languages, r.training_units, r.held_out_units, r.ran_out) for r in rows} == {
        (3, 1, 1, False)
    }
    assert (rows[-1].reference_name, rows[-1].worst_name) == ("EN", "YY")
    # ab, cd and abab are seen twice or more.
    assert [(r.merges, r.ran_out) for r in parity.compare(corpus, 9)] == [(0, False), (3, True)] * 2


def test_parity_compares_the_same_units():
    corpus = split(["3", "4"], en="abcd", xx="efgh", yy=[None, "j", "k", None])
    assert list(parity.with_shared_units(corpus, False).texts) == ["en", "xx"]
    listed = parity.with_shared_units(corpus, True)
    assert (list(listed.texts), listed.training, listed.held_out) == (
        ["en", "xx", "yy"],
        ["2"],
        ["3"],
    )


@pytest.mark.parametrize(
    ("settings", "bases"),
    [
        ({}, {"udhr": ["o200k_base", "llama4"]}),
        ({"tokenizers": {"llama4": None}}, {"udhr": ["o200k_base"]}),
        ({"tokenizers": {"llama4": None, "o200k_base": None}}, {"udhr": ["r50k_base"]}),
        ({"corpora": {"udhr": None}}, {}),
        ({"extensions": {"udhr": None, "django": {"tokenizers": "qwen"}}}, {"django": ["qwen"]}),
        ({"defaults": False, "tokenizers": {"qwen": True}}, {}),
    ],
)
def test_which_tokenizers_are_extended(settings, bases):
    assert extension_settings.bases(load({"studies": ["extensions"]}, settings)) == bases


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"parity": {"udrh": True}}, "Did you mean 'udhr'"),
        ({"extensions": {"udhr": {"tokenizers": ["lama4"]}}}, "Did you mean 'llama4'"),
        ({"extensions": {"udhr": {"heldout": 3}}}, "Did you mean 'held_out'"),
        ({"extensions": {"udhr": {"test": "djanog"}}}, "Did you mean 'django'"),
        ({"extensions": {"udhr": {"test": ["udhr"]}}}, "takes other corpora"),
        ({"parity": {"udhr": {"merges": 0}}}, "parity.udhr.merges"),
    ],
)
def test_mistakes_in_the_config(settings, message):
    with pytest.raises(UserError, match=message):
        Project(load(settings), STUDIES)
