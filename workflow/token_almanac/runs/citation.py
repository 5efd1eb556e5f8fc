"""A run's citation, as CFF, BibTeX and plain text."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from token_almanac.files import write_text
from token_almanac.readers.yaml_file import read_yaml
from token_almanac.runs.manifest import run_id

CFF, BIBTEX = FILES = ("CITATION.cff", "citation.bib")
TITLE = "Token Almanac: what text costs in tokens, by language and format"
_TEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    # Named, since BibTeX counts even an escaped brace.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


def _cff(manifest: Mapping[str, Any], author: str, url: str | None) -> str:
    record = {
        "cff-version": "1.2.0",
        "message": "If you use these figures, please cite this run.",
        "type": "dataset",
        "title": TITLE,
        "authors": [{"name": author}],
        "version": run_id(manifest),
        "date-released": manifest["date"],
        "identifiers": [{"type": "other", "value": f"sha256:{manifest['digest']}"}],
        **({"url": url} if url else {}),
    }
    return yaml.safe_dump(record, sort_keys=False, allow_unicode=True, width=1000)


def _bibtex(manifest: Mapping[str, Any], author: str, url: str | None) -> str:
    fields = {
        "author": "{" + "".join(_TEX.get(c, c) for c in author) + "}",
        "title": "{" + TITLE + "}",
        "year": manifest["date"][:4],
        "date": manifest["date"],
        "version": run_id(manifest),
        "note": f"Run {run_id(manifest)}, SHA-256 {manifest['digest']}",
        **({"url": re.sub(r"[{}\\]", lambda m: f"%{ord(m[0]):02X}", url)} if url else {}),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{token-almanac-{manifest['digest'][:12]},\n{lines}}}\n"


def write(folder: Path, manifest: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    """Write the citation files, where they differ from what is there."""
    author, base = " ".join(settings["author"].split()), settings["base_url"]
    url = f"{base.rstrip('/')}/{run_id(manifest)}/" if base else None
    for name, make in ((CFF, _cff), (BIBTEX, _bibtex)):
        text, path = make(manifest, author, url), folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            write_text(path, text)


def plain(folder: Path) -> str:
    record = read_yaml(folder / CFF)
    author, year = record["authors"][0]["name"], str(record["date-released"])[:4]
    text = f"{author} ({year}). {record['title']}. Run {record['version']}."
    return f"{text} {record['url']}" if "url" in record else text
