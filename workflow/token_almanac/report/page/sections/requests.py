"""The Requests section: tokens for tool definitions, message overhead and history.

It also shows what the user's own request logs cost.
"""

import math
from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import marked, plural
from token_almanac.runs.tables.rows.requests import AS_LOGGED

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


def _total_tokens(rows: list[Row]) -> tuple[str, str]:
    """Format the total tokens of some parts of a request. Return that, and any caveat on it."""
    figure = marked(f"{sum(row['tokens'] for row in rows):,}", *rows)
    if rows[0]["floor"]:  # the count is a lower bound
        figure = f"≥{figure}"
    return figure, " (extrapolated)" if rows[0]["extrapolated"] else ""


def _bill_findings(rows: list[Row]) -> Iterator[Finding]:
    """Report what each log cost at list prices."""
    for request in dict.fromkeys(row["request"] for row in where(rows, model=AS_LOGGED)):
        parts = where(rows, request=request, model=AS_LOGGED)
        usd = sum(row["usd"] for row in parts)
        # Show cents, or two significant digits of a small sum, like `dollars` in text.js.
        places = min(8, 1 - math.floor(math.log10(usd))) if 0 < usd < 0.1 else 2
        figure = ("≥" if parts[0]["unpriced_requests"] else "") + marked(
            f"${usd:,.{places}f}", *parts
        )
        sentence = f"The requests in {request.removeprefix('log:')} cost {figure} at list prices."
        yield Finding(figure, sentence, "request-bill", {"request-bill": request})


def _token_findings(view: View, rows: list[Row]) -> Iterator[Finding]:
    """Report each log's tokens, and the cost of about 20 tool definitions on a default model."""
    for request in dict.fromkeys(row["request"] for row in where(rows, model=AS_LOGGED)):
        parts = where(rows, request=request, model=AS_LOGGED)
        figure, caveat = _total_tokens(parts)
        largest = max(parts, key=lambda row: row["tokens"])
        sentence = (
            f"The requests in {request.removeprefix('log:')} take {figure} tokens{caveat}. Their "
            f"largest part is “{largest['part'].replace('_', ' ')}”."
        )
        yield Finding(figure, sentence, "request-parts", {"request": request})
    defined = where(rows, request="tools", part="tool_definitions")
    for model in [m for m in view.default_models if where(defined, model=m.id)][:1]:
        row = min(where(defined, model=model.id), key=lambda row: abs(row["tools"] - 20))
        figure, caveat = _total_tokens([row])
        tools = plural(row["tools"], "tool")
        sentence = (
            f"Defining {tools} adds {figure} tokens to each request on {model.label}{caveat}."
        )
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
    findings = [*_bill_findings(view.rows("request_bills")), *_token_findings(view, rows)]
    credits = {"log": logs, "chat": CHAT_CREDIT, "tools": tools}
    return Section("Requests", INTRO, figures, findings, {"credits": credits})
