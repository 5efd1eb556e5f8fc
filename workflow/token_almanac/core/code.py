"""The code behind a job or a run: its files' digests, its libraries' versions, and its commit."""

import functools
import json
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from token_almanac.bundle import PACKAGE, ROOT, VERSION
from token_almanac.core.files import sha256_files

# Those that can shape a table, so that another version runs every job again.
SHAPING = (
    *("fonttools", "genai-prices", "gigatoken", "iso639-lang", "babel", "pyyaml", "regex"),
    *("sentencepiece", "simplejson", "tiktoken", "tokenizers", "tomlkit", "toon-format"),
    *("unicodedata2", "langcodes", "language-data", "lxml", "openpyxl"),
)
RECORDED = (*SHAPING, "datasets", "numpy", "pyarrow", "snakemake")
# How a module names a shipped file that it reads. A test keeps to this one spelling.
_SHIPPED = re.compile(r'ROOT / "(data|config)" / "([\w.-]+)"')


@functools.cache
def versions(libraries: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for name in libraries:
        with suppress(metadata.PackageNotFoundError):  # an accelerator may be absent
            found[name] = metadata.version(name)
    return found


@functools.cache
def _import_graph() -> Any:
    import grimp

    return grimp.build_graph(PACKAGE.name, exclude_type_checking_imports=True, cache_dir=None)


@functools.cache
def _files_of(module: str) -> list[str]:
    """A module, the shipped files that it names, and the templates and such in its folder."""
    path = PACKAGE.joinpath(*module.split(".")[1:])
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    shipped = ["/".join(found) for found in _SHIPPED.findall(path.read_text("utf-8"))]
    return [path.relative_to(PACKAGE).as_posix(), *shipped, *_assets(path.parent)]


@functools.cache
def _assets(folder: Path) -> list[str]:
    found = [] if folder == PACKAGE else folder.rglob("[!.]*.*")
    code = (".py", ".pyc")
    return [f.relative_to(PACKAGE).as_posix() for f in found if f.suffix not in code]


@functools.cache
def digest(file: str) -> str:
    """Of a file of the package, or of one under data/ or config/ that isn't Python."""
    path = PACKAGE / file if (PACKAGE / file).exists() else ROOT / file
    return sha256_files([path])[:16] if path.is_file() else ""


def behind(module: str) -> dict[str, str]:
    """The digest of each file that a module of the package can reach by importing or reading."""
    name = f"{PACKAGE.name}.{module}"
    modules = {name, *_import_graph().find_upstream_modules(name)}
    return {file: digest(file) for file in sorted({f for m in modules for f in _files_of(m)})}


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(ROOT), *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def _commit() -> dict[str, Any]:
    """A clone's, or the one that pip installed from. Empty where neither is known."""
    if ROOT.is_relative_to(PACKAGE):
        with suppress(metadata.PackageNotFoundError, KeyError):
            origin = metadata.distribution("token-almanac").read_text("direct_url.json")
            return {"commit": json.loads(origin or "{}")["vcs_info"]["commit_id"]}
    elif (ROOT / ".git").exists():  # or git would answer for a repository around the folder
        with suppress(OSError, subprocess.CalledProcessError):
            changes = _git("status", "--porcelain", "--untracked-files=no", "--", ":!reports")
            return {"commit": _git("rev-parse", "HEAD"), "modified": bool(changes)}
    return {}


def identity() -> dict[str, Any]:
    """What a run's manifest says of the code."""
    modules = sorted(PACKAGE.glob("**/*.py"), key=Path.as_posix)
    return {"version": VERSION, "digest": sha256_files(modules), **_commit()}
