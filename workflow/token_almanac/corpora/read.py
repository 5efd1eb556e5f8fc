"""A corpus entry and its files to aligned texts."""

from token_almanac.config.texts import CorpusEntry
from token_almanac.core.errors import UserError
from token_almanac.corpora import (
    data_files,
    django,
    gettext,
    lines,
    mgsm,
    packages,
    remarks,
    tmx,
    udhr,
    xliff,
)
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.corpora.layout import lay_out
from token_almanac.corpora.parallel import Corpus
from token_almanac.download.selection import Files
from token_almanac.languages.language_info import identify

READERS = {
    "udhr": udhr.read_udhr,
    "django": django.read_django,
    "lighthouse": packages.read_lighthouse,
    "scratch": packages.read_scratch,
    "osm_help": packages.read_osm_help,
    "mgsm": mgsm.read_mgsm,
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
    remarks.check_keys(reading, kinds)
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
    remarks.report(reading, corpus)
    return corpus
