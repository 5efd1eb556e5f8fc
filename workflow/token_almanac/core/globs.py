"""Match file names against the glob patterns of a config, such as `locale/{language}/**/*.po`.

`*`, `?` and `[a-z]` match within one folder or file name, and `**` matches any number of folders.
`{language}` matches like `*`, and captures the language label.
"""

import fnmatch
import functools
import re
from collections.abc import Iterable

LANGUAGE = "{language}"

_TOKEN = re.compile(
    r"""
      \{language\}
    | (?<![^/])\*\*(?:/|\Z)     # ** as a whole step of the path
    | \*+
    | \[!?+\]?+[^]/]*\]         # a set of characters
    | .
    """,
    re.VERBOSE | re.DOTALL,
)


def _language_regex(pattern: str, token: re.Match[str]) -> str:
    """Capture the first `{language}` of a pattern, and require any later one to repeat it."""
    if token.start() != pattern.index(LANGUAGE):
        return "(?P=language)"
    # Next to a `*`, the label must start or end at a word boundary.
    before = r"(?<![^\W_])" if pattern.endswith("*", 0, token.start()) else ""
    after = r"(?![^\W_])" if pattern.startswith("*", token.end()) else ""
    return f"{before}(?P<language>[^/]+?){after}"


@functools.lru_cache(256)
def to_regex(pattern: str) -> re.Pattern[str]:
    """Compile a glob for use with `fullmatch`. `{language}` becomes the group `language`."""

    def translate(token: re.Match[str]) -> str:
        text = token[0]
        starts_a_step = token.start() == 0 or pattern[token.start() - 1] == "/"
        if text == LANGUAGE:
            return _language_regex(pattern, token)
        if text == "**/":
            return "(?:.*/)?"
        if text == "**" and starts_a_step and token.end() == len(pattern):
            return ".*"
        if text.startswith("*"):
            return "[^/]*"
        if text == "?" or len(text) > 1:
            one_character = fnmatch.translate(text)[: -len(r"\Z")]
            return f"(?!/){one_character}"
        return re.escape(text)

    return re.compile(_TOKEN.sub(translate, pattern), re.DOTALL)


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Tell whether a path matches any of the globs. Here `{language}` is a plain wildcard."""
    wildcards = (pattern.replace(LANGUAGE, "*") for pattern in patterns)
    return any(to_regex(pattern).fullmatch(name) for pattern in wildcards)
