"""Name the code that made a run, and write the shell commands that make the run again."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from token_almanac.runs.run import Run

# Our own runs whose manifests name no commit, with the commit that each was released in. The last
# two were made by earlier code than that.
_RELEASED_WITH = {
    "2026-12-25-d9c71155be92": "31ef4f3",
    "2026-12-26-49929a5c1019": "ad246bc",
    "2026-12-26-7fac7a9a7b62": "ad246bc",
}


class Origin(NamedTuple):
    """The code to check out in order to reproduce a run."""

    commit: str  # empty if it isn't known
    released_with: bool = False  # the run was released in this commit, not made by it
    modified: bool = False  # tracked files differed from the commit


def origin_of(run: Run) -> Origin:
    code = run.manifest["code"]
    if re.fullmatch(r"[0-9a-f]{7,64}", str(code.get("commit"))):
        return Origin(str(code["commit"]), modified=bool(code.get("modified")))
    return Origin(_RELEASED_WITH.get(run.id, ""), released_with=run.id in _RELEASED_WITH)


def reads_local_files(run: Run) -> bool:
    """Tell whether any of the run's inputs is a file of the user's, and not a download."""

    def has_path(value: object) -> bool:
        if isinstance(value, dict):
            return "path" in value or any(map(has_path, value.values()))
        return isinstance(value, list) and any(map(has_path, value))

    return has_path(run.read_config())


def commands(run: Run) -> str:
    """Return the commands that reproduce the run, for a shell in the current folder.

    A run is committed after the code that made it, so its config doesn't exist at that commit. The
    commit is therefore checked out in a temporary folder, and the config is read from here.
    """
    config = Path(os.path.relpath(run.folder / "config.yaml")).as_posix()
    steps = ["work=$(mktemp -d)"]
    if commit := origin_of(run).commit:
        pip = '"$work/.venv/bin/python" -m pip install --quiet'
        workflow = '"$work/.venv/bin/python" -m snakemake --snakefile "$work/Snakefile"'
        steps += [
            'git clone --quiet --no-checkout "${ALMANAC_CLONE:-.}" "$work"',
            f'git -C "$work" checkout --quiet --detach {commit}',
            'python3 -m venv "$work/.venv"',
            f'{pip} -r "$work/requirements.txt"',
        ]
    else:
        pip, workflow = "python3 -m pip install --quiet", "almanac run"

    # The run may have been made with a newer price list than the one in requirements.txt.
    if version := run.manifest["libraries"].get("genai-prices"):
        steps.append(f"{pip} {shlex.quote(f'genai-prices=={version}')}")

    # Local files are named relative to the current folder, so a run that has any must be made
    # there. Either way, no earlier result is reused.
    fresh_start = "--forceall" if reads_local_files(run) else '--directory "$work"'
    steps.append(
        f"{workflow} --cores 4 \\\n"
        f"  --configfile {shlex.quote(config)} \\\n"
        f'  {fresh_start} --config reports="$work/reproduced"'
    )
    return " &&\n".join(steps)
