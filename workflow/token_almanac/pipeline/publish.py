"""The job that publishes the run, draws its page and the index, and prints the page's path."""

import os
import platform
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from token_almanac.bundle import VERSION
from token_almanac.config.schema import Config
from token_almanac.errors import note
from token_almanac.files import sha256_json
from token_almanac.jobs import code, layout, libraries
from token_almanac.jobs.job import Job
from token_almanac.pipeline.fetch import inputs_of
from token_almanac.report import templating
from token_almanac.tables.schema import BY_STUDY

if TYPE_CHECKING:
    from token_almanac.jobs.project import Project
    from token_almanac.jobs.work import Work


def _listing(reports: Path) -> str:
    """A digest that changes if a run's file, a page or a vocabulary is written or removed."""
    files = {}
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):
        for path in reports.glob(pattern):
            with suppress(OSError):  # another run may be at work there
                if path.is_file():
                    files[str(path)] = path.stat().st_size, path.stat().st_ctime_ns
    return sha256_json(sorted(files.items()))


class Publish(Job):
    config: Config
    studies: list[str]
    configfiles: list[Path]

    @classmethod
    def of(cls, project: "Project") -> Self:
        return cls(config=project.config, studies=project.folders, configfiles=project.configfiles)

    @property
    def reports(self) -> Path:
        return Path(self.config.reports).expanduser()

    def outside(self) -> list[str]:
        pins = (each.state() for each in inputs_of(self.config))
        return [os.getcwd(), _listing(self.reports), templating.digest(), *pins]

    def run(self, work: "Work") -> None:
        import toon_format

        from token_almanac.pipeline import record
        from token_almanac.report.site import refresh
        from token_almanac.runs.publish import exclusive, publish
        from token_almanac.runs.run import folders_in
        from token_almanac.sharing.folder import share

        config, reports = record.pinned(self.config), self.reports
        names = [table.name for study in self.studies for table in BY_STUDY[study]]
        versions = libraries.versions(libraries.RECORDED) | {"python": platform.python_version()}
        provenance = {
            "inputs": record.described(config),
            "libraries": versions,
            "specifications": {"toon": toon_format.__toon_spec__},
            "code": {"version": VERSION, "digest": code.package_digest()},
        }
        tables = [work.input(layout.table(name)) for name in names]
        citation = config.citation.model_dump()
        run = publish(
            reports, tables, record.resolved_text(config), provenance, citation, self.configfiles
        )
        with exclusive(reports):
            refresh(reports)
        share(run, config.tokenizers)
        if (latest := folders_in(reports)[-1].name) != run.id:
            note(f"this gave the earlier run {run.id} again; `latest` still means {latest}")
        work.log(f"{run.folder}: {len(names)} tables, digest {run.digest}")
        page = run.folder / "index.html"
        work.output().write_bytes(os.fsencode(page))
        print(page, flush=True)
