"""Draw seeded samples of the data, and generate questions whose answers can be computed.

The wording and the order of the random draws are part of each request's hash. If they change,
published runs can no longer be reproduced from their recorded replies.
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import as_text, compact
from token_almanac.studies.comprehension.mentions import MentionFinder, canonical
from token_almanac.studies.comprehension.records import (
    Field,
    Record,
    Scalar,
    is_number,
    leaves,
    longest_list,
    replace_at,
)

QUESTIONS_PER_SAMPLE = 5
MAX_SAMPLE_CHARS = 40_000  # as compact JSON: about 12,000 tokens
MAX_VALUE_CHARS = 60
_TRIES = 20  # random draws that may fail in a row before we give up
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Question:
    kind: str  # "lookup", "find", "count", "compare", "nested", or "own" for the user's
    text: str
    answer: Scalar


@dataclass(frozen=True)
class RecordSample:
    value: Json  # the data, with its list of records cut down
    size: int  # the number of records
    questions: list[Question]


def _is_quotable(value: Scalar) -> bool:
    """Return whether a value is short, and has no character that any format escapes."""
    text = as_text(value)
    is_plain = text.isprintable() and text == text.strip() and set(text).isdisjoint('"\\|<>&')
    return is_plain and len(text) <= MAX_VALUE_CHARS and any(char.isalnum() for char in text)


def _is_describable(field: Field) -> bool:
    """Return whether `_describe` can put a field into words."""
    if not field or isinstance(field[0], int):  # the record is not an object
        return False
    return all(step < len(_ORDINALS) if isinstance(step, int) else step.strip() for step in field)


def _describe(field: Field) -> str:
    """Put a field into words: ("box", 0) is `the first item of the “box”`.

    A dotted path would favour CSV, whose headers look like that, and brackets would favour JSON.
    """
    steps = [f"{_ORDINALS[step]} item" if isinstance(step, int) else f"“{step}”" for step in field]
    return "the " + " of the ".join(reversed(steps))


class _QuestionGenerator:
    """Generates questions about one sample.

    Each kind of question has a method, which draws a record or field at random. It returns None if
    that draw gives no question with exactly one answer.
    """

    def __init__(self, records: list[Record], list_field: Field, rng: random.Random) -> None:
        self._records, self._rng = records, rng
        self._within = f" in {_describe(list_field)}" if list_field else ""
        self._value_counts: dict[Field, Counter[object]] = defaultdict(Counter)
        for record in records:
            for field, value in record.items():
                self._value_counts[field][canonical(value)] += 1

    @cached_property
    def _fields_by_merit(self) -> list[Field]:
        """Rank the fields as identifiers: most distinct values, then least nested, then short."""
        with_long_values = {
            field
            for record in self._records
            for field, value in record.items()
            if len(as_text(value)) > 24
        }

        def rank(field: Field) -> tuple[int, int, bool]:
            return -len(self._value_counts[field]), len(field), field in with_long_values

        return sorted(self._value_counts, key=rank)

    def _usable_fields(self, record: Record) -> list[Field]:
        return [field for field in record if _is_describable(field) and _is_quotable(record[field])]

    def _identifying_fields(self, record: Record) -> list[Field]:
        """Return the fields in which no other record has this one's value, best first."""
        unique = {
            field
            for field in self._usable_fields(record)
            if self._value_counts[field][canonical(record[field])] == 1
        }
        return [field for field in self._fields_by_merit if field in unique]

    def _ask_about(self, kind: str, record: Record, wanted: Field, given: Field) -> Question:
        """Ask for the `wanted` field of a record, which is identified by its `given` field."""
        which = f"the record{self._within} where {_describe(given)} is “{as_text(record[given])}”"
        return Question(kind, f"What is {_describe(wanted)} of {which}?", record[wanted])

    def _ask_for_field(self, kind: str) -> Question | None:
        record = self._rng.choice(self._records)
        is_nested = kind == "nested"
        wanted = [field for field in self._usable_fields(record) if (len(field) > 1) == is_nested]
        if len(self._records) == 1 and wanted:
            field = self._rng.choice(wanted)
            return Question(kind, f"What is {_describe(field)}?", record[field])
        identifiers = self._identifying_fields(record)
        if not identifiers:
            return None
        given = identifiers[0]
        # A value that every record shares could be answered without finding the record.
        wanted = [
            field for field in wanted if field != given and len(self._value_counts[field]) > 1
        ]
        return self._ask_about(kind, record, self._rng.choice(wanted), given) if wanted else None

    def lookup(self) -> Question | None:
        """Ask for a top-level field of a record, given the record's identifier."""
        return self._ask_for_field("lookup")

    def nested(self) -> Question | None:
        """Ask for a nested field of a record, given the record's identifier."""
        return self._ask_for_field("nested")

    def find(self) -> Question | None:
        """Ask for a record's identifier, given another of its values."""
        record = self._rng.choice(self._records)
        unique = self._identifying_fields(record)
        if len(unique) < 2 or len(self._records) < 2:
            return None
        return self._ask_about("find", record, unique[0], self._rng.choice(unique[1:]))

    def count(self) -> Question | None:
        """Ask how many records have a value."""
        record = self._rng.choice(self._records)
        # Where few values repeat, the count is nearly always 1.
        tallies = ((field, self._value_counts[field]) for field in self._usable_fields(record))
        varied = [field for field, tally in tallies if 1 < len(tally) <= 0.7 * tally.total()]
        if not varied:
            return None
        field = self._rng.choice(varied)
        value = record[field]
        # "Oslo" and "OSLO", or 1 and "1", may or may not count as the same, so don't ask.
        matches = [
            other[field]
            for other in self._records
            if canonical(other.get(field, "")) == canonical(value)
        ]
        if len({compact(each) for each in matches}) > 1:
            return None
        text = f"In how many records{self._within} is {_describe(field)} “{as_text(value)}”?"
        return Question("count", text, len(matches))

    def compare(self) -> Question | None:
        """Ask which record has the highest or lowest value of a numeric field."""
        drawn = self._rng.choice(self._records)
        numeric = [field for field in self._usable_fields(drawn) if is_number(drawn[field])]
        if not numeric:
            return None
        field = self._rng.choice(numeric)
        with_field = [record for record in self._records if field in record]
        if len(with_field) < 2 or not all(is_number(record[field]) for record in with_field):
            return None
        word, pick = self._rng.choice([("highest", max), ("lowest", min)])
        record = pick(with_field, key=lambda each: Decimal(each[field]))
        identifiers = self._identifying_fields(record)
        if field not in identifiers or len(identifiers) < 2:
            return None
        name = next(each for each in identifiers if each != field)
        which = f"the record{self._within} where {_describe(field)} is {word}"
        return Question("compare", f"What is {_describe(name)} of {which}?", record[name])

    def _draw(self, kind: Callable[[], Question | None], taken: list[Question]) -> Question | None:
        """Draw a question of one kind that has not been asked yet, or give up."""
        for _ in range(_TRIES):
            question = kind()
            # If the question contained its answer, a reply that only repeated it would pass.
            if question and question not in taken:
                mentions = MentionFinder([question.answer], []).find(question.text)
                if canonical(question.answer) not in {mention.value for mention in mentions}:
                    return question
        return None

    def questions(self, wanted: int) -> list[Question]:
        """Return up to `wanted` questions, taking the kinds in turn while the data allows them."""
        kinds = [self.lookup, self.find, self.count, self.compare, self.nested]
        taken: list[Question] = []
        while kinds and len(taken) < wanted:
            kind = kinds.pop(0)
            if question := self._draw(kind, taken):
                taken.append(question)
                kinds.append(kind)
        return taken


def _fit_sizes(sizes: Sequence[int], items: Sequence[Json], name: str) -> list[int]:
    """Cap the sample sizes to what the data allows. If that leaves one size, add half of it."""
    max_size = max(2, MAX_SAMPLE_CHARS * len(items) // len(compact(list(items))))
    if max_size < min(max(sizes), len(items)):
        note(f"{name} has long records, so a sample holds at most {max_size}")
    fitted = {min(size, max_size, len(items)) for size in sizes}
    if len(fitted) == 1 and len(set(sizes)) > 1 and max(fitted) > 2:
        fitted.add((max(fitted) + 1) // 2)
    return sorted(fitted)


def _draw_samples(
    value: Json, sizes: Sequence[int], seed: int, name: str
) -> Iterator[tuple[Json, int, _QuestionGenerator]]:
    """Yield samples without end, each with its size and its question generator.

    Each sample has its own seed, so asking for more questions keeps the earlier ones. An object
    with no list of records is sampled by its keys, and is then a single record.
    """
    keys, items = longest_list(value)
    samples_keys = not items
    if samples_keys and isinstance(value, dict):
        items = [[key, inner] for key, inner in value.items()]
    if not items:
        return
    fitted = _fit_sizes(sizes, items, name)
    for number in itertools.count():
        rng = random.Random(f"{seed} {number}")
        chosen = rng.sample(items, fitted[number % len(fitted)])
        part = dict(chosen) if samples_keys else replace_at(value, keys, chosen)
        records = [dict(leaves(each)) for each in ([part] if samples_keys else chosen)]
        yield part, len(chosen), _QuestionGenerator(records, keys, rng)


def generate(
    value: Json, count: int, sizes: Sequence[int], seed: int, name: str
) -> list[RecordSample]:
    """Return distinct samples with `count` questions in all, or as many as the data allows.

    `name` is what messages call the data.
    """
    samples: dict[str, RecordSample] = {}
    remaining, misses = count, 0
    for part, size, generator in _draw_samples(value, sizes, seed, name):
        text = compact(part)
        questions = (
            [] if text in samples else generator.questions(min(remaining, QUESTIONS_PER_SAMPLE))
        )
        misses = 0 if questions else misses + 1
        if questions:
            samples[text] = RecordSample(part, size, questions)
            remaining -= len(questions)
        if not remaining or misses > _TRIES:
            break
    if not samples:
        raise UserError(
            f"{name} gives no question with one short answer: that takes objects with short values "
            "that tell them apart. Select a part that has some, or ask questions of your own."
        )
    if remaining:
        note(f"{name} allows only {count - remaining:,} of the {count:,} questions")
    return list(samples.values())
