"""The tables of the extensions study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table


@table("extensions")
class ExtensionRow:
    """One row for each tokenizer, language and number of tokens added for that language.

    It is measured on the corpus's units that were not used for training.
    """

    tokenizer: Key[c.Tokenizer]
    corpus: Key[c.Corpus]
    language: Key[c.Language]
    merges: Key[Annotated[int, About("The number of tokens added")]]
    tokens: c.Tokens
    reference_tokens: Annotated[
        int,
        About(
            "The same units in the reference language, counted with the added tokens too", "tokens"
        ),
    ]
    premium: c.Premium
    tag: c.Tag


@table("extension_summary")
class ExtensionSummaryRow:
    """One row for each tokenizer and language in extensions.csv, with its training text and its
    final result.
    """

    tokenizer: Key[c.Tokenizer]
    corpus: Key[c.Corpus]
    language: Key[c.Language]
    name: c.LanguageName
    reference_name: Annotated[str, About("The name of the reference language")]
    training_units: Annotated[
        int, About("The number of units that the new tokens were learned from")
    ]
    training_bytes: Annotated[int, About("The size of those units in UTF-8", "bytes")]
    held_out_units: Annotated[
        int, About("The number of units kept out of training, on which the premiums are measured")
    ]
    merges: Annotated[int, About("The total number of tokens added")]
    ran_out: Annotated[
        bool, About("True if training stopped early, because no pair occurred twice any more")
    ]
    premium_before: Annotated[float, About("The premium before any token is added", "×")]
    premium_after: Annotated[float, About("The premium after all the tokens are added", "×")]
    merges_to_halve: Annotated[
        int | None,
        About("The fewest added tokens that halve `premium_before`. Empty if it is never halved"),
    ]
    tag: c.Tag


@table("extension_tests")
class ExtensionTestRow:
    """One row for each test of the tokens added in extensions.csv, on the same language in another
    corpus.
    """

    tokenizer: Key[c.Tokenizer]
    corpus: Key[Annotated[str, About("The corpus that the tokens were learned from")]]
    language: Key[c.Language]
    test_corpus: Key[Annotated[str, About("The corpus that they are tested on")]]
    merges: Key[
        Annotated[
            int,
            About(
                "The number of tokens added. If some number halves the premium, the smallest such "
                "number has a row"
            ),
        ]
    ]
    tokens: c.Tokens
    reference_tokens: Annotated[
        int,
        About(
            "The same units in the reference language, counted with the added tokens too", "tokens"
        ),
    ]
    premium: c.Premium
    test_language: Annotated[str, About("The language's label in `test_corpus`")]
    units: Annotated[int, About("The number of units measured")]
    tag: c.Tag
