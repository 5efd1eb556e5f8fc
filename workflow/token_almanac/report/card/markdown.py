"""Build a card's Markdown: paragraphs, tables and figures, with the marks on their numbers."""

import html
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from token_almanac.report.card import plot
from token_almanac.report.card.comparisons import TOLERANCE
from token_almanac.report.card.folder import FIGURES
from token_almanac.report.export import markdown
from token_almanac.report.export.grid import Grid
from token_almanac.report.page.ranking import Comparison, TokenizerScore
from token_almanac.report.page.styles import Style
from token_almanac.report.page.words import plural

ESTIMATE, ALTERED, LOST, FEW_CORPORA = "≈", "†", "✕", "◊"
TIE = "tied"
WITHIN = f"within {TOLERANCE:.1%}"
_MARK_MEANINGS = {
    ESTIMATE: "An estimate",
    ALTERED: "Not ranked, since the tokens don't give the text back, and lost text looks cheap",
    LOST: "Invalid, since over 1% of the tokens are the unknown token",
    FEW_CORPORA: "Measured on only one or two corpora, so other text may differ a lot",
}


def _ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def marked(text: str, score: TokenizerScore) -> str:
    """Add a score's marks to its text."""
    return (ESTIMATE if score.estimate else "") + text + (ALTERED if score.altered else "")


def format_score(score: TokenizerScore | None, unit: str = "×") -> str:
    """Format a score for a table: "≈1.20×", ✕ if it is invalid, or a dash if there is none."""
    if score is None:
        return "–"
    return LOST if score.value is None else marked(f"{score.value:.2f}{unit}", score)


def format_rank(comparison: Comparison, name: str) -> str:
    """Describe a tokenizer's rank, as in "joint 2nd of 5". Mark it if an estimate may decide it."""
    if not (rank := comparison.place(name)):
        return ""
    mark = ESTIMATE if comparison.estimate else ""
    if comparison.is_draw():
        return f"{mark}{TIE}"
    joint = "joint " if comparison.tied_with(name) else ""
    return f"{mark}{joint}{_ordinal(rank)} of {len(comparison.contenders)}"


class MarkdownCard:
    """A card being written. Each section adds its blocks, findings and figures to it.

    A reader first sees the findings and the highlight. The sections are collapsed below those.
    """

    def __init__(
        self, names: Sequence[str], estimates: Sequence[str], styles: Mapping[str, Style]
    ) -> None:
        """`names` are the tokenizers, with the subject first."""
        self.subject = names[0]
        self.labels = {name: f"{name} {ESTIMATE}" if name in estimates else name for name in names}
        self.styles = styles
        self.blocks: list[str] = []  # the sections, in order
        self.highlight: list[str] = []  # the blocks under the findings
        self.findings: list[str] = []  # the bullet points at the top
        self.files: dict[str, bytes] = {}  # the figures, by path

    def write(self, *blocks: str) -> None:
        """Append blocks of Markdown. The caller must escape any text that comes from a run."""
        self.blocks += blocks

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        text: Sequence[int] = (0,),
        bold: Sequence[tuple[int, int]] = (),
    ) -> None:
        """Append a table of plain text. Columns are right-aligned, except those in `text`."""
        numeric = [column not in text for column in range(len(header))]
        cells = "".join(cell for row in [header, *rows] for cell in row)
        self.write(markdown.table(Grid(header, rows, numeric), bold).rstrip())
        self.explain(cells)

    def explain(self, text: str) -> None:
        """Append a key to the marks that occur in a text."""
        if key := [
            f"{sign} {meaning}." for sign, meaning in _MARK_MEANINGS.items() if sign in text
        ]:
            self.write(f"<sub>{' '.join(key)}</sub>")

    def scoreboard(self, heading: str, comparisons: Sequence[Comparison], unit: str = "×") -> None:
        """Append a table with a row per comparison and a column per tokenizer. Winners are bold.

        Rows in which all the tokenizers are tied are counted, and not listed.
        """
        draws = sum(map(self._is_draw, comparisons))
        comparisons = [c for c in comparisons if not self._is_draw(c)]
        if not comparisons:
            self.write(
                f"The tokenizers are {WITHIN} of each other in {plural(draws, 'comparison')}."
            )
            return
        rows = [
            [
                c.label,
                *(format_score(c.scores.get(n), unit) for n in self.labels),
                format_rank(c, self.subject),
            ]
            for c in comparisons
        ]
        bold = [
            (row, column)
            for row, comparison in enumerate(comparisons)
            for column, name in enumerate(self.labels, 1)
            if comparison.place(name) == 1 and not comparison.is_draw()
        ]
        self.table([heading, *self.labels.values(), "Its place"], rows, bold=bold)
        if draws:
            self.write(f"The tokenizers are {WITHIN} of each other in {draws} more.")

    def _is_draw(self, comparison: Comparison) -> bool:
        return comparison.is_draw() and len(comparison.contenders) == len(self.labels)

    def figure(
        self, name: str, alt_text: str, comparisons: Sequence[Comparison], axis: str
    ) -> None:
        """Append a dot plot and its numbers. A card with no highlight yet gets the plot as that."""
        if not all(map(self._is_draw, comparisons)):
            path = f"{FIGURES}/tokens-{name}.png"
            self.files[path] = plot.dot_plot(comparisons, self.labels, axis, self.styles)
            with nullcontext() if self.highlight else self.as_highlight():
                self.write(f"![{markdown.escape(alt_text)}]({path})")
                scores = (format_score(s) for c in comparisons for s in c.scores.values())
                self.explain("".join([*scores, *(c.label for c in comparisons)]))
        self.scoreboard("", comparisons)

    @contextmanager
    def as_highlight(self) -> Iterator[None]:
        """Put the blocks written inside `with` under the findings, and not among the sections."""
        sections, self.blocks = self.blocks, self.highlight
        yield
        self.blocks = sections

    @contextmanager
    def section(self, title: str) -> Iterator[None]:
        """Put the blocks written inside `with` in a collapsed element."""
        self.write(f"<details><summary>{html.escape(title, quote=False)}</summary>")
        yield
        self.write("</details>")
