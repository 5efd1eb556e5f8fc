"""The tables that every run has."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

Kind = Annotated[str, About("`corpus`, `records`, or a `kind` of content.csv")]
Source = Annotated[str, About("The name of the config entry that the excerpt is from")]
Name = Annotated[str, About("The translation's label, the kind of id, or the entry's name")]
Unit = Annotated[str, About("For a corpus, the id of the unit")]
_CUTS = (
    "Where the tokens split the text. Each piece is written as its length in code points (`a`–`z` "
    "for 1–26, `A`–`Z` for 27–52, or else a number in brackets), followed by its number of tokens "
    "if that is more than one"
)


@table("tokenizers")
class TokenizerRow:
    """One row for each tokenizer of the run."""

    tokenizer: Key[c.Tokenizer]
    algorithm: Annotated[str, About("The tokenization algorithm, such as byte-level BPE")]
    size: Annotated[int | None, About("The vocabulary size, without special tokens")]
    special_tokens: Annotated[int | None, About("The number of special tokens")]
    licence: Annotated[str, About("The vocabulary's licence")]
    models: Annotated[str, About("The models that use it")]
    note: Annotated[str, About("Its `note` in the config")]
    estimate: c.Estimate
    title: Annotated[str, About("Its display name")]
    credit: Annotated[str, About("Who made it")]
    accuracy: Annotated[str, About("For an estimate, what is known about its accuracy")]
    own: Annotated[
        bool, About("True if it is the user's own, and not from the defaults or the catalogue")
    ]
    has_pieces: Annotated[
        bool, About("True if it can show the individual tokens, and not just count them")
    ]
    asks_provider: Annotated[bool, About("True if text is sent to a provider's API to be counted")]
    untried: Annotated[bool, About("True if this project has never checked its counts")]
    added: Annotated[bool, About("True if it is not one of the default run's tokenizers")]


@table("samples")
class SampleRow:
    """One row for each excerpt. Excerpts come only from config entries with `samples: true`."""

    kind: Key[Kind]
    source: Key[Source]
    name: Key[Name]
    unit: Key[Unit]
    text: Annotated[str, About("The excerpt")]


@table("cuts")
class Cuts:
    """One row for each excerpt, on each tokenizer that can show its tokens."""

    kind: Key[Kind]
    source: Key[Source]
    name: Key[Name]
    unit: Key[Unit]
    tokenizer: Key[c.Tokenizer]
    tokens: c.Tokens
    cuts: Annotated[str, About(_CUTS)]
    decoded: Annotated[
        str, About("The text that the tokens decode to, if it differs from the excerpt")
    ]
