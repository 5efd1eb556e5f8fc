"""The tables of the budgets study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

Mix = Annotated[str, About("The training text's name in the config")]
Evaluation = Annotated[str, About("The text that is measured; `training` is the mix's own")]
Example = Annotated[str, About("The worked example")]
Number = Annotated[int, About("The merges made so far")]
Left = Annotated[str, About("The first of the pair that was merged")]
Right = Annotated[str, About("The second")]
Seen = Annotated[int | None, About("How often the pair was met, after any weights")]
Pattern = Annotated[str, About("The mix's pre-tokenizer pattern: a known one's name, or a regex")]
Language = Annotated[str, About("The text's label, if it is from a corpus")]
BaselineTokens = Annotated[
    int | None, About("The baseline tokenizer's count of the text; empty for `training`", "tokens")
]
RatioToBaseline = Annotated[float | None, About("`tokens` over `baseline_tokens`", "×")]
_KINDS = "`language`, `documents`, `records`, `identifiers` or `training`"
_LIMIT = "The words that the pattern splits it into. No vocabulary can take fewer tokens"


@table("budgets")
class Budget:
    """A toy tokenizer on a text."""

    trainer: Key[Annotated[str, About("The algorithm that made the vocabulary")]]
    mix: Key[Mix]
    evaluation: Key[Evaluation]
    merges: Annotated[int | None, About("For BPE, the merges: `vocabulary` less the 256 bytes")]
    vocabulary: Key[Annotated[int, About("The vocabulary's size, with the bytes", "entries")]]
    bytes: c.Bytes
    tokens: c.Tokens
    unknown_rate: c.UnknownRate
    valid: c.Valid
    bytes_per_token: c.BytesPerToken
    saved_per_merge: Annotated[float | None, About("The mean since the previous row", "tokens")]
    language: Language
    premium: c.Premium
    tag: c.Tag
    pattern: Pattern
    baseline_tokens: BaselineTokens
    ratio_to_baseline: RatioToBaseline


@table("mix_slices")
class MixSlice:
    """One slice of a mix's training text."""

    mix: Key[Mix]
    position: Key[Annotated[int, About("Its place in the mix's `train` list, from 1")]]
    slice: Annotated[str, About("The entry, with any format, languages and units")]
    bytes: Annotated[int, About("Its size in UTF-8, before weights", "bytes")]
    weight: Annotated[float | None, About("Its `weight` in the config, if it has one")]
    share: Annotated[float, About("Its part of the training bytes, after weights", "share", 6)]
    pattern: Pattern


@table("budget_texts")
class BudgetText:
    """An evaluation's size, its overlap with a mix, and its limit under the mix's pattern."""

    mix: Key[Mix]
    evaluation: Key[Evaluation]
    name: Annotated[str, About("The language's name, or the evaluation's")]
    bytes: c.Bytes
    overlap: Annotated[float | None, About("Its runs of 20 words that the mix has", "share", 6)]
    kind: Annotated[str, About(_KINDS)]
    format: Annotated[str, About("For records, the format that they are written in")]
    language: Language
    tag: c.Tag
    pattern: Pattern
    pretokenizer_limit: Annotated[int | None, About(_LIMIT, "tokens")]
    baseline_tokens: BaselineTokens
    limit_to_baseline: Annotated[
        float | None, About("`pretokenizer_limit` over `baseline_tokens`", "×")
    ]


@table("budget_references")
class BudgetReference:
    """A configured tokenizer on an evaluation."""

    evaluation: Key[Evaluation]
    tokenizer: Key[c.Tokenizer]
    bytes: c.Bytes
    tokens: c.Tokens
    bytes_per_token: c.BytesPerToken
    premium: c.Premium
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    vocabulary: Annotated[int | None, About("Its ordinary tokens; empty if unknown", "entries")]
    baseline_tokens: BaselineTokens
    ratio_to_baseline: RatioToBaseline
    trained_on: c.TrainedOn


@table("merges")
class MergeRow:
    """One of the first 64 merges of a mix whose entries allow samples."""

    mix: Key[Mix]
    merges: Key[Number]
    left: Left
    right: Right
    token: Annotated[str, About("The token that they make")]
    seen: Seen


@table("example_merges")
class ExampleMerge:
    """A merge of a worked example, and what its corpus then costs."""

    example: Key[Example]
    merges: Key[Number]
    left: Left
    right: Right
    seen: Seen
    tokens: c.Tokens


@table("example_pieces")
class ExampleWord:
    """A word of a worked example, at a budget."""

    example: Key[Example]
    merges: Key[Number]
    position: Key[Annotated[int, About("The word's place in the example")]]
    word: Annotated[str, About("The word")]
    occurrences: Annotated[int, About("How often the corpus has it")]
    pieces: Annotated[str, About("Its tokens, as a JSON list")]
    tokens: c.Tokens
    shadowed: Annotated[bool, About("It has a token of its own, but is cut another way")]
