"""Write a run's citation as CFF, BibTeX and plain text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs import metadata
from token_almanac.runs.manifest import run_id

CFF = "CITATION.cff"
BIBTEX = "citation.bib"
FILES = (CFF, BIBTEX)
TITLE = "Token Almanac: what text costs in tokens, by language and format"

_TEX_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    # Braces go by name, because BibTeX requires even escaped ones to be balanced.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


@dataclass(frozen=True)
class _Author:
    """A person, or an organisation if `given` is empty. Its whole name is then in `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    @classmethod
    def parse(cls, name: str) -> "_Author":
        """Parse a BibTeX name: "Doe, Jane", "Roe, Jr., Richard" or "{Acme, Inc.}"."""
        if name.startswith("{") and name.endswith("}"):
            return cls(name[1:-1].strip())
        family, *rest = (part.strip() for part in name.split(","))
        return cls(family, *reversed(rest))

    @classmethod
    def from_cff(cls, fields: Mapping[str, str]) -> "_Author":
        family = fields.get("name") or fields["family-names"]
        return cls(family, fields.get("given-names", ""), fields.get("name-suffix", ""))

    def cff(self) -> dict[str, str]:
        if not self.given:
            return {"name": self.family}
        suffix = {"name-suffix": self.suffix} if self.suffix else {}
        return {"family-names": self.family, "given-names": self.given, **suffix}

    def bibtex(self) -> str:
        if not self.given:
            return "{" + _escape_tex(self.family) + "}"
        parts = (self.family, self.suffix, self.given)
        name = ", ".join(_escape_tex(part) for part in parts if part)
        # BibTeX would take a bare "and" for the start of another author.
        return re.sub(r"(?i)(?<!\S)and(?!\S)", r"{\g<0>}", name)

    def plain(self) -> str:
        return ", ".join(part for part in (self.family, self.given, self.suffix) if part)


@dataclass(frozen=True)
class _Citation:
    authors: list[_Author]
    title: str
    url: str | None
    run_id: str
    date: str
    digest: str

    def cff(self) -> str:
        record = {
            "cff-version": "1.2.0",
            "message": "If you use these figures, please cite this run.",
            "type": "dataset",
            "title": self.title,
            # The format allows no author twice.
            "authors": [author.cff() for author in dict.fromkeys(self.authors)],
            "version": self.run_id,
            "date-released": self.date,
            "identifiers": [{"type": "other", "value": f"sha256:{self.digest}"}],
            **({"url": self.url} if self.url else {}),
        }
        return yaml.safe_dump(record, sort_keys=False, allow_unicode=True, width=1000)

    def bibtex(self) -> str:
        fields = {
            "author": " and ".join(author.bibtex() for author in self.authors),
            "title": "{" + _escape_tex(self.title) + "}",
            "year": self.date[:4],
            "date": self.date,
            "version": self.run_id,
            "note": f"Run {self.run_id}, SHA-256 {self.digest}",
        }
        if self.url:
            fields["url"] = re.sub(r"[{}\\]", lambda sign: f"%{ord(sign[0]):02X}", self.url)
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@misc{{token-almanac-{self.digest[:12]},\n{lines}}}\n"

    def files(self) -> dict[str, str]:
        return {CFF: self.cff(), BIBTEX: self.bibtex()}


def write(
    folder: Path, manifest: Mapping[str, Any], settings: Mapping[str, Any], run_title: str = ""
) -> None:
    """Write both citation files, unless the user has edited one. `settings` is `citation:`.

    The run's title follows the project's, unless `settings` has a title to replace both.
    """
    default_title = f"{TITLE}. {run_title}" if run_title.strip() else TITLE
    authors = [_Author.parse(_one_line(name)) for name in settings.get("authors") or []]
    base_url = settings["base_url"]
    citation = _Citation(
        authors=authors or [_Author(_one_line(settings["author"]))],
        title=_one_line(settings.get("title") or default_title),
        url=f"{base_url.rstrip('/')}/{run_id(manifest)}/" if base_url else None,
        run_id=run_id(manifest),
        date=manifest["date"],
        digest=manifest["digest"],
    )
    files = {folder / name: text for name, text in citation.files().items()}
    metadata.update(files, _is_as_we_write_it)


def plain(folder: Path) -> str:
    """Format the run's CITATION.cff as one line of text."""
    citation = _read_cff(folder / CFF)
    authors = "; ".join(author.plain() for author in citation.authors)
    title = citation.title if citation.title.endswith((".", "?", "!")) else f"{citation.title}."
    text = f"{authors} ({citation.date[:4]}). {title} Run {citation.run_id}."
    return f"{text} {citation.url}" if citation.url else text


def _read_cff(path: Path) -> _Citation:
    record = read_yaml(path)
    try:
        return _Citation(
            authors=[_Author.from_cff(fields) for fields in record["authors"]],
            title=str(record["title"]),
            url=record.get("url"),
            run_id=record["version"],
            date=str(record["date-released"]),
            digest=record["identifiers"][0]["value"].removeprefix("sha256:"),
        )
    except (LookupError, TypeError, AttributeError):
        raise UserError(f"{path} lacks its title, authors or version. Restore the file.") from None


def _is_as_we_write_it(path: Path) -> bool:
    """Tell whether a citation file is exactly what we would write for the CFF file's fields."""
    cff = path.with_name(CFF)
    return cff.is_file() and path.read_bytes() == _read_cff(cff).files()[path.name].encode()


def _escape_tex(text: str) -> str:
    return "".join(_TEX_ESCAPES.get(character, character) for character in text)


def _one_line(text: str) -> str:
    return " ".join(text.split())
