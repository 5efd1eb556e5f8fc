"""Inject faults into the workflow. After each, every run must verify and the next must finish.

Linux only. It works in a mount namespace of its own, to make full and read-only disks, and its
inputs come from a loopback server into a cache of its own.
"""

import argparse
import hashlib
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from support import project, sequences
from support.server import serving
from token_almanac import train
from token_almanac.runs.verify import problems
from token_almanac.tokenization import rank_file

KILLS = 20
SEQUENCES = 6


class Trials:
    """Each fault is a method, which returns a line about how the project recovered."""

    def __init__(self, work, url, vocabulary):
        self.work = work
        entry = {"url": url, "sha256": hashlib.sha256(vocabulary).hexdigest()}
        self.settings = {"tokenizers": {"toy": entry | {"pattern": "cl100k_base"}}, "models": {}}
        self.settings["studies"] = ["formats", "budgets"]  # every kind of job, and few of each
        first = self.project("earlier", studies=["formats"])
        self.earlier = project.published(self.run(first), first)
        folder, start = self.project("undisturbed"), time.monotonic()
        self.expected = project.digest(self.run(folder), folder)
        self.seconds = time.monotonic() - start

    def project(self, name, **changes):
        """Create a project that already holds one published run."""
        folder = project.lay_out(self.work / name, **self.settings | changes)
        if name != "earlier":
            shutil.copytree(self.earlier, folder / "reports" / self.earlier.name)
        return folder

    def environment(self, folder):
        return {"ALMANAC_CACHE": str(folder / "cache"), "ALMANAC_SKIP_SOURCES": "pypi,npm,hub"}

    def run(self, folder, *options):
        return project.run(folder, *options, env=self.environment(folder))

    def recovers(self, folder):
        """Check that no run was harmed, and that running again gives the expected digest."""
        assert self.earlier.name in [run.name for run in project.runs_in(folder)]
        assert not [problem for run in project.runs_in(folder) for problem in problems(run)]
        done = self.run(folder)
        if locked := done.returncode != 0:
            assert "--unlock" in done.stderr, done.stderr[-2000:]
            assert self.run(folder, "--unlock").returncode == 0
            done = self.run(folder)
        assert project.digest(done, folder) == self.expected
        assert [problems(run) for run in project.runs_in(folder)] == [[], []]
        assert all((run / "index.html").exists() for run in project.runs_in(folder))
        return "recovered after --unlock" if locked else "recovered"

    def kill(self, seed):
        """Kill a run. Every fourth kill waits for publishing; the rest come at any time."""
        folder, rng = self.project(f"kill-{seed}"), random.Random(seed)
        process = subprocess.Popen(
            project.command(),
            cwd=folder,
            env=os.environ | self.environment(folder),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        if seed % 4 == 0:
            while process.poll() is None and not (folder / "reports/.lock").exists():
                time.sleep(0.0005)
            time.sleep(0.4 * rng.random() ** 4)
        else:
            time.sleep(0.85 * self.seconds * rng.random())
        if process.poll() is not None:
            return f"finished before the kill, {self.recovers(folder)}"
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        stage = "while staging" if any(folder.glob("reports/.staging-*/run")) else "elsewhere"
        return f"killed {stage} with {len(project.runs_in(folder))} run(s), {self.recovers(folder)}"

    def bad_disk(self, place, read_only):
        folder = self.project(f"disk-{place}-{read_only}")
        disk = folder / place
        disk.mkdir(exist_ok=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], check=True)
        try:
            if place == "reports":
                shutil.copytree(self.earlier, disk / self.earlier.name)
            if read_only:
                subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
            else:
                spare = 0 if place == "cache" else 40_000  # so that it fills in mid-write
                (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - spare))
            done = self.run(folder)
            cause = "Read-only file system" if read_only else "No space left"
            assert done.returncode and cause in done.stderr, done.stderr[-2000:]
            assert "Traceback" not in done.stderr, done.stderr[-3000:]
            subprocess.run(["mount", "-o", "remount,rw,size=128m", disk], check=True)
            return self.recovers(folder)
        finally:
            subprocess.run(["umount", disk], check=True)

    def full_project_disk(self, spare_kb):
        """Put the whole project, Snakemake's own records included, on a disk that fills up."""
        disk = self.work / f"full-{spare_kb}"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], check=True)
        try:
            folder = self.project(disk.name)
            (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - spare_kb * 1024))
            done = self.run(folder, "--quiet", "rules")
            assert done.returncode and "No space left" in done.stderr, done.stderr[-3000:]
            assert "Traceback" not in done.stderr and 'File "' not in done.stderr, done.stderr
            (disk / "ballast").unlink()
            return f"exit {done.returncode}, {self.recovers(folder)}"
        finally:
            subprocess.run(["umount", disk], check=True)

    def closed_pipe(self, stage):
        """Stop reading the output of plain `snakemake` at a stage, as `grep -m1` does."""
        folder = self.project(f"pipe-{stage}")
        command = [sys.executable, "-m", "snakemake", "-s", project.CLONE / "Snakefile", "-c2"]
        with subprocess.Popen(
            [*command, "--configfile", "config.yaml", "--quiet", "rules"],
            cwd=folder,
            env=os.environ | self.environment(folder),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            assert any(stage in line for line in process.stdout)
            process.stdout.close()
            try:
                assert process.wait(timeout=300) == 0
            finally:
                process.kill()
        assert len(project.runs_in(folder)) == 2
        return self.recovers(folder)

    def stale_sequence(self, seed):
        """Edit, switch config, interrupt, copy and damage, in a seeded order, three times over."""
        finished = self.work / "sequences"
        if not finished.exists():
            project.published(project.run(sequences.lay_out(finished)), finished)
        refusals = sequences.play(finished, self.work / f"sequence-{seed}", seed, rounds=3)
        return f"a clean folder's digest each time, after {refusals} refusal(s)"

    def damaged_cache(self):
        folder = self.project("damaged")
        assert self.run(folder, "--until", "fetch").returncode == 0
        (cached,) = (folder / "cache/sha256").iterdir()
        cached.write_bytes(cached.read_bytes()[:-40])
        return self.recovers(folder)

    def two_at_once(self, shared):
        first, second = self.project(f"{shared}-1"), self.project(f"{shared}-2")
        (first / shared).mkdir(exist_ok=True)
        shutil.rmtree(second / shared, ignore_errors=True)
        (second / shared).symlink_to(first / shared)
        with ThreadPoolExecutor() as pool:
            for folder, done in zip(
                (first, second), pool.map(self.run, (first, second)), strict=True
            ):
                assert project.digest(done, folder) == self.expected
        return self.recovers(first)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="run a subset")
    parser.add_argument("--only", default="", metavar="REGEX", help="run the faults of this name")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not args.inside:
        user = ["--map-root-user"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--mount", *user, sys.executable, *sys.argv, "--inside"])
    os.environ["NO_PROXY"] = "127.0.0.1"
    tickets = (project.CLONE / "config/examples/tickets.csv").read_text()
    vocabulary = rank_file.dump(train(tickets, 300).vocabulary).encode()
    with (
        tempfile.TemporaryDirectory() as work,
        serving(lambda request: request.reply(vocabulary)) as server,
    ):
        trials = Trials(Path(work), f"{server.url}/toy.tiktoken", vocabulary)
        faults = {
            "a damaged cache file": trials.damaged_cache,
            "a full disk for reports": partial(trials.bad_disk, "reports", False),
            "read-only reports": partial(trials.bad_disk, "reports", True),
            "two runs that share reports": partial(trials.two_at_once, "reports"),
            "a full disk for the project": partial(trials.full_project_disk, 0),
            "a pipe closed at publishing": partial(trials.closed_pipe, "Publishing"),
        }
        if not args.quick:
            faults |= {
                "a full disk for the cache": partial(trials.bad_disk, "cache", False),
                "a full disk for data": partial(trials.bad_disk, "data", False),
                "a read-only cache": partial(trials.bad_disk, "cache", True),
                "a read-only data folder": partial(trials.bad_disk, "data", True),
                "two runs that share a cache": partial(trials.two_at_once, "cache"),
                "a pipe closed at fetching": partial(trials.closed_pipe, "Fetching"),
            }
            for spare_kb in (100, 300, 900):
                name = f"a full disk for the project after {spare_kb} KB"
                faults[name] = partial(trials.full_project_disk, spare_kb)
        for seed in range(1, 2 if args.quick else SEQUENCES + 1):
            faults[f"stale sequence {seed}"] = partial(trials.stale_sequence, seed)
        kills = range(3, 6) if args.quick else range(1, KILLS + 1)
        faults |= {f"kill {seed}": partial(trials.kill, seed) for seed in kills}
        for name, fault in faults.items():
            if re.search(args.only, name):
                print(f"{name}: {fault()}", flush=True)


if __name__ == "__main__":
    main()
