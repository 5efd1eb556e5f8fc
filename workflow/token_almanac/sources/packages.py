"""Get a package's archive with the user's own pip or npm, without installing or running it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from token_almanac.errors import UserError

TIMEOUT = 600


def wheel(requirement: str, folder: Path) -> tuple[Path, str]:
    """The wheel, and the exact requirement that names it."""
    options = "--no-deps --only-binary :all: --ignore-requires-python --retries 2 --no-input"
    _call([sys.executable, "-m", "pip", "download", *options.split(), requirement], folder)
    archive = next(folder.glob("*.whl"))
    return archive, f"{requirement.partition('==')[0]}=={archive.name.split('-')[1]}"


def tarball(package: str, folder: Path) -> tuple[Path, str]:
    """The npm tarball, and the exact version that names it."""
    npm = shutil.which("npm")
    if not npm:
        raise UserError("npm is not installed")
    options = "--ignore-scripts --json --fetch-retries 1 --fetch-retry-mintimeout 1000"
    packed = json.loads(_call([npm, "pack", *options.split(), package], folder))
    details = packed[0] if isinstance(packed, list) else next(iter(packed.values()))
    return next(folder.glob("*.tgz")), f"{details['name']}@{details['version']}"


def _call(command: list[str], folder: Path) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"no result after {TIMEOUT} s") from None
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if "error" in line.lower()]
        # pip ends with its verdict; npm starts with it.
        verdict = lines[-1 if "pip" in command else 0] if lines else f"status {done.returncode}"
        raise UserError(verdict[:200])
    return done.stdout
