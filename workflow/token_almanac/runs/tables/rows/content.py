"""The table of the content study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_KINDS = "`identifier`, `identifier_per_line`, `spelling`, `code`, `prose` or `documents`"


@table("content")
class Content:
    """One row for each kind of content, such as Python or UUIDs, on each tokenizer."""

    kind: Key[Annotated[str, About(_KINDS)]]
    name: Key[
        Annotated[
            str,
            About("The kind of id, the way of spelling words, or the entry's name in the config"),
        ]
    ]
    tokenizer: Key[c.Tokenizer]
    items: Annotated[int, About("The number of ids, words, files or rows")]
    chars: c.Chars
    bytes: c.Bytes
    words: Annotated[int, About("The number of space-separated words")]
    lines: Annotated[int, About("The number of lines")]
    tokens: c.Tokens
    tokens_per_item: Annotated[float | None, About("`tokens` divided by `items`")]
    len4_error: Annotated[
        float | None,
        About(
            "The relative error of estimating `tokens` as `chars` / 4. Positive means too high",
            "share",
        ),
    ]
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    chars_per_token: c.CharsPerToken
    tokens_per_word: c.TokensPerWord
    tokens_per_line: Annotated[float | None, About("`tokens` divided by `lines`")]
    unknown_rate: c.UnknownRate
    trained_on: c.TrainedOn = False
