"""The error class for users' mistakes, and the notes that are printed on standard error."""

import difflib
import re
import sys
from collections.abc import Callable, Iterable

# Characters that control a terminal, end a line, or change the direction of the text.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
listeners: list[Callable[[str], None]] = []  # each gets every note, as a job's log does


class UserError(Exception):
    """A mistake that the user can fix. The message gives the cause and the fix."""


def describe(error: UserError | OSError) -> str:
    """Format an error as the one line that is shown in place of a traceback."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        message = f"{where}{error.strerror}. Check the path, its permissions and the free space."
    return "almanac: " + printable(" ".join(message.split()))


def printable(text: str) -> str:
    """Escape control characters, so that users' text can't control the terminal."""
    return CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def note(message: str) -> None:
    """Tell the user about something that doesn't stop the command."""
    print(f"note: {printable(message)}", file=sys.stderr)
    for listener in listeners:
        listener(f"note: {printable(message)}")


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the closest known word, or else lists the first 20."""
    names = sorted(known)
    if near := difflib.get_close_matches(word, names, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Known: {', '.join(names[:20]) or 'none'}{', ...' if len(names) > 20 else ''}."
