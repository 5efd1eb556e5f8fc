"""Lay out a small project and run the workflow in it. The scripts use this too."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

CLONE = Path(__file__).resolve().parents[2]
BARE = {"translations": {}, "mixes": {}, "evaluations": {}}  # drops what the corpus feeds
ALMANAC = str(Path(sys.executable).with_name("almanac"))


def lay_out(folder, **changes):
    """Write the small config as config.yaml, with top-level keys replaced, and its inputs."""
    (folder / "notes").mkdir(parents=True, exist_ok=True)
    shutil.copy(CLONE / "config/examples/tickets.csv", folder)
    orders = [{"id": n, "item": f"part {n * 7}", "paid": n % 3 == 0} for n in range(12)]
    (folder / "orders.json").write_text(json.dumps(orders))
    (folder / "notes/a.txt").write_text("The quick brown fox jumps over the lazy dog.\n" * 3)
    (folder / "notes/b.txt").write_text("def add(a, b):\n    return a + b\n")
    configure(folder, **changes)
    return folder


def configure(folder, **changes):
    settings = yaml.safe_load((CLONE / "tests/data/small.yaml").read_text()) | changes
    (folder / "config.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def command(*options, cores=2, almanac=ALMANAC, config="config.yaml"):
    return [almanac, "run", "--cores", str(cores), "--configfile", config, *options]


def call(arguments, folder, env=None):
    return subprocess.run(
        arguments,
        cwd=folder,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=900,
    )


def run(folder, *options, env=None, **keyarguments):
    return call(command(*options, **keyarguments), folder, env)


def published(done, folder):
    """Assert that the workflow succeeded, and return the run folder whose page it printed."""
    assert done.returncode == 0, done.stderr[-3000:]
    return (folder / done.stdout.strip().splitlines()[-1]).parent


def digest(done, folder):
    return json.loads((published(done, folder) / "manifest.json").read_text())["digest"]


def jobs_run(done):
    """Name each job that ran, except publishing, by its log: as in count/r50k_base/others."""
    return reasons(done).keys() - {"publish"}


def reasons(done):
    """Return Snakemake's reason for each job, by the name of its log."""
    pattern = r"^    log: results/logs/(\S+)\.log\n(?:    .*\n)*?    reason: (.*)$"
    return dict(re.findall(pattern, done.stdout + done.stderr, re.M))


def copy_clone(target):
    """Copy the workflow's own files, so that a test can edit them."""
    for name in ("workflow", "config", "data", "profiles"):
        shutil.copytree(CLONE / name, target / name, ignore=shutil.ignore_patterns("prepared"))
    for name in ("Snakefile", "environment.yml"):
        shutil.copy2(CLONE / name, target)
    return target


def run_clone(clone, folder, *targets):
    arguments = [*targets, "-s", clone / "Snakefile", "-c2", "--configfile", "config.yaml"]
    return call([sys.executable, "-m", "snakemake", *arguments], folder)


def runs_in(folder):
    return sorted((folder / "reports").glob("2*"))
