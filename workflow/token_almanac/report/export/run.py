"""The `Run` of the public API: a published run that can also render its page's plots.

It extends `runs.run.Run`, which can't have `figure` because the page is built on top of it.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.runs import run

if TYPE_CHECKING:
    import plotly.graph_objects

Choice = str | float | bool | Iterable[str]


class Run(run.Run):
    """A published run: its tables as DataFrames, and its plots as Plotly figures."""

    def figure(self, name: str, /, **choices: Choice) -> "plotly.graph_objects.Figure":
        """Return one of the page's plots, as in `run.figure("premiums", lang=["hi", "th"])`.

        The choices are those of `almanac export RUN NAME --choices`. Write a hyphen in a key as an
        underscore, and `from` as `from_`. The page renders the plot, so this needs a browser.
        """
        import plotly.graph_objects

        as_text = {key.rstrip("_").replace("_", "-"): _as_text(choices[key]) for key in choices}
        # Playwright refuses to run in a thread that has an event loop, as a notebook's does.
        with ThreadPoolExecutor(max_workers=1) as thread:
            plot = thread.submit(self._render_plot, name, as_text).result()
        # Python's default template would override parts of the page's style.
        plot["layout"]["template"] = "none"
        return plotly.graph_objects.Figure(plot)

    def _render_plot(self, name: str, choices: dict[str, str]) -> dict[str, Any]:
        from token_almanac.report.export import figure, files  # slow to import

        if name not in (known := figure.topics(self)):
            raise UserError(f"run {self.id} has no figure '{name}'. {suggest(name, known)}")
        with figure.open_page(self) as page:
            rendered = page.render(name, choices, picture=False)
        figure.check(rendered, choices)
        if not rendered["isPlot"]:
            raise UserError(
                f"{name} is not a plot. `almanac export {self.id} {name} --format csv` gives its "
                "values."
            )
        for warning in rendered["warnings"]:
            note(warning)
        return files.plotly_json(rendered, self.id)


def _as_text(choice: Choice) -> str:
    """Spell a choice as the page's URL does."""
    if isinstance(choice, bool):
        return "1" if choice else "0"
    if isinstance(choice, str) or not isinstance(choice, Iterable):
        return str(choice)
    return ",".join(str(item).replace("%", "%25").replace(",", "%2C") for item in choice)
