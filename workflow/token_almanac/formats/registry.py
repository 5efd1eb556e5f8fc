"""The formats by name, and rendering a value with its fidelity measured."""

from dataclasses import dataclass

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats import (
    csv_format,
    json_family,
    markdown_format,
    toml_format,
    toon,
    xml_format,
    yaml_format,
)
from token_almanac.formats.base import Format, Unsupported
from token_almanac.formats.fidelity import Fidelity, compare

BASELINE = "json_compact"
FORMATS: dict[str, Format] = {
    "json_indented": json_family.INDENTED,
    "json_compact": json_family.COMPACT,
    "json_escaped": json_family.ESCAPED,
    "jsonl": json_family.LINES,
    "json_columnar": json_family.COLUMNAR,
    "yaml": yaml_format.YAML,
    "toml": toml_format.TOML,
    "xml": xml_format.XML,
    "csv": csv_format.CSV,
    "tsv": csv_format.TSV,
    "markdown": markdown_format.MARKDOWN,
    "toon": toon.TOON,
}


@dataclass(frozen=True)
class Rendering:
    format: str
    text: str
    fidelity: Fidelity | None  # None where the format can't hold the data
    note: str  # what it loses, or why it can't


def render(value: Json, name: str) -> Rendering:
    form = FORMATS[name]
    try:
        text = form.write(value)
    except Unsupported as reason:
        return Rendering(name, "", None, str(reason))
    try:
        back = form.read(text)
    except Exception:  # each library has its own errors, and a failure to read back is a result
        return Rendering(name, text, "lossy", "the rendering doesn't parse back")
    return Rendering(name, text, *compare(value, back, form.cells))


def emit(value: Json, name: str) -> Rendering:
    """The rendering in a format that a user named, who is told if there can't be one."""
    if name not in FORMATS:
        raise UserError(f"no format is named '{name}'. {suggest(name, FORMATS)}")
    made = render(value, name)
    if made.fidelity is None:
        raise UserError(f"{name} can't hold this data: {made.note}. Choose another format.")
    return made
