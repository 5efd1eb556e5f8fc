"""Only what the inputs give is published, and a run harms no file of the user's."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from support import project, sequences
from support.project import published, run, runs_in
from support.server import serving
from token_almanac import open_run
from token_almanac.core.errors import UserError
from token_almanac.pipeline import scratch, text_set
from token_almanac.pipeline.job import Job
from token_almanac.runs.diff import changed_inputs

LONGER = "Hallo du schoene neue Welt"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = sequences.lay_out(tmp_path_factory.mktemp("finished"))
    published(run(folder), folder)
    return folder


@pytest.fixture
def tiny(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "tiny")


def refused_then_published(folder, cause, *options):
    """Run twice. Return the German text's tokens on each tokenizer, from the second run."""
    before, done = runs_in(folder), run(folder, *options)
    assert done.returncode == 2 and cause in done.stderr.splitlines()[-1], done.stderr[-2000:]
    assert runs_in(folder) == before and "Traceback" not in done.stderr
    rows = open_run(published(run(folder, *options), folder)).rows("languages")
    return {row["tokenizer"]: row["tokens"] for row in rows if row["language"] == "de"}


def test_a_copied_folder_with_counts_of_an_older_text(tiny, tmp_path):
    sequences.lay_out(tiny, LONGER, tokenizers="a")
    assert run(tiny, "results/counts/a/corpora.c").returncode == 0
    copy = sequences.copy_without_times(sequences.lay_out(tiny, LONGER), tmp_path / "copy")
    cause = "results/counts/b/corpora.c was made from another version of"
    assert refused_then_published(copy, cause) == {"a": len(LONGER), "b": len(LONGER)}


def test_an_edited_corpus_when_snakemake_goes_by_times_alone(tiny):
    sequences.lay_out(tiny, LONGER)
    options = ("-R", "languages", "--rerun-triggers", "mtime")
    cause = "corpora.c-set was made from other inputs, settings or code"
    assert refused_then_published(tiny, cause, *options) == {"a": len(LONGER), "b": len(LONGER)}


def test_an_edited_table_and_an_emptied_one(tiny):
    table = tiny / "results/tables/languages.csv"
    table.write_text(table.read_text().replace(",10,", ",99,"))
    (tiny / "results/tables/tokenizers.csv").write_text("")
    assert refused_then_published(tiny, ".csv has changed since it was made") == {"a": 10, "b": 10}
    assert len(runs_in(tiny)) == 1  # the tables are the first run's again


def test_a_job_that_fails_on_a_damaged_input_needs_one_rerun_even_with_more_damage(tiny):
    (tiny / "results/counts/a/corpora.c/corpora.c.json").write_text("{")
    (tiny / "results/receipts/results/counts/b/corpora.c.json").write_text("[]")
    (tiny / "results/tables/languages.csv").unlink()
    assert refused_then_published(tiny, "counts/a/corpora.c has changed") == {"a": 10, "b": 10}


def test_any_sequence_ends_in_a_refusal_or_in_a_clean_folders_digest(finished, tmp_path):
    # This seed takes all five steps. scripts/faults.py plays many more.
    assert sequences.play(finished, tmp_path, seed=12, rounds=1) == 1


def test_a_shard_hashes_only_its_own_lines(tmp_path):
    folder = tmp_path / "data/prepared/texts/x-set"
    folder.mkdir(parents=True)
    texts = [text_set.Text(text=text, send=False) for text in ("one", "twö", "three")]
    text_set.write(folder, "x", text_set.Text, texts)
    job = Job(tmp_path, [folder], {}, print)
    assert list(job.stream_texts("x", range(1, 2))) == ["twö"]
    (part,) = (part for part in job.hashes_read if part.path.endswith("texts.jsonl"))
    assert (folder / "texts.jsonl").read_bytes()[part.start : part.stop] == '"twö"\n'.encode()


def test_a_chat_template_is_a_hashed_input(tmp_path, default_files):
    (vocabulary,) = default_files("tokenizers.claude_legacy").values()
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/tokenizer.json").write_bytes(vocabulary.read_bytes())
    request = {"model": "mine", "messages": [{"role": "user", "content": "Hello"}]}
    (tmp_path / "log.jsonl").write_text(json.dumps(request))
    settings = {
        "defaults": False,
        "studies": ["requests"],
        "tokenizers": {"mine": {"path": "mine"}},
        "requests": {"log": {"path": "log.jsonl"}},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
    runs = []
    for greeting in ("Hi: ", "A much longer greeting: "):
        template = "{% for m in messages %}" + greeting + "{{ m.content }}{% endfor %}"
        (tmp_path / "mine/chat_template.jinja").write_text(template)
        runs.append(open_run(published(run(tmp_path), tmp_path)))
    assert changed_inputs(*runs) == {"changed": ["tokenizers.mine.chat"]}
    done = run(tmp_path, config=str(runs[0].folder / "config.yaml"))
    assert done.returncode == 2 and "chat template" in done.stderr.splitlines()[-1]


def test_a_local_tokenizers_remote_template_is_pinned_before_its_job(tmp_path, empty_cache):
    sequences.lay_out(tmp_path)
    with serving(lambda request: request.reply(b"{{ messages[0].content }}")) as server:
        entry = {"path": "bytes.tiktoken", "pattern": "cl100k_base"}
        entry["chat"] = {"url": f"{server.url}/chat_template.jinja"}
        settings = {"defaults": False, "studies": ["requests"], "tokenizers": {"a": entry}}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
        assert run(tmp_path, "fetch").returncode == 0
    assert "tokenizers.a.chat" in yaml.safe_load((tmp_path / "almanac.lock").read_text())


def test_a_run_goes_past_an_unreadable_run_a_closed_pipe_and_an_unwritable_home(tiny):
    (old,) = runs_in(tiny)
    (old / "manifest.json").write_text("[")
    notes = tiny / "reports/.staging-notes/todo.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    sequences.lay_out(tiny, LONGER)
    env = os.environ | {"HOME": os.devnull, "XDG_CACHE_HOME": "", "ALMANAC_CACHE": "cache"}
    words = project.command("--quiet", "rules")
    with subprocess.Popen(
        words, cwd=tiny, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert any(b"Counting" in line for line in process.stdout)
        process.stdout.close()  # as `grep -m1` does
        try:
            assert process.wait(timeout=300) == 0
        finally:
            process.kill()
    (new,) = {*runs_in(tiny)} - {old}
    assert new.name in (tiny / "reports/index.html").read_text() and notes.read_text() == "mine"


def test_a_first_run_leaves_a_users_own_results_alone(tmp_path):
    mine = sequences.lay_out(tmp_path) / "results/tables/languages.csv"
    mine.parent.mkdir(parents=True)
    mine.write_text("language,tokens\n")
    for options in ((), ("--delete-all-output",)):
        done = run(tmp_path, *options)
        assert done.returncode == 2 and "languages.csv was not written by" in done.stderr
    assert mine.read_text() == "language,tokens\n" and not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("file", "is_in_a_hosts_way"),
    [
        ("results/notes.txt", False),
        ("data/prepared/train.csv", False),
        ("results/tables/formats.csv", True),
        ("results/logs/formats.log", True),
        ("results/counts/a/added/mine.txt", True),
    ],
)
def test_an_unclaimed_folder_may_hold_only_our_files(tiny, file, is_in_a_hosts_way):
    def is_refused(is_shared=False):
        try:
            tables = ["results/tables/formats.csv"]
            scratch.check(tiny, tiny / "reports", tables, is_shared=is_shared)
        except UserError as error:
            return file in str(error) or error
        return False

    for claim in tiny.rglob(scratch.CLAIM):  # as an earlier release left it
        claim.unlink()
    assert is_refused() is False
    (tiny / file).parent.mkdir(parents=True, exist_ok=True)
    (tiny / file).write_text("mine")
    assert (is_refused(), is_refused(is_shared=True)) == (True, is_in_a_hosts_way)
    scratch.claim(tiny)
    assert is_refused() is False


def test_nothing_is_written_inside_a_published_run(tiny, refusal, monkeypatch):
    (folder,) = runs_in(tiny)
    before = sorted(folder.rglob("*"))
    done = run(tiny, "--config", f"reports={folder}/tables")
    assert done.returncode == 2 and "part of the published run" in done.stderr
    monkeypatch.chdir(folder / "tables")
    for command in ("run", "fetch"):
        assert "part of the published run" in refusal(command)
    assert sorted(folder.rglob("*")) == before
