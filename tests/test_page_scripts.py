"""The page's scripts under node, and the index of languages that they search."""

import graphlib
import re
from collections import Counter
from dataclasses import asdict

import pytest
import yaml

from support.page_runs import RELEASED, table
from support.page_scripts import evaluate, node
from support.project import CLONE
from token_almanac.languages.identity import tag_of
from token_almanac.languages.index import index
from token_almanac.report.page import words
from token_almanac.report.page.payload import SCRIPTS
from token_almanac.report.page.sections.lab import EXAMPLES


@pytest.fixture(scope="module")
def languages():
    return index(RELEASED.rows("languages"), RELEASED.rows("exclusions"))


def test_the_unit_tests():
    out = node("--test", "--test-reporter=tap", *sorted(CLONE.glob("tests/js/*.test.mjs")))
    assert int(re.search(r"^# pass (\d+)", out, re.M)[1]) >= 20


def test_no_script_imports_itself_by_way_of_others():
    imports = {
        path.relative_to(SCRIPTS).with_suffix("").as_posix(): re.findall(
            r'"almanac/([^"]+)"', path.read_text()
        )
        for path in SCRIPTS.rglob("*.js")
    }
    assert set(graphlib.TopologicalSorter(imports).static_order()) == set(imports)


def test_the_scripts_round_as_python_does():
    values = [float(row["premium"]) for row in table(RELEASED, "languages")]
    shown = evaluate("text", "given.map((v) => [m.times(v), m.signed(v / 4 - 1)])", values)
    assert shown == [[words.times(value), words.signed(value / 4 - 1)] for value in values]


def test_a_language_is_found_by_any_common_name_or_tag(languages):
    meant = {
        ("por_BR", "pt_BR"): ["Brazilian Portuguese", "pt-BR", "pt_br", "Portuguese (Brazil)"],
        ("por_PT", "pt"): ["Portuguese", "pt", "português"],
        ("cmn_hans", "zh_Hans"): [
            "Simplified Chinese",
            "zh",
            "zh-CN",
            "Chinese",
            "Mandarin",
            "中文",
        ],
        ("cmn_hant", "zh_Hant"): ["Traditional Chinese", "zh-TW", "zh_Hant", "zho_Hant"],
        ("pes_1", "fa"): ["Persian", "Farsi", "fa", "فارسی"],
        ("pan", None): ["Punjabi", "Panjabi", "pa"],
        ("yue", None): ["Cantonese", "zh-yue", "yue"],
        ("jpn", "ja"): ["ja", "ja-JP", "Japanese", "jpn_Jpan"],
        ("arb", "ar"): ["Arabic", "Arabic, Standard", "ar", "ar-EG"],
        ("heb", "he"): ["iw", "Hebrew"],
        ("ell_monotonic", "el"): ["Greek", "el"],
        ("deu_1996", "de"): ["German", "Deutsch", "ger", "de-AT"],
        ("srp_latn", "sr_Latn"): ["sr-Latn", "Serbian (Latin)"],
        ("srp_cyrl", "sr"): ["Serbian", "sr"],
        ("nob", "nb"): ["Norwegian", "no", "nb", "Bokmal"],
        ("tgl", None): ["Filipino", "Tagalog", "fil", "tl"],
        ("spa", "es"): ["Spanish", "es-ES", "espanol", "Latin American Spanish"],
        ("fra", "fr"): ["Canadian French", "French (Belgium)"],
        ("uig_arab", "ug"): ["Uighur", "Uyghur", "ug"],
        (None, "es_MX"): ["Mexican Spanish", "es-MX"],
        ("mly_latn", "ms"): ["Malay", "ms"],
        ("swh", "sw"): ["Swahili", "sw"],
    }
    asked = [name for names in meant.values() for name in names]
    given = {"languages": list(map(asdict, languages)), "asked": asked}
    texts = evaluate(
        "search", "given.asked.map((q) => m.suggest(given.languages, q)[0]?.texts ?? {})", given
    )
    found = {q: (own.get("udhr"), own.get("django")) for q, own in zip(asked, texts, strict=True)}
    assert found == {name: codes for codes, names in meant.items() for name in names}


def test_every_text_has_a_language_and_a_name_of_its_own(languages):
    texts = {(row["corpus"], row["language"]) for row in table(RELEASED, "languages")}
    assert {text for language in languages for text in language.texts.items()} == texts
    assert len({each.id for each in languages}) == len(languages)
    assert len({each.label for each in languages}) == len(languages)
    assert {"Spanish (Mexico)", "Hakka Chinese"} < {each.label for each in languages}
    assert not [each.label for each in languages if "Morocan" in each.label]
    tamil = next(each for each in languages if each.label == "Tamil")
    assert tamil.excluded == {"django": "it has fewer than 50 of the messages"}


def test_corpora_that_spell_their_codes_differently_share_languages():
    texts = [
        ("a", "zho_Hans", "cmn", "Han"),
        ("a", "zho_Hant", "cmn", "Han"),
        ("b", "zho-TW", "cmn", "Han"),
        ("b", "zho-CN", "cmn", "Han"),
        ("a", "arb_Latn", "arb", "Latin"),
        ("a", "arb_Arab", "arb", "Arabic"),
        ("a", "yue_Hant", "yue", "Han"),
        ("b", "yue", "yue", "Han"),
        ("a", "zsm_Latn", "zsm", "Latin"),
        ("b", "msa", "zlm", "Latin"),
        ("a", "spa_Latn", "spa", "Latin"),
        ("b", "es_MX", "spa", "Latin"),
    ]
    rows = [
        {"corpus": corpus, "language": code, "name": code, "corpus_name": code, "script": script}
        | {"tag": tag_of(code, iso, script), "standard": True}
        for corpus, code, iso, script in texts
    ]
    assert {each.label: each.texts for each in index(rows, [])} == {
        "Chinese (Simplified)": {"a": "zho_Hans", "b": "zho-CN"},
        "Chinese (Traditional)": {"a": "zho_Hant", "b": "zho-TW"},
        "Arabic": {"a": "arb_Arab"},
        "Arabic (Latin)": {"a": "arb_Latn"},
        "Cantonese": {"a": "yue_Hant", "b": "yue"},
        "Malay": {"a": "zsm_Latn", "b": "msa"},
        "Spanish": {"a": "spa_Latn", "b": "es_MX"},
    }


def test_the_worked_examples_are_described_as_they_are_trained():
    trained = yaml.safe_load((CLONE / "data/examples.yaml").read_text())["bpe"]
    assert trained.keys() == EXAMPLES.keys()
    for name, said in EXAMPLES.items():
        settings = trained[name]["settings"]
        assert said["end"] == settings.get("end_marker", "")
        assert ("sorts first" in said["ties"]) == (settings["ties"] == "sorts-first")
    assert Counter(re.findall(r"\w+", EXAMPLES["cache"]["text"])) == trained["cache"]["words"]
