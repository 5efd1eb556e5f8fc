"""The table of the claims study."""

from typing import Annotated

from token_almanac.runs.tables.row import About, Key, table


@table("claims")
class Claim:
    """One row for each published claim, with this run's measurement of it."""

    id: Key[Annotated[str, About("The claim's id in data/claims.yaml")]]
    source: Annotated[str, About("The article that published it")]
    claim: Annotated[str, About("What the claim is about")]
    published: Annotated[str, About("The number, range or comparison as it was published")]
    measured: Annotated[str, About("This run's result, rounded to the same digits")]
    verdict: Annotated[str, About("`reproduced`, `close`, `differs` or `not measured`")]
    method: Annotated[str, About("How this run measured it")]
    cause: Annotated[
        str,
        About(
            "Why the result differs, or why it wasn't measured. A cause that wasn't tested is "
            "called a guess"
        ),
    ]
    kind: Annotated[
        str,
        About(
            "`figure` (a result), `ordering` (a comparison), `arithmetic` (needs no "
            "tokenizer) or `inferred` (we worked its input back from the answer)"
        ),
    ]
    source_author: Annotated[str, About("The article's author, if it names one")]
    source_date: Annotated[str, About("The date that the article gives for its facts, if any")]
    source_url: Annotated[str, About("The URL that the article gives, if any")]
