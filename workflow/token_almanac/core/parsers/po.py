"""A gettext catalogue's entries, as msgfmt reads them.

polib and Babel both keep the backslashes of an escaped byte, and misread two strings on one line.
"""

import re
from dataclasses import dataclass

from token_almanac.core.errors import UserError

_STRING = r'"(?:[^"\\\n]++|\\[\s\S])*+"'
_STRINGS = rf"\s*+(?:{_STRING}\s*+)++"
_FORM = rf"msgstr\s*+\[\s*+(\d{{1,3}})\s*+\]({_STRINGS})"
_COMMENTS = re.compile(r"\s*+(?:#.*+\s*+)*+")
_ENTRY = re.compile(
    rf"(?:msgctxt(?P<context>{_STRINGS}))?msgid(?P<msgid>{_STRINGS})"
    rf"(?:msgid_plural(?P<plural>{_STRINGS}))?"
    rf"(?:msgstr(?P<msgstr>{_STRINGS})|(?P<forms>(?:{_FORM})++))"
)
_WHOLE_LINES = re.compile(rf"(?:\s++|msg(?:ctxt|id_plural|id|str(?:\[\d+\])?)|{_STRING})*+")
_ESCAPE = re.compile(r"""\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|([abfnrtv"\\\n]))""")
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}
_HIGH_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class PoEntry:
    line: int
    comments: str
    context: str | None
    msgid: str
    msgid_plural: str
    forms: dict[int, str]  # by index; a plain msgstr is form 0

    @property
    def fuzzy(self) -> bool:
        return bool(re.search(r"^[ \t]*#[,=](?:.*[ ,])?fuzzy\b", self.comments, re.M))


@dataclass(frozen=True)
class Catalogue:
    header: dict[str, str]
    entries: list[PoEntry]
    obsolete: int  # how many entries are commented out


def _header(text: str) -> dict[str, str]:
    """The fields of the entry that has no msgid, by their names in lower case."""
    fields = (line.partition(":") for line in text.split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in fields}


def _unescaped(escape: re.Match[str]) -> str:
    """A byte past ASCII is held as a surrogate, since it may be a part of a character."""
    if escape[3]:
        return _LETTERS.get(escape[3], escape[3])
    byte = (int(escape[1], 8) if escape[1] else int(escape[2], 16)) & 0xFF
    return bytes([byte]).decode("ascii", "surrogateescape")


def _text(strings: str, charset: str) -> str:
    text = "".join(_ESCAPE.sub(_unescaped, each[1:-1]) for each in re.findall(_STRING, strings))
    if _HIGH_BYTE.search(text):
        return text.encode(charset, "surrogateescape").decode(charset)
    return text


def _entry(found: re.Match[str], line: int, comments: str, charset: str) -> PoEntry:
    forms = re.findall(_FORM, found["forms"]) if found["forms"] else [(0, found["msgstr"])]
    return PoEntry(
        line,
        re.split(r"(?m)^[ \t]*#~.*", comments)[-1],  # the earlier ones are an obsolete entry's
        found["context"] and _text(found["context"], charset),
        _text(found["msgid"], charset),
        _text(found["plural"] or "", charset),
        {int(index): _text(strings, charset) for index, strings in forms},
    )


def _fault(text: str, start: int, name: str) -> UserError:
    """Locate what is neither a keyword nor a string, or else the entry that lacks a part."""
    sound = _WHOLE_LINES.match(text, start)
    end = sound.end() if sound else start
    culprit = text[end : end + 1]
    line = text.count("\n", 0, start if culprit in ("", "#") else end) + 1
    cause = "a string is not closed" if culprit == '"' else "not valid gettext"
    return UserError(f"{name}, line {line}: {cause}. Mend it; msgfmt names the fault.")


def parse(text: str, name: str) -> Catalogue:
    header: dict[str, str] = {}
    entries, charset = [], "utf-8"
    line, counted, position = 1, 0, 0
    while (comments := _COMMENTS.match(text, position)) and comments.end() < len(text):
        if not (found := _ENTRY.match(text, comments.end())):
            raise _fault(text, comments.end(), name)
        line += text.count("\n", counted, found.start())
        counted, position = found.span()
        try:
            entry = _entry(found, line, comments[0], charset)
        except (UnicodeError, LookupError):
            raise UserError(
                f"{name}, line {line}: its escaped bytes are not {charset}. Correct them, or the "
                "charset in the header."
            ) from None
        if entry.msgid or entry.context is not None:
            entries.append(entry)
        else:
            header = _header(entry.forms.get(0, ""))
            named = re.search(r"charset=(?!CHARSET)([\w.-]+)", header.get("content-type", ""))
            charset = named[1] if named else charset
    return Catalogue(header, entries, len(re.findall(r"(?m)^[ \t]*#~[ \t]*msgid\b", text)))
