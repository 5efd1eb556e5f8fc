"""Publish the run, draw its page and the index, and print the page's path."""

from pathlib import Path

from token_almanac.errors import note
from token_almanac.report.site import refresh
from token_almanac.runs.publish import publish
from token_almanac.runs.run import folders_in
from token_almanac.steps.spec import Spec


def run(spec: Spec, out: Path | None) -> None:
    reports = Path(spec["reports"]).expanduser()
    tables = [path for folder in spec["tables"] for path in sorted(Path(folder).glob("*.csv"))]
    published = publish(reports, tables, spec["config"], spec["provenance"], spec["citation"])
    refresh(reports)
    if (latest := folders_in(reports)[-1].name) != published.id:
        note(f"this gave the earlier run {published.id} again; `latest` still means {latest}")
    print(published.folder / "index.html", flush=True)
