"""Parse YAML, in two ways.

- `read_yaml` is for settings files. It is PyYAML's safe loader, with a repeated key as an error.
- `loads` is for users' data. It gives JSON's types only, so `no`, `010` and `2024-01-01` stay
  text, as do all keys. It also limits nesting, and how far aliases may expand.
"""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from token_almanac.bundle import ROOT
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import json_text
from token_almanac.core.parsers.json_text import MAX_DEPTH, Json

MAX_ALIASED_MB = 4

# Every command reads these. libyaml's loader is ten times faster than the pure Python one, but
# deep nesting can crash it, so it loads only the files that we ship.
_SHIPPED_FILES = {
    ROOT / name for name in ("config/config.yaml", "config/catalogue.yaml", "data/models.yaml")
}
_FAST_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_KEYWORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
}


def read_yaml(path: Path) -> Any:
    """Read a settings file of up to 1 MB."""
    base = _FAST_LOADER if path in _SHIPPED_FILES else yaml.SafeLoader
    loader = type("Loader", (_UniqueKeyConstructor, base), {})
    try:
        return yaml.load(read_text(path, limit_mb=1), loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise UserError(f"{path} is not valid YAML{where}: {error.problem}. Fix it.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid YAML: {error}. Fix it.") from None


class _UniqueKeyConstructor(yaml.constructor.SafeConstructor):
    """Refuses a repeated key, where PyYAML would silently keep the last value."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is repeated"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def loads(text: str, name: str, limit_mb: int, duplicates: list[str] | None = None) -> Json:
    """Parse a data file. Several documents give a list. See `json_text.loads` for `duplicates`."""
    try:
        events = iter(yaml.parse(text, _FAST_LOADER))
        builder = _ValueBuilder(events, name, limit_mb, duplicates)
        values = [builder.build(event) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise UserError(f"{name}{where}: {error.problem}. Fix the YAML.") from None
    except yaml.YAMLError as error:
        raise UserError(f"{name} is not valid YAML: {error}. Fix it.") from None
    documents = [value for value in values if value is not None]
    return documents[0] if len(documents) == 1 else documents or None


class _Anchor(NamedTuple):
    """A value marked with `&name`, and what each alias `*name` adds to the document."""

    value: Json
    size: int
    height: int  # levels of nesting


class _ValueBuilder:
    """Builds values from the parser's events, and stops as soon as a limit is passed."""

    def __init__(
        self, events: Iterator[Any], name: str, limit_mb: int, duplicates: list[str] | None
    ) -> None:
        self._events = events
        self._name = name
        self._limit_mb = limit_mb
        self._duplicates = duplicates
        self._anchors: dict[str, _Anchor] = {}
        self._size = 0  # characters so far, with aliases expanded
        self._aliased_size = 0  # the part of that which aliases added
        self._deepest = 0  # the greatest depth within the value that is being built

    def build(self, event: Any, depth: int = 0, is_key: bool = False) -> Json:
        """Build the value that starts at `event`, consuming the events inside it."""
        if isinstance(event, yaml.AliasEvent):
            return self._expand_alias(event, depth)
        size_before, deepest_before = self._size, self._deepest
        self._deepest = depth
        self._count(event, 1 + len(getattr(event, "value", "")), depth)
        value: Json
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if is_key else self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.build(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            size, height = self._size - size_before, self._deepest - depth
            self._anchors[event.anchor] = _Anchor(value, size, height)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _expand_alias(self, event: Any, depth: int) -> Json:
        if event.anchor not in self._anchors:
            raise self._error(event, f"*{event.anchor} names no finished anchor. Fix it")
        anchor = self._anchors[event.anchor]
        self._count(event, anchor.size, depth + anchor.height)
        self._aliased_size += anchor.size
        if self._aliased_size > MAX_ALIASED_MB << 20:
            raise self._error(event, f"its aliases expand past the limit of {MAX_ALIASED_MB} MB")
        return anchor.value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any) -> Json:
        text: str = event.value
        line = event.start_mark.line + 1
        if event.tag not in (None, "!") and not event.tag.startswith("tag:yaml.org,2002:"):
            note(f"{self._name}, line {line}: ignored the tag {event.tag}")
        if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):  # quoted, or tagged as text
            return text
        if _NUMBER.fullmatch(text):
            return json_text.loads(text, self._name, line)
        return _KEYWORDS.get(text, text)

    def _mapping(self, depth: int) -> dict[str, Any]:
        explicit: dict[str, Any] = {}
        merged: dict[str, Any] = {}  # from the merge key, as in `<<: *defaults`
        for event in self._children():
            key = self.build(event, depth, is_key=True)
            if not isinstance(key, str):
                raise self._error(event, "a key is not text. Quote a value that starts with {")
            if key in explicit:
                if self._duplicates is None:
                    raise self._error(event, f"duplicate key {key!r:.60}. Keep one of them")
                self._duplicates.append(key)
            value = self.build(next(self._events), depth)
            parents: list[Any] = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    merged = parent | merged
            else:
                explicit[key] = value
        return merged | explicit

    def _count(self, event: Any, size: int, depth: int) -> None:
        """Add a value's size and depth to the totals, and check both limits."""
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(event, f"nesting passes the limit of {MAX_DEPTH} levels. Flatten it")
        if self._size > self._limit_mb << 20:
            raise self._error(event, f"it expands past the limit of {self._limit_mb} MB")

    def _error(self, event: Any, problem: str) -> UserError:
        return UserError(f"{self._name}, line {event.start_mark.line + 1}: {problem}.")
