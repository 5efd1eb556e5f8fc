"""The tables of the reading study."""

from typing import Annotated

from token_almanac.runs.tables.row import About, Key, table

Model = Annotated[str, About("The entry's name under `reading`")]
Dataset = Annotated[str, About("The name of the records in the config")]
FormatName = Annotated[str, About("The format's name")]
InputTokens = Annotated[int | None, About("What the server counted as input", "tokens")]
OutputTokens = Annotated[int | None, About("And as output, with reasoning", "tokens")]
_SAMPLES = "empty unless the entry allows samples"


@table("reading")
class ReadingRow:
    """How well a model read a data set in a format. Tokens and dollars are of all its questions."""

    model: Key[Model]
    dataset: Key[Dataset]
    format: Key[FormatName]
    asked: Annotated[int, About("The questions, which are the same in each format")]
    correct: Annotated[int, About("The right answers")]
    accuracy: Annotated[float | None, About("`correct` over `correct` and `wrong`", "share")]
    difference: Annotated[
        float | None, About("Accuracy less compact JSON's, on the questions both answered", "share")
    ]
    difference_low: Annotated[float | None, About("The low end of its 95% interval", "share")]
    difference_high: Annotated[float | None, About("The high end", "share")]
    input_tokens: InputTokens
    usd_per_correct: Annotated[float | None, About("`usd` over `correct`", "USD", 9)]
    wrong: Annotated[int, About("The wrong answers")]
    cut_off: Annotated[int, About("Replies that reached the limit on output")]
    refused: Annotated[int, About("Replies that declined")]
    failed: Annotated[int, About("Requests that the server rejected, and empty replies")]
    output_tokens: OutputTokens
    usd: Annotated[float | None, About("What the replies cost; empty without a price", "USD", 6)]
    tokens_per_question: Annotated[float | None, About("The mean input of a request", "tokens", 1)]
    tokens_per_correct: Annotated[
        float | None, About("Input and output over `correct`", "tokens", 1)
    ]
    cost_ratio: Annotated[
        float | None, About("Dollars with nothing cached, or else tokens, over compact JSON's", "×")
    ]
    finding: Annotated[str, About("`baseline`, `as_good`, `worse` or `unclear`")]
    questions_needed: Annotated[
        int | None, About("If unclear, about how many would show an equal format to be as good")
    ]
    fidelity: Annotated[str, About("The worst over the samples, as in formats.csv")]


@table("reading_advice")
class Advice:
    """What follows from asking a model about a data set."""

    model: Key[Model]
    dataset: Key[Dataset]
    model_id: Annotated[str, About("The model, as its server names it")]
    samples: Annotated[int, About("How many samples the questions are on")]
    sample_sizes: Annotated[str, About("Their sizes, in records")]
    margin: Annotated[float, About("The loss of accuracy that matters", "points", 1)]
    recommended: Annotated[str, About("The cheapest format shown to be as good, if any")]
    advice: Annotated[str, About("That, in words")]
    warning: Annotated[str, About("What to know before trusting it")]


@table("reading_answers")
class Answered:
    """A question in a format, and its verdict."""

    model: Key[Model]
    dataset: Key[Dataset]
    question_number: Key[Annotated[int, About("The same in each format")]]
    format: Key[FormatName]
    sample_number: Annotated[int, About("The sample that it is on")]
    records: Annotated[int, About("The sample's size")]
    kind: Annotated[str, About("`lookup`, `find`, `count`, `compare` or `nested`")]
    verdict: Annotated[str, About("`correct`, `wrong`, `cut_off`, `refused` or `failed`")]
    reason: Annotated[str, About("The rule that decided, unless it is correct")]
    input_tokens: InputTokens
    cache_read_tokens: Annotated[int, About("Of the input, what was read from a cache", "tokens")]
    cache_write_tokens: Annotated[int, About("And what was written to one", "tokens")]
    output_tokens: OutputTokens
    finish: Annotated[str, About("Why the server ended the reply; empty if there was none")]
    question: Annotated[str, About(f"Its words; {_SAMPLES}")]
    answer: Annotated[str, About(f"The right answer; {_SAMPLES}")]
    reply: Annotated[str, About(f"The model's; {_SAMPLES}")]
    request: Annotated[str, About(f"The hash by which a later run finds the reply; {_SAMPLES}")]
