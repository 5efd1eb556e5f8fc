"""The commands under "Reproduce this run" work as the page prints them."""

import html
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import yaml

from support import project
from support.edited_run import FORMAT_1
from token_almanac import open_run
from token_almanac.runs.reproduce import commands
from token_almanac.runs.run import Run

TINY = {
    "defaults": False,
    "studies": ["formats"],
    "tokenizers": {"r50k_base": {"tiktoken": "r50k_base"}},
    "records": {"r": {"path": "r.json"}},
}


def git(folder, *words):
    identity = ["-c", "user.name=CI", "-c", "user.email=ci@example.org"]
    done = project.call(["git", *identity, *words], folder)
    assert done.returncode == 0, done.stderr


def test_the_pages_commands_give_the_same_digest_in_a_fresh_clone(tmp_path):
    origin = project.copy_clone(tmp_path / "origin")
    for name in ("requirements.txt", ".gitignore"):
        shutil.copy(project.CLONE / name, origin)
    (origin / "r.json").write_text('[{"a": "some text"}]')
    (origin / "config.yaml").write_text(yaml.safe_dump(TINY))
    git(origin, "init")
    git(origin, "add", ".")
    git(origin, "commit", "-m", "The code")
    run = open_run(project.published(project.run_clone(origin, origin), origin))
    # The run is committed later, with code that could not reproduce it.
    (origin / "Snakefile").write_text("raise SystemExit('the wrong commit')")
    git(origin, "add", ".")
    git(origin, "commit", "-m", "The run")
    git(tmp_path, "clone", "origin", "fresh")

    page = (run.folder / "index.html").read_text()
    printed = html.unescape(re.search(r'(?s)<pre id="command">(.*?)</pre>', page)[1])
    # To stay quick, the new environment finds this one's libraries, so pip has none to install.
    libraries = [path for path in sys.path if path.endswith("-packages")]
    environment = {
        "PYTHONPATH": os.pathsep.join(libraries),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "TMPDIR": str(tmp_path),
    }
    fresh = tmp_path / "fresh"
    done = project.call(["sh", "-c", printed], fresh, environment)
    assert project.digest(done, fresh) == run.digest
    assert not project.published(done, fresh).is_relative_to(fresh)
    assert project.call(["git", "status", "--porcelain"], fresh).stdout == ""


def test_the_commands_install_the_runs_price_list_and_run_nothing_from_its_manifest(here):
    path = shutil.copytree(FORMAT_1, here / "my runs") / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["libraries"]["genai-prices"] = "0.9.1; date"
    manifest["code"]["commit"] = "$(date)"
    path.write_text(json.dumps(manifest))
    words = shlex.split(commands(Run(path.parent)))
    assert {"genai-prices==0.9.1; date", "my runs/config.yaml"} <= {*words}
    assert "$(date)" not in words


def test_a_released_run_is_made_again_at_its_commit_in_an_empty_folder():
    printed = commands(Run(project.CLONE / "reports/2026-12-25-d9c71155be92"))
    assert "--detach 31ef4f3" in printed and '--directory "$work"' in printed
