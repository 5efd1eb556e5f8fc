"""A corpus's messages as records, in several languages and every format, as a text set."""

from pathlib import Path

from token_almanac.corpora import text_set
from token_almanac.steps.spec import Spec
from token_almanac.studies import formats, slices


def run(spec: Spec, out: Path) -> None:
    label = f"translations.{spec['name']}"
    groups = slices.by_language(label, text_set.read(Path(spec["corpus"])), spec["languages"])
    shared = slices.on_shared_units(label, groups)
    rows = formats.translated_texts({key: own[: formats.SIZES[-1]] for key, own in shared.items()})
    text_set.write(out, rows, **formats.LANGUAGE_LABELS)
