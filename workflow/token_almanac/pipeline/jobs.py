"""A job, and the set of them that Snakemake's rules look up."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from token_almanac.files import sha256_json
from token_almanac.pipeline.code import step_digest
from token_almanac.steps.spec import Spec

PREPARED = "data/prepared"


@dataclass(frozen=True)
class Job:
    step: str  # its module in token_almanac.steps
    name: str
    spec: Spec
    needs: list[str]  # the folders of the jobs that it reads
    folder: str
    size: int = 0  # bytes of input that it holds in memory, where that is known

    @property
    def order(self) -> str:
        return order(self.step, self.spec)


def order(step: str, spec: Spec) -> str:
    """What workflow/scripts/step.py is handed."""
    return json.dumps({"step": step, "spec": spec})


class Jobs:
    """Each job's folder is named by a digest of its code, its settings and its inputs' folders.

    So a folder that exists is up to date, whatever the file times and Snakemake's records say.
    """

    def __init__(self) -> None:
        self._by_folder: dict[str, Job] = {}

    def add(
        self,
        stage: str,
        step: str,
        name: str,
        spec: Spec,
        needs: Iterable[Job] = (),
        detail: str = "",
        size: int = 0,
    ) -> Job:
        key = sha256_json([step_digest(step), spec, detail])[:12]
        folder = f"{PREPARED}/{stage}/{name}-{key}"
        job = Job(step, name, spec, sorted({other.folder for other in needs}), folder, size)
        return self._by_folder.setdefault(folder, job)

    def in_stage(self, stage: str) -> list[Job]:
        prefix = f"{PREPARED}/{stage}/"
        return [job for folder, job in self._by_folder.items() if folder.startswith(prefix)]

    def stage(self, name: str) -> "Stage":
        return Stage(name, self)

    def __getitem__(self, folder: str) -> Job:
        return self._by_folder[folder]


@dataclass(frozen=True)
class Stage:
    """What a rule needs to know about its jobs. The methods take the rule's wildcards."""

    name: str
    jobs: Jobs

    @property
    def output(self) -> str:
        return f"{PREPARED}/{self.name}/{{job}}"

    @property
    def log(self) -> str:
        return f"{PREPARED}/logs/{self.name}/{{job}}.log"

    def _job(self, wildcards: Any) -> Job:
        return self.jobs[self.output.format(job=wildcards.job)]

    def needs(self, wildcards: Any) -> list[str]:
        return self._job(wildcards).needs

    def order(self, wildcards: Any) -> str:
        return self._job(wildcards).order

    def memory(self, wildcards: Any) -> int:
        """In MB: enough for the default inputs, and more for a job that holds a large one."""
        return 1500 + 20 * (self._job(wildcards).size >> 20)
