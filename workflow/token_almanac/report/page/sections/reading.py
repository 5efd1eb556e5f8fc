"""The section on whether a model still answers correctly about records in a cheaper format."""

from token_almanac.report.page.names import display_name
from token_almanac.report.page.sections.ranges import format_range
from token_almanac.report.page.view import Figure, Finding, Section, View, where

TITLE = "Can the model still read it?"
METHOD = (
    "The model gets the same questions about the same samples of records in each format. Code "
    "works out the right answers and grades the replies. A reply that was cut off, refused or "
    "failed counts as neither right nor wrong. Tokens are the model server's own count. A vertical "
    "line is the 95% confidence interval of a format's difference from compact JSON. It compares "
    "the formats question by question, and is widened for questions that share a sample. The "
    "result holds only for this model and this data."
)


def _findings(view: View) -> list[Finding]:
    """Report the first model's accuracy on the cheapest format, and its range over all of them."""
    first = view.rows("reading_advice")[0]
    rows = where(view.rows("reading"), model=first["model"], dataset=first["dataset"])
    (baseline,) = where(rows, finding="baseline")
    others = [row for row in rows if row is not baseline and row["difference_low"] is not None]
    if not others:
        return []
    row = min(others, key=lambda each: each["cost_ratio"])
    value, low, high = (100 * row[f"difference{end}"] for end in ("", "_low", "_high"))
    sentence = (
        f"Asked about {first['dataset']}, {first['model_id']} gave {row['accuracy']:.0%} right "
        f"answers in {display_name(row['format'])}, the cheapest alternative to compact JSON, and "
        f"{baseline['accuracy']:.0%} in compact JSON. The difference is {value:+z.0f} percentage "
        f"points, with a 95% confidence interval from {low:+z.0f} to {high:+z.0f}."
    ).replace(" -", " −")
    if len(others) > 1:
        spread = format_range(others, "accuracy", "{:.0%}".format)
        sentence += f" The {len(others)} alternatives scored {spread}."
    choices = {"asked": first["model"], "asked-about": first["dataset"]}
    return [Finding(f"{row['accuracy']:.0%}", sentence, "reading-accuracy", choices)]


def build(view: View) -> Section | None:
    rows = view.rows("reading")
    if not rows:  # the template then says that this wasn't measured
        return Section(TITLE, within="formats") if view.rows("formats") else None
    source = view.credit("records", view.entries("records", (row["dataset"] for row in rows)))
    tables = ("reading", "reading_answers", "reading_advice")
    topic = "Do cheaper formats get as many right answers?"
    figure = Figure("reading-accuracy", topic, METHOD, source, tables)
    notes = {name: entry.get("note", "") for name, entry in view.config["reading"].items()}
    data, context = {"notes": notes}, {"was_asked": True}
    return Section(TITLE, "", [figure], _findings(view), data, context, within="formats")
