"""Real Snakemake runs on the small project."""

import base64
import gzip
import re
import shutil
import sys

import pytest
import yaml

from support import project
from support.project import BARE, CLONE, configure, digest, jobs_run, published, run, runs_in
from token_almanac import open_run
from token_almanac.pipeline import code
from token_almanac.runs.verify import problems

SMALL = yaml.safe_load((CLONE / "tests/data/small.yaml").read_text())
TABULATE = "tables/counts"


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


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


def test_a_second_run_measures_and_rewrites_nothing(small):
    (folder,) = runs_in(small)
    before, done = snapshot(folder), run(small)
    assert (published(done, small), jobs_run(done), snapshot(folder)) == (folder, set(), before)


def test_the_same_digest_elsewhere_with_any_cores_locale_seed_or_shards(finished_project, tmp_path):
    sharded = {
        s: {n: e | {"shards": 3} for n, e in SMALL[s].items()} for s in ("corpora", "documents")
    }
    folder = project.lay_out(tmp_path / "another földer", **sharded)
    env = {"LC_ALL": "C", "TZ": "Pacific/Kiritimati", "PYTHONHASHSEED": "7"}
    done = run(folder, cores=1, env=env)
    assert "counts/r50k_base.corpora.tickets.2" in jobs_run(done)
    assert digest(done, folder) == open_run("latest", finished_project / "reports").digest


def test_a_runs_config_reproduces_it(small):
    (folder,) = runs_in(small)
    assert published(run(small, config=str(folder / "config.yaml")), small) == folder


@pytest.mark.parametrize("entry", [{"path": "mine.tiktoken"}, {"tiktoken": "p50k_edit"}])
def test_a_new_tokenizer_runs_its_own_jobs_and_moves_no_other_row(small, entry):
    old = open_run("latest", small / "reports")
    trained = [project.ALMANAC, "train", "tickets.csv", "--merges", "200", "--out", "mine.tiktoken"]
    assert project.call(trained, small).returncode == 0
    configure(small, tokenizers=SMALL["tokenizers"] | {"mine": entry})
    done = run(small)
    assert {job for job in jobs_run(done) if not job.startswith("counts/mine.")} == {TABULATE}
    new = open_run(published(done, small))
    for table in old.tables:
        assert [row for row in new.rows(table) if "mine" not in row.values()] == old.rows(table)
    assert "added tokenizers.mine" in (small / "reports/index.html").read_text()


def test_an_edited_input_is_measured_again(small):
    (small / "notes/b.txt").write_text("changed")
    assert jobs_run(run(small)) == {
        "texts/documents.notes",
        "counts/r50k_base.documents.notes.0",
        "counts/cl100k_base.documents.notes.0",
        TABULATE,
    }
    out = project.call([project.ALMANAC, "diff", *runs_in(small)], small).stdout
    assert "Inputs changed: documents.notes" in out and "documents / notes / r50k_base" in out


def test_an_edited_template_measures_nothing_but_edited_measuring_code_does(small, tmp_path):
    clone = tmp_path / "clone"
    for name in ("workflow", "config", "data", "profiles"):
        shutil.copytree(CLONE / name, clone / name, ignore=shutil.ignore_patterns("prepared"))
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(CLONE / name, clone)

    def after_edit(file, old, new):
        path = clone / "workflow/token_almanac" / file
        path.write_text(path.read_text().replace(old, new))
        words = ["-m", "snakemake", "-s", clone / "Snakefile", "-c2", "--configfile", "config.yaml"]
        done = project.call([sys.executable, *words], small)
        return jobs_run(done), published(done, small)

    jobs, first = after_edit("report/templates/page.html", "What text costs", "Edited title")
    assert jobs == set() and "Edited title" in (first / "index.html").read_text()
    jobs, second = after_edit("encodings/base.py", "Measure(len(ids),", "Measure(len(ids) + 1,")
    assert "counts/r50k_base.shared" in jobs and second != first  # so the clone's code did run


def test_a_steps_digest_covers_its_imports_and_data():
    names = {path.name for path in code.files_behind("claims")}
    assert {"claims.yaml", "examples.yaml", "chain.py", "tokenizer_json.py", "toon.py"} <= names
    for path in code.PACKAGE.rglob("*.py"):  # the only form of import that the digest follows
        assert not re.search(r"^\s*(import token_almanac|from \.)", path.read_text(), re.M), path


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
        corpora={"c": {"path": str(outside / "c.csv"), "reference": "en"}},
        records={"r": {"path": str(outside / "r.json")}},
        documents={"d": {"path": str(outside / "*.txt")}},
        translations={"t": {"corpus": "c", "languages": ["de"]}},
        mixes={"m": {"train": [{"documents": "d"}]}},
        evaluations={"e": {"corpus": "c"}},
    )
    made = open_run(published(run(folder), folder))
    text = "".join(path.read_text() for path in made.folder.rglob("*.*"))
    for packed in re.findall(r'data-table="\w+">([^<]+)', text):
        text += gzip.decompress(base64.b64decode(packed)).decode()
    assert secret[1:] not in text and str(tmp_path) not in text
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
