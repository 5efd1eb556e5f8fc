"""TOON, by its official library with its default options."""

from decimal import Decimal

import toon_format

from token_almanac.formats.base import Format

TOON = Format(toon_format.dumps, lambda text: toon_format.loads(text, parse_float=Decimal))
