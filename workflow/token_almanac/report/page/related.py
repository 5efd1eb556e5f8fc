"""Find the runs beside this one that answer a question that it leaves open, for its page to link.

They are the newest runs of the subfolders of its reports folder, such as reports/wide.
"""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from token_almanac.runs.run import Run, UnreadableRun, folders_in, sites_in


class RelatedRun(NamedTuple):
    section: str  # where this run's page shows the link
    question: str
    link_text: str
    url: str


def related_runs(run: Run) -> list[RelatedRun]:
    related: list[RelatedRun] = []
    for site in sites_in(run.folder.parent):
        try:
            related += _links_to(Run(folders_in(site)[-1]), site.name, run)
        except UnreadableRun:
            continue  # the index reports it
    return related


def _links_to(other: Run, site: str, run: Run) -> Iterator[RelatedRun]:
    page = f"../{quote(site)}/{other.folder.name}/index.html"
    if "reading" in other.tables and "reading" not in run.tables:
        question = "Does a model read the cheaper formats as well?"
        yield RelatedRun("formats", question, f"The “{site}” run tests that", f"{page}#reading")

    more = [kind for kind in ("tokenizers", "corpora") if _names(other, kind) - _names(run, kind)]
    if "languages" in other.tables and more:
        question = f"Is your {'tokenizer' if more == ['tokenizers'] else 'language'} missing here?"
        link_text = f"The “{site}” run has more {' and '.join(more)}"
        yield RelatedRun("languages", question, link_text, f"{page}#languages")


def _names(run: Run, kind: str) -> set[str]:
    return {item["name"] for item in run.manifest["inputs"] if item["kind"] == kind}
