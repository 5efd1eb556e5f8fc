"""The BPE trainer's settings: its alphabet, how it splits words, and how it breaks ties."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import regex

from token_almanac.core.errors import UserError, suggest
from token_almanac.tokenization.rank_file import PATTERNS

Units = Literal["bytes", "characters"]
Ties = Literal["lowest-ids", "first-seen", "sorts-first"]


@dataclass(frozen=True)
class Settings:
    """How to train. The defaults give byte-level BPE, with GPT-4o's way of splitting words."""

    units: Units = "bytes"  # what the alphabet is made of
    split: str = "o200k_base"  # none, words, a known pattern's name, or a regular expression
    ties: Ties = "lowest-ids"  # which of several equally frequent pairs is merged
    end_marker: str = ""  # a symbol to append to each word, such as </w>
    min_count: int = 1  # stop when the most frequent pair is rarer than this

    def __post_init__(self) -> None:
        for value, choices in ((self.units, get_args(Units)), (self.ties, get_args(Ties))):
            if value not in choices:
                raise UserError(f"'{value}' is not a setting. {suggest(value, choices)}")
        if self.end_marker and self.units == "bytes":
            raise UserError("an end marker needs characters as units. Add --units characters.")
        if self.min_count < 1:
            raise UserError(f"the minimum count is {self.min_count}. Give 1 or more.")
        _ = self.pattern  # refuse a bad pattern now, before any text is read

    @cached_property
    def pattern(self) -> str:
        """The regular expression that `split` stands for. Each match is a word."""
        if self.split == "none":
            return r"[\s\S]+"
        if self.split == "words":
            # The textbook form drops the spaces. On bytes they stay, so that text decodes back.
            return r"\S+" if self.units == "characters" else r"\S+|\s+"
        if self.split in PATTERNS:
            return PATTERNS[self.split]
        if self.split.isidentifier():
            known = suggest(self.split, ["none", "words", *PATTERNS])
            raise UserError(f"no pattern is named '{self.split}'. {known}")
        from token_almanac.tokenization.ranks import expand_pattern

        return expand_pattern(self.split)

    @cached_property
    def compiled_pattern(self) -> "regex.Pattern[str]":
        return regex.compile(self.pattern)

    def split_text(self, text: str) -> list[str]:
        """Split a text into words: "Hi there!" gives ["Hi", " there", "!"] by default."""
        pattern = self.compiled_pattern
        if pattern.groups:
            words = [match[0] for match in pattern.finditer(text)]
        else:  # releasing the GIL between matches would take a third longer
            words = pattern.findall(text, concurrent=False)
        if self.units == "bytes" and sum(map(len, words)) != len(text):
            raise UserError("the pattern skips some of the text. Make it match every character.")
        return words
