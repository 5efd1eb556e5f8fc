"""A tiny project, and seeded sequences of the things that can leave its results stale."""

import os
import random
import shutil
import signal
import subprocess
import time

import yaml

from support import project
from token_almanac.tokenization import rank_file

STEPS = ("edit", "switch", "interrupt", "copy", "damage")
REFUSAL = "Run the same command again"


def lay_out(folder, german="Hallo Welt", tokenizers=("a", "b")):
    """Write a project of one corpus. Each tokenizer gives a token for each byte."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bytes.tiktoken").write_text(rank_file.dump([bytes([n]) for n in range(256)]))
    (folder / "c.csv").write_text(f"unit,language,text\n1,en,Hello world\n1,de,{german}\n")
    entry = {"path": "bytes.tiktoken", "pattern": "cl100k_base"}
    settings = {
        "defaults": False,
        "studies": ["languages"],
        "tokenizers": {name: dict(entry) for name in tokenizers},
        "corpora": {"c": {"path": "c.csv", "reference": "en"}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    return folder


def copy_without_times(folder, target):
    """Copy as `cp -r` does on a fast disk, where every file gets the same new time."""
    shutil.copytree(folder, target)
    now = time.time_ns()
    for path in target.rglob("*"):
        os.utime(path, ns=(now, now))
    return target


def interrupt(folder, stage):
    """Start a run, and press Ctrl-C when it prints the stage."""
    with subprocess.Popen(
        project.command("--quiet", "rules"),
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    ) as process:
        if any(stage in line for line in process.stderr):
            os.killpg(process.pid, signal.SIGINT)
        process.stderr.read()


def damage(folder, rng):
    """Change, truncate or delete one result or receipt. Half of the time, keep its old time."""
    files = [
        path
        for part in ("data/prepared/texts", "results/counts", "results/tables", "results/receipts")
        for path in sorted((folder / part).rglob("[!.]*"))
        if path.is_file()
    ]
    path = rng.choice(files)
    data, stat = path.read_bytes(), path.stat()
    damaged = rng.choice([data.replace(b"1", b"7"), data[: len(data) // 2], None])
    if damaged is None:
        path.unlink()
        return
    path.write_bytes(damaged)
    if rng.random() < 0.5:
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def play(finished, work, seed, rounds):
    """Take some steps in a random order, then run, and repeat that `rounds` times.

    `finished` is the project of `lay_out` after one run. Each run must give the digest of a clean
    folder, or refuse and then give it. Returns the number of refusals.
    """
    rng = random.Random(seed)
    folder = shutil.copytree(finished, work / "start")
    state, refusals = {"german": "Hallo Welt", "tokenizers": ("a", "b")}, 0
    for number in range(rounds):
        steps = rng.sample(STEPS, rng.randint(2, len(STEPS)))
        for step in steps:
            if step == "edit":
                state["german"] = "Hallo" + " du" * rng.randrange(1, 1000)
                lay_out(folder, **state)
            elif step == "switch":  # build part of the results under another config
                lay_out(folder, state["german"], tokenizers=rng.choice("ab"))
                project.run(folder, "languages")
                lay_out(folder, **state)
            elif step == "interrupt":
                interrupt(folder, rng.choice(["Counting", "Making"]))
            elif step == "copy":
                folder = copy_without_times(folder, work / f"copy-{number}")
            else:
                damage(folder, rng)
        done = project.run(folder)
        if done.returncode:
            assert done.returncode == 2, (steps, done.stderr[-3000:])
            assert REFUSAL in done.stderr.splitlines()[-1], (steps, done.stderr[-3000:])
            refusals += 1
            done = project.run(folder)
        clean = lay_out(work / f"clean-{number}", **state)
        assert project.digest(done, folder) == project.digest(project.run(clean), clean), steps
    return refusals
