"""The tables of the formats study."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.ranking import may_rank
from token_almanac.runs.tables.row import About, Key, table

Dataset = Annotated[str, About("The data set's name in the config")]
Records = Annotated[int, About("The number of records written")]
FormatName = Annotated[str, About("The format's name")]
Fidelity = Annotated[
    str,
    About(
        "What reading it back gives: `exact` (the same data), `untyped` (values come back "
        "as text) or `lossy` (some data is lost)"
    ),
]
Ratio = Annotated[
    float | None, About("`tokens` divided by the tokens of the same data as compact JSON", "×")
]


@table("formats")
class FormatRow:
    """One row for each data set, number of records, format and tokenizer."""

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
    """One row for each data set, number of records and format, with what the format loses."""

    dataset: Key[Dataset]
    records: Key[Records]
    format: Key[FormatName]
    fidelity: Annotated[str, About("As in formats.csv. Empty if the format can't hold the data")]
    note: Annotated[str, About("What is lost, or why the format can't hold the data")]
    chars: c.Chars
    excerpt: Annotated[
        str,
        About(
            "The start of the text. It is given for one number of records, if the data set "
            "has `samples: true`"
        ),
    ]


@table("format_costs")
class FormatCostRow:
    """One row for each data set, format and tokenizer, with its fixed and per-record tokens."""

    dataset: Key[Dataset]
    format: Key[FormatName]
    tokenizer: Key[c.Tokenizer]
    records: Annotated[int, About("The largest number of records written")]
    fixed_tokens: Annotated[
        int,
        About(
            "The overhead that is paid once, such as a header. It can be −1, where the last "
            "record needs no line break",
            "tokens",
        ),
    ]
    tokens_per_record: Annotated[float, About("The remaining tokens, divided by `records`")]
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    trained_on: c.TrainedOn


@table("format_crossovers")
class Crossover:
    """One row for each pair of formats where the cheaper one changes with the number of records."""

    dataset: Key[Dataset]
    tokenizer: Key[c.Tokenizer]
    cheaper_below: Key[
        Annotated[str, About("The format that is cheaper, or equal, at `records_below`")]
    ]
    cheaper_above: Key[Annotated[str, About("The format that is cheaper at `records_above`")]]
    records_below: Key[Annotated[int, About("The smaller number of records", "records")]]
    records_above: Annotated[int, About("The larger number of records", "records")]
    tied_below: Annotated[
        bool, About("True if the two formats take the same tokens at `records_below`")
    ]
    fidelity_below: Annotated[str, About("The `fidelity` of `cheaper_below` at `records_below`")]
    fidelity_above: Annotated[str, About("The `fidelity` of `cheaper_above` at `records_above`")]
    estimate: c.Estimate


@table("format_languages")
class FormatLanguage:
    """One row for each language, format and tokenizer, for the same messages written as records."""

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
