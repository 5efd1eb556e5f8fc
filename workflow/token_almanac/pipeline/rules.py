"""What the rule files call: the names of a rule's files, and its params."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from token_almanac.config.load import load, read_settings
from token_almanac.config.schema import Config
from token_almanac.core import code
from token_almanac.core.errors import UserError, describe
from token_almanac.download.fetch import is_local
from token_almanac.pipeline import paths
from token_almanac.pipeline.inputs import Input, pin_state
from token_almanac.pipeline.internals import Internals
from token_almanac.pipeline.project import Project, Study
from token_almanac.runs.run import listing
from token_almanac.runs.tables.schema import BY_STUDY

Wildcards = Mapping[str, str]
# Without its records, Snakemake takes every result for current. This file is lost with them, and
# made anew it is newer than every result.
_MARKER = Path(".snakemake/almanac.marker")


@contextmanager
def _one_line() -> Iterator[None]:
    """A user's mistake ends in one line and exit status 2."""
    try:
        yield
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr, flush=True)
        os._exit(2)  # Snakemake would show any exception as a traceback; it holds no lock yet


def _json(value: object) -> object:
    if isinstance(value, Input):
        detail = value.detail + pin_state(value.label, value.entry)
        return {"label": value.label, "entry": _json(value.entry), "detail": detail}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    if isinstance(value, Mapping):
        return {key: _json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json(item) for item in value]
    return to_jsonable_python(value)


def _setting(name: str, value: Any) -> Callable[[Wildcards], dict[str, object]]:
    """Snakemake asks again just before the job runs, so the param has a pin that a fetch made."""

    def param(wildcards: Wildcards) -> dict[str, object]:
        with _one_line():
            return {name: _json(value(wildcards) if callable(value) else value)}

    return param


def _missing(wildcards: Wildcards, **job: Any) -> dict[str, list[str]]:
    """Empty whenever a job runs, so a job that has lost an input differs from its record.

    Or else, once the job before it had failed, Snakemake would keep its old result. Snakemake
    doesn't compare a param whose function has an argument named `input`.
    """
    return {"missing": [path for path in job["input"] if not os.path.exists(path)]}


class Almanac:
    def __init__(
        self, settings: Mapping[str, Any], registry: Mapping[str, Study], snakemake: Internals
    ) -> None:
        self._prefix = snakemake.prefix
        with _one_line():
            for path in snakemake.configfiles:
                read_settings(Path(path))  # Snakemake lets a repeated key pass
            self.project = Project(load(settings), registry)
            if not _MARKER.exists():
                _MARKER.parent.mkdir(exist_ok=True)
                _MARKER.touch()
        self._marker = str(_MARKER.absolute() if self._prefix else _MARKER)

    def call(self, function: str, /, **settings: object) -> dict[str, object]:
        """The params of a rule that calls a function of the package: `function(job, **settings)`.

        A setting may be a function of the wildcards. Snakemake compares params as an unnamed set
        and drops those of other types than Python's own, so each is a dict of one key and JSON.
        """
        files = code.dependency_digests(function.rpartition(".")[0])
        return {
            "runs": {"runs": function},
            **{name: _setting(name, value) for name, value in settings.items()},
            **{file: {"code": {file: digest}} for file, digest in files.items()},
            "libraries": {"libraries": code.versions(code.TABLE_LIBRARIES)},
            "root": {"root": self._prefix},
            "missing": _missing,
        }

    def chosen(self, study: str) -> Callable[[Wildcards], list[str]]:
        """An input of each rule that writes tables. It refuses a study that the config lacks."""

        def files(wildcards: Wildcards) -> list[str]:
            with _one_line():
                if study not in self.project.folders:
                    raise UserError(f"config: `studies:` leaves out {study}. Add it there.")
            return [self._marker]

        return files

    def fetched(self, *wanted: str) -> list[str]:
        """What a job waits for if it opens entries, given by their labels or their sections."""
        remote = [
            label
            for label, entry in self.project.entries.items()
            if (label in wanted or label.partition(".")[0] in wanted) and not is_local(entry)
        ]
        return [self._marker, *map(paths.fetched, remote)]

    def alone(self, label: str) -> Config:
        """A config of one entry as it is written, since a fetch makes the pin itself."""
        section, _, name = label.partition(".")
        return Config().model_copy(update={section: {name: self.project.input(label).entry}})

    def texts(self, labels: Iterable[str]) -> list[str]:
        return [paths.texts(label) for label in labels]

    def counts(self, study: str | None = None) -> list[str]:
        """Every tokenizer's counts of a study's text sets, or of all."""
        labels = self.project.labels(study)
        return [
            paths.counts(tokenizer, batch)
            for tokenizer in self.project.config.tokenizers
            for batch, sets in self.project.batches(tokenizer).items()
            if not study or sets.keys() & labels
        ]

    def tables(self, study: str | None = None) -> list[str]:
        """A study's tables, or all of the run's."""
        studies = [study] if study else self.project.folders
        return [paths.table(table.name) for name in studies for table in BY_STUDY[name]]

    def pins(self) -> dict[str, str]:
        entries = self.project.entries.items()
        return {label: state for label, entry in entries if (state := pin_state(label, entry))}

    def edits_to_reports(self) -> int:
        """How often reports/ was found otherwise than publishing left it: a page lost, a run added.

        Its listing can't be a param, since publishing changes it.
        """
        try:
            left = json.loads(Path(self._prefix, paths.REPORTS_LEFT).read_bytes())
        except FileNotFoundError:
            return 0
        edits: int = left["edits"]
        is_as_left = left["listing"] == listing(Path(self.project.config.reports).expanduser())
        return edits if is_as_left else edits + 1

    def memory(self, section: str, times: int = 20) -> Callable[[Wildcards], int]:
        """In MB: enough for the default inputs, and more for a job that holds large local ones.

        It holds the section's entry that the wildcard `name` gives, or else any of them.
        """

        def megabytes(wildcards: Wildcards) -> int:
            name, sizes = wildcards.get("name"), self.project.sizes
            held = [f"{section}.{name}"] if name else [k for k in sizes if k.startswith(section)]
            return 1500 + times * (sum(sizes.get(label, 0) for label in held) >> 20)

        return megabytes
