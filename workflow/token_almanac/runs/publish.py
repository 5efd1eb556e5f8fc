"""Turn finished tables into a run folder, which appears whole and is never rewritten."""

import datetime
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from token_almanac.files import remove, sha256_files, write_text
from token_almanac.runs import citation, manifest
from token_almanac.runs.run import Run, folders_in
from token_almanac.runs.verify import open_verified
from token_almanac.tables import csv_file


@contextmanager
def exclusive(reports: Path) -> Iterator[None]:
    """One writer at a time. The system frees the lock if its holder is killed."""
    reports.mkdir(parents=True, exist_ok=True)
    with FileLock(reports / ".lock"):
        yield


def _gather(parts: Sequence[Path], folder: Path) -> dict[str, str]:
    """Copy the tables, joining those that several jobs share. Returns their hashes."""
    folder.mkdir(parents=True)
    for name in {part.name for part in parts}:
        same = [part for part in parts if part.name == name]
        if len(same) == 1:
            shutil.copyfile(same[0], folder / name)
        else:
            csv_file.write(folder / name, (row for part in same for row in csv_file.read(part)[1]))
        with (folder / name).open("rb+") as file:
            os.fsync(file.fileno())
    return {path.name: sha256_files([path]) for path in sorted(folder.iterdir())}


def publish(
    reports: Path,
    tables: Sequence[Path],
    config: str,
    provenance: Mapping[str, Any],
    cite_as: Mapping[str, Any],
) -> Run:
    """The new run, or the one that already has this digest."""
    with exclusive(reports):
        stage = reports / ".unpublished"
        remove(stage)  # what a killed run left
        try:
            record = {**provenance, "tables": _gather(tables, stage / "tables")}
            digest, existing = manifest.digest_of(record), folders_in(reports)
            for folder in existing:
                if folder.name.endswith(digest[:12]):
                    citation.write(folder, Run(folder).manifest, cite_as)
                    return open_verified(folder)
            write_text(stage / "config.yaml", config)
            date = datetime.datetime.now(datetime.UTC).date().isoformat()
            record = {
                "format": manifest.FORMAT,
                "digest": digest,
                "date": date,
                "sequence": 1 + sum(folder.name.startswith(date) for folder in existing),
                **record,
                "config_sha256": sha256_files([stage / "config.yaml"]),
            }
            write_text(
                stage / manifest.NAME, json.dumps(record, indent=2, ensure_ascii=False) + "\n"
            )
            citation.write(stage, record, cite_as)
            return Run(stage.rename(reports / manifest.run_id(record)))
        finally:
            remove(stage)
