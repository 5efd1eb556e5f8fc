"""The replies that published runs hold, from which a run is reproduced with no server."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.row import table_of
from token_almanac.runs.tables.rows.reading import Answered
from token_almanac.studies.comprehension.replies import Reply

_TABLE = f"tables/{table_of(Answered).name}.csv"


def _replies(path: Path) -> Iterator[tuple[str, Reply]]:
    for row in typed_csv.read(path, Answered):
        was_rejected = row.verdict == "failed" and row.reason.startswith("HTTP")
        reply = Reply(
            text=row.reply,
            finish=row.finish,
            input_tokens=row.input_tokens,
            cache_read_tokens=row.cache_read_tokens,
            cache_write_tokens=row.cache_write_tokens,
            output_tokens=row.output_tokens or 0,
            error=row.reason if was_rejected else "",
        )
        if row.request:
            yield row.request, reply


def recorded(reports: Path, configfiles: Sequence[Path]) -> dict[str, Reply]:
    """A later run's reply wins, and over all that of a run whose own config.yaml is being run.
    Only that run's rejected requests are taken as they were; any other's are sent again."""
    tables = sorted([*reports.glob(f"*/{_TABLE}"), *reports.glob(f"*/*/{_TABLE}")])
    found = {key: reply for path in tables for key, reply in _replies(path) if not reply.error}
    for config in configfiles:
        if (config.parent / _TABLE).is_file():
            found.update(_replies(config.parent / _TABLE))
    return found
