"""The rows of a Parquet file."""

from typing import Any

from token_almanac.core.errors import UserError

MAX_ROWS = 20_000_000


def read(data: bytes, name: str, limit_mb: int) -> list[dict[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    too_large = UserError(f"{name} unpacks past the limit of {limit_mb} MB. Use a part of it.")
    batches, size = [], 0
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        if file.metadata.num_rows > MAX_ROWS:
            raise UserError(f"{name} passes the limit of {MAX_ROWS:,} rows. Use a part of it.")
        sizes = [file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)]
        if sum(sizes) > limit_mb << 20:
            raise too_large
        # A repeated value is stored once, so every row may be as large as its whole group.
        at_once = min(1024, (max(limit_mb, 256) << 20) // max([1, *sizes]))
        for batch in file.iter_batches(at_once, use_threads=False):
            if (size := size + batch.nbytes) > limit_mb << 20:
                raise too_large
            batches.append(batch)
        return [row for batch in batches for row in batch.to_pylist()]
    except (pyarrow.ArrowException, OSError, ValueError):
        raise UserError(f"{name} is not a whole Parquet file. Write it again.") from None
