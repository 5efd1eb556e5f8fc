"""One tag and one name for a language, and the filters that take them."""

import pytest
import yaml

from support import project
from support.markdown import tables_in
from support.page_scripts import figure_texts
from support.project import CLONE
from token_almanac import open_run
from token_almanac.languages.identity import identify, name_of, tag_of, text_name
from token_almanac.languages.index import index
from token_almanac.languages.standard import Variety, speakers, standard_texts
from token_almanac.report.page.render import sections_of
from token_almanac.report.page.view import View

WIDE = CLONE / "reports/wide/2026-12-26-7fac7a9a7b62"


@pytest.mark.parametrize(
    ("tag", "name", "script", "texts"),
    [
        ("am", "Amharic", "Ethiopic", {"amh": "amh", "amh_Ethi": "amh"}),
        ("zh-Hans", "Chinese (Simplified)", "Han", {"cmn_hans": "cmn", "zho-CN": "cmn"}),
        ("zh-Hant", "Chinese (Traditional)", "Han", {"cmn_hant": "cmn", "zh-tw": "cmn"}),
        ("ja", "Japanese", "Japanese", {"jpn_Jpan": "jpn"}),
        ("ja-Hira", "Japanese (Hiragana)", "Japanese", {"ja-Hira": "jpn"}),
        ("ko", "Korean", "Hangul", {"kor_Hang": "kor"}),
        ("sr", "Serbian", "Cyrillic", {"srp_cyrl": "srp"}),
        ("sr-Latn", "Serbian (Latin)", "Latin", {"srp_latn": "srp"}),
        ("ms", "Malay", "Latin", {"zsm_Latn": "zsm", "mly_latn": "zlm"}),
        ("nb", "Norwegian Bokmål", "Latin", {"no": "nor", "nob": "nob"}),
        ("or", "Odia", "Oriya", {"or": "ori", "ory_Orya": "ory"}),
        ("ug", "Uyghur", "Arabic", {"uig_arab": "uig"}),
        ("dv", "Divehi", "Thaana", {"div": "div"}),
        ("zgh", "Standard Moroccan Tamazight", "Tifinagh", {"zgh": "zgh"}),
        ("", "", "Latin", {"013": "und"}),
    ],
)
def test_every_corpus_s_label_gives_one_tag(tag, name, script, texts):
    assert {tag_of(label, code, script) for label, code in texts.items()} == {tag}
    assert name_of(tag) == name


def test_a_region_is_named_and_a_dialect_keeps_its_name():
    assert text_name("pt_BR", "pt", "Portuguese (BR)", False) == "Portuguese (Brazil)"
    assert text_name("zh-SG", "zh-Hans", "", False) == "Chinese (Simplified, Singapore)"
    assert text_name("068", "fr", "French (Welche)", False) == "French (Welche)"


def test_traditional_chinese_is_standard_too_and_simplified_has_the_speakers():
    labels = ("zh-HK", "zh-TW", "zh_Hans")
    chosen = standard_texts([Variety(label, "Chinese (x)", "cmn", "Han") for label in labels])
    assert [text.label for text in chosen] == ["zh-TW", "zh_Hans"]
    assert list(speakers(chosen).of_text) == ["zh_Hans"]


@pytest.mark.parametrize(
    ("label", "tag"),
    [
        *((label, "zh-Hant") for label in ("Chinese (Taiwan)", "繁體中文", "zh-rTW", "zh_HK")),
        *((label, "zh-Hans") for label in ("Chinese", "zh_SG", "zh_Hans_HK")),
    ],
)
def test_a_chinese_label_is_read_for_its_script_and_then_its_region(label, tag):
    assert tag_of(label, identify(label)[1], "Han") == tag


def test_traditional_chinese_is_traditional_on_the_page_too(here):
    files = {
        "named": "English,Chinese (Simplified),Chinese (Traditional)\nOpen the door,开门,開門\n",
        "tagged": "en,zh,zh_MO\nRead a book,读书,讀書\n",
    }
    corpora = {}
    for name, text in files.items():
        (here / f"{name}.csv").write_text(text, encoding="utf-8")
        corpora[name] = {"path": f"{name}.csv", "reference": "en", "typical": True}
    config = {"defaults": False, "studies": ["languages"], "tokenizers": {"r50k_base": True}}
    (here / "config.yaml").write_text(yaml.safe_dump(config | {"corpora": corpora}))
    view = View(open_run(project.published(project.run(here, cores=1), here)))
    assert {each.label: each.texts for each in view.languages if each.script == "Han"} == {
        "Chinese (Simplified)": {
            "named": "Chinese (Simplified)",
            "tagged": "zh",
            "typical": "zh-Hans",
        },
        "Chinese (Traditional)": {
            "named": "Chinese (Traditional)",
            "tagged": "zh_MO",
            "typical": "zh-Hant",
        },
    }
    requests = [
        ("costs", "answer", {"lang": "zh-TW", "corpus": corpus}) for corpus in (*files, "typical")
    ]
    for shown in figure_texts(view, sections_of(view), requests):
        assert "in Chinese (Traditional) as in English" in shown["title"]


def test_burmese_in_zawgyi_is_named_and_not_pooled(here):
    """The words for Myanmar and water, in each encoding."""
    words = {"unicode": "မြန်မာ ရေ", "zawgyi": "ျမန္မာ ေရ"}
    corpora = {}
    for name, text in words.items():
        (here / f"{name}.csv").write_text(f"en,my\nMyanmar water,{text}\n", encoding="utf-8")
        corpora[name] = {"path": f"{name}.csv", "reference": "en", "typical": True}
    config = {"defaults": False, "studies": ["languages"], "tokenizers": {"o200k_base": True}}
    (here / "config.yaml").write_text(yaml.safe_dump(config | {"corpora": corpora}))
    run = open_run(project.published(project.run(here, cores=1), here))
    rows = [row for row in run.rows("languages") if row["tag"] == "my"]
    assert [(row["corpus"], row["name"], row["standard"]) for row in rows] == [
        ("unicode", "Burmese", True),
        ("zawgyi", "Burmese (Zawgyi)", False),
    ]
    (typical,) = (row for row in run.rows("typical") if row["tag"] == "my")
    assert (typical["corpora"], typical["premium"]) == (1, rows[0]["premium"])
    on_page = {corpus: each.label for each in index(rows, []) for corpus in each.texts}
    assert on_page == {"unicode": "Burmese", "zawgyi": "Burmese (Zawgyi)"}
    assert text_name("my_MM", "my", "Burmese (MM) (Zawgyi)", False).endswith("(Zawgyi)")


@pytest.mark.parametrize(
    ("table", "condition", "labels"),
    [
        ("languages", "language=Amharic", {"amh", "amh_Ethi"}),
        ("languages", "language=Amharic (Ethi)", {"amh_Ethi"}),
        ("languages", "name=uyghur", {"uig_arab", "ug", "uig", "uig_Arab"}),
        ("languages", "tag=zh-Hant", {"cmn_hant", "zh_Hant", "zho_Hant", "zho-TW"}),
        ("model_costs", "language=am", {"amh", "amh_Ethi"}),
    ],
)
def test_a_filter_finds_a_language_in_every_corpus(almanac, table, condition, labels):
    out = almanac("export", WIDE, table, "--where", condition, "--columns", "language").out
    ((_, *rows),) = tables_in(out, markup=())
    assert {row[0] for row in rows} == labels
