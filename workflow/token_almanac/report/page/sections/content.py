"""The "Code and ids" section: tokens for identifiers, code and prose.

It also tests the rule of thumb that a token is four characters, called "len4" here.
"""

from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.report.page.names import display_name
from token_almanac.report.page.sections.ranges import (
    are_opposite,
    current_noun,
    current_tokenizers,
    format_extremes,
    format_median,
    format_range,
    format_spread,
)
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import listed, marked, signed

ERROR = "len4_error"
TEXT_KINDS = ("code", "prose", "documents")
INTRO = (
    "A common rule of thumb says that a token is four characters. Here it is tested on prose, on "
    "source code, and on ids such as UUIDs and hashes."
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
    """Report how far the rule is off, for all the reference language's texts and all the code."""
    prose, code = where(references, tokenizer=lead), where(rows, kind="code")
    errors = []
    if prose:
        corpora = f" in {len(prose)} corpora" if len(prose) > 1 else ""
        errors.append(f"{format_spread(prose, ERROR, signed)} for {_reference_name(view)}{corpora}")
    if code:
        kinds = f"{len(code)} kinds of " if len(code) > 1 else ""
        errors.append(f"{format_spread(code, ERROR, signed)} for {kinds}code")
    if errors:
        sentence = (
            f"On {view.names.tokenizer(lead)}, estimating tokens as characters ÷ 4 is off by "
            f"{', and by '.join(errors)}. Plus means too high. {_reversals(view, references, lead)}"
        )
        figure = format_median(prose or code, ERROR, signed)
        yield Finding(figure, sentence.strip(), "len4", {"on": lead})


def _identifier_finding(view: View, lead: str, rows: list[Row]) -> Iterator[Finding]:
    """Report the tokens of one id, over all the kinds of id."""
    if len(rows) < 2:
        return
    column, one_decimal = "tokens_per_item", "{:.1f}".format
    figure = f"{format_median(rows, column, one_decimal)} tokens"
    extremes = format_extremes(rows, column, one_decimal, lambda row: display_name(row["name"]))
    sentence = (
        f"On {view.names.tokenizer(lead)}, one id takes a median of {figure} over {len(rows)} "
        f"kinds of id, {extremes}."
    )
    yield Finding(figure, sentence, "identifiers", {"on": lead, "lines": "identifier"})


def _findings(view: View, references: list[Row]) -> Iterator[Finding]:
    lead = view.lead_of(view.rows("content"))
    lead_name, choices = view.names.tokenizer(lead), {"on": lead}
    rows = [r for r in where(view.rows("content"), tokenizer=lead, ranked=True) if r["tokens"]]
    for row in where(rows, kind="documents"):
        figure = marked(f"{row['tokens']:,}", row) + " tokens"
        sentence = f"The documents in {row['name']} take {figure} on {lead_name}."
        yield Finding(figure, sentence, "content-table", choices | {"documents": row["name"]})
    yield from _len4_finding(view, lead, rows, references)
    yield from _identifier_finding(view, lead, where(rows, kind="identifier"))


def build(view: View) -> Section | None:
    rows = view.rows("content")
    if not rows:
        return None
    texts = view.entries("documents", (row["name"] for row in rows if row["kind"] in TEXT_KINDS))
    credit = view.credit("documents", texts)
    source = "; ".join(filter(None, ["Randomly generated ids", credit]))
    figures = [
        Figure(
            "len4",
            "Is a token four characters?",
            "The number of characters is divided by four, and compared with the true number of "
            "tokens. Ids are written one per line. The current models are those that this run has "
            "prices for.",
            "; ".join(filter(None, [source, view.credit("corpora", view.corpora)])),
            ("content", "languages"),
        ),
        Figure(
            "identifiers",
            "What does an id or a single word cost?",
            "Each bar is the mean over many ids or words. Published figures often count one id per "
            "line, which adds the line break. The snake_case and camelCase names join the same "
            "three words, after a space. A SentencePiece tokenizer puts a space before every "
            "text, so a typed space is its second.",
            "Ids generated at random from a fixed seed; a model-chosen list of common words",
            ("content", "samples"),
        ),
        Figure(
            "content-table",
            "What do code and prose cost on each tokenizer?",
            "Each file is counted whole, and ids are written one per line. Lines include blank "
            "ones, and a word is a run of characters between spaces.",
            source,
            ("content",),
        ),
    ]
    references = _references(view)
    data = {"reversals": {name: _reversals(view, references, name) for name in view.tokenizers}}
    return Section("Code and ids", INTRO, figures, list(_findings(view, references)), data)
