"""The job that publishes the run, draws its page and the index, and prints the page's path."""

import json
import os
import platform
from pathlib import Path
from typing import Any

import toon_format
import yaml

from token_almanac.config.schema import INPUT_SECTIONS, SECTIONS, Config
from token_almanac.core.code import MANIFEST_LIBRARIES, versions
from token_almanac.core.errors import note
from token_almanac.download.naming import entry_label, public_entry
from token_almanac.pipeline import paths
from token_almanac.pipeline.inputs import pin_entry
from token_almanac.pipeline.job import Job
from token_almanac.report.browser.folder import share
from token_almanac.report.site import refresh
from token_almanac.runs import about
from token_almanac.runs.publish import exclusive, publish
from token_almanac.runs.run import folders_in, listing


def pinned(config: Config) -> Config:
    """The config with every hash filled in."""
    update = {
        section: {
            name: entry if entry.sha256 else pin_entry(f"{section}.{name}", entry).entry
            for name, entry in getattr(config, section).items()
        }
        for section in INPUT_SECTIONS
    }
    return config.model_copy(update=update)


def resolved_text(config: Config) -> str:
    """A run's config.yaml. It leaves out what can't change a table: the citation and the folder."""
    settings: dict[str, Any] = {"defaults": False, "studies": config.studies}
    for section in SECTIONS:
        record = public_entry if section in INPUT_SECTIONS else lambda entry: entry.plain()
        if entries := getattr(config, section):
            settings[section] = {name: record(entry) for name, entry in entries.items()}
    settings["baseline"] = config.yardstick
    settings |= config.model_dump(include={"lead", "migrations", "groups"}, exclude_defaults=True)
    settings["prices_date"] = config.prices_date.isoformat()
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=1000)


def described(config: Config) -> list[dict[str, Any]]:
    """The manifest's list of inputs."""
    return [
        {
            "kind": section,
            "name": name,
            "title": getattr(entry, "title", ""),
            "source": entry_label(entry),
            "sha256": entry.sha256,
            "licence": entry.licence,
            "credit": entry.credit,
        }
        for section in INPUT_SECTIONS
        for name, entry in sorted(getattr(config, section).items())
    ]


def write(
    job: Job,
    identity: dict[str, Any],
    configfiles: list[Path],
    edits: int,
    outside: object,  # only so that another folder or pin runs the job again
    **settings: Any,
) -> None:
    """`identity` is that of the code when the run began. `settings` are the config's keys."""
    config = pinned(Config.model_validate_json(json.dumps(settings)))
    reports = Path(config.reports).expanduser()
    provenance = {
        "inputs": described(config),
        "libraries": versions(MANIFEST_LIBRARIES) | {"python": platform.python_version()},
        "specifications": {"toon": toon_format.__toon_spec__},
        "code": identity,
    }
    tables = [path for path in job.inputs if path.suffix == ".csv"]
    citation = config.citation.model_dump()
    run = publish(reports, tables, resolved_text(config), provenance, citation, configfiles)
    with exclusive(reports):
        about.record(run, config.title, config.description)
        refresh(reports)
    share(run, config.tokenizers)
    if (latest := folders_in(reports)[-1].name) != run.id:
        note(f"this gave the earlier run {run.id} again; `latest` still means {latest}")
    job.log(f"{run.folder}: {len(tables)} tables, digest {run.digest}")
    page = run.folder / "index.html"
    job.output(paths.PUBLISHED).write_bytes(os.fsencode(page))
    left = {"listing": listing(reports), "edits": edits}
    job.output(paths.REPORTS_LEFT).write_text(json.dumps(left))
    print(page, flush=True)
