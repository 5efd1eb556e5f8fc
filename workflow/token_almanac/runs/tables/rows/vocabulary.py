"""The tables of the vocabulary study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_RULES = (
    "`single digits`, groups from `left to right` or `right to left`, `irregular`, or `lost` if it "
    "drops digits"
)
_CLASSES = (
    "The script of most of a token's letters, or `Digits`, `Whitespace`, `Punctuation and symbols` "
    "or `Partial characters`"
)
_KINDS = "`longest`, `longest_word` (the longest with letters) or `unreachable`"


@table("vocabularies")
class VocabularyRow:
    """One row for each tokenizer, with facts about its vocabulary."""

    tokenizer: Key[c.Tokenizer]
    left_out: Annotated[str, About("Why the vocabulary couldn't be studied. Empty if it was")] = ""
    size: Annotated[int | None, About("The vocabulary size, without special tokens")] = None
    digit_rule: Annotated[str, About(f"How it splits numbers: {_RULES}")] = ""
    digit_group: Annotated[
        int | None, About("The size of the groups that it splits numbers into", "digits")
    ] = None
    digit_example: Annotated[str, About("The number 1234567, with a space between its tokens")] = ""
    tokens_per_digit: Annotated[
        float | None, About("The tokens per digit, over numbers of 1 to 12 digits")
    ] = None
    unreachable: Annotated[
        int | None, About("The number of tokens whose own text encodes to something else")
    ] = None
    longest_bytes: Annotated[int | None, About("The size of the longest token", "bytes")] = None
    quoted: Annotated[
        bool,
        About(
            "True if the tokenizer has `samples: true`, so vocabulary_tokens.csv may quote "
            "its tokens"
        ),
    ] = False


@table("vocabulary_scripts")
class ScriptShare:
    """One row for each script (writing system) in each vocabulary."""

    tokenizer: Key[c.Tokenizer]
    script: Key[Annotated[str, About(_CLASSES)]]
    tokens: Annotated[int, About("The number of vocabulary entries in that script")]
    share: Annotated[float, About("`tokens` divided by the vocabulary size", "share", 6)]


@table("vocabulary_use")
class Use:
    """One row for each corpus and tokenizer, with how much of the vocabulary the corpus uses."""

    corpus: Key[c.Corpus]
    tokenizer: Key[c.Tokenizer]
    tokens: Annotated[int, About("The total tokens of all the corpus's translations", "tokens")]
    tokens_used: Annotated[
        int, About("The number of different tokens that occur, without special tokens")
    ]
    vocabulary_use: Annotated[float, About("`tokens_used` divided by the vocabulary size", "share")]
    renyi_efficiency: Annotated[
        float | None,
        About(
            "How evenly the tokens are used: 1 if all occur equally often. It is the Rényi "
            "entropy of their frequencies at α = 2.5, divided by the log of the vocabulary "
            "size"
        ),
    ]
    valid: c.Valid
    preserves_text: c.PreservesText


@table("vocabulary_indents")
class Indent:
    """One row for each tokenizer and indent of a line of code."""

    tokenizer: Key[c.Tokenizer]
    indent: Key[Annotated[str, About("`space` or `tab`")]]
    width: Key[Annotated[int, About("The number of spaces or tabs")]]
    tokens: Annotated[int, About("The tokens that the indent adds to the line", "tokens")]
    preserves_text: Annotated[
        bool, About("True if the tokens decode to the line break and the indent")
    ]


@table("vocabulary_tokens")
class QuotedToken:
    """One row for each of the longest tokens and some unreachable ones, for tokenizers with
    `samples: true`.
    """

    tokenizer: Key[c.Tokenizer]
    kind: Key[Annotated[str, About(_KINDS)]]
    position: Key[
        Annotated[int, About("The token's position in the list of its kind, starting from 1")]
    ]
    token_id: Annotated[int, About("The token's id")]
    bytes: c.Bytes
    token: Annotated[
        str,
        About("The token's text, up to 200 characters. Bytes that aren't valid UTF-8 are escaped"),
    ]


@table("vocabulary_overlap")
class Overlap:
    """One row for each ordered pair of vocabularies."""

    tokenizer: Key[c.Tokenizer]
    other_tokenizer: Key[Annotated[str, About("The tokenizer that it is compared with")]]
    shared_tokens: Annotated[int, About("The number of token texts that both vocabularies have")]
    share: Annotated[
        float,
        About(
            "`shared_tokens` divided by the number of different token texts in `tokenizer`",
            "share",
            6,
        ),
    ]
    same_id: Annotated[int, About("The number of tokens that have the same id in both")]
    same_order: Annotated[
        int | None,
        About(
            "The number of tokens that are followed by the same token in both, whatever their ids"
        ),
    ]


@table("vocabulary_floors")
class FloorRow:
    """One row for each translation and tokenizer, with the pre-tokenizer limit: the fewest tokens
    that any extension of the vocabulary could reach.
    """

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    name: c.LanguageName
    tokens: c.Tokens
    floor_tokens: Annotated[
        int, About("The number of words that the pre-tokenizer splits the text into", "tokens")
    ]
    floor_premium: Annotated[
        float | None,
        About(
            "The lowest possible premium: `floor_tokens` divided by the reference language's "
            "tokens for the same units",
            "×",
        ),
    ]
    cuts_at_marks: Annotated[
        int,
        About("The number of those words that begin with a vowel sign or another combining mark"),
    ]
    pattern_is_cause: Annotated[
        bool,
        About(
            "True if `cuts_at_marks` is over a fifth of the words, so the pattern splits real "
            "words apart"
        ),
    ]
    valid: c.Valid
    tag: c.Tag
