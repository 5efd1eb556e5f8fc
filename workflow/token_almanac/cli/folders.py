"""Expand a command's file and folder arguments into a list of text files.

A folder stands for the files below it. Each file that is left out is named in a note.
"""

import os
from argparse import ArgumentParser
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from token_almanac.cli import options
from token_almanac.cli.ignore_rules import Excludes, GitRules
from token_almanac.core.decoding import check_encoding, holds_text, is_binary, raw_blocks
from token_almanac.core.errors import UserError, note

_BLOCK_BYTES = 1 << 18  # a whole megabyte at a time is several times slower to decode

T = TypeVar("T")


class _DecodingError(UserError):
    """A file is not text in the chosen encoding."""


class _Pending(NamedTuple):
    """A file or folder that the walk has still to visit."""

    path: Path  # as the user sees it
    absolute: Path  # as git sees it
    git_rules: GitRules
    git_ignored: bool


def add_filters(parser: ArgumentParser) -> None:
    parser.add_argument("--gitignore", action="store_true", help="leave out what git ignores")
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PATTERN",
        help="leave out paths that match this .gitignore-style pattern; may be repeated",
    )


class FileListing:
    """The text files that some arguments name, each once, however often it is named or linked.

    `gitignore` is None for a command that has no --gitignore flag, so that no note suggests it.
    `accept_binary` says, from its name, whether a binary file in a folder is wanted all the same.
    """

    def __init__(
        self,
        names: Sequence[str],
        encoding: str,
        gitignore: bool | None = None,
        exclude: Sequence[str] = (),
        accept_binary: Callable[[str], bool] = lambda name: False,
    ) -> None:
        check_encoding(encoding)
        self.unread: list[str] = []  # files that may contain text, but could not be read
        self.tops: dict[str, Path] = {}  # for each file found in a folder, that folder argument
        self._encoding = encoding
        self._gitignore = gitignore
        self._accept_binary = accept_binary
        self._excludes = Excludes(exclude)
        self._visited_folders: set[Path] = set()
        self._files: dict[str, str] = {}  # each file's name, by its real path
        # These two are for the notes about the folder that is being walked.
        self._left_out: dict[str, list[str]] = defaultdict(list)  # by reason
        self._counted_though_ignored: list[Path] = []

        for name in names:
            if name != "-" and os.path.isdir(name):
                self._add_folder(Path(name))
            else:
                self._add_named_file(name)
        for pattern in self._excludes.unused.values():
            note(f"--exclude '{pattern}' matches nothing")
        self.files = list(self._files.values())
        if not self.files:
            raise UserError(f"{', '.join(names)} holds no text files. Name some.")
        self.size = sum(os.path.getsize(file) for file in self.files if file != "-")

    def blocks(self, file: str) -> Iterator[str]:
        """Decode one of the files block by block, keeping its BOM and line endings."""
        with options.opened(file) as stream:
            try:
                yield from raw_blocks(
                    stream, options.label(file), self._encoding, later=_BLOCK_BYTES
                )
            except UserError as error:
                raise _DecodingError(str(error)) from None

    def read(self, process: Callable[[str], T]) -> Iterator[tuple[str, T]]:
        """Yield each file with the result of `process(file)`, which should call `blocks`.

        A file that was found in a folder and fails to decode is left out with a note. It is an
        error if the user named that file, or if every file fails.
        """
        failures = 0
        for file in self.files:
            try:
                yield file, process(file)
            except _DecodingError as error:
                failures += 1
                if file not in self.tops or failures == len(self.files):
                    raise
                note(f"left out a file: {error}")
                self.unread.append(file)
            except UserError as error:
                if len(self.files) == 1 or options.label(file) in str(error):
                    raise
                raise UserError(f"{options.label(file)}: {error}") from None

    def _add_named_file(self, name: str) -> None:
        real_path = name if name == "-" else os.path.realpath(name)
        if name != "-" and self._excludes.match_named(Path(name)):
            note(f"left out {name}, which --exclude matches")
        elif real_path in self._files:
            note(f"{name} is named twice, and read once")
            self.tops.pop(self._files[real_path], None)
        else:
            self._files[real_path] = name

    def _add_folder(self, top: Path) -> None:
        """Walk a folder, following links, and add its text files in the order of their paths."""
        self._left_out.clear()
        self._counted_though_ignored.clear()
        found: dict[str, Path] = {}  # by real path
        git_rules = GitRules() if self._gitignore is None else GitRules.above(top)
        stack = deque([_Pending(top, top.resolve(), git_rules, git_ignored=False)])
        while stack:
            item = stack.pop()
            try:
                real = Path(os.path.realpath(item.path, strict=True))
                if real in self._visited_folders or str(real) in self._files or str(real) in found:
                    self._leave_out(item.path, "duplicate(s) of what is read already")
                elif not item.path.is_dir():
                    if self._accept_file(item):
                        found[str(real)] = item.path
                elif real in top.resolve().parents:
                    self._leave_out(item.path, "link(s) to a folder above")
                else:
                    self._visited_folders.add(real)
                    for child in self._children(item, top):
                        # Visit links last, so that a file is listed under its own name.
                        push = stack.appendleft if child.path.is_symlink() else stack.append
                        push(child)
            except OSError as error:
                self._leave_out(item.path, f"that can't be read ({error.strerror})")
                self.unread.append(str(item.path))

        for real_path, path in sorted(found.items(), key=lambda pair: pair[1]):
            name = "./-" if str(path) == "-" else str(path)  # a file named -, not standard input
            self._files[real_path] = name
            self.tops[name] = top
        self._print_notes(top)

    def _children(self, folder: _Pending, top: Path) -> Iterator[_Pending]:
        """Yield what a folder contains, apart from what is excluded, hidden or ignored."""
        git_rules = folder.git_rules
        if self._gitignore is not None:
            git_rules = git_rules.entering(folder.absolute)
        for name in sorted(os.listdir(folder.path)):
            path, absolute = folder.path / name, folder.absolute / name
            git_ignored = folder.git_ignored or git_rules.ignores(absolute)
            if self._excludes.match(path, top):
                self._leave_out(path, "that --exclude matches")
            elif name.startswith("."):
                self._leave_out(path, "hidden")
            elif git_ignored and self._gitignore:
                self._leave_out(path, "that git ignores")
            else:
                yield _Pending(path, absolute, git_rules, git_ignored)

    def _accept_file(self, item: _Pending) -> bool:
        """Tell whether a file is text, and record the reason if it is not."""
        path = item.path
        if not path.is_file():
            self._leave_out(path, "pipe(s), socket(s) or device(s)")
        elif self._accept_binary(path.name) or not is_binary(path, self._encoding):
            if item.git_ignored:
                self._counted_though_ignored.append(path)
            return True
        elif holds_text(path):
            reason = "binary file(s) whose text needs converting, or another --encoding"
            self._leave_out(path, reason)
            self.unread.append(str(path))
        else:
            self._leave_out(path, "binary file(s)")
        return False

    def _leave_out(self, path: Path, reason: str) -> None:
        self._left_out[reason].append(f"{path}/" if os.path.isdir(path) else str(path))

    def _print_notes(self, top: Path) -> None:
        for reason, paths in self._left_out.items():
            note(f"{top}: left out {len(paths):,} {reason}: {', '.join(sorted(paths))}")
        if ignored := self._counted_though_ignored:
            note(
                f"{top}: git ignores {len(ignored):,} of the files, such as {min(ignored)}; "
                "--gitignore or --exclude leaves them out"
            )
