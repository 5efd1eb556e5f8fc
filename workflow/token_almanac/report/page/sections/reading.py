"""The section on whether a model still answers correctly about records in a cheaper format."""

from token_almanac.report.page.names import display_name
from token_almanac.report.page.view import Figure, Finding, Section, View, where

TITLE = "Does the model still read it?"
METHOD = (
    "Each format gets the same questions about the same samples of the records. Code works out "
    "the answers, and rules grade the replies. A reply that was cut off, refused or failed is "
    "neither right nor wrong. Tokens are the server's own count. A line spans the 95% interval of "
    "the format's difference from compact JSON, paired by question and widened for questions that "
    "share a sample. The result holds for this model and this data alone."
)


def _findings(view: View) -> list[Finding]:
    """Report the first model's accuracy on the cheapest format, against compact JSON."""
    first = view.rows("reading_advice")[0]
    rows = where(view.rows("reading"), model=first["model"], dataset=first["dataset"])
    (baseline,) = where(rows, finding="baseline")
    others = [row for row in rows if row is not baseline and row["difference_low"] is not None]
    if not others:
        return []
    row = min(others, key=lambda each: each["cost_ratio"])
    value, low, high = (100 * row[f"difference{end}"] for end in ("", "_low", "_high"))
    sentence = (
        f"of {first['model_id']}'s answers about {first['dataset']} were right in "
        f"{display_name(row['format'])}, and {baseline['accuracy']:.0%} in compact JSON. "
        f"That is {value:+z.0f} points, with a 95% interval from {low:+z.0f} to {high:+z.0f}."
    ).replace(" -", " −")
    choices = {"asked": first["model"], "asked-about": first["dataset"]}
    return [Finding(f"{row['accuracy']:.0%}", sentence, "reading-accuracy", choices)]


def build(view: View) -> Section | None:
    rows = view.rows("reading")
    if not rows:  # the template then says that this wasn't measured
        return Section(TITLE, within="formats") if view.rows("formats") else None
    source = view.credit("records", view.entries("records", (row["dataset"] for row in rows)))
    tables = ("reading", "reading_answers", "reading_advice")
    figure = Figure("reading-accuracy", "Accuracy against tokens", METHOD, source, tables)
    notes = {name: entry.get("note", "") for name, entry in view.config["reading"].items()}
    data, context = {"notes": notes}, {"was_asked": True}
    return Section(TITLE, "", [figure], _findings(view), data, context, within="formats")
