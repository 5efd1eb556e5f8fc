"""The table of the content study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_KINDS = "`identifier`, `identifier_per_line`, `spelling`, `code`, `prose` or `documents`"


@table("content")
class Content:
    """A kind of content on a tokenizer."""

    kind: Key[Annotated[str, About(_KINDS)]]
    name: Key[Annotated[str, About("The identifier, the spelling or the entry")]]
    tokenizer: Key[c.Tokenizer]
    items: Annotated[int, About("The identifiers, words, files or rows")]
    chars: c.Chars
    bytes: c.Bytes
    words: Annotated[int, About("Its words between spaces")]
    lines: Annotated[int, About("Its lines")]
    tokens: c.Tokens
    tokens_per_item: Annotated[float | None, About("`tokens` over `items`")]
    len4_error: Annotated[float | None, About("`chars` / 4 over `tokens`, less 1", "share")]
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    chars_per_token: c.CharsPerToken
    tokens_per_word: c.TokensPerWord
    tokens_per_line: Annotated[float | None, About("`tokens` over `lines`")]
    unknown_rate: c.UnknownRate
    trained_on: c.TrainedOn = False
