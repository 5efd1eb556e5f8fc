"""Measure a whole process's CPU time and memory, and print a table row that compares two."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ALMANAC = Path(sys.executable).with_name("almanac")
PEER = (sys.executable, HERE / "peers.py")


class Cost(NamedTuple):
    cpu: float  # seconds, with every child process
    megabytes: float  # the peak of the largest process
    out: str


def cost(*words, repeats=3):
    """Run a command `repeats` times, and return the run with the least CPU time."""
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


def in_turn(ours, peer, rounds):
    """Alternate the two, and return the round with the median ratio. A slow spell hits both."""
    pairs = sorted(((ours(n), peer(n)) for n in range(rounds)), key=lambda p: p[0].cpu / p[1].cpu)
    return pairs[rounds // 2]


def text(kind, megabytes):
    """Write a test text in another process, as a child's peak memory starts from its parent's."""
    name = f"{kind}-{megabytes}.txt"
    cost(sys.executable, HERE / "texts.py", kind, name, megabytes, repeats=1)
    return name


def report(what, ours, peer, most=None, most_mb=None):
    """Print a row. `most` is the target for the ratio of CPU times, and `most_mb` for memory."""
    ratio = ours.cpu / peer.cpu
    met = (most is None or ratio <= most) and (most_mb is None or ours.megabytes <= most_mb)
    target = ", ".join(filter(None, [most and f"{most:.2f}x", most_mb and f"{most_mb} MB"]))
    print(
        f"| {what} | {ratio:.2f}x ({ours.cpu:.1f} s / {peer.cpu:.1f} s) "
        f"| {ours.megabytes:.0f} / {peer.megabytes:.0f} MB "
        f"| {target and target + (': met' if met else ': MISSED')} |",
        flush=True,
    )
