"""Collect a corpus while its files are read. Every format's module adds its texts here.

The builder also records what was left out, and why, for the run's exclusions.csv.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from token_almanac.config.texts import CorpusEntry, RecordsEntry
from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file
from token_almanac.core.parsers.data_file import Options
from token_almanac.corpora.parallel import ALL_LANGUAGES, Corpus, Exclusion, Translation
from token_almanac.languages import matching

MAX_FILE_MB = 1024
MAX_TOTAL_MB = 4096

# Reasons for leaving text out that several formats share. They appear in exclusions.csv.
UNTRANSLATED = "these messages are untranslated"
PARTLY_TRANSLATED = "these messages are partly untranslated"
FUZZY = "these messages are marked fuzzy"
OBSOLETE = "these messages are obsolete"
METADATA = "these are notes or settings, not messages"
SECOND_TRANSLATION = "these are second translations of a unit"

# MediaWiki and translatewiki.net file these beside the languages.
PSEUDO_LANGUAGES = {
    "qqq": "it holds notes for translators, not a translation",
    "qqx": "it holds message keys, not a translation",
}
_GETTEXT_PLURAL_RULE = re.compile(r"\s*(?:Plural-Forms:\s*)?nplurals\s*=\s*\w+\s*;", re.IGNORECASE)
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    kind: str  # its format, such as "po" or "csv"
    language: str = ""  # if the path gives one
    prefix: str = ""  # starts its units' ids, where a language has several files


def read_options(entry: CorpusEntry | RecordsEntry, limit_mb: int) -> Options:
    """Collect the keys of a config entry that say how to read its files."""
    return Options(
        kind=entry.format,
        encoding=entry.encoding,
        delimiter=entry.delimiter,
        quotes=entry.quotes,
        header=entry.header,
        sheet=entry.sheet,
        limit_mb=limit_mb,
    )


def is_plural_rule(text: str) -> bool:
    """Tell whether a text is a gettext plural rule, such as `nplurals=2; plural=(n != 1);`."""
    return _GETTEXT_PLURAL_RULE.match(text) is not None


def look_like_keys(texts: Collection[str]) -> bool:
    """Tell whether most of the texts are identifiers, such as home.title or SAVE_BUTTON."""
    words = (text.strip(".") for text in texts if text.isascii() and len(text.split()) == 1)
    return sum("." in word or "_" in word for word in words) > len(texts) / 2


class CorpusBuilder:
    def __init__(self, label: str, entry: CorpusEntry) -> None:
        self.label = label
        self.entry = entry
        self.options = read_options(entry, MAX_FILE_MB)
        self.corpus = Corpus()
        self.used_keys: set[str] = set()  # the entry's config keys that had an effect
        # An ordered set. Notes never enter a run, so they may quote users' keys and file names.
        self.notes: dict[str, None] = {}
        self.noted_reasons: set[str] = set()  # exclusion reasons that already have a note
        self._dropped: Counter[tuple[str, str]] = Counter()  # by language and reason
        self._first_spellings: dict[str, str] = {}
        self._locations: dict[tuple[str, str], str] = {}  # by language and unit
        self._ids_by_source: dict[str, dict[str, str]] = {}
        self._bytes_read = 0

    def read_bytes(self, file: File) -> bytes:
        """Read a file, counting it towards the corpus's size limit."""
        data = data_file.read_bytes(file.path, file.name, MAX_FILE_MB)
        self._bytes_read += len(data)
        if self._bytes_read > MAX_TOTAL_MB << 20:
            raise UserError(f"{self.label} passes the limit of {MAX_TOTAL_MB} MB. Use a part.")
        return data

    def read_text(self, file: File) -> str:
        return data_file.decode(self.read_bytes(file), file.name, self.options)

    def note(self, message: str) -> None:
        """Queue a note for the terminal. A repeated note is printed once."""
        self.notes[message] = None

    def is_reference(self, language: str) -> bool:
        return matching.meaning(language) == matching.meaning(self.entry.reference)

    def translation(self, language: str) -> Translation:
        """Return a language's text so far, creating it if the language is new."""
        language = self._first_spelling(language)
        if language not in self.corpus.texts:
            self.corpus.texts[language] = Translation()
        return self.corpus.texts[language]

    def add(self, language: str, unit: str, text: str, where: str) -> None:
        """Add one text. Two different texts for the same unit and language are an error."""
        translation = self.translation(language)
        language = self._first_spelling(language)
        if not text.strip():
            translation.blank += 1
        elif is_plural_rule(text):
            translation.left_out[unit] = METADATA
        elif unit not in translation.units:
            translation.units[unit] = text
            self._locations[language, unit] = where
        elif translation.units[unit] == text:
            self.drop("these repeat a unit word for word", language)
        else:
            raise UserError(
                f"{where}: unit {unit!r:.80} is repeated for language '{language}' (first at "
                f"{self._locations[language, unit]}). Keep one of them."
            )

    def add_source(self, language: str, unit: str, text: str, where: str) -> None:
        """Add a source text. Every translation's file has a copy, so a repeat is expected."""
        if self.translation(language).units.get(unit) != text:
            self.add(language, unit, text, where)

    def unit_for_source(self, unit: str, source: str) -> str:
        """Return an id that is unique to this unit and source text: `title`, then `title #2`.

        Two files may use one id for different source texts. A translation must be compared with
        the source that it was made from.
        """
        ids = self._ids_by_source.setdefault(unit, {})
        return ids.setdefault(source, f"{unit} #{len(ids) + 1}" if ids else unit)

    def leave_out(self, language: str, unit: str, reason: str) -> None:
        """Record that a language has a unit which must not be counted, such as a fuzzy one."""
        self.translation(language).left_out[unit] = reason

    def drop(self, reason: str, language: str = ALL_LANGUAGES, count: int = 1) -> None:
        """Record values that are left out and are not units, such as metadata."""
        self._dropped[self._first_spelling(language), reason] += count

    def drop_named(self, what: str, names: Sequence[str], reason: str, hint: str = "") -> None:
        """Record whole files or columns that are left out.

        Their names are private, so only the note has them. The run records their number.
        """
        if not names:
            return
        shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
        self.note(f"left out {what} that {reason}: {shown}{hint}")
        public_reason = f"{len(names):,} {what} that {reason}"
        self.noted_reasons.add(public_reason)
        self.drop(public_reason, count=0)

    def finish(self) -> Corpus:
        """Return the corpus, not yet aligned, with its exclusions."""
        self._exclude_pseudo_languages()
        new_labels = self._merge_synonyms()
        reference = self.entry.reference
        for language in matching.find(reference, self.corpus.texts):
            new_labels |= {old: reference for old, new in new_labels.items() if new == language}
            new_labels[language] = reference
        dropped: Counter[tuple[str, str]] = Counter()
        for (language, reason), count in self._dropped.items():
            dropped[new_labels.get(language, language), reason] += count
        for (language, reason), count in dropped.items():
            self.corpus.exclusions.append(Exclusion(language, count, reason))
        return self.corpus

    def _first_spelling(self, language: str) -> str:
        """Treat pt_BR and PT-br as one label, spelled as it was first seen."""
        return self._first_spellings.setdefault(matching.spelling(language), language)

    def _exclude_pseudo_languages(self) -> None:
        for language in list(self.corpus.texts):
            if reason := PSEUDO_LANGUAGES.get(matching.spelling(language)):
                self.corpus.exclude(language, reason)
                for key in [key for key in self._dropped if key[0] == language]:
                    del self._dropped[key]

    def _merge_synonyms(self) -> dict[str, str]:
        """Merge labels of one language, such as `iw` and `he`. Return each merged label's new one.

        If they have different texts for a unit, they are two translations and stay apart.
        """
        first_labels: dict[object, str] = {}
        merged = {}
        for language, translation in list(self.corpus.texts.items()):
            kept = first_labels.setdefault(matching.meaning(language), language)
            if kept == language:
                continue
            target = self.corpus.texts[kept]
            if all(
                target.units.get(unit, text) == text for unit, text in translation.units.items()
            ):
                target.units |= translation.units
                target.left_out |= translation.left_out
                target.blank += translation.blank
                del self.corpus.texts[language]
                merged[language] = kept
                self.note(f"took '{language}' and '{kept}' as one language")
        return merged
