"""The card as it is written: blocks of Markdown, and the figures that they show.

Contests as a dot plot. It is a PNG, which every Markdown viewer shows, and needs no browser.
"""

import io
import itertools
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from token_almanac.report.card.comparisons import Comparison, TokenizerScore
from token_almanac.report.card.folder import FIGURES
from token_almanac.report.export import markdown
from token_almanac.report.export.grid import Grid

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


ESTIMATE, ALTERED, LOST = "≈", "†", "✕"
TIE, UNCHANGED = "tied", "unchanged"
_KEY = {
    ESTIMATE: "An estimate",
    ALTERED: "Not ranked, since the tokens don't give the text back, and lost text looks cheap",
    LOST: "Invalid, since over 1% of the tokens are the unknown token",
}


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def marked(text: str, score: TokenizerScore) -> str:
    return (ESTIMATE if score.estimate else "") + text + (ALTERED if score.altered else "")


def shown(score: TokenizerScore | None, unit: str = "×") -> str:
    if score is None:
        return "–"
    return LOST if score.value is None else marked(f"{score.value:.2f}{unit}", score)


def place(contest: Comparison, name: str) -> str:
    """A place that an estimate may have decided is itself one."""
    if not (found := contest.place(name)):
        return ""
    about = ESTIMATE if contest.estimate else ""
    if contest.is_draw():
        return f"{about}{TIE}"
    joint = "joint " if contest.level_with(name) else ""
    return f"{about}{joint}{ordinal(found)} of {len(contest.contenders)}"


class MarkdownCard:
    def __init__(self, names: Sequence[str], estimates: Sequence[str]) -> None:
        """The card's own tokenizer is the first of the names."""
        self.subject = names[0]
        self.labels = {name: f"{name} {ESTIMATE}" if name in estimates else name for name in names}
        self.blocks: list[str] = []
        self.findings: list[str] = []
        self.files: dict[str, bytes] = {}

    def write(self, *blocks: str) -> None:
        """Each is Markdown: escape what comes from a run."""
        self.blocks += blocks

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        text: Sequence[int] = (0,),
        bold: Sequence[tuple[int, int]] = (),
    ) -> None:
        """The cells are plain text. Columns are set to the right, but for those of `text`."""
        numeric = [column not in text for column in range(len(header))]
        cells = "".join(cell for row in [header, *rows] for cell in row)
        self.write(markdown.table(Grid(header, rows, numeric), bold).rstrip())
        self.explain(cells)

    def explain(self, text: str) -> None:
        """Write the key to the signs in a text."""
        if key := [f"{sign} {meaning}." for sign, meaning in _KEY.items() if sign in text]:
            self.write(f"<sub>{' '.join(key)}</sub>")

    def scoreboard(self, heading: str, contests: Sequence[Comparison], unit: str = "×") -> None:
        """A row for each contest and a column for each tokenizer, with the fewest in bold."""
        rows = [
            [c.label, *(shown(c.scores.get(n), unit) for n in self.labels), place(c, self.subject)]
            for c in contests
        ]
        bold = [
            (row, column)
            for row, contest in enumerate(contests)
            for column, name in enumerate(self.labels, 1)
            if contest.place(name) == 1 and not contest.is_draw()
        ]
        self.table([heading, *self.labels.values(), "Its place"], rows, bold=bold)

    def figure(self, name: str, about: str, contests: Sequence[Comparison], axis: str) -> None:
        """The figure, with its numbers folded under it."""
        path = f"{FIGURES}/tokens-{name}.png"
        self.files[path] = dot_plot(contests, self.labels, axis)
        self.write(f"![{markdown.escape(about)}]({path})")
        self.explain("".join(shown(s) for contest in contests for s in contest.scores.values()))
        with self.under("The numbers", folded=True):
            self.scoreboard("", contests)

    @contextmanager
    def under(self, heading: str, folded: bool) -> Iterator[None]:
        self.write(f"<details><summary>{heading}</summary>" if folded else f"### {heading}")
        yield
        if folded:
            self.write("</details>")
