"""The CPU time that lighthouse, scratch and osm_help add to the default run.

`python benchmarks/corpora.py languages` runs only the studies named, in the current folder. The
seconds added are then much the same, but the ratio is over a smaller run, and has no target.
"""

import json
import sys
from contextlib import chdir
from pathlib import Path

from measure import ALMANAC, cost, report

SAMPLED = ("lighthouse", "scratch", "osm_help")


def _run(folder, settings):
    Path(folder).mkdir()
    with chdir(folder):
        Path("config.json").write_text(json.dumps(settings))
        return cost(ALMANAC, "run", "--cores", 1, "--configfile", "config.json", repeats=1)


def run(studies=()):
    settings = {"studies": list(studies)} if studies else {}
    cost(ALMANAC, "fetch", *(SAMPLED if studies else ()), repeats=1)
    five = _run("five-corpora", settings)
    two = _run("two-corpora", settings | {"corpora": dict.fromkeys(SAMPLED)})
    what = f"A run of {', '.join(studies)}" if studies else "The default run"
    report(f"{what}, against the same on two corpora", five, two, None if studies else 4 / 3)


if __name__ == "__main__":
    run(sys.argv[1:])
