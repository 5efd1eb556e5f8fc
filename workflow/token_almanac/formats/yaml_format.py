"""Block-style YAML, quoted so that YAML 1.1 and YAML 1.2 parsers get the same values."""

import re
from decimal import Decimal
from typing import Any

import yaml
from yaml.emitter import ScalarAnalysis

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format

_FLOAT, _STRING = "tag:yaml.org,2002:float", "tag:yaml.org,2002:str"
# Characters that need an escape: control characters, and line breaks other than \n.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\U0010ffff]")


def _fits_a_block(text: str) -> bool:
    """Return whether a string can be written as a `|` block."""
    # libyaml takes a tab that starts a block for indentation, and refuses it.
    return "\n" in text and not (text.isspace() or text[0] == "\t" or _NEEDS_ESCAPE.search(text))


class _Dumper(yaml.SafeDumper):  # the C dumper would escape emoji
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def analyze_scalar(self, scalar: str) -> ScalarAnalysis:
        # PyYAML would refuse a block for one tab, or for a space at the end of a line.
        analysis: ScalarAnalysis = super().analyze_scalar(scalar)
        analysis.allow_block = _fits_a_block(scalar)
        return analysis


class _IndentingDumper(_Dumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """A subclass, so that parsing floats as Decimal doesn't affect other users of PyYAML."""


def _represent_number(dumper: yaml.SafeDumper, value: Decimal) -> yaml.Node:
    # YAML 1.1 needs a decimal point, and a sign on any exponent.
    digits, _, exponent = str(value).lower().partition("e")
    digits += "" if "." in digits else ".0"
    return dumper.represent_scalar(_FLOAT, f"{digits}e{int(exponent):+}" if exponent else digits)


def _represent_string(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
    is_multiline = re.search("[\n\x85\u2028\u2029]", value)
    return dumper.represent_scalar(_STRING, value, "|" if is_multiline else None)


_Dumper.add_multi_representer(Decimal, _represent_number)
_Dumper.add_representer(str, _represent_string)
# PyYAML quotes a string only if it would itself parse it as another type. Other parsers also take
# 008, 0E8, 0o7 and 1_0e3 as numbers, and YAML 1.1 takes y and n as booleans. These resolvers make
# PyYAML quote those too.
_Dumper.add_implicit_resolver(
    _FLOAT,
    re.compile(
        r"[-+]?(?:(?:\.[0-9_]+|[0-9][0-9_]*(?:\.[0-9_]*)?)(?:[eE][-+]?[0-9]+)?|0o[0-7_]+)\Z"
    ),
    list("-+.0123456789"),
)
_Dumper.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile(r"[yYnN]\Z"), list("yYnN"))
_Loader.add_constructor(_FLOAT, lambda _, node: Decimal(node.value))


def _last_scalar(value: Json) -> Json:
    while isinstance(value, dict | list) and value:
        value = list(value.values())[-1] if isinstance(value, dict) else value[-1]
    return value


def write(value: Json, indent_sequences: bool = False) -> str:
    """Write YAML. `indent_sequences` indents the dashes of a list under its key."""
    dumper = _IndentingDumper if indent_sequences else _Dumper
    text = yaml.dump(value, Dumper=dumper, sort_keys=False, allow_unicode=True, width=1 << 30)
    text = text.removesuffix("\n").removesuffix("\n...")
    last = _last_scalar(value)
    if isinstance(last, str) and last.endswith("\n") and _fits_a_block(last):
        return f"{text}\n..."  # the end marker keeps the block's last line break
    return text


YAML = Format(write, lambda text: yaml.load(text, _Loader))
