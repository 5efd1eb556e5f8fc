"""Rebuild the records that the articles measure, from their own descriptions.

"Article a" and "article c" are the sources with those letters in data/claims.yaml.
"""

import random
from typing import Any

from token_almanac.core.parsers.json_text import Number
from token_almanac.formats import yaml_format
from token_almanac.formats.registry import FORMATS
from token_almanac.studies import examples


def _incidents(count: int) -> list[dict[str, Any]]:
    """Return article a's two printed records, or more that alternate between their values."""
    first, second = examples.data()["incidents"]
    if count == 2:
        rows = [first, second]
    else:
        rows = [
            (first if index % 2 else second)
            | {"id": first["id"] + index, "latency_p95": first["latency_p95"] - index}
            for index in range(count)
        ]
    return [row | {"latency_p95": Number(repr(row["latency_p95"]))} for row in rows]


def _flat(count: int, format_name: str) -> str:
    rows = _incidents(count)
    return FORMATS[format_name].write(
        {"incidents": rows} if format_name in ("toml", "toon") else rows
    )


def _nested(count: int, format_name: str) -> str:
    wrapper = examples.data()["incident_query"]
    rows = [{key: row[key] for key in row if key != "service"} for row in _incidents(count)]
    if format_name == "csv":  # the article's own flattening, which repeats the wrapper on every row
        repeated = {"query": wrapper["query"], "tags": ";".join(wrapper["tags"])}
        return FORMATS[format_name].write([repeated | row for row in rows])
    value = wrapper | {"incidents": rows}
    if format_name == "yaml":
        return yaml_format.write(value, indent_sequences=True)
    return FORMATS[format_name].write(value)


def _services() -> list[dict[str, Any]]:
    """Return article c's 200 records."""
    spec = examples.data()["services"]
    rng = random.Random(spec["seed"])
    return [
        {
            "id": index,
            "service": rng.choice(spec["service"]),
            "status": rng.choice(spec["status"]),
            "latency_ms": rng.randint(4, 900),
            "error_rate": Number(repr(round(rng.random() / 10, 4))),
        }
        for index in range(200)
    ]


def services_as(format_name: str) -> str:
    """Render those in article c's layout, with its final newlines and padding."""
    text = FORMATS[format_name].write(_services())
    if format_name == "xml":
        return text.replace("<record>", "\n  <record>").replace("</records>", "\n</records>")
    if format_name == "markdown":
        header, rule, *rows = text.split("\n")
        padded = [line.replace("|", " | ").strip() for line in [header, *rows]]
        return "\n".join([padded[0], rule.replace("-", "---"), *padded[1:]])
    return text + "\n" if format_name in ("yaml", "csv") else text


def incidents_as(shape: str, count: int, format_name: str) -> str:
    """Render article a's incidents as a "flat" list, or "nested" in a query's result."""
    return {"flat": _flat, "nested": _nested}[shape](count, format_name)
