"""The tables of the extensions study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table


@table("extensions")
class ExtensionRow:
    """A tokenizer with tokens added for one language, on that language's held-out units."""

    tokenizer: Key[c.Tokenizer]
    corpus: Key[c.Corpus]
    language: Key[c.Language]
    merges: Key[Annotated[int, About("The tokens added")]]
    tokens: c.Tokens
    reference_tokens: Annotated[int, About("The reference, on the same units and tokens", "tokens")]
    premium: c.Premium
    tag: c.Tag


@table("extension_summary")
class ExtensionSummaryRow:
    """One curve of extensions.csv: what it was trained on, and where it ends."""

    tokenizer: Key[c.Tokenizer]
    corpus: Key[c.Corpus]
    language: Key[c.Language]
    name: c.LanguageName
    reference_name: Annotated[str, About("The name of the reference's language")]
    training_units: Annotated[int, About("The units that the tokens were learned from")]
    training_bytes: Annotated[int, About("Their size in UTF-8", "bytes")]
    held_out_units: Annotated[int, About("The units that are measured")]
    merges: Annotated[int, About("The tokens added in the end")]
    ran_out: Annotated[bool, About("No pair was left that is seen twice, short of the budget")]
    premium_before: Annotated[float, About("With no token added", "×")]
    premium_after: Annotated[float, About("With all of `merges`", "×")]
    merges_to_halve: Annotated[
        int | None, About("The fewest that halve `premium_before`; empty if the curve ends first")
    ]
    tag: c.Tag


@table("extension_tests")
class ExtensionTestRow:
    """The tokens of extensions.csv, on the same language in another corpus."""

    tokenizer: Key[c.Tokenizer]
    corpus: Key[Annotated[str, About("The corpus that the tokens were learned from")]]
    language: Key[c.Language]
    test_corpus: Key[Annotated[str, About("The corpus that is measured")]]
    merges: Key[Annotated[int, About("The tokens added. The fewest that halve a premium is one")]]
    tokens: c.Tokens
    reference_tokens: Annotated[int, About("The reference, on the same units and tokens", "tokens")]
    premium: c.Premium
    test_language: Annotated[str, About("The language's label in `test_corpus`")]
    units: Annotated[int, About("The units that are measured")]
    tag: c.Tag
