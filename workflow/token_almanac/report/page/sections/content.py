"""The "Code and ids" section: tokens for identifiers, code and prose.

It also tests the rule of thumb that a token is four characters, called "len4" here.
"""

from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.report.page.sections.ranges import (
    are_opposite,
    current_noun,
    current_tokenizers,
    format_range,
)
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import listed, marked, signed

ERROR = "len4_error"
TEXT_KINDS = ("code", "prose", "documents")
INTRO = (
    "A token is a string that was common in a tokenizer's training text. The less your content "
    "looks like that text, the more it costs."
)


def _references(view: View) -> list[Row]:
    """Return the rows of the first corpus's reference language, wherever it is the reference."""
    rows = [row for row in view.rows("languages") if row["language"] == row["reference"]]
    tag = next((row["tag"] for row in rows if row["corpus"] == view.corpora[0]), None)
    return [row for row in rows if row["tag"] == tag and row["ranked"] and row["tokens"]]


def _reference_name(view: View) -> str:
    return view.language(view.corpora[0], view.reference(view.corpora[0])).label


def _reversals(view: View, references: list[Row], tokenizer: str) -> str:
    """Write a sentence on the current tokenizers where the rule errs in the other direction."""
    own_errors = {row["corpus"]: row[ERROR] for row in where(references, tokenizer=tokenizer)}
    others = {
        name: where(references, tokenizer=name)
        for name in current_tokenizers(view)
        if name != tokenizer
    }
    reversed_on = [
        f"{view.names.title(name)} ({format_range(rows, ERROR, signed)})"
        for name, rows in others.items()
        if any(are_opposite(own_errors.get(row["corpus"], 0), row[ERROR]) for row in rows)
    ]
    if not own_errors or not any(others.values()):
        return ""
    if reversed_on:
        return f"For {_reference_name(view)} it can err the other way on {listed(reversed_on)}."
    return f"For {_reference_name(view)} it errs the same way on every {current_noun(view)}."


def _len4_finding(
    view: View, lead: str, rows: list[Row], references: list[Row]
) -> Iterator[Finding]:
    """Report how far the rule is off, for the reference language and for code."""
    prose = where(references, tokenizer=lead)
    code = [row for row in rows if row["kind"] in ("code", "identifier_per_line")]
    errors = []
    if prose:
        kinds = f", over {len(prose)} kinds of text" if len(prose) > 1 else ""
        errors.append(f"{format_range(prose, ERROR, signed)} for {_reference_name(view)}{kinds}")
    if code:
        errors.append(f"{format_range(code, ERROR, signed)} for code and identifiers")
    if errors:
        sentence = (
            f"On {view.names.tokenizer(lead)}, dividing characters by four is off by "
            f"{', and by '.join(errors)}. {_reversals(view, references, lead)}"
        )
        yield Finding(
            format_range(prose or code, ERROR, signed), sentence.strip(), "len4", {"on": lead}
        )


def _findings(view: View, references: list[Row]) -> Iterator[Finding]:
    lead = view.lead_of(view.rows("content"))
    lead_name, choices = view.names.tokenizer(lead), {"on": lead}
    rows = [r for r in where(view.rows("content"), tokenizer=lead, ranked=True) if r["tokens"]]
    for row in where(rows, kind="documents"):
        figure = marked(f"{row['tokens']:,}", row)
        sentence = f"The documents in {row['name']} take {figure} tokens on {lead_name}."
        yield Finding(figure, sentence, "text-rates", choices)
    yield from _len4_finding(view, lead, rows, references)
    for row in where(rows, kind="identifier", name="uuid4"):
        figure = marked(f"{row['tokens_per_item']:.1f}", row)
        sentence = f"One UUID takes {figure} tokens on {lead_name}."
        yield Finding(figure, sentence, "identifiers", choices | {"lines": "identifier"})


def build(view: View) -> Section | None:
    rows = view.rows("content")
    if not rows:
        return None
    texts = view.entries("documents", (row["name"] for row in rows if row["kind"] in TEXT_KINDS))
    credit = view.credit("documents", texts)
    source = "; ".join(filter(None, ["Seeded identifiers", credit]))
    figures = [
        Figure(
            "len4",
            "Is a token four characters?",
            "Characters divided by four, against the true count. Below zero the rule promises room "
            "that isn't there. Identifiers are one per line. The current models are those that the "
            "run prices.",
            "; ".join(filter(None, [source, view.credit("corpora", view.corpora)])),
            ("content", "languages"),
        ),
        Figure(
            "identifiers",
            "What identifiers cost",
            "The mean over seeded identifiers of each kind. Published figures often count one per "
            "line, which adds the newline. The numbers and the view's CSV have an example of each.",
            "Seeded identifiers",
            ("content", "samples"),
        ),
        Figure(
            "text-rates",
            "Code and prose, by the line and by the word",
            "Each file is counted whole. Lines include blank ones, and a word is a run of "
            "characters between spaces.",
            credit,
            ("content",),
        ),
        Figure(
            "content-table",
            "Characters per token on every tokenizer",
            "The folklore says four. Identifiers are one per line.",
            source,
            ("content",),
            minor=True,
        ),
        Figure(
            "spelling",
            "Letter case, a leading space and naming style",
            "Mean tokens for a common word counted alone. The snake_case and camelCase names join "
            "the same three words, after a space. A SentencePiece model puts its own space before "
            "a text, so there a typed one is a second.",
            "A model-chosen list of common words",
            ("content",),
            minor=True,
        ),
    ]
    figures = [figure for figure in figures if texts or figure.id != "text-rates"]
    references = _references(view)
    data = {"reversals": {name: _reversals(view, references, name) for name in view.tokenizers}}
    return Section("Code and ids", INTRO, figures, list(_findings(view, references)), data)
