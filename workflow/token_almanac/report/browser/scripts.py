"""Package the tokenizer engine and each vocabulary as a script for the page.

They are scripts because a page that is opened from disk can load no other kind of file.
"""

import base64
import gzip
import json
import unicodedata
from pathlib import Path

from token_almanac.config.base import Entry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core import code
from token_almanac.core.files import sha256_json, write_text
from token_almanac.download import cache
from token_almanac.download.fetch import fetch
from token_almanac.report.browser.kitoken import Inexact

# The libraries that the page runs, pinned like any input, under their `almanac fetch` names.
LIBRARIES = {
    "page.kitoken": Entry(
        npm="kitoken@0.10.1",  # kitoken.py writes this version's format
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
    "page.yaml": Entry(
        npm="js-yaml@4.1.1",
        files=["package/dist/js-yaml.mjs"],
        sha256="efbc45850bf15f0c8ee3434983f512be656002d7507dc292c7ade4449b5d57fa",
        licence="MIT",
        credit="2011-2015 by Vitaly Puzrin",
    ),
    "page.toml": Entry(
        npm="smol-toml@1.9.1",
        files=["package/dist/stringify.js"],
        sha256="c717d95456426dc8a0b07c9d03a4e434d5dea8254fca24e5fd93a22de3bcd44c",
        licence="BSD-3-Clause",
        credit="Squirrel Chat et al.",
    ),
}
# your-text/files.js puts this `receive` function on the script's element.
SCRIPT_START = "document.currentScript.receive("
_CONVERTING_LIBRARIES = ("tokenizers", "sentencepiece", "unicodedata2")


def as_script(content: object) -> str:
    """Wrap a JSON value in a script that hands it to the page."""
    return f"{SCRIPT_START}{json.dumps(content)});\n"


def engine_key() -> str:
    return sha256_json([entry.sha256 for entry in LIBRARIES.values()])[:16]


def engine_script() -> str:
    """Fetch the libraries, and pack all their files into one script."""
    files = {}
    for label, entry in LIBRARIES.items():
        for name, path in fetch(label, entry).files.items():
            files[Path(name).name] = _gzip_base64(path.read_bytes())
    return as_script(files)


def identity(entry: TokenizerEntry) -> list[object]:
    """List the fields of a pinned entry that decide its token counts."""
    return [entry.sha256, entry.tiktoken, entry.pattern, entry.normalize, entry.lowercase]


def vocabulary_key(entry: TokenizerEntry) -> str:
    """Hash a vocabulary together with the code and libraries that convert it."""
    converter = [
        code.fingerprint("report.browser.scripts"),
        code.versions(_CONVERTING_LIBRARIES),
        unicodedata.unidata_version,
    ]
    return sha256_json([identity(entry), converter])[:16]


def is_converted(entry: TokenizerEntry) -> bool:
    return _cache_path(entry).exists()


def vocabulary_script(name: str, entry: TokenizerEntry) -> str:
    """Return a vocabulary's script. Raise Inexact if the engine would miscount it.

    Converting takes seconds, so either outcome is cached. The cached file's first line is a hash
    of the rest, and a damaged file is converted again.
    """
    path = _cache_path(entry)
    try:
        sha256, text = path.read_text("ascii").split("\n", 1)
        result = json.loads(text)
        if sha256_json(result) != sha256:
            raise ValueError("the cached file is damaged")
    except (FileNotFoundError, ValueError):
        result = _convert(name, entry)
        write_text(path, f"{sha256_json(result)}\n{json.dumps(result)}")
    if "inexact" in result:
        raise Inexact(result["inexact"])
    return str(result["script"])


def _convert(name: str, entry: TokenizerEntry) -> dict[str, str]:
    from token_almanac.report.browser import vocabulary  # slow to import

    try:
        converted = vocabulary.convert(name, entry)
    except Inexact as reason:
        return {"inexact": str(reason)}
    content = {
        "kit": _gzip_base64(converted.model),
        "probe": {"text": vocabulary.PROBE, "ids": converted.probe_ids},
        "unsure": converted.unsafe_characters,
        "wordPiece": converted.word_piece,
    }
    return {"script": as_script(content)}


def _cache_path(entry: TokenizerEntry) -> Path:
    return cache.root() / "page" / vocabulary_key(entry)


def _gzip_base64(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 4, mtime=0)).decode()
