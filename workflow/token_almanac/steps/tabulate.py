"""Gather every tokenizer's counts into tables."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from token_almanac.corpora import text_set
from token_almanac.steps.spec import Spec
from token_almanac.studies import budgets, content, formats, language_summaries, languages, samples
from token_almanac.studies.counts import Counted, Counts
from token_almanac.tables import csv_file
from token_almanac.tables.schema import Row, Tables

# A study that was asked for has its table, even with nothing to measure.
_MAIN_TABLES = ("languages", "formats", "content", "budgets")


def _tables_of(part: Spec, counted: Counted) -> Iterator[Tables]:
    folder = Path(part["folder"])
    match part["step"]:
        case "corpus":
            yield languages.tabulate(counted, part["reference"])
            yield {"exclusions": csv_file.read(folder / "exclusions.csv")[1]}
        case "records":
            yield formats.tabulate(counted)
        case "translations":
            yield {"format_languages": formats.cost_rows(counted, "language")}
        case "documents" | "generated":
            yield content.tabulate(counted)
        case "evaluations":
            yield budgets.references(counted)
    if any(row["sample"] for row in counted.rows):
        yield samples.tabulate(part["step"], counted, text_set.stream(folder))


def run(spec: Spec, out: Path) -> None:
    tables: Tables = defaultdict(
        list, {name: [] for name in spec["studies"] if name in _MAIN_TABLES}
    )
    about: dict[str, Row] = {
        name: entry | json.loads(Path(entry["folder"], "info.json").read_text())
        for name, entry in spec["tokenizers"].items()
    }
    tables["tokenizers"] = [row | {"tokenizer": name} for name, row in about.items()]
    for part in spec["sets"]:
        rows = text_set.read_labels(Path(part["folder"]))
        for index, row in enumerate(rows):
            row["index"] = index
        counts = {
            name: Counts.load([Path(shard) for shard in shards], about[name]["estimate"])
            for name, shards in part["counts"].items()
        }
        for made in _tables_of(part, Counted(part["name"], rows, counts)):
            for name, found in made.items():
                tables[name] += found
    if tables.get("languages"):
        tables.update(language_summaries.tabulate(tables["languages"]))
    csv_file.write_all(out, tables)
