"""A parallel corpus to a text set, and to a Parquet file for the user's own analysis.

Simple checks of how a text is written: its word separator, normal form and script.
"""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

import pyarrow as pa
import pyarrow.parquet as pq
from fontTools import unicodedata as ucd

from token_almanac.config.texts import CorpusEntry
from token_almanac.corpora.parallel import Corpus, Translation
from token_almanac.corpora.read import read_corpus
from token_almanac.languages import identity
from token_almanac.languages.identity import ZAWGYI, text_name
from token_almanac.languages.standard import Variety, speakers, standard_texts
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import choose_units
from token_almanac.studies.languages.units import ABOUT, Unit, Writing

# The space, the Ethiopic wordspace, the zero-width space and the no-break space.
_SEPARATORS = " \u1361\u200b\u00a0"
_AS_HAN = {"Hira": "Hani", "Kana": "Hani"}  # Japanese mixes the three
_NOT_NFC, _OTHER_SCRIPT, _SPACING = 0.25, 0.1, 2  # the least differences that count as a cause
_ZAWGYI = 0.03  # of the words


def measure(units: Mapping[str, str]) -> Writing:
    characters = Counter("".join(units.values()))
    scripts: Counter[str] = Counter()
    for character, count in characters.items():
        if unicodedata.category(character)[0] in "LM":
            script = ucd.script(character)
            scripts[_AS_HAN.get(script, script)] += count
    del scripts["Zinh"]  # accents belong to no script of their own
    letters = scripts.total() or 1
    separator = max(_SEPARATORS, key=characters.__getitem__)
    not_nfc = sum(not unicodedata.is_normalized("NFC", text) for text in units.values())
    return Writing(
        separator=separator,
        separators=characters[separator] / letters,
        not_nfc=not_nfc / len(units),
        in_script=max(scripts.values(), default=letters) / letters,
    )


def is_zawgyi(burmese: str) -> bool:
    """Zawgyi is an older encoding of Burmese, on Unicode's code points. It stores two signs
    before their consonant, so they start many of its words, and in Unicode none."""
    words = burmese.split()
    return sum(word[0] in "\u1031\u103b" for word in words) > _ZAWGYI * len(words)


def _spoken(separator: str) -> str:
    return "spaces" if separator == " " else f"U+{ord(separator):04X} {unicodedata.name(separator)}"


def unusual(own: Writing, others: Sequence[Writing]) -> list[str]:
    """Where it departs from plain writing (spaces, NFC) and the others don't."""
    found = []
    if own.separator != " " and all(other.separator != own.separator for other in others):
        found.append(f"it parts words with {_spoken(own.separator)}")
    if own.not_nfc - max(other.not_nfc for other in others) > _NOT_NFC:
        found.append(f"{own.not_nfc:.0%} of its units are not in normal form NFC")
    return found


def differences(own: Writing, others: Sequence[Writing]) -> list[str]:
    """As `unusual`, and also where the others agree on what it doesn't do.

    Script is checked only here, since most interface messages hold some names in Latin letters.
    """
    found = unusual(own, others)
    theirs = {other.separator for other in others}
    if own.separator == " " and " " not in theirs:
        found.append(f"it parts words with spaces, and the others with {_spoken(min(theirs))}")
    if min(other.not_nfc for other in others) - own.not_nfc > _NOT_NFC:
        found.append("the others are not in normal form NFC")
    if min(other.in_script for other in others) - own.in_script > _OTHER_SCRIPT:
        found.append(f"{1 - own.in_script:.0%} of its letters are in another script")
    usual = median(other.separators for other in others)
    if theirs == {own.separator} == {" "} and own.separators > _SPACING * usual:
        found.append("it has over twice the others' spaces")
    return found


_SCRIPT_SAMPLE = 100_000
_PARQUET = pa.schema(
    [(name, pa.string()) for name in ("language", "unit", "name", "iso639_3", "script", "text")]
    + [(name, pa.int64()) for name in ("chars", "bytes", "words", "lines")]
    + [(name, pa.bool_()) for name in ("more", "sample", "send")]
)


def _variety(label: str, text: Translation) -> Variety:
    name, code = (text.name, text.iso639_3) if text.name else identity.identify(label)
    start = "".join(body for _, body in sorted(text.units.items()))[:_SCRIPT_SAMPLE]
    script = identity.script_of(start)
    if code == "mya" and is_zawgyi(start):
        return Variety(label, name + ZAWGYI, code, script, zawgyi=True)
    return Variety(label, name, code, script)


def _texts(
    corpus: Corpus, entry: CorpusEntry, varieties: list[Variety], standard: set[str]
) -> Iterator[list[Unit]]:
    units = {language: text.units for language, text in corpus.texts.items()}
    shown = choose_units(units[entry.reference], units) if entry.samples else {}
    clusters = {name: at for at, name in enumerate(sorted({*corpus.clusters.values()}))}
    for variety in varieties:
        label, given = variety.label, variety.name
        name = text_name(label, variety.tag, given, label in standard)
        # The reference shows every unit that another language does, to stand beside it.
        samples = set(shown.values()) if label == entry.reference else {shown.get(label)}
        yield [
            Unit(
                text=body,
                send=entry.send_to_providers,
                sample=unit in samples,
                language=label,
                unit=unit,
                name=name,
                iso639_3=variety.code,
                script=variety.script,
                standard=label in standard,
                corpus_name=given,
                cluster=clusters[corpus.clusters[unit]] if clusters else None,
            )
            for unit, body in units[label].items()
        ]


def _exported(texts: Iterator[list[Unit]], path: Path) -> Iterator[Unit]:
    """Pass the units on, and write each language to Parquet once their sizes are filled in."""
    with pq.ParquetWriter(path, _PARQUET) as writer:
        for units in texts:
            yield from units
            columns = {name: [getattr(unit, name) for unit in units] for name in _PARQUET.names}
            writer.write_table(pa.table(columns, _PARQUET))


def prepare(job: Job, source: Input[CorpusEntry]) -> None:
    entry = source.pinned()
    corpus = read_corpus(source.label, entry, source.files())
    varieties = [_variety(label, text) for label, text in sorted(corpus.texts.items())]
    standard = standard_texts(varieties)
    texts = _texts(corpus, entry, varieties, {variety.label for variety in standard})
    job.write_texts(source.name, Unit, _exported(texts, job.folder() / "texts.parquet"))
    dropped = [(each.language, each.whole, each.reason, each.units) for each in corpus.exclusions]
    about = {
        "reference": entry.reference,
        "exclusions": dropped,
        "speakers": speakers(standard),
        "typical": entry.typical,
        "published": entry.published.plain() if entry.published else None,
        "writing": {label: measure(text.units) for label, text in corpus.texts.items()},
    }
    (job.folder() / ABOUT).write_text(json.dumps(about))
    job.log(f"{len(corpus.texts):,} languages; the reference is {entry.reference}")
