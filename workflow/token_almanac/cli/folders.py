"""The files that a command's arguments stand for. Whatever a folder's walk leaves out is named.

Which paths .gitignore files and --exclude leave out. pathspec turns their lines into regexes.
"""

import os
import re
from argparse import ArgumentParser
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from token_almanac.cli import options
from token_almanac.core.decoding import check_encoding, holds_text, is_binary, raw_blocks
from token_almanac.core.errors import UserError, note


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


T = TypeVar("T")
_READ = 1 << 18  # bytes. A whole megabyte at a time is several times slower to decode


class _NotText(UserError):
    pass


def add_filters(parser: ArgumentParser) -> None:
    parser.add_argument("--gitignore", action="store_true", help="leave out what git ignores")
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PATTERN",
        help="leave out what matches, as in a .gitignore; may be repeated",
    )


class FileListing:
    """Each file once, however often it is named or linked.

    `gitignore` is None for a command that has no such flag to hint at.
    """

    def __init__(
        self,
        names: Sequence[str],
        encoding: str,
        gitignore: bool | None = None,
        exclude: Sequence[str] = (),
    ) -> None:
        check_encoding(encoding)
        self.unread: list[str] = []  # what may hold text, and was left out
        self.tops: dict[str, Path] = {}  # for a file found in a folder, the folder as it was named
        self._encoding, self._gitignore, self._excludes = encoding, gitignore, Excludes(exclude)
        self._entered: set[Path] = set()
        self._left_out: dict[str, list[str]] = defaultdict(list)
        self._ignorable: list[Path] = []
        self._files: dict[str, str] = {}  # by real path
        for name in names:
            if name != "-" and os.path.isdir(name):
                self._add_folder(Path(name))
            elif name != "-" and self._excludes.match_named(Path(name)):
                note(f"left out {name}, which --exclude matches")
            elif (place := name if name == "-" else os.path.realpath(name)) in self._files:
                note(f"{name} is named twice, and read once")
                self.tops.pop(self._files[place], None)
            else:
                self._files[place] = name
        for pattern in self._excludes.unused.values():
            note(f"--exclude '{pattern}' matches nothing")
        self.files = list(self._files.values())
        if not self.files:
            raise UserError(f"{', '.join(names)} holds no text files. Name some.")
        self.size = sum(os.path.getsize(file) for file in self.files if file != "-")

    def _add_folder(self, top: Path) -> None:
        self._left_out.clear()
        self._ignorable.clear()
        found = {}
        rules = GitRules() if self._gitignore is None else GitRules.above(top)
        # Links wait until the rest is done, so that a file goes by its own name if it has one here.
        waiting = deque([(top, top.resolve(), rules, False)])
        while waiting:
            path, place, rules, ignored = waiting.pop()
            try:
                real = Path(os.path.realpath(path, strict=True))
                if real in self._entered or str(real) in self._files or str(real) in found:
                    self._leave(path, "repeat(s) of what is read already")
                elif not path.is_dir():
                    if self._is_text(path):
                        found[str(real)] = path
                        self._ignorable += [path] * ignored
                elif real in top.resolve().parents:
                    self._leave(path, "link(s) to a folder above")
                else:
                    self._entered.add(real)
                    rules = rules if self._gitignore is None else rules.entering(place)
                    for name in sorted(os.listdir(path)):
                        hidden_by_git = ignored or rules.ignores(place / name)
                        if self._is_wanted(path / name, top, hidden_by_git):
                            at = 0 if (path / name).is_symlink() else len(waiting)
                            waiting.insert(at, (path / name, place / name, rules, hidden_by_git))
            except OSError as error:
                self._leave(path, f"that can't be read ({error.strerror})")
                self.unread.append(str(path))
        for real_name, path in sorted(found.items(), key=lambda item: item[1]):
            name = "./-" if str(path) == "-" else str(path)  # not standard input
            self._files[real_name], self.tops[name] = name, top
        self._report(top)

    def _is_wanted(self, path: Path, top: Path, ignored: bool) -> bool:
        if self._excludes.match(path, top):
            self._leave(path, "that --exclude matches")
        elif path.name.startswith("."):
            self._leave(path, "hidden")
        elif ignored and self._gitignore:
            self._leave(path, "that git ignores")
        else:
            return True
        return False

    def _is_text(self, path: Path) -> bool:
        if not path.is_file():
            self._leave(path, "pipe(s), socket(s) or device(s)")
        elif not is_binary(path, self._encoding):
            return True
        elif holds_text(path):
            self._leave(path, "binary file(s) whose text needs converting, or another --encoding")
            self.unread.append(str(path))
        else:
            self._leave(path, "binary file(s)")
        return False

    def _leave(self, path: Path, reason: str) -> None:
        self._left_out[reason].append(str(path) + "/" * os.path.isdir(path))

    def _report(self, top: Path) -> None:
        for reason, paths in self._left_out.items():
            note(f"{top}: left out {len(paths):,} {reason}: {', '.join(sorted(paths))}")
        if self._ignorable:
            note(
                f"{top}: git ignores {len(self._ignorable):,} of the files, such as "
                f"{min(self._ignorable)}; --gitignore or --exclude leaves them out"
            )

    def blocks(self, file: str) -> Iterator[str]:
        with options.opened(file) as stream:
            try:
                yield from raw_blocks(stream, options.label(file), self._encoding, later=_READ)
            except UserError as error:
                raise _NotText(str(error)) from None

    def read(self, use: Callable[[str], T]) -> Iterator[tuple[str, T]]:
        """What `use` makes of each file's `blocks`. Only a file that was named must be text."""
        failed = 0
        for file in self.files:
            try:
                yield file, use(file)
            except _NotText as error:
                failed += 1
                if file not in self.tops or failed == len(self.files):
                    raise
                note(f"left out a file: {error}")
                self.unread.append(file)
            except UserError as error:
                if len(self.files) == 1 or options.label(file) in str(error):
                    raise
                raise UserError(f"{options.label(file)}: {error}") from None


def text_files(names: Sequence[str], encoding: str) -> list[str]:
    """The named files, and those in the named folders that are text."""
    listing = FileListing(names, encoding)

    def check(file: str) -> None:
        if file in listing.tops:  # a named file may be a pipe, which can be read only once
            deque(listing.blocks(file), maxlen=0)

    return [file for file, _ in listing.read(check)]
