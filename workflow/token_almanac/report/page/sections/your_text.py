"""The "Your text" section, which counts the reader's own text in the browser."""

from token_almanac.report.page.view import Figure, Section, View

INTRO = (
    "Your text is counted in your browser, and is never sent or stored. A link to this view "
    "carries your models, and not the text."
)
SOURCE = "Your text; the run's vocabularies and prices"


def build(view: View) -> Section | None:
    if not view.rows("tokenizers"):
        return None
    figures = [
        Figure(
            "your-counts",
            "Your text on each model",
            "The counts are those of almanac count: a byte order mark is dropped, Windows "
            "line ends become line feeds, and a special token's text is ordinary text. A price "
            "is that of one request at its tier, and says nothing of quality or of the answer's "
            "length. The share is of the model's input limit, where that is below its window. A "
            "number on a piece gives the tokens that its characters take.",
            SOURCE,
            ("prices", "tokenizers"),
        ),
        Figure(
            "your-json",
            "Which format is cheapest for your JSON?",
            "Each count is of the text that you can copy, and no number is rounded. "
            "“Exact” returns the same values, “untyped” returns them as text, and “lossy” loses "
            "something. JSON Lines are read as one list. A count doesn't say how well a model "
            "reads a format.",
            "Your text; the run's vocabularies",
            ("tokenizers",),
        ),
    ]
    return Section("Your text", INTRO, figures, [])
