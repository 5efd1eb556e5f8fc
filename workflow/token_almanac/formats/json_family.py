"""The five JSON formats (indented, compact, escaped, JSON Lines and columnar), and TOON.

TOON is written by its official library, with the default options.
"""

from decimal import Decimal, Overflow
from typing import Any

import simplejson
import toon_format

from token_almanac.core.parsers.json_text import Json, load_lines, loads
from token_almanac.formats.base import Format, Unsupported, columns_of, compact, require_objects


def _write_lines(value: Json) -> str:
    if not isinstance(value, list):
        raise Unsupported("it holds only a list")
    return "\n".join(compact(item) for item in value)


def _write_columnar(value: Json) -> str:
    """Write the keys once: {"columns": ["a"], "rows": [[1], [2]]}."""
    records = require_objects(value)
    columns = columns_of(records)
    rows = [[record.get(column) for column in columns] for record in records]
    return compact({"columns": columns, "rows": rows})


def _read_columnar(text: str) -> Json:
    table: Any = simplejson.loads(text, use_decimal=True)
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def _write_toon(value: Json) -> str:
    try:
        return toon_format.dumps(value)
    except Overflow:
        raise Unsupported("its library can't write a number so large") from None


INDENTED = Format(lambda value: simplejson.dumps(value, indent=2, ensure_ascii=False), loads)
COMPACT = Format(compact, loads)
ESCAPED = Format(lambda value: simplejson.dumps(value, separators=(",", ":")), loads)
LINES = Format(_write_lines, lambda text: [value for _, value in load_lines(text)])
COLUMNAR = Format(_write_columnar, _read_columnar)
TOON = Format(_write_toon, lambda text: toon_format.loads(text, parse_float=Decimal))
