"""A run's manifest and digest."""

from collections.abc import Mapping
from typing import Any

from token_almanac.core.files import sha256_json

FORMAT = 1
NAME = "manifest.json"
Manifest = dict[str, Any]


def digest_of(manifest: Mapping[str, Any]) -> str:
    """Over the inputs' content and the tables, and so over no date, path, host or version."""
    inputs = sorted([item["kind"], item["name"], item["sha256"]] for item in manifest["inputs"])
    return sha256_json({"inputs": inputs, "tables": manifest["tables"]})


def run_id(manifest: Mapping[str, Any]) -> str:
    return f"{manifest['date']}-{manifest['digest'][:12]}"
