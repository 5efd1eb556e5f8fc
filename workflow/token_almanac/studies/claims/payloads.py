"""The records that the articles measure, rebuilt from their descriptions."""

import random
from typing import Any

from token_almanac.core.parsers.json_text import Number
from token_almanac.formats import yaml_format
from token_almanac.formats.registry import FORMATS
from token_almanac.studies import examples


def _incidents(count: int) -> list[dict[str, Any]]:
    """Article a prints two records. Its fifty alternate the same values, the second first."""
    first, second = examples.data()["incidents"]
    if count == 2:
        rows = [first, second]
    else:
        rows = [
            (first if at % 2 else second)
            | {"id": first["id"] + at, "latency_p95": first["latency_p95"] - at}
            for at in range(count)
        ]
    return [row | {"latency_p95": Number(repr(row["latency_p95"]))} for row in rows]


def flat(count: int, form: str) -> str:
    rows = _incidents(count)
    return FORMATS[form].write({"incidents": rows} if form in ("toml", "toon") else rows)


def nested(count: int, form: str) -> str:
    wrapper = examples.data()["incident_query"]
    rows = [{k: v for k, v in row.items() if k != "service"} for row in _incidents(count)]
    if form == "csv":  # the article's own flattening, which repeats the wrapper on every row
        repeated = {"query": wrapper["query"], "tags": ";".join(wrapper["tags"])}
        return FORMATS[form].write([repeated | row for row in rows])
    value = wrapper | {"incidents": rows}
    return yaml_format.write(value, True) if form == "yaml" else FORMATS[form].write(value)


def services() -> list[dict[str, Any]]:
    """Article c's 200 records."""
    spec = examples.data()["services"]
    draw = random.Random(spec["seed"])
    return [
        {
            "id": index,
            "service": draw.choice(spec["service"]),
            "status": draw.choice(spec["status"]),
            "latency_ms": draw.randint(4, 900),
            "error_rate": Number(repr(round(draw.random() / 10, 4))),
        }
        for index in range(200)
    ]


def services_as(form: str) -> str:
    """In article c's layout: a final newline for YAML and CSV, and padded XML and Markdown."""
    text = FORMATS[form].write(services())
    if form == "xml":
        return text.replace("<record>", "\n  <record>").replace("</records>", "\n</records>")
    if form == "markdown":
        header, rule, *rows = text.split("\n")
        padded = [line.replace("|", " | ").strip() for line in [header, *rows]]
        return "\n".join([padded[0], rule.replace("-", "---"), *padded[1:]])
    return text + "\n" if form in ("yaml", "csv") else text
