"""Which paths .gitignore files and --exclude leave out. pathspec turns their lines into regexes."""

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
    ignores: bool  # or else it takes back, with !

    def matches(self, form: str) -> bool:
        """The path itself. The regex also matches below a folder, where git's `!` doesn't reach."""
        if not self.regex.groups:  # such as * and a/**, which do mean everything below
            return bool(self.regex.search(form.removesuffix("/")))
        return any(found.end() == len(form) for found in self.regex.finditer(form))


def _rule(line: str) -> _Rule | None:
    """None for a blank line, a comment, and a line that is no pattern."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    with suppress(ValueError, re.error):
        pattern = GitIgnoreSpecPattern(line + "*/" if line.endswith("/**/") else line)
        if pattern.regex and pattern.include is not None:
            return _Rule(pattern.regex, pattern.include)
    return None


def _deciding(rules: Sequence[_Rule], path: Path, folder: str | Path) -> _Rule | None:
    """The last rule that matches the path, as it is seen from the rules' folder."""
    form = Path(os.path.relpath(path, folder)).as_posix() + "/" * os.path.isdir(path)
    return next((rule for rule in reversed(rules) if rule.matches(form)), None)


@dataclass(frozen=True)
class GitRules:
    """The ignore files that bear on one folder, the outermost first, each with its own folder."""

    files: tuple[tuple[Path, list[_Rule]], ...] = ()

    @classmethod
    def above(cls, folder: Path) -> Self:
        """Those between the top of its repository and the folder."""
        rules, parents = cls(), list(folder.resolve().parents)
        tops = [index for index, parent in enumerate(parents) if os.path.exists(parent / ".git")]
        for parent in reversed(parents[: tops[0] + 1] if tops else []):
            rules = rules.entering(parent)
        return rules

    def entering(self, folder: Path) -> Self:
        # A repository inside another follows only its own rules.
        files = () if os.path.exists(folder / ".git") else self.files
        for file in (folder / ".git/info/exclude", folder / ".gitignore"):
            if os.path.isfile(file):
                # As in git, these are file names' bytes, and not text in some encoding.
                lines = os.fsdecode(file.read_bytes()).removeprefix("\ufeff").splitlines()
                files += ((folder, list(filter(None, map(_rule, lines)))),)
        return type(self)(files)

    def ignores(self, path: Path) -> bool:
        for folder, rules in reversed(self.files):
            if rule := _deciding(rules, path, folder):
                return rule.ignores
        return False


class Excludes:
    """Patterns as in a .gitignore, which may start from the named folder or from here."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules: list[_Rule] = []
        self.unused: dict[_Rule, str] = {}
        for pattern in patterns:
            # A path as a shell completes it is a pattern that starts from here.
            here = re.escape(os.path.join(os.getcwd(), ""))
            if not (rule := _rule(re.sub(rf"^(\./|{here})", "/", pattern))):
                raise UserError(f"--exclude '{pattern}' is no pattern. Write it as in .gitignore.")
            self._rules.append(rule)
            self.unused[rule] = pattern

    def match(self, path: Path, top: Path) -> bool:
        for start in (top, os.curdir) if self._rules else ():
            if rule := _deciding(self._rules, path, start):
                self.unused.pop(rule, None)
                return rule.ignores
        return False

    def match_named(self, file: Path) -> bool:
        """A file that no walk has reached goes with any of the folders in its name."""
        folders = [folder for folder in file.parents if folder.name]
        return any(self.match(path, path.parent) for path in (*reversed(folders), file))
