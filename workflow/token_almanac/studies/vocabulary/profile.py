"""Profile one vocabulary: everything that the study can measure without any other input.

Each tokenizer's profile is a job of its own, so adding a tokenizer doesn't redo the others.
"""

import heapq
import json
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
from token_almanac.studies.vocabulary import contents, probes
from token_almanac.studies.vocabulary.contents import Fingerprint, Tokens
from token_almanac.tokenization.base import Vocabulary
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.pretokenize import (
    JsonSplitter,
    PatternSplitter,
    Splitter,
    splitter_of,
)

INDENTS = {"space": (" ", (2, 4, 8, 12, 16, 32)), "tab": ("\t", (1, 2, 4, 8))}
QUOTED = 10  # tokens in each list of notable ones
QUOTED_CHARS = 200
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


def _notable_tokens(
    name: str, tokens: Tokens, scripts: Sequence[str], unreachable: Sequence[int]
) -> Iterator[QuotedToken]:
    """Yield the longest tokens, the longest with letters, and some unreachable ones."""

    def longest(ids: Iterable[int]) -> list[int]:
        return heapq.nlargest(QUOTED, ids, key=lambda token: len(tokens[token]))

    words = (
        token
        for token, script in zip(tokens, scripts, strict=True)
        if script not in contents.NO_SCRIPT
    )
    count = min(QUOTED, len(unreachable))
    lists = {
        "longest": longest(tokens),
        "longest_word": longest(words),
        # Spaced evenly, because tokens with adjacent ids are mostly of one kind.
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
            added, kept = probes.indent_cost(vocabulary, character * width)
            yield Indent(
                tokenizer=vocabulary.name,
                indent=indent,
                width=width,
                tokens=added,
                preserves_text=kept,
            )


def profile_of(vocabulary: Vocabulary, may_quote: bool) -> Profile:
    """Measure a vocabulary. Without `may_quote`, the profile holds no token's text."""
    name, tokens = vocabulary.name, dict(vocabulary.ordinary_tokens())
    rule = probes.number_rule(vocabulary)
    unreachable = probes.unreachable_tokens(vocabulary, tokens)
    scripts = list(map(contents.script_of_token, tokens.values()))
    return Profile(
        VocabularyRow(
            tokenizer=name,
            size=len(tokens),
            digit_rule=rule.direction,
            digit_group=rule.group,
            digit_example=probes.digit_example(vocabulary),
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
        list(_notable_tokens(name, tokens, scripts, unreachable)) if may_quote else [],
        vocabulary.unknown_id,
        contents.fingerprint(tokens),
        splitter_of(vocabulary),
    )


def write(job: Job, tokenizer: Input[TokenizerEntry]) -> None:
    """Profile one tokenizer, and save the result in the job's output folder."""
    vocabulary = load_entry(tokenizer.name, tokenizer.pinned())
    assert isinstance(vocabulary, Vocabulary)
    profile = profile_of(vocabulary, tokenizer.entry.samples)
    profile.save(job.folder())
    job.log(f"{profile.about.size:,} tokens, {profile.about.unreachable:,} unreachable")
