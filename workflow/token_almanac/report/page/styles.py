"""Give each of a run's tokenizers the colour and marker that it has in every figure."""

from dataclasses import dataclass

from token_almanac.report.page.view import View

# Mid tones, for light and dark themes. The first six are from Okabe and Ito's colour-blind palette.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8e6fd8", "#7b8794"),
    *("#9a8b1c", "#a9623d", "#d1397a", "#1aa7b8", "#6a9a23", "#b04fc4", "#5468e0", "#c0914f"),
)
# Each shape's name in Plotly, which renders the page, and in Matplotlib, which renders the card.
_SHAPES = (
    *(("circle", "o"), ("square", "s"), ("diamond", "D"), ("triangle-up", "^")),
    *(("triangle-down", "v"), ("star", "*"), ("cross", "P"), ("triangle-left", "<")),
    *(("triangle-right", ">"), ("pentagon", "p"), ("x", "X")),
)


@dataclass(frozen=True)
class Style:
    colour: str
    symbol: str  # for Plotly
    marker: str  # the same shape, for Matplotlib


def tokenizer_styles(view: View) -> dict[str, Style]:
    """Style every tokenizer of a run, whichever of them a figure then shows.

    The baseline is a blue circle in every run. The user's own tokenizers and those that the page
    opens with come next, so that they get the most distinct colours.
    """
    shown_first = (model.tokenizer for model in view.default_models)
    order = dict.fromkeys([view.baseline, *view.own_tokenizers, *shown_first, *view.tokenizers])
    return {
        name: Style(_COLOURS[index % len(_COLOURS)], *_SHAPES[index % len(_SHAPES)])
        for index, name in enumerate(order)
    }
