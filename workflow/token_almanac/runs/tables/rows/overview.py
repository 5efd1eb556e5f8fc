"""The tables that every run has."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

Kind = Annotated[str, About("`corpus`, `records`, or a kind of content")]
Source = Annotated[str, About("The entry that it is from")]
Name = Annotated[str, About("The text's label, the identifier or the entry")]
Unit = Annotated[str, About("The unit, in a corpus")]
_CUTS = (
    "For each piece, its length in code points (`a`–`z` for 1–26, `A`–`Z` for 27–52, or else in "
    "brackets), then its tokens if over one"
)


@table("tokenizers")
class TokenizerRow:
    """A tokenizer."""

    tokenizer: Key[c.Tokenizer]
    algorithm: Annotated[str, About("How it cuts text")]
    size: Annotated[int | None, About("Its ordinary tokens")]
    special_tokens: Annotated[int | None, About("Its special tokens")]
    licence: Annotated[str, About("The vocabulary's licence")]
    models: Annotated[str, About("Models that use it")]
    note: Annotated[str, About("The entry's note")]
    estimate: c.Estimate
    title: Annotated[str, About("Its name for a reader")]
    credit: Annotated[str, About("Who made it")]
    accuracy: Annotated[str, About("For an estimate, how near it is known to be")]
    own: Annotated[bool, About("It is none of the defaults or the catalogue")]
    has_pieces: Annotated[bool, About("It can show where it cuts a text")]
    asks_provider: Annotated[bool, About("Text is sent to a provider to be counted")]
    untried: Annotated[bool, About("This project has never checked its counts")]
    added: Annotated[bool, About("It is not one of the default run's tokenizers")]


@table("samples")
class SampleRow:
    """An excerpt, from an entry that allows samples."""

    kind: Key[Kind]
    source: Key[Source]
    name: Key[Name]
    unit: Key[Unit]
    text: Annotated[str, About("The excerpt")]


@table("cuts")
class Cuts:
    """An excerpt on a tokenizer that has pieces."""

    kind: Key[Kind]
    source: Key[Source]
    name: Key[Name]
    unit: Key[Unit]
    tokenizer: Key[c.Tokenizer]
    tokens: c.Tokens
    cuts: Annotated[str, About(_CUTS)]
    decoded: Annotated[str, About("The text that they cut, if it is not the excerpt")]
