"""One file per language, aligned by line. The unit is the line number."""

import re
from collections.abc import Iterable

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.records import json_inside
from token_almanac.corpora.builder import CorpusBuilder, File

_MARKUP = re.compile(r'\A\s*<(\?xml|xliff|tmx|resources)\b|^msgid ".*"\n(?:".*"\n)*msgstr "', re.M)
_KEY = re.compile(r'\s*"?([\w.-]+)"?(?:\t| *=|: |:$|[,;|](?! ))')
_SAMPLE = 200


def _structured(name: str, sign: str) -> UserError:
    return UserError(
        f"{name} {sign}, which would count as text. Name its format, as in `format: tsv` or "
        "`format: json`. If each line is plain text, say `format: lines`."
    )


def _lines(text: str) -> list[str]:
    """Only a line feed ends a line: splitlines() would also cut at U+2028 and U+0085."""
    return text.removesuffix("\n").split("\n")


def _check_plain(reading: CorpusBuilder, name: str, text: str) -> None:
    if _MARKUP.search(text[:10_000]) or json_inside(text):
        raise _structured(name, "holds JSON, XML or gettext syntax")
    entry = reading.entry
    header = re.split(r'\s*["\t,;|]+\s*', text.lstrip().partition("\n")[0].casefold())
    if entry.gives("text") and entry.text.casefold() in header:
        raise _structured(name, f"has a header with the column '{entry.text}'")


def _check_unkeyed(starts: dict[str, list[str]]) -> None:
    """Translations don't start line after line with the same word and a separator. Keys do."""
    seen: set[str] = set()
    for name, lines in starts.items():
        keys = {match[1] for line in lines if (match := _KEY.match(line))}
        if len(keys & seen) >= max(2, 0.8 * len(lines)):
            raise _structured(name, "starts its lines with keys or ids")
        seen = keys


def check_lengths(label: str, lengths: dict[str, tuple[int, int]], what: str, fix: str) -> None:
    """Each file comes with the position of its last text, and its length. Blanks at the end
    don't count, unless they stand for units that others have."""
    longest = max(lengths, key=lambda name: lengths[name][0])
    needed, total = lengths[longest]
    for name, (last, length) in lengths.items():
        if last < needed and length != total:
            raise UserError(
                f"{label}: {name} has {last} {what}s but {longest} has {needed}. Files aligned "
                f"by {what} must be equally long; {fix}."
            )


def read(reading: CorpusBuilder, files: Iterable[File]) -> None:
    lengths: dict[str, dict[str, tuple[int, int]]] = {}
    starts = {}
    names: dict[tuple[int, str], str] = {}
    for file in files:
        text, side = reading.text_of(file), reading.side(file.language)
        if (other := names.setdefault((id(side), file.part), file.name)) != file.name:
            raise UserError(
                f"{reading.label}: {other} and {file.name} are both '{file.language}'. Leave one "
                "out with `exclude:`."
            )
        lines = _lines(text)
        filled = {number: line for number, line in enumerate(lines, 1) if line.strip()}
        if not reading.entry.format:
            _check_plain(reading, file.name, text)
            starts[file.name] = [line for line in lines[:_SAMPLE] if line.strip()]
        last = next(reversed(filled), 0)
        side.units |= {f"{file.part}{number}": line for number, line in filled.items()}
        side.blank += last - len(filled)
        lengths.setdefault(file.part, {})[file.name] = last, len(lines)
    _check_unkeyed(starts)
    for part in lengths.values():
        check_lengths(reading.label, part, "line", "leave a line blank for a missing unit")


def read_clusters(reading: CorpusBuilder, file: File) -> None:
    """A file that names on each line the group of that line's unit."""
    reading.used.add("clusters")
    groups = [line.strip() for line in _lines(reading.text_of(file).rstrip())]
    longest = max(len(text.units) + text.blank for text in reading.corpus.texts.values())
    if len(groups) != longest or not all(groups):
        raise UserError(
            f"{file.name} names a group on {sum(map(bool, groups))} lines, but the texts have "
            f"{longest}. Give every line its group."
        )
    reading.corpus.clusters = {str(number): group for number, group in enumerate(groups, 1)}
