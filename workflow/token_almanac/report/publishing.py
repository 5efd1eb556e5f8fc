"""The last job: check the tables, publish them as a run, render its page, and print the path."""

import json
import os
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import toon_format
import yaml

from token_almanac.config.base import Entry
from token_almanac.config.schema import INPUT_SECTIONS, SECTIONS, Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.code import MANIFEST_LIBRARIES, versions
from token_almanac.core.errors import note
from token_almanac.download.naming import entry_label, public_entry
from token_almanac.pipeline import paths, receipts
from token_almanac.pipeline.inputs import loadable, pin_chat, pin_entry
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.project import tokenizers_with_chat
from token_almanac.report.browser.folder import share
from token_almanac.report.site import refresh, update_page
from token_almanac.runs import about
from token_almanac.runs.publish import exclusive, publish
from token_almanac.runs.run import folders_in, listing_digest
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.schema import TABLES


def write(
    job: Job,
    planned_jobs: list[receipts.PlannedJob],
    identity: dict[str, Any],
    configfiles: list[Path],
    reports_changed_at: int,
    rerun_on: object,
    **settings: Any,
) -> None:
    """Publish the run, unless its tables fail the check against `planned_jobs`.

    `identity` describes the code as it was when the run began, and `settings` are the config's
    keys. `rerun_on` is not read: it holds more values whose change makes Snakemake rerun this job.
    """
    tables = [path for path in job.inputs if path.suffix == ".csv"]
    receipts.check(job.root, planned_jobs, tables)
    _check_tables_parse(tables)

    config = _with_hashes(Config.model_validate_json(json.dumps(settings)))
    toys = {
        name: pin_entry(f"tokenizers.{name}", loadable(name, entry, job.root)).entry
        for name, entry in config.tokenizers.items()
        if entry.mix
    }
    reports = Path(config.reports).expanduser()
    provenance = {
        "inputs": _manifest_inputs(config, toys),
        "libraries": versions(MANIFEST_LIBRARIES) | {"python": platform.python_version()},
        "specifications": {"toon": toon_format.__toon_spec__},
        "code": identity,
    }
    citation = config.citation.model_dump()
    run = publish(
        reports, tables, _config_text(config), provenance, citation, configfiles, config.title
    )
    with exclusive(reports):
        about.record(run, config.title, config.description)
        update_page(run)  # raises on a fault, where `refresh` would skip the run
        refresh(reports)
    share(run, config.tokenizers | toys)
    if (latest := folders_in(reports)[-1].name) != run.id:
        note(f"this gave the earlier run {run.id} again; `latest` still means {latest}")
    job.log(f"{run.folder}: {len(tables)} tables, digest {run.digest}")

    page = run.folder / "index.html"
    job.output(paths.PUBLISHED).write_bytes(os.fsencode(page))
    state = {
        "listing": listing_digest(reports),
        "page": str(page),
        "changed_at": reports_changed_at,
    }
    job.output(paths.REPORTS_STATE).write_text(json.dumps(state))
    print(page, flush=True)


def _check_tables_parse(tables: Iterable[Path]) -> None:
    """Refuse a table that can't be read as its row class. It is deleted, to be made again."""
    for path in tables:
        try:
            typed_csv.read(path, TABLES[path.stem].row)
        except ValueError as error:
            path.unlink()
            raise receipts.refusal(f"{path} is not a valid table ({error})") from None


def _with_hashes(config: Config) -> Config:
    """Return the config with the hash of every input filled in. A toy tokenizer is no input."""
    update = {
        section: {
            name: entry
            if entry.sha256 or getattr(entry, "mix", None)
            else pin_entry(f"{section}.{name}", entry).entry
            for name, entry in getattr(config, section).items()
        }
        for section in INPUT_SECTIONS
    }
    for name in tokenizers_with_chat(config):
        update["tokenizers"][name] = pin_chat(name, update["tokenizers"][name])
    return config.model_copy(update=update)


def _config_text(config: Config) -> str:
    """Return a run's config.yaml. It omits what can't change a table, such as the citation."""
    settings: dict[str, Any] = {"defaults": False, "studies": config.studies}
    for section in SECTIONS:
        record = public_entry if section in INPUT_SECTIONS else lambda entry: entry.plain()
        if entries := getattr(config, section):
            settings[section] = {name: record(entry) for name, entry in entries.items()}
    for name, mix in config.mixes.items():  # stated even if it is the default, which may change
        settings["mixes"][name] = {"pattern": mix.pattern} | settings["mixes"][name]
    settings["baseline"] = config.baseline_tokenizer
    settings |= config.model_dump(include={"lead", "migrations", "groups"}, exclude_defaults=True)
    settings["prices_date"] = config.prices_date.isoformat()
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=1000)


def _manifest_inputs(config: Config, toys: dict[str, TokenizerEntry]) -> list[dict[str, Any]]:
    """Describe each input. A toy is listed too, with the hash of the rank file that it gave."""
    inputs = {
        (section, name): _manifest_input(section, name, entry)
        for section in INPUT_SECTIONS
        for name, entry in sorted(getattr(config, section).items())
    }
    for name, toy in toys.items():
        inputs["tokenizers", name]["sha256"] = toy.sha256
    return list(inputs.values())


def _manifest_input(section: str, name: str, entry: Entry) -> dict[str, Any]:
    item = {
        "kind": section,
        "name": name,
        "title": getattr(entry, "title", ""),
        "source": entry_label(entry),
        "sha256": entry.sha256,
        "licence": entry.licence,
        "credit": entry.credit,
    }
    if isinstance(entry, TokenizerEntry):
        # This is outside the run's digest, so that older configs still reproduce theirs.
        item["chat_sha256"] = entry.chat.sha256 if entry.chat else entry.chat_sha256
    return item
