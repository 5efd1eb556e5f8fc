"""Only what changed runs again, and a change is found by content."""

import os
import re
import shutil

import yaml

from support import project
from support.project import CLONE, configure, counted, jobs_run, published, run, run_clone, runs_in
from token_almanac import open_run
from token_almanac.tables.schema import BY_STUDY

SMALL = yaml.safe_load((CLONE / "tests/data/small.yaml").read_text())


def counting(jobs):
    return {job for job in jobs if job.startswith(("count/", "train/"))}


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def test_a_second_run_does_and_rewrites_nothing(small):
    (folder,) = runs_in(small)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    shutil.rmtree(small / ".snakemake")
    done = run(small)
    assert (published(done, small), jobs_run(done)) == (folder, set())
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_a_repeat_runs_no_job_until_something_in_reports_is_lost_or_added(small):
    folder = published(run(small), small)
    done = run(small, "--quiet", "rules")
    assert published(done, small) == folder
    assert done.stderr.endswith("Everything is up to date\n")
    assert run(small, "formats").stdout == ""
    (folder / "index.html").unlink()
    assert "publish" in run(small, "-n", "--quiet", "rules").stdout
    done = run(small, "--until", "fetch")
    assert (done.returncode, done.stdout) == (0, "")
    assert (published(run(small), small) / "index.html").exists()
    (small / "reports/errata.yaml").write_text(
        f"- {{run: {folder.name}, note: Hindi is off by one}}"
    )
    assert "off by one" in (published(run(small), small) / "index.html").read_text()
    shutil.rmtree(small / "reports")
    assert published(run(small), small).name[-12:] == folder.name[-12:]
    assert len(runs_in(small)) == 1


def test_a_new_tokenizer_counts_alone_and_moves_no_other_row(small):
    old = open_run("latest", small / "reports")
    configure(small, tokenizers=SMALL["tokenizers"] | {"mine": {"tiktoken": "p50k_edit"}})
    (small / "results/tables/claims.csv").write_text("stale, and behind a fetch that runs again")
    done = run(small)
    assert {"fetch", "claims"} <= jobs_run(done)
    assert counting(jobs_run(done)) == {"count/mine/corpora", "count/mine/others"}
    assert not [job for job in jobs_run(done) if job.startswith("prepare/")]
    new = open_run(published(done, small))
    for table in old.tables:
        assert [row for row in new.rows(table) if "mine" not in row.values()] == old.rows(table)


def test_an_edited_document_alone_is_counted_whatever_its_size_and_time(small, tokenizer):
    path = small / "notes/b.txt"
    stat = path.stat()
    path.write_text("7 " * (stat.st_size // 2) + "7" * (stat.st_size % 2))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    shutil.rmtree(small / ".snakemake")  # and with it Snakemake's own record of the settings
    done = run(small)
    jobs = {"count/r50k_base/others", "count/cl100k_base/others"}
    assert counting(jobs_run(done)) == jobs
    assert [counted(small, job) for job in jobs] == [{"documents.notes": 1}] * 2
    rows = open_run(published(done, small)).table("content")
    (tokens,) = rows.query("name == 'notes' and tokenizer == 'r50k_base'").tokens
    assert tokens == sum(tokenizer("r50k_base").count(p.read_text()) for p in small.glob("notes/*"))


def test_a_deleted_or_altered_result_is_built_again(small):
    (folder,) = runs_in(small)
    (small / "results/tables/merges.csv").unlink()
    (small / "results/counts/r50k_base/others/generated.json").unlink()
    table = small / "results/tables/sampling.csv"
    stat = table.stat()
    edit(table, "0.7310", "0.9999")
    os.utime(table, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    done = run(small)
    assert {"budgets", "prices", "count/r50k_base/others"} <= jobs_run(done)
    assert published(done, small) == folder
    assert open_run(folder).tables == sorted(t.name for own in BY_STUDY.values() for t in own)


def test_an_edit_to_the_code_runs_what_it_can_change(small, tmp_path):
    clone = project.copy_clone(tmp_path / "clone")
    package = clone / "workflow/token_almanac"

    def after(file, old, new, *targets):
        edit(package / file, old, new)
        done = run_clone(clone, small, *targets)
        assert done.returncode == 0, done.stderr
        return jobs_run(done), done

    edit(package / "config/schema.py", "class Config", "# A remark.\nclass Config")
    jobs, done = after("report/templates/base.html", "<body", "<body data-edited")
    assert jobs == set() and "data-edited" in (published(done, small) / "index.html").read_text()
    edit(package / "studies/budgets/tables.py", "bytes=text.size", "bytes=text.size + 1")
    edit(clone / "data/claims.yaml", "Merges until no pair is left", "Edited")
    jobs, done = after("studies/formats/tables.py", "fixed_tokens=fixed", "fixed_tokens=777")
    assert jobs == {"formats", "budgets", "claims"}
    assert {r["fixed_tokens"] for r in open_run(published(done, small)).rows("format_costs")} == {
        777
    }
    after("encodings/base.py", "Measure(len(ids),", "Measure(len(ids) + 1,", "content")
    assert counted(small, "count/r50k_base/others")["documents.notes"] == 2  # nothing is reused


def test_the_guides_study_runs(tmp_path, tokenizer):
    clone = project.copy_clone(tmp_path / "clone")
    guide = (CLONE / "docs/adding-a-study.md").read_text()
    for name, code in re.findall(r"^`(workflow/\S+)`\n\n```\w+\n(.*?)```", guide, re.M | re.S):
        (clone / name).parent.mkdir(exist_ok=True)
        (clone / name).write_text(code)
    edit(
        clone / "workflow/token_almanac/registry.py", "STUDIES = (\n", 'STUDIES = (\n    "emoji",\n'
    )
    edit(
        clone / "workflow/token_almanac/report/sections/__init__.py",
        '"claims",',
        '"emoji", "claims",',
    )
    folder = project.lay_out(tmp_path / "project", studies=["emoji"])
    made = published(run_clone(clone, folder), folder)
    tokens = len(tokenizer("cl100k_base").encode("👩‍🚀"))
    assert (
        f"👩‍🚀,cl100k_base,{tokens},{tokens / 3:.2f},false"
        in (made / "tables/emoji.csv").read_text()
    )
    assert "What does an emoji cost?" in (made / "index.html").read_text()
