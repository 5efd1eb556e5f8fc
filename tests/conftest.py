import functools
import io
import os
import shutil
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from support import project
from token_almanac import load_tokenizer, open_run
from token_almanac.cli.main import main
from token_almanac.config.load import load
from token_almanac.corpora.read import read_corpus
from token_almanac.download.fetch import fetch

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["NO_PROXY"] = "127.0.0.1"


@pytest.fixture(scope="session")
def tokenizer():
    """Real vocabularies by name, from the user's cache."""
    return functools.cache(load_tokenizer)


@pytest.fixture(scope="session")
def default_files():
    def files(label):
        section, name = label.split(".")
        return fetch(label, getattr(load(), section)[name]).files

    return files


@pytest.fixture(scope="session")
def udhr(default_files):
    return read_corpus("udhr", load().corpora["udhr"], default_files("corpora.udhr"))


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """For tests against a loopback server: no kind of source is skipped."""
    monkeypatch.setenv("ALMANAC_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ALMANAC_SKIP_SOURCES", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def almanac(here, capsys, monkeypatch):
    """Run a command in this process, in an empty folder."""

    def call(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return call


@pytest.fixture
def refusal(almanac):
    """Run a command that must fail as a user's mistake, and return its one line."""

    def call(*words, **keywords):
        done = almanac(*words, **keywords)
        lines = [line for line in done.err.splitlines() if not line.startswith("note: ")]
        assert (done.status, done.out, len(lines)) == (2, "", 1), done
        return lines[0]

    return call


@pytest.fixture(scope="session")
def default_run():
    """The newest committed run. CI checks that the code reproduces it."""
    committed = project.call(["git", "ls-files", ":(glob)reports/*/manifest.json"], project.CLONE)
    names = committed.stdout.split() or project.CLONE.glob("reports/*/manifest.json")
    runs = [open_run((project.CLONE / name).parent) for name in names]
    return max(runs, key=lambda run: (run.manifest["date"], run.manifest["sequence"]))


@pytest.fixture(scope="session")
def finished_project(tmp_path_factory):
    folder = project.lay_out(tmp_path_factory.mktemp("small"))
    project.published(project.run(folder), folder)
    return folder


@pytest.fixture
def small(finished_project, tmp_path):
    """A private copy of the small project, after one run."""
    return shutil.copytree(finished_project, tmp_path / "small")
