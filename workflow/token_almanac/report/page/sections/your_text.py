"""The "Your text" section, which counts the reader's own text in the browser."""

from token_almanac.report.page.view import Figure, Section, View

INTRO = (
    "Count the tokens in your own text. It is counted in your browser, and is never sent or "
    "stored. A link to this tab keeps the models that you chose, but not your text."
)
SOURCE = "Your text; the run's vocabularies and prices"


def build(view: View) -> Section | None:
    if not view.rows("tokenizers"):
        return None
    figures = [
        Figure(
            "your-counts",
            "Your text on each model",
            "The counts match those of almanac count. A byte order mark is dropped, Windows line "
            "endings become line feeds, and text that looks like a special token is counted as "
            "ordinary text. The price is for one request of this size, and says nothing about "
            "the quality or length of the answer. The context window is the most tokens that a "
            "request and its reply may have together. If a model has a lower limit on input, the "
            "share is of that limit. In the coloured text, a number above a character says how "
            "many tokens it takes.",
            SOURCE,
            ("prices", "tokenizers"),
        ),
        Figure(
            "your-json",
            "Which format is cheapest for your JSON?",
            "Each count is of the text that you can copy here, and the numbers in your data are "
            "never rounded. A format is “exact” if reading it back gives the same data, “untyped” "
            "if values such as numbers come back as text, and “lossy” if some data is lost. JSON "
            "Lines are read as one list. A count doesn't say how well a model reads a format.",
            "Your text; the run's vocabularies",
            ("tokenizers",),
        ),
    ]
    return Section("Your text", INTRO, figures, [])
