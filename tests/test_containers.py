"""Parsing xlsx, Parquet, YAML and gzipped files, and `almanac formats` on them."""

import datetime
import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from support.corpora import write
from token_almanac import UserError, render_format
from token_almanac.cli.main import main
from token_almanac.config.texts import RecordsEntry
from token_almanac.core.parsers import yaml_text
from token_almanac.core.parsers.data_file import Options, read_value
from token_almanac.corpora.documents import read_records

pytestmark = pytest.mark.usefixtures("here")
ROWS = [{"id": 1, "zip": "01234", "city": "Köln"}, {"id": 2, "zip": "00501", "city": "no"}]


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(name)
    return Path(name)


@pytest.mark.parametrize("name", ["f.xlsx", "f.parquet", "f.yaml", "f.csv.gz", "F.JSON.GZ"])
def test_each_format_gives_the_same_value(name, capsys):
    frame = pandas.DataFrame(ROWS)
    frame.to_excel("f.xlsx", index=False)
    frame.to_parquet("f.parquet")
    frame.to_csv("f.csv.gz", index=False)
    write({"f.yaml": yaml.safe_dump(ROWS), "F.JSON.GZ": gzip.compress(json.dumps(ROWS).encode())})
    assert main(["formats", name, "--emit", "json_compact"]) == 0
    assert json.loads(capsys.readouterr().out) == ROWS
    assert json.loads(render_format(Path(name), "json_compact")) == ROWS
    assert read_records("r", RecordsEntry(path=name), {name: Path(name)}) == ROWS


def test_a_workbook_as_people_keep_it(capsys):
    table = [["Orders, May"], [], [None, "day", "sum"], [None, datetime.date(2024, 5, 1), "=1+1"]]
    path = workbook("f.xlsx", Notes=[["x"]], Data=table)
    with pytest.raises(UserError, match="has the sheets Notes, Data"):
        read_value(path)
    path = workbook("f.xlsx", Notes=[["x"]], Data=[[None, *table[0]], *table[1:]])
    assert read_value(path, options=Options(sheet="data")) == [{"day": "2024-05-01", "sum": ""}]
    assert "C4" in capsys.readouterr().err


def test_a_workbook_resolves_no_entity():
    with (
        zipfile.ZipFile(workbook("a.xlsx", S=[["a"], [7]])) as old,
        zipfile.ZipFile("b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            data = old.read(name)
            if "worksheets/" in name:
                data = b'<!DOCTYPE w [<!ENTITY e "8">]>' + data.replace(b">7<", b">&e;<")
            new.writestr(name, data)
    with pytest.raises(UserError, match="b.xlsx is not a whole"):
        read_value(Path("b.xlsx"))


@pytest.mark.parametrize("name", ["f.json.gz", "f.parquet", "f.xlsx", "f.yaml"])
def test_the_limit_holds_for_what_is_unpacked(name):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    write({"f.json.gz": gzip.compress(b" " * (2 << 20)), "f.yaml": "a0: &a0 x\n" + aliases})
    pandas.DataFrame({"a": ["x" * 10_000] * 300}).to_parquet("f.parquet")
    with zipfile.ZipFile("f.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (11 << 20))
    with pytest.raises(UserError, match="limit of 10? MB"):
        read_value(Path(name), options=Options(limit_mb=1))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("f.json.gz", gzip.compress(b"[1]")[:-4], "not a whole gzip"),
        ("f.parquet", b"PAR1", "not a whole Parquet"),
        ("f.yaml", b"[" * 1000, "limit of 64 levels"),
        ("f.yaml", b"a: 1\na: 2", "line 2: duplicate key"),
        ("f.yaml", b"a: &a [*a]", "no finished anchor"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_named(name, data, message):
    write({name: data})
    with pytest.raises(UserError, match=message):
        read_value(Path(name))


words = st.sampled_from(
    ["y", "N", "no", "on", "~", "null", "=", "<<", "1:30", "2024-01-01", ".inf"]
)
strings = words | st.text("01_.eEoxb+-:", max_size=5)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab \n:#é", max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(st.lists(values, max_size=3))
def test_what_pyyaml_writes_is_read_back(value):
    assert yaml_text.loads(yaml.safe_dump(value), "f", 1) == value


@given(strings)
def test_emitted_yaml_is_retyped_by_neither_version(text):
    emitted = render_format([{"answer": text}, {text: 1}], "yaml")
    for version in ("1.1", "1.2"):
        loaded = YAML(typ="safe", pure=True).load(io.StringIO(f"%YAML {version}\n---\n{emitted}"))
        assert loaded == [{"answer": text}, {text: 1}]


def test_json_inside_a_string_gets_a_note_and_can_be_selected(capsys, tokenizer):
    tokenizer("r50k_base")
    write({"result.json": {"content": [{"text": json.dumps(ROWS)}]}, "rows.json": ROWS})

    def compared(*words):
        assert main(["formats", *words, "-t", "r50k_base", "--json"]) == 0
        return capsys.readouterr()

    inside = compared("result.json", "--select", "/content/0/text")
    assert inside.out == compared("rows.json").out and "string that holds JSON" in inside.err
    assert "--select /content/0/text ranks the data inside" in compared("result.json").err
