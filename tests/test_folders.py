"""Counting folders: links, odd files, what git ignores, subtotals, and a config's documents."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from token_almanac import UserError
from token_almanac.cli.folders import FileListing
from token_almanac.corpora.documents import read_documents
from token_almanac.download.selection import from_folder

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1"


def write_files(files, top=Path()):
    """Write files. A number gives a text of that many tokens, and a Path gives a symlink."""
    for name, content in files.items():
        (path := top / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_bytes(b" the" * content if isinstance(content, int) else content)


@pytest.fixture
def count(almanac, tokenizer, monkeypatch):
    from token_almanac.cli import options

    monkeypatch.setattr(options, "tokenizers", lambda args: [tokenizer("o200k_base")])
    return lambda *words: almanac("count", *words)


def listed(done):
    return {row["file"]: row["tokens"] for row in json.loads(done.out)}


def table(done):
    return [(line.split()[0], int(line.split()[2])) for line in done.out.splitlines()[1:]]


def test_a_linked_subfolder_is_counted_once(count):
    write_files({"link/a.txt": 3, "shared/b.txt": 1000, "link/shared": Path("../shared")})
    write_files({"link/twice": Path("../shared"), "link/0.txt": Path("a.txt")})
    write_files({"link/self": Path("."), "link/up": Path("..")})
    done = count("link", "--json")
    assert listed(done) == {"link/a.txt": 3, "link/shared/b.txt": 1000}
    assert all(f"link/{name}" in done.err for name in ("twice", "0.txt", "self", "up"))
    assert count("link", "shared", "--total").out == "1003\n"
    assert count("link", "--window", 100).status == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.pdf", b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"),
        ("ascii.pdf", b"%PDF-1.4\n1 0 obj\n"),
        ("b.txt", "café".encode("cp1252")),
        ("late.txt", b" a" * 600_000 + b"\xff"),
        ("wide.txt", "Hello".encode("utf-16-le")),
        ("b.docx", b"PK\3\4\0\0"),
        ("gone.txt", Path("absent")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unread_text_is_named_and_fails_a_window(count, name, content):
    write_files({"d/a.txt": 3, f"d/{name}": content, "d/z.txt": 4})
    done = count("d", "--total")
    assert (done.status, done.out) == (0, "7\n") and name in done.err
    guarded = count("d", "--window", 100)
    assert guarded.status == 1 and f"d/{name} could not be read" in guarded.err
    assert count("d", "--window", 100, "--exclude", name).status == 0


@pytest.mark.parametrize("encoding", ["utf-8", "UTF-8", "utf_8_sig", "cp1252", "utf-16-le"])
def test_pictures_and_pipes_are_skipped_in_any_encoding(count, encoding):
    write_files({"d/a.txt": " the the".encode(encoding), "d/b.png": PNG})
    write_files({"d/c.txt": " the".encode("utf-16")})
    os.mkfifo("d/pipe")
    done = count("d", "--encoding", encoding, "--window", 3, "--json")
    assert (done.status, listed(done)) == (0, {"d/a.txt": 2, "d/c.txt": 1})
    assert "d/b.png" in done.err and "d/pipe" in done.err


def test_gitignore_and_exclude(count, monkeypatch):
    write_files(
        {".git/info/exclude": b"mine\n", ".gitignore": b"\xef\xbb\xbfnode_modules/\r\n*.log\r\n"}
    )
    write_files({"node_modules/x.js": 100, "a.md": 1, "mine": 200, "src/.gitignore": b"!keep.log"})
    write_files({"src/keep.log": 2, "src/run.log": 400, "src/deep/b.md": 8})
    plain = count(".", "--total")
    assert plain.out == "711\n" and "git ignores 3 of the files" in plain.err
    ignoring = count(".", "--total", "--gitignore")
    assert ignoring.out == "11\n" and "node_modules/" in ignoring.err
    assert count("src", "--total", "--gitignore").out == "10\n"
    assert count(".", "--total", "--gitignore", "--exclude", "*.md").out == "2\n"
    for pattern in ("deep", "deep/", "src/deep", "./src/deep/", "**/b.md", Path.cwd() / "src/deep"):
        assert count("src", "--total", "--exclude", pattern).out == "402\n", pattern
    assert count("a.md", "mine", "--total", "--exclude", "*.md").out == "200\n"
    assert count("a.md", "src/deep/b.md", "--total", "--exclude", "deep/").out == "1\n"
    assert "'*.mdd' matches nothing" in count("src", "--exclude", "*.mdd").err
    monkeypatch.chdir("src")
    assert count(".", "--total", "--gitignore").out == "10\n"


PATTERNS = [
    "a",
    "/a",
    "a/",
    "*.x",
    "b/*",
    "b/**",
    "a/**/",
    "**/c.x",
    "a/**/d",
    "*",
    "*/",
    "[ab]",
    "d ",
    "#a",
]
rules = st.lists(st.tuples(st.sampled_from(["", "", "!"]), st.sampled_from(PATTERNS)), max_size=4)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@settings(max_examples=100)
@given(rules, rules)
def test_what_is_ignored_is_what_git_ignores(tmp_path_factory, outer, inner):
    top = tmp_path_factory.mktemp("repository")
    folders = ("", "a/", "b/", "a/b/", "b/a/", "b/a/a/")
    write_files(
        {folder + name: 1 for folder in folders for name in ("c.x", "d")} | {"kept": 1}, top
    )
    for name, lines in {".gitignore": [*outer, "!/kept"], "b/.gitignore": inner}.items():
        (top / name).write_text("\n".join(map("".join, lines)))
    subprocess.run(["git", "init", "-q", "--template=", top], check=True)
    words = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
    kept = subprocess.run(words, cwd=top, capture_output=True, text=True).stdout.split()
    found = FileListing([str(top)], "utf-8", gitignore=True).files
    assert set(found) == {str(top / name) for name in kept if ".git" not in name}


def test_subtotals_follow_each_folder(count):
    write_files({"d/a": 1, "d/s/b": 2, "d/s/t/c": 4, "d/s.txt": 8, "e": 16})
    inside = [("d/s/b", 2), ("d/s/t/c", 4), ("d/s/t/", 4), ("d/s/", 6)]
    assert table(count("d")) == [("d/a", 1), *inside, ("d/s.txt", 8), ("total", 15)]
    shallow = [("d/a", 1), ("d/s/", 6), ("d/s.txt", 8), ("d/", 15), ("e", 16), ("total", 31)]
    assert table(count("d/", "e", "--depth", 1)) == shallow
    assert table(count("d/s/t", "--depth", 0)) == [("total", 4)]
    assert sum(listed(count("d", "--json")).values()) == 15


def test_the_bare_total_has_a_line_for_each_tokenizer(almanac):
    done = almanac("count", "-", "--total", "-t", "r50k_base", "-t", "claude4_7", stdin=b"\n")
    assert (done.out, done.err) == ("1\n0\n", "note: claude4_7: estimate\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pictures", "holds no text files"),
        ("latin", "latin/a is not UTF-8"),
        ("latin/a .", "latin/a is not UTF-8"),
        (". --exclude *", "holds no text files"),
        (". --exclude !", "is not a valid pattern"),
        (". --encoding utf-9", "not a text encoding"),
        (". --total --json", "Keep one"),
        (". --depth -1", "0 or more"),
    ],
)
def test_a_mistake_gets_a_one_line_error(refusal, words, message):
    write_files({"pictures/a.png": PNG, "latin/a": b"caf\xe9", "text": 1})
    assert message in refusal("count", *words.split())


def test_documents_leave_out_and_name_each_unreadable_file(here, capsys):
    write_files({"a.txt": b"\xef\xbb\xbfone\r\n", "b.png": PNG, "c.txt": b"caf\xe9", "e": b""})
    write_files({"d.txt": Path("a.txt")})
    files = from_folder(here, ["**"], [])
    found = read_documents("documents.x", files, "utf-8")
    assert {each.name: "".join(each.blocks()) for each in found.texts} == {
        "a.txt": "one\n",
        "e": "",
    }
    assert [each.name for each in found.skipped] == ["b.png", "c.txt", "d.txt"]
    assert capsys.readouterr().err.count("documents.x leaves a file out") == 3
    with pytest.raises(UserError, match="no text to count: b.png is a binary file"):
        read_documents("documents.x", {"b.png": files["b.png"]}, "utf-8")
