"""Turn finished tables into a run folder, which appears whole and is never rewritten."""

import datetime
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from token_almanac.core.files import (
    errors_naming,
    remove_abandoned_staging,
    sha256_files,
    staging_folder,
    write_synced,
)
from token_almanac.runs import about, citation, errata, manifest
from token_almanac.runs.run import Run, folders_in
from token_almanac.runs.verify import open_verified


@contextmanager
def exclusive(reports: Path) -> Iterator[None]:
    """Hold the lock of a reports folder. The system frees it if its holder is killed."""
    reports.mkdir(parents=True, exist_ok=True)
    with FileLock(reports / ".lock"):
        yield


def publish(
    reports: Path,
    tables: Sequence[Path],
    config: str,
    provenance: Mapping[str, Any],
    cite_as: Mapping[str, Any],
    configfiles: Sequence[Path] = (),
    title: str = "",
) -> Run:
    """Publish the tables and return the new run, or the existing run that has the same digest.

    An existing run gets the current citation and corrected credits, unless it was reproduced from
    its own config.yaml, which doesn't hold them.
    """
    with exclusive(reports):
        existing = folders_in(reports)
        for folder in (reports, *existing):
            remove_abandoned_staging(folder)
        digest = manifest.digest_of({**provenance, "tables": _hashes(tables)})
        for folder in existing:
            if folder.name.endswith(digest[:12]):
                run = open_verified(folder)
                if not any(path.resolve().parent == folder.resolve() for path in configfiles):
                    citation.write(folder, run.manifest, cite_as, title or about.read(run).title)
                    errata.record_corrections(run, provenance["inputs"])
                return run
        with errors_naming(reports), staging_folder(reports) as staging:
            draft = staging / "run"
            record = _write_run(draft, tables, config, provenance, existing)
            citation.write(draft, record, cite_as, title)
            return Run(draft.rename(reports / manifest.run_id(record)))


def _write_run(
    folder: Path,
    tables: Sequence[Path],
    config: str,
    provenance: Mapping[str, Any],
    earlier_runs: Sequence[Path],
) -> manifest.Manifest:
    """Write a run's tables, config and manifest into a new folder. Return the manifest."""
    (folder / "tables").mkdir(parents=True)
    copies = [folder / "tables" / table.name for table in tables]
    for table, copy in zip(tables, copies, strict=True):
        write_synced(copy, table.read_bytes())
    write_synced(folder / "config.yaml", config.encode())
    contents = {**provenance, "tables": _hashes(copies)}
    date = datetime.datetime.now(datetime.UTC).date().isoformat()
    record = {
        "format": manifest.FORMAT,
        "digest": manifest.digest_of(contents),
        "date": date,
        "sequence": 1 + sum(run.name.startswith(date) for run in earlier_runs),
        **contents,
        "config_sha256": sha256_files([folder / "config.yaml"]),
    }
    text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
    write_synced(folder / manifest.NAME, text.encode())
    return record


def _hashes(tables: Sequence[Path]) -> dict[str, str]:
    return {path.name: sha256_files([path]) for path in sorted(tables)}
