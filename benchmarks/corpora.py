"""Measure the CPU time that lighthouse, scratch and osm_help add to the default run."""

import json
from contextlib import chdir
from pathlib import Path

from measure import ALMANAC, cost, report

SAMPLED = ("lighthouse", "scratch", "osm_help")


def _run(folder, settings):
    Path(folder).mkdir()
    with chdir(folder):
        Path("config.json").write_text(json.dumps(settings))
        return cost(ALMANAC, "run", "--cores", 1, "--configfile", "config.json", repeats=1)


def run():
    cost(ALMANAC, "fetch", repeats=1)
    five = _run("five-corpora", {})
    two = _run("two-corpora", {"corpora": dict.fromkeys(SAMPLED)})
    report("The default run, against the same on two corpora", five, two, 4 / 3)
