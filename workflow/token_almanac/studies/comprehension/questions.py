"""Seeded samples of the data, and questions about each whose answers code works out.

The user's own questions: lines or a list of JSON, or a table with the same two columns.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import data_file
from token_almanac.core.parsers.json_text import Json, loads
from token_almanac.core.parsers.records import column_named
from token_almanac.formats.base import as_text, compact
from token_almanac.studies.comprehension import values
from token_almanac.studies.comprehension.values import Field, Mentions, Record, Scalar, identity

PER_SAMPLE = 5
MAX_SAMPLE_CHARS = 40_000  # as compact JSON: some 12,000 tokens
MAX_VALUE_CHARS = 60
_TRIES = 20
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    answer: Scalar


@dataclass(frozen=True)
class RecordSample:
    value: Json
    size: int
    questions: list[Question]


def _quotable(value: Scalar) -> bool:
    """Whether every format shows the value alike, and a reply can give it whole."""
    text = as_text(value)
    plain = text.isprintable() and text == text.strip() and not {*text} & {*'"\\|<>&'}
    return plain and len(text) <= MAX_VALUE_CHARS and any(c.isalnum() for c in text)


def _speakable(field: Field) -> bool:
    if not field or isinstance(field[0], int):  # of an item that is no object
        return False
    return all(step < len(_ORDINALS) if isinstance(step, int) else step.strip() for step in field)


def _words(field: Field) -> str:
    """In words, since a dotted path would favour CSV's headers, and brackets JSON."""
    steps = (f"{_ORDINALS[s]} item" if isinstance(s, int) else f"“{s}”" for s in reversed(field))
    return "the " + " of the ".join(steps)


class _Asker:
    """Each kind of question is a method, which gives None if its draw has no single answer."""

    def __init__(self, records: list[Record], where: Field, rng: random.Random) -> None:
        self._records, self._rng = records, rng
        self._within = f" in {_words(where)}" if where else ""
        self._tallies: dict[Field, Counter[object]] = defaultdict(Counter)
        for record in records:
            for field, value in record.items():
                self._tallies[field][identity(value)] += 1

    @cached_property
    def _naming(self) -> list[Field]:
        """The fields that best tell records apart come first: shallow ones, then short texts."""

        def rank(field: Field) -> tuple[int, int, bool]:
            is_long = any(len(as_text(r.get(field, ""))) > 24 for r in self._records)
            return -len(self._tallies[field]), len(field), is_long

        return sorted(self._tallies, key=rank)

    def _usable(self, record: Record) -> list[Field]:
        return [field for field, value in record.items() if _speakable(field) and _quotable(value)]

    def _unique(self, record: Record) -> list[Field]:
        """The fields whose value picks out this record, the best name for it first."""
        usable = {f for f in self._usable(record) if self._tallies[f][identity(record[f])] == 1}
        return [field for field in self._naming if field in usable]

    def _about(self, kind: str, record: Record, wanted: Field, given: Field) -> Question:
        which = f"the record{self._within} where {_words(given)} is “{as_text(record[given])}”"
        return Question(kind, f"What is {_words(wanted)} of {which}?", record[wanted])

    def _field(self, kind: str) -> Question | None:
        record = self._rng.choice(self._records)
        wanted = [f for f in self._usable(record) if (len(f) > 1) == (kind == "nested")]
        if len(self._records) == 1 and wanted:
            field = self._rng.choice(wanted)
            return Question(kind, f"What is {_words(field)}?", record[field])
        names = self._unique(record)[:1]
        wanted = [field for field in wanted if field not in names]
        # A value that every record has can be given without finding the record.
        wanted = [field for field in wanted if len(self._tallies[field]) > 1]
        if not (names and wanted):
            return None
        return self._about(kind, record, self._rng.choice(wanted), names[0])

    def lookup(self) -> Question | None:
        return self._field("lookup")

    def nested(self) -> Question | None:
        return self._field("nested")

    def find(self) -> Question | None:
        record = self._rng.choice(self._records)
        unique = self._unique(record)
        if len(unique) < 2 or len(self._records) < 2:
            return None
        return self._about("find", record, unique[0], self._rng.choice(unique[1:]))

    def count(self) -> Question | None:
        record = self._rng.choice(self._records)
        # Where few values repeat, the count is nearly always 1.
        tallies = ((field, self._tallies[field]) for field in self._usable(record))
        varied = [field for field, tally in tallies if 1 < len(tally) <= 0.7 * tally.total()]
        if not varied:
            return None
        field = self._rng.choice(varied)
        value = record[field]
        # "Oslo" and "OSLO", or 1 and "1", may or may not be the same to a reader.
        alike = [r[field] for r in self._records if identity(r.get(field, "")) == identity(value)]
        if len({compact(each) for each in alike}) > 1:
            return None
        text = f"In how many records{self._within} is {_words(field)} “{as_text(value)}”?"
        return Question("count", text, len(alike))

    def compare(self) -> Question | None:
        drawn = self._rng.choice(self._records)
        numeric = [field for field in self._usable(drawn) if values.is_number(drawn[field])]
        if not numeric:
            return None
        field = self._rng.choice(numeric)
        having = [record for record in self._records if field in record]
        if len(having) < 2 or not all(values.is_number(record[field]) for record in having):
            return None
        word, pick = self._rng.choice([("highest", max), ("lowest", min)])
        record = pick(having, key=lambda each: Decimal(each[field]))
        names = self._unique(record)
        if field not in names or len(names) < 2:
            return None
        name = next(each for each in names if each != field)
        which = f"the record{self._within} where {_words(field)} is {word}"
        return Question("compare", f"What is {_words(name)} of {which}?", record[name])

    def _draw(self, kind: Callable[[], Question | None], taken: list[Question]) -> Question | None:
        for _ in range(_TRIES):
            question = kind()
            # If the question held its answer, a reply that only repeated it would pass.
            if question and question not in taken:
                said = Mentions([question.answer], []).of(question.text)
                if identity(question.answer) not in {mention.value for mention in said}:
                    return question
        return None

    def questions(self, wanted: int) -> list[Question]:
        """The kinds take turns. One that the data doesn't allow drops out."""
        kinds = [self.lookup, self.find, self.count, self.compare, self.nested]
        taken: list[Question] = []
        while kinds and len(taken) < wanted:
            kind = kinds.pop(0)
            if question := self._draw(kind, taken):
                taken.append(question)
                kinds.append(kind)
        return taken


def _fitted(sizes: Sequence[int], items: Sequence[Json], name: str) -> list[int]:
    """The sizes that the data allows. Where they fall together, half of that size joins them."""
    room = max(2, MAX_SAMPLE_CHARS * len(items) // len(compact(list(items))))
    if room < min(max(sizes), len(items)):
        note(f"{name} has long records, so a sample holds at most {room}")
    fitted = {min(size, room, len(items)) for size in sizes}
    if len(fitted) == 1 < len({*sizes}) and max(fitted) > 2:
        fitted.add((max(fitted) + 1) // 2)
    return sorted(fitted)


def _draws(
    value: Json, sizes: Sequence[int], seed: int, name: str
) -> Iterator[tuple[Json, int, _Asker]]:
    """Endless. Each draw has its own generator, so asking more keeps the questions so far."""
    keys, items = values.longest_list(value)
    by_key = not items
    if by_key and isinstance(value, dict):
        items = [[key, inner] for key, inner in value.items()]
    if not items:
        return
    fitted, number = _fitted(sizes, items, name), 0
    while True:
        rng = random.Random(f"{seed} {number}")
        chosen = rng.sample(items, fitted[number % len(fitted)])
        part = dict(chosen) if by_key else values.replaced(value, keys, chosen)
        records = [dict(values.leaves(each)) for each in ([part] if by_key else chosen)]
        yield part, len(chosen), _Asker(records, keys, rng)
        number += 1


def generate(
    value: Json, count: int, sizes: Sequence[int], seed: int, name: str
) -> list[RecordSample]:
    """`count` questions in all, on distinct samples, or as many as the data allows."""
    samples: dict[str, RecordSample] = {}
    left, misses = count, 0
    for part, size, asker in _draws(value, sizes, seed, name):
        text = compact(part)
        questions = [] if text in samples else asker.questions(min(left, PER_SAMPLE))
        misses = 0 if questions else misses + 1
        if questions:
            samples[text] = RecordSample(part, size, questions)
            left -= len(questions)
        if not left or misses > _TRIES:
            break
    if not samples:
        raise UserError(
            f"{name} gives no question with one short answer: that takes objects with short values "
            "that tell them apart. Select a part that has some, or ask questions of your own."
        )
    if left:
        note(f"{name} allows only {count - left:,} of the {count:,} questions")
    return list(samples.values())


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
