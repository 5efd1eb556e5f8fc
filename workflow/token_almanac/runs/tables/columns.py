"""The columns that several tables share, so that each is described once."""

from typing import Annotated

from token_almanac.runs.tables.row import About

Corpus = Annotated[str, About("The corpus's name in the config")]
Language = Annotated[
    str, About("The corpus's own label for this translation, such as `hin` or `pt_BR`")
]
LanguageName = Annotated[str, About("The language's name in English")]
Tag = Annotated[str, About("The BCP 47 tag of the language and script, the same in every corpus")]
Corpora = Annotated[int, About("The number of corpora that this value is averaged over")]
TokensPerMillionWords = Annotated[
    int | None,
    About(
        "The tokens for a million words of the reference language, or their translation", "tokens"
    ),
]
LanguageCode = Annotated[str, About("The language's ISO 639-3 code; `und` if unknown")]
Script = Annotated[str, About("The writing system of most of the text's letters, such as `Latin`")]
Tokenizer = Annotated[str, About("The tokenizer's name in the config")]

Chars = Annotated[int, About("The text's length", "code points")]
Bytes = Annotated[int, About("The text's size in UTF-8", "bytes")]
Tokens = Annotated[int, About("The number of tokens in the text", "tokens")]
CharsPerToken = Annotated[float | None, About("`chars` divided by `tokens`")]
BytesPerToken = Annotated[float | None, About("`bytes` divided by `tokens`")]
TokensPerWord = Annotated[
    float | None, About("`tokens` divided by the number of space-separated words")
]
Premium = Annotated[
    float | None,
    About("The text's tokens, divided by those of the same content in the reference language", "×"),
]

UnknownRate = Annotated[
    float | None,
    About(
        "The share of tokens that are the unknown token, which replaces text that the "
        "tokenizer can't encode",
        "share",
        6,
    ),
]
Valid = Annotated[
    bool,
    About(
        "True if at most 1% of the tokens are the unknown token. An invalid count is never ranked"
    ),
]
PreservesText = Annotated[
    bool | None,
    About("True if decoding the tokens gives the text back. Empty if that can't be checked"),
]
Estimate = Annotated[
    bool, About("True if the count is an estimate, which may differ from the model's own")
]
TrainedOn = Annotated[
    bool,
    About(
        "True if this is a toy tokenizer that was trained on the text. Such a count is never ranked"
    ),
]
