"""Contests as a dot plot. It is a PNG, which every Markdown viewer shows, and needs no browser."""

import io
import itertools
import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from token_almanac.report.card.comparisons import Comparison

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_SUBJECT = "#d55e00"
_COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#555555")
_SHAPES = "osD^vPX"
_WIDTH, _ROW, _FRAME = 8.0, 0.27, 0.8  # inches
_LEGEND_COLUMNS = 4


def _ticks(low: float, high: float) -> list[float]:
    steps = (1, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
    steps_used = steps if high / low < 3 else (1, 1.5, 2, 3, 5, 7) if high / low < 30 else (1, 2, 5)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [tick for p in powers for s in steps_used if low <= (tick := s * 10.0**p) <= high]


def _row_label(contest: Comparison, subject: str) -> str:
    own = contest.scores.get(subject)
    return contest.label + ("" if not own else " ✕" if not own.value else " †" * own.altered)


def _draw(contests: Sequence[Comparison], labels: Mapping[str, str], axis: str) -> Figure:
    legend_rows = math.ceil(len(labels) / _LEGEND_COLUMNS)
    figure = Figure((_WIDTH, _ROW * (len(contests) + legend_rows) + _FRAME), layout="constrained")
    axes = figure.subplots()
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_SHAPES))
    look: dict[str, Any]
    for index, (name, label) in enumerate(labels.items()):
        values = [contest.values.get(name, math.nan) for contest in contests]
        label += " †" * any(name in c.values and c.scores[name].altered for c in contests)
        if index:
            colour, shape = next(looks)
            look = {"color": colour, "marker": shape, "markersize": 6, "fillstyle": "none"}
        else:
            look = {"color": _SUBJECT, "marker": "o", "markersize": 9}
        # The legend would leave out a label that begins with an underscore.
        axes.plot(values, range(len(contests)), linestyle="", label=f" {label}", **look)
    subject = next(iter(labels))
    rows = [_row_label(contest, subject) for contest in contests]
    values = [1, *(value for contest in contests for value in contest.values.values())]
    low, high = min(values) / 1.08, max(values) * 1.08
    axes.set(xscale="log", xlim=(low, high), xlabel=axis, ylim=(len(rows) - 0.4, -0.6))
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


def dot_plot(contests: Sequence[Comparison], labels: Mapping[str, str], axis: str) -> bytes:
    """`labels` names each tokenizer in the legend, the card's own first."""
    image = io.BytesIO()
    with style.context(["default", {"text.parse_math": False}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the card's table spells every label out
        _draw(contests, labels, axis).savefig(image, dpi=150, metadata={"Software": None})
    return image.getvalue()
