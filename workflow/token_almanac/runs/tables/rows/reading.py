"""The tables of the reading study."""

from typing import Annotated

from token_almanac.runs.tables.row import About, Key, table

Model = Annotated[str, About("The model's name under `reading` in the config")]
Dataset = Annotated[str, About("The data set's name under `records` in the config")]
FormatName = Annotated[str, About("The format's name")]
InputTokens = Annotated[int | None, About("The input tokens, as the server counted them", "tokens")]
OutputTokens = Annotated[
    int | None,
    About("The output tokens, including reasoning, as the server counted them", "tokens"),
]
_SAMPLES = "Empty unless the data set has `samples: true`"


@table("reading")
class ReadingRow:
    """One row for each model, data set and format, with how well the model answered.

    Token counts and costs are totals over all the questions, unless a column says otherwise.
    """

    model: Key[Model]
    dataset: Key[Dataset]
    format: Key[FormatName]
    asked: Annotated[int, About("The number of questions, which are the same in each format")]
    correct: Annotated[int, About("The number of right answers")]
    accuracy: Annotated[
        float | None, About("`correct` divided by the sum of `correct` and `wrong`", "share")
    ]
    difference: Annotated[
        float | None,
        About(
            "The accuracy minus that of compact JSON, on the questions answered in both formats",
            "share",
        ),
    ]
    difference_low: Annotated[
        float | None, About("The low end of the difference's 95% confidence interval", "share")
    ]
    difference_high: Annotated[float | None, About("The high end of that interval", "share")]
    input_tokens: InputTokens
    usd_per_correct: Annotated[float | None, About("`usd` divided by `correct`", "USD", 9)]
    wrong: Annotated[int, About("The number of wrong answers")]
    cut_off: Annotated[int, About("The number of replies that reached the output limit")]
    refused: Annotated[int, About("The number of replies that declined to answer")]
    failed: Annotated[
        int, About("The number of requests that the server rejected, plus empty replies")
    ]
    output_tokens: OutputTokens
    usd: Annotated[
        float | None, About("The cost of the requests. Empty if the model has no price", "USD", 6)
    ]
    tokens_per_question: Annotated[
        float | None, About("The mean input tokens of one request", "tokens", 1)
    ]
    tokens_per_correct: Annotated[
        float | None, About("The input and output tokens, divided by `correct`", "tokens", 1)
    ]
    cost_ratio: Annotated[
        float | None,
        About(
            "The cost with nothing cached, divided by that of compact JSON. Without a price, "
            "it compares tokens",
            "×",
        ),
    ]
    finding: Annotated[
        str,
        About(
            "`as_good`, `worse` or `unclear` in comparison with compact JSON, which is itself "
            "`baseline`"
        ),
    ]
    questions_needed: Annotated[
        int | None,
        About(
            "For `unclear`, about how many questions would show that an equally good format "
            "is as good"
        ),
    ]
    fidelity: Annotated[str, About("The worst `fidelity` over the samples. See formats.csv")]


@table("reading_advice")
class Advice:
    """One row for each model and data set, with the recommended format."""

    model: Key[Model]
    dataset: Key[Dataset]
    model_id: Annotated[str, About("The model's id on its server")]
    samples: Annotated[int, About("The number of samples of the data that the questions are about")]
    sample_sizes: Annotated[str, About("The number of records in those samples")]
    margin: Annotated[
        float,
        About(
            "The largest loss of accuracy that still counts as being as good, in percentage points",
            "points",
            1,
        ),
    ]
    recommended: Annotated[
        str, About("The cheapest format that was shown to be as good as compact JSON, if any")
    ]
    advice: Annotated[str, About("The recommendation, in sentences")]
    warning: Annotated[str, About("Anything to know before trusting the recommendation")]


@table("reading_answers")
class Answered:
    """One row for each question in each format, with the verdict on the model's reply."""

    model: Key[Model]
    dataset: Key[Dataset]
    question_number: Key[
        Annotated[int, About("The question's number, which is the same in each format")]
    ]
    format: Key[FormatName]
    sample_number: Annotated[int, About("The number of the sample that the question is about")]
    records: Annotated[int, About("The number of records in that sample")]
    kind: Annotated[str, About("`lookup`, `find`, `count`, `compare` or `nested`")]
    verdict: Annotated[str, About("`correct`, `wrong`, `cut_off`, `refused` or `failed`")]
    reason: Annotated[
        str, About("The grading rule that decided the verdict. Empty for a right answer")
    ]
    input_tokens: InputTokens
    cache_read_tokens: Annotated[
        int, About("The part of the input that was read from the prompt cache", "tokens")
    ]
    cache_write_tokens: Annotated[
        int, About("The part of the input that was written to the prompt cache", "tokens")
    ]
    output_tokens: OutputTokens
    finish: Annotated[
        str, About("The server's reason for ending the reply. Empty if there was none")
    ]
    question: Annotated[str, About(f"The question's text. {_SAMPLES}")]
    answer: Annotated[str, About(f"The right answer. {_SAMPLES}")]
    reply: Annotated[str, About(f"The model's reply. {_SAMPLES}")]
    request: Annotated[str, About(f"A hash that lets a later run reuse the reply. {_SAMPLES}")]
