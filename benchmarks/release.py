"""The workflow against the first release's, on that release's inputs and studies."""

import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import yaml

from measure import ALMANAC, HERE, cost, in_turn, report

COMMIT = "31ef4f3"
CLONE = HERE.parent
DEFAULT = CLONE / "reports/2026-12-25-d9c71155be92/config.yaml"


def _checked_out():
    """It runs on today's environment, since a clone's package wins over the installed one."""
    folder = Path("release").resolve()
    folder.mkdir()
    archive = subprocess.run(["git", "archive", COMMIT], cwd=CLONE, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    for clone in (folder, CLONE):
        cost(sys.executable, "-m", "compileall", "-q", clone / "workflow", repeats=1)
    return folder


def _run(clone, folder, config):
    folder.mkdir(exist_ok=True)
    words = ("-m", "snakemake", "-s", clone / "Snakefile", "--cores", 4, "--configfile", config)
    with chdir(folder):
        return cost(sys.executable, *words, repeats=1)


def _small(clone, folder):
    sys.path.insert(0, str(CLONE / "tests"))
    from support.project import lay_out

    lay_out(folder, studies=yaml.safe_load(DEFAULT.read_text())["studies"])
    return _run(clone, folder, "config.yaml")


def run():
    cost(ALMANAC, "fetch", repeats=1)
    old = _checked_out()
    small = in_turn(
        lambda n: _small(CLONE, Path(f"small-ours-{n}")),
        lambda n: _small(old, Path(f"small-theirs-{n}")),
        3,
    )
    report("The small run, against the first release", *small, 0.75)
    ours, theirs = _run(CLONE, Path("ours"), DEFAULT), _run(old, Path("theirs"), DEFAULT)
    report("The first release's default run, against that release", ours, theirs, 0.9)
    with chdir("theirs"):
        os.environ["PYTHONPATH"] = str(old / "workflow")
        peer = cost(sys.executable, old / "benchmarks/peers.py", "library_work", repeats=1)
        del os.environ["PYTHONPATH"]
    report("The same, against its library work", ours, peer, 1.5)
    again = in_turn(
        lambda _: _run(CLONE, Path("ours"), DEFAULT),
        lambda _: _run(old, Path("theirs"), DEFAULT),
        5,
    )
    report("The same with nothing to do, against that release", *again, 1)
