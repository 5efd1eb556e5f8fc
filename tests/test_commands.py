import json
import sys
import unicodedata

import pytest

from support import project
from token_almanac.training import bpe

TABLE = "id,name\n1,Ann\n2,Bo\n"


def counts(done):
    return [row["tokens"] for row in json.loads(done.out)]


def test_count_files_folders_and_standard_input(almanac, here):
    (here / "d/.git").mkdir(parents=True)
    (here / "d/.git/x").write_text("hidden")
    (here / "d/a.txt").write_text("Привет")
    (here / "d/b.png").write_bytes(b"\x89PNG\0")
    done = almanac("count", "d", "d/a.txt", "-", "--json", "-t", "gpt-4o", stdin=b"")
    rows = [
        [row[key] for key in ("file", "tokens", "chars", "bytes")] for row in json.loads(done.out)
    ]
    assert rows == [["d/a.txt", 2, 6, 12], ["-", 0, 0, 0]]
    assert "left out 1 binary" in done.err


def test_a_file_saved_on_windows(almanac):
    words = ("count", "-", "--json", "-t", "r50k_base")
    crlf = TABLE.replace("\n", "\r\n").encode()
    for saved in (crlf, b"\xef\xbb\xbf" + TABLE.encode()):
        done = almanac(*words, stdin=saved)
        assert counts(done) == [12] and "--raw keeps them" in done.err
        assert counts(almanac(*words, "--raw", stdin=saved)) == [15]
    assert almanac("count", "-", stdin=crlf).err == ""  # on o200k_base it changes nothing


def test_decomposed_accents_get_a_note(almanac):
    done = almanac(
        "count", "-", "--json", stdin=unicodedata.normalize("NFD", "Tiếng Việt rất đẹp").encode()
    )
    assert counts(done) == [16] and "would count 5" in done.err


def test_other_encodings(almanac, refusal, here):
    (here / "f").write_bytes("café".encode("cp1252"))
    assert "f is not UTF-8: bad byte at offset 3" in refusal("count", "f")
    assert json.loads(almanac("count", "f", "--json", "--encoding", "cp1252").out)[0]["bytes"] == 5


def test_a_long_file_gives_the_whole_texts_count(almanac, here, tokenizer, udhr):
    text = "\n".join(unit for each in udhr.texts.values() for unit in each.units.values())
    (here / "f").write_bytes(text.replace("\n", "\r\n").encode())
    assert counts(almanac("count", "f", "--json")) == [len(tokenizer("o200k_base").encode(text))]


def test_the_window_guards_a_prompt(almanac, here):
    (here / "a").write_text("The quick brown fox jumps over the lazy dog.")  # 10 tokens
    (here / "b").write_text("Hello")
    fits = almanac("count", "a", "--window", 30, "--reserve", 20)
    assert fits.status == 0 and "100.0%" in fits.out
    assert almanac("count", "a", "--window", 30, "--reserve", 21).status == 1
    assert almanac("count", "a", "b", "--window", 10).status == 1
    assert almanac("count", "a", "b", "--window", 10, "--each").status == 0


def test_lost_text_is_flagged(almanac):
    assert "invalid" in almanac("count", "-", "-t", "mbert", stdin="ሰላም ለዓለም".encode()).out


def test_show(almanac):
    out = almanac("show", "今\x1b", "-t", "r50k_base", "--color", "always").out
    assert '"今"' in out and "20015 232" in out and "\\x1b" in out
    assert "\x1b[30;48;5;153m今" in out and "\ufffd" not in out


def test_quick_commands_import_nothing_heavy(here):
    code = (
        "import sys; from token_almanac.cli.main import main\n"
        "for w in (['count', sys.argv[1]], ['show', 'x'], ['tokenizers']): assert not main(w)\n"
        "assert not {'pandas', 'snakemake', 'datasets', 'pyarrow', 'gigatoken'} & set(sys.modules)"
    )
    done = project.call([sys.executable, "-c", code, __file__], here)
    assert done.returncode == 0 and "claude_legacy" in done.stdout, done.stderr


def test_formats(almanac, here):
    rows = [{"id": f"123e4567-e89b-42d3-a456-42661417400{n}", "n": n} for n in range(9)]
    (here / "f.json").write_text(json.dumps(rows, indent=2))
    out = almanac("formats", "f.json").out
    assert "Cheapest exact: " in out and "Cheapest untyped: " in out and "9 distinct UUIDs" in out
    listed = json.loads(almanac("formats", "f.json", "--json").out)
    assert len(listed) == 12 and [r["tokens"] for r in listed] == sorted(
        r["tokens"] for r in listed
    )
    assert (
        almanac("formats", "-", "--emit", "csv", stdin=TABLE.replace(",", ";").encode()).out
        == TABLE
    )


def test_formats_unwraps_only_when_asked(almanac):
    words, data = ("formats", "-", "--emit", "json_compact"), b'{"data": [{"b": 1.50, "a": 1}]}'
    assert almanac(*words, stdin=data).out == '{"data":[{"b":1.50,"a":1}]}\n'
    assert (
        "/data as compact JSON is" in almanac("formats", "-", "--select", "/data", stdin=data).out
    )
    assert almanac(*words, "--select", "/data", stdin=data).out == '[{"b":1.50,"a":1}]\n'


def test_train_traces_and_its_file_just_works(almanac):
    done = almanac(
        "train", "-", "--merges", 99, "--out", "x.tiktoken", "--trace", stdin=b"low lower"
    )
    assert '"l" + "o" -> "lo"  seen 2' in done.out and "ran out after 5" in done.err
    assert counts(almanac("count", "-", "-t", "x.tiktoken", "--json", stdin=b"low lower")) == [2]


def test_an_interrupted_training_leaves_nothing(almanac, here, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(bpe.Model, "add", interrupt)
    assert almanac("train", "-", "--merges", 5, "--out", "x.tiktoken", stdin=b"abab").status == 130
    assert list(here.iterdir()) == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("cuont", "Did you mean 'count'"),
        ("count", "name the files"),
        ("count absent", "absent: No such file"),
        ("count text -t o200k", "Did you mean 'o200k_base'"),
        ("count text -t claude-opus-99", "no tokenizer, model, file or folder"),
        ("count text --window 5 --reserve 5", "larger than the reserve"),
        ("count text --encoding hex", "not a text encoding"),
        ("count text --pattern r50k_base", "is for a rank file"),
        ("count --request text", "line 1, column 1"),
        ("formats text --emit yml", "invalid choice"),
        ("train empty --merges 5 --out x", "empty"),
        ("train text --merges -1 --out x", "0 or more"),
        ("train text --merges 5 --out text/x", "can't write"),
        ("train text --merges 5 --out text", "one of the inputs"),
        ("train text --merges 5 --out x --units characters", "holds bytes"),
        ("train text --merges 5 --out x --split [a-z]+", "skips some of the text"),
        ("verify latest", "no run 'latest'"),
        ("run --configfile absent.yaml", "absent.yaml: No such file"),
    ],
)
def test_a_mistake_gets_one_line(refusal, here, words, message):
    (here / "text").write_text("some text")
    (here / "empty").touch()
    assert message in refusal(*words.split())
    assert sorted(path.name for path in here.iterdir()) == ["empty", "text"]


def test_an_interrupt_while_snakemake_loads_is_one_line(almanac, monkeypatch):
    class Interrupted:
        def __getattr__(self, name):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("sys.argv", [])
        patch.setitem(sys.modules, "snakemake.cli", Interrupted())
        done = almanac("run")
    assert (done.status, done.err) == (130, "almanac: interrupted\n")
