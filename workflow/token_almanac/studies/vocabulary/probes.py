"""Probe a tokenizer with generated text: numbers, indented code, and its own tokens."""

import hashlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from token_almanac.studies.vocabulary.contents import Tokens, text_of
from token_almanac.tokenization.base import Vocabulary

_EXAMPLE_NUMBER = "1234567"
_MAX_DIGITS = 12
_NUMBERS_PER_LENGTH = 50
_LARGEST_GROUP = 5
# Characters to put before a token that continues a word, or after one that doesn't end it. They
# come from many scripts, because any one of them may itself merge with the token.
_NEIGHBOURS = "§\nqж7ʃאქ中"
_WORDS_PER_CALL = 50


def _test_numbers() -> Iterator[str]:
    for length, index in itertools.product(range(1, _MAX_DIGITS + 1), range(_NUMBERS_PER_LENGTH)):
        drawn = int.from_bytes(hashlib.sha256(f"{length}/{index}".encode()).digest())
        yield str(10 ** (length - 1) + drawn % (9 * 10 ** (length - 1)))


def _digit_groups(vocabulary: Vocabulary, number: str) -> list[int]:
    """Return how many digits each of a number's tokens holds, skipping any word-start marker."""
    spelled = map(vocabulary.token_bytes, vocabulary.encode(number))
    return [size for token in spelled if (size := len(re.findall(rb"\d", token)))]


def digit_example(vocabulary: Vocabulary) -> str:
    """Show how 1234567 is tokenized, as in "123 456 7". Return "" if digits are lost."""
    groups = _digit_groups(vocabulary, _EXAMPLE_NUMBER)
    ends = itertools.pairwise([0, *itertools.accumulate(groups)])
    return (
        " ".join(_EXAMPLE_NUMBER[a:b] for a, b in ends)
        if sum(groups) == len(_EXAMPLE_NUMBER)
        else ""
    )


@dataclass(frozen=True)
class NumberRule:
    direction: str
    group: int | None  # the number of digits in a group
    tokens_per_digit: float | None


def _splits_every(size: int, groups: list[int]) -> bool:
    """Return whether there is a token boundary after every `size` digits."""
    return set(range(size, sum(groups), size)) <= set(itertools.accumulate(groups))


def number_rule(vocabulary: Vocabulary) -> NumberRule:
    """Find how the tokenizer groups digits, such as in threes from the left.

    The group is the smallest N such that every test number has a boundary after each N digits,
    counted from one end. There may be more boundaries, where the vocabulary lacks a whole group.
    """
    numbers = list(_test_numbers())
    groupings = [_digit_groups(vocabulary, number) for number in numbers]
    if list(map(sum, groupings)) != list(map(len, numbers)):
        return NumberRule("lost", None, None)
    rate = sum(map(len, groupings)) / sum(map(len, numbers))
    for size in range(1, _LARGEST_GROUP + 1):
        for direction, step in (("left to right", 1), ("right to left", -1)):
            if all(_splits_every(size, groups[::step]) for groups in groupings):
                return NumberRule("single digits" if size == 1 else direction, size, rate)
    return NumberRule("irregular", None, rate)


def indent_cost(vocabulary: Vocabulary, indent: str) -> tuple[int, bool]:
    """Return the tokens that indenting a line of code adds, and whether the indent is preserved."""
    unindented, indented = (
        vocabulary.encode(f"if x:\n{prefix}return x") for prefix in ("", indent)
    )
    kept = f"\n{indent}return".encode() in b"".join(map(vocabulary.token_bytes, indented))
    return len(indented) - len(unindented), kept


def unreachable_tokens(vocabulary: Vocabulary, tokens: Tokens) -> list[int]:
    """Return the ids of the tokens that encoding their own text never produces.

    Tokens that hold part of a character are skipped. If the tokenizer marks the start or end of a
    word, a token without the marker can't occur alone, so it is also tried beside other characters.
    """
    spelled = b"".join(map(vocabulary.token_bytes, vocabulary.encode("a")))
    marks_start, marks_end = spelled.startswith(b" "), spelled.endswith(b" ")
    texts = {token: text for token, data in tokens.items() if (text := text_of(data))}
    encode = vocabulary.encode
    if marks_start:  # encoding many words at once is far quicker, and finds nearly all tokens
        words = [text if text[0] == " " else f" {_NEIGHBOURS[0]}{text}" for text in texts.values()]
        batches = (
            "".join(words[at : at + _WORDS_PER_CALL])
            for at in range(0, len(words), _WORDS_PER_CALL)
        )
        found = set(itertools.chain.from_iterable(map(encode, batches)))
    else:
        found = {token for token, text in texts.items() if encode(text) == [token]}

    def contexts(text: str) -> Iterator[str]:
        yield text.removeprefix(" ") if marks_start else text
        if marks_start or marks_end:
            yield from (neighbour + text for neighbour in _NEIGHBOURS)
            yield from (text + neighbour for neighbour in _NEIGHBOURS)

    def is_reachable(token: int) -> bool:
        # Byte fallback has a token for each byte, which is unused if that character has its own.
        is_byte = len(tokens[token]) == 1
        return any(
            token in ids or (is_byte and tokens[token] in map(vocabulary.token_bytes, ids))
            for ids in map(encode, contexts(texts[token]))
        )

    return [token for token in texts if token not in found and not is_reachable(token)]
