"""The columns that several tables share, so that each is described once."""

from typing import Annotated

from token_almanac.runs.tables.row import About

Corpus = Annotated[str, About("The corpus's name in the config")]
Language = Annotated[str, About("The corpus's own label for the text")]
LanguageName = Annotated[str, About("The language's name in English")]
Tag = Annotated[str, About("The BCP 47 tag of the language and script, the same in every corpus")]
Corpora = Annotated[int, About("The corpora behind the figure")]
TokensPerMillionWords = Annotated[
    int | None, About("What the reference says in a million words", "tokens")
]
LanguageCode = Annotated[str, About("The language's ISO 639-3 code; `und` if unknown")]
Script = Annotated[str, About("The script of most of the text's letters")]
Tokenizer = Annotated[str, About("The tokenizer's name in the config")]

Chars = Annotated[int, About("The text's length", "code points")]
Bytes = Annotated[int, About("The text's size in UTF-8", "bytes")]
Tokens = Annotated[int, About("What the text takes", "tokens")]
CharsPerToken = Annotated[float | None, About("`chars` over `tokens`")]
BytesPerToken = Annotated[float | None, About("`bytes` over `tokens`")]
TokensPerWord = Annotated[float | None, About("`tokens` over the words between spaces")]
Premium = Annotated[float | None, About("`tokens` over the reference's, on the same units", "×")]

UnknownRate = Annotated[float | None, About("Tokens that stand for unknown text", "share", 6)]
Valid = Annotated[bool, About("At most 1% of the tokens are unknown; if not, never ranked")]
PreservesText = Annotated[bool | None, About("Decoding gives the text back; empty if unknown")]
Estimate = Annotated[bool, About("The count may differ from the model's own")]
TrainedOn = Annotated[bool, About("A toy tokenizer was trained on this text; if so, never ranked")]
