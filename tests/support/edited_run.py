"""Edit a copy of the first release's test run, with new hashes so that it still verifies."""

import csv
import hashlib
import json
import shutil

import pytest

from support.project import CLONE
from token_almanac.core import code
from token_almanac.runs import citation, manifest

(FORMAT_1,) = CLONE.glob("tests/data/runs/2*")


def edited_run(folder, edit=lambda table, row: row):
    """`edit` gets each row as a dict of text, and returns it, another, or None to drop it."""
    shutil.copytree(FORMAT_1, folder)
    for path in (folder / "tables").iterdir():
        with path.open(encoding="utf-8", newline="") as file:
            reader = csv.DictReader(file)
            rows = list(reader)
        edited = [new for row in rows if (new := edit(path.stem, dict(row)))]
        if edited != rows:
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, reader.fieldnames)
                writer.writeheader()
                writer.writerows(edited)
    return rehash(folder)


def rehash(folder, **fields):
    """Give the manifest these fields, and the hashes of the tables as they are now."""
    record = json.loads((folder / "manifest.json").read_text()) | fields
    for path in (folder / "tables").iterdir():
        record["tables"][path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
    record["digest"] = manifest.digest_of(record)
    (folder / "manifest.json").write_text(json.dumps(record))
    citation.write(folder, record, {"author": "A lab", "base_url": None})
    return folder


@pytest.fixture
def edit_source(monkeypatch):
    """Return a function that makes a file of the package look edited, without touching it."""
    edited, real_digest = set(), code.file_digest
    monkeypatch.setattr(
        code, "file_digest", lambda file: real_digest(file) + "x" * (file in edited)
    )

    def edit(file):
        assert real_digest(file), f"{file} doesn't exist"
        edited.add(file)
        code.fingerprint.cache_clear()

    yield edit
    code.fingerprint.cache_clear()
