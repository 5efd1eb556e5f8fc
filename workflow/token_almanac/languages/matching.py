"""Match a language that a config names, such as `German`, to a corpus's label, such as `deu`."""

import unicodedata
from collections.abc import Iterable

from token_almanac.core.errors import UserError, suggest
from token_almanac.languages import tags


def spelling(label: str) -> str:
    """Normalize a label's letter case and separators: `pt-BR` gives `pt_br`."""
    return unicodedata.normalize("NFKC", label).strip().casefold().replace("-", "_")


def meaning(label: str) -> object:
    """Return a key that is equal for all labels of one language: `iw`, `he`, `heb`, `Hebrew`."""
    tag = tags.parse(label)
    return (tag.code, tag.subtags) if tag and tag.code != "und" else spelling(label)


def find(wanted: str, known: Iterable[str]) -> list[str]:
    """Return the closest matches among the known labels, trying the strictest test first.

    There is exactly one, unless `wanted` is absent or ambiguous.
    """
    labels = list(known)
    return (
        [label for label in labels if label == wanted]
        or [label for label in labels if spelling(label) == spelling(wanted)]
        or [label for label in labels if meaning(label) == meaning(wanted)]
        or [label for label in labels if _satisfies(wanted, label, allow_narrower=False)]
        or [label for label in labels if _satisfies(wanted, label, allow_narrower=True)]
    )


def resolve(wanted: str, known: Iterable[str], where: str) -> str:
    """Return the one label that `wanted` means, or raise an error that starts with `where`."""
    labels = list(known)
    matches = find(wanted, labels)
    if len(matches) > 1:
        raise UserError(f"{where}: '{wanted}' could be {' or '.join(sorted(matches))}. Name one.")
    if not matches:
        raise UserError(f"{where}: no text in '{wanted}'. {suggest(wanted, labels)}")
    return matches[0]


def _satisfies(wanted: str, label: str, allow_narrower: bool) -> bool:
    """Check that a label has every subtag that `wanted` asks for, counting its implied script.

    So `de` satisfies `deu_Latn`. With `allow_narrower`, `de_DE` does too.
    """
    asked, given = tags.parse(wanted), tags.parse(label)
    if not asked or not given or asked.code == "und" or asked.code != given.code:
        return False
    implied = {tags.usual_script(given)}
    has_everything_asked = asked.subtags <= given.subtags | implied
    has_nothing_more = given.subtags <= asked.subtags | implied
    return has_everything_asked and (allow_narrower or has_nothing_more)
