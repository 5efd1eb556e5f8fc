"""What records cost in each format."""

from collections.abc import Iterator

from token_almanac.report.view import (
    Cell,
    Finding,
    Section,
    View,
    marked,
    plural,
    spoken,
    times,
    where,
)
from token_almanac.tables.ranking import is_ranked
from token_almanac.tables.schema import Row, grouped

RATIO = "ratio_to_compact_json"


def _largest(rows: list[Row]) -> list[Row]:
    most = max(row["records"] for row in rows)
    return where(rows, records=most)


def _cell(row: Row | None) -> Cell:
    return marked(row, f"{times(row[RATIO])} {row['fidelity']}" if row and row[RATIO] else "0")


def _findings(context: Row, largest: dict[str, list[Row]]) -> Iterator[Finding]:
    lead = context["lead"]
    ranked = [row for rows in largest.values() for row in rows if is_ranked(row)]
    if best := context["best"]:
        size = f"{plural(best['records'], 'record')} of {best['dataset']} on {lead}"
        sentence = (
            f"For {size}, the cheapest format that keeps the data exact is "
            f"{spoken(best['format'])}, at {times(best[RATIO])} the tokens of compact JSON."
            if best[RATIO] < 1
            else f"For {size}, no format that keeps the data exact costs less than compact JSON."
        )
        if yaml := [row[RATIO] for row in where(ranked, format="yaml")]:
            sentence += (
                f" YAML costs more than compact JSON on {sum(ratio > 1 for ratio in yaml)} of "
                f"{plural(len(yaml), 'data set')}."
            )
        yield Finding(times(best[RATIO]), sentence, "format-ranking")
    if escaped := context["escaped"]:
        yield Finding(
            times(escaped[RATIO]),
            f"Escaping JSON to ASCII takes a {escaped['name']} payload to "
            f"{times(escaped[RATIO])} its tokens on {lead}.",
            "format-languages",
        )
    for name, words in (("json_indented", "Indented JSON"), ("xml", "XML"), ("csv", "CSV")):
        for row in where(ranked, format=name, dataset=context["dataset"]):
            yield Finding(
                times(row[RATIO]),
                f"{words} takes {times(row[RATIO])} the tokens of compact JSON for "
                f"{plural(row['records'], 'record')} of {row['dataset']} on {lead}; its fidelity "
                f"is {row['fidelity']}.",
                "format-sizes",
            )


def build(view: View) -> Section | None:
    rows, translated = view.rows("formats"), view.rows("format_languages")
    if not rows and not translated:
        return None
    (lead,) = view.leading(rows or translated)
    own = grouped(where(rows, tokenizer=lead), "dataset")
    datasets = view.entries("records", (row["dataset"] for row in rows))
    largest = {name: _largest(own[name,]) for name in datasets if (name,) in own}
    dataset = next(iter(largest), None)
    if "penguins" in largest and view.config["records"][dataset].get("credit"):
        dataset = "penguins"
    exact = [r for r in largest.get(dataset or "", []) if is_ranked(r) and r["fidelity"] == "exact"]
    escaped = list(filter(is_ranked, where(translated, tokenizer=lead, format="json_escaped")))
    names = sorted({row["format"] for row in rows or translated})
    translations = view.entries("translations", (row["dataset"] for row in translated))
    corpora = [view.config["translations"][name]["corpus"] for name in translations]
    context = {
        "lead": lead,
        "dataset": dataset,
        "datasets": [
            (name, f"{name} ({title})" if (title := view.title("records", name)) else name)
            for name in datasets
        ],
        "formats": names,
        "best": min(exact, key=lambda row: row["tokens"], default=None),
        "escaped": max(escaped, key=lambda row: row[RATIO], default=None),
        "translations": translations,
        "columns": [f"{name} ({cells[0]['records']})" for name, cells in largest.items()],
        "matrix": {
            name: [_cell(next(iter(where(cells, format=name)), None)) for cells in largest.values()]
            for name in names
        },
        "source": view.credit("records", datasets),
        "translation_source": view.credit("corpora", corpora),
    }
    return Section("Formats", context, list(_findings(context, largest)))
