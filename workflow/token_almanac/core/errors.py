"""The one error that users see, and the notes that they get on standard error."""

import difflib
import re
import sys
from collections.abc import Callable, Iterable

# What drives a terminal, ends a line, or turns the direction of the text after it.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
listeners: list[Callable[[str], None]] = []  # each is told of every note, as a job's log is


class UserError(Exception):
    """A mistake that the user can mend. The message gives the cause and the fix."""


def describe(error: UserError | OSError) -> str:
    """The single line that stands in for a traceback."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        message = f"{where}{error.strerror}. Check the path, its permissions and the free space."
    return "almanac: " + printable(" ".join(message.split()))


def printable(text: str) -> str:
    """Spell out control characters, so that users' text can't drive the terminal."""
    return CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def note(message: str) -> None:
    print(f"note: {printable(message)}", file=sys.stderr)
    for listener in listeners:
        listener(f"note: {printable(message)}")


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists the first few."""
    names = sorted(known)
    if near := difflib.get_close_matches(word, names, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Known: {', '.join(names[:20]) or 'none'}{', ...' if len(names) > 20 else ''}."
