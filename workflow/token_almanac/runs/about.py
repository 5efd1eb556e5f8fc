"""about.yaml, in a run's folder: what the run is for. It is outside the digest."""

from typing import NamedTuple

import yaml

from token_almanac.core.errors import UserError
from token_almanac.core.files import write_text
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs.run import Run

FILE = "about.yaml"


class RunDescription(NamedTuple):
    title: str = ""
    description: str = ""


def read(run: Run) -> RunDescription:
    path = run.folder / FILE
    found = (read_yaml(path) if path.exists() else None) or {}
    if not isinstance(found, dict) or not all(
        key in RunDescription._fields and isinstance(value, str) for key, value in found.items()
    ):
        raise UserError(f"{path} takes a `title` and a `description`, both as text. Mend it.")
    return RunDescription(**found)


def record(run: Run, title: str, description: str) -> None:
    """A config that says nothing, such as the run's own config.yaml, leaves what was said."""
    if not (title or description):
        return
    path = run.folder / FILE
    text = yaml.safe_dump(
        RunDescription(title, description)._asdict(), sort_keys=False, allow_unicode=True, width=100
    )
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
