"""Build a card's Markdown: paragraphs, tables and figures, with the marks on their numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from token_almanac.report.card import plot
from token_almanac.report.card.folder import FIGURES
from token_almanac.report.export import markdown
from token_almanac.report.export.grid import Grid
from token_almanac.report.page.ranking import Comparison, TokenizerScore

ESTIMATE, ALTERED, LOST = "≈", "†", "✕"
TIE, UNCHANGED = "tied", "unchanged"
_MARK_MEANINGS = {
    ESTIMATE: "An estimate",
    ALTERED: "Not ranked, since the tokens don't give the text back, and lost text looks cheap",
    LOST: "Invalid, since over 1% of the tokens are the unknown token",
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
    """A card being written. Each section adds its blocks, findings and figures to it."""

    def __init__(self, names: Sequence[str], estimates: Sequence[str]) -> None:
        """`names` are the tokenizers, with the subject first."""
        self.subject = names[0]
        self.labels = {name: f"{name} {ESTIMATE}" if name in estimates else name for name in names}
        self.blocks: list[str] = []  # the body, in order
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
        """Append a table with a row per comparison and a column per tokenizer. Winners are bold."""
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

    def figure(
        self, name: str, alt_text: str, comparisons: Sequence[Comparison], axis: str
    ) -> None:
        """Append a dot plot, with its numbers in a collapsed table below it."""
        path = f"{FIGURES}/tokens-{name}.png"
        self.files[path] = plot.dot_plot(comparisons, self.labels, axis)
        self.write(f"![{markdown.escape(alt_text)}]({path})")
        self.explain(
            "".join(
                format_score(s) for comparison in comparisons for s in comparison.scores.values()
            )
        )
        with self.under("The numbers", folded=True):
            self.scoreboard("", comparisons)

    @contextmanager
    def under(self, heading: str, folded: bool) -> Iterator[None]:
        """Put the blocks written inside `with` under a heading, or in a collapsed element."""
        self.write(f"<details><summary>{heading}</summary>" if folded else f"### {heading}")
        yield
        if folded:
            self.write("</details>")
