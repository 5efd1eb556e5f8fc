"""What every reader of users' corpora shares: the files' bytes, and the corpus as it grows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from token_almanac.config.texts import CorpusEntry, RecordsEntry
from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file
from token_almanac.core.parsers.data_file import Options
from token_almanac.corpora.parallel import ALL, Corpus, Exclusion, Translation
from token_almanac.languages import matching

MAX_FILE_MB = 1024
MAX_TOTAL_MB = 4096
UNTRANSLATED = "these messages are untranslated"
PARTLY = "these messages are partly untranslated"
FUZZY = "these messages are marked fuzzy"


def options_of(entry: CorpusEntry | RecordsEntry, limit_mb: int) -> Options:
    return Options(
        entry.format,
        entry.encoding,
        entry.delimiter,
        entry.quotes,
        entry.header,
        entry.sheet,
        limit_mb,
    )


def numbered(key: str, seen: Counter[str]) -> str:
    """Tell apart the units of one file that have the same key."""
    seen[key] += 1
    return f"{key} ({seen[key]})" if seen[key] > 1 else key


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    kind: str
    language: str = ""  # where the path gives it
    part: str = ""  # tells it from its language's other files, and starts its units' ids


class CorpusBuilder:
    def __init__(self, label: str, entry: CorpusEntry) -> None:
        self.label, self.entry = label, entry
        self.options = options_of(entry, MAX_FILE_MB)
        self.used: set[str] = set()  # the entry's keys that a reader has acted on
        self.notes: dict[str, None] = {}  # for the terminal alone, so they may name keys and files
        self.named: set[str] = set()  # reasons that have a note of their own
        self.corpus = Corpus()
        self._dropped: Counter[tuple[str, str]] = Counter()
        self._spellings: dict[str, str] = {}
        self._places: dict[tuple[str, str], str] = {}
        self._sources: dict[str, dict[str, str]] = {}
        self._size = 0

    def note(self, message: str) -> None:
        self.notes[message] = None

    def bytes_of(self, file: File) -> bytes:
        data = data_file.read_bytes(file.path, file.name, MAX_FILE_MB)
        self._size += len(data)
        if self._size > MAX_TOTAL_MB << 20:
            raise UserError(f"{self.label} passes the limit of {MAX_TOTAL_MB} MB. Use a part.")
        return data

    def text_of(self, file: File) -> str:
        return data_file.text_of(self.bytes_of(file), file.name, self.options)

    def _spelled(self, language: str) -> str:
        return self._spellings.setdefault(matching.spelling(language), language)

    def side(self, language: str) -> Translation:
        """A language's text so far. pt_BR and PT-br are one, under the first spelling seen."""
        language = self._spelled(language)
        if language not in self.corpus.texts:
            self.corpus.texts[language] = Translation()
        return self.corpus.texts[language]

    def add(self, language: str, unit: str, body: str, where: str) -> None:
        text, language = self.side(language), self._spelled(language)
        if not body.strip():
            text.blank += 1
        elif unit not in text.units:
            text.units[unit], self._places[language, unit] = body, where
        elif text.units[unit] == body:
            self.drop("these repeat a unit word for word", language)
        else:
            raise UserError(
                f"{where}: unit {unit!r:.80} is repeated for language '{language}' (first at "
                f"{self._places[language, unit]}). Keep one of them."
            )

    def paired(self, unit: str, source: str) -> str:
        """The id of a unit that comes with its source text. Two files may use one id for two
        texts, and a translation is only ever compared with the one that it stands beside."""
        known = self._sources.setdefault(unit, {})
        return known.setdefault(source, f"{unit} #{len(known) + 1}" if known else unit)

    def add_source(self, language: str, unit: str, body: str, where: str) -> None:
        """Add a text that every translation's file repeats."""
        if self.side(language).units.get(unit) != body:
            self.add(language, unit, body, where)

    def leave_out(self, language: str, unit: str, reason: str) -> None:
        self.side(language).left_out[unit] = reason

    def drop(self, reason: str, language: str = ALL, count: int = 1) -> None:
        """Count what is left out and was never a unit."""
        self._dropped[self._spelled(language), reason] += count

    def drop_named(self, what: str, names: Sequence[str], reason: str, fix: str = "") -> None:
        """Leave out files or columns. The warning has their names, and the run their number."""
        if names:
            shown = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
            self.note(f"left out {what} that {reason}: {shown}{fix}")
            self.named.add(counted := f"{len(names):,} {what} that {reason}")
            self.drop(counted, count=0)

    def _merge_synonyms(self) -> dict[str, str]:
        """`iw` joins `he`, unless they differ on a unit: then they are two translations."""
        first: dict[object, str] = {}
        merged = {}
        for language, text in list(self.corpus.texts.items()):
            kept = first.setdefault(matching.meaning(language), language)
            into = self.corpus.texts[kept]
            if into is not text and all(into.units.get(u, b) == b for u, b in text.units.items()):
                into.units |= text.units
                into.left_out |= text.left_out
                into.blank += text.blank
                del self.corpus.texts[language]
                merged[language] = kept
                self.note(f"took '{language}' and '{kept}' as one language")
        return merged

    def finish(self) -> Corpus:
        names = self._merge_synonyms()
        for language in matching.find(self.entry.reference, self.corpus.texts):
            names |= {old: self.entry.reference for old, new in names.items() if new == language}
            names[language] = self.entry.reference
        dropped: Counter[tuple[str, str]] = Counter()
        for (language, reason), count in self._dropped.items():
            dropped[names.get(language, language), reason] += count
        self.corpus.exclusions += [Exclusion(key[0], n, key[1]) for key, n in dropped.items()]
        return self.corpus
