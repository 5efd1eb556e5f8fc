"""Reading a corpus from a table or from plain lines, and the UDHR."""

import csv
import json
import re

import pandas
import pytest

from support.corpora import read, units
from token_almanac import UserError
from token_almanac.languages.identity import identify, script_of

# Each value is one that some parser would convert to another type.
ROWS = [
    {"unit": "007", "language": "en", "text": "1.10"},
    {"unit": "007", "language": "nan", "text": "2024-01-01"},
    {"unit": "7", "language": "en", "text": "null"},
    {"unit": "7", "language": "nan", "text": "NA"},
]
EXPECTED = {"en": {"007": "1.10", "7": "null"}, "nan": {"007": "2024-01-01", "7": "NA"}}


def save(path, rows=ROWS):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".parquet":
        pandas.DataFrame(rows).to_parquet(path)
    elif path.suffix in (".json", ".jsonl"):
        lines = "\n".join(map(json.dumps, rows))
        path.write_text(json.dumps(rows) if path.suffix == ".json" else lines)
    else:
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="\t" if path.suffix == ".tsv" else ",")
            writer.writeheader()
            writer.writerows(rows)


@pytest.mark.parametrize("kind", ["csv", "tsv", "json", "jsonl", "parquet"])
def test_each_kind_of_table(here, kind):
    save(here / f"c.{kind}")
    assert units(read(path=f"c.{kind}")) == EXPECTED


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_data_set_streams_unchanged_up_to_its_row_limit(here, empty_cache, kind):
    save(here / "set" / f"train.{kind}", [*ROWS, {"unit": "9", "language": "en", "text": "late"}])
    assert units(read(hub="set", rows=4)) == EXPECTED
    with pytest.raises(UserError, match="no column 'txt'"):
        read(hub="set", text="txt")


def test_dates_in_a_streamed_data_set_stay_text(here, empty_cache):
    save(here / "set/train.jsonl", [{"unit": "2024-01-01", "language": "en", "text": "2024-01-02"}])
    assert units(read(hub="set")) == {"en": {"2024-01-01": "2024-01-02"}}


def test_letter_case_and_encoding(here):
    (here / "c.csv").write_bytes("Unit;LANGUAGE; Text\n1;EN;tea\n1;fr;thé\n2;en;x".encode("cp1252"))
    with pytest.raises(UserError, match="c.csv is not UTF-8: bad byte at offset 36"):
        read(path="c.csv")
    assert units(read(path="c.csv", encoding="cp1252"))["fr"] == {"1": "thé"}


def test_what_is_dropped_is_reported(here):
    (here / "c.csv").write_text("unit,language,text\n1,en,a\n2,en,b\n1,de,c\n3,de,d\n2,de,\n9,fr,e")
    corpus = read(path="c.csv")
    assert units(corpus) == {"en": {"1": "a", "2": "b"}, "de": {"1": "c"}}
    dropped = [(e.language, e.units, e.whole) for e in corpus.exclusions]
    assert dropped == [("de", 1, False), ("de", 1, False), ("fr", 1, True)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("unit,language,text\n1,en,a\n1,en,b", "line 3: unit '1' is repeated for language 'en'"),
        ("unit,language,body\n1,en,a", "no column 'text'"),
        ("unit,language,text\n1,enm,a", "reference language 'en'. Did you mean 'enm'"),
        ("unit,language,text\n,en,a", "line 2: 'unit' is empty"),
    ],
)
def test_an_error_in_a_table_is_located(here, text, message):
    (here / "c.csv").write_text(text)
    with pytest.raises(UserError, match=re.escape(message)):
        read(path="c.csv")


def test_files_aligned_by_line(here):
    (here / "en.txt").write_bytes("\ufeffone\r\ntwo\u2028still\r\nthree\r\n\r\n".encode())
    (here / "de.txt").write_text("eins\n\ndrei")
    assert units(read(path="{language}.txt")) == {
        "de": {"1": "eins", "3": "drei"},
        "en": {"1": "one", "2": "two\u2028still", "3": "three"},
    }
    (here / "fr.txt").write_text("un\ntrois\n")
    with pytest.raises(UserError, match="fr.txt has 2 lines but de.txt has 3"):
        read(path="{language}.txt")


def test_the_udhr_as_extracted(udhr):
    codes = {text.iso639_3 for text in udhr.texts.values()} - {"und"}
    scripts = {script_of("".join(text.units.values())) for text in udhr.texts.values()}
    assert (len(udhr.texts), len(codes), len(scripts)) == (513, 435, 38)
    assert (len(udhr.texts["pan"].units), udhr.texts["007"].name) == (29, "Sãotomense")


def test_language_tags():
    assert identify("eng_Latn") == ("English (Latn)", "eng")
    assert identify("zh-Hans")[1] == "cmn"
    assert identify("German")[1] == "deu"
    assert identify("team A") == ("team A", "und")
