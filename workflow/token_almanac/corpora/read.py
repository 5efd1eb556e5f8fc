"""A corpus entry and its files to aligned texts.

Tell from its name each file's language and format.
"""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from token_almanac.config.texts import CorpusEntry
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.data_file import KINDS, kind_of
from token_almanac.corpora import checks, data_files, gettext, lines, published, tmx, xliff
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.corpora.parallel import Corpus
from token_almanac.download.selection import LANGUAGE, Files, below_fixed_folder
from token_almanac.languages import matching, tags
from token_almanac.languages.identity import identify

READABLE = (*KINDS, "po", "xliff", "tmx")
# Read as lines, these would have their syntax counted as text.
_UNREADABLE = {
    *("xml", "resx", "resw", "plist", "stringsdict", "xcstrings", "strings", "properties", "ftl"),
    *("ini", "toml", "json5", "jsonc", "js", "mjs", "cjs", "ts", "php", "py", "html", "htm"),
    *("sgm", "srt", "vtt", "conllu", "mo", "qm", "xls", "ods", "docx", "pdf", "arrow"),
    *("zip", "bz2", "xz", "zst"),
}
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def _pattern(template: str) -> re.Pattern[str]:
    def translate(piece: re.Match[str]) -> str:
        if piece[0] == LANGUAGE:
            first = piece.start() == template.index(LANGUAGE)
            # A * beside it stops at the edge of a word.
            before = r"(?<![^\W_])" * template.endswith("*", 0, piece.start())
            after = r"(?![^\W_])" * template.startswith("*", piece.end())
            return f"{before}(?P<language>[^/]+?){after}" if first else "(?P=language)"
        if len(piece[0]) > 1 and piece[0][0] == "[":
            return piece[0].replace("\\", r"\\").replace("[!", "[^", 1)
        return _WILDCARDS.get(piece[0]) or re.escape(piece[0])

    return re.compile(re.sub(r"\{language\}|\*\*/?|\[[^]]+\]|.", translate, template))


def _language(pattern: re.Pattern[str], name: str) -> tuple[str, str] | None:
    """The language in a name, and the name without it."""
    if not (match := pattern.fullmatch(name)):
        return None
    start, end = match.span("language")
    # A * beside {language} may have taken half of a tag, as in app_pt_BR.arb.
    for whole in re.finditer(
        r"(?<![^\W_])[a-z]{2,3}([_-]([A-Z][a-z]{3}|[A-Z]{2}|\d{3}))+(?![^\W_])", name
    ):
        if whole.start() <= start and end <= whole.end() and whole[0] != match["language"]:
            tag = tags.parse(whole[0])
            loose = pattern.fullmatch(name.replace(whole[0], "x"))
            if loose and loose["language"] == "x" and tag and tag.valid and tags.speakers(tag):
                start, end = whole.span()
    language = name[start:end]
    rest = re.sub(
        rf"(?<![^\W_]){re.escape(language)}(?![^\W_])", "*", f"{name[:start]}*{name[end:]}"
    )
    return language, rest


def _templates(reading: CorpusBuilder) -> list[re.Pattern[str]]:
    return [
        _pattern(template)
        for source in reading.entry.candidates
        for template in below_fixed_folder(source.files or [Path(source.address).as_posix()])[1]
        if LANGUAGE in template
    ]


def _by_language(
    reading: CorpusBuilder, files: Files, templates: list[re.Pattern[str]]
) -> list[File]:
    found, strays = [], []
    for name, path in files.items():
        # Both {language}.yml and devise.{language}.yml match devise.en.yml.
        splits = filter(None, (_language(each, name) for each in templates))
        if not (split := min(splits, key=lambda each: len(each[0]), default=None)):
            strays.append(name)
            continue
        kind = reading.entry.format or kind_of(split[1])
        found.append(File(name, path, kind, split[0], f"{split[1]}:"))
    if any(file.kind in READABLE for file in found):  # such as the .mo beside each .po
        strays += [file.name for file in found if file.kind not in READABLE]
        found = [file for file in found if file.kind in READABLE]
    if odd := next((file for file in found if file.kind in _UNREADABLE), None):
        raise UserError(
            f"{odd.name}: .{odd.kind} files are not read, and as lines their syntax would count "
            "as text. Export them as XLIFF, gettext, JSON or a table. If each line is plain "
            "text, say `format: lines`."
        )
    reading.drop_named("file(s)", strays, "have no language or no readable format")
    several = (
        max(Counter(matching.spelling(file.language) for file in found).values(), default=0) > 1
    )
    parted = several and len({file.part for file in found}) > 1
    return [
        replace(file, kind=file.kind if file.kind in READABLE else "lines", part=file.part * parted)
        for file in found
    ]


def lay_out(reading: CorpusBuilder, files: Files) -> list[File]:
    if templates := _templates(reading):
        found = _by_language(reading, files, templates)
    else:
        named = [File(n, path, reading.entry.format or kind_of(n)) for n, path in files.items()]
        found = [file for file in named if file.kind in READABLE]
        strays = [file.name for file in named if file.kind not in READABLE]
        reading.drop_named("file(s)", strays, "have no readable format")
    if not found:
        raise UserError(
            f"{next(iter(files), reading.label)} is not named .{', .'.join(READABLE)}. Name its "
            "format with `format:`, or for one file per language, put {language} in the path."
        )
    return found


READERS = {
    "udhr": published.read_udhr,
    "django": published.read_django,
    "lighthouse": published.read_lighthouse,
    "scratch": published.read_scratch,
    "osm_help": published.read_osm_help,
    "mgsm": published.read_mgsm,
}
# Every other kind of file goes to data_files.
_BY_KIND = {
    "lines": lines.read,
    "po": gettext.read,
    "xliff": xliff.read,
    "tmx": tmx.read,
}


def _read_files(reading: CorpusBuilder, files: Files) -> set[str]:
    """Returns the kinds of file that were read."""
    wanted = reading.entry.clusters
    groups = next((name for name in files if wanted and f"/{name}".endswith(f"/{wanted}")), None)
    found = lay_out(reading, {name: path for name, path in files.items() if name != groups})
    kinds = {file.kind for file in found}
    readers = {_BY_KIND.get(kind, data_files.read) for kind in kinds}
    if len(readers) > 1:
        raise UserError(
            f"{reading.label} matches {' and '.join(sorted(kinds))} files, whose units can't be "
            "aligned. Narrow its path to one kind."
        )
    readers.pop()(reading, found)
    if groups and kinds == {"lines"} and not found[0].part:
        lines.read_clusters(reading, File(groups, files[groups], "lines"))
    return kinds


def read_corpus(label: str, entry: CorpusEntry, files: Files) -> Corpus:
    """The reference is filed under `entry.reference`. What is dropped is also told on stderr."""
    reading = CorpusBuilder(label, entry)
    if entry.reader:
        corpus, kinds = READERS[entry.reader](files), {str(entry.reader)}
    else:
        kinds = _read_files(reading, files)
        corpus = reading.finish()
    checks.check_keys(reading, kinds)
    for language, text in corpus.texts.items():
        if not text.name:
            text.name, text.iso639_3 = identify(language)
    corpus.name_reference(entry.reference, label)
    if entry.languages:
        corpus.keep_languages([entry.reference, *entry.languages], label)
    corpus.align(entry.reference)
    if entry.common_units:
        if len({len(text.units) for text in corpus.texts.values()}) > 1:
            reading.note(
                f"the fewest units are in {corpus.sparsest()}; `languages:` can leave those out"
            )
        corpus.keep_common_units(label)
    if corpus.clusters:
        units = corpus.texts[entry.reference].units
        corpus.clusters = {unit: corpus.clusters[unit] for unit in units}
    checks.report(reading, corpus)
    return corpus
