"""What the rule files call: the names of files, and each job's settings."""

import functools
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from token_almanac.config.load import load, read_settings
from token_almanac.errors import UserError, describe
from token_almanac.files import sha256_json
from token_almanac.jobs import layout, libraries
from token_almanac.jobs.job import Job
from token_almanac.jobs.project import Project
from token_almanac.pipeline import stamps
from token_almanac.pipeline.fetch import Fetch
from token_almanac.pipeline.order import Order
from token_almanac.tables.schema import BY_STUDY

Wildcards = Mapping[str, str]


@contextmanager
def _one_line() -> Iterator[None]:
    """A user's mistake ends in one line and exit status 2."""
    try:
        yield
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr, flush=True)
        os._exit(2)  # Snakemake would show any exception as a traceback; it holds no lock yet


class Almanac:
    def __init__(self, settings: Mapping[str, Any], workflow: Any) -> None:
        with _one_line():
            for path in workflow.overwrite_configfiles:
                read_settings(Path(path))  # Snakemake lets a repeated key pass
            self.project = Project(load(settings), workflow.overwrite_configfiles)
        self.config = self.project.config
        self.root = str(workflow.modifier.path_modifier.replace_prefix(""))
        self._main = bool(workflow.is_main_process)  # not on a cluster's node
        self._libraries = sha256_json(libraries.versions(libraries.SHAPING))
        self._content = functools.cache(stamps.content)
        self._stale: set[str] = set()
        self._jobs: dict[str, tuple[Job, Order]] = {}

    def texts(self, study: str | None = None) -> list[str]:
        """The text sets that are counted for a study, or for all."""
        return [layout.texts(label) for label in self.project.labels(study)]

    def counts(self, study: str | None = None) -> list[str]:
        batches = self.project.counted(study).batches
        return [layout.counts(name, batch) for name, own in batches.items() for batch in own]

    def tables(self, study: str | None = None) -> list[str]:
        """A study's tables, or all of the run's."""
        studies = [study] if study else self.project.folders
        return [layout.table(table.name) for name in studies for table in BY_STUDY[name]]

    def _job(self, kind: Any, wildcards: Wildcards) -> tuple[Job, Order]:
        values, folder = dict(wildcards.items()), kind.__module__.split(".")[-2]
        name = "/".join([folder, kind.__name__, *values.values()])
        if name not in self._jobs:
            with _one_line():
                if kind.__name__ == "Tabulate" and folder not in self.project.folders:
                    raise UserError(f"config: `studies:` leaves out {folder}. Add it there.")
                job: Job = kind.of(self.project, **values)
                self._jobs[name] = job, Order.of(job, name, self.root, self._libraries)
                if self._main and stamps.signal(*self._jobs[name], self._content):
                    self._stale.add(name)
        return self._jobs[name]

    def page(self) -> str | None:
        """The page's path, if the targets include it and it is up to date."""
        if "pipeline/Publish" not in self._jobs or self._stale:  # as with --until
            return None
        return os.fsdecode(Path(self.root, layout.PUBLISHED).read_bytes())

    def job(self, kind: type[Job]) -> Callable[[Wildcards, object], list[str]]:
        """The rule's parameter `job`, which scripts/job.py runs.

        The stamps notice when it changes. Taking `output` tells Snakemake not to track it too, for
        which even a run with nothing to do would import pandas.
        """
        return lambda wildcards, output: list(self._job(kind, wildcards)[1])

    def sources(self, kind: type[Job]) -> Callable[[Wildcards], list[str]]:
        """The text sets that the job's settings name."""
        return lambda wildcards: [*map(layout.texts, self._job(kind, wildcards)[0].sources())]

    def changed(self, kind: type[Job]) -> Callable[[Wildcards], list[str]]:
        """Inputs that are new whenever the job's settings, code or files are: see stamps.py.

        One is the fetch's output. It is ancient, so that a new entry doesn't run every job again.
        Snakemake looks for no other cause to run a job that comes after one that it runs, so for
        a stale job it is not ancient.
        """

        def files(wildcards: Wildcards) -> list[str]:
            name = self._job(kind, wildcards)[1].name
            fetched = layout.FETCHED if name in self._stale else ancient(layout.FETCHED)
            return [layout.kept(name, "signal"), *([] if kind is Fetch else [fetched])]

        return files

    def memory(self, section: str, times: int = 20) -> Callable[[Wildcards], int]:
        """In MB: enough for the default inputs, and more for a job that holds large local ones.

        It holds the section's entry that the wildcard `name` gives, or else any of them.
        """

        def megabytes(wildcards: Wildcards) -> int:
            name, sizes = wildcards.get("name"), self.project.sizes
            held = [f"{section}.{name}"] if name else [k for k in sizes if k.startswith(section)]
            return 1500 + times * (sum(sizes.get(label, 0) for label in held) >> 20)

        return megabytes
