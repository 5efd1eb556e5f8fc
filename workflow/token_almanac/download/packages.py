"""Get a package's archive with the user's own pip or npm, without installing or running it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from token_almanac.core.errors import UserError

TIMEOUT = 600
# These settings govern what gets installed. Nothing is, and we check the files' hashes ourselves.
# A variable outranks pip.conf, unless it is empty. The index and its credentials stay the user's.
_NOT_AN_INSTALL = {
    "PIP_CONSTRAINT": os.devnull,
    "PIP_REQUIREMENT": os.devnull,
    "PIP_REQUIRE_HASHES": "0",
    "PIP_REQUIRE_VIRTUALENV": "0",
    "PIP_REQUIRE_VENV": "0",
}
_PIP = (
    "download --no-deps --only-binary :all: --ignore-requires-python --retries 2 --no-input "
    "--disable-pip-version-check --dest . --log pip.log"
)
_NPM = (
    "pack --ignore-scripts --json --fetch-retries 1 --fetch-retry-mintimeout 1000 "
    "--no-dry-run --pack-destination ."
)


def wheel(requirement: str, folder: Path) -> tuple[Path, str]:
    """The wheel, and the exact requirement that names it."""
    done = _call([sys.executable, "-m", "pip", *_PIP.split(), requirement], folder)
    if done.returncode:
        # pip passes over an index that fails, and says so only in its log.
        log = folder / "pip.log"
        said = log.read_text("utf-8", "replace") if log.exists() else ""
        failures = "\n".join(re.findall(r"(?:Could not fetch URL \S+|ERROR:) (.*)", said))
        raise UserError(_cause("pip", failures) or _verdict(done, -1))
    archive = next(folder.glob("*.whl"))
    return archive, f"{requirement.partition('==')[0]}=={archive.name.split('-')[1]}"


def tarball(package: str, folder: Path) -> tuple[Path, str]:
    """The npm tarball, and the exact version that names it."""
    npm = shutil.which("npm")
    if not npm:
        raise UserError("npm is not installed")
    done = _call([npm, *_NPM.split(), package], folder)
    if done.returncode:
        code = " ".join(re.findall(r"(?m)^npm \S+ code (\S+)", done.stderr))
        if code in ("E404", "ETARGET"):
            raise UserError("npm's registry has no such package or version")
        raise UserError(_cause("npm", code) or _verdict(done, 0))
    packed = json.loads(done.stdout)
    details = packed[0] if isinstance(packed, list) else next(iter(packed.values()))
    return next(folder.glob("*.tgz")), f"{details['name']}@{details['version']}"


def _cause(client: str, said: str) -> str | None:
    """In our own words, since the client's quote the address, which may hold a credential."""
    index = "pip's index" if client == "pip" else "npm's registry"
    status = r"(?!404)([45]\d\d)"
    pattern = rf"{status} (?:Client|Server) Error|too many {status} error|^E{status}$"
    if found := re.search(pattern, said):
        code = found[found.lastindex or 0]
        fix = f": check {client}'s credentials for it" if code in ("401", "403") else ""
        return f"{index} answered HTTP {code}{fix}"
    if re.search(r"ssl certificate|CERT", said):
        return f"the certificate of {index} is not trusted"
    if re.search(r"(?i:connection error|timed ?out)|ECONN|ENOTFOUND|EAI_AGAIN|ENETUNREACH", said):
        return f"{index} could not be reached"
    return None


def _verdict(done: subprocess.CompletedProcess[str], which: int) -> str:
    """pip ends with its verdict; npm starts with it."""
    lines = [line for line in done.stderr.splitlines() if "error" in line.lower()]
    return lines[which][:200] if lines else f"status {done.returncode}"


def _call(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | _NOT_AN_INSTALL,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"no result after {TIMEOUT} s") from None
