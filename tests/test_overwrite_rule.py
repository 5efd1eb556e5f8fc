"""The rule in core/outputs.py by itself. test_outputs.py checks that each command follows it."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from token_almanac.core import files, outputs
from token_almanac.core.errors import UserError


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_named_file_is_replaced_and_leaves_no_record(tmp_path):
    out = tmp_path / "mine.txt"
    out.write_text("old")
    outputs.write({out: "new"}, named=[out])
    assert snapshot(tmp_path) == {out: b"new"}


def test_our_own_file_is_replaced_in_a_moved_folder_until_it_is_edited(tmp_path):
    outputs.write({tmp_path / "a/x": "one", tmp_path / "a/y": "one"})
    moved = shutil.move(tmp_path / "a", tmp_path / "b")
    outputs.write({moved / "x": "two"}, remove=[moved / "y"])
    assert (moved / "x").read_text() == "two"
    assert not (moved / "y").exists()
    (moved / "x").write_text("edited")
    with pytest.raises(UserError, match="x has changed since"):
        outputs.write({moved / "x": "three"}, recognise=lambda path: True)


@pytest.mark.parametrize("deleting", [False, True])
def test_one_file_of_the_users_stops_the_whole_write(tmp_path, deleting):
    mine, new = tmp_path / "mine", tmp_path / "deep/new"
    mine.write_text("mine")
    with pytest.raises(UserError, match="mine is in the way"):
        outputs.write({new: "1"} | ({} if deleting else {mine: "2"}), remove=[mine])
    assert snapshot(tmp_path) == {mine: b"mine"}


def test_a_file_without_a_record_can_be_recognised_by_its_contents(tmp_path):
    page = tmp_path / "page"
    page.write_text("ours")
    outputs.write({page: "new"}, recognise=lambda path: path.read_text() == "ours")
    assert page.read_text() == "new"


@pytest.mark.parametrize(
    "target",
    [
        "renamed/tables/t.csv",
        "renamed/tables/new/deep.csv",
        "renamed/manifest.json",
        "renamed/CITATION.cff",
        "missing/../renamed/config.yaml",
        "folder-link/t.csv",
        "folder-link/../config.yaml",
        "file-link",
        "2026-01-01-0123456789ab/tables/t.csv",
    ],
)
def test_nothing_is_written_into_a_runs_data_even_if_named(tmp_path, target):
    run = tmp_path / "renamed"
    (run / "tables").mkdir(parents=True)
    (run / "tables/t.csv").write_text("data")
    (run / "manifest.json").write_text(json.dumps({"digest": "", "inputs": [], "tables": {}}))
    (tmp_path / "folder-link").symlink_to(run / "tables")
    (tmp_path / "file-link").symlink_to(run / "tables/t.csv")
    (tmp_path / "2026-01-01-0123456789ab").mkdir()
    before = snapshot(tmp_path)
    with pytest.raises(UserError, match="published run"):
        outputs.write({tmp_path / target: "x"}, named=[tmp_path / target])
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("failing", range(9))
def test_a_failure_at_any_rename_restores_the_old_files(tmp_path, monkeypatch, failing):
    outputs.write({tmp_path / "x": "old", tmp_path / "y": "old"})
    before, calls, replace = snapshot(tmp_path), iter(range(100)), Path.replace

    def interrupted(source, destination):
        if next(calls) == failing:
            raise KeyboardInterrupt
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        outputs.write({tmp_path / name: "new" for name in ("x", "y", "deep/z")})
    assert snapshot(tmp_path) == before


def test_only_a_killed_runs_staging_folder_is_cleaned_up(tmp_path):
    script = (
        "import os, pathlib, sys; from token_almanac.core import outputs\n"
        "os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
        "outputs.write({pathlib.Path(sys.argv[1]): 'x'})"
    )
    killed = subprocess.run([sys.executable, "-c", script, tmp_path / "x"], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert list(tmp_path.glob(".staging-*"))
    users = {tmp_path / ".staging-notes", tmp_path / f".staging-{'a' * 32}"}
    for folder in users:
        folder.mkdir()
    with files.staging_folder(tmp_path) as in_use:
        outputs.write({tmp_path / "x": "x"})
        assert set(tmp_path.glob(".staging-*")) == {*users, in_use}
