"""A prepared data set: a line for each size and format."""

from dataclasses import dataclass

from token_almanac.pipeline.text_set import Text

BASELINE = "json_compact"


@dataclass(kw_only=True, slots=True)
class PreparedRendering(Text):
    records: int = 0
    format: str = ""
    fidelity: str = ""  # empty if the format can't hold the data
    note: str = ""
    excerpt: str = ""
    doubled: bool = False  # the same records written twice, which shows the fixed cost
    language: str = ""  # these three are for translated messages
    name: str = ""
    script: str = ""

    @property
    def plain(self) -> bool:
        return not (self.doubled or self.sample)

    def shown_as(self, source: str) -> tuple[str, str, str]:
        return "records", source, ""
