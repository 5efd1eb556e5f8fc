"""A YAML file of data to a JSON value. `no`, `010` and `2024-01-01` stay text, as do all keys.

YAML settings files, with a repeated key as an error and not a silent override.
"""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

import yaml

from token_almanac.bundle import ROOT
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import json_text
from token_almanac.core.parsers.json_text import MAX_DEPTH, Json

# Every command reads these. libyaml is ten times quicker, but deep nesting can crash it.
_OURS = {
    ROOT / name for name in ("config/config.yaml", "config/catalogue.yaml", "data/models.yaml")
}


class _Strict(yaml.constructor.SafeConstructor):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is repeated"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    parser = yaml.CSafeLoader if path in _OURS and yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        return yaml.load(read_text(path, limit_mb=1), type("Loader", (_Strict, parser), {}))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise UserError(f"{path} is not valid YAML{where}: {error.problem}. Mend it.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid YAML: {error}. Mend it.") from None


MAX_ALIASED_MB = 4
_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
}


class _Builder:
    """Builds from the parser's events, so that depth and aliases are bounded as they come."""

    def __init__(
        self, events: Iterator[Any], name: str, limit_mb: int, repeats: list[str] | None
    ) -> None:
        self._repeats = repeats
        self._events, self._name, self._limit_mb = events, name, limit_mb
        self._anchors: dict[str, tuple[Json, int, int]] = {}  # each with its size and height
        self._size = self._aliased = self._deepest = 0

    def _fault(self, event: Any, problem: str) -> UserError:
        return UserError(f"{self._name}, line {event.start_mark.line + 1}: {problem}.")

    def _grow(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._fault(event, f"nesting passes the limit of {MAX_DEPTH} levels. Flatten it")
        if self._size > self._limit_mb << 20:
            raise self._fault(event, f"it expands past the limit of {self._limit_mb} MB")

    def value(self, event: Any, depth: int = 0, key: bool = False) -> Json:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._fault(event, f"*{event.anchor} names no finished anchor. Mend it")
            value, size, height = self._anchors[event.anchor]
            self._grow(event, size, depth + height)
            self._aliased += size
            if self._aliased > MAX_ALIASED_MB << 20:
                raise self._fault(
                    event, f"its aliases expand past the limit of {MAX_ALIASED_MB} MB"
                )
            return value
        before, deepest, self._deepest = self._size, self._deepest, depth
        self._grow(event, 1 + len(getattr(event, "value", "")), depth)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if key else self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before, self._deepest - depth
        self._deepest = max(self._deepest, deepest)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any) -> Json:
        text: str = event.value
        if event.tag not in (None, "!") and not event.tag.startswith("tag:yaml.org,2002:"):
            note(f"{self._name}, line {event.start_mark.line + 1}: ignored the tag {event.tag}")
        if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):
            return text
        if _NUMBER.fullmatch(text):
            return json_text.loads(text, self._name, event.start_mark.line + 1)
        return _WORDS.get(text, text)

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self._children():
            key = self.value(event, depth, key=True)
            if not isinstance(key, str):
                raise self._fault(event, "a key is not text. Quote a value that starts with {")
            if key in own:
                if self._repeats is None:
                    raise self._fault(event, f"duplicate key {key!r:.60}. Keep one of them")
                self._repeats.append(key)
            value = self.value(next(self._events), depth)
            parents: list[Any] = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    merged = parent | merged
            else:
                own[key] = value
        return merged | own


def loads(text: str, name: str, limit_mb: int, repeats: list[str] | None = None) -> Json:
    """The file's document, or a list of them if it has several. `repeats` is as for JSON."""
    try:
        events = iter(yaml.parse(text, _PARSER))
        builder = _Builder(events, name, limit_mb, repeats)
        found = [builder.value(event) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise UserError(f"{name}{where}: {error.problem}. Mend the YAML.") from None
    except yaml.YAMLError as error:
        raise UserError(f"{name} is not valid YAML: {error}. Mend it.") from None
    documents = [document for document in found if document is not None]
    return documents[0] if len(documents) == 1 else documents or None
