"""What was written against the first release still works.

tests/data/release/api.md is that release's own page, and the commands are those of its manual.
"""

import doctest
import json
import shlex
import shutil

import datasets
import pytest

from support.project import CLONE
from token_almanac import open_run
from token_almanac.config.load import load_files
from token_almanac.runs.reproduce import origin_of
from token_almanac.runs.tables.schema import TABLES

RUN = CLONE / "reports/2026-12-25-d9c71155be92"
COMMANDS = """
count prompts/ -t gpt-4o -t llama4
count system.txt question.txt --window 128000 --reserve 8000
count system.txt question.txt --window 128000 --each
show "Hello there"
formats response.json --select /data --emit toon
train system.txt --merges 20 --out mine.tiktoken
tokenizers
fetch corpora.udhr
update
verify latest
cite latest --format cff
cite d9c71155be92 --format text
diff latest latest --top 5
"""
JSON_KEYS = {
    "count system.txt --window 99": "file tokenizer tokens chars bytes len4_error estimate valid "
    "preserves_text window_share",
    "formats response.json": "format tokenizer tokens chars fidelity note valid preserves_text",
    "show Hello": "tokenizer tokens pieces valid preserves_text",
    "tokenizers": "name source licence models note",
}


@pytest.fixture
def files(here):
    (here / "prompts").mkdir()
    for name in ("system.txt", "question.txt", "prompts/a.txt"):
        (here / name).write_text("You are a helpful assistant. Answer in one short sentence.\n")
    (here / "response.json").write_text('{"data": [{"id": 1, "ok": true}, {"id": 2, "ok": false}]}')
    shutil.copytree(RUN, here / "reports" / RUN.name, ignore=shutil.ignore_patterns("index.html"))


def test_its_api_examples(monkeypatch):
    monkeypatch.chdir(CLONE)
    result = doctest.testfile("tests/data/release/api.md", module_relative=False, encoding="utf-8")
    assert (result.attempted, result.failed) == (22, 0)


def test_its_commands(files, almanac):
    done = {line: almanac(*shlex.split(line)) for line in COMMANDS.strip().splitlines()}
    assert {line: d.err for line, d in done.items() if d.status or not d.out} == {}
    assert done["formats response.json --select /data --emit toon"].out.startswith("[2]{id,ok}:")
    for line, keys in JSON_KEYS.items():
        assert {*keys.split()} <= json.loads(almanac(*line.split(), "--json").out)[0].keys()


def test_its_run_opens_and_its_columns_still_come_first():
    run = open_run(RUN)
    assert len(run.tables) == 25
    for name in run.tables:
        columns = tuple(run.stored_columns(name))
        assert TABLES[name].columns[: len(columns)] == columns
        assert tuple(run.table(name).columns) == TABLES[name].columns
        assert len(run.read(TABLES[name].row)) == len(run.rows(name))


def test_its_runs_config_still_loads():
    config = load_files([RUN / "config.yaml"])
    assert (len(config.studies), config.baseline_tokenizer) == (5, "o200k_base")
    measured = {row["tokenizer"] for row in open_run(RUN).rows("tokenizers")}
    # Its models had no tokenizer then, and bring their own now.
    assert config.tokenizers.keys() == measured | {"claude3", "claude4_7", "gemma4"}


def test_a_corpus_is_at_its_documented_path(finished_project, tmp_path):
    pattern = str(finished_project / "data/prepared/texts/corpora.tickets-*/texts.parquet")
    rows = datasets.load_dataset("parquet", data_files=pattern, cache_dir=tmp_path)[
        "train"
    ].to_list()
    lines = (finished_project / "tickets.csv").read_text()
    assert len(rows) == 47 and {row["language"] for row in rows} == {"en", "de", "hi", "ja"}
    assert all(row["text"] in lines and row["chars"] == len(row["text"]) for row in rows)


@pytest.mark.parametrize(
    ("folder", "commit"),
    [
        ("2026-12-25-d9c71155be92", "31ef4f3"),
        ("2026-12-26-49929a5c1019", "ad246bc"),
        ("wide/2026-12-26-7fac7a9a7b62", "ad246bc"),
    ],
)
def test_a_released_run_names_the_commit_that_it_was_released_with(folder, commit):
    assert origin_of(open_run(CLONE / "reports" / folder)) == (commit, True, False)
