"""Generate the table reference in docs/tables.md from the row classes. `make docs` runs this."""

import sys
from collections.abc import Iterator
from pathlib import Path

from token_almanac.runs.tables.schema import BY_STUDY

HEADING = "## The tables\n"
_TYPE_NAMES = {str: "text", int: "integer", bool: "true or false"}


def _lines() -> Iterator[str]:
    for tables in BY_STUDY.values():
        for table in tables:
            yield f"\n### {table.name}.csv\n\n{' '.join(str(table.row.__doc__).split())}\n"
            yield "| Column | Type | Unit | Meaning |\n|---|---|---|---|"
            for column in table.fields:
                name = f"**{column.name}**" if column.key else column.name
                kind = _TYPE_NAMES.get(column.kind, f"{column.about.decimals} decimals")
                yield f"| {name} | {kind} | {column.about.unit} | {column.about.meaning} |"


def updated(page: str) -> str:
    """Return the document with everything after its `HEADING` generated again."""
    return page.partition(HEADING)[0] + HEADING + "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(updated(path.read_text("utf-8")), "utf-8")
