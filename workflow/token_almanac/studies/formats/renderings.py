"""One line of a data set's text set: some of its records, written in one format."""

from dataclasses import dataclass

from token_almanac.pipeline.text_set import Text

# As in formats/registry.py. Importing that would make every job that uses this class depend on the
# formats' code and libraries.
BASELINE = "json_compact"


@dataclass(kw_only=True, slots=True)
class PreparedRendering(Text):
    records: int = 0
    format: str = ""
    fidelity: str = ""  # empty if the format can't hold the data
    note: str = ""
    excerpt: str = ""
    doubled: bool = False  # the same records written twice, to measure the fixed cost
    language: str = ""  # this and the next three are set for translated messages
    tag: str = ""
    name: str = ""
    script: str = ""

    @property
    def plain(self) -> bool:
        """Return whether this is an ordinary rendering, not a doubled one or a sample to show."""
        return not (self.doubled or self.sample)

    def shown_as(self, source: str) -> tuple[str, str, str]:
        return "records", source, ""
