"""A run's manifest.json: its fields, and the digest and id that are computed from them."""

import re
from collections.abc import Mapping
from typing import Any

from token_almanac.core.files import sha256_json

FORMAT = 1
NAME = "manifest.json"
Manifest = dict[str, Any]

_FIELD_TYPES = {
    "digest": str,
    "date": str,
    "inputs": list,
    "tables": dict,
    "config_sha256": str,
    "libraries": dict,
    "code": dict,
}
_INPUT_FIELDS = ("kind", "name", "sha256")


def digest_of(manifest: Mapping[str, Any]) -> str:
    """Hash the inputs' content and the tables. No date, path, host or version goes in."""
    inputs = sorted([item["kind"], item["name"], item["sha256"]] for item in manifest["inputs"])
    return sha256_json({"inputs": inputs, "tables": manifest["tables"]})


def run_id(manifest: Mapping[str, Any]) -> str:
    """Return the name of the run's folder, such as 2026-12-25-d9c71155be92."""
    return f"{manifest['date']}-{manifest['digest'][:12]}"


def input_label(item: Mapping[str, Any]) -> str:
    """Name an item of the manifest's `inputs`, such as tokenizers.llama3."""
    return f"{item['kind']}.{item['name']}"


def format_of(manifest: Any) -> int:
    """Return the version of the run format. Raise ValueError if the JSON doesn't state one."""
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise ValueError("it states no run format")
    return int(manifest["format"])


def check_fields(manifest: Manifest) -> None:
    """Raise ValueError if a field that readers rely on is missing or has the wrong type."""
    for field, kind in _FIELD_TYPES.items():
        if not isinstance(manifest.get(field), kind):
            raise ValueError(f"`{field}` is missing or has the wrong type")
    if not isinstance(manifest.get("sequence", 0), int):
        raise ValueError("`sequence` is not a number")
    for item in manifest["inputs"]:
        if not (
            isinstance(item, dict) and all(isinstance(item.get(f), str) for f in _INPUT_FIELDS)
        ):
            raise ValueError("an input lacks its kind, name or hash")
    for name in manifest["tables"]:
        if not re.fullmatch(r"\w+\.csv", name):
            raise ValueError(f"{name!r} is not the name of a table")
