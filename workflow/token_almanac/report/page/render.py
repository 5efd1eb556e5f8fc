"""Render a run as one self-contained HTML file.

Python writes the fixed text and the findings (sections/), and embeds the tables (payload.py). The
figures are rendered in the browser, by the scripts in static/js.
"""

import importlib
from itertools import chain, zip_longest

from token_almanac.report.page import payload
from token_almanac.report.page.notices import notices_for
from token_almanac.report.page.related import related_runs
from token_almanac.report.page.sections import NAMES
from token_almanac.report.page.templating import environment
from token_almanac.report.page.view import Finding, Section, View
from token_almanac.runs import about
from token_almanac.runs.run import Run

_MAX_FINDINGS = 12


def sections_of(view: View) -> dict[str, Section]:
    """Build the sections that this run has data for, by name and in the page's order."""
    modules = {name: importlib.import_module(f"{__package__}.sections.{name}") for name in NAMES}
    built = {name: module.build(view) for name, module in modules.items()}
    return {name: section for name, section in built.items() if section}


def _tabs(sections: dict[str, Section]) -> dict[str, list[str]]:
    """Map each tab to the names of its sections, starting with the one it is named after."""
    tabs = {name: [name] for name, section in sections.items() if section.within not in sections}
    for name, section in sections.items():
        if name not in tabs:
            tabs[section.within].append(name)
    return tabs


def _findings(sections: list[Section]) -> list[Finding]:
    """Choose the findings to show, and keep them in the page's order.

    Each section contributes its best, then each its second best, and so on up to the limit.
    """
    round_robin = chain.from_iterable(zip_longest(*(section.findings for section in sections)))
    chosen = list(filter(None, round_robin))[:_MAX_FINDINGS]
    return [finding for section in sections for finding in section.findings if finding in chosen]


def render(run: Run, stamp: str = "") -> str:
    """Return the page's HTML. `stamp` is stored in it, to tell later whether it is out of date."""
    view = View(run)
    sections = sections_of(view)
    notices = notices_for(run)
    page = environment().get_template("page.html")
    return page.render(
        run=run,
        stamp=stamp,
        about=about.read(run),
        notices=notices,
        related=related_runs(run),
        sections=sections,
        tabs=_tabs(sections),
        findings=_findings(list(sections.values())),
        files=payload.files(view, sections, notices),
        import_map=payload.import_map(),
        scripted=[name for name in sections if (payload.SCRIPTS / f"sections/{name}.js").exists()],
    )
