"""The tables of the vocabulary study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_RULES = "`single digits`, `left to right`, `right to left`, `irregular`, or `lost` if digits are"
_CLASSES = (
    "The script of most of a token's letters, or `Digits`, `Whitespace`, `Punctuation and symbols` "
    "or `Partial characters`"
)
_KINDS = "`longest`, `longest_word` (it has letters) or `unreachable`"


@table("vocabularies")
class VocabularyRow:
    """A tokenizer's vocabulary."""

    tokenizer: Key[c.Tokenizer]
    left_out: Annotated[str, About("Why the study has nothing on it; empty if it has")] = ""
    size: Annotated[int | None, About("Its ordinary tokens")] = None
    digit_rule: Annotated[str, About(f"How it cuts numbers: {_RULES}")] = ""
    digit_group: Annotated[int | None, About("The size of its groups", "digits")] = None
    digit_example: Annotated[str, About("1234567, with a space at each cut")] = ""
    tokens_per_digit: Annotated[float | None, About("Over numbers of 1 to 12 digits")] = None
    unreachable: Annotated[int | None, About("Tokens that their own text doesn't encode to")] = None
    longest_bytes: Annotated[int | None, About("The size of its longest token", "bytes")] = None
    quoted: Annotated[bool, About("Its entry lets vocabulary_tokens.csv quote it")] = False


@table("vocabulary_scripts")
class ScriptShare:
    """A script's part of a vocabulary."""

    tokenizer: Key[c.Tokenizer]
    script: Key[Annotated[str, About(_CLASSES)]]
    tokens: Annotated[int, About("The vocabulary's tokens of that script")]
    share: Annotated[float, About("Those over all its ordinary tokens", "share", 6)]


@table("vocabulary_use")
class Use:
    """A corpus on a vocabulary."""

    corpus: Key[c.Corpus]
    tokenizer: Key[c.Tokenizer]
    tokens: Annotated[int, About("What all of its texts take", "tokens")]
    tokens_used: Annotated[int, About("The distinct ordinary tokens met")]
    vocabulary_use: Annotated[float, About("`tokens_used` over the ordinary tokens", "share")]
    renyi_efficiency: Annotated[
        float | None,
        About("Their frequencies' Rényi entropy at α = 2.5, over the log of the ordinary tokens"),
    ]
    valid: c.Valid
    preserves_text: c.PreservesText


@table("vocabulary_indents")
class Indent:
    """An indented line of code on a vocabulary."""

    tokenizer: Key[c.Tokenizer]
    indent: Key[Annotated[str, About("`space` or `tab`")]]
    width: Key[Annotated[int, About("How many of them")]]
    tokens: Annotated[int, About("What the indent adds to the line", "tokens")]
    preserves_text: Annotated[bool, About("The tokens spell the line break and the indent")]


@table("vocabulary_tokens")
class QuotedToken:
    """A notable token, of an entry that allows samples."""

    tokenizer: Key[c.Tokenizer]
    kind: Key[Annotated[str, About(_KINDS)]]
    position: Key[Annotated[int, About("Its place in that list, from 1")]]
    token_id: Annotated[int, About("Its id")]
    bytes: c.Bytes
    token: Annotated[str, About("Its text, up to 200 characters, with any stray byte escaped")]


@table("vocabulary_overlap")
class Overlap:
    """Two vocabularies, in each order."""

    tokenizer: Key[c.Tokenizer]
    other_tokenizer: Key[Annotated[str, About("The one that it is compared with")]]
    shared_tokens: Annotated[int, About("The spellings that both have")]
    share: Annotated[float, About("Those over the spellings of `tokenizer`", "share", 6)]
    same_id: Annotated[int, About("The tokens that both have under one id")]
    same_order: Annotated[
        int | None, About("The tokens that the same token follows in both, whatever their ids")
    ]


@table("vocabulary_floors")
class FloorRow:
    """A language's text on a pre-tokenizer: the count that no added tokens can go below."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    name: c.LanguageName
    tokens: c.Tokens
    floor_tokens: Annotated[
        int, About("The words that the pre-tokenizer cuts the text into", "tokens")
    ]
    floor_premium: Annotated[
        float | None, About("`floor_tokens` over the reference's tokens on the same units", "×")
    ]
    cuts_at_marks: Annotated[int, About("The words that begin with a vowel sign or another mark")]
    pattern_is_cause: Annotated[bool, About("Those are over a fifth of the words")]
    valid: c.Valid
    tag: c.Tag
