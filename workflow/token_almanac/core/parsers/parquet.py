"""Parse a Parquet file into rows, refusing one that decompresses past the size limit."""

from typing import Any

from token_almanac.core.errors import UserError

MAX_ROWS = 20_000_000


def parse(data: bytes, name: str, limit_mb: int) -> list[dict[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    limit = limit_mb << 20
    too_large = UserError(f"{name} unpacks past the limit of {limit_mb} MB. Use a part of it.")
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        if file.metadata.num_rows > MAX_ROWS:
            raise UserError(f"{name} passes the limit of {MAX_ROWS:,} rows. Use a part of it.")
        groups = (file.metadata.row_group(index) for index in range(file.num_row_groups))
        group_sizes = [group.total_byte_size for group in groups]
        if sum(group_sizes) > limit:
            raise too_large

        # A repeated value is stored once, so each row may expand to the size of its whole group.
        # Keep the batches small enough that even then one fits in memory.
        batch_rows = min(1024, max(limit, 256 << 20) // max([1, *group_sizes]))
        batches = []
        size = 0
        for batch in file.iter_batches(batch_rows, use_threads=False):
            size += batch.nbytes
            if size > limit:
                raise too_large
            batches.append(batch)
        return [row for batch in batches for row in batch.to_pylist()]
    except (pyarrow.ArrowException, OSError, ValueError):
        raise UserError(f"{name} is not a whole Parquet file. Write it again.") from None
