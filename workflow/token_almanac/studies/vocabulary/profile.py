"""All that the study learns from one vocabulary alone. It holds whatever else joins the run.

What a tokenizer does with text made to test it: numbers, indentation and its own tokens.
"""

import hashlib
import heapq
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.vocabulary import (
    Indent,
    QuotedToken,
    ScriptShare,
    VocabularyRow,
)
from token_almanac.studies.vocabulary import contents
from token_almanac.studies.vocabulary.contents import Fingerprint, Tokens, text_of
from token_almanac.tokenization.base import Vocabulary
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.pretokenize import (
    JsonSplitter,
    PatternSplitter,
    Splitter,
    splitter_of,
)

LEFT, RIGHT, SINGLE, IRREGULAR, LOST = (
    "left to right",
    "right to left",
    "single digits",
    "irregular",
    "lost",
)
_EXAMPLE = "1234567"
INDENTS = {"space": (" ", (2, 4, 8, 12, 16, 32)), "tab": ("\t", (1, 2, 4, 8))}
_LONGEST_NUMBER, _OF_EACH_LENGTH, _LARGEST_GROUP = 12, 50, 5
# To stand before a token that continues a word, or after one that doesn't end it. They are of
# many kinds, since a neighbour may itself merge with the token.
_NEIGHBOURS = "§\nqж7ʃאქ中"
_BATCH = 50


def _numbers() -> Iterator[str]:
    for length, index in itertools.product(range(1, _LONGEST_NUMBER + 1), range(_OF_EACH_LENGTH)):
        drawn = int.from_bytes(hashlib.sha256(f"{length}/{index}".encode()).digest())
        yield str(10 ** (length - 1) + drawn % (9 * 10 ** (length - 1)))


def digit_groups(vocabulary: Vocabulary, number: str) -> list[int]:
    """How many digits each of a number's tokens holds. A mark for a word's start holds none."""
    spelled = map(vocabulary.token_bytes, vocabulary.encode(number))
    return [size for token in spelled if (size := len(re.findall(rb"\d", token)))]


def example(vocabulary: Vocabulary) -> str:
    """A number with a space at each cut, or "" if digits are lost."""
    groups = digit_groups(vocabulary, _EXAMPLE)
    ends = itertools.pairwise([0, *itertools.accumulate(groups)])
    return " ".join(_EXAMPLE[a:b] for a, b in ends) if sum(groups) == len(_EXAMPLE) else ""


@dataclass(frozen=True)
class NumberRule:
    direction: str
    group: int | None
    tokens_per_digit: float | None


def _cut_every(size: int, groups: list[int]) -> bool:
    return set(range(size, sum(groups), size)) <= set(itertools.accumulate(groups))


def number_rule(vocabulary: Vocabulary) -> NumberRule:
    """The smallest group at whose every multiple, from one end, each number tried is cut.

    There may be other cuts too, where the vocabulary lacks a whole group.
    """
    numbers = list(_numbers())
    cuts = [digit_groups(vocabulary, number) for number in numbers]
    if list(map(sum, cuts)) != list(map(len, numbers)):
        return NumberRule(LOST, None, None)
    rate = sum(map(len, cuts)) / sum(map(len, numbers))
    for size in range(1, _LARGEST_GROUP + 1):
        for direction, step in ((LEFT, 1), (RIGHT, -1)):
            if all(_cut_every(size, groups[::step]) for groups in cuts):
                return NumberRule(SINGLE if size == 1 else direction, size, rate)
    return NumberRule(IRREGULAR, None, rate)


def indent_cost(vocabulary: Vocabulary, indent: str) -> tuple[int, bool]:
    """The tokens that indenting a line of code adds, and whether the indentation comes back."""
    flush, indented = (vocabulary.encode(f"if x:\n{lead}return x") for lead in ("", indent))
    kept = f"\n{indent}return".encode() in b"".join(map(vocabulary.token_bytes, indented))
    return len(indented) - len(flush), kept


def unreachable_tokens(vocabulary: Vocabulary, tokens: Tokens) -> list[int]:
    """The ids of the tokens of whole characters that their own text doesn't encode to.

    Where a tokenizer marks the start or end of a word, a token without the mark can't stand
    alone, so it is also tried beside another character.
    """
    spelled = b"".join(map(vocabulary.token_bytes, vocabulary.encode("a")))
    marks_start, marks_end = spelled.startswith(b" "), spelled.endswith(b" ")
    texts = {token: text for token, data in tokens.items() if (text := text_of(data))}
    encode = vocabulary.encode
    if marks_start:  # one call for many words is far quicker, and finds nearly all
        words = [text if text[0] == " " else f" {_NEIGHBOURS[0]}{text}" for text in texts.values()]
        batches = ("".join(words[at : at + _BATCH]) for at in range(0, len(words), _BATCH))
        found = set(itertools.chain.from_iterable(map(encode, batches)))
    else:
        found = {token for token, text in texts.items() if encode(text) == [token]}

    def trials(text: str) -> Iterator[str]:
        yield text.removeprefix(" ") if marks_start else text
        if marks_start or marks_end:
            yield from (neighbour + text for neighbour in _NEIGHBOURS)
            yield from (text + neighbour for neighbour in _NEIGHBOURS)

    def reached(token: int) -> bool:
        # Byte fallback has a token for each byte, which yields to the same character's own.
        is_byte = len(tokens[token]) == 1
        return any(
            token in ids or (is_byte and tokens[token] in map(vocabulary.token_bytes, ids))
            for ids in map(encode, trials(texts[token]))
        )

    return [token for token in texts if token not in found and not reached(token)]


QUOTED, QUOTED_CHARS = 10, 200

PROFILE = "results/vocabularies/{tokenizer}"


@dataclass(frozen=True)
class Profile:
    about: VocabularyRow
    scripts: list[ScriptShare]
    indents: list[Indent]
    quoted: list[QuotedToken]
    unknown_id: int | None
    fingerprint: Fingerprint
    splitter: Splitter | None = None

    def save(self, folder: Path) -> None:
        stored = asdict(self)
        for name, hashes in stored.pop("fingerprint").items():
            np.save(folder / f"{name}.npy", hashes)
        (folder / "profile.json").write_text(json.dumps(stored))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / "profile.json").read_bytes())
        splitter = stored["splitter"]
        return cls(
            VocabularyRow(**stored["about"]),
            [ScriptShare(**row) for row in stored["scripts"]],
            [Indent(**row) for row in stored["indents"]],
            [QuotedToken(**row) for row in stored["quoted"]],
            stored["unknown_id"],
            Fingerprint(**{path.stem: np.load(path) for path in folder.glob("*.npy")}),
            splitter and (JsonSplitter if "outline" in splitter else PatternSplitter)(**splitter),
        )


def _notable(
    name: str, tokens: Tokens, scripts: Sequence[str], unreachable: Sequence[int]
) -> Iterator[QuotedToken]:
    def longest(ids: Iterable[int]) -> list[int]:
        return heapq.nlargest(QUOTED, ids, key=lambda token: len(tokens[token]))

    words = (
        t for t, script in zip(tokens, scripts, strict=True) if script not in contents.NO_SCRIPT
    )
    count = min(QUOTED, len(unreachable))
    lists = {
        "longest": longest(tokens),
        "longest_word": longest(words),
        # Spread over the ids, since neighbours are mostly of one kind.
        "unreachable": [unreachable[at * len(unreachable) // count] for at in range(count)],
    }
    for kind, ids in lists.items():
        for position, token in enumerate(ids, 1):
            yield QuotedToken(
                tokenizer=name,
                kind=kind,
                position=position,
                token_id=token,
                bytes=len(tokens[token]),
                token=tokens[token].decode(errors="backslashreplace")[:QUOTED_CHARS],
            )


def _indents(vocabulary: Vocabulary) -> Iterator[Indent]:
    for indent, (character, widths) in INDENTS.items():
        for width in widths:
            added, kept = indent_cost(vocabulary, character * width)
            yield Indent(
                tokenizer=vocabulary.name,
                indent=indent,
                width=width,
                tokens=added,
                preserves_text=kept,
            )


def profile_of(vocabulary: Vocabulary, may_quote: bool) -> Profile:
    name, tokens = vocabulary.name, dict(vocabulary.ordinary_tokens())
    rule, unreachable = number_rule(vocabulary), unreachable_tokens(vocabulary, tokens)
    scripts = list(map(contents.script_of_token, tokens.values()))
    return Profile(
        VocabularyRow(
            tokenizer=name,
            size=len(tokens),
            digit_rule=rule.direction,
            digit_group=rule.group,
            digit_example=example(vocabulary),
            tokens_per_digit=rule.tokens_per_digit,
            unreachable=len(unreachable),
            longest_bytes=max(map(len, tokens.values()), default=0),
            quoted=may_quote,
        ),
        [
            ScriptShare(tokenizer=name, script=script, tokens=count, share=count / len(tokens))
            for script, count in Counter(scripts).items()
        ],
        list(_indents(vocabulary)),
        list(_notable(name, tokens, scripts, unreachable)) if may_quote else [],
        vocabulary.unknown_id,
        contents.fingerprint(tokens),
        splitter_of(vocabulary),
    )


def write(job: Job, tokenizer: Input[TokenizerEntry]) -> None:
    vocabulary = load_entry(tokenizer.name, tokenizer.pinned())
    assert isinstance(vocabulary, Vocabulary)
    profile = profile_of(vocabulary, tokenizer.entry.samples)
    profile.save(job.folder())
    job.log(f"{profile.about.size:,} tokens, {profile.about.unreachable:,} unreachable")
