"""Grade a reply by fixed rules, with no model as judge. docs/formats.md lists the rules.

Grading takes time in proportion to the reply's length. So a pattern that starts with `.*` is
anchored, and the words before a mention are looked for only just before it.
"""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from token_almanac.core.parsers.json_text import Json
from token_almanac.studies.comprehension.mentions import (
    Canonical,
    Mention,
    MentionFinder,
    canonical,
    find_number_words,
    normalize,
)
from token_almanac.studies.comprehension.questions import Question
from token_almanac.studies.comprehension.records import Field, leaves, records_of
from token_almanac.studies.comprehension.replies import Reply

Verdict = Literal["correct", "wrong", "cut_off", "refused", "failed"]

# The reasons for a wrong answer. They are published, so they quote nothing.
_LACKS_ANSWER = "it lacks the answer"
_ECHOES_RECORD = "it echoes the record"
_SEVERAL_CANDIDATES = "it lists several candidates"
_OTHER_CANDIDATE_FIRST = "it gives another candidate first"

# The markers that models put around their reasoning, in lower case.
_REASONING_MARKERS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
# These could be fields in a reply that echoes XML, so they count only at the reply's start.
_AMBIGUOUS_MARKERS = ("<thought>", "<reasoning>")

_UP_TO_CONCLUSION = re.compile(r"(?is)\A.*\banswer\W{0,3}(?:is\b|:)")
_REFUSAL = re.compile(
    r"\bi(?: can't| cannot| can not| won't| will not|(?:'m| am) (?:unable|not able) to)"
    r" (?:help|assist|comply|fulfil|(?:answer|do) th(?:at|is)(?: request| question)?\W*$)"
)
_OR_AFTER = re.compile(r"\W{0,3}\b(?:or|maybe|possibly|perhaps)\b")
# These four are for `_is_preceded_by`, and none matches more than _LOOK_BACK characters.
_NEGATION = re.compile(r"(?:\bnot|n't|\brather than|\binstead of)(?: in| the)? \W?$")
_OUT_OF = re.compile(r"\b(?:out of|among|of the|\d of)(?: the| all)? $")
_OR_BEFORE = re.compile(r"\bor(?: maybe| possibly| perhaps)? \W?$")
_DETERMINER = re.compile(r"\b(?:the|that|this|which|of) $")  # "the one" is not the number 1
_LOOK_BACK = 24

_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_BOOLEAN_WORD = re.compile(r"\b(?:true|false|yes)\b|\bno\b(?! \w)")  # not "no record has it"


class Grader:
    """Grades replies about one sample, whose other values are the wrong answers to look for."""

    def __init__(self, sample: Json) -> None:
        fields = dict(leaves(sample))
        self._values = list(fields.values())
        self._field_names = {key for field in fields for key in _keys_of(field)}
        self._values_by_field: dict[Field, set[Canonical]] = {}
        self._values_by_record: list[set[Canonical]] = []
        for record in records_of(sample):
            values = {field: canonical(value) for field, value in record.items()}
            self._values_by_record.append(set(values.values()))
            for field, value in values.items():
                self._values_by_field.setdefault(_keys_of(field), set()).add(value)

    def grade(self, question: Question, reply: Reply) -> tuple[Verdict, str]:
        """Return the verdict, and the reason for it unless the reply is correct."""
        if reply.ending == "failed":
            return "failed", reply.failure
        if reply.ending == "cut_off":
            return "cut_off", "it reached the limit on output"
        if reply.ending == "refused":
            return "refused", "the server marks it so"
        text = _without_reasoning(reply.text)
        if not text:
            return "failed", "the reply is empty"
        reason = self._why_wrong(question, text)
        if reason and _REFUSAL.search(normalize(text)):
            return "refused", "it declines"
        return ("wrong", reason) if reason else ("correct", "")

    def _why_wrong(self, question: Question, reply: str) -> str:
        """Return why a reply is wrong, or an empty string if it is correct."""
        answer = canonical(question.answer)
        if canonical(normalize(reply).rstrip(".").strip("\"' ")) == answer:
            return ""
        conclusion = _UP_TO_CONCLUSION.sub("", reply)
        if re.search(r"\w", conclusion):
            reply = conclusion
        text = normalize(reply)

        # The candidates are all values of the fields in which the answer occurs.
        fields_with_answer = (each for each in self._values_by_field.values() if answer in each)
        candidates: set[Canonical] = set().union(*fields_with_answer)
        if answer in _BOOLEANS and candidates <= _BOOLEANS.keys():
            return _why_boolean_wrong(_BOOLEANS[str(answer)], text, normalize(question.text))

        finder = MentionFinder([*self._values, question.answer], self._field_names)
        in_question = {mention.value for mention in finder.find(question.text)}
        mentions = finder.find(reply)
        if isinstance(answer, Decimal):
            mentions = _for_numeric_answer(mentions, text, in_question)
        asserted = [
            mention
            for mention in mentions
            if mention.value is not None and not _is_preceded_by(_NEGATION, text, mention.start)
        ]
        of_answer = [mention for mention in asserted if mention.value == answer]
        if not of_answer:
            return _LACKS_ANSWER

        asserted_values = {mention.value for mention in asserted}
        other_words = _without_mentions(text, mentions)
        record = set() if question.kind == "count" else self._rest_of_record(answer, asserted)
        if _echoes_record(record, asserted_values, in_question, other_words):
            return _ECHOES_RECORD

        if isinstance(answer, Decimal):  # any number is a candidate, unless it describes the record
            numbers = {value for value in asserted_values if isinstance(value, Decimal)}
            candidates = {each for each in numbers if each in candidates or each not in record}
        others = [each for each in asserted if each.value in candidates and each.value != answer]
        # "Oslo or Lima?" may be answered with "Oslo is larger than Lima", so the order decides.
        if answer in in_question and others and others[0].start < of_answer[0].start:
            return _OTHER_CANDIDATE_FIRST
        hedges = any(
            _OR_AFTER.match(text, mention.end) or _is_preceded_by(_OR_BEFORE, text, mention.start)
            for mention in of_answer
        )
        is_bare_list = others and not re.search(r"\b(?!and\b)\w", other_words)
        adds_candidate = any(mention.value not in in_question for mention in others)
        return _SEVERAL_CANDIDATES if hedges or is_bare_list or adds_candidate else ""

    def _rest_of_record(self, answer: Canonical, asserted: list[Mention]) -> set[Canonical]:
        """Of the records that have the answer, return the other values of the most quoted one."""
        asserted_values = {mention.value for mention in asserted}
        records = (values - {answer} for values in self._values_by_record if answer in values)
        return max(records, key=lambda values: len(values & asserted_values), default=set())


def _keys_of(field: Field) -> tuple[str, ...]:
    """Drop a field's list positions, so that all items of a list count as one field."""
    return tuple(step for step in field if isinstance(step, str))


def _without_reasoning(reply: str) -> str:
    """Return what follows the model's reasoning, which is nothing if the reasoning never ends.

    A closing marker alone is enough, because a chat template may have supplied the opening one.
    """
    reply = reply.strip()
    for opening, closing in _REASONING_MARKERS.items():
        is_opened = reply[: len(opening)].lower() == opening
        if is_opened or opening not in _AMBIGUOUS_MARKERS:
            *reasoning, rest = re.split(re.escape(closing), reply, flags=re.IGNORECASE)
            reply = "" if is_opened and not reasoning else rest.strip()
    return reply


def _is_preceded_by(pattern: re.Pattern[str], text: str, position: int) -> bool:
    return bool(pattern.search(text, max(position - _LOOK_BACK, 0), position))


def _without_mentions(text: str, mentions: list[Mention]) -> str:
    """Replace each mention with a space."""
    starts = [0, *(mention.end for mention in mentions)]
    ends = [*(mention.start for mention in mentions), len(text)]
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _why_boolean_wrong(answer: bool, text: str, question: str) -> str:
    asserted = set()
    for match in _BOOLEAN_WORD.finditer(text):
        is_negated = _is_preceded_by(_NEGATION, text, match.start())
        asserted.add(_BOOLEANS[match[0]] != is_negated)
    if answer not in asserted:
        return _LACKS_ANSWER
    looks_like_data = re.search(r"[,|\t].*[,|\t]|[{}]", text)
    if looks_like_data and not re.match(r"\W*(yes|no|true|false)\b", text):
        return _ECHOES_RECORD
    # The reply may repeat a question that quotes the opposite value of another field.
    opposite = "false" if answer else "true"
    asserts_both = len(asserted) > 1 and f'"{opposite}"' not in question
    hedges = re.search(r"(true|false|yes)\W* or ", text)
    return _SEVERAL_CANDIDATES if asserts_both or hedges else ""


def _for_numeric_answer(
    mentions: list[Mention], text: str, in_question: set[Canonical | None]
) -> list[Mention]:
    """Discount the total in "3 of the 20". If no digits answer, add numbers such as "three"."""
    mentions = [
        replace(mention, value=None)
        if isinstance(mention.value, Decimal) and _is_preceded_by(_OUT_OF, text, mention.start)
        else mention
        for mention in mentions
    ]
    if any(isinstance(each.value, Decimal) and each.value not in in_question for each in mentions):
        return mentions
    taken = {position for mention in mentions for position in range(mention.start, mention.end)}
    words = [
        word
        for word in find_number_words(text)
        if word.start not in taken and not _is_preceded_by(_DETERMINER, text, word.start)
    ]
    return sorted([*mentions, *words], key=lambda mention: mention.start)


def _echoes_record(
    record: set[Canonical],
    asserted: set[Canonical | None],
    in_question: set[Canonical | None],
    other_words: str,
) -> bool:
    """Return whether a reply repeats two values that weren't asked for, or is the bare record."""
    repeated = record & asserted
    unasked = repeated - in_question
    is_whole_record = bool(record) and repeated == record
    has_markup = bool(re.search(r"[{\[<=|]", other_words))
    is_bare = has_markup or not re.search(r"\w", other_words)
    return len(unasked) > 1 or (is_bare and (bool(unasked) or is_whole_record))
