"""Real Snakemake runs on the small project."""

import base64
import gzip
import os
import re
import shutil
import signal
import subprocess
import time

import pytest
import yaml

from support import project
from support.project import BARE, CLONE, configure, digest, jobs_run, published, run, runs_in
from support.server import serving
from token_almanac import open_run
from token_almanac.core.study_names import ON_REQUEST, STUDIES
from token_almanac.runs.verify import problems
from token_almanac.tokenization import rank_file

SMALL = yaml.safe_load((CLONE / "tests/data/small.yaml").read_text())


def files_of(run_folder):
    return [*run_folder.glob("[!.]*.*"), *run_folder.glob("tables/*")]


def snapshot(folder):
    return {path: (hash(path.read_bytes()), path.stat().st_mtime_ns) for path in files_of(folder)}


def test_the_counts_are_tiktokens(finished_project, tokenizer):
    made = open_run("latest", finished_project / "reports")
    row = made.table("content").query("name == 'notes' and tokenizer == 'cl100k_base'").iloc[0]
    texts = [path.read_text() for path in finished_project.glob("notes/*")]
    assert (row.tokens, row["items"], row.lines) == (
        sum(map(tokenizer("cl100k_base").count, texts)),
        2,
        5,
    )
    hindi = made.table("languages").query("language == 'hi' and tokenizer == 'r50k_base'").iloc[0]
    assert hindi.units == 11 and hindi.premium_low < hindi.premium < hindi.premium_high


def test_every_job_has_a_log_and_a_benchmark(finished_project):
    logs, timings = (finished_project / "results" / kind for kind in ("logs", "benchmarks"))
    jobs = {path.relative_to(logs).with_suffix("") for path in logs.rglob("*.log")}
    assert jobs == {path.relative_to(timings).with_suffix("") for path in timings.rglob("*.tsv")}
    assert "results/tables/formats.csv: 96 rows" in (logs / "formats.log").read_text()
    assert "documents.notes: 2 lines counted" in (logs / "count/r50k_base/added.log").read_text()


def test_a_study_or_a_table_is_a_target(tmp_path):
    folder = project.lay_out(tmp_path, tokenizers={"r50k_base": True}, models={}, **project.BARE)
    done = run(folder, "formats")  # straight after --configfile, which takes several files
    assert done.returncode == 0, done.stderr
    assert {path.stem for path in folder.glob("results/tables/*.csv")} == {
        *("formats", "renderings", "format_costs", "format_crossovers", "format_languages")
    }
    assert not (folder / "reports").exists() and not (folder / "results/trained").exists()
    assert jobs_run(run(folder, "results/tables/content.csv")) == {
        *("prepare/generated", "count/r50k_base/others", "content")
    }
    configure(folder, studies=["content"])
    assert "leaves out formats" in run(folder, "formats").stderr.splitlines()[-1]


def test_a_dry_run_downloads_nothing(tmp_path, empty_cache):
    with serving(lambda request: request.reply(b"[1]")) as server:
        folder = project.lay_out(tmp_path / "p", records={"r": {"url": f"{server.url}/r.json"}})
        graph = run(folder, "--rulegraph")
        assert run(folder, "-n").returncode == 0 and not server.seen
    assert not empty_cache.exists() and not (folder / "almanac.lock").exists()
    rules = {*re.findall(r'label = "(\w+)"', graph.stdout)}
    assert {"fetch", "prepare_corpus", "train", "count", *STUDIES, "publish"} - rules == {
        *ON_REQUEST
    }


def test_an_entry_is_pinned_once_and_follows_the_lock(tmp_path, empty_cache):
    body = [b'[{"a": 1}]']
    (tmp_path / "bytes.tiktoken").write_text(rank_file.dump([bytes([n]) for n in range(256)]))
    with serving(lambda request: request.reply(body[0])) as server:
        settings = {"defaults": False, "studies": ["formats"]}
        settings["tokenizers"] = {"b": {"path": "bytes.tiktoken", "pattern": "cl100k_base"}}
        settings["records"] = {"r": {"url": f"{server.url}/r.json"}}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
        assert run(tmp_path, "formats").returncode == 0
        body[0] = b'[{"a": 12345}]'
        assert jobs_run(run(tmp_path, "formats")) == set()
        project.call([project.ALMANAC, "update"], tmp_path)
        assert run(tmp_path, "formats").returncode == 0
    assert "r,1,json_compact,b,13,13," in (tmp_path / "results/tables/formats.csv").read_text()


def test_the_stages_are_printed_in_order_and_ctrl_c_is_one_line(tmp_path):
    folder = project.lay_out(
        tmp_path, studies=["content"], tokenizers={"r50k_base": True}, models={}
    )
    words = project.command("--workflow-profile", "none", "--rerun-incomplete", "--quiet", "rules")
    with subprocess.Popen(
        words,
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    ) as process:
        while (line := process.stderr.readline()) and "Counting" not in line:
            pass
        time.sleep(0.15)  # while the job is starting
        os.killpg(process.pid, signal.SIGINT)
        printed = process.stderr.read().splitlines()
    assert process.returncode
    assert printed == ["almanac: interrupted. Run it again to go on from here."]
    done = project.call(words, folder)
    stages = [line for line in done.stderr.splitlines() if not line.startswith("note: ")]
    if "Preparing the texts" in stages[:2]:  # a text may have been under way too
        stages.remove("Preparing the texts")
    assert stages == ["Counting tokens", "Making the tables", "Publishing the run"]
    assert published(done, folder).is_dir()


def test_the_same_digest_elsewhere_with_any_cores_locale_seed_or_shards(finished_project, tmp_path):
    sharded = {
        s: {n: e | {"shards": 3} for n, e in SMALL[s].items()} for s in ("corpora", "documents")
    }
    folder = project.lay_out(tmp_path / "another földer", **sharded)
    env = {"LC_ALL": "C", "TZ": "Pacific/Kiritimati", "PYTHONHASHSEED": "7"}
    done = run(folder, cores=1, env=env)
    assert "count/r50k_base/corpora.tickets@2" in jobs_run(done)
    assert digest(done, folder) == open_run("latest", finished_project / "reports").digest


def test_no_option_harms_a_run_and_a_deleted_one_comes_back(small):
    (folder,) = runs_in(small)
    before = snapshot(folder)
    for option in ("--forceall", "--delete-all-output"):
        assert run(small, option).returncode == 0
        assert (runs_in(small), snapshot(folder)) == ([folder], before)
    shutil.rmtree(folder)
    assert published(run(small), small).name[11:] == folder.name[11:]


def test_a_new_citation_rewrites_only_the_citation(small):
    (folder,) = runs_in(small)
    before = snapshot(folder)
    configure(small, citation={"author": "R&D {Lab}", "base_url": "https://example.org/r"})
    assert jobs_run(run(small)) == set() and problems(folder) == []
    changed = {path.name for path, state in snapshot(folder).items() if before[path] != state}
    assert changed == {"CITATION.cff", "citation.bib", "index.html"}


def test_a_corrected_credit_is_kept_beside_the_run(small):
    (folder,) = runs_in(small)
    before = snapshot(folder)
    configure(small, corpora={"tickets": SMALL["corpora"]["tickets"] | {"credit": "The help desk"}})
    for parent in (small / "reports", folder):
        left_by_a_kill = parent / f".staging-{'0' * 32}"
        left_by_a_kill.mkdir()
        (left_by_a_kill / "made-by-almanac").touch()
    done = run(small)
    assert jobs_run(done) == set() and "corrections.yaml corrects it" in done.stderr
    assert published(done, small) == folder and not list(small.rglob(".staging-*"))
    changed = {path.name for path, state in snapshot(folder).items() if before.get(path) != state}
    assert changed == {"corrections.yaml", "index.html"} and problems(folder) == []
    assert "The help desk" in (folder / "index.html").read_text()
    assert published(run(small, config=str(folder / "config.yaml")), small) == folder
    assert "The help desk" in (folder / "corrections.yaml").read_text()


def test_private_text_and_paths_stay_out_of_a_run(tmp_path):
    secret, outside = "Quixotry", tmp_path / "outside"
    outside.mkdir()
    rows = "".join(
        f"{secret}{n},{lang},{secret} {secret} {n}\n" for n in (1, 2) for lang in ("en", "de")
    )
    (outside / "c.csv").write_text("unit,language,text\n" + rows)
    (outside / "r.json").write_text(f'[{{"{secret}": ["{secret}", null]}}]')
    (outside / f"{secret}.txt").write_text(f"{secret} " * 50)
    folder = project.lay_out(
        tmp_path / "project",
        corpora={"c": {"path": str(outside / "c.csv"), "reference": "en", "per_unit": True}},
        records={"r": {"path": "../outside/r.json"}},
        documents={"d": {"path": str(outside / "*.txt")}},
        translations={"t": {"corpus": "c", "languages": ["de"]}},
        mixes={"m": {"train": [{"documents": "d"}]}},
        evaluations={"e": {"corpus": "c"}},
    )
    made = open_run(published(run(folder), folder))
    text = "".join(path.read_text() for path in files_of(made.folder))
    carried = re.findall(r">(H4sI[^<]+)<", text)  # gzip, in base64
    assert len(carried) > 20
    for packed in carried:
        text += gzip.decompress(base64.b64decode(packed)).decode()
    assert secret[1:] not in text and str(tmp_path) not in text and "outside/" not in text
    assert {row["unit"] for row in made.rows("units")} == {"1", "2"}
    assert made.rows("merges") == []
    assert {(row["units"], row["premium_low"]) for row in made.rows("languages")} == {(2, None)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"studies": ["languages"], "corpora": {}} | BARE, "nothing to measure"),
        ({"corpra": {}}, "Did you mean 'corpora'"),
        ({"tokenizers": {"x": {"tiktoken": "o200k"}}, "models": {}}, "Did you mean 'o200k_base'"),
        ({"records": {"x": {"path": "absent.json"}}}, "absent.json: no such file"),
        ({"records": {"x": {"path": "orders.json", "sha256": "a" * 64}}}, "not the pinned"),
        ({"records": {"x": {"path": "orders.json", "select": "/x"}}}, "has nothing at 'x'"),
    ],
)
def test_bad_input_ends_in_one_line_and_publishes_nothing(tmp_path, changes, message):
    done = run(project.lay_out(tmp_path, **changes))
    assert done.returncode == 2 and message in done.stderr.splitlines()[-1], done.stderr
    assert "Traceback" not in done.stderr and runs_in(tmp_path) == []
    assert not list(tmp_path.rglob(".staging*"))
