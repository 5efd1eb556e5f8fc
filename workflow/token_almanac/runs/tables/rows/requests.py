"""The rows of the requests study's tables."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

AS_LOGGED = "as logged"
Request = Annotated[str, About("`message`, `chat`, `tools`, or `log:` and an entry's name")]
Dollars = Annotated[
    float | None,
    About("With nothing cached; empty unless every request has a price", "US dollars", 8),
]
Extrapolated = Annotated[bool, About("An estimate that lies well beyond the recorded bills")]


@table("requests")
class RequestPart:
    """A part of a request, or of a whole log, on a model. Parts without tokens are left out."""

    request: Key[Request]
    tools: Key[Annotated[int | None, About("The tools that it defines; empty for a log")]]
    model: Key[Annotated[str, About("The model's name in the config, or `as logged`")]]
    part: Key[Annotated[str, About("Such as `user`, `tool_definitions` or `framing`")]]
    tokens: c.Tokens
    estimate: c.Estimate
    extrapolated: Extrapolated
    input_usd: Dollars
    requests: Annotated[int, About("The requests that are summed")]
    floor: Annotated[
        bool, About("Something in it is billed and can't be counted, such as an image")
    ]
    p90_error: Annotated[
        float | None,
        About("90% of like recordings were within this; empty if exact or extrapolated", "share"),
    ]


@table("request_tools")
class LoggedTool:
    """A tool in a log, on the models as logged."""

    request: Key[Request]
    tool: Key[Annotated[str, About("Its name if the entry has `samples`, or else a number")]]
    requests: Annotated[int, About("The requests that define it, call it or hold its result")]
    definition_tokens: Annotated[int, About("Of its definition, over the log", "tokens")]
    call_tokens: Annotated[int, About("Of its calls, over the log", "tokens")]
    result_tokens: Annotated[int, About("Of its results, over the log", "tokens")]
    input_usd: Dollars
    called: Annotated[bool, About("A history or a logged response shows a call")]
    estimate: c.Estimate


@table("request_bills")
class BilledKind:
    """One kind of charge in a log's bill, on a model. It covers the requests that have usage."""

    request: Key[Request]
    model: Key[Annotated[str, About("The model's name in the config, or `as logged`")]]
    kind: Key[
        Annotated[
            str,
            About(
                "`input` (uncached), `cache_read`, `cache_write`, `output` (visible), "
                "`reasoning` or `fees`. They don't overlap"
            ),
        ]
    ]
    tokens: c.Tokens
    usd: Annotated[float, About("On each request's tier", "US dollars", 8)]
    estimate: Annotated[bool, About("Projected from another model's usage")]
    requests: Annotated[int, About("The requests that are summed")]
    unpriced_requests: Annotated[
        int, About("The requests that have no usage or no price, and didn't fail")
    ]
    partly_priced: Annotated[bool, About("Something that was billed has no price of its own")]
    cost_ratio: Annotated[
        float | None, About("The model's whole bill over the logged one, where both have a price")
    ]
    cost_ratio_without_reasoning: Annotated[
        float | None, About("The same, if this model didn't reason at all")
    ]
    own_price: Annotated[bool, About("Some of the prices are the user's own, from the config")]
