"""Signs that a corpus was misread, whatever its layout: a translation that is largely the
reference's own text, in the wrong script, or far shorter than a translation can be.

Tell the user what a reading ignored, dropped or doubts.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
from fontTools import unicodedata as ucd

from token_almanac.core.errors import UserError, note
from token_almanac.corpora.builder import CorpusBuilder
from token_almanac.corpora.parallel import ALL, Corpus
from token_almanac.languages import tags

COPIED = "largely the reference's own text, and perhaps untranslated"
FOREIGN = "not in the script of its label, which can name one, as sr-Latn does"
SHORT = "far shorter than the reference, and perhaps cut off or misaligned"

_MOST_COPIED = 1 / 3  # of the text's length
_LEAST_IN_SCRIPT = 1 / 4  # of its length
_SHORTEST = 0.45  # of the reference's length; Hebrew has about 0.56 of German's
_SAMPLE = 150  # units of each language, evenly spread
_LONGEST = 5000  # characters of each unit that are looked at
_FEW_LETTERS = 20  # too few to judge a length by
_RUN = 4  # words in a row, since related languages share single ones

# Placeholders, tags and addresses are the same in every language.
_NOT_PROSE = re.compile(r"\{[^{}]*\}|<[^<>]*>|%(?:\(\w+\)|[\d$.]*)\w+|`[^`]*`|https?://\S+")
_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*|[^\P{L}\p{Latin}](?:[^\P{L}\p{Latin}]|\p{M})*")
_MIXED = {
    **dict.fromkeys(("hans", "hant"), ("hani",)),
    "jpan": ("hani", "hira", "kana"),
    "kore": ("hang", "hani"),
    "aran": ("arab",),
}
# About how many Latin letters a character does the work of.
_DENSE = {
    "hani": 3,
    "yiii": 3,
    **dict.fromkeys(("hang", "hira", "kana", "ethi", "cans", "cher", "vaii"), 2),
}


class Sign(NamedTuple):
    language: str
    what: str
    unit: str  # the one that shows it best


class _Unit(NamedTuple):
    name: str
    words: Sequence[str]
    source: Sequence[str]


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_PROSE.sub(" ", text[:_LONGEST]).lower())


@functools.cache
def _script(character: str) -> str:
    return str(ucd.script(character)).lower()


def _lengths(words: Sequence[str]) -> Counter[str]:
    """The length in each script, as in Latin letters. A word's first letter gives its script."""
    lengths: Counter[str] = Counter()
    for word in words:
        script = _script(word[0])
        lengths[script] += len(word) * _DENSE.get(script, 1)
    return lengths


def _copied(unit: _Unit) -> int:
    """The length of the words that stand in a row as they do in the source."""
    size = min(_RUN, len(unit.source))
    if size < _RUN and len(unit.words) > 4 * size:  # a name that comes up in a longer text
        return 0
    runs = {tuple(unit.source[i : i + size]) for i in range(len(unit.source) - size + 1)}
    starts = (i for i in range(len(unit.words)) if tuple(unit.words[i : i + size]) in runs)
    shared = {index for start in starts for index in range(start, start + size)}
    return _lengths([unit.words[index] for index in shared]).total()


def _expected_scripts(language: str) -> tuple[str, ...]:
    """Nothing for a smaller language whose label names no script: many have several in use."""
    tag = tags.parse(language)
    if not tag or not tag.valid:
        return ()
    if len(tag.short) > 2 and not any(len(part) == 4 for part in tag.subtags):
        return ()
    script = tags.usual_script(tag)
    return _MIXED.get(script, (script,))


def _signs(language: str, units: Sequence[_Unit], other_language: bool) -> Iterator[Sign]:
    lengths = {unit.name: _lengths(unit.words) for unit in units}
    total = sum(each.total() for each in lengths.values())
    copied = {unit.name: _copied(unit) for unit in units if other_language}
    scripts = _expected_scripts(language)
    foreign = {
        name: sum(size for script, size in own.items() if script not in scripts)
        for name, own in lengths.items()
        if scripts
    }
    lost = {unit.name: _lengths(unit.source).total() - lengths[unit.name].total() for unit in units}
    whole = total + sum(lost.values())
    for what, sizes, most in (
        (COPIED, copied, _MOST_COPIED * total),
        (FOREIGN, foreign, (1 - _LEAST_IN_SCRIPT) * total),
        (SHORT, lost, (1 - _SHORTEST) * max(whole, _FEW_LETTERS)),
    ):
        if sum(sizes.values()) > most:
            yield Sign(language, what, max(sizes, key=sizes.__getitem__))
            return  # one cause often shows in several ways


def signs(corpus: Corpus, reference: str) -> Iterator[Sign]:
    """The corpus is aligned, so the reference has every unit."""
    own = corpus.texts[reference]
    source = functools.cache(lambda name: _words(own.units[name]))
    for language, text in corpus.texts.items():
        names = list(text.units)[:: len(text.units) // _SAMPLE + 1]
        units = [_Unit(name, _words(text.units[name]), source(name)) for name in names]
        alike = text is own or text.iso639_3 == own.iso639_3 != "und"  # as en-GB is to en
        yield from _signs(language, units, not alike)


_HARMLESS = ("text", "language", "unit", "subset", "split", "rows")
# Each of these changes what is counted, so a result without it is not the one asked for.
_BINDING = ("columns", "reference_text", "skip_if", "clusters")
_SHOWN = 8


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return ", ".join(items[:_SHOWN]) + more


def check_keys(reading: CorpusBuilder, kinds: set[str]) -> None:
    entry, files = reading.entry, " and ".join(sorted(kinds))
    unused = [
        key for key in (*_BINDING, *_HARMLESS) if entry.gives(key) and key not in reading.used
    ]
    for key in unused:
        if key in _BINDING:
            raise UserError(
                f"{reading.label}: `{key}` can't be applied to these {files} files. Correct or "
                "remove it; docs/your-data.md says where it works."
            )
    unused += [key for key in reading.options.unused_by(*kinds) if key not in reading.used]
    unused += ["format"] * bool(entry.reader and entry.format)
    for key in unused:
        reading.note(f"ignored `{key}`, which means nothing for these {files} files")


def _warn_if_misread(reading: CorpusBuilder, corpus: Corpus) -> None:
    found: dict[str, list[Sign]] = {}
    for sign in signs(corpus, reading.entry.reference):
        found.setdefault(sign.what, []).append(sign)
    for what, alike in found.items():
        first = alike[0]
        text = corpus.texts[first.language].units[first.unit]
        reading.note(
            f"counted, but {what}: {_listed([sign.language for sign in alike])}. Look at the unit "
            f"{first.unit[:80]!r}, which {first.language} has as {text[:80]!r}"
        )


def _doubts(reading: CorpusBuilder, corpus: Corpus) -> None:
    reference = corpus.texts[reading.entry.reference]
    unknown, copies = [], []
    for language, text in corpus.texts.items():
        if text.iso639_3 == "und":
            unknown.append(language)
        same = sum(reference.units[unit] == body for unit, body in text.units.items())
        if text.iso639_3 != reference.iso639_3 and same > len(text.units) / 4:
            copies.append(f"{language} ({same:,} of {len(text.units):,})")
    if unknown:
        reading.note(f"counted, but known as no language: {_listed(unknown)}")
    if copies:
        reading.note(
            f"counted, but equal to the reference and perhaps untranslated: {_listed(copies)}"
        )
    if len({len(text.units) for text in corpus.texts.values()}) > 1:
        reading.note(
            f"the languages rest on different units, the fewest in {corpus.sparsest()} of "
            f"{len(reference.units):,}; `common_units: true` compares all on the same"
        )
    if len(corpus.texts) == 1:
        reading.note("only the reference has text, so there is nothing to compare it with")


def report(reading: CorpusBuilder, corpus: Corpus) -> None:
    by_reason: dict[tuple[bool, str], list[str]] = {}
    for each in corpus.exclusions:
        if each.language != ALL or each.reason not in reading.named:
            size = f" ({each.units:,})" if each.units and not each.whole else ""
            by_reason.setdefault((each.whole, each.reason), []).append(each.language + size)
    if reading.entry.reader:  # the same in every run, and the page lists them
        if by_reason:
            reading.note("its reader leaves some text out; exclusions.csv has the reasons")
    else:
        for (whole, reason), languages in by_reason.items():
            reading.note(f"left out {'' if whole else 'in '}{_listed(languages)}: {reason}")
        _doubts(reading, corpus)
    _warn_if_misread(reading, corpus)
    for message in reading.notes:
        note(f"{reading.label}: {message}")
