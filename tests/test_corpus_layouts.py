"""Tables of every layout, language labels, and what an entry's keys do."""

import gzip
import re

import pandas
import pytest

from support.corpora import dropped, read, texts, units, write
from token_almanac import UserError
from token_almanac.corpora import builder
from token_almanac.download import hub_rows
from token_almanac.languages import matching
from token_almanac.languages.identity import identify

pytestmark = pytest.mark.usefixtures("here")
PAIR = {"en": ["Yes", "No"], "de": ["Ja", "Nein"]}


def save(name, rows):
    frame, kind = pandas.DataFrame(rows), name.removesuffix(".gz").rpartition(".")[2]
    if kind in ("csv", "tsv"):
        frame.to_csv(name, index=False, sep="," if kind == "csv" else "\t")
    elif kind in ("json", "jsonl"):
        frame.to_json(name, orient="records", lines=kind == "jsonl")
    else:
        (frame.to_excel if kind == "xlsx" else frame.to_parquet)(name, index=False)


KINDS = ["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "csv.gz", "jsonl.gz"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_for_each_language(kind):
    save(f"en.{kind}", {"id": [1, 2], "Text": ["Yes", "No"], "url": ["u", "v"]})
    save(f"de.{kind}", {"id": [2, 1], "Text": ["Nein", "Ja"], "url": ["v", "u"]})
    assert units(read(path=f"{{language}}.{kind}")) == {
        "en": {"1": "Yes", "2": "No"},
        "de": {"1": "Ja", "2": "Nein"},
    }


@pytest.mark.parametrize("kind", KINDS)
def test_a_column_for_each_language(kind):
    save(f"w.{kind}", {"id": [1, 2], **PAIR})
    assert units(read(path=f"w.{kind}"))["de"] == {"1": "Ja", "2": "Nein"}


def test_rows_without_ids_must_be_equally_many():
    write({"en.jsonl": [{"text": "a"}, {"text": "b"}], "de.jsonl": [{"text": "c"}]})
    with pytest.raises(UserError, match="de.jsonl has 1 rows but en.jsonl has 2"):
        read(path="{language}.jsonl")


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        ("key,en,id,no", "en id no"),
        ("id,en,url,max,src,cat,fil", "en fil"),
        ("No.,English,Context,German (de),English notes,Germany", "en German (de)"),
        (
            "Key,EN,pt-BR,en_comment,de_old,Chinese (Simplified),日本語",
            "en pt-BR Chinese (Simplified) 日本語",
        ),
        ("ref,eng_Latn,deu,tag,ace_Arab,Type,Status,Name", "en deu ace_Arab"),
    ],
)
def test_which_columns_are_languages(header, languages):
    write({"w.csv": f"{header}\nk1" + ",some words" * header.count(",")})
    assert " ".join(read(path="w.csv").texts) == languages


def test_other_columns_are_named_in_the_warning_but_not_in_the_run(capsys):
    write({"w.csv": "Strings, May 2024\n\nen,de,id,Acme notes\nYes please,Ja,m1,x\nNo,,m2,y\n"})
    corpus = read(path="w.csv")
    assert units(corpus) == {"en": {"m1": "Yes please", "m2": "No"}, "de": {"m1": "Ja"}}
    assert "Acme notes" in capsys.readouterr().err and "Acme" not in repr(corpus.exclusions)
    assert dropped(corpus, "1 column(s)") == {"(all)": 0}


def test_columns_can_be_named():
    write({"w.csv": "Source,Target\nYes,Ja\nNo,Nein\n"})
    with pytest.raises(UserError, match="use `columns:`"):
        read(path="w.csv")
    assert texts(read(path="w.csv", columns={"en": "source", "de": "Target"})) == PAIR


def test_quotation_marks_in_a_tsv_join_no_rows(empty_cache):
    lines = ['"Go now, she said.', "The gate is shut.", 'We wait."', '"Go now," she said.']
    rows = "".join(f"{n}\ten\t{line}\n" for n, line in enumerate(lines))
    write({"set/train.tsv": "unit\tlanguage\ttext\n" + rows})
    assert texts(read(path="set/train.tsv")) == texts(read(hub="set")) == {"en": lines}


def test_common_units_and_languages(capsys):
    write({"w.csv": "id,en,de,hi,fr\n1,a,b,c,\n2,d,e,,\n3,f,,,g\n"})
    with pytest.raises(UserError, match=r"leaves nothing.*fr \(1\)"):
        read(path="w.csv", common_units=True)
    corpus = read(path="w.csv", common_units=True, languages=["DE", "Hindi"])
    assert texts(corpus) == {"en": ["a"], "de": ["b"], "hi": ["c"]}
    assert dropped(corpus, "common_units") == {"en": 2, "de": 1}
    assert "left out fr: it is not under `languages`" in capsys.readouterr().err


def test_clusters_from_a_file_beside_two_patterns():
    write({"t/src.eng.txt": "a\r\nb\r\nc\r\n", "t/ref.deu.txt": "x\ny\nz", "IDS.tsv": "p\np\nq\n"})
    keys = {
        "files": ["t/src.{language}.txt", "t/ref.{language}.txt", "IDS.tsv"],
        "clusters": "IDS.tsv",
    }
    corpus = read(path=".", **keys)
    assert (corpus.clusters, texts(corpus)["deu"]) == ({"1": "p", "2": "p", "3": "q"}, [*"xyz"])
    write({"IDS.tsv": "p\nq\n"})
    with pytest.raises(UserError, match="on 2 lines, but the texts have 3"):
        read(path=".", **keys)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", '{\n  "a": "TEXT"\n}'),
        ("txt", '{"text": "TEXT"}\n{"text": "TEXT"}'),
        ("txt", 'msgid "a"\nmsgstr "TEXT"'),
        ("txt", "1\tTEXT\n2\tTEXT\n3\tTEXT"),
        ("lang", "menu.open=TEXT\nmenu.quit=TEXT"),
        ("txt", "<?xml version='1.0'?><a>TEXT</a>"),
        ("properties", "a=TEXT"),
        ("strings", '"a" = "TEXT";'),
    ],
)
def test_a_structured_file_is_never_counted_as_lines(suffix, text):
    write({f"{tag}.{suffix}": text.replace("TEXT", tag) for tag in ("en", "de")})
    with pytest.raises(UserError, match="format: lines"):
        read(path=f"{{language}}.{suffix}")
    found = texts(read(path=f"{{language}}.{suffix}", format="lines"))
    assert found["de"] == text.replace("TEXT", "de").split("\n")


def test_a_language_as_the_suffix_is_no_format():
    write({"train.en.gz": gzip.compress(b"Yes"), "train.ts.gz": gzip.compress(b"Ina")})
    assert texts(read(path="train.{language}.gz")) == {"en": ["Yes"], "ts": ["Ina"]}


def test_a_key_that_the_reader_cannot_use(capsys):
    write({"en.txt": "Yes", "de.txt": "Ja"})
    idle = {"text": "body", "unit": "id", "delimiter": ";", "rows": 1, "split": "x", "sheet": "s"}
    assert texts(read(path="{language}.txt", **idle)) == {"de": ["Ja"], "en": ["Yes"]}
    assert set(re.findall(r"ignored `(\w+)`", capsys.readouterr().err)) == set(idle)
    for key in ("skip_if", "clusters", "reference_text"):
        with pytest.raises(UserError, match=f"`{key}` can't be applied"):
            read(path="{language}.txt", **{key: "x"})


def test_utf_16_with_and_without_its_mark():
    write({"en.txt": "Hello there".encode("utf-16"), "de.txt": "Hallo"})
    assert texts(read(path="{language}.txt")) == {"de": ["Hallo"], "en": ["Hello there"]}
    write({"en.txt": "Hello there".encode("utf-16-le")})
    with pytest.raises(UserError, match="en.txt has NUL bytes.*`encoding:`"):
        read(path="{language}.txt")


def test_the_limits_hold_for_what_is_unpacked(monkeypatch):
    write({f"{tag}.txt.gz": gzip.compress(b"a" * 1_500_000) for tag in ("en", "de")})
    monkeypatch.setattr(builder, "MAX_TOTAL_MB", 2)
    with pytest.raises(UserError, match="c passes the limit of 2 MB"):
        read(path="{language}.txt.gz")
    monkeypatch.setattr(builder, "MAX_FILE_MB", 1)
    with pytest.raises(UserError, match="de.txt.gz is over the limit of 1 MB"):
        read(path="{language}.txt.gz")


def test_a_row_limit_loses_no_language(empty_cache, monkeypatch):
    rows = [
        {"unit": n, "language": tag, "text": tag} for tag in ("en", "de", "fr") for n in range(4)
    ]
    write({"set/train.jsonl": rows})
    with pytest.raises(UserError, match="`rows: 6` ends before the language 'fr'"):
        read(hub="set", rows=6)
    corpus = read(hub="set", rows=10)
    assert len(texts(corpus)["fr"]) == 2 and dropped(corpus, "`rows`") == {"(all)": 0}
    monkeypatch.setattr(hub_rows, "LOOK_AHEAD", 1)
    with pytest.raises(UserError, match="comes language by language"):
        read(hub="set", rows=6)


@pytest.mark.parametrize(
    ("rows", "keys"),
    [
        (
            [{"translation": {"en": en, "de": de}} for en, de in zip(*PAIR.values(), strict=True)],
            {},
        ),
        ([{"en": en, "de": de} for en, de in zip(*PAIR.values(), strict=True)], {}),
        (
            [{"lp": "en-de", "s": en, "text": de} for en, de in zip(*PAIR.values(), strict=True)],
            {"language": "lp", "reference_text": "s"},
        ),
        (
            [
                {"id": n, "iso_639_3": tag, "variant": "", "Text": text}
                for tag, own in PAIR.items()
                for n, text in enumerate(own)
            ],
            {"language": ["iso_639_3", "variant"], "unit": "id"},
        ),
    ],
)
def test_streamed_layouts(empty_cache, rows, keys):
    write({"set/train.jsonl": rows})
    assert texts(read(hub="set", **keys)) == PAIR


def test_a_language_from_two_columns():
    write({"t.csv": "id,iso_639_3,iso_15924,text\n1,eng,Latn,a\n1,cmn,Hans,b\n1,cmn,Hant,c\n"})
    corpus = read(path="t.csv", language=["iso_639_3", "iso_15924"], reference="eng_Latn")
    assert texts(corpus) == {"eng_Latn": ["a"], "cmn_Hans": ["b"], "cmn_Hant": ["c"]}


def test_labels_in_another_case():
    write({"upper/EN.txt": "Yes", "upper/JA.txt": "はい", "upper/DE.txt": "Ja"})
    assert texts(read(path="upper/{language}.txt", languages=["ja"])) == {
        "en": ["Yes"],
        "JA": ["はい"],
    }


def test_two_spellings_are_one_language_unless_they_differ():
    rows = "1,en,a\n2,eng,b\n1,pt_BR,c\n2,pt-br,d\n1,iw,e\n2,he,f\n1,ajp,g\n1,apc,h"
    write({"t.csv": "unit,language,text\n" + rows})
    joined = {language: "".join(own) for language, own in texts(read(path="t.csv")).items()}
    assert joined == {"en": "ab", "pt_BR": "cd", "iw": "ef", "ajp": "g", "apc": "h"}


CODES = {
    "heb": ["iw", "HE", "Hebrew", "iw_IL"],
    "yue": ["zh-yue", "Cantonese", "zh-yue-HK"],
    "apc": ["ajp_Arab", "apc_Arab_nort3139"],
    "pes": ["Farsi", "fa-IR", "Persian"],
    "prs": ["prs_Arab"],
    "ell": ["Greek", "gre"],
    "cmn": ["Chinese (Simplified)", "Simplified Chinese", "zh_TW.Big5", "zh-cmn-Hans"],
    "srp": ["sr@latin"],
    "ron": ["mo"],
    "deu": ["Deutsch", "German (de)", "German_CH", "German-CH"],
    "und": ["English notes", "Germany", "007", "", "x-y", "qqq"],
}


@pytest.mark.parametrize("code", CODES)
def test_language_tags_and_names(code):
    assert [identify(label)[1] for label in CODES[code]] == [code] * len(CODES[code])


def test_a_config_names_a_language_in_any_spelling():
    known = [
        "eng_Latn",
        "pt_BR",
        "pt_PT",
        "zh_CN",
        "zh_TW",
        "de",
        "de_CH",
        "sr@latin",
        "sr",
        "Team A",
    ]
    wanted = {"EN": "eng_Latn", "PT-br": "pt_BR", "Chinese (Traditional)": "zh_TW"}
    wanted |= {"German": "de", "sr-Latn": "sr@latin", "team a": "Team A", "deu_Latn": "de"}
    assert {label: matching.resolve(label, known, "w") for label in wanted} == wanted
    with pytest.raises(UserError, match="w: 'pt' could be pt_BR or pt_PT"):
        matching.resolve("pt", known, "w")
    with pytest.raises(UserError, match="no text in 'de_AT'"):
        matching.resolve("de_AT", known, "w")


def test_ids_and_labels_as_programs_and_people_spell_them():
    write({"en.csv": "id,text\n1,Yes\n2,No", "de.csv": "id,text\n1.0,Ja\n2.0,Nein"})
    write({"t.csv": "unit,language,text\n1,en.,Yes\n2,ｅｎ,No\n1,de,Ja\n2,de,Nein"})
    assert texts(read(path="{language}.csv", exclude="t.csv")) == texts(read(path="t.csv")) == PAIR
