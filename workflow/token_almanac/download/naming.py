"""Name a source in messages and published runs, without credentials or private folder names."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from token_almanac.config.base import Entry, Source
from token_almanac.core.globs import LANGUAGE
from token_almanac.download.selection import below_fixed_folder, is_pattern


def public_address(source: Source) -> str:
    """Return a URL without its login and query, or a path without folders outside the project."""
    if source.url:
        parts = urlsplit(source.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    path = Path(source.address).expanduser()
    if not source.path or not (path.is_absolute() or ".." in path.parts):
        return source.address
    path = Path(os.path.abspath(path))
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd()).as_posix()
    return _without_folder_names(path.as_posix()) if is_pattern(str(path)) else path.name


def _without_folder_names(pattern: str) -> str:
    """Hide a glob's folder names: `/home/me/else*/acme/a.txt` becomes `*/*/a.txt`."""
    _, (relative,) = below_fixed_folder([pattern])
    *folders, file = relative.split("/")
    hidden = (LANGUAGE if LANGUAGE in name else "**" if name == "**" else "*" for name in folders)
    return "/".join([*hidden, file])


def public_label(source: Source) -> str:
    """Return a label such as "hub OWNER/NAME@REVISION"."""
    revision = f"@{source.revision}" if source.revision else ""
    return f"{source.via} {public_address(source)}{revision}"


def entry_label(entry: Entry) -> str:
    """Return a label that says where an entry comes from, with each of its sources."""
    for kind in ("tiktoken", "anthropic", "openai", "mix"):
        if name := getattr(entry, kind, None):
            return f"{kind} {name}"
    if version := getattr(entry, "ctok", None):
        return f"ctok {version}"
    return ", or ".join(map(public_label, entry.candidates))


def public_entry(entry: Entry) -> dict[str, Any]:
    """Return the entry as a run or almanac.lock records it."""
    plain = entry.plain()
    for source, record in zip(entry.candidates, plain.get("sources", [plain]), strict=False):
        record[source.via] = public_address(source)
    if chat := getattr(entry, "chat", None):
        plain["chat"] = public_entry(chat)
    return plain
