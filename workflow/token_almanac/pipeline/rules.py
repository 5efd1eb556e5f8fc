"""The helper that the rule files call, as `almanac`, to get a rule's files and params."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from token_almanac.config.base import Entry
from token_almanac.config.catalogue import read_settings
from token_almanac.config.load import load
from token_almanac.config.schema import Config
from token_almanac.core import code, outputs
from token_almanac.core.errors import UserError, describe
from token_almanac.core.files import errors_naming
from token_almanac.download.fetch import is_local
from token_almanac.download.pool import share_with_jobs
from token_almanac.pipeline import paths, receipts, scratch
from token_almanac.pipeline.inputs import Input, chat_state, has_floating_chat, pin_state
from token_almanac.pipeline.internals import Internals
from token_almanac.pipeline.project import Project, Study, tokenizers_with_chat, toy_mixes
from token_almanac.pipeline.receipts import RERUN_MARKER
from token_almanac.runs.run import listing_digest
from token_almanac.runs.tables.schema import BY_STUDY

Wildcards = Mapping[str, str]
BASE_MEMORY_MB = 1500  # enough for any job on the default inputs
_ROOM_TO_START_BYTES = 64 << 10


class RuleHelper:
    """Creating one loads the config, and exits with one line if the run can't start."""

    def __init__(
        self, settings: Mapping[str, Any], registry: Mapping[str, Study], snakemake: Internals
    ) -> None:
        self._snakemake = snakemake
        self._root = Path(snakemake.prefix)
        with _exit_on_user_error():
            for path in snakemake.configfiles:
                read_settings(Path(path))  # refuses a repeated key, which Snakemake accepts
                if _is_config_of_run(Path(path)):
                    settings = _with_patterns_of_older_run(settings, Path(path))
            self.project = Project(load(settings), registry, self._root)
            self._reports = Path(self.project.config.reports).expanduser()
            outputs.check_outside_runs(self._reports / "index.html")
            is_shared = snakemake.is_module and not snakemake.prefix
            scratch.check(self._root, self._reports, self.table_files(), is_shared=is_shared)
            # If .snakemake/ is deleted, Snakemake takes every result for current. The marker is
            # deleted with it and is an input of the first rules, so a new one reruns everything.
            if not RERUN_MARKER.exists():
                RERUN_MARKER.parent.mkdir(exist_ok=True)
                RERUN_MARKER.touch()
            _check_disk_has_room(RERUN_MARKER.parent)
            share_with_jobs(RERUN_MARKER.parent)
        # Snakemake would put a module's prefix before a relative path.
        self._marker = str(RERUN_MARKER.absolute() if snakemake.prefix else RERUN_MARKER)

    # Inputs and outputs

    def study_marker(self, study: str) -> Callable[[Wildcards], list[str]]:
        """Return the first input of a study's rule, which refuses a study that is turned off."""

        def files(wildcards: Wildcards) -> list[str]:
            with _exit_on_user_error():
                if study not in self.project.studies:
                    raise UserError(f"config: `studies:` leaves out {study}. Add it there.")
            return [self._marker]

        return files

    def fetch_markers(self, *wanted: str) -> list[str]:
        """List the inputs that make a job wait until some entries are in the cache.

        Give the entries by label ("corpora.udhr") or by section ("corpora"). For a toy tokenizer
        the job waits for its folder.
        """
        return [*self.download_markers(*wanted), *self.toy_folders(*wanted)]

    def toy_folders(self, *wanted: str) -> list[str]:
        """List the folders of the toy tokenizers among some entries."""
        return [
            paths.toy_tokenizer(name)
            for name in toy_mixes(self.project.config)
            if "tokenizers" in wanted or f"tokenizers.{name}" in wanted
        ]

    def download_markers(self, *wanted: str) -> list[str]:
        """List only the markers of the remote ones among some entries."""
        remote = [
            label
            for label, entry in self.project.entries.items()
            if (label in wanted or label.partition(".")[0] in wanted) and _needs_fetching(entry)
        ]
        return [self._marker, *map(paths.fetched, remote)]

    def text_sets(self, labels: Iterable[str]) -> list[str]:
        return [paths.texts(label) for label in labels]

    def count_folders(self, study: str | None = None) -> list[str]:
        """List every tokenizer's counts of a study's text sets, or of all text sets."""
        labels = self.project.labels(study)
        return [
            paths.counts(tokenizer, batch)
            for tokenizer in self.project.config.tokenizers
            for batch, sets in self.project.batches(tokenizer).items()
            if not study or sets.keys() & labels
        ]

    def table_files(self, study: str | None = None) -> list[str]:
        """List a study's tables, or all the tables of the run."""
        studies = [study] if study else self.project.studies
        return [paths.table(table.name) for name in studies for table in BY_STUDY[name]]

    # Params and resources

    def call_params(self, function: str, /, **settings: object) -> dict[str, object]:
        """Return the params of a rule that runs `function(job, **settings)`.

        A setting may be a function of the wildcards. Snakemake compares params as an unnamed set,
        and drops any that is not of a built-in type. So each is a dict of one key, holding JSON.
        """
        code_digests = code.dependency_digests(function.rpartition(".")[0])
        return {
            "runs": {"runs": function},
            **{name: _setting_param(name, value) for name, value in settings.items()},
            **{file: {"code": {file: digest}} for file, digest in code_digests.items()},
            "libraries": {"libraries": code.versions(code.TABLE_LIBRARIES)},
            "root": {"root": self._snakemake.prefix},
            "missing": _missing_inputs,
        }

    def config_with_only(self, label: str) -> Config:
        """Return a config of one entry, without its pin, since the fetch job makes the pin."""
        section, _, name = label.partition(".")
        return Config().model_copy(update={section: {name: self.project.input(label).entry}})

    def pin_states(self) -> dict[str, str]:
        """Return the state of each entry whose content its own keys don't decide."""
        entries = self.project.entries.items()
        return {label: state for label, entry in entries if (state := pin_state(label, entry))}

    def chat_states(self) -> dict[str, str]:
        """Return the state of each tokenizer's chat template and settings files."""
        tokenizers = tokenizers_with_chat(self.project.config)
        return {name: chat_state(name, entry) for name, entry in tokenizers.items()}

    def needs_chat_pin(self, label: str) -> bool:
        """Return whether an entry's fetch job must also pin its chat template on the Hub."""
        tokenizers = tokenizers_with_chat(self.project.config).items()
        return label in {
            f"tokenizers.{name}" for name, each in tokenizers if has_floating_chat(each)
        }

    def reports_changed_at(self) -> int:
        """Return when the reports folder was last found changed since publishing, in nanoseconds.

        A new value reruns `publish`, as after a page was deleted or a run was added. The folder's
        listing can't be the param itself, because publishing changes it.
        """
        with suppress(OSError, ValueError, KeyError, TypeError):
            state = json.loads((self._root / paths.REPORTS_STATE).read_bytes())
            page = os.fsdecode((self._root / paths.PUBLISHED).read_bytes())
            if (state["listing"], state["page"]) == (listing_digest(self._reports), page):
                return int(state["changed_at"])
        return time.time_ns()

    def memory_mb(self, section: str, factor: int = 20) -> Callable[[Wildcards], int]:
        """Estimate a job's memory: a base amount, plus `factor` times the size of its local files.

        Those are the section's entry that the wildcard `name` gives, or else the whole section.
        """

        def megabytes(wildcards: Wildcards) -> int:
            sizes = self.project.sizes
            if name := wildcards.get("name"):
                size = sizes.get(f"{section}.{name}", 0)
            else:
                size = sum(sizes[label] for label in sizes if label.startswith(section))
            return BASE_MEMORY_MB + factor * (size >> 20)

        return megabytes

    # Checking results against their receipts

    def planned_jobs_param(self, wildcards: Wildcards, input: Iterable[str]) -> dict[str, object]:
        """Return the param that tells `publish` which jobs should have made the tables.

        Snakemake doesn't compare a param whose function takes `input`, so this one reruns nothing.
        """
        jobs = self._planned_jobs(input) if self._snakemake.is_running_jobs else []
        return {"planned_jobs": to_jsonable_python(jobs)}

    def remove_stale_after_damage(self) -> None:
        """If a job failed on a damaged input, check the other results, so that one rerun is enough.

        The job can't do that itself: it has no job graph, and other jobs may still be running.
        """
        flag = self._root / paths.DAMAGE_FOUND
        if flag.exists():
            tables = [str(self._root / table) for table in self.table_files()]
            receipts.remove_stale(self._root, self._planned_jobs(tables))
            flag.unlink()

    def _planned_jobs(self, files: Iterable[str]) -> list[receipts.PlannedJob]:
        return [receipts.plan(*job) for job in self._snakemake.jobs_behind({*files})]


@contextmanager
def _exit_on_user_error() -> Iterator[None]:
    """End the process with one line and status 2. Snakemake would show a traceback."""
    try:
        yield
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr, flush=True)
        os._exit(2)


def _is_config_of_run(path: Path) -> bool:
    return path.name == "config.yaml" and path.with_name("manifest.json").is_file()


def _with_patterns_of_older_run(settings: Mapping[str, Any], path: Path) -> Mapping[str, Any]:
    """Keep the pattern that a published run trained with, if its config.yaml doesn't state it.

    Such a run is from before mixes had a `pattern`, when all used cl100k_base's.
    """
    recorded, mixes = read_settings(path).get("mixes", {}), settings.get("mixes")
    if not recorded or not isinstance(mixes, Mapping):
        return settings
    with_patterns = {
        name: {"pattern": "cl100k_base", **mix}
        if name in recorded and isinstance(mix, Mapping)
        else mix
        for name, mix in mixes.items()
    }
    return {**settings, "mixes": with_patterns}


def _needs_fetching(entry: Entry) -> bool:
    """Return whether an entry is remote, or is a local tokenizer with a remote chat template."""
    if getattr(entry, "mix", None):
        return False
    chat: Entry | None = getattr(entry, "chat", None)
    return not is_local(entry) or (chat is not None and not is_local(chat))


def _check_disk_has_room(folder: Path) -> None:
    """Raise an OSError now, rather than when Snakemake has written half of its lock."""
    with errors_naming(Path.cwd()), tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(bytes(_ROOM_TO_START_BYTES))


def _to_json(value: object) -> object:
    """Turn a setting into JSON values. An `Input` also gets the current state of its pin."""
    if isinstance(value, Input):
        detail = value.detail + pin_state(value.label, value.entry)
        return {"label": value.label, "entry": _to_json(value.entry), "detail": detail}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    if isinstance(value, Mapping):
        return {key: _to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_to_json(item) for item in value]
    return to_jsonable_python(value)


def _setting_param(name: str, value: Any) -> Callable[[Wildcards], dict[str, object]]:
    """Wrap a setting in a function, which Snakemake calls again just before the job runs.

    By then the job's entries have been fetched, so the param includes their new pins.
    """

    def param(wildcards: Wildcards) -> dict[str, object]:
        with _exit_on_user_error():
            return {name: _to_json(value(wildcards) if callable(value) else value)}

    return param


def _missing_inputs(wildcards: Wildcards, **job: Any) -> dict[str, list[str]]:
    """List missing inputs, so that Snakemake reruns the job after an upstream failure.

    The list is empty whenever a job runs, so a job that has lost an input differs from its record.
    `input` comes through `**job`, since Snakemake wouldn't compare the param if it were named.
    """
    return {"missing": [path for path in job["input"] if not os.path.exists(path)]}
