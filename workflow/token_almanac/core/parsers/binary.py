"""Tell, among the files of a folder, those that are not plain text."""

import io
from pathlib import Path

from token_almanac.core.decoding import raw_blocks
from token_almanac.core.errors import UserError

_START = 8192
# Binary files with these endings hold text all the same, which someone may mean to send.
_HOLD_TEXT = {
    *(".pdf", ".doc", ".docx", ".odt", ".pages", ".epub", ".msg"),
    *(".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".odp", ".parquet"),
    *(".txt", ".md", ".rst", ".tex", ".srt", ".po", ".log", ".prompt", ".j2", ".jinja"),
    *(".csv", ".tsv", ".json", ".jsonl", ".xml", ".html", ".yaml", ".yml", ".toml", ".ini"),
    *(".sql", ".py", ".js", ".ts", ".cs", ".java", ".c", ".h", ".cpp", ".go", ".rs", ".ps1"),
}


def check_encoding(encoding: str) -> None:
    """Refuse a misspelt encoding at once: it is no file's fault."""
    next(raw_blocks(io.BytesIO(), "", encoding), None)


def is_binary(path: Path, encoding: str) -> bool:
    """Whether it is a PDF, or has a NUL character near its start, which is git's rule."""
    with path.open("rb") as file:
        start = file.read(_START)
    if start.startswith(b"%PDF-"):
        return True
    try:  # in UTF-16, NUL bytes are parts of ordinary characters
        return b"\0" in start and "\0" in next(raw_blocks(io.BytesIO(start), "", encoding), "\0")
    except UserError:
        return True


def holds_text(path: Path) -> bool:
    """Whether a binary file's name says that there is text in it, as in report.pdf or a.txt.gz."""
    return not _HOLD_TEXT.isdisjoint(suffix.lower() for suffix in path.suffixes)
