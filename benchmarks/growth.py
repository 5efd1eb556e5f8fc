"""Check that a run's time and size grow linearly, from 15 tokenizers to 30."""

import json
from contextlib import chdir
from pathlib import Path

from measure import ALMANAC, cost, report, text


def _run(toys):
    """Run the languages study on these tokenizers. Return its cost, and its tables' bytes."""
    names = [f"toy{at:02}" for at in range(len(toys))]
    settings = {"defaults": False, "studies": ["languages"], "corpora": {"udhr": True}}
    settings["tokenizers"] = {n: {"path": str(toy)} for n, toy in zip(names, toys, strict=True)}
    settings["migrations"] = [[names[0], name] for name in names[1:]]
    folder = Path(f"growth-{len(toys)}")
    folder.mkdir()
    with chdir(folder):
        Path("config.json").write_text(json.dumps(settings))
        spent = cost(ALMANAC, "run", "--cores", 4, "--configfile", "config.json", repeats=1)
    return spent, sum(path.stat().st_size for path in folder.glob("reports/*/tables/*.csv"))


def run():
    source = text("multilingual", 0.5)
    toys = [Path(f"toy{at}.tiktoken").resolve() for at in range(30)]
    for at, toy in enumerate(toys):
        cost(ALMANAC, "train", source, "--merges", 1000 + at, "--out", toy, repeats=1)
    (half, half_size), (full, full_size) = _run(toys[::2]), _run(toys)
    report("A run on 30 tokenizers, against 15", full, half, 2.2)
    ratio = full_size / half_size
    sizes = f"{full_size / 1e6:.1f} / {half_size / 1e6:.1f} MB"
    verdict = "met" if ratio <= 2.2 else "MISSED"
    print(f"| Its tables' size | {ratio:.2f}x ({sizes}) | | 2.20x: {verdict} |")
