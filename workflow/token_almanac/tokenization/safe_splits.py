"""Find places where a text can be split so that its parts give exactly the tokens of the whole.

For example, OpenAI's tokenizers give "the cat" the tokens of "the" followed by those of " cat".
This lets us count a huge file in chunks, and reuse the counts of parts that repeat.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class SafeSplit:
    """A rule for where one kind of tokenizer's input can be split."""

    # Matches between two parts; what it matches belongs to neither. A string is compiled on use.
    pattern: re.Pattern[str] | str
    # Matches a whole part. It uses only those split points that a regex can search for quickly.
    part: str = "(?s).+"

    def parts(self, text: str) -> list[str]:
        return re.findall(self.part, text)

    def last(self, text: str, start: int = 0) -> tuple[int, int] | None:
        """Return the span of the last split point at or after `start`, or None."""
        for begin in (max(start, len(text) - 512), start):  # try near the end first
            for match in reversed(list(re.compile(self.pattern).finditer(text, begin))):
                # NFC turns a few letters into a letter and a mark, which punctuation would join.
                if unicodedata.is_normalized("NFC", text[match.start() - 1]):
                    return match.span()
        return None


# In every known tiktoken pattern, a run of letters or digits ends at whitespace or at punctuation
# other than an apostrophe, and no branch looks behind. The letters are from blocks that all
# recent versions of Unicode agree on.
_LETTER = r"[\w](?<=[0-9A-Za-z\u00c0-\u07ff\u0900-\u0bff\u0d00-\u10ff\u3040-\u9fff\uac00-\ud7a3])"
_ASCII_WORD = "[0-9A-Za-z]"
AFTER_WORD = SafeSplit(
    rf"(?<={_LETTER})(?=[ \t\n\",.:;)\]}}、。，])",
    rf'(?s).{{1,16}}(?:[^",\n]++|(?<!{_ASCII_WORD}).)*+',
)

# For tokenizers that split at spaces, a single space between two words is safe. Some keep it as the
# start of the second word (BEFORE_SPACE). Others add their own marker, so we drop it (AT_SPACE).
_UP_TO_SPACE = rf"(?s)(.(?:[^ ]++|(?<!{_ASCII_WORD}) | (?!{_ASCII_WORD}))*+)"
BEFORE_SPACE = SafeSplit(rf"(?<={_LETTER})(?= {_LETTER})", _UP_TO_SPACE)
AT_SPACE = SafeSplit(rf"(?<={_LETTER}) (?={_LETTER})", _UP_TO_SPACE + " ?")


def split_at_spaces(encode: Callable[[str], list[int]]) -> SafeSplit | None:
    """Find out which rule fits a tokenizer that is known to split at spaces, by trying both."""
    whole, first = encode("the cat"), encode("the")
    if whole == first + encode("cat"):
        return AT_SPACE
    return BEFORE_SPACE if whole == first + encode(" cat") else None
