"""The seeded identifiers and the spellings, as a text set."""

from pathlib import Path

from token_almanac.corpora import text_set
from token_almanac.steps.spec import Spec
from token_almanac.studies import content


def run(spec: Spec, out: Path) -> None:
    text_set.write(out, content.generated_texts(), **content.LABELS)
