"""Only what changed runs again, and Snakemake says why. test_stale.py has the other half."""

import re
import shutil

import pytest
import yaml

from support import project
from support.project import (
    CLONE,
    configure,
    edit,
    jobs_run,
    published,
    reasons,
    run,
    run_clone,
    runs_in,
)
from token_almanac import open_run
from token_almanac.core.study_names import ALL_STUDIES, ON_REQUEST
from token_almanac.runs.tables.schema import BY_STUDY
from token_almanac.studies import registry

SMALL = yaml.safe_load((CLONE / "tests/data/small.yaml").read_text())


def counting_jobs(jobs):
    return {job for job in jobs if job.startswith(("count/", "train/"))}


def test_a_second_run_does_and_rewrites_nothing(small):
    (folder,) = runs_in(small)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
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
    assert "Nothing to be done" in run(small, "-n").stdout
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
    done = run(small)
    assert {job for job in jobs_run(done) if job.startswith("fetch/")} == {"fetch/tokenizers.mine"}
    batches = ("corpora.tickets", "others", "added")
    assert counting_jobs(jobs_run(done)) == {f"count/mine/{batch}" for batch in batches}
    assert not [job for job in jobs_run(done) if job.startswith("prepare/")]
    new = open_run(published(done, small))
    for table in old.tables:
        assert [row for row in new.rows(table) if "mine" not in row.values()] == old.rows(table)


def test_an_added_corpus_is_counted_alone(small):
    configure(small, corpora=SMALL["corpora"] | {"again": SMALL["corpora"]["tickets"]})
    jobs = {f"count/{tokenizer}/corpora.again" for tokenizer in SMALL["tokenizers"]}
    assert counting_jobs(jobs_run(run(small, "-n"))) == jobs


def test_a_deleted_result_is_built_again(small):
    (folder,) = runs_in(small)
    (small / "results/tables/merges.csv").unlink()
    shutil.rmtree(small / "results/counts/r50k_base/added")
    done = run(small)
    assert counting_jobs(jobs_run(done)) == {"count/r50k_base/added"} and "budgets" in jobs_run(
        done
    )
    assert published(done, small) == folder
    usual = [own for study, own in BY_STUDY.items() if study not in ON_REQUEST]
    assert open_run(folder).tables == sorted(t.name for own in usual for t in own)


@pytest.mark.parametrize(
    ("file", "jobs"),
    [
        ("workflow/token_almanac/studies/formats/tables.py", {"formats"}),
        ("workflow/token_almanac/report/page/templates/base.html", {"publish"}),
        ("data/claims.yaml", {"claims"}),
        ("data/models.yaml", {"prices", "requests"}),
        ("config/config.yaml", {"overview", "prices", "requests"}),
    ],
)
def test_an_edited_file_runs_what_it_can_change_and_is_named(small, tmp_path, file, jobs):
    clone = project.copy_clone(tmp_path / "clone")
    (clone / file).write_text((clone / file).read_text() + "\n")
    why = reasons(run_clone(clone, small, "-n"))
    assert why.keys() == jobs | {"publish"}
    assert all(file.removeprefix("workflow/token_almanac/") in why[job] for job in jobs)


def test_a_module_spells_each_bundled_files_path_as_the_rules_expect():
    for path in (CLONE / "workflow/token_almanac").glob("*/**/*.py"):
        if path.parent.name not in ("cli", "card", "parsers") and path.name != "code.py":
            uses = re.findall(r"\bROOT / .*", path.read_text())
            assert all(re.match(r'ROOT / "(data|config)" / "[\w.-]+"', use) for use in uses), path


def test_the_lists_of_studies_agree():
    assert {*ALL_STUDIES} == {*registry.STUDIES} == {*BY_STUDY}


def test_the_guides_study_runs(tmp_path, tokenizer):
    clone = project.copy_clone(tmp_path / "clone")
    guide = (CLONE / "docs/architecture.md").read_text()
    blocks = re.findall(r"^`(workflow/\S+)`\n\n```(\w+)\n(.*?)```", guide, re.M | re.S)
    for name, language, code in blocks:
        if language == "diff":
            for hunk in code.split("...\n"):
                lines = hunk.splitlines(keepends=True)
                old = "".join(line[1:] for line in lines if not line.startswith("+"))
                edit(clone / name, old, "".join(line[1:] for line in lines))
        else:
            (clone / name).parent.mkdir(exist_ok=True)
            (clone / name).write_text(code)
    folder = project.lay_out(tmp_path / "project", studies=["emoji"])
    made = published(run_clone(clone, folder), folder)
    tokens = len(tokenizer("cl100k_base").encode("👩‍🚀"))
    assert (
        f"👩‍🚀,cl100k_base,{tokens},{tokens / 3:.2f},false"
        in (made / "tables/emoji.csv").read_text()
    )
    assert "What does an emoji cost?" in (made / "index.html").read_text()
