"""Digests of the code behind each step, so that an edit runs again only what it can change."""

import functools
import re
from importlib import metadata
from pathlib import Path

from token_almanac.bundle import PACKAGE, ROOT
from token_almanac.files import sha256_files, sha256_json

# The libraries that can shape a table, and the few more that a run's manifest records.
SHAPING = (
    *("fonttools", "genai-prices", "gigatoken", "iso639-lang", "polib", "pyyaml", "regex"),
    *("sentencepiece", "simplejson", "tiktoken", "tokenizers", "tomlkit", "toon-format"),
)
RECORDED = (*SHAPING, "datasets", "numpy", "pyarrow", "snakemake")
_IMPORT = re.compile(r"^\s*from token_almanac\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_DATA = re.compile(r'ROOT / "data" / "([^"]+)"')


@functools.cache
def version(library: str) -> str:
    return metadata.version(library)


@functools.cache
def _uses(file: Path) -> set[Path]:
    """The package's modules that a file imports, and the data files that it reads."""
    source = file.read_text("utf-8") if file.suffix == ".py" else ""
    found = {ROOT / "data" / name for name in _DATA.findall(source)}
    for module, names in _IMPORT.findall(source):
        base = PACKAGE.joinpath(*module.split("."))
        found |= {base.with_suffix(".py"), *(base / f"{n}.py" for n in re.findall(r"\w+", names))}
    return {path for path in found if path.is_file()}


def files_behind(step: str) -> set[Path]:
    reached, queue = set(), [PACKAGE / "steps" / f"{step}.py"]
    while queue:
        if (file := queue.pop()) not in reached:
            reached.add(file)
            queue += _uses(file)
    return reached


@functools.cache
def step_digest(step: str) -> str:
    hashes = sorted(sha256_files([file]) for file in files_behind(step))
    return sha256_json([hashes, [version(library) for library in SHAPING]])


def package_digest() -> str:
    return sha256_files(sorted(PACKAGE.glob("**/*.py"), key=Path.as_posix))
