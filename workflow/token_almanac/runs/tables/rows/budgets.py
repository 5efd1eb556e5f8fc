"""The tables of the budgets study, which trains toy tokenizers of several sizes."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

Mix = Annotated[str, About("The name of the mix (a set of training texts) in the config")]
Evaluation = Annotated[
    str, About("The name of the test text. `training` means the mix's own training text")
]
Example = Annotated[str, About("The name of the worked example")]
Number = Annotated[int, About("The number of merges made so far")]
Left = Annotated[str, About("The first token of the merged pair")]
Right = Annotated[str, About("The second token of the merged pair")]
Seen = Annotated[
    int | None, About("How often the pair occurred in the training text, after weighting")
]
Pattern = Annotated[
    str, About("The mix's pre-tokenizer pattern, as the name of a known pattern or as a regex")
]
Language = Annotated[
    str, About("The corpus's label for the translation, if the text is from a corpus")
]
BaselineTokens = Annotated[
    int | None, About("The text's tokens on the baseline tokenizer. Empty for `training`", "tokens")
]
RatioToBaseline = Annotated[float | None, About("`tokens` divided by `baseline_tokens`", "×")]
_KINDS = "`language`, `documents`, `records`, `identifiers` or `training`"


@table("budgets")
class Budget:
    """One row for each toy tokenizer, vocabulary size and test text."""

    trainer: Key[Annotated[str, About("The algorithm that trained the vocabulary")]]
    mix: Key[Mix]
    evaluation: Key[Evaluation]
    merges: Annotated[
        int | None,
        About("For BPE, the number of merges, which is `vocabulary` minus the 256 single bytes"),
    ]
    vocabulary: Key[
        Annotated[int, About("The vocabulary size, including the single bytes", "entries")]
    ]
    bytes: c.Bytes
    tokens: c.Tokens
    unknown_rate: c.UnknownRate
    valid: c.Valid
    bytes_per_token: c.BytesPerToken
    saved_per_merge: Annotated[
        float | None, About("The mean tokens saved by each merge since the previous size", "tokens")
    ]
    language: Language
    premium: c.Premium
    tag: c.Tag
    pattern: Pattern
    baseline_tokens: BaselineTokens
    ratio_to_baseline: RatioToBaseline


@table("mix_slices")
class MixSlice:
    """One row for each part of a mix's training text."""

    mix: Key[Mix]
    position: Key[
        Annotated[int, About("The part's position in the mix's `train` list, starting from 1")]
    ]
    slice: Annotated[
        str,
        About(
            "The config entry that it comes from, with any choice of format, languages and units"
        ),
    ]
    bytes: Annotated[int, About("The part's size in UTF-8, before weighting", "bytes")]
    weight: Annotated[float | None, About("The part's `weight` in the config, if it has one")]
    share: Annotated[
        float, About("The part's share of the training bytes, after weighting", "share", 6)
    ]
    pattern: Pattern


@table("budget_texts")
class BudgetText:
    """One row for each mix and test text, with the text's size, overlap and pre-tokenizer limit."""

    mix: Key[Mix]
    evaluation: Key[Evaluation]
    name: Annotated[str, About("The language's name, or else the test text's name")]
    bytes: c.Bytes
    overlap: Annotated[
        float | None,
        About(
            "The share of the text's 20-word sequences that also occur in the mix's training text",
            "share",
            6,
        ),
    ]
    kind: Annotated[str, About(_KINDS)]
    format: Annotated[str, About("For records, the format that they are written in")]
    language: Language
    tag: c.Tag
    pattern: Pattern
    pretokenizer_limit: Annotated[
        int | None,
        About(
            "The number of words that the pattern splits the text into. No vocabulary can "
            "take fewer tokens",
            "tokens",
        ),
    ]
    baseline_tokens: BaselineTokens
    limit_to_baseline: Annotated[
        float | None, About("`pretokenizer_limit` divided by `baseline_tokens`", "×")
    ]


@table("budget_references")
class BudgetReference:
    """One row for each test text and each of the run's tokenizers, to compare the toys with."""

    evaluation: Key[Evaluation]
    tokenizer: Key[c.Tokenizer]
    bytes: c.Bytes
    tokens: c.Tokens
    bytes_per_token: c.BytesPerToken
    premium: c.Premium
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    vocabulary: Annotated[
        int | None,
        About("The vocabulary size, without special tokens. Empty if unknown", "entries"),
    ]
    baseline_tokens: BaselineTokens
    ratio_to_baseline: RatioToBaseline
    trained_on: c.TrainedOn


@table("merges")
class MergeRow:
    """One row for each of a mix's first 64 merges, if all its inputs have `samples: true`."""

    mix: Key[Mix]
    merges: Key[Number]
    left: Left
    right: Right
    token: Annotated[str, About("The new token that the merge makes")]
    seen: Seen


@table("example_merges")
class ExampleMerge:
    """One row for each merge in a worked example of BPE, with the text's tokens after it."""

    example: Key[Example]
    merges: Key[Number]
    left: Left
    right: Right
    seen: Seen
    tokens: c.Tokens


@table("example_pieces")
class ExampleWord:
    """One row for each word of a worked example, after each number of merges."""

    example: Key[Example]
    merges: Key[Number]
    position: Key[Annotated[int, About("The word's position in the example")]]
    word: Annotated[str, About("The word")]
    occurrences: Annotated[int, About("How often the word occurs in the example's training text")]
    pieces: Annotated[str, About("The word's tokens, as a JSON list")]
    tokens: c.Tokens
    shadowed: Annotated[
        bool,
        About(
            "True if the vocabulary has a token for the whole word, but the merges split it "
            "another way"
        ),
    ]
