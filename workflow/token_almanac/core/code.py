"""Tell whether the project's code has changed, and record which code made a run.

Everything that keeps a result for later asks this module whether the code behind the result is
still the same: the rules, a run's page, and the vocabularies converted for the browser. A module's
files are found by following its imports, so there is no list to keep up by hand.
"""

import functools
import json
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from token_almanac.bundle import PACKAGE, ROOT, VERSION
from token_almanac.core.files import sha256_files, sha256_json

if TYPE_CHECKING:
    from grimp import ImportGraph

# Libraries that can change a table. Installing another version of one reruns every job.
TABLE_LIBRARIES = (
    *("fonttools", "genai-prices", "gigatoken", "iso639-lang", "babel", "pyyaml", "regex"),
    *("sentencepiece", "simplejson", "tiktoken", "tokenizers", "toon-format"),
    *("unicodedata2", "langcodes", "language-data", "lxml", "openpyxl"),
)
# Libraries whose versions a run's manifest lists.
MANIFEST_LIBRARIES = (*TABLE_LIBRARIES, "datasets", "numpy", "pyarrow", "snakemake")

# How a module must spell the path of a bundled file that it reads. A test enforces this spelling.
_BUNDLED_FILE = re.compile(r'ROOT / "(data|config)" / "([\w.-]+)"')


@functools.cache
def fingerprint(module: str) -> str:
    """Return one digest that changes whenever any file that `module` depends on changes.

    `module` is named without the package, as in "report.page.render", and is not imported. The
    first call in a process scans the package's imports, which takes about 0.1 s.
    """
    return sha256_json(dependency_digests(module))


def dependency_digests(module: str) -> dict[str, str]:
    """Return the digest of each file that `module` imports or reads, directly or not.

    Imports inside functions count. Importing a package itself counts as importing all its modules,
    because they may then be loaded by name, as the page's sections are.
    """
    graph = _import_graph()
    modules: set[str] = set()
    pending = {f"{PACKAGE.name}.{module}"}
    while pending:
        name = pending.pop()
        modules.add(name)
        pending |= graph.find_modules_directly_imported_by(name) - modules
        pending |= _modules_in(name) - modules
    files = {file for each in modules for file in _files_of(each)}
    return {file: file_digest(file) for file in sorted(files)}


@functools.cache
def file_digest(file: str) -> str:
    """Hash a file of the package, or one under data/ or config/. Return "" if it is missing."""
    path = PACKAGE / file if (PACKAGE / file).exists() else ROOT / file
    return sha256_files([path])[:16] if path.is_file() else ""


@functools.cache
def _import_graph() -> "ImportGraph":
    import grimp

    return grimp.build_graph(PACKAGE.name, exclude_type_checking_imports=True, cache_dir=None)


@functools.cache
def _modules_in(package: str) -> set[str]:
    return _import_graph().find_children(package)


@functools.cache
def _files_of(module: str) -> list[str]:
    """List a module's source, the bundled files that it names, and the assets in its folder."""
    path = PACKAGE.joinpath(*module.split(".")[1:])
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    bundled = ["/".join(found) for found in _BUNDLED_FILE.findall(path.read_text("utf-8"))]
    return [path.relative_to(PACKAGE).as_posix(), *bundled, *_assets_in(path.parent)]


@functools.cache
def _assets_in(folder: Path) -> list[str]:
    """List the templates, scripts and other files below a subpackage that are not Python."""
    if folder == PACKAGE:
        return []
    assets = (path for path in folder.rglob("[!.]*.*") if path.suffix not in (".py", ".pyc"))
    return [path.relative_to(PACKAGE).as_posix() for path in assets]


@functools.cache
def versions(libraries: tuple[str, ...]) -> dict[str, str]:
    """Return the version of each of the libraries that is installed."""
    found = {}
    for name in libraries:
        with suppress(metadata.PackageNotFoundError):  # an optional accelerator may be absent
            found[name] = metadata.version(name)
    return found


def identity() -> dict[str, Any]:
    """Describe the code for a run's manifest: its version, its digest and, if known, its commit."""
    modules = sorted(PACKAGE.glob("**/*.py"), key=Path.as_posix)
    return {"version": VERSION, "digest": sha256_files(modules), **_commit()}


def _commit() -> dict[str, Any]:
    """Find the commit of this clone, or the one that pip installed from. Return {} if unknown."""
    is_installed = ROOT.is_relative_to(PACKAGE)
    if is_installed:
        with suppress(metadata.PackageNotFoundError, KeyError):
            origin = metadata.distribution("token-almanac").read_text("direct_url.json")
            return {"commit": json.loads(origin or "{}")["vcs_info"]["commit_id"]}
    elif (ROOT / ".git").exists():  # otherwise git would answer for an enclosing repository
        with suppress(OSError, subprocess.CalledProcessError):
            changes = _git("status", "--porcelain", "--untracked-files=no", "--", ":!reports")
            return {"commit": _git("rev-parse", "HEAD"), "modified": bool(changes)}
    return {}


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(ROOT), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
