"""Write content.csv: the tokens of each kind of content on each tokenizer."""

from collections.abc import Iterator

from token_almanac.core.metrics import group, len4_error, ratio
from token_almanac.pipeline.count_results import Counted
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.content import Content
from token_almanac.studies.content.texts import ContentItem


def tabulate(content: Counted[ContentItem]) -> Iterator[Content]:
    counted = (item for item in content.texts if not item.sample)
    for (kind, name), blocks in group(counted, lambda item: (item.kind, item.name)).items():
        # A long document is stored as several blocks, which together count as one item.
        items = sum(item.items for item in blocks if not item.more)
        for cell in content.cells(blocks).values():
            yield Content(
                kind=kind,
                name=name,
                tokenizer=cell.tokenizer,
                items=items,
                chars=cell.chars,
                bytes=cell.bytes,
                words=cell.words,
                lines=cell.lines,
                tokens=cell.tokens,
                tokens_per_item=ratio(cell.tokens, items),
                len4_error=len4_error(cell.chars, cell.tokens),
                valid=cell.valid,
                preserves_text=cell.preserves_text,
                estimate=cell.estimate,
                chars_per_token=ratio(cell.chars, cell.tokens),
                tokens_per_word=ratio(cell.tokens, cell.words),
                tokens_per_line=ratio(cell.tokens, cell.lines),
                unknown_rate=cell.unknown_rate,
                trained_on=cell.trained_on,
            )


def write(job: Job, labels: list[str]) -> None:
    text_sets = (job.counted(label, ContentItem) for label in labels)
    job.write(Content, [row for text_set in text_sets for row in tabulate(text_set)])
