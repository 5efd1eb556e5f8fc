"""The rows of the requests study's tables."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

AS_LOGGED = "as logged"
Request = Annotated[
    str,
    About(
        "`message`, `chat` or `tools` for an example request, or `log:` followed by a "
        "log's name in the config"
    ),
]
Dollars = Annotated[
    float | None,
    About(
        "The cost of the input with nothing cached. Empty unless every request has a price",
        "US dollars",
        8,
    ),
]
Extrapolated = Annotated[
    bool,
    About("True for an estimate that is unlike any recorded bill, so that its error is unknown"),
]


@table("requests")
class RequestPart:
    """One row for each part of an example request, or of a whole log, on each model.

    Parts with no tokens are left out.
    """

    request: Key[Request]
    tools: Key[
        Annotated[
            int | None, About("The number of tools that the request defines. Empty for a log")
        ]
    ]
    model: Key[Annotated[str, About("The model's name in the config, or `as logged`")]]
    part: Key[
        Annotated[
            str,
            About(
                "The part of the request, such as `user`, `tool_definitions` or `framing` "
                "(message overhead)"
            ),
        ]
    ]
    tokens: c.Tokens
    estimate: c.Estimate
    extrapolated: Extrapolated
    input_usd: Dollars
    requests: Annotated[int, About("The number of requests summed in this row")]
    floor: Annotated[
        bool,
        About(
            "True if the count is a lower bound, because something that is billed, such as an "
            "image, can't be counted"
        ),
    ]
    p90_error: Annotated[
        float | None,
        About(
            "The estimate was within this error for 90% of similar recorded bills. Empty if "
            "the count is exact or extrapolated",
            "share",
        ),
    ]


@table("request_tools")
class LoggedTool:
    """One row for each tool in a request log, on the models that the log names."""

    request: Key[Request]
    tool: Key[
        Annotated[str, About("The tool's name if the log has `samples: true`, or else a number")]
    ]
    requests: Annotated[
        int, About("The number of requests that define the tool, call it or hold its result")
    ]
    definition_tokens: Annotated[
        int, About("The tokens of its definition, summed over the log", "tokens")
    ]
    call_tokens: Annotated[int, About("The tokens of its calls, summed over the log", "tokens")]
    result_tokens: Annotated[int, About("The tokens of its results, summed over the log", "tokens")]
    input_usd: Dollars
    called: Annotated[
        bool, About("True if a conversation's history or a logged response shows a call to it")
    ]
    estimate: c.Estimate


@table("request_bills")
class BilledKind:
    """One row for each kind of charge in a log's bill, on each model.

    It covers the requests whose token usage was logged.
    """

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
    usd: Annotated[float, About("The cost, at each request's own price tier", "US dollars", 8)]
    estimate: Annotated[
        bool, About("True if the usage is estimated from the usage of another model")
    ]
    requests: Annotated[int, About("The number of requests summed in this row")]
    unpriced_requests: Annotated[
        int,
        About(
            "The number of requests that have no logged usage or no price, not counting failed ones"
        ),
    ]
    partly_priced: Annotated[
        bool, About("True if something that was billed has no price of its own")
    ]
    cost_ratio: Annotated[
        float | None,
        About(
            "This model's whole bill divided by the logged bill, over the requests that have "
            "a price on both"
        ),
    ]
    cost_ratio_without_reasoning: Annotated[
        float | None, About("The same ratio, if this model used no reasoning tokens")
    ]
    own_price: Annotated[
        bool, About("True if some of the prices are the user's own, from the config")
    ]
