"""A run's citation, as CFF, BibTeX and plain text.

Which code to check out to reproduce a run.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from token_almanac.core.files import write_text
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs.manifest import run_id
from token_almanac.runs.run import Run

# Their manifests name no commit. Earlier code made the last two.
_RELEASED_WITH = {
    "2026-12-25-d9c71155be92": "31ef4f3",
    "2026-12-26-49929a5c1019": "ad246bc",
    "2026-12-26-7fac7a9a7b62": "ad246bc",
}


class Origin(NamedTuple):
    commit: str  # empty if it isn't known
    released_with: bool = False  # rather than made by
    modified: bool = False  # tracked files differed from the commit


def origin_of(run: Run) -> Origin:
    code = run.manifest["code"]
    if "commit" in code:
        return Origin(str(code["commit"]), modified=bool(code.get("modified")))
    return Origin(_RELEASED_WITH.get(run.id, ""), released_with=run.id in _RELEASED_WITH)


CFF, BIBTEX = FILES = ("CITATION.cff", "citation.bib")
TITLE = "Token Almanac: what text costs in tokens, by language and format"
_TEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    # Named, since BibTeX counts even an escaped brace.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


@dataclass(frozen=True)
class _Author:
    """A person if `given` is there; otherwise `family` is a name that is kept whole."""

    family: str
    given: str = ""
    suffix: str = ""

    @classmethod
    def parse(cls, name: str) -> "_Author":
        """As in BibTeX: "Family, Given" or "Family, Jr., Given", and braces keep a name whole."""
        if name.startswith("{") and name.endswith("}"):
            return cls(name[1:-1].strip())
        family, *rest = (part.strip() for part in name.split(","))
        return cls(family, *reversed(rest))

    def cff(self) -> dict[str, str]:
        if not self.given:
            return {"name": self.family}
        suffix = {"name-suffix": self.suffix} if self.suffix else {}
        return {"family-names": self.family, "given-names": self.given, **suffix}

    def bibtex(self) -> str:
        if not self.given:
            return "{" + _tex(self.family) + "}"
        name = ", ".join(_tex(part) for part in (self.family, self.suffix, self.given) if part)
        return re.sub(r"(?i)(?<!\S)and(?!\S)", r"{\g<0>}", name)  # a bare one would start a name


@dataclass(frozen=True)
class _Work:
    authors: list[_Author]
    title: str
    url: str | None


def _tex(text: str) -> str:
    return "".join(_TEX.get(character, character) for character in text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _cff(manifest: Mapping[str, Any], work: _Work) -> str:
    record = {
        "cff-version": "1.2.0",
        "message": "If you use these figures, please cite this run.",
        "type": "dataset",
        "title": work.title,
        # The format allows no author twice.
        "authors": [author.cff() for author in dict.fromkeys(work.authors)],
        "version": run_id(manifest),
        "date-released": manifest["date"],
        "identifiers": [{"type": "other", "value": f"sha256:{manifest['digest']}"}],
        **({"url": work.url} if work.url else {}),
    }
    return yaml.safe_dump(record, sort_keys=False, allow_unicode=True, width=1000)


def _bibtex(manifest: Mapping[str, Any], work: _Work) -> str:
    fields = {
        "author": " and ".join(author.bibtex() for author in work.authors),
        "title": "{" + _tex(work.title) + "}",
        "year": manifest["date"][:4],
        "date": manifest["date"],
        "version": run_id(manifest),
        "note": f"Run {run_id(manifest)}, SHA-256 {manifest['digest']}",
    }
    if work.url:
        fields["url"] = re.sub(r"[{}\\]", lambda m: f"%{ord(m[0]):02X}", work.url)
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{token-almanac-{manifest['digest'][:12]},\n{lines}}}\n"


def write(folder: Path, manifest: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    """Write the citation files, where they differ from what is there."""
    listed = [_Author.parse(_one_line(name)) for name in settings.get("authors") or []]
    base = settings["base_url"]
    work = _Work(
        listed or [_Author(_one_line(settings["author"]))],
        _one_line(settings.get("title") or TITLE),
        f"{base.rstrip('/')}/{run_id(manifest)}/" if base else None,
    )
    for name, make in ((CFF, _cff), (BIBTEX, _bibtex)):
        text, path = make(manifest, work), folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            write_text(path, text)


def plain(folder: Path) -> str:
    record = read_yaml(folder / CFF)
    parts = ("name", "family-names", "given-names", "name-suffix")
    authors = "; ".join(
        ", ".join(author[part] for part in parts if part in author) for author in record["authors"]
    )
    title = record["title"] + ("" if record["title"].endswith((".", "?", "!")) else ".")
    text = f"{authors} ({str(record['date-released'])[:4]}). {title} Run {record['version']}."
    return f"{text} {record['url']}" if "url" in record else text
