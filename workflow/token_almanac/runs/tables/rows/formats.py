"""The tables of the formats study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.ranking import may_rank
from token_almanac.runs.tables.row import About, Key, table

Dataset = Annotated[str, About("The entry's name in the config")]
Records = Annotated[int, About("How many records were written")]
FormatName = Annotated[str, About("The format's name")]
Fidelity = Annotated[str, About("`exact`, `untyped` or `lossy`: what reading it back gives")]
Ratio = Annotated[float | None, About("`tokens` over those of the same data as compact JSON", "×")]


@table("formats")
class FormatRow:
    """A rendering on a tokenizer."""

    dataset: Key[Dataset]
    records: Key[Records]
    format: Key[FormatName]
    tokenizer: Key[c.Tokenizer]
    chars: c.Chars
    tokens: c.Tokens
    ratio_to_compact_json: Ratio
    fidelity: Fidelity
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    trained_on: c.TrainedOn

    @property
    def ranked(self) -> bool:
        return may_rank(self.valid, preserves_text=self.preserves_text, trained_on=self.trained_on)


@table("renderings")
class Rendered:
    """A rendering, with what it loses."""

    dataset: Key[Dataset]
    records: Key[Records]
    format: Key[FormatName]
    fidelity: Annotated[str, About("As in formats.csv; empty if the format can't hold the data")]
    note: Annotated[str, About("What is lost, or why it can't")]
    chars: c.Chars
    excerpt: Annotated[str, About("Its start, at one size, if the entry allows samples")]


@table("format_costs")
class FormatCostRow:
    """A format's fixed cost, and its cost per record."""

    dataset: Key[Dataset]
    format: Key[FormatName]
    tokenizer: Key[c.Tokenizer]
    records: Annotated[int, About("The largest number of records that was written")]
    fixed_tokens: Annotated[int, About("What is paid once, such as a header", "tokens")]
    tokens_per_record: Annotated[float, About("The rest, over `records`")]
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    trained_on: c.TrainedOn


@table("format_crossovers")
class Crossover:
    """Two formats that change places between two sizes."""

    dataset: Key[Dataset]
    tokenizer: Key[c.Tokenizer]
    cheaper_below: Key[Annotated[str, About("The format that is no dearer at `records_below`")]]
    cheaper_above: Key[Annotated[str, About("The one that is cheaper at `records_above`")]]
    records_below: Key[Annotated[int, About("The smaller size", "records")]]
    records_above: Annotated[int, About("The larger size", "records")]
    tied_below: Annotated[bool, About("At `records_below` the two cost the same")]
    fidelity_below: Annotated[str, About("That of `cheaper_below`, at `records_below`")]
    fidelity_above: Annotated[str, About("That of `cheaper_above`, at `records_above`")]
    estimate: c.Estimate


@table("format_languages")
class FormatLanguage:
    """The same messages as records, in a language and a format, on a tokenizer."""

    dataset: Key[Dataset]
    language: Key[c.Language]
    name: c.LanguageName
    script: c.Script
    format: Key[FormatName]
    tokenizer: Key[c.Tokenizer]
    records: Records
    chars: c.Chars
    tokens: c.Tokens
    ratio_to_compact_json: Ratio
    fidelity: Fidelity
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    trained_on: c.TrainedOn
    tag: c.Tag
