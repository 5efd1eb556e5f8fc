"""Every command that writes follows the overwrite rule of core/outputs.py."""

import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from support import project
from support.reader import ask, model  # noqa: F401
from token_almanac.cli.main import COMMANDS
from token_almanac.core.outputs import RECORDS
from token_almanac.report.card import run as card_run

READ_ONLY = {"count", "split", "request", "show", "tokenizers", "verify", "cite", "diff"}
CARD = "card base.tiktoken --against r50k_base --configfile config.yaml --cores 1"
ASK = "formats stock.json --ask gpt-4o-mini --base-url {server} --count 2 --formats csv"

# Each command, with a file or files that it writes though the user didn't name them. {n} is a
# setting that differs from one call to the next.
WRITERS = {
    "train notes --merges {n} --out model/tokenizer": "model/tokenizer.json",
    "train notes --merges {n} --extend base.tiktoken --out x.tiktoken": "x.tokenizer.json",
    "train notes --merges {n} --extend base.tiktoken --out-dir ext": "ext/*.json",
    "export latest languages --out table.md": None,
    ASK + " --replies replies.jsonl": None,
    CARD + " --out card": "card/card.md",
    "render latest": "reports/**/index.html",
    "share --configfile config.yaml": "reports/vocabularies/*.*",
    "run --configfile config.yaml --cores 1": "reports/**/index.html",
}
# Each command, aimed at a published run's tables. `link` is a symbolic link to that folder.
INTO_A_RUN = [
    "train notes --merges 1 --out link/languages.csv",
    "train notes --merges 1 --out {run}/manifest",  # the pattern would go to manifest.json
    "train notes --merges 1 --extend base.tiktoken --out-dir link/ext",
    "export latest languages --format md --out {run}/tables/languages.csv",
    "export latest languages --format md --out link/../config.yaml",
    ASK + " --replies link/languages.csv",
    CARD + " --out link",
    "run --configfile config.yaml --cores 1 --config reports=link",
    "fetch --configfile config.yaml",  # for these two, the cache is put there
    "update",
]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = project.lay_out(
        tmp_path_factory.mktemp("outputs"),
        studies=["languages"],
        tokenizers={"r50k_base": True},
        records={},
        documents={},
        models={},
        **project.BARE,
    )
    project.published(project.run(folder), folder)
    return folder


@pytest.fixture
def call(published, here, almanac, ask, monkeypatch):  # noqa: F811
    """Work in a copy of the project. Yield a function that runs a command there."""
    shutil.copytree(published, here / "project")
    shutil.copy(here / "stock.json", here / "project")
    monkeypatch.chdir(here / "project")
    monkeypatch.setattr(card_run, "work_folder", lambda: here / "card-work")
    almanac("train", "notes", "--merges", 1, "--out", "base.tiktoken")
    (run,) = project.runs_in(Path())

    with model(lambda *_: "0") as server:

        def run_command(command, n=1):
            words = shlex.split(command.format(n=n, run=run, server=server.url))
            if words[0] == "run":
                done = project.call([project.ALMANAC, *words], Path())
                return done.returncode, done.stderr
            done = almanac(*words)
            return done.status, done.err

        yield run_command


def contents(paths):
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_every_command_is_covered():
    assert {command.split()[0] for command in [*WRITERS, *INTO_A_RUN]} | READ_ONLY == set(COMMANDS)


@pytest.mark.parametrize(("command", "unnamed"), WRITERS.items())
def test_a_command_replaces_its_own_files_and_not_the_users(
    call, here, monkeypatch, command, unnamed
):
    status, errors = call(command, 2)
    assert status == 0, errors
    monkeypatch.chdir(shutil.move(here / "project", here / "moved"))
    status, errors = call(command, 3)
    assert status == 0, errors
    if not unnamed:
        return

    paths = [path for path in Path().glob(unnamed) if not path.name.startswith(".")]
    assert paths
    for path in paths:
        path.write_bytes(path.read_bytes() + b" ")
    edited = contents(paths)
    call(command, 4)
    assert contents(paths) == edited

    for path in paths:
        shutil.rmtree(path.parent / RECORDS, ignore_errors=True)
        path.write_text('{"my own": "file"}')
    users_own = contents(paths)
    _, errors = call(command, 5)
    assert contents(paths) == users_own
    assert any(path.name in errors for path in paths) and "Traceback" not in errors


@pytest.mark.parametrize("command", INTO_A_RUN)
def test_no_command_writes_into_a_published_run(call, monkeypatch, command):
    (run,) = project.runs_in(Path())
    Path("link").symlink_to(run / "tables")
    if command.startswith(("fetch", "update")):
        monkeypatch.setenv("ALMANAC_CACHE", str(Path("link").absolute()))
        pin = {"entry": {}, "request": "", "sha256": "0" * 64, "bytes": 0}
        pin |= {"source": "", "exact": True, "licence": ""}
        Path("almanac.lock").write_text(yaml.safe_dump({"corpora.other": pin}))
    before = contents(run.rglob("*"))
    status, errors = call(command)
    assert status == 2 and "published run" in errors, errors
    assert contents(run.rglob("*")) == before


@pytest.mark.parametrize("added", ["chat_template.jinja", "additional_chat_templates/rag.jinja"])
def test_train_stops_first_if_the_user_added_a_file_to_its_folder(call, added):
    command = "train notes --merges {n} --extend base.tiktoken --out-dir ext"
    call(command, 1)
    Path("ext", added).parent.mkdir(exist_ok=True)
    Path("ext", added).write_text("mine")
    before = contents(Path("ext").rglob("*"))
    status, errors = call(command, 2)
    assert (status, len(errors.splitlines())) == (2, 1) and added in errors
    assert contents(Path("ext").rglob("*")) == before
