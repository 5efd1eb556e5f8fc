"""Read a corpus from plain text files, one for each language. A unit is a line number."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.records import parse_embedded_json
from token_almanac.corpora.builder import CorpusBuilder, File

_XML_OR_GETTEXT = re.compile(
    r'\A\s*<(\?xml|xliff|tmx|resources)\b|^msgid ".*"\n(?:".*"\n)*msgstr "', re.MULTILINE
)
_LEADING_KEY = re.compile(r'\s*"?([\w.-]+)"?(?:\t| *=|: |:$|[,;|](?! ))')
_SAMPLE_LINES = 200
_SAMPLE_CHARS = 10_000


class Length(NamedTuple):
    """The length of a file, in lines or rows."""

    to_last_text: int
    total: int  # with any blank ones at the end


def add_files(builder: CorpusBuilder, files: Sequence[File]) -> None:
    lengths: dict[str, dict[str, Length]] = {}  # by prefix, then file name
    samples = {}
    first_files: dict[tuple[int, str], str] = {}  # by language and prefix
    for file in files:
        text = builder.read_text(file)
        translation = builder.translation(file.language)
        first_file = first_files.setdefault((id(translation), file.prefix), file.name)
        if first_file != file.name:
            raise UserError(
                f"{builder.label}: {first_file} and {file.name} are both '{file.language}'. Leave "
                "one out with `exclude:`."
            )
        lines = _split_lines(text)
        if not builder.entry.format:  # `format: lines` turns these checks off
            _refuse_structured(builder, file.name, text)
            samples[file.name] = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
        texts = {number: line for number, line in enumerate(lines, 1) if line.strip()}
        last_text = max(texts, default=0)
        translation.units |= {f"{file.prefix}{number}": line for number, line in texts.items()}
        translation.blank += last_text - len(texts)
        lengths.setdefault(file.prefix, {})[file.name] = Length(last_text, len(lines))
    _refuse_keyed_lines(samples)
    for same_prefix in lengths.values():
        check_lengths(builder.label, same_prefix, "line", "leave a line blank for a missing unit")


def add_clusters(builder: CorpusBuilder, file: File) -> None:
    """Read a file whose line N names the group, such as an article, of every language's line N."""
    builder.used_keys.add("clusters")
    groups = [line.strip() for line in _split_lines(builder.read_text(file).rstrip())]
    longest = max(len(text.units) + text.blank for text in builder.corpus.texts.values())
    if len(groups) != longest or not all(groups):
        raise UserError(
            f"{file.name} names a group on {sum(map(bool, groups))} lines, but the texts have "
            f"{longest}. Give every line its group."
        )
    builder.corpus.clusters = {str(number): group for number, group in enumerate(groups, 1)}


def check_lengths(label: str, lengths: dict[str, Length], what: str, fix: str) -> None:
    """Require files that are aligned by position to be equally long. `what` is "line" or "row".

    Blank lines at the end are ignored, unless they stand for units that other files have.
    """
    longest_name = max(lengths, key=lambda name: lengths[name].to_last_text)
    longest = lengths[longest_name]
    for name, length in lengths.items():
        if length.to_last_text < longest.to_last_text and length.total != longest.total:
            raise UserError(
                f"{label}: {name} has {length.to_last_text} {what}s but {longest_name} has "
                f"{longest.to_last_text}. Files aligned by {what} must be equally long; {fix}."
            )


def _split_lines(text: str) -> list[str]:
    """Split on line feeds only. `splitlines` would also split on U+2028 and U+0085."""
    return text.removesuffix("\n").split("\n")


def _refuse_structured(builder: CorpusBuilder, name: str, text: str) -> None:
    if _XML_OR_GETTEXT.search(text[:_SAMPLE_CHARS]) or parse_embedded_json(text):
        raise _not_plain_text(name, "holds JSON, XML or gettext syntax")
    entry = builder.entry
    first_line = text.lstrip().partition("\n")[0]
    columns = re.split(r'\s*["\t,;|]+\s*', first_line.casefold())
    if entry.gives("text") and entry.text.casefold() in columns:
        raise _not_plain_text(name, f"has a header with the column '{entry.text}'")


def _refuse_keyed_lines(samples: dict[str, list[str]]) -> None:
    """Refuse `key=value` files: most of their lines start the same way in two languages."""
    previous_keys: set[str] = set()
    for name, lines in samples.items():
        keys = {match[1] for line in lines if (match := _LEADING_KEY.match(line))}
        if len(keys & previous_keys) >= max(2, 0.8 * len(lines)):
            raise _not_plain_text(name, "starts its lines with keys or ids")
        previous_keys = keys


def _not_plain_text(name: str, evidence: str) -> UserError:
    return UserError(
        f"{name} {evidence}, which would count as text. Name its format, as in `format: tsv` or "
        "`format: json`. If each line is plain text, say `format: lines`."
    )
