"""Speed and memory, as ratios to a peer in the same run. docs/benchmarks.md has the method."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from token_almanac.encodings.known import PATTERNS

HERE = Path(__file__).resolve().parent
ALMANAC = Path(sys.executable).with_name("almanac")
PEER = (sys.executable, HERE / "peers.py")


class Cost(NamedTuple):
    cpu: float  # seconds, with every child process
    megabytes: float  # the peak of the largest process
    out: str


def cost(*words, repeats=3):
    """The cheapest of a few runs of a whole process."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            process = subprocess.Popen(list(map(str, words)), stdout=out, stderr=err)
            _, status, usage = os.wait4(process.pid, 0)
            out.seek(0)
            err.seek(0)
            if status:
                sys.exit(err.read())
            costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read()))
    return min(costs)


def text(kind, megabytes):
    """Made in another process, since a child's peak memory starts from its parent's."""
    name = f"{kind}-{megabytes}.txt"
    cost(sys.executable, HERE / "texts.py", kind, name, megabytes, repeats=1)
    return name


def report(what, ours, peer, most=None, most_mb=None):
    ratio = ours.cpu / peer.cpu
    met = (most is None or ratio <= most) and (most_mb is None or ours.megabytes <= most_mb)
    target = ", ".join(filter(None, [most and f"{most:.2f}x", most_mb and f"{most_mb} MB"]))
    print(
        f"| {what} | {ratio:.2f}x ({ours.cpu:.1f} s / {peer.cpu:.1f} s) "
        f"| {ours.megabytes:.0f} / {peer.megabytes:.0f} MB "
        f"| {target and target + (': met' if met else ': MISSED')} |",
        flush=True,
    )


def counting():
    code = (
        "from token_almanac.encodings.tiktoken_names import *\n"
        "print(*fetch('o200k_base', openai_file('o200k_base')).files.values())"
    )
    ranks = cost(sys.executable, "-c", code, repeats=1).out.strip()

    def against(peer, file):
        ours = cost(ALMANAC, "count", file, "--json")
        theirs = cost(*PEER, peer, ranks, PATTERNS["o200k_base"], file)
        assert json.loads(ours.out)[0]["tokens"] == int(theirs.out), "the counts differ"
        return ours, theirs

    usual = text("json_lines", 100)
    ours, reference = against("tiktoken_count", usual)
    report("Count 100 MB, against tiktoken", ours, reference, 1 / 3, 600)
    report("Count 100 MB, against gigatoken", *against("gigatoken_count", usual))
    report("Count 10 KB, against tiktoken", *against("tiktoken_count", text("json_lines", 0.01)))
    large = cost(ALMANAC, "count", text("json_lines", 1000), repeats=1)
    report("Count 1 GB, against 100 MB", large, ours, 11, 600)


def training():
    def ours(file, merges, *options):
        return cost(ALMANAC, "train", file, "--merges", merges, "--out", "x.tiktoken", *options)

    file = text("multilingual", 5)
    whole = ours(file, 32_000)
    peer = cost(*PEER, "rustbpe_train", PATTERNS["cl100k_base"], 32_000, file)
    report("Train 32,000 merges on 5 MB, against rustbpe", whole, peer, 2.5, 500)
    report("Train on 5 MB, against 0.5 MB", whole, ours(text("multilingual", 0.5), 32_000), 11)
    large, small = (ours(text("unbroken", megabytes), 1000) for megabytes in (5, 0.5))
    report("Train 1,000 merges on 5 MB unbroken, against 0.5 MB", large, small, 11)


def workflow():
    run = (ALMANAC, "run", "--cores", 4)
    cost(ALMANAC, "fetch", repeats=1)
    full = cost(*run, repeats=1)
    report(
        "The default run, against its library work", full, cost(*PEER, "library_work", repeats=1), 2
    )
    Path("more.yaml").write_text("tokenizers: {harmony: {tiktoken: o200k_harmony}}")
    added = cost(*run, "--configfile", "more.yaml", repeats=1)
    report("One added tokenizer, against the default run", added, full, 0.25)

    def documents(megabytes):
        settings = {"defaults": False, "studies": ["content"], "reports": f"reports-{megabytes}"}
        settings["tokenizers"] = {"o200k_base": {"tiktoken": "o200k_base"}}
        settings["documents"] = {"logs": {"path": text("json_lines", megabytes)}}
        Path("logs.json").write_text(json.dumps(settings))
        return cost(*run, "--configfile", "logs.json", repeats=1)

    usual = documents(100)
    report("A run on 1 GB of documents, against 100 MB", documents(1000), usual, 11, 600)


def main():
    groups = {function.__name__: function for function in (counting, training, workflow)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=groups)
    only = parser.parse_args().only
    os.environ["TIKTOKEN_CACHE_DIR"] = ""  # so that the peer reads its rank file as it is
    print("| Benchmark | CPU time over the peer's | Peak memory | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        for group in [groups[only]] if only else groups.values():
            group()


if __name__ == "__main__":
    main()
