"""Read and write a run's about.yaml, which says what the run is for. It is outside the digest."""

from pathlib import Path
from typing import NamedTuple

import yaml

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs import metadata
from token_almanac.runs.run import Run

FILE = "about.yaml"


class RunDescription(NamedTuple):
    title: str = ""
    description: str = ""

    def as_yaml(self) -> str:
        return yaml.safe_dump(self._asdict(), sort_keys=False, allow_unicode=True, width=100)


def read(run: Run) -> RunDescription:
    """Return the run's title and description, which are empty if it has no about.yaml."""
    path = run.folder / FILE
    return _parse(path) if path.exists() else RunDescription()


def record(run: Run, title: str, description: str) -> None:
    """Save the config's title and description.

    If the config has neither, as when a run is reproduced from its own config.yaml, the saved
    ones are kept.
    """
    if title or description:
        text = RunDescription(title, description).as_yaml()
        metadata.update({run.folder / FILE: text}, _is_as_we_write_it)


def _parse(path: Path) -> RunDescription:
    fields = read_yaml(path) or {}
    if not isinstance(fields, dict) or not all(
        key in RunDescription._fields and isinstance(value, str) for key, value in fields.items()
    ):
        raise UserError(f"{path} takes a `title` and a `description`, both as text. Fix the file.")
    return RunDescription(**fields)


def _is_as_we_write_it(path: Path) -> bool:
    return path.read_bytes() == _parse(path).as_yaml().encode()
