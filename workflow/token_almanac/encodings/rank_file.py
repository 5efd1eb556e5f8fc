"""tiktoken's rank files, and the small file that keeps a pattern beside one."""

import base64
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from token_almanac.errors import UserError
from token_almanac.files import read_text, write_text


def parse(data: bytes, name: str) -> dict[bytes, int]:
    ranks = {}
    for number, line in enumerate(data.splitlines(), start=1):
        if line.strip():
            try:
                token, rank = line.split()
                ranks[base64.b64decode(token, validate=True)] = int(rank)
            except ValueError:
                raise UserError(
                    f"{name}: line {number} is not a base64 token and a rank. Mend the rank file."
                ) from None
    return ranks


def dump(tokens: Iterable[bytes]) -> str:
    return "".join(f"{base64.b64encode(t).decode()} {rank}\n" for rank, t in enumerate(tokens))


def companion(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def save(path: Path, tokens: Iterable[bytes], pattern: str) -> None:
    text = dump(tokens)
    record = {"pattern": pattern, "sha256": hashlib.sha256(text.encode()).hexdigest()}
    write_text(companion(path), json.dumps(record, indent=2) + "\n")
    write_text(path, text)


def pattern_beside(path: Path) -> str | None:
    """The pattern that `save` left, if it belongs to this very file."""
    beside = companion(path)
    if not beside.is_file():
        return None
    try:
        record = json.loads(read_text(beside))
        if record["sha256"] == hashlib.sha256(read_text(path).encode()).hexdigest():
            return str(record["pattern"])
    except (ValueError, KeyError, TypeError):
        pass
    raise UserError(
        f"{beside} was not written for this {path.name}. Train again, or give the pattern "
        "with --pattern or `pattern:`."
    )
