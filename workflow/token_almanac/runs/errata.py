"""What has been found wrong in a run since it was published.

A run's manifest and tables never change, so two files outside the digest hold this:

- errata.yaml, beside the runs, is written by hand. It lists the mistakes in their results.
- corrections.yaml, in a run's folder, is written by the workflow. It holds an input's title,
  licence or credit, if the config now words it differently from the manifest.
"""

import functools
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from token_almanac.core.errors import UserError, note
from token_almanac.core.files import read_text
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs import metadata
from token_almanac.runs.manifest import input_label
from token_almanac.runs.run import Run, folders_in, is_named

CORRECTIONS = "corrections.yaml"
_ERRATA = "errata.yaml"
_ERRATA_LIMIT_MB = 1
_CORRECTABLE_FIELDS = ("title", "licence", "credit")
_HEADER = "# Corrected since this run was published. manifest.json keeps the wording that it had.\n"

Corrections = dict[str, dict[str, str]]  # an input's label, to the new text of its fields


class BadErrataFile(UserError):
    """errata.yaml as a whole can't be read, so the fault is not that of any one run."""


class _TextLoader(yaml.BaseLoader):
    """Load every value as text, since an id such as 0123 or 9e45 looks like a number."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):  # a forgotten dash would otherwise lose an entry
            raise yaml.YAMLError(f"the entry at line {node.start_mark.line + 1} repeats a key")
        return mapping


def notes_for(run: Run) -> list[str]:
    """Return the run's errata. Raise UserError if an entry for this run is faulty.

    A faulty entry for another run doesn't matter here. One that names no run, as after its run
    was moved away, gets a note.
    """
    path = run.folder.resolve().parent / _ERRATA
    entries = _read_errata(path)
    folders = folders_in(path.parent) if entries else []
    notes = []
    for number, entry in enumerate(entries, start=1):
        where = f"{path}, entry {number},"
        prefix = entry["run"].lower()
        named = {folder.name for folder in folders if is_named(folder, prefix)}
        if (run.id if "-" in prefix else run.digest).startswith(prefix):
            named.add(run.id)  # its folder may have been renamed
        if not named:
            _note_once(f"{where} is not shown: '{prefix}' names no run there. Correct the id.")
        elif run.id in named:
            if len(named) > 1:
                raise UserError(f"{where} fits {' and '.join(sorted(named))}. Give more of the id.")
            notes.append(_note_of(entry, where))
    return notes


def _read_errata(path: Path) -> list[dict[str, Any]]:
    """Read the entries, and check only that each has a `run`."""
    if not path.exists():
        return []
    try:
        entries = yaml.load(read_text(path, limit_mb=_ERRATA_LIMIT_MB), _TextLoader) or []
    except (yaml.YAMLError, RecursionError) as error:
        raise BadErrataFile(f"{path} is not valid YAML: {error}") from None
    except UserError as error:
        raise BadErrataFile(str(error)) from None
    if not isinstance(entries, list):
        raise BadErrataFile(f"{path} must be a list, each item with a `run` and a `note`.")
    for number, entry in enumerate(entries, start=1):
        if not (isinstance(entry, dict) and isinstance(entry.get("run"), str) and entry["run"]):
            raise BadErrataFile(
                f"{path}, entry {number}, needs a `run` and a `note`, both as text."
            )
    return entries


def _note_of(entry: Mapping[str, Any], where: str) -> str:
    for key in entry:
        if key not in ("run", "note"):
            raise UserError(
                f"{where} has the key '{key}'. It takes one `run` and one `note`. Put a note "
                "that has a colon or a comma in quotes."
            )
    text = entry.get("note")
    if not isinstance(text, str) or not text.strip():
        raise UserError(f"{where} needs a `run` and a `note`, both as text.")
    return text.strip()


@functools.cache
def _note_once(message: str) -> None:
    note(message)


def read_corrections(run: Run) -> Corrections:
    """Read the run's corrections.yaml. Most runs have none."""
    path = run.folder / CORRECTIONS
    corrections = (read_yaml(path) if path.exists() else None) or {}
    labels = {input_label(item) for item in run.manifest["inputs"]}

    def is_valid(label: object, fields: object) -> bool:
        if label not in labels or not isinstance(fields, dict):
            return False
        return all(
            field in _CORRECTABLE_FIELDS and isinstance(text, str) for field, text in fields.items()
        )

    if not isinstance(corrections, dict) or not all(is_valid(*i) for i in corrections.items()):
        raise UserError(f"{path} is damaged. Delete it, and run the workflow to write it again.")
    return corrections


def corrected_inputs(run: Run) -> list[dict[str, Any]]:
    """Return the manifest's inputs with the corrections applied."""
    corrections = read_corrections(run)
    return [item | corrections.get(input_label(item), {}) for item in run.manifest["inputs"]]


def record_corrections(run: Run, inputs: Sequence[Mapping[str, Any]]) -> None:
    """Save where today's `inputs` are worded differently from the manifest's."""
    published = {input_label(item): item for item in run.manifest["inputs"]}
    corrections: Corrections = {}
    for item in inputs:
        label = input_label(item)
        for field in _CORRECTABLE_FIELDS:
            if item[field] != published[label].get(field, ""):
                corrections.setdefault(label, {})[field] = item[field]

    path = run.folder / CORRECTIONS
    if corrections:
        if metadata.update({path: _as_yaml(corrections)}, _is_as_we_write_it):
            labels = ", ".join(corrections)
            note(f"the wording of {labels} differs from the run's; {path} corrects it")
    elif path.exists() and metadata.update({}, _is_as_we_write_it, remove=[path]):
        note(f"the config's wording is the run's own again, so {path} was removed")


def _as_yaml(corrections: Corrections) -> str:
    return _HEADER + yaml.safe_dump(corrections, allow_unicode=True, width=1000)


def _is_as_we_write_it(path: Path) -> bool:
    return path.read_bytes() == _as_yaml(read_yaml(path)).encode()
