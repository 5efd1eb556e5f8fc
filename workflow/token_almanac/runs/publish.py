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

from token_almanac.core.files import remove, sha256_files, write_text
from token_almanac.runs import citation, errata, manifest
from token_almanac.runs.run import Run, folders_in
from token_almanac.runs.verify import open_verified


@contextmanager
def exclusive(reports: Path) -> Iterator[None]:
    """One writer at a time. The system frees the lock if its holder is killed."""
    reports.mkdir(parents=True, exist_ok=True)
    with FileLock(reports / ".lock"):
        yield


def _copy(tables: Sequence[Path], folder: Path) -> dict[str, str]:
    """Returns the copies' hashes."""
    folder.mkdir(parents=True)
    for table in tables:
        with table.open("rb") as source, (folder / table.name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
            copy.flush()
            os.fsync(copy.fileno())
    return _hashes(list(folder.iterdir()))


def _hashes(tables: Sequence[Path]) -> dict[str, str]:
    return {path.name: sha256_files([path]) for path in sorted(tables)}


def publish(
    reports: Path,
    tables: Sequence[Path],
    config: str,
    provenance: Mapping[str, Any],
    cite_as: Mapping[str, Any],
    configfiles: Sequence[Path] = (),
) -> Run:
    """The new run, or the one that already has this digest.

    Reproducing a run from its own config.yaml leaves its citation and corrections as they are.
    """
    with exclusive(reports):
        stage, existing = reports / ".unpublished", folders_in(reports)
        for left_by_a_kill in (stage, *reports.glob(".staging-*"), *reports.glob("*/.staging-*")):
            remove(left_by_a_kill)
        digest = manifest.digest_of({**provenance, "tables": _hashes(tables)})
        for folder in existing:
            if folder.name.endswith(digest[:12]):
                if not any(path.resolve().parent == folder.resolve() for path in configfiles):
                    citation.write(folder, Run(folder).manifest, cite_as)
                    errata.record(open_verified(folder), provenance["inputs"])
                return open_verified(folder)
        try:
            record = {**provenance, "tables": _copy(tables, stage / "tables")}
            write_text(stage / "config.yaml", config)
            date = datetime.datetime.now(datetime.UTC).date().isoformat()
            record = {
                "format": manifest.FORMAT,
                "digest": manifest.digest_of(record),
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
