"""Check a corpus after it is read, and print notes about what was left out or looks wrong.

A file may have a layout that we don't know. So whatever the format, each language's text is checked
for three signs of misreading: it is largely the reference's own text, it is in the wrong script, or
it is far shorter than a translation can be.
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
from token_almanac.corpora.parallel import ALL_LANGUAGES, Corpus
from token_almanac.languages import tags

# Config keys that change what is counted. If one can't be applied, the result would be wrong.
_ESSENTIAL_KEYS = ("columns", "reference_text", "skip_if", "clusters")
_IGNORABLE_KEYS = ("text", "language", "unit", "subset", "split", "rows")
_ITEMS_SHOWN = 8

_COPIED = "largely the reference's own text, and perhaps untranslated"
_WRONG_SCRIPT = "not in the script of its label, which can name one, as sr-Latn does"
_TOO_SHORT = "far shorter than the reference, and perhaps cut off or misaligned"

_MAX_COPIED_SHARE = 1 / 3
_MIN_SHARE_IN_SCRIPT = 1 / 4
_MIN_LENGTH_RATIO = 0.45  # to the reference; Hebrew has about 0.56 of German's length
_SAMPLE_UNITS = 150  # for each language, evenly spread
_SAMPLE_CHARS = 5000  # of each unit
_MIN_LETTERS = 20  # fewer are too few to judge a length by
_NGRAM_WORDS = 4  # related languages share single words, but seldom this many in a row

# Placeholders, tags, code and URLs are the same in every language.
_NOT_PROSE = re.compile(r"\{[^{}]*\}|<[^<>]*>|%(?:\(\w+\)|[\d$.]*)\w+|`[^`]*`|https?://\S+")
# A run of Latin letters, or a run of other letters.
_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*|[^\P{L}\p{Latin}](?:[^\P{L}\p{Latin}]|\p{M})*")
# About how many Latin letters one character of a dense script is worth.
_LETTERS_PER_CHARACTER = {
    "hani": 3,
    "yiii": 3,
    **dict.fromkeys(("hang", "hira", "kana", "ethi", "cans", "cher", "vaii"), 2),
}


class Suspicion(NamedTuple):
    language: str
    problem: str
    unit: str  # the unit that shows it best


class _SampledUnit(NamedTuple):
    id: str
    words: Sequence[str]
    reference_words: Sequence[str]


def check_config_keys(builder: CorpusBuilder, kinds: set[str]) -> None:
    """Report each key of the entry that had no effect on files of these formats."""
    entry = builder.entry
    formats = " and ".join(sorted(kinds))
    given = [key for key in (*_ESSENTIAL_KEYS, *_IGNORABLE_KEYS) if entry.gives(key)]
    given += builder.options.unused_by(*kinds)
    if entry.reader and entry.format:
        given.append("format")
    for key in given:
        if key in builder.used_keys:
            continue
        if key in _ESSENTIAL_KEYS:
            raise UserError(
                f"{builder.label}: `{key}` can't be applied to these {formats} files. Correct or "
                "remove it; docs/your-data.md says where it works."
            )
        builder.note(f"ignored `{key}`, which does not apply to these {formats} files")


def print_notes(builder: CorpusBuilder, corpus: Corpus) -> None:
    """Print the builder's notes, then what the aligned corpus lacks, then what looks wrong."""
    if not builder.entry.reader:
        _note_exclusions(builder, corpus)
        _note_doubtful_languages(builder, corpus)
    elif corpus.exclusions:  # these are the same in every run, and the page lists them
        builder.note("its reader leaves some text out; exclusions.csv has the reasons")
    _note_suspicions(builder, corpus)
    for message in builder.notes:
        note(f"{builder.label}: {message}")


def _short_list(items: list[str]) -> str:
    more = f" and {len(items) - _ITEMS_SHOWN:,} more" if len(items) > _ITEMS_SHOWN else ""
    return ", ".join(items[:_ITEMS_SHOWN]) + more


def _note_exclusions(builder: CorpusBuilder, corpus: Corpus) -> None:
    """Add one note for each reason, listing the languages that it applies to."""
    languages_by_reason: dict[tuple[bool, str], list[str]] = {}
    for each in corpus.exclusions:
        if each.language == ALL_LANGUAGES and each.reason in builder.noted_reasons:
            continue
        size = f" ({each.units:,})" if each.units and not each.whole else ""
        languages_by_reason.setdefault((each.whole, each.reason), []).append(each.language + size)
    for (whole, reason), languages in languages_by_reason.items():
        builder.note(f"left out {'' if whole else 'in '}{_short_list(languages)}: {reason}")


def _note_doubtful_languages(builder: CorpusBuilder, corpus: Corpus) -> None:
    reference = corpus.texts[builder.entry.reference]
    unknown, copies = [], []
    for language, translation in corpus.texts.items():
        if translation.iso639_3 == "und":
            unknown.append(language)
        total = len(translation.units)
        same = sum(reference.units[unit] == text for unit, text in translation.units.items())
        if translation.iso639_3 != reference.iso639_3 and same > total / 4:
            copies.append(f"{language} ({same:,} of {total:,})")
    if unknown:
        builder.note(f"counted, but not recognised as a language: {_short_list(unknown)}")
    if copies:
        builder.note(
            f"counted, but equal to the reference and perhaps untranslated: {_short_list(copies)}"
        )
    if corpus.is_uneven():
        builder.note(
            "the languages are measured on different units, the fewest in "
            f"{corpus.describe_smallest()} of {len(reference.units):,}; `common_units: true` "
            "compares all on the same"
        )
    if len(corpus.texts) == 1:
        builder.note("only the reference has text, so there is nothing to compare it with")


def _note_suspicions(builder: CorpusBuilder, corpus: Corpus) -> None:
    by_problem: dict[str, list[Suspicion]] = {}
    for suspicion in find_suspicions(corpus, builder.entry.reference):
        by_problem.setdefault(suspicion.problem, []).append(suspicion)
    for problem, suspicions in by_problem.items():
        languages = _short_list([suspicion.language for suspicion in suspicions])
        example = suspicions[0]
        text = corpus.texts[example.language].units[example.unit]
        builder.note(
            f"counted, but {problem}: {languages}. Look at the unit {example.unit[:80]!r}, which "
            f"{example.language} has as {text[:80]!r}"
        )


def find_suspicions(corpus: Corpus, reference: str) -> Iterator[Suspicion]:
    """Yield at most one sign of misreading for each language of an aligned corpus."""
    original = corpus.texts[reference]
    reference_words = functools.cache(lambda unit: _words(original.units[unit]))
    for language, translation in corpus.texts.items():
        step = len(translation.units) // _SAMPLE_UNITS + 1
        sample = [
            _SampledUnit(unit, _words(translation.units[unit]), reference_words(unit))
            for unit in list(translation.units)[::step]
        ]
        # en-GB is expected to repeat most of en.
        may_copy = translation is original or translation.iso639_3 == original.iso639_3 != "und"
        if suspicion := _check_language(language, sample, may_copy):
            yield suspicion


def _check_language(
    language: str, sample: Sequence[_SampledUnit], may_copy: bool
) -> Suspicion | None:
    """Return the first check that fails. One cause often fails several."""
    scripts = tags.expected_scripts(language)
    # For each check, the number of letters at fault in each unit.
    copied, wrong_script, missing = {}, {}, {}
    length = reference_length = 0
    for unit in sample:
        by_script = _length_by_script(unit.words)
        unit_reference_length = _length_by_script(unit.reference_words).total()
        length += by_script.total()
        reference_length += unit_reference_length
        missing[unit.id] = unit_reference_length - by_script.total()
        if not may_copy:
            copied[unit.id] = _copied_length(unit)
        if scripts:
            wrong_script[unit.id] = by_script.total() - sum(by_script[each] for each in scripts)
    for problem, letters, allowed in (
        (_COPIED, copied, _MAX_COPIED_SHARE * length),
        (_WRONG_SCRIPT, wrong_script, (1 - _MIN_SHARE_IN_SCRIPT) * length),
        (_TOO_SHORT, missing, (1 - _MIN_LENGTH_RATIO) * max(reference_length, _MIN_LETTERS)),
    ):
        if sum(letters.values()) > allowed:
            return Suspicion(language, problem, max(letters, key=letters.__getitem__))
    return None


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_PROSE.sub(" ", text[:_SAMPLE_CHARS]).lower())


@functools.cache
def _script(character: str) -> str:
    return str(ucd.script(character)).lower()


def _length_by_script(words: Sequence[str]) -> Counter[str]:
    """Measure words in Latin-letter equivalents. A word's first letter gives its script."""
    lengths: Counter[str] = Counter()
    for word in words:
        script = _script(word[0])
        lengths[script] += len(word) * _LETTERS_PER_CHARACTER.get(script, 1)
    return lengths


def _copied_length(unit: _SampledUnit) -> int:
    """Measure the words that belong to an n-gram which the reference's text also has."""
    words, reference = unit.words, unit.reference_words
    n = min(_NGRAM_WORDS, len(reference))
    if n < _NGRAM_WORDS and len(words) > 4 * n:  # probably a name, within a longer text
        return 0
    ngrams = {tuple(reference[start : start + n]) for start in range(len(reference) - n + 1)}
    starts = (start for start in range(len(words)) if tuple(words[start : start + n]) in ngrams)
    copied = {index for start in starts for index in range(start, start + n)}
    return _length_by_script([words[index] for index in copied]).total()
