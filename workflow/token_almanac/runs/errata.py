"""errata.yaml, beside the runs: what is known to be wrong in them."""

from pathlib import Path

from token_almanac.errors import UserError
from token_almanac.readers.yaml_file import read_yaml
from token_almanac.runs.run import Run


def notes_for(run: Run) -> list[str]:
    path: Path = run.folder.resolve().parent / "errata.yaml"
    errata = (read_yaml(path) if path.exists() else None) or []
    if not isinstance(errata, list) or not all(
        isinstance(item, dict) and isinstance(item.get("run"), str) and item.get("note")
        for item in errata
    ):
        raise UserError(f'{path} must be a list of {{run: "ID", note: TEXT}}. Mend it.')
    return [
        str(item["note"])
        for item in errata
        if item["run"] == run.id or run.digest.startswith(item["run"])
    ]
