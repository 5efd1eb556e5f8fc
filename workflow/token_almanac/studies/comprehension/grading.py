"""A reply's verdict, by rule. docs/reading.md lists the rules with examples."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from token_almanac.core.parsers.json_text import Json
from token_almanac.studies.comprehension import values as fields
from token_almanac.studies.comprehension.client import Reply
from token_almanac.studies.comprehension.questions import Question
from token_almanac.studies.comprehension.values import (
    Identity,
    Mention,
    Mentions,
    folded,
    identity,
    numerals,
)

Verdict = Literal["correct", "wrong", "cut_off", "refused", "failed"]
_THINKING = re.compile(r"(?s)\A.*</think(?:ing)?>")
_CONCLUSION = re.compile(r"(?is).*\banswer\W{0,3}(?:is\b|:)")
_REFUSAL = re.compile(
    r"\bi(?: can't| cannot| can not| won't| will not|(?:'m| am) (?:unable|not able) to)"
    r" (?:help|assist|comply|fulfil|(?:answer|do) th(?:at|is)(?: request| question)?\W*$)"
)
_DENIED = re.compile(r"(?:\bnot|n't|\brather than|\binstead of)(?: in| the)? \W?$")
_OUT_OF = re.compile(r"\b(?:out of|among|of the|\d of)(?: the| all)? $")
_OR_AFTER = re.compile(r"[\W]{0,3}\b(?:or|maybe|possibly|perhaps)\b")
_OR_BEFORE = re.compile(r"\bor(?: maybe| possibly| perhaps)? \W?$")
_TRUTH = {"true": "true", "yes": "true", "false": "false", "no": "false"}


def _kind_of(field: fields.Field) -> fields.Field:
    """The items of one list are values of one field."""
    return tuple(step for step in field if isinstance(step, str))


class Grader:
    """Knows one sample's values, and so which other answers a reply could be offering."""

    def __init__(self, value: Json) -> None:
        self._values = [each for _, each in fields.leaves(value)]
        self._names = {s for field, _ in fields.leaves(value) for s in field if isinstance(s, str)}
        self._records = [
            [(_kind_of(field), identity(each)) for field, each in record.items()]
            for record in fields.records_of(value)
        ]

    def grade(self, question: Question, reply: Reply) -> tuple[Verdict, str]:
        """The verdict, and in a few words that quote nothing, why."""
        if reply.error:
            return "failed", reply.error
        if reply.finish == "length":
            return "cut_off", "it reached the limit on output"
        if reply.finish in ("refusal", "content_filter"):
            return "refused", "the server marks it so"
        text = _THINKING.sub("", reply.text).strip()
        if not text:
            return "failed", "the reply is empty"
        fault = self._fault(question, text)
        if fault and _REFUSAL.search(folded(text)):
            return "refused", "it declines"
        return ("wrong", fault) if fault else ("correct", "")

    def _fault(self, question: Question, reply: str) -> str:
        answer = identity(question.answer)
        if identity(folded(reply).rstrip(".").strip("\"' ")) == answer:
            return ""
        conclusion = _CONCLUSION.sub("", reply)
        reply = conclusion if re.search(r"\w", conclusion) else reply
        text = folded(reply)
        homes = {field for record in self._records for field, each in record if each == answer}
        rivals = {each for record in self._records for field, each in record if field in homes}
        if answer in _TRUTH and rivals <= _TRUTH.keys():
            return _fault_of_truth(_TRUTH[str(answer)], text, folded(question.text))
        finder = Mentions([*self._values, question.answer], self._names)
        given = {mention.value for mention in finder.of(question.text)}
        mentions = finder.of(reply)
        if isinstance(answer, Decimal):
            mentions = _with_numerals(mentions, text, given)
        said = [m for m in mentions if m.value is not None and not _DENIED.search(text[: m.start])]
        right = [mention for mention in said if mention.value == answer]
        if not right:
            return "it lacks the answer"
        row = self._row(answer, said) if question.kind != "count" else set()
        if _echoes(row, said, given, mentions, text):
            return "it echoes the record"
        if isinstance(answer, Decimal):  # any number is a candidate, unless it describes the record
            numbers = {mention.value for mention in said if isinstance(mention.value, Decimal)}
            rivals = {number for number in numbers if number in rivals or number not in row}
        others = [m for m in said if m.value in rivals and m.value != answer]
        # A question such as "Oslo or Lima?" may be answered with "Oslo is larger than Lima".
        if answer in given and others and others[0].start < right[0].start:
            return "it gives another candidate first"
        offers = any(
            _OR_AFTER.match(text, m.end) or _OR_BEFORE.search(text[: m.start]) for m in right
        )
        is_list = others and not re.search(r"\b(?!and\b)\w", _without(mentions, text))
        if offers or is_list or any(mention.value not in given for mention in others):
            return "it lists several candidates"
        return ""

    def _row(self, answer: Identity, said: list[Mention]) -> set[Identity]:
        """The other values of that record with the answer which the reply has most of."""
        values = {mention.value for mention in said}
        rows = [{each for _, each in record} for record in self._records]
        having = (row - {answer} for row in rows if answer in row)
        return max(having, key=lambda row: len(row & values), default=set())


def _fault_of_truth(answer: str, text: str, question: str) -> str:
    said = set()
    # "No" answers only where it stands alone, unlike that of "no record has it".
    for match in re.finditer(r"\b(?:true|false|yes)\b|\bno\b(?! \w)", text):
        is_true = _TRUTH[match[0]] == "true"
        said.add("true" if is_true != bool(_DENIED.search(text[: match.start()])) else "false")
    if answer not in said:
        return "it lacks the answer"
    if re.search(r"[,|\t].*[,|\t]|[{}]", text) and not re.match(r"\W*(yes|no|true|false)\b", text):
        return "it echoes the record"
    # It may repeat a question about the record where another field is "false".
    others = [word for word in said - {answer} if f'"{word}"' not in question]
    return (
        "it lists several candidates"
        if others or re.search(r"(true|false|yes)\W* or ", text)
        else ""
    )


def _with_numerals(
    mentions: list[Mention], text: str, given: set[Identity | None]
) -> list[Mention]:
    """The total in "3 of the 20" is no candidate. Words count where no digits answer."""
    mentions = [
        replace(m, value=None)
        if _OUT_OF.search(text[: m.start]) and isinstance(m.value, Decimal)
        else m
        for m in mentions
    ]
    if any(isinstance(m.value, Decimal) and m.value not in given for m in mentions):
        return mentions
    spelt = [
        numeral
        for numeral in numerals(text)
        if not any(m.start <= numeral.start < m.end for m in mentions)
        if not re.search(r"\b(the|that|this|which|of) $", text[: numeral.start])
    ]
    return sorted([*mentions, *spelt], key=lambda mention: mention.start)


def _without(mentions: list[Mention], text: str) -> str:
    for mention in reversed(mentions):
        text = text[: mention.start] + " " + text[mention.end :]
    return text


def _echoes(
    row: set[Identity],
    said: list[Mention],
    given: set[Identity | None],
    mentions: list[Mention],
    text: str,
) -> bool:
    """Two values that nobody asked for, or the bare row with no sentence around it."""
    repeated = row & {mention.value for mention in said}
    unasked = repeated - given
    rest = _without(mentions, text)
    is_bare = not re.search(r"\w", rest) or bool(re.search(r"[{\[<=|]", rest))
    return len(unasked) > 1 or (is_bare and bool(unasked or (row and repeated == row)))
