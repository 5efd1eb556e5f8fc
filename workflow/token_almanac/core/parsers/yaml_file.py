"""YAML settings files, with a repeated key as an error and not a silent override."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from token_almanac.bundle import ROOT
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError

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
