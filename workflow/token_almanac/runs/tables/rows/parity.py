"""The table of the parity study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table


@table("parity")
class ParityRow:
    """A trainer at a budget, on the same held-out units in every language."""

    corpus: Key[c.Corpus]
    trainer: Key[Annotated[str, About("`bpe`, or `parity_bpe`")]]
    merges: Key[Annotated[int, About("The budget")]]
    ran_out: Annotated[bool, About("The curves end here, as a trainer has no pair seen twice")]
    languages: Annotated[int, About("The texts that are trained and measured, with the reference")]
    training_units: Annotated[int, About("The units of each that the merges were learned from")]
    held_out_units: Annotated[int, About("The units of each that are measured")]
    tokens: Annotated[int, About("What all the languages take together", "tokens")]
    reference_name: Annotated[str, About("The name of the reference's language")]
    reference_tokens: Annotated[int, About("What the reference takes", "tokens")]
    reference_ratio: Annotated[float, About("`reference_tokens` over plain BPE's", "×")]
    worst_language: Annotated[str, About("The label of the text with the most tokens")]
    worst_name: Annotated[str, About("Its language's name")]
    worst_tokens: Annotated[int, About("What it takes", "tokens")]
    max_premium: Annotated[float, About("`worst_tokens` over `reference_tokens`", "×")]
    gini: Annotated[
        float, About("The Gini coefficient of the languages' tokens: 0 if all are equal")
    ]
