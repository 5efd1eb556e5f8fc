"""The corpora that are sampled from packages, and MGSM."""

import random

import pytest

from support import corpora
from token_almanac import UserError
from token_almanac.config.load import load
from token_almanac.corpora import published
from token_almanac.corpora.read import read_corpus


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.setattr(published, "MIN_MESSAGES", 1)


def test_only_translated_whole_messages_count(tiny):
    english = {
        "link": "Read [the full guide](https://example.org/a_(b)) before starting",
        "again": "Read [the full guide](https://example.org/other) before starting",
        "short": "Only four words here",
        "plural": "You have {n, plural, one {a cat} other {# cats}}",
        "copy": "This one is left in English",
    }
    german = english | {"again": "Lies [das](https://example.org/de)", "short": "Kurz"}
    german["plural"] = "Du hast Katzen"
    corpus = published.sample({"en": english, "de": german, "en-GB": english}, "en")
    assert corpora.texts(corpus) == {
        "en": ["Read [the full guide] before starting"],
        "de": ["Lies [das]"],
    }


def test_the_sample_prefers_what_many_languages_have_in_any_order(tiny, monkeypatch):
    monkeypatch.setattr(published, "SAMPLE_WORDS", 50)
    english = {str(n): f"this is message number {n}" for n in range(40)}
    locales = {"en": english, "de": {key: f"Nr. {key}" for key in english}}
    locales["am"] = {key: f"ቁጥር {key}" for key in ("3", "17", "29")}
    found = corpora.units(published.sample(locales, "en"))
    assert {name: len(own) for name, own in found.items()} == {"en": 10, "de": 10, "am": 3}
    shuffle = random.Random(0).sample
    mixed = {name: dict(shuffle([*own.items()], len(own))) for name, own in locales.items()}
    assert corpora.units(published.sample(mixed, "en")) == found


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("lighthouse", {"pt-BR", "pt-PT", "hi"}, {"pt", "en-GB", "ar-XB"}),
        ("scratch", {"am", "ja-Hira"}, {"rap"}),
        ("osm_help", {"th", "zh-TW"}, {"gan", "en-AU", "am"}),
    ],
)
def test_the_default_samples(default_files, name, present, absent):
    entry = load().corpora[name]
    texts = read_corpus(name, entry, default_files(f"corpora.{name}")).texts
    english = texts[entry.reference].units
    assert 5_000 <= len(" ".join(english.values()).split()) < 5_100
    assert present <= texts.keys() and not absent & texts.keys()
    assert not english.items() & texts["de"].units.items()


def test_mgsm_counts_the_question_alone(here):
    english = '\ufeffHow many, "Ann"?\t18\r\nAnd then?\t2,125\r\n\r\n'
    corpora.write({"mgsm_en.tsv": english, "mgsm_de.tsv": "Wie viele?\t18\nUnd dann?\t2,125"})
    assert corpora.texts(corpora.read(path="*.tsv", reader="mgsm")) == {
        "en": ['How many, "Ann"?', "And then?"],
        "de": ["Wie viele?", "Und dann?"],
    }
    for text, message in (("Wie viele?\t18\n", "equally long"), ("Wie viele?,18\n", "a tab")):
        corpora.write({"mgsm_de.tsv": text})
        with pytest.raises(UserError, match=message):
            corpora.read(path="*.tsv", reader="mgsm")
