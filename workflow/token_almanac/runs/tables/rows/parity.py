"""The table of the parity study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table


@table("parity")
class ParityRow:
    """One row for each training algorithm and number of merges.

    Every language is measured on the same units, which were not used for training.
    """

    corpus: Key[c.Corpus]
    trainer: Key[Annotated[str, About("`bpe` for plain BPE, or `parity_bpe` for parity-aware BPE")]]
    merges: Key[Annotated[int, About("The number of merges")]]
    ran_out: Annotated[
        bool,
        About(
            "True if training stopped here, because one of the algorithms had no pair that "
            "occurs twice"
        ),
    ]
    languages: Annotated[int, About("The number of translations, including the reference language")]
    training_units: Annotated[
        int, About("The number of units in each translation that the merges were learned from")
    ]
    held_out_units: Annotated[
        int, About("The number of units in each translation that are measured")
    ]
    tokens: Annotated[int, About("The total tokens of all the translations", "tokens")]
    reference_name: Annotated[str, About("The name of the reference language")]
    reference_tokens: Annotated[int, About("The tokens of the reference language", "tokens")]
    reference_ratio: Annotated[
        float, About("`reference_tokens` divided by its value for plain BPE", "×")
    ]
    worst_language: Annotated[str, About("The label of the translation that takes the most tokens")]
    worst_name: Annotated[str, About("The name of that translation's language")]
    worst_tokens: Annotated[int, About("The tokens of that translation", "tokens")]
    max_premium: Annotated[float, About("`worst_tokens` divided by `reference_tokens`", "×")]
    gini: Annotated[
        float,
        About(
            "The Gini coefficient of the translations' tokens. It measures inequality, and is "
            "0 if all are equal"
        ),
    ]
