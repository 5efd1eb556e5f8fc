"""Messages and help text from three projects' packages, each as a seeded sample.

The unit is the English message. The sample keeps counting quick, and prefers the messages that many
languages have, so that their premiums rest on much the same text.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.corpora.parallel import Corpus, Exclusion, Translation
from token_almanac.download.selection import Files

Messages = dict[str, str]  # by key

SAMPLE_WORDS = 5_000
MIN_WORDS = 5
MIN_MESSAGES = 50
_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(plural|select)")
# A link's address is the same in every language, and would pull each premium towards 1.
_LINK = re.compile(r"(?<=\])\((?:[^()\s]|\([^()\s]*\))*\)")
_FILTER = f"distinct messages of {MIN_WORDS} or more words with no plural or choice"
# Where such a locale has no translation, the package gives it another locale's.
_BORROWED = {
    "scratch": ("rap",),
    "osm_help": ("ar-AA", "fa-IR", "gan", "he-IL", "nl-BE", "nl-NL", "yue", "zh-HK"),
}
_COPY = "these messages repeat the English"


def _unit(english: str) -> str:
    """Also the seeded order of the sample."""
    return hashlib.sha256(english.encode()).hexdigest()[:12]


def _plain(messages: Messages) -> Messages:
    cleaned = {key: _LINK.sub("", text).strip() for key, text in messages.items()}
    return {key: text for key, text in cleaned.items() if text and not _CHOICE.search(text)}


def _translation(english: Messages, own: Messages) -> Translation:
    """Of several keys with one English message, the first that is translated counts."""
    text = Translation()
    for key, source in english.items():
        if own.get(key) == source:
            text.left_out[_unit(source)] = _COPY
        elif key in own:
            text.units.setdefault(_unit(source), own[key])
    return text


def _chosen(english: Mapping[str, str], texts: Mapping[str, Translation]) -> list[str]:
    languages = Counter(unit for text in texts.values() for unit in text.units)
    chosen: list[str] = []
    words = 0
    for unit in sorted(languages, key=lambda unit: (-languages[unit], unit)):
        if words >= SAMPLE_WORDS:
            break
        chosen.append(unit)
        words += len(english[unit].split())
    return sorted(chosen)


def sample(
    locales: Mapping[str, Messages], reference: str, borrowed: Collection[str] = ()
) -> Corpus:
    """`locales` has each language's messages, under the keys of the reference's."""
    if reference not in locales:
        raise UserError(f"this reader needs the package's own files, and '{reference}' is missing.")
    usable = sorted(_plain(locales[reference]).items())
    english = {key: text for key, text in usable if len(text.split()) >= MIN_WORDS}
    units = {_unit(text): text for text in english.values()}
    translated = {
        language: _translation(english, _plain(messages))
        for language, messages in locales.items()
        if language.partition("-")[0] != "en" and language not in borrowed
    }
    chosen = _chosen(units, translated)
    corpus = Corpus({reference: Translation({unit: units[unit] for unit in chosen})})
    for language in sorted(locales.keys() - {reference}):
        own = translated.get(language, Translation())
        corpus.texts[language] = Translation(
            {unit: own.units[unit] for unit in chosen if unit in own.units},
            left_out={unit: _COPY for unit in chosen if unit in own.left_out},
        )
        if language in borrowed:
            corpus.exclude(language, "many of its messages are another locale's")
        elif language not in translated:
            corpus.exclude(language, "it copies the English messages")
        elif len(corpus.texts[language].units) < MIN_MESSAGES:
            corpus.exclude(language, f"it has fewer than {MIN_MESSAGES} of the messages")
    dropped = {
        f"the reader keeps only {_FILTER}": len(locales[reference]) - len(units),
        f"they are not in the sample of about {SAMPLE_WORDS:,} words": len(units) - len(chosen),
    }
    corpus.exclusions += [Exclusion(reference, n, why) for why, n in dropped.items() if n]
    return corpus


def _leaves(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for step, inner in value.items():
            yield from _leaves(inner, f"{key}/{step}")
    elif isinstance(value, str):
        yield key, value


def _object(name: str, path: Path) -> dict[str, Any]:
    try:
        found = json.loads(read_text(path, name=name))
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise UserError(f"{name} is not a JSON object. This reader needs the package's own files.")
    return found


def read_lighthouse(files: Files) -> Corpus:
    locales = {
        PurePosixPath(name).stem: dict(_leaves(_object(name, path), ""))
        for name, path in files.items()
    }
    if "pt" in locales and "pt-PT" in locales:  # as in Chrome, the bare tag is Brazil's
        locales["pt-BR"] = locales.pop("pt")
    return sample(locales, "en-US")


def read_scratch(files: Files) -> Corpus:
    locales: dict[str, Messages] = {}
    for name, path in files.items():
        file = PurePosixPath(name)
        locales.setdefault(file.stem, {}).update(_leaves(_object(name, path), str(file.parent)))
    return sample(locales, "en", _BORROWED["scratch"])


def read_osm_help(files: Files) -> Corpus:
    """Each file holds all of the editor's messages, under its language."""
    locales: dict[str, Messages] = {}
    for name, path in files.items():
        for language, messages in _object(name, path).items():
            own = _leaves(messages, "")
            locales[language] = {k: text for k, text in own if k.startswith(("/help/", "/intro/"))}
    return sample(locales, "en", _BORROWED["osm_help"])
