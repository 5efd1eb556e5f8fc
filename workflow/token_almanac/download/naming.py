"""How a source is named in messages and runs: no outside folder and no credential."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from token_almanac.config.base import Entry, Source
from token_almanac.download.selection import below_fixed_folder, is_pattern


def public_address(source: Source) -> str:
    if source.url:
        parts = urlsplit(source.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    path = Path(source.address).expanduser()
    if not source.path or not (path.is_absolute() or ".." in path.parts):
        return source.address
    path = Path(os.path.abspath(path))
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd()).as_posix()
    return below_fixed_folder([path.as_posix()])[1][0] if is_pattern(str(path)) else path.name


def public_label(source: Source) -> str:
    revision = f"@{source.revision}" if source.revision else ""
    return f"{source.via} {public_address(source)}{revision}"


def entry_label(entry: Entry) -> str:
    for kind in ("tiktoken", "anthropic", "openai"):
        if name := getattr(entry, kind, None):
            return f"{kind} {name}"
    if version := getattr(entry, "ctok", None):
        return f"ctok {version}"
    return ", or ".join(map(public_label, entry.candidates))


def public_entry(entry: Entry) -> dict[str, Any]:
    """The entry as a run or a lock records it."""
    plain = entry.plain()
    for source, record in zip(entry.candidates, plain.get("sources", [plain]), strict=False):
        record[source.via] = public_address(source)
    if chat := getattr(entry, "chat", None):
        plain["chat"] = public_entry(chat)
    return plain
