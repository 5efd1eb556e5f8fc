"""The Requests section: tokens for tool definitions, message overhead and history.

It also shows what the user's own request logs cost.
"""

import math
import statistics
from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.core.request_parts import PART_NAMES
from token_almanac.report.page.sections.ranges import format_extremes
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import marked, plural
from token_almanac.runs.tables.rows.requests import AS_LOGGED

CHAT_CREDIT = "A model-written chat in English"
INTRO = (
    "You pay for the whole request, not just your message. Each time, the provider adds the "
    "definitions of your tools (functions that the model may call), the conversation so far, and "
    "message overhead: its own special tokens around every message."
)
METHOD = (
    "The chat's tenth request holds a system prompt and all the earlier messages. Example tools "
    "are picked evenly by length from the run's set of tools, so a single tool is the one of "
    "median length. Their count includes the provider's own instructions for using tools. "
    "An open model with a chat template is counted exactly. For a closed model we rebuild the "
    "prompt from its provider's documentation and from recorded bills, which gives an estimate. "
    "The recorded requests are short and have few tools. A much larger request is marked as "
    "extrapolated, and so is a model with neither recorded bills nor a template."
)
BILL_METHOD = (
    "We price the token usage that the providers reported, at their list prices for each "
    "request's date and size. For another model, we count the input again and scale the visible "
    "output. We assume that the same share of the input is cached, where that model's prices and "
    "cache minimum allow, and that it uses as many reasoning tokens. Only running that model can "
    "confirm this. Prices are of equal text, not of equal quality."
)
_TYPICAL_TOOLS = 20  # the finding is about the measured number of tools nearest to this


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


def _log_findings(rows: list[Row]) -> Iterator[Finding]:
    """Report each log's input tokens, and its largest part."""
    for request in dict.fromkeys(row["request"] for row in where(rows, model=AS_LOGGED)):
        parts = where(rows, request=request, model=AS_LOGGED)
        figure, caveat = _total_tokens(parts)
        largest = max(parts, key=lambda row: row["tokens"])["part"]
        sentence = (
            f"The requests in {request.removeprefix('log:')} take {figure} input tokens{caveat}. "
            f"Their largest part is “{PART_NAMES[largest]}”."
        )
        yield Finding(figure, sentence, "request-parts", {"request": request})


def _tool_findings(view: View, rows: list[Row]) -> Iterator[Finding]:
    """Report the tokens of about 20 tool definitions: the median and range over all models."""
    labels = {model.id: model.label for model in view.names.models()}
    defined = where(rows, request="tools", part="tool_definitions", floor=False)
    defined = [row for row in defined if row["model"] in labels]
    if not defined:
        return
    tools = min((row["tools"] for row in defined), key=lambda count: abs(count - _TYPICAL_TOOLS))
    counts = where(defined, tools=tools)
    # Round a half up, as the figure's script does.
    median = math.floor(statistics.median(row["tokens"] for row in counts) + 0.5)
    figure = marked(f"{median:,} tokens", *counts)
    start = f"Defining {plural(tools, 'example tool')} (functions that a model may call) adds"
    if len(counts) == 1:
        sentence = f"{start} {figure} to each request on {labels[counts[0]['model']]}."
    else:
        spread = format_extremes(counts, "tokens", "{:,.0f}".format, lambda r: labels[r["model"]])
        sentence = (
            f"{start} a median of {figure} to each request over {len(counts)} models, {spread}."
        )
    if extrapolated := where(counts, extrapolated=True):
        which = "The count is" if len(counts) == 1 else f"For {len(extrapolated)} of them it is"
        sentence += f" {which} extrapolated, so its error is unknown."
    choices = {"request": f"tools:{tools}", "models": ",".join(row["model"] for row in counts)}
    yield Finding(figure, sentence, "request-parts", choices)


def build(view: View) -> Section | None:
    if not (rows := view.rows("requests")):
        return None
    tools, logs = (view.credit(s, view.config.get(s, ())) for s in ("tools", "requests"))
    figures = [
        Figure(
            "request-parts",
            "Where do a request's tokens go?",
            METHOD,
            "; ".join(filter(None, [logs, CHAT_CREDIT, tools])),
            ("requests",),
        )
    ]
    if view.rows("request_tools"):
        method = (
            "Tokens are summed over the log, on the models that it names. We see a call only if a "
            "conversation's history or a logged response shows it. Tools are numbered instead of "
            "named, unless the log has samples: true in the config."
        )
        topic = "What does each tool in your log cost?"
        figures.append(Figure("request-log-tools", topic, method, logs, ("request_tools",)))
    if view.rows("request_bills"):
        topic = "What does your log cost?"
        figures.insert(0, Figure("request-bill", topic, BILL_METHOD, logs, ("request_bills",)))
    findings = [
        *_bill_findings(view.rows("request_bills")),
        *_log_findings(rows),
        *_tool_findings(view, rows),
    ]
    credits = {"log": logs, "chat": CHAT_CREDIT, "tools": tools}
    data = {"credits": credits, "partNames": PART_NAMES}
    return Section("Requests", INTRO, figures, findings, data)
