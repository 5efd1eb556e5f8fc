"""errata.yaml, beside the runs: what is known to be wrong in them.

corrections.yaml, in a run's folder: an input's title, licence or credit, corrected since.

These are outside the digest, so correcting one gives the same run, whose manifest is never changed.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from token_almanac.core.errors import UserError, note
from token_almanac.core.files import read_text, write_text
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs.run import Run, folders_in, is_named

_LIMIT_MB = 1


def _erratum(node: yaml.Node, text: str, where: str) -> tuple[str, str]:
    """Read from YAML's nodes, since an id may look like a number, and a comma in braces would
    cut a note short."""
    fields: dict[str, str] = {}
    start = None  # of the note, while it is the last field
    in_braces = getattr(node, "flow_style", False)
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if in_braces and start is not None and value.value == "":
            fields["note"] = " ".join(text[start : key.end_mark.index].split())
        elif key.value in ("run", "note") and key.value not in fields:
            fields[key.value] = value.value if isinstance(value, yaml.ScalarNode) else ""
            start = (
                value.start_mark.index
                if key.value == "note" and not getattr(value, "style", "")
                else None
            )
        else:
            raise UserError(
                f"{where} has the key '{key.value}'. It takes one `run` and one `note`; put a "
                "note that has a colon in quotes."
            )
    if not (fields.get("run") and fields.get("note")):
        raise UserError(f"{where} needs a `run` and a `note`, both as text. Mend it.")
    return fields["run"].lower(), fields["note"].strip()


def _errata(path: Path) -> Iterator[tuple[str, str]]:
    text = read_text(path, limit_mb=_LIMIT_MB) if path.exists() else ""
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    if root is not None and not isinstance(root, yaml.SequenceNode):
        raise UserError(f"{path} must be a list, each item with a `run` and a `note`. Mend it.")
    for node in root.value if root else ():
        yield _erratum(node, text, f"{path}, line {node.start_mark.line + 1},")


def notes_for(run: Run) -> list[str]:
    path, notes = run.folder.resolve().parent / "errata.yaml", []
    for prefix, text in _errata(path):
        named = {f.name for f in folders_in(path.parent) if is_named(f, prefix)}
        if run.id.startswith(prefix) and "-" in prefix or run.digest.startswith(prefix):
            named.add(run.id)
        if len(named) != 1:
            found = " and ".join(sorted(named)) or "no run beside it"
            raise UserError(
                f"{path}: '{prefix}' names {found}. Correct the id, or remove the note."
            )
        if run.id in named:
            notes.append(text)
    return notes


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
