"""The user's own questions: lines or a list of JSON, or a table with the same two columns."""

from pathlib import Path

from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import data_file
from token_almanac.core.parsers.json_text import loads
from token_almanac.core.parsers.records import column_named
from token_almanac.studies.comprehension.questions import Question

MAX_MB = 10
_SHAPE = '{"question": ..., "answer": ...}'


def _rows(path: Path, name: str) -> list[data_file.Row]:
    data, how = data_file.read_bytes(path, name, MAX_MB), data_file.Options(limit_mb=MAX_MB)
    if (kind := data_file.kind_of(name)) in ("csv", "tsv", "xlsx", "parquet"):
        return data_file.rows_of(data, name, kind, how)
    text = data_file.text_of(data, name, how)
    if text.lstrip().startswith("[") and isinstance(items := loads(text, name), list):
        return [(f"item {number}", item) for number, item in enumerate(items, 1)]
    return data_file.rows_of(data, name, "jsonl", how)


def read(path: Path) -> list[Question]:
    name = str(path)
    found: dict[str, Question] = {}
    unused: set[str] = set()
    for where, row in _rows(path, name):
        keys = (
            [column_named(k, row) for k in ("question", "answer")] if isinstance(row, dict) else []
        )
        if not keys or None in keys:
            raise UserError(f"{name}, {where} is not {_SHAPE}. Give each question such a line.")
        text, answer = (row[key] for key in keys)
        unused |= row.keys() - keys
        if not isinstance(text, str) or not text.strip():
            raise UserError(f"{name}, {where}: the question is empty, or no text. Write one.")
        if answer is None or isinstance(answer, list | dict) or not str(answer).strip():
            raise UserError(
                f"{name}, {where}: the answer must be one text, number, true or false. "
                "Ask for one value at a time."
            )
        question = Question(
            "own", text.strip(), answer.strip() if isinstance(answer, str) else answer
        )
        if earlier := found.get(question.text):
            if earlier != question:
                raise UserError(
                    f"{name}, {where} repeats a question with another answer. Keep one."
                )
            note(f"{name}, {where} repeats a question, which is asked once")
        found[question.text] = question
    if not found:
        raise UserError(f"{name} has no questions. Write a line of {_SHAPE} for each.")
    if unused:
        note(f"{name}: only the question and the answer are used, not {', '.join(sorted(unused))}")
    return list(found.values())
