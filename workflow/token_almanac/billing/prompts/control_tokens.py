"""Counting a template's prompt, in which a control token's spelling is that token."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.tokenization.load import MAX_FILE_MB, load_entry

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def _declared(settings: Mapping[str, Any]) -> dict[str, Any]:
    declared = settings.get("added_tokens_decoder")
    return declared if isinstance(declared, dict) else {}


def _from_json(path: Path, settings: Mapping[str, Any]) -> Callable[[str], int]:
    from token_almanac.tokenization.hf_engine import Engine

    spec = json.loads(read_text(path, limit_mb=MAX_FILE_MB))
    added = spec.get("added_tokens") or []
    known = {token["content"] for token in added}
    # transformers also adds those that only tokenizer_config.json declares.
    spec["added_tokens"] = added + [
        {"id": int(number), "content": token["content"]} | {f: bool(token.get(f)) for f in _FLAGS}
        for number, token in _declared(settings).items()
        if token["content"] not in known
    ]
    engine = Engine(spec)
    return lambda text: len(engine.encode(text, control=True))


def _by_cutting(count: Callable[[str], int], settings: Mapping[str, Any]) -> Callable[[str], int]:
    tokens = [value for key, value in settings.items() if key.endswith("_token")]
    tokens += [*_declared(settings).values(), *(settings.get("additional_special_tokens") or [])]
    spelled = {token["content"] if isinstance(token, dict) else token for token in tokens}
    ordered = sorted((s for s in spelled if s and isinstance(s, str)), key=len, reverse=True)
    control = re.compile("|".join(map(re.escape, ordered)) or "(?!)")

    def counted(text: str) -> int:
        between = control.split(text)
        return len(between) - 1 + sum(map(count, between))

    return counted


def counter(
    name: str, entry: TokenizerEntry, files: Mapping[str, Path], settings: Mapping[str, Any]
) -> tuple[Callable[[str], int], str]:
    """A function that counts, and why its count may not be exact, if so."""
    try:
        if "tokenizer.json" in files:
            return _from_json(files["tokenizer.json"], settings), ""
        doubt = "it has no tokenizer.json to say how text beside a control token is cut"
        return _by_cutting(load_entry(name, entry).count, settings), doubt
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"the tokenizer files of {name} are broken ({type(error).__name__}: {error!s:.80}). "
            "Save the tokenizer again."
        ) from None
