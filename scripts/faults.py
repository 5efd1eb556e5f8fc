"""Break the workflow in many ways. After each, every run must verify and the next must finish.

Linux only. It works in a mount namespace of its own, to make full and read-only disks, and its
inputs come from a loopback server into a cache of its own.
"""

import argparse
import hashlib
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from support import project
from support.server import serving
from token_almanac import train
from token_almanac.runs.verify import problems
from token_almanac.tokenization import rank_file

KILLS = 20


class Trials:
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
        """A fresh project, which already holds one published run."""
        folder = project.lay_out(self.work / name, **self.settings | changes)
        if name != "earlier":
            shutil.copytree(self.earlier, folder / "reports" / self.earlier.name)
        return folder

    def environment(self, folder):
        return {"ALMANAC_CACHE": str(folder / "cache"), "ALMANAC_SKIP_SOURCES": "pypi,npm,hub"}

    def run(self, folder, *options):
        return project.run(folder, *options, env=self.environment(folder))

    def recovers(self, folder):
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
        """Every fourth kill waits for publishing to begin; the rest come at any time."""
        folder, draw = self.project(f"kill-{seed}"), random.Random(seed)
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
            time.sleep(0.4 * draw.random() ** 4)
        else:
            time.sleep(0.85 * self.seconds * draw.random())
        if process.poll() is not None:
            return f"finished before the kill, {self.recovers(folder)}"
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        stage = "while staging" if (folder / "reports/.unpublished").exists() else "elsewhere"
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
    parser.add_argument("--quick", action="store_true", help="a subset")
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
        }
        if not args.quick:
            faults |= {
                "a full disk for the cache": partial(trials.bad_disk, "cache", False),
                "a full disk for data": partial(trials.bad_disk, "data", False),
                "a read-only cache": partial(trials.bad_disk, "cache", True),
                "a read-only data folder": partial(trials.bad_disk, "data", True),
                "two runs that share a cache": partial(trials.two_at_once, "cache"),
            }
        kills = range(3, 6) if args.quick else range(1, KILLS + 1)
        faults |= {f"kill {seed}": partial(trials.kill, seed) for seed in kills}
        for name, fault in faults.items():
            print(f"{name}: {fault()}", flush=True)


if __name__ == "__main__":
    main()
