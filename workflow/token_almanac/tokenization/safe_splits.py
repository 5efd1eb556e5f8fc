"""Places where a text can be cut so that its parts give exactly the tokens of the whole."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Seam:
    # Its match falls between the two parts, and belongs to neither. As text, it is compiled on use.
    pattern: re.Pattern[str] | str
    # Finds a text's parts between some of the seams: those that a regex can search for quickly.
    part: str = "(?s).+"

    def parts(self, text: str) -> list[str]:
        return re.findall(self.part, text)

    def last(self, text: str, start: int = 0) -> tuple[int, int] | None:
        """The span of the last seam at or after `start`, looking near the end first."""
        for begin in (max(start, len(text) - 512), start):
            for match in reversed(list(re.compile(self.pattern).finditer(text, begin))):
                # NFC turns a few letters into a letter and a mark, which punctuation would join.
                if unicodedata.is_normalized("NFC", text[match.start() - 1]):
                    return match.span()
        return None


# In every known tiktoken pattern, a run of letters or digits ends at whitespace or at punctuation
# other than an apostrophe, and no branch looks behind. The letters are from blocks that all
# recent versions of Unicode agree on.
_LETTER = r"[\w](?<=[0-9A-Za-z\u00c0-\u07ff\u0900-\u0bff\u0d00-\u10ff\u3040-\u9fff\uac00-\ud7a3])"
_PLAIN = "[0-9A-Za-z]"
AFTER_WORD = Seam(
    rf"(?<={_LETTER})(?=[ \t\n\",.:;)\]}}、。，])", rf'(?s).{{1,16}}(?:[^",\n]++|(?<!{_PLAIN}).)*+'
)

# For tokenizers that split at spaces: one space between two words. Some keep that space as the
# start of the second word; the others put a mark there themselves, so it is left out.
_UP_TO_SPACE = rf"(?s)(.(?:[^ ]++|(?<!{_PLAIN}) | (?!{_PLAIN}))*+)"
BEFORE_SPACE = Seam(rf"(?<={_LETTER})(?= {_LETTER})", _UP_TO_SPACE)
AT_SPACE = Seam(rf"(?<={_LETTER}) (?={_LETTER})", _UP_TO_SPACE + " ?")


def space_seam(encode: Callable[[str], list[int]]) -> Seam | None:
    """Which of the two seams fits a tokenizer that is known to split at spaces."""
    whole, first = encode("the cat"), encode("the")
    if whole == first + encode("cat"):
        return AT_SPACE
    return BEFORE_SPACE if whole == first + encode(" cat") else None
