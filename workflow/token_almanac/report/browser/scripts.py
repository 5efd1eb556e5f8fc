"""The engine and a vocabulary as scripts, which alone can be loaded by a page opened from disk.

The two libraries that the page runs, pinned like any input.
"""

import base64
import functools
import gzip
import json
import unicodedata
from importlib.metadata import version
from pathlib import Path

from token_almanac.config.base import Entry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.files import sha256_files, sha256_json, write_text
from token_almanac.download import cache
from token_almanac.download.fetch import fetch
from token_almanac.report.browser.kitoken import Inexact

# Each is named as `almanac fetch` knows it.
LIBRARIES = {
    "page.kitoken": Entry(
        npm="kitoken@0.10.1",  # kit.py writes this version's format
        files=["package/dist/minimal_bg.js", "package/dist/minimal_bg.wasm"],
        sha256="588095db09046868cee08880c5d9b8d098c3830144ccca6693a60ebef6b565e9",
        licence="BSD-2-Clause",
        credit="2023 Christian Sdunek <me@systemcluster.me>",
    ),
    "page.toon": Entry(
        npm="@toon-format/toon@4.4.0",  # it must write what the pinned toon-format writes
        files=["package/dist/index.mjs"],
        sha256="3795bdfd3c1f2e71d76920540ab02a0b15436efc5a56b8346d701a7e343ccbd5",
        licence="MIT",
        credit="2025-PRESENT Johann Schopplich",
    ),
}


_PACKAGE = Path(__file__).parents[2]
# The modules that decide what a vocabulary's script holds.
_CODE = {
    "report/browser": "convert kitoken scripts vocabulary",
    "tokenization": "rank_file sentencepiece_model",
}


def script(content: object) -> str:
    """your-text/files.js gives the script's element its `receive`."""
    return f"document.currentScript.receive({json.dumps(content)});\n"


def _packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 4, mtime=0)).decode()


def engine_key() -> str:
    return sha256_json([entry.sha256 for entry in LIBRARIES.values()])[:16]


def engine_script() -> str:
    files = [file for item in LIBRARIES.items() for file in fetch(*item).files.items()]
    return script({Path(name).name: _packed(path.read_bytes()) for name, path in files})


@functools.cache
def _converter() -> list[str]:
    code = (_PACKAGE / f"{at}/{name}.py" for at, names in _CODE.items() for name in names.split())
    return [sha256_files(code), unicodedata.unidata_version, version("tokenizers")]


def identity(entry: TokenizerEntry) -> list[object]:
    """All that decides a pinned entry's counts."""
    return [entry.sha256, entry.tiktoken, entry.pattern, entry.normalize, entry.lowercase]


def vocabulary_key(entry: TokenizerEntry) -> str:
    return sha256_json([identity(entry), _converter()])[:16]


def _convert(name: str, entry: TokenizerEntry) -> dict[str, str]:
    from token_almanac.report.browser.vocabulary import PROBE, convert

    try:
        made = convert(name, entry)
    except Inexact as why:
        return {"inexact": str(why)}
    probe = {"text": PROBE, "ids": made.probe_ids}
    content = {"kit": _packed(made.kit), "probe": probe, "unsure": made.unsure}
    return {"script": script(content | {"wordPiece": made.word_piece})}


def _kept(entry: TokenizerEntry) -> Path:
    return cache.root() / "page" / vocabulary_key(entry)


def is_converted(entry: TokenizerEntry) -> bool:
    return _kept(entry).exists()


def vocabulary_script(name: str, entry: TokenizerEntry) -> str:
    """Converting takes seconds, so its result is kept in the cache, behind a line with its hash."""
    kept = _kept(entry)
    try:
        sha256, text = kept.read_text("ascii").split("\n", 1)
        result = json.loads(text)
        if sha256_json(result) != sha256:
            raise ValueError
    except (FileNotFoundError, ValueError):
        result = _convert(name, entry)
        write_text(kept, f"{sha256_json(result)}\n{json.dumps(result)}")
    if "inexact" in result:
        raise Inexact(result["inexact"])
    return str(result["script"])
