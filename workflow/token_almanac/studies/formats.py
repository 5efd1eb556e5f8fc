"""What records cost in each format, at each size and in each language."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from token_almanac.corpora import text_set
from token_almanac.errors import UserError
from token_almanac.formats.base import compact
from token_almanac.formats.comparison import MAX_MB
from token_almanac.formats.registry import BASELINE, FORMATS, render
from token_almanac.readers.json_text import Json
from token_almanac.studies.counts import Counted, ratio
from token_almanac.studies.samples import excerpt
from token_almanac.tables.ranking import is_ranked
from token_almanac.tables.schema import Row, Tables, grouped

SIZES = (1, 2, 10, 50, 200)
FIXED_COST_AT = 10
EXCERPT_AT = 2
EXCERPT_CHARS = 700
LABELS = {"part": str, "records": int, "format": str, "fidelity": str, "note": str, "excerpt": str}
LANGUAGE_LABELS = {**LABELS, "language": str, "name": str, "script": str}


def _rendered(value: Json, records: int, send: bool, quote: bool = False) -> Iterator[Row]:
    for name in FORMATS:
        made = render(value, name)
        labels = {"records": records, "format": name, "fidelity": made.fidelity, "note": made.note}
        shown = made.text[:EXCERPT_CHARS] if quote else ""
        yield text_set.row(made.text, send=send, part="rendering", excerpt=shown) | labels


def texts(label: str, data: Json, send: bool, samples: bool) -> Iterator[Row]:
    """The first N records in every format. A value that is not a list is one record."""
    if data == []:
        raise UserError(f"{label} has no records. Give it some.")
    if len(compact(data[: SIZES[-1]] if isinstance(data, list) else data)) > MAX_MB << 20:
        raise UserError(f"{label}: the records to render pass the limit of {MAX_MB} MB. Use fewer.")
    total = len(data) if isinstance(data, list) else 1
    for size in sorted({min(size, total) for size in SIZES}):
        value = data[:size] if isinstance(data, list) else data
        for row in _rendered(value, size, send, samples and size == min(EXCERPT_AT, total)):
            yield row
            if isinstance(value, list) and row["fidelity"] and size == min(FIXED_COST_AT, total):
                twice = FORMATS[row["format"]].write(value * 2)
                labels = {"part": "doubled", "records": size, "format": row["format"]}
                yield text_set.row(twice, send=send) | labels
    if samples:
        first = compact(data[0] if isinstance(data, list) else data)
        yield text_set.row(excerpt(first), send=False, sample=True, part="sample")


def translated_texts(by_language: dict[str, list[Row]]) -> Iterator[Row]:
    """The same units of a corpus as records, in each language and every format."""
    for language, rows in by_language.items():
        records = [{"id": index, "message": row["text"]} for index, row in enumerate(rows, 1)]
        about = {"language": language, "name": rows[0]["name"], "script": rows[0]["script"]}
        yield from (row | about for row in _rendered(records, len(records), rows[0]["send"]))


def cost_rows(dataset: Counted, *alike: str) -> list[Row]:
    """A row for each rendering and tokenizer, with its ratio to the `alike` compact JSON."""
    held = [row for row in dataset.rows if row["part"] == "rendering" and row["fidelity"]]
    rows = []
    for renderings in grouped(held, *alike).values():
        base = dataset.cells([row for row in renderings if row["format"] == BASELINE])
        for rendering in renderings:
            for tokenizer, cell in dataset.cells([rendering]).items():
                against = ratio(cell["tokens"], base[tokenizer]["tokens"])
                named = {"dataset": dataset.name, "ratio_to_compact_json": against}
                rows.append(rendering | cell | named)
    return rows


def _fixed_costs(dataset: Counted, rows: list[Row]) -> Iterator[Row]:
    """What is paid once is what doesn't double when the same records are written twice."""
    series = grouped(rows, "format", "tokenizer")
    for doubled in (row for row in dataset.rows if row["part"] == "doubled"):
        for tokenizer, twice in dataset.cells([doubled]).items():
            sizes = {row["records"]: row for row in series[doubled["format"], tokenizer]}
            fixed = 2 * sizes[doubled["records"]]["tokens"] - twice["tokens"]
            largest = sizes[max(sizes)]
            each = (largest["tokens"] - fixed) / largest["records"]
            yield largest | {"fixed_tokens": fixed, "tokens_per_record": each}


def _crossovers(rows: Sequence[Row]) -> Iterator[Row]:
    for cells in grouped(filter(is_ranked, rows), "tokenizer").values():
        series = {
            name: {row["records"]: row["tokens"] for row in sizes}
            for (name,), sizes in grouped(cells, "format").items()
        }
        for one, other in combinations(series, 2):
            a, b = series[one], series[other]
            order = [
                (size, (one, other) if a[size] < b[size] else (other, one))
                for size in sorted(a.keys() & b.keys())
                if a[size] != b[size]
            ]
            for (below, before), (above, after) in pairwise(order):
                if before != after:
                    yield cells[0] | {
                        "cheaper_below": before[0],
                        "cheaper_above": after[0],
                        "records_below": below,
                        "records_above": above,
                    }


def tabulate(dataset: Counted) -> Tables:
    rows = cost_rows(dataset, "records")
    return {
        "formats": rows,
        "renderings": [
            row | {"dataset": dataset.name} for row in dataset.rows if row["part"] == "rendering"
        ],
        "format_costs": list(_fixed_costs(dataset, rows)),
        "format_crossovers": list(_crossovers(rows)),
    }
