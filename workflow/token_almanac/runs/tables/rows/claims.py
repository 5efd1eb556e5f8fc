"""The table of the claims study."""

from typing import Annotated

from token_almanac.runs.tables.row import About, Key, table


@table("claims")
class Claim:
    """A published claim, measured again."""

    id: Key[Annotated[str, About("Its name in data/claims.yaml")]]
    source: Annotated[str, About("Where it was published")]
    claim: Annotated[str, About("What it is about")]
    published: Annotated[str, About("The figure, range or ordering as published")]
    measured: Annotated[str, About("This run's, to as many digits")]
    verdict: Annotated[str, About("`reproduced`, `close`, `differs` or `not measured`")]
    method: Annotated[str, About("How it was measured")]
    cause: Annotated[
        str, About("Why it differs (measured, or else called a guess), or why it wasn't measured")
    ]
    kind: Annotated[str, About("`figure`, `ordering`, `arithmetic` or `inferred`: see Methods")]
    source_author: Annotated[str, About("Who wrote the source, if it says")]
    source_date: Annotated[str, About("The date that the source gives for its facts, if any")]
    source_url: Annotated[str, About("The address that the source gives, if any")]
