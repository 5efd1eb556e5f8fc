"""Download a package's archive with the user's own pip or npm, without installing or running it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from token_almanac.core.errors import UserError

TIMEOUT = 600
# Turn off the user's settings that restrict installs: we install nothing, and check hashes
# ourselves. A variable overrides pip.conf unless it is empty. The index and its credentials stay.
_PIP_OVERRIDES = {
    "PIP_CONSTRAINT": os.devnull,
    "PIP_REQUIREMENT": os.devnull,
    "PIP_REQUIRE_HASHES": "0",
    "PIP_REQUIRE_VIRTUALENV": "0",
    "PIP_REQUIRE_VENV": "0",
}
_PIP_ARGUMENTS = (
    "download --no-deps --only-binary :all: --ignore-requires-python --retries 2 --no-input "
    "--disable-pip-version-check --dest . --log pip.log"
)
_NPM_ARGUMENTS = (
    "pack --ignore-scripts --json --fetch-retries 1 --fetch-retry-mintimeout 1000 "
    "--no-dry-run --pack-destination ."
)


def wheel(requirement: str, folder: Path) -> tuple[Path, str]:
    """Download a wheel. Return its path and its exact requirement, such as "ctok==1.3.0"."""
    done = _run([sys.executable, "-m", "pip", *_PIP_ARGUMENTS.split(), requirement], folder)
    if done.returncode:
        # pip skips an index that fails, and says so only in its log.
        log = folder / "pip.log"
        log_text = log.read_text("utf-8", "replace") if log.exists() else ""
        failures = "\n".join(re.findall(r"(?:Could not fetch URL \S+|ERROR:) (.*)", log_text))
        raise UserError(_cause("pip", failures) or _error_line(done, -1))
    archive = next(folder.glob("*.whl"))
    return archive, f"{requirement.partition('==')[0]}=={archive.name.split('-')[1]}"


def tarball(package: str, folder: Path) -> tuple[Path, str]:
    """Download an npm tarball. Return its path and its exact version, such as "name@1.0.0"."""
    npm = shutil.which("npm")
    if not npm:
        raise UserError("npm is not installed")
    done = _run([npm, *_NPM_ARGUMENTS.split(), package], folder)
    if done.returncode:
        code = " ".join(re.findall(r"(?m)^npm \S+ code (\S+)", done.stderr))
        if code in ("E404", "ETARGET"):
            raise UserError("npm's registry has no such package or version")
        raise UserError(_cause("npm", code) or _error_line(done, 0))
    packed = json.loads(done.stdout)
    details = packed[0] if isinstance(packed, list) else next(iter(packed.values()))
    return next(folder.glob("*.tgz")), f"{details['name']}@{details['version']}"


def _cause(client: str, output: str) -> str | None:
    """Explain a network failure. pip's and npm's own messages may quote a credential in a URL."""
    index = "pip's index" if client == "pip" else "npm's registry"
    status = r"(?!404)([45]\d\d)"
    pattern = rf"{status} (?:Client|Server) Error|too many {status} error|^E{status}$"
    if found := re.search(pattern, output):
        code = found[found.lastindex or 0]
        fix = f": check {client}'s credentials for it" if code in ("401", "403") else ""
        return f"{index} answered HTTP {code}{fix}"
    if re.search(r"ssl certificate|CERT", output):
        return f"the certificate of {index} is not trusted"
    if re.search(r"(?i:connection error|timed ?out)|ECONN|ENOTFOUND|EAI_AGAIN|ENETUNREACH", output):
        return f"{index} could not be reached"
    return None


def _error_line(done: subprocess.CompletedProcess[str], index: int) -> str:
    """Return one error line. The informative one is pip's last (-1) and npm's first (0)."""
    lines = [line for line in done.stderr.splitlines() if "error" in line.lower()]
    return lines[index][:200] if lines else f"status {done.returncode}"


def _run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | _PIP_OVERRIDES,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"no result after {TIMEOUT} s") from None
