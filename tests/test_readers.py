"""Decoding bytes, and parsing CSV, TSV and JSON as people save them."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from token_almanac import UserError
from token_almanac.core.decoding import BLOCK, raw_blocks, read_stream
from token_almanac.core.parsers import data_file, delimited
from token_almanac.formats.base import compact

CLEAN = [{"id": 1, "name": "Ann, Jr", "zip": "01234"}, {"id": 2, "name": "Bo", "zip": "99501"}]


def parse(data, name="f.csv", **keywords):
    return data_file.parse(data.encode(), name, data_file.Options(limit_mb=1, **keywords)).value


@pytest.mark.parametrize(
    "text",
    [
        'id,name,zip\n1,"Ann, Jr",01234\n2,Bo,99501',
        '\ufeffid,name,zip\r\n1,"Ann, Jr",01234\r\n2,Bo,99501\r\n',
        "id;name;zip\n1;Ann, Jr;01234\n2;Bo;99501\n",
        "id\tname\tzip\n1\tAnn, Jr\t01234\n2\tBo\t99501\n",
        'id, name, zip\n1, "Ann, Jr", 01234\n2, Bo, 99501\n',
        "sep=;\nid;name;zip\n1;Ann, Jr;01234\n2;Bo;99501\n",
        '\nid,name,zip\n\n1,"Ann, Jr",01234\n,,\n2,Bo,99501\n\n',
        'Staff list\n\nid,name,zip\n1,"Ann, Jr",01234\n2,Bo,99501\n',
        'Staff list,,,\n,,,\nid,name,zip,\n1,"Ann, Jr",01234,\n2,Bo,99501,\n',
        'Staff list, March 2024\nid,name,zip\n1,"Ann, Jr",01234\n2,Bo,99501\n',
        '# exported, by, tool\nid,name,zip\n1,"Ann, Jr",01234\n2,Bo,99501\n',
        'id, name, zip\n1,"Ann, Jr", 01234\n2, Bo,99501\n',
        "Staff, by id\nid;name;zip\n1;Ann, Jr;01234\n2;Bo;99501\n",
    ],
)
def test_a_table_as_people_save_it(text):
    assert parse(text) == parse(text, "F.CSV") == CLEAN


def test_a_title_with_a_comma_over_two_columns():
    table, rows = "name,city\nAnna,Boston\n", [{"name": "Anna", "city": "Boston"}]
    assert parse("# exported, by tool\n" + table) == rows
    assert parse("Sales report, March 2024\n" + table, header=2) == rows


def test_a_space_after_separators():
    rows = parse('id, body\n1, Yes\n2,"No, thanks"\n')
    assert [row["body"] for row in rows] == ["Yes", "No, thanks"]


def test_quotation_marks_in_tsv():
    def cells(text, **keywords):
        return [row["text"] for row in parse("id\ttext\n" + text, "f.tsv", **keywords)]

    open_quote = '1\t"Go now, she said.\n2\tThe gate is shut.\n3\tWe wait."\n4\tFine.\n'
    with pytest.raises(UserError, match="`quotes: false`"):
        cells(open_quote)
    typed = ['"Go now, she said.', "The gate is shut.", 'We wait."', "Fine."]
    assert cells(open_quote, quotes=False) == typed
    assert cells('1\t"Go now," she said.\n') == ['"Go now," she said.']
    assert cells('1\t""\n""\t""\n2\tb\n') == ["", "b"]
    assert cells('1\t"a ""b""\n2\tc"\n') == ['a "b"\n2\tc']
    assert cells('1\t"Two\nlines"\n2\t"She said ""go"""\n') == ["Two\nlines", 'She said "go"']


def test_csv_values_keep_their_types():
    assert parse("lang,zip,price,word\nnan,01234,1.10,null") == [
        {"lang": "nan", "zip": "01234", "price": "1.10", "word": "null"}
    ]
    rows = parse("a,b,c,d\n1,1,0E8,true\n,x,1,false\n2.5,2,2,true")
    assert compact([list(row.values()) for row in rows]) == (
        '[[1,"1","0E8","true"],["","x","1","false"],[2.5,"2","2","true"]]'
    )


def test_json_comes_through_digit_for_digit():
    text = '{"z":1.10,"a":[1e5,-0,12345678901234567890123,0.1000000000000000055],"d":"2024-01-01"}'
    assert compact(parse(text, "f.json")) == text


def test_json_lines_end_only_at_a_line_feed():
    assert parse('{"a":"x\u2028y"}\n\n{"a":2}\n', "f.jsonl") == [{"a": "x\u2028y"}, {"a": 2}]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("f.json", '{"a": 1,\n "b": }', "line 2, column 7"),
        ("f.jsonl", '{"a": 1}\n{"b": }', "line 2, column 7"),
        ("f.json", '{"a":1}\n{"a":2}', ".jsonl"),
        ("f.json", '{"a": 1, "a": 2}', "duplicate key 'a'"),
        ("f.json", "[NaN]", "NaN is not JSON"),
        ("f.json", "[" * 66 + "]" * 66, "limit of 64 levels"),
        ("f.json", "[" * 100_000, "limit of 64 levels"),
        ("f.json", '"\\ud800"', "surrogate"),
        ("f.json", "1" * 5000, "limit of 1000 digits"),
        ("f.json", " \n", "is empty"),
        ("f.csv", "x" * (2 * BLOCK), "limit of 1 MB"),
        ("f.csv", "a,b\n1,2\n3,4,5\n6,7", "line 3: 3 cells"),
        ("f.csv", "a,b\n1,2,3\n4,5,6", "line 2: 3 cells"),
        ("f.csv", "Exported,today,\na,b,c\n1,2,3", "title"),
        ("f.csv", 'a,b\n1,"2\n3,4', "line 2: a quoted cell"),
        ("f.csv", "a,a\n1,2", "duplicate column"),
        ("f.csv", "a,b;c\n1,2;3", "commas or by semicolons"),
        ("f.csv", "price\n1,5\n2,5", "may not be a header"),
        ("f.csv", "name\nSmith, John\nDoe, Jane", "may not be a header"),
        ("f.csv", "Sales,,Exported today\na,b,c\n1,2,3", "column 2 has no name"),
        ("f.csv", "a,b\n", "no rows"),
        ("f.xlsx", "PK", "not a whole .xlsx"),
        ("f.ods", "PK", "Save it as one"),
        (
            "f.csv",
            "Sales report, March 2024\nname,city\nAnna,Boston\n",
            "may be the header, or a title",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named(name, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        parse(text, name)


def test_a_bad_byte_is_located_across_blocks():
    data = b"a" * (BLOCK - 1) + "é".encode() + b"\xff"
    with pytest.raises(UserError, match=f"f is not UTF-8: bad byte at offset {BLOCK + 1}"):
        read_stream(io.BytesIO(data), "f", "utf-8", 5)


def test_a_line_end_across_blocks_is_one():
    assert read_stream(io.BytesIO(b"a" * (BLOCK - 1) + b"\r\nb"), "f", "utf-8", 5)[-3:] == "a\nb"


cells = st.text('ab1,;\t"\n |', max_size=5)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(rows, delimiter):
    rows = [[f"r{number}", *row] for number, row in enumerate(rows)]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows([["k", "x", "y"], *rows])
    # With tabs inside its cells, a TSV may also read as one whose quotes are text.
    doubtful = delimiter == "\t" and any("\t" in cell for row in rows for cell in row)
    sheet = delimited.parse(out.getvalue(), "f", quotes=doubtful or None)
    assert (sheet.header, [cells for _, cells in sheet.rows]) == (["k", "x", "y"], rows)


@pytest.mark.parametrize("saved", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("named", ["utf-8", "cp1252", "utf-16"])
def test_a_byte_order_mark_decides_the_encoding(saved, named):
    data = "\ufeffHé 😀\r\n".encode(saved)
    assert read_stream(io.BytesIO(data), "f", named, 1) == "Hé 😀\n"
    assert "".join(raw_blocks(io.BytesIO(data), "f", named)) == "\ufeffHé 😀\r\n"


@pytest.mark.parametrize("named", ["utf-16", "utf-16-be", "latin-1"])
def test_a_named_encoding_is_pythons(named):
    assert read_stream(io.BytesIO("é\x85".encode(named)), "f", named, 1) == "é\x85"


def test_utf_32_is_refused_rather_than_taken_for_utf_16():
    with pytest.raises(UserError, match="UTF-32 is not supported"):
        read_stream(io.BytesIO("é".encode("utf-32")), "f", "utf-32", 1)


@pytest.mark.parametrize(
    ("data", "named", "message"),
    [
        (b"\xef\xbb\xbfab\xff", "cp1252", "not UTF-8: bad byte at offset 5"),
        (b"\xff\xfea\x00b", "utf-8", "not UTF-16-LE: bad byte at offset 4"),
        (b"ab\x81", "cp1252", "not CP1252: bad byte at offset 2"),
        (b"a\x00", "utf-16", "not UTF-16: bad byte at offset 0"),
    ],
)
def test_a_decoding_error_names_the_encoding_in_use(data, named, message):
    with pytest.raises(UserError, match=message):
        read_stream(io.BytesIO(data), "f", named, 1)
