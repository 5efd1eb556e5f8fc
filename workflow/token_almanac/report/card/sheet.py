"""The card as it is written: blocks of Markdown, and the figures that they show."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from token_almanac.report.card import figures
from token_almanac.report.card.comparisons import Comparison, TokenizerScore
from token_almanac.report.card.folder import FIGURES
from token_almanac.report.export import markdown
from token_almanac.report.export.grid import Grid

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
        self.files[path] = figures.dot_plot(contests, self.labels, axis)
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
