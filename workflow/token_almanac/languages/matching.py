"""Match the language that a config names with the labels that a corpus has."""

import unicodedata
from collections.abc import Iterable

from token_almanac.core.errors import UserError, suggest
from token_almanac.languages import tags


def spelling(label: str) -> str:
    """What stays of a label when letter case and the kind of separator are set aside."""
    return unicodedata.normalize("NFKC", label).strip().casefold().replace("-", "_")


def meaning(label: str) -> object:
    """Equal for two labels of one language, such as `iw`, `he`, `heb` and `Hebrew`."""
    tag = tags.parse(label)
    return (tag.code, tag.subtags) if tag and tag.code != "und" else spelling(label)


def _covers(wanted: str, label: str, more: bool) -> bool:
    """Whether `label` has all that `wanted` asks for, as `de` has for deu_Latn. With `more` it
    may also name a region or a variant, as de_DE does."""
    asked, given = tags.parse(wanted), tags.parse(label)
    if not asked or not given or asked.code == "und" or asked.code != given.code:
        return False
    script = {tags.usual_script(given)}
    return asked.subtags <= given.subtags | script and (
        more or given.subtags <= asked.subtags | script
    )


def find(wanted: str, known: Iterable[str]) -> list[str]:
    """The labels that match most closely: one, unless `wanted` is absent or ambiguous."""
    labels = list(known)
    return (
        [label for label in labels if label == wanted]
        or [label for label in labels if spelling(label) == spelling(wanted)]
        or [label for label in labels if meaning(label) == meaning(wanted)]
        or [label for label in labels if _covers(wanted, label, more=False)]
        or [label for label in labels if _covers(wanted, label, more=True)]
    )


def resolve(wanted: str, known: Iterable[str], where: str) -> str:
    """The one label among `known` that `wanted` names, in any letter case or spelling."""
    labels = list(known)
    found = find(wanted, labels)
    if len(found) > 1:
        raise UserError(f"{where}: '{wanted}' could be {' or '.join(sorted(found))}. Name one.")
    if not found:
        raise UserError(f"{where}: no text in '{wanted}'. {suggest(wanted, labels)}")
    return found[0]
