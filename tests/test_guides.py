"""Follow each guide in a temporary folder, and compare what happens with what the guide shows.

The folder starts with a copy of config/. A guide's code blocks are taken in order:

- A block after a paragraph that ends in "as `NAME`:" is saved as that file.
- In a `console` block, each line that starts with "$ " is a command for bash, and may continue
  after a backslash. The lines below it are its output, with standard error mixed in. It must
  succeed, unless it ends in a comment such as "# exits 1". Each has a shell of its own,
  but a plain "cd FOLDER" holds for the rest of the guide.
- A `python` block is run as a script. A `text` block right after it is its output.
- A block after the line `<!-- not run: REASON -->` is skipped. A `sh` block needs that line.

Output that a guide doesn't show is not compared. In what it shows, "..." stands for any text, and
run ids, progress bars and the amount of space between words are ignored.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.browser import CHROMIUM, require
from support.project import CLONE

GUIDES = [
    "reproduce-and-cite.md",
    "add-a-model.md",
    "your-languages.md",
    "choose-a-format.md",
    "design-a-tokenizer.md",
    "find-where-a-bill-goes.md",
]
# A code block, with the line of text before it.
BLOCK = re.compile(r"^([^\n]*)\n+(?=```(\w+)\n(.*?)^```$(?:\n+```text\n(.*?)^```$)?)", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
RUN_ID = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{12}")
PROGRESS_BAR = re.compile(r"^.*\[\d\d:\d\d[<,].*$", re.M)  # shown only if a step is slow


@dataclass
class File:
    name: str
    text: str


@dataclass
class Command:
    arguments: list[str]
    output: str
    status: int = 0


def steps(guide):
    """Yield the files to save and the commands to run, from a guide's text."""
    for before, language, code, printed in BLOCK.findall(guide):
        if before.startswith("<!-- not run: "):
            continue
        assert language != "sh", f"make this a console block, or say why it is not run: {code}"
        if saved := re.search(r"\bas `([^`]+)`:$", before):
            yield File(saved[1], code)
        elif language == "python":
            yield Command([sys.executable, "-c", code], printed)
        elif language == "console":
            for line, output in COMMAND.findall(code):
                exits = re.search(r"# exits (\d+)$", line)
                yield Command(["bash", "-c", line], output, int(exits[1]) if exits else 0)


def matches(shown, actual):
    def normalize(text):
        return PROGRESS_BAR.sub("", RUN_ID.sub("RUN", text))

    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(normalize(shown), normalize(actual), flags)


def follow(guide, folder):
    """Take a guide's steps in a folder, and return a description of each difference."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    differences = []
    for step in steps(guide):
        if isinstance(step, File):
            (folder / step.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / step.name).write_text(step.text, "utf-8")
            continue
        if change := re.fullmatch(r"cd (\S+)", step.arguments[-1]):
            folder /= change[1]
            continue
        done = subprocess.run(
            step.arguments,
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
        )
        if done.returncode != step.status or (
            step.output.strip() and not matches(step.output, done.stdout)
        ):
            command = step.arguments[-1]
            differences.append(f"$ {command}\n{done.stdout}(exit status {done.returncode})")
    return differences


@pytest.mark.parametrize("name", GUIDES)
def test_a_guide_does_what_it_shows(name, tmp_path, default_run):
    guide = (CLONE / "docs" / name).read_text("utf-8")
    commands = [step.arguments[-1] for step in steps(guide) if isinstance(step, Command)]
    assert commands
    if any(re.search(r"almanac card|export .*--all|\.figure\(", each) for each in commands):
        require(CHROMIUM, "chromium")
    shutil.copytree(CLONE / "config", tmp_path / "config")
    if name == "reproduce-and-cite.md":  # the only guide that starts from a published run
        without_page = shutil.ignore_patterns("index.html")
        shutil.copytree(
            CLONE / "reports" / default_run.id,
            tmp_path / "reports" / default_run.id,
            ignore=without_page,
        )
    differences = follow(guide, tmp_path)
    assert not differences, "\n\n".join(differences)


def test_a_wrong_output_or_status_is_noticed(tmp_path):
    guide = (
        "Save this as `a.txt`:\n\n```text\none two\n```\n\n"
        "```console\n$ cat \\\n  a.txt\none ...\n$ cat a.txt\nthree\n"
        "$ false\n$ false # exits 1\n```\n\n"
        "<!-- not run: needs the network -->\n```sh\nfalse\n```\n\n"
        "```python\nprint(2)\n```\n\n```text\n3\n```\n"
    )
    assert follow(guide, tmp_path) == [
        "$ cat a.txt\none two\n(exit status 0)",
        "$ false\n(exit status 1)",
        "$ print(2)\n\n2\n(exit status 0)",
    ]
