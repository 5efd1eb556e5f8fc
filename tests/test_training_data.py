"""Training on a column of a table, and saving a new tokenizer as a folder."""

import csv
import gzip
import io
import json
import random
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
import tiktoken
from tiktoken.load import load_tiktoken_bpe

from token_almanac import UserError, load_tokenizer, train
from token_almanac.config.texts import DocumentsEntry
from token_almanac.core import decoding
from token_almanac.core.parsers import text_column
from token_almanac.corpora.documents import read_documents
from token_almanac.download.fetch import fetch
from token_almanac.tokenization.hf_engine import Engine

TEXTS = ['She said "hi", twice;\nthen left.', "नमस्ते दुनिया", "007", " 今日は\t晴れ\u2028です "]


def write_table(name, texts):
    rows = [{"id": number, "body": text} for number, text in enumerate(texts)]
    path = Path(name)
    if ".parquet" in name:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=2)
    elif ".json" in name:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        with path.open("w", newline="", encoding="utf-8-sig") as file:
            writer = csv.DictWriter(file, ["id", "body"], delimiter="\t" if "tsv" in name else ",")
            writer.writeheader()
            writer.writerows(rows)
    if name.endswith(".gz"):
        path.write_bytes(gzip.compress(path.read_bytes()))
    return path


def column_of(name, data):
    return list(text_column.read(io.BytesIO(data), name, "body"))


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl", "a.json.gz", "a.csv", "a.tsv"])
def test_any_texts_come_back_from_a_column(here, name, monkeypatch):
    monkeypatch.setattr(decoding.raw_blocks, "__defaults__", ("utf-8", "strict", 7))
    monkeypatch.setattr(decoding, "BLOCK", 7)
    for seed in range(60):
        draw = random.Random(seed)
        texts = ["".join(draw.choices('a中 ,;"\t\n\u2028', k=draw.randint(1, 9))) for _ in range(5)]
        assert column_of(name, write_table(name, texts).read_bytes()) == texts, seed


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.csv", "Notes, March\n\nid;Body ;;\n1;a, b;;\n;;;\n\n2;c;;", ["a, b", "c"]),
        ("a.csv", 'sep=|\nid|body\n1|"a\r\nb"\n', ["a\nb"]),
        ("a.csv", 'id, body\n1, "a, b"\n', ["a, b"]),
        ("a.csv", 'body\n"a, b"\nc\n', ["a, b", "c"]),
        ("a.tsv", 'id\tbody\n1\t"Hi," she said\n2\t"open\n', ['"Hi," she said', '"open']),
        ("a.jsonl", '{"x": NaN}\n{"body": null}\n\n{"body": "a\\r\\nb"}', ["a\nb"]),
    ],
)
def test_tables_as_people_save_them(name, data, expected):
    assert column_of(name, data.encode()) == expected


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "id,bodies\n1,a\n", "no column 'body'. Did you mean 'bodies'"),
        ("a.csv", "part,words\nbody,a\nhead,b\n", "no column 'body'"),
        ("a.csv", "id,body\n1,a, b\n", "line 2: 3 cells"),
        ("a.csv", 'id,body\n1,a\n2,"b\n', "line 3: a quoted cell is not closed"),
        ("a.csv", "body,body\na,b\n", "two columns"),
        ("a.jsonl", '{"id": 1, "x": "a"}\n', "no column 'body'. Known: id, x"),
        ("a.jsonl", '{"body": "a"}\n{"body": ["b"]}\n', "line 2: .* holds list, not text"),
        ("a.jsonl", '{"body": "a"}\n{"bo', "line 2: this is not one whole JSON object"),
        ("a.jsonl", '{"body": "\\ud800"}', "surrogate"),
        ("a.jsonl.gz", "{}", "not a whole gzip file"),
        ("a.parquet", "PAR1", "not a whole Parquet file"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(name, data, message):
    with pytest.raises(UserError, match=message):
        column_of(name, data.encode())


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl.gz", "a.csv"])
def test_train_reads_a_column_also_for_eval(almanac, here, name, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    (here / "data").mkdir()
    (here / "data/README.md").write_text("zzzz zzzz zzzz")
    write_table(f"data/{name}", [*TEXTS, ""])
    write_table(name, ["नमस्ते twice"])
    done = almanac(*f"train data --text body --merges 30 --out x.tiktoken --eval {name}".split())
    model = train(TEXTS, 30)
    assert list(load_tiktoken_bpe("x.tiktoken")) == model.vocabulary
    reached = len(model.encode("नमस्ते twice"))
    assert f"2 tokens (the pre-tokenizer limit), and {reached} were reached" in done.out
    assert f"and {sum(len(model.encode(text)) for text in TEXTS)} were reached" in done.err
    assert "README.md" in done.err and "left out 1 of 5 rows" in done.err


def test_tables_without_a_column(almanac, refusal, here, capsys):
    (here / "data").mkdir()
    parquet, lines = write_table("data/a.parquet", TEXTS), write_table("a.jsonl", TEXTS)
    for path in (parquet, "data"):
        line = refusal("train", path, "--merges", 5, "--trace")
        assert "--text COLUMN. Its columns: id, body." in line
    assert "use --text COLUMN" in almanac("train", lines, "--merges", 5, "--trace").err
    with pytest.raises(UserError, match=r"`text: COLUMN`\. Its columns: id, body"):
        read_documents("x", {"a.parquet": parquet}, "utf-8")
    (document,) = read_documents("x", {"a.jsonl": lines}, "utf-8").texts
    assert ["".join(blocks) for blocks in document.texts()] == [lines.read_text()]
    assert "use `text: COLUMN`" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["train.parquet", "train.jsonl"])
def test_documents_stream_a_column_of_a_hub_data_set(here, empty_cache, name, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (here / "set").mkdir()
    write_table(f"set/{name}", TEXTS)
    files = fetch("documents.x", DocumentsEntry(hub="set", text="body", rows=3)).files
    (document,) = read_documents("x", files, "utf-8", "body").texts
    assert ["".join(blocks) for blocks in document.texts()] == TEXTS[:3]
    with pytest.raises(UserError, match="Did you mean 'body'"):
        fetch("documents.x", DocumentsEntry(hub="set", text="bod"))


def test_a_new_folder_gives_the_same_ids_in_every_library(almanac, here, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    write_table("a.jsonl", TEXTS)
    command = "train a.jsonl --text body --out-dir toy --special eos=<|end|> --special pad=<|end|>"
    for merges in (50, 40):  # the second replaces the first
        assert almanac(*command.split(), "--special", "extra=<é>", "--merges", merges).status == 0
    text = "".join(TEXTS) + " getUserByID 12345 ሰላም"
    expected = train(TEXTS, 40).encode(text)
    pattern = json.loads(Path("toy/toy.tiktoken.json").read_text())["pattern"]
    ranks = load_tiktoken_bpe("toy/toy.tiktoken")
    encoding = tiktoken.Encoding("toy", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    assert encoding.encode(text) == load_tokenizer("./toy").encode(text) == expected
    library = Engine(json.loads(Path("toy/tokenizer.json").read_bytes()))
    assert library.encode(text) == expected
    added = json.loads(Path("toy/tokenizer.json").read_bytes())["added_tokens"]
    assert {token["content"]: token["id"] for token in added} == {"<|end|>": 296, "<é>": 297}
    settings = json.loads(Path("toy/tokenizer_config.json").read_text())
    assert settings["eos_token"] == settings["pad_token"] == "<|end|>"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out-dir toy --special eos", "ROLE=TEXT"),
        ("--out-dir toy --special eoss=<e>", "Did you mean 'eos'"),
        ("--out-dir toy --special eos=<a> --special eos=<b>", "twice"),
        ("--out-dir toy --special pad=!", "also an ordinary token"),
        ("--out x --special eos=<e>", "Add --out-dir"),
        ("--out-dir toy --units characters", "holds bytes"),
        ("--out-dir .", "would be replaced"),
        ("--out-dir toy --text body", "Drop --text"),
    ],
)
def test_bad_flags_write_nothing(refusal, here, flags, message):
    (here / "a.txt").write_text("low lower")
    assert message in refusal("train", "a.txt", "--merges", 5, *flags.split())
    assert [path.name for path in here.iterdir()] == ["a.txt"]
