"""Read a corpus entry's files as aligned texts. `read_corpus` is the entry point."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from token_almanac.config.texts import CorpusEntry
from token_almanac.core import globs
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.data_file import KINDS, kind_of
from token_almanac.corpora import checks, data_files, gettext, lines, published, tmx, wmt22, xliff
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.corpora.parallel import Corpus
from token_almanac.download.selection import Files, below_fixed_folder
from token_almanac.languages import matching, tags
from token_almanac.languages.identity import identify

# The values of an entry's `reader:`.
_PUBLISHED_READERS = {
    "udhr": published.read_udhr,
    "django": published.read_django,
    "lighthouse": published.read_lighthouse,
    "scratch": published.read_scratch,
    "osm_help": published.read_osm_help,
    "mgsm": published.read_mgsm,
    "wmt22_from_english": wmt22.read_from_english,
    "wmt22_into_english": wmt22.read_into_english,
}
_ADD_FILES_BY_KIND = {
    **dict.fromkeys(KINDS, data_files.add_files),
    "po": gettext.add_files,
    "xliff": xliff.add_files,
    "tmx": tmx.add_files,
    "lines": lines.add_files,
}
_SUPPORTED = (*KINDS, "po", "xliff", "tmx")
# Any other suffix means plain lines, except these, whose syntax would be counted as text.
_UNSUPPORTED = {
    *("xml", "resx", "resw", "plist", "stringsdict", "xcstrings", "strings", "properties", "ftl"),
    *("ini", "toml", "json5", "js", "mjs", "cjs", "ts", "php", "py", "html", "htm"),
    *("sgm", "srt", "vtt", "conllu", "mo", "qm", "xls", "ods", "docx", "pdf", "arrow"),
    *("zip", "bz2", "xz", "zst"),
}
# A language tag with a script or a region, such as pt_BR or zh-Hant-TW, as a whole word.
_COMPOUND_TAG = re.compile(r"(?<![^\W_])[a-z]{2,3}([_-]([A-Z][a-z]{3}|[A-Z]{2}|\d{3}))+(?![^\W_])")


def read_corpus(label: str, entry: CorpusEntry, files: Files) -> Corpus:
    """Read and align a corpus, and print notes about what was left out.

    `label` names the entry in messages. The reference's text is in `texts[entry.reference]`.
    """
    builder = CorpusBuilder(label, entry)
    if entry.reader:
        kinds = {str(entry.reader)}
        corpus = _PUBLISHED_READERS[entry.reader](files)
    else:
        kinds = _add_files(builder, files)
        corpus = builder.finish()
    checks.check_config_keys(builder, kinds)

    for language, translation in corpus.texts.items():
        if not translation.name:
            translation.name, translation.iso639_3 = identify(language)
    corpus.set_reference(entry.reference, label)
    if entry.languages:
        corpus.keep_languages([entry.reference, *entry.languages], label)
    corpus.align(entry.reference)
    if entry.common_units:
        if corpus.is_uneven():
            builder.note(
                f"the fewest units are in {corpus.describe_smallest()}; `languages:` can leave "
                "those out"
            )
        corpus.keep_common_units(label)
    if corpus.clusters:
        reference_units = corpus.texts[entry.reference].units
        corpus.clusters = {unit: corpus.clusters[unit] for unit in reference_units}

    checks.print_notes(builder, corpus)
    return corpus


def _add_files(builder: CorpusBuilder, files: Files) -> set[str]:
    """Pass the files to the module for their format. Return the formats that were found."""
    wanted = builder.entry.clusters  # for plain lines, this names a file and not a column
    clusters_file = next(
        (name for name in files if wanted and f"/{name}".endswith(f"/{wanted}")), None
    )
    text_files = _classify(builder, {name: files[name] for name in files if name != clusters_file})
    kinds = {file.kind for file in text_files}
    functions = {_ADD_FILES_BY_KIND[kind] for kind in kinds}
    if len(functions) > 1:
        raise UserError(
            f"{builder.label} matches {' and '.join(sorted(kinds))} files, whose units can't be "
            "aligned. Narrow its path to one format."
        )
    (add_files,) = functions
    add_files(builder, text_files)
    if clusters_file and kinds == {"lines"} and not text_files[0].prefix:
        lines.add_clusters(builder, File(clusters_file, files[clusters_file], "lines"))
    return kinds


def _classify(builder: CorpusBuilder, files: Files) -> list[File]:
    """Work out each file's format from its name, and its language if the path has {language}."""
    entry = builder.entry
    patterns = [
        globs.to_regex(pattern)
        for source in entry.candidates
        for pattern in below_fixed_folder(source.files or [Path(source.address).as_posix()])[1]
        if globs.LANGUAGE in pattern
    ]
    if patterns:
        usable = _classify_by_language(builder, files, patterns)
    else:
        every = [File(name, path, entry.format or kind_of(name)) for name, path in files.items()]
        usable = [file for file in every if file.kind in _SUPPORTED]
        others = [file.name for file in every if file.kind not in _SUPPORTED]
        builder.drop_named("file(s)", others, "have no readable format")
    if not usable:
        raise UserError(
            f"{next(iter(files), builder.label)} is not named .{', .'.join(_SUPPORTED)}. Name its "
            "format with `format:`, or for one file per language, put {language} in the path."
        )
    return usable


def _classify_by_language(
    builder: CorpusBuilder, files: Files, patterns: list[re.Pattern[str]]
) -> list[File]:
    usable, others = [], []
    for name, path in files.items():
        splits = [split for pattern in patterns if (split := _split_language(pattern, name))]
        if not splits:
            others.append(name)
            continue
        # Both {language}.yml and devise.{language}.yml match devise.en.yml. Take the shorter label.
        language, rest = min(splits, key=lambda split: len(split[0]))
        kind = builder.entry.format or kind_of(rest)
        usable.append(File(name, path, kind, language, prefix=f"{rest}:"))

    if any(file.kind in _SUPPORTED for file in usable):  # skip the likes of a .mo beside each .po
        others += [file.name for file in usable if file.kind not in _SUPPORTED]
        usable = [file for file in usable if file.kind in _SUPPORTED]
    for file in usable:
        if file.kind in _UNSUPPORTED:
            raise UserError(
                f"{file.name}: .{file.kind} files are not supported, and as lines their syntax "
                "would count as text. Export them as XLIFF, gettext, JSON or a table. If each line "
                "is plain text, say `format: lines`."
            )
    builder.drop_named("file(s)", others, "have no language or no readable format")

    # Unit ids need a prefix only where a language has several files, whose keys could collide.
    files_per_language = Counter(matching.spelling(file.language) for file in usable)
    needs_prefix = (
        max(files_per_language.values(), default=0) > 1
        and len({file.prefix for file in usable}) > 1
    )
    return [
        replace(
            file,
            kind=file.kind if file.kind in _SUPPORTED else "lines",
            prefix=file.prefix if needs_prefix else "",
        )
        for file in usable
    ]


def _split_language(pattern: re.Pattern[str], name: str) -> tuple[str, str] | None:
    """Split a file name into its language and the rest: `de/app.po` gives ("de", "*/app.po")."""
    match = pattern.fullmatch(name)
    if not match:
        return None
    start, end = match.span("language")
    # A * next to {language} may have taken half of a tag: *_{language}.arb finds only "BR" in
    # app_pt_BR.arb. Widen the match if the whole tag is a real language and fits the pattern.
    for compound in _COMPOUND_TAG.finditer(name):
        contains_match = compound.start() <= start and end <= compound.end()
        if contains_match and compound[0] != match["language"]:
            tag = tags.parse(compound[0])
            masked = pattern.fullmatch(name.replace(compound[0], "x"))
            if masked and masked["language"] == "x" and tag and tag.valid and tags.speakers(tag):
                start, end = compound.span()
    language = name[start:end]
    rest = f"{name[:start]}*{name[end:]}"
    return language, re.sub(rf"(?<![^\W_]){re.escape(language)}(?![^\W_])", "*", rest)
