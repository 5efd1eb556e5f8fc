"""corrections.yaml, in a run's folder: an input's title, licence or credit, corrected since.

These are outside the digest, so correcting one gives the same run, whose manifest is never changed.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from token_almanac.core.errors import UserError, note
from token_almanac.core.files import write_text
from token_almanac.core.parsers.yaml_file import read_yaml
from token_almanac.runs.run import Run

FILE = "corrections.yaml"
FIELDS = ("title", "licence", "credit")
_HEADER = "# Corrected since this run was published. manifest.json keeps the wording that it had.\n"


def _label(item: Mapping[str, Any]) -> str:
    return f"{item['kind']}.{item['name']}"


def read(run: Run) -> dict[str, dict[str, str]]:
    """For each input's label, the fields that were corrected."""
    path = run.folder / FILE
    found = (read_yaml(path) if path.exists() else None) or {}
    labels = {_label(item) for item in run.manifest["inputs"]}
    if not isinstance(found, dict) or not all(
        label in labels
        and isinstance(fields, dict)
        and all(key in FIELDS and isinstance(value, str) for key, value in fields.items())
        for label, fields in found.items()
    ):
        raise UserError(f"{path} is damaged. Delete it, and run the workflow to write it again.")
    return found


def described(run: Run) -> list[dict[str, Any]]:
    """The manifest's inputs, as corrected."""
    corrected = read(run)
    return [item | corrected.get(_label(item), {}) for item in run.manifest["inputs"]]


def record(run: Run, inputs: Sequence[Mapping[str, Any]]) -> None:
    """Keep what today's config says differently from the manifest."""
    published = {_label(item): item for item in run.manifest["inputs"]}
    changes = {
        _label(item): fields
        for item in inputs
        if (fields := {k: item[k] for k in FIELDS if item[k] != published[_label(item)].get(k, "")})
    }
    path = run.folder / FILE
    if changes:
        text = _HEADER + yaml.safe_dump(changes, allow_unicode=True, width=1000)
        if not path.exists() or path.read_bytes() != text.encode():
            write_text(path, text)
        note(f"the wording of {', '.join(changes)} differs from the run's; {path} corrects it")
    elif path.exists():
        path.unlink()
        note(f"the config's wording is the run's own again, so {path} was removed")
