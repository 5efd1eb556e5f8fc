"""Render comparisons as a dot plot. It is a PNG, which needs no browser and shows anywhere."""

import io
import math
import warnings
from collections.abc import Mapping, Sequence

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from token_almanac.report.page.ranking import Comparison
from token_almanac.report.page.styles import Style

_WIDTH, _ROW_HEIGHT, _FRAME_HEIGHT = 8.0, 0.27, 0.8  # inches
_LEGEND_COLUMNS = 4


def _ticks(low: float, high: float) -> list[float]:
    """Choose round ticks for a logarithmic axis. The wider the range, the fewer per decade."""
    steps: Sequence[float] = (1, 2, 5)
    if high / low < 3:
        steps = (1, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
    elif high / low < 30:
        steps = (1, 1.5, 2, 3, 5, 7)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = (step * 10.0**power for power in powers for step in steps)
    return [tick for tick in ticks if low <= tick <= high]


def _row_label(comparison: Comparison, subject: str) -> str:
    """Label a row, with a mark if the subject's count is invalid (✕) or loses text (†)."""
    score = comparison.scores.get(subject)
    if score and not score.value:
        return f"{comparison.label} ✕"
    return f"{comparison.label} †" if score and score.altered else comparison.label


def _render(
    comparisons: Sequence[Comparison],
    labels: Mapping[str, str],
    axis_title: str,
    styles: Mapping[str, Style],
) -> Figure:
    legend_rows = math.ceil(len(labels) / _LEGEND_COLUMNS)
    figure = Figure(
        (_WIDTH, _ROW_HEIGHT * (len(comparisons) + legend_rows) + _FRAME_HEIGHT),
        layout="constrained",
    )
    axes = figure.subplots()
    for index, (name, label) in enumerate(labels.items()):
        values = [comparison.values.get(name, math.nan) for comparison in comparisons]
        if any(name in c.values and c.scores[name].altered for c in comparisons):
            label += " †"
        axes.plot(
            values,
            range(len(comparisons)),
            linestyle="",
            # The leading space stops matplotlib from hiding a label that starts with an underscore.
            label=f" {label}",
            color=styles[name].colour,
            marker=styles[name].marker,
            markersize=6 if index else 9,  # the subject is larger, and filled
            fillstyle="none" if index else "full",
        )
    subject = next(iter(labels))
    rows = [_row_label(comparison, subject) for comparison in comparisons]
    values = [1, *(value for comparison in comparisons for value in comparison.values.values())]
    low, high = min(values) / 1.08, max(values) * 1.08
    axes.set(xscale="log", xlim=(low, high), xlabel=axis_title, ylim=(len(rows) - 0.4, -0.6))
    axes.set_yticks(range(len(rows)), rows)
    axes.xaxis.set_major_locator(FixedLocator(_ticks(low, high)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.axvline(1, color="#888888", linewidth=0.8, zorder=1)
    axes.grid(color="#e8e8e8")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside upper center", ncols=_LEGEND_COLUMNS, frameon=False)
    return figure


def dot_plot(
    comparisons: Sequence[Comparison],
    labels: Mapping[str, str],
    axis_title: str,
    styles: Mapping[str, Style],
) -> bytes:
    """Return a PNG with a row per comparison. `labels` is the legend, with the subject first."""
    image = io.BytesIO()
    with style.context(["default", {"text.parse_math": False}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the table below the plot has every label
        _render(comparisons, labels, axis_title, styles).savefig(
            image, dpi=150, metadata={"Software": None}
        )
    return image.getvalue()
