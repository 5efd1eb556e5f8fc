"""Save a vocabulary as a tiktoken rank file, with the files that go beside it.

x.tiktoken          Each token and its rank. This is the file that the user names
x.tiktoken.json     The pattern and normalisation, which a rank file can't hold
x.tokenizer.json    For an extension: the same ids, for the tokenizers library
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from token_almanac.core import outputs
from token_almanac.core.files import sha256_files
from token_almanac.tokenization import rank_file
from token_almanac.tokenization.rank_file import Normalize


def tokenizer_json_beside(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(".tiktoken") + ".tokenizer.json")


def check(path: Path, with_tokenizer_json: bool, inputs: Iterable[str]) -> None:
    """Raise a UserError unless the rank file and the files beside it may be written."""
    outputs.check([path], named=[path])  # first, because a folder such as `.` has no name
    targets = [path, rank_file.companion(path)]
    if with_tokenizer_json or outputs.is_ours(tokenizer_json_beside(path)):
        targets.append(tokenizer_json_beside(path))
    outputs.check(targets, named=[path], inputs=inputs, recognise=_is_pattern_file)


def save(
    path: Path,
    tokens: Iterable[bytes] | Mapping[bytes, int],
    pattern: str,
    normalize: Normalize | None = None,
    tokenizer_json: str | None = None,
) -> None:
    """Write all the files or none. Tokens that come without ranks are numbered from 0.

    A tokenizer.json that we wrote for the previous ranks is replaced or deleted with them.
    """
    files = contents(path, tokens, pattern, normalize)
    json_path = tokenizer_json_beside(path)
    if tokenizer_json is not None:
        files[json_path] = tokenizer_json
    outdated = [json_path] if outputs.is_ours(json_path) else []
    outputs.write(files, named=[path], remove=outdated, recognise=_is_pattern_file)


def contents(
    path: Path,
    tokens: Iterable[bytes] | Mapping[bytes, int],
    pattern: str,
    normalize: Normalize | None = None,
) -> dict[Path, str]:
    """Return the text of the rank file and of its pattern file, by their paths."""
    ranks = rank_file.dump(tokens)
    settings = {"pattern": pattern, "sha256": hashlib.sha256(ranks.encode()).hexdigest()}
    if normalize:
        settings["normalize"] = normalize
    return {rank_file.companion(path): json.dumps(settings, indent=2) + "\n", path: ranks}


def _is_pattern_file(path: Path) -> bool:
    """Recognise a pattern file of ours that has no record: it holds its rank file's hash."""
    try:
        settings = json.loads(path.read_bytes())
        has_only_our_keys = settings.keys() <= {"pattern", "sha256", "normalize"}
        return bool(
            has_only_our_keys and settings["sha256"] == sha256_files([path.with_suffix("")])
        )
    except (OSError, ValueError, KeyError, AttributeError):
        return False
