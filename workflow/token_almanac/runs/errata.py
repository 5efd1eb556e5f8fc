"""errata.yaml, beside the runs: what is known to be wrong in them."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from token_almanac.core.errors import UserError
from token_almanac.core.files import read_text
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
    for prefix, note in _errata(path):
        named = {f.name for f in folders_in(path.parent) if is_named(f, prefix)}
        if run.id.startswith(prefix) and "-" in prefix or run.digest.startswith(prefix):
            named.add(run.id)
        if len(named) != 1:
            found = " and ".join(sorted(named)) or "no run beside it"
            raise UserError(
                f"{path}: '{prefix}' names {found}. Correct the id, or remove the note."
            )
        if run.id in named:
            notes.append(note)
    return notes
