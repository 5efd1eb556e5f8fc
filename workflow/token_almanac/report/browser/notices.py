"""The licence notice that goes beside a copy."""

from pathlib import Path

from token_almanac.config.base import Entry
from token_almanac.download.naming import entry_label

_TEXTS = Path(__file__).parent / "licences"
# The copyright lines of the MIT licences that our vocabularies come under, by their `credit:`.
_HOLDERS = {"OpenAI": "2022 OpenAI, Shantanu Jain", "Anthropic": "2023 Anthropic, PBC."}


def notice(what: str, entry: Entry) -> str:
    lines = [what, f"Source: {entry_label(entry)}", f"SHA-256 of the original: {entry.sha256}"]
    if entry.credit:
        lines.append(f"Copyright (c) {_HOLDERS.get(entry.credit, entry.credit)}")
    lines.append(f"Licence: {entry.licence or 'not stated'}")
    texts = [path for path in _TEXTS.iterdir() if path.stem.lower() == entry.licence.lower()]
    return "\n".join([*lines, "", *(path.read_text("utf-8") for path in texts)])
