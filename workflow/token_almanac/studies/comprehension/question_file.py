"""Load the user's own questions from JSON Lines, a JSON list, or a table with two columns."""

from pathlib import Path

from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import data_file
from token_almanac.core.parsers.json_text import loads
from token_almanac.core.parsers.records import column_named
from token_almanac.studies.comprehension.questions import Question

MAX_MB = 10
_SHAPE = '{"question": ..., "answer": ...}'


def _load_rows(path: Path, name: str) -> list[data_file.Row]:
    data = data_file.read_bytes(path, name, MAX_MB)
    options = data_file.Options(limit_mb=MAX_MB)
    if (kind := data_file.kind_of(name)) in ("csv", "tsv", "xlsx", "parquet"):
        return data_file.parse_rows(data, name, kind, options)
    text = data_file.decode(data, name, options)
    if text.lstrip().startswith("[") and isinstance(items := loads(text, name), list):
        return [(f"item {number}", item) for number, item in enumerate(items, 1)]
    return data_file.parse_rows(data, name, "jsonl", options)


def load_questions(path: Path) -> list[Question]:
    """Return the file's distinct questions. Raise UserError for a row that is not a question."""
    name = str(path)
    questions: dict[str, Question] = {}
    ignored: set[str] = set()
    for where, row in _load_rows(path, name):
        keys = []
        if isinstance(row, dict):
            keys = [column_named(column, row) for column in ("question", "answer")]
        if not keys or None in keys:
            raise UserError(f"{name}, {where} is not {_SHAPE}. Give each question such a line.")
        text, answer = (row[key] for key in keys)
        ignored |= row.keys() - keys
        if not isinstance(text, str) or not text.strip():
            raise UserError(f"{name}, {where}: the question is empty, or not text. Write one.")
        if answer is None or isinstance(answer, list | dict) or not str(answer).strip():
            raise UserError(
                f"{name}, {where}: the answer must be one text, number, true or false. "
                "Ask for one value at a time."
            )
        if isinstance(answer, str):
            answer = answer.strip()
        question = Question("own", text.strip(), answer)
        if earlier := questions.get(question.text):
            if earlier != question:
                raise UserError(
                    f"{name}, {where} repeats a question with another answer. Keep one."
                )
            note(f"{name}, {where} repeats a question, which is asked once")
        questions[question.text] = question
    if not questions:
        raise UserError(f"{name} has no questions. Write a line of {_SHAPE} for each.")
    if ignored:
        note(f"{name}: only the question and the answer are used, not {', '.join(sorted(ignored))}")
    return list(questions.values())
