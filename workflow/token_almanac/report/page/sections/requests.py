"""What whole requests cost: tool definitions, framing and history, and the user's own logs."""

import math
from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.report.page.view import Figure, Finding, Section, View, marked, where

AS_LOGGED = "as logged"
CHAT_CREDIT = "A model-written chat in English"
INTRO = (
    "A bill is for the whole request. The provider writes the tools' definitions and the history "
    "into the prompt again each time, with marks of its own around every message."
)
METHOD = (
    "An open model with a chat template is counted exactly. A closed model's prompt is written "
    "out as its provider's documents and recorded bills show it, which is an estimate. The "
    "recordings are short and have few tools, so a request well beyond them is marked as "
    "extrapolated, as is a model with neither recordings nor a template."
)
BILL_METHOD = (
    "The usage that the providers reported, at their list prices for each request's date and tier. "
    "On another model the input is counted again and the visible output is scaled. The same share "
    "is cached, where that model's prices and minimum allow, and it is taken to reason for as many "
    "tokens, which only running it can tell. Equal text is not equal quality."
)


def _said(rows: list[Row]) -> tuple[str, str]:
    """Some parts' tokens with their marks, and what a sentence must add."""
    figure = "≥" * rows[0]["floor"] + marked(f"{sum(row['tokens'] for row in rows):,}", *rows)
    return figure, " (extrapolated)" * rows[0]["extrapolated"]


def _bills(rows: list[Row]) -> Iterator[Finding]:
    for request in dict.fromkeys(row["request"] for row in where(rows, model=AS_LOGGED)):
        own = where(rows, request=request, model=AS_LOGGED)
        usd = sum(row["usd"] for row in own)
        # As the page's script writes dollars: cents, or two digits of a small sum.
        places = min(8, 1 - math.floor(math.log10(usd))) if 0 < usd < 0.1 else 2
        figure = ("≥" if own[0]["unpriced_requests"] else "") + marked(f"${usd:,.{places}f}", *own)
        sentence = f"The requests in {request.removeprefix('log:')} cost {figure} at list prices."
        yield Finding(figure, sentence, "request-bill", {"request-bill": request})


def _findings(view: View, rows: list[Row]) -> Iterator[Finding]:
    for request in dict.fromkeys(row["request"] for row in where(rows, model=AS_LOGGED)):
        own = where(rows, request=request, model=AS_LOGGED)
        (figure, doubt), top = _said(own), max(own, key=lambda row: row["tokens"])
        sentence = (
            f"The requests in {request.removeprefix('log:')} take {figure} tokens{doubt}. Their "
            f"largest part is “{top['part'].replace('_', ' ')}”."
        )
        yield Finding(figure, sentence, "request-parts", {"request": request})
    defined = where(rows, request="tools", part="tool_definitions")
    for model in [m for m in view.first_models if where(defined, model=m.id)][:1]:
        row = min(where(defined, model=model.id), key=lambda row: abs(row["tools"] - 20))
        (figure, doubt), tools = _said([row]), f"{row['tools']} tool{'s' * (row['tools'] > 1)}"
        sentence = f"Defining {tools} adds {figure} tokens to each request on {model.label}{doubt}."
        choices = {"request-size": str(row["tools"]), "lead-model": model.id}
        yield Finding(figure, sentence, "request-tools", choices)


def build(view: View) -> Section | None:
    if not (rows := view.rows("requests")):
        return None
    tools, logs = (view.credit(s, view.config.get(s, ())) for s in ("tools", "requests"))
    figures = [
        Figure(
            "request-parts",
            "Where a request's tokens go",
            f"The chat's tenth request holds a system prompt and the whole history. {METHOD}",
            "; ".join(filter(None, [logs, CHAT_CREDIT, tools])),
            ("requests",),
        )
    ]
    if where(rows, request="tools"):
        method = (
            "The tools are taken at even steps of length from the whole set, so one tool is the "
            f"median. The count includes the provider's own preamble for tools. {METHOD}"
        )
        figure = Figure("request-tools", "What tool definitions cost", method, tools, ("requests",))
        figures.insert(1 if logs else 0, figure)
    if view.rows("request_tools"):
        method = (
            "Summed over the log, on the models as logged. A call is seen only where a history or "
            "a logged response shows it. The tools are numbered unless the entry allows samples."
        )
        topic = "What each tool in your log costs"
        figures.insert(1, Figure("request-log-tools", topic, method, logs, ("request_tools",)))
    if view.rows("request_bills"):
        topic = "What your log costs"
        figures.insert(0, Figure("request-bill", topic, BILL_METHOD, logs, ("request_bills",)))
    findings = [*_bills(view.rows("request_bills")), *_findings(view, rows)]
    credits = {"log": logs, "chat": CHAT_CREDIT, "tools": tools}
    return Section("Requests", INTRO, figures, findings, {"credits": credits})
