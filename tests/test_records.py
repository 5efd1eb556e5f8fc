"""What a `records` entry gives: several files, every item of a list, lines and whole files."""

import json
from pathlib import Path

import pytest

from support.corpora import write
from token_almanac import UserError
from token_almanac.config.load import load
from token_almanac.config.texts import RecordsEntry
from token_almanac.corpora.documents import read_records


@pytest.fixture
def read(here):
    def records(files, **settings):
        write(files)
        entry = RecordsEntry(path="*", **settings)
        return read_records("records.mine", entry, {name: Path(name) for name in files})

    return records


def test_several_files_are_joined(read):
    files = {"a.json": '[{"n": 1}, {"n": 2}]', "b.json": '{"n": 3}', "c.csv": "n\n4\n"}
    assert read(files) == [{"n": 1}, {"n": 2}, {"n": 3}, {"n": 4}]


def test_a_star_is_every_item_of_a_list_and_a_key_of_an_object(read):
    calls = json.dumps({"calls": [{"reply": {"n": 1}}, {"reply": '{"n": 2}'}], "*": [7]})
    assert read({"a.json": calls}, select="/calls/*/reply") == [{"n": 1}, {"n": 2}]
    assert read({"a.json": calls}, select="/*") == [7]
    with pytest.raises(UserError, match=r"a\.json has nothing at 'replies' of /calls/\*/replies"):
        read({"a.json": calls}, select="/calls/*/replies")


@pytest.mark.parametrize("saved", [b"One.\n\n Two.\n", b"\xef\xbb\xbfOne.\r\n \r\n Two.\r\n"])
def test_each_line_that_is_not_blank_is_a_record(read, saved):
    assert read({"a.txt": saved}, format="lines") == [
        {"id": 1, "text": "One."},
        {"id": 2, "text": " Two."},
    ]


def test_each_file_of_text_is_a_record_and_the_rest_is_named(read, capsys):
    files = {"a.py": b"x = 1\r\n", "b.png": b"\x89PNG\r\n\x1a\n\0\0"}
    assert read(files, format="files", select="/x") == [{"path": "a.py", "content": "x = 1\n"}]
    notes = capsys.readouterr().err
    assert "b.png is a binary file" in notes and "ignored `select`" in notes


@pytest.mark.parametrize(
    ("name", "size"), [("api_replies", 71), ("paragraphs", 93), ("source_files", 8)]
)
def test_the_default_records_of_replies_prose_and_code(default_files, name, size):
    records = read_records(name, load().records[name], default_files(f"records.{name}"))
    assert len(records) == size
