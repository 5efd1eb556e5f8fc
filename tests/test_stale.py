"""Every change reruns the jobs that it affects. Each case checks the value that must come out."""

import os
import shutil

import pytest
import yaml

from support import project
from support.project import CLONE, edit, jobs_run, published, reasons, run, run_clone
from token_almanac import open_run
from token_almanac.core.files import sha256_files

TINY = {
    "defaults": False,
    "studies": ["formats"],
    "tokenizers": {"r50k_base": {"tiktoken": "r50k_base"}},
    "records": {"r": {"path": "r.json"}},
}
EDITS_ITSELF = """
def write(job: Job, labels: list[str]) -> None:
    import pathlib
    here = pathlib.Path(__file__)
    here.write_text(here.read_text().replace("fixed_tokens=" + "fixed", "fixed_tokens=777"))
    _write(job, labels)
"""


def configure(folder, **changes):
    (folder / "config.yaml").write_text(yaml.safe_dump(TINY | changes))


def column(done, folder, table, name, **where):
    rows = open_run(published(done, folder)).rows(table)
    return {row[name] for row in rows if where.items() <= row.items()}


def tokens(done, folder):
    return column(done, folder, "formats", "tokens", format="json_compact")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "r.json").write_text('[{"a":"aaaaaaaa"}]')
    configure(folder)
    published(run(folder), folder)
    return folder


@pytest.fixture
def tiny(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "tiny")


@pytest.fixture
def clone(tmp_path):
    return project.copy_clone(tmp_path / "clone")


def test_code_edited_while_its_job_runs(tiny, clone):
    tables = clone / "workflow/token_almanac/studies/formats/tables.py"
    edit(tables, "\ndef write(", "\ndef _write(")
    tables.write_text(tables.read_text() + EDITS_ITSELF)
    first = run_clone(clone, tiny)
    assert 777 not in column(first, tiny, "format_costs", "fixed_tokens")
    second = run_clone(clone, tiny)
    assert column(second, tiny, "format_costs", "fixed_tokens") == {777}
    assert "studies/formats/tables.py" in reasons(second)["formats"]


def test_code_edited_before_its_job_starts_is_refused(tiny, clone):
    tables = clone / "workflow/token_almanac/studies/formats/tables.py"
    with (clone / "workflow/Snakefile").open("a") as file:
        file.write(f"\nopen({str(tables)!r}, 'a').write('# edited')\n")
    done = run_clone(clone, tiny, "-f", "formats")
    assert done.returncode == 2 and "tables.py was edited after" in done.stderr.splitlines()[-1]


def test_an_edit_to_the_built_in_entries(tiny, clone):
    """The project names neither entry, but its tokenizers are the same as they are."""
    configure(tiny, tokenizers=TINY["tokenizers"] | {"mine": {"tiktoken": "p50k_edit"}})
    (clone / "config/catalogue.yaml").write_text(
        "tokenizers: {edit: {tiktoken: p50k_edit, title: Old}}"
    )
    title = yaml.safe_load((CLONE / "config/config.yaml").read_text())["tokenizers"]["r50k_base"]
    assert column(run_clone(clone, tiny), tiny, "tokenizers", "title") == {title["title"], "Old"}
    edit(clone / "config/config.yaml", title["title"], "Retitled")
    assert column(run_clone(clone, tiny), tiny, "tokenizers", "title") == {"Retitled", "Old"}
    edit(clone / "config/catalogue.yaml", "Old", "New")
    assert column(run_clone(clone, tiny), tiny, "tokenizers", "title") == {"Retitled", "New"}


def test_an_edit_to_the_models_and_another_date_for_prices(small, clone):
    table = small / "results/tables/prices.csv"
    title = open_run("latest", small / "reports").rows("prices")[0]["title"]
    edit(clone / "data/models.yaml", title, "Renamed")
    assert run_clone(clone, small, "prices").returncode == 0 and "Renamed" in table.read_text()
    project.configure(small, prices_date="2026-01-02")
    done = run_clone(clone, small, "prices")
    assert "{'prices_date': '2026-01-02'}" in reasons(done)["prices"]
    assert "2026-01-02" in table.read_text()


@pytest.mark.parametrize("lost", [None, ".snakemake", "data"])
def test_a_file_changed_with_the_same_size_and_time(tiny, tokenizer, lost):
    path, text = tiny / "r.json", '[{"a":"q7z!x 9k"}]'
    stat = path.stat()
    path.write_text(text)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert path.stat().st_size == stat.st_size
    if lost:
        shutil.rmtree(tiny / lost)
    assert tokens(run(tiny), tiny) == {tokenizer("r50k_base").count(text)}


def test_a_setting_changed_after_the_records_were_deleted(tiny):
    shutil.rmtree(tiny / ".snakemake")
    configure(tiny, records={"r": {"path": "r.json", "select": "/0"}})
    assert run(tiny, "results/tables/formats.csv").returncode == 0
    assert ",json_compact,r50k_base,16,6," in (tiny / "results/tables/formats.csv").read_text()


def test_a_job_that_failed_is_not_skipped_next_time(tiny):
    (tiny / "r.json").write_text("[{")
    for target in ("publish", "formats", "results/tables/formats.csv", "publish"):
        done = run(tiny, target)
        assert done.returncode == 2 and "r.json" in done.stderr.splitlines()[-1]


def test_a_dry_run_changes_no_result_and_no_later_decision(tiny):
    def files():
        found = (p for top in ("data", "results", "reports") for p in (tiny / top).rglob("*"))
        return {p: (sha256_files([p]), p.stat().st_mtime_ns) for p in found if p.is_file()}

    before = files()
    configure(tiny, tokenizers={"r50k_base": {"tiktoken": "p50k_base"}})
    assert "count/r50k_base/added" in jobs_run(run(tiny, "-n")) and files() == before
    configure(tiny)
    assert jobs_run(run(tiny)) == set()


def test_a_forced_job_does_its_work_again(tiny):
    batch = "results/counts/r50k_base/added"
    counts = tiny / batch / "records.r.json"
    right = counts.read_text()
    counts.write_text("{}")
    assert jobs_run(run(tiny, "-f", batch)) == {"count/r50k_base/added"}
    assert counts.read_text() == right


def test_a_run_names_its_commit_and_says_if_files_had_changes(tiny, clone):
    def git(*words):
        named = ["git", "-c", "user.name=CI", "-c", "user.email=ci@example.org", *words]
        return project.call(named, clone).stdout.strip()

    def made():
        shutil.rmtree(tiny / "reports")
        folder = published(run_clone(clone, tiny), tiny)
        return open_run(folder), (folder / "index.html").read_text()

    unknown, page = made()
    assert "commit" not in unknown.manifest["code"] and "a commit that is not known" in page
    git("init")
    git("add", "Snakefile")
    git("commit", "-m", "First")
    clean, page = made()
    assert clean.manifest["code"]["commit"] == git("rev-parse", "HEAD")
    assert git("rev-parse", "HEAD") in page and "changes to tracked files" not in page
    edit(clone / "Snakefile", "use rule", "# Edited.\nuse rule")
    changed, page = made()
    assert changed.manifest["code"]["modified"] and "changes to tracked files" in page
    assert unknown.digest == clean.digest == changed.digest
