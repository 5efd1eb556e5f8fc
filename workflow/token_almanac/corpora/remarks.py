"""Tell the user what a reading ignored, dropped or doubts."""

from token_almanac.core.errors import UserError, note
from token_almanac.corpora import misreading
from token_almanac.corpora.builder import CorpusBuilder
from token_almanac.corpora.parallel import ALL, Corpus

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
    found: dict[str, list[misreading.Sign]] = {}
    for sign in misreading.signs(corpus, reading.entry.reference):
        found.setdefault(sign.what, []).append(sign)
    for what, signs in found.items():
        first = signs[0]
        text = corpus.texts[first.language].units[first.unit]
        reading.note(
            f"counted, but {what}: {_listed([sign.language for sign in signs])}. Look at the unit "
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
