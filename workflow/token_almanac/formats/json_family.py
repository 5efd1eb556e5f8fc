"""JSON indented, compact and escaped; JSON Lines; and columnar JSON.

TOON, by its official library with its default options.
"""

from decimal import Decimal
from typing import Any

import simplejson
import toon_format

from token_almanac.core.parsers.json_text import Json, load_lines, loads
from token_almanac.formats.base import Format, Unsupported, columns_of, compact, objects


def _write_lines(value: Json) -> str:
    if not isinstance(value, list):
        raise Unsupported("it holds only a list")
    return "\n".join(compact(item) for item in value)


def _write_columnar(value: Json) -> str:
    records = objects(value)
    columns = columns_of(records)
    return compact({"columns": columns, "rows": [[r.get(c) for c in columns] for r in records]})


def _read_columnar(text: str) -> Json:
    table: Any = simplejson.loads(text, use_decimal=True)
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


INDENTED = Format(lambda value: simplejson.dumps(value, indent=2, ensure_ascii=False), loads)
COMPACT = Format(compact, loads)
ESCAPED = Format(lambda value: simplejson.dumps(value, separators=(",", ":")), loads)
LINES = Format(_write_lines, lambda text: [value for _, value in load_lines(text)])
COLUMNAR = Format(_write_columnar, _read_columnar)


TOON = Format(toon_format.dumps, lambda text: toon_format.loads(text, parse_float=Decimal))
