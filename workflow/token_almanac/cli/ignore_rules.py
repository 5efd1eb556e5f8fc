"""Decide which paths .gitignore files and `--exclude` patterns leave out.

pathspec compiles each pattern to a regex. This module applies them in git's order: the last
matching pattern wins, and a deeper .gitignore overrides one above it.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from token_almanac.core.errors import UserError


class _Rule(NamedTuple):
    regex: re.Pattern[str]
    ignores: bool  # False for a pattern that starts with `!`, which includes a path again

    def matches(self, path: str) -> bool:
        """Match a relative path, which ends with `/` if it is a folder.

        pathspec's regex also matches everything below a matching folder. Git's `!` does not reach
        that far, so the match must end where the path does.
        """
        if not self.regex.groups:  # such as * and a/**, which do mean everything below
            return bool(self.regex.search(path.removesuffix("/")))
        return any(match.end() == len(path) for match in self.regex.finditer(path))


def _compile(line: str) -> _Rule | None:
    """Compile one pattern. Return None for a blank line, a comment or an invalid pattern."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    with suppress(ValueError, re.error):
        pattern = GitIgnoreSpecPattern(line + "*/" if line.endswith("/**/") else line)
        if pattern.regex and pattern.include is not None:
            return _Rule(pattern.regex, pattern.include)
    return None


def _last_match(rules: Sequence[_Rule], path: Path, folder: str | Path) -> _Rule | None:
    """Find the last rule that matches a path, for rules that are relative to `folder`."""
    relative = Path(os.path.relpath(path, folder)).as_posix()
    if os.path.isdir(path):
        relative += "/"
    return next((rule for rule in reversed(rules) if rule.matches(relative)), None)


@dataclass(frozen=True)
class GitRules:
    """The ignore files that apply in one folder."""

    files: tuple[tuple[Path, list[_Rule]], ...] = ()  # each one's folder and rules, outermost first

    @classmethod
    def above(cls, folder: Path) -> Self:
        """Load the ignore files from the root of the folder's repository down to its parent."""
        rules = cls()
        parents = list(folder.resolve().parents)
        roots = [index for index, parent in enumerate(parents) if os.path.exists(parent / ".git")]
        if roots:
            for parent in reversed(parents[: roots[0] + 1]):
                rules = rules.entering(parent)
        return rules

    def entering(self, folder: Path) -> Self:
        """Return the rules that apply inside a subfolder, by adding its own ignore files."""
        # A repository inside another follows only its own rules.
        files = () if os.path.exists(folder / ".git") else self.files
        for file in (folder / ".git/info/exclude", folder / ".gitignore"):
            if os.path.isfile(file):
                # As in git, these are the bytes of file names, and not text in some encoding.
                lines = os.fsdecode(file.read_bytes()).removeprefix("\ufeff").splitlines()
                rules = [rule for line in lines if (rule := _compile(line))]
                files += ((folder, rules),)
        return type(self)(files)

    def ignores(self, path: Path) -> bool:
        for folder, rules in reversed(self.files):
            if rule := _last_match(rules, path, folder):
                return rule.ignores
        return False


class Excludes:
    """The `--exclude` patterns. Each is tried from the named folder, then the working directory."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules: list[_Rule] = []
        self.unused: dict[_Rule, str] = {}  # the patterns that have matched nothing so far
        working_directory = re.escape(os.path.join(os.getcwd(), ""))
        for pattern in patterns:
            # Shell completion gives ./a or an absolute path. In .gitignore syntax that is /a.
            rule = _compile(re.sub(rf"^(\./|{working_directory})", "/", pattern))
            if not rule:
                raise UserError(
                    f"--exclude '{pattern}' is not a valid pattern. Write it as in .gitignore."
                )
            self._rules.append(rule)
            self.unused[rule] = pattern

    def match(self, path: Path, top: Path) -> bool:
        """Tell whether a path that was found while walking the folder `top` is excluded."""
        if not self._rules:
            return False
        for folder in (top, os.curdir):
            if rule := _last_match(self._rules, path, folder):
                self.unused.pop(rule, None)
                return rule.ignores
        return False

    def match_named(self, file: Path) -> bool:
        """Tell whether a file on the command line, or any folder in its path, is excluded."""
        folders = [folder for folder in file.parents if folder.name]
        return any(self.match(path, path.parent) for path in (*reversed(folders), file))
