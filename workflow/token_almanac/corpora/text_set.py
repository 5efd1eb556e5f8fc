"""A text set: a folder whose texts.parquet holds everything that a tokenizer is to count.

Each row is a text, with labels that its study reads back beside the counts. A long document runs
over several rows, so that no job holds it whole.
"""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Row = dict[str, Any]
FILE = "texts.parquet"
GROUP_BYTES = 8 << 20
_SIZES = ("chars", "bytes", "words", "lines")
_FLAGS = (
    "more",  # the text goes on in the next row
    "sample",  # its pieces may be shown
    "send",  # it may go to a provider
)


def schema(**labels: type) -> pa.Schema:
    types = {str: pa.string(), int: pa.int64(), bool: pa.bool_()}
    columns = {**labels, "text": str, **dict.fromkeys(_SIZES, int), **dict.fromkeys(_FLAGS, bool)}
    return pa.schema([(name, types[kind]) for name, kind in columns.items()])


def row(text: str, *, send: bool, sample: bool = False, **labels: Any) -> Row:
    return {
        **labels,
        "text": text,
        "chars": len(text),
        "bytes": len(text.encode()),
        "words": len(text.replace("\u1361", " ").split()),  # Ethiopic has its own word space
        "lines": text.count("\n") + (bool(text) and not text.endswith("\n")),
        "more": False,
        "sample": sample,
        "send": send,
    }


def rows_of_blocks(blocks: Iterable[str], *, send: bool, **labels: Any) -> Iterator[Row]:
    """One long text as several rows, whose sizes add up to those of the whole."""
    filled = itertools.chain(filter(None, blocks), [""])
    block = next(filled)
    if not block:
        yield row("", send=send, **labels)
    for following in filled:
        made = row(block, send=send, **labels)
        if following:
            made["more"] = True
            made["lines"] = block.count("\n")
            made["words"] -= all(
                not c.isspace() and c != "\u1361" for c in block[-1] + following[0]
            )
        yield made
        block = following


def write(folder: Path, rows: Iterable[Row], **labels: type) -> None:
    columns = schema(**labels)
    with pq.ParquetWriter(folder / FILE, columns) as writer:
        batch, size = [], 0
        for item in rows:
            batch.append(item)
            size += item["bytes"]
            if size > GROUP_BYTES:
                writer.write_table(pa.Table.from_pylist(batch, columns))
                batch, size = [], 0
        writer.write_table(pa.Table.from_pylist(batch, columns))


def read(folder: Path) -> list[Row]:
    rows: list[Row] = pq.ParquetFile(folder / FILE).read().to_pylist()
    return rows


def read_labels(folder: Path) -> list[Row]:
    """Every row without its text."""
    file = pq.ParquetFile(folder / FILE)
    rows: list[Row] = file.read([n for n in file.schema_arrow.names if n != "text"]).to_pylist()
    return rows


def whole_texts(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows with each long text joined up again."""
    held = []
    for item in rows:
        held.append(item["text"])
        if not item["more"]:
            yield {**item, "text": "".join(held)}
            held = []


def stream(folder: Path, shard: int = 0, shards: int = 1) -> Iterator[Row]:
    """One shard's rows, a row group at a time. No text is split between shards."""
    file = pq.ParquetFile(folder / FILE)
    total = file.metadata.num_rows
    more = file.read(["more"])["more"]

    def boundary(index: int) -> int:
        at: int = total * index // shards
        while 0 < at < total and more[at - 1].as_py():
            at += 1
        return at

    start, stop, offset = boundary(shard), boundary(shard + 1), 0
    for group in range(file.num_row_groups):
        size = file.metadata.row_group(group).num_rows
        first, last = max(start - offset, 0), min(stop - offset, size)
        if first < last:
            table = file.read_row_group(group, ["text", *_FLAGS], use_threads=False)
            yield from table.slice(first, last - first).to_pylist()
        offset += size
