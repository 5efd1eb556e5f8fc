"""tiktoken's rank files, and the small file that keeps a pattern beside one."""

import hashlib
import json
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, get_args

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.core.files import write_text

Normalize = Literal["NFC", "NFKC"]

# Base64, or a lone = for the empty token with which Whisper's file ends.
_TOKEN = rb"(?:=|(?=\S)(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?)"
_LINES = rb"(?:\s*+%s[ \t]++\d{1,10}+[ \t]*+(?![^\r\n]))*+\s*+" % _TOKEN


def parse(data: bytes, name: str) -> dict[bytes, int]:
    sound = re.match(_LINES, data)
    if sound and sound.end() < len(data):
        number = len(data[: sound.end() + 1].splitlines())
        raise UserError(
            f"{name}: line {number} is not a base64 token and a rank. Mend the rank file."
        )
    return parse_sound(data)


def parse_sound(data: bytes) -> dict[bytes, int]:
    """For a file that needs no checking. A loop over its lines would take twice as long."""
    words = data.split()
    return dict(zip(map(a2b_base64, words[::2]), map(int, words[1::2]), strict=True))


def parse_for(data: bytes, text: bytes) -> dict[bytes, int]:
    """Of a sound file, every token that is in the text, and few others. BPE looks up no more.

    Four characters of base64 spell three bytes, so most lines are ruled out undecoded.
    """
    parts = {text[at : at + size] for size in (1, 2, 3) for at in range(len(text))}
    spelled = {b2a_base64(part, newline=False) for part in parts} | {b""}
    words = data.split()
    return {
        a2b_base64(token): int(rank)
        for token, rank in zip(words[::2], words[1::2], strict=True)
        if token[:4] in spelled and token[4:8] in spelled
    }


def dump(tokens: Iterable[bytes] | Mapping[bytes, int]) -> str:
    """Tokens without ranks of their own are numbered from 0."""
    if isinstance(tokens, Mapping):
        numbered: Iterable[tuple[int, bytes]] = sorted((rank, t) for t, rank in tokens.items())
    else:
        numbered = enumerate(tokens)
    return "".join(f"{b2a_base64(t, newline=False).decode() or '='} {n}\n" for n, t in numbered)


def companion(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def save(
    path: Path,
    tokens: Iterable[bytes] | Mapping[bytes, int],
    pattern: str,
    normalize: Normalize | None = None,
) -> None:
    text = dump(tokens)
    record = {"pattern": pattern, "sha256": hashlib.sha256(text.encode()).hexdigest()}
    record |= {"normalize": normalize} if normalize else {}
    write_text(companion(path), json.dumps(record, indent=2) + "\n")
    write_text(path, text)


def saved_beside(path: Path, needed: bool = True) -> tuple[str | None, Normalize | None]:
    """The pattern and normalisation that `save` left, if they belong to this very file."""
    beside = companion(path)
    if not beside.is_file():
        return None, None
    try:
        record = json.loads(read_text(beside))
        is_own = record["sha256"] == hashlib.sha256(read_text(path).encode()).hexdigest()
        if is_own and record.get("normalize") in (None, *get_args(Normalize)):
            return str(record["pattern"]), record.get("normalize")
    except (ValueError, KeyError, TypeError):
        pass
    if not needed:
        return None, None
    raise UserError(
        f"{beside} was not written for this {path.name}. Train again, or give the pattern "
        "with --pattern or `pattern:`."
    )
