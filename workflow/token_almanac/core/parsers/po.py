"""Parse a gettext catalogue (a .po file) the way GNU msgfmt does.

We don't use polib or Babel: both keep the backslashes of an escaped byte such as `\\304`, and both
misread two strings on one line.
"""

import re
from dataclasses import dataclass

from token_almanac.core.errors import UserError

# The grammar. A value is one or more adjacent quoted strings, as in C.
_STRING = r'"(?:[^"\\\n]++|\\[\s\S])*+"'
_STRINGS = rf"\s*+(?:{_STRING}\s*+)++"
_PLURAL_FORM = rf"msgstr\s*+\[\s*+(\d{{1,3}})\s*+\]({_STRINGS})"
_COMMENTS = re.compile(r"\s*+(?:#.*+\s*+)*+")
_ENTRY = re.compile(
    rf"(?:msgctxt(?P<context>{_STRINGS}))?msgid(?P<msgid>{_STRINGS})"
    rf"(?:msgid_plural(?P<plural>{_STRINGS}))?"
    rf"(?:msgstr(?P<msgstr>{_STRINGS})|(?P<forms>(?:{_PLURAL_FORM})++))"
)
_VALID_TOKENS = re.compile(rf"(?:\s++|msg(?:ctxt|id_plural|id|str(?:\[\d+\])?)|{_STRING})*+")
_ESCAPE = re.compile(
    r"""\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]+)|(?P<character>[abfnrtv"\\\n]))"""
)
_ESCAPED_CHARACTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}
_ESCAPED_HIGH_BYTE = re.compile("[\udc80-\udcff]")
_CHARSET = re.compile(r"charset\s*=\s*([\w.-]+)", re.IGNORECASE | re.ASCII)
# Templates have these, and translators' editors leave them in place while saving UTF-8.
_TEMPLATE_CHARSETS = ("charset", "ascii", "us-ascii")
_HEADER_SEARCH_BYTES = 1 << 20  # a list of translators can come before the header


@dataclass(frozen=True)
class PoEntry:
    line: int
    comments: str
    context: str | None
    msgid: str
    msgid_plural: str
    forms: dict[int, str]  # the translations by index; a plain msgstr is form 0

    @property
    def fuzzy(self) -> bool:
        """Tell whether the translation is flagged as an unchecked guess."""
        return bool(re.search(r"^[ \t]*#[,=](?:.*[ ,])?fuzzy\b", self.comments, re.MULTILINE))


@dataclass(frozen=True)
class Catalogue:
    header: dict[str, str]  # by lower-case field name
    entries: list[PoEntry]
    obsolete: int  # the number of entries that are commented out with #~


def declared_charset(data: bytes) -> str | None:
    """Return the charset that a catalogue's header declares, before the file is decoded."""
    # The header's syntax is ASCII, and Latin-1 accepts any other byte in a name or a comment.
    start = data[:_HEADER_SEARCH_BYTES].decode("latin-1")
    comments = _COMMENTS.match(start)
    entry = _ENTRY.match(start, comments.end() if comments else 0)
    if not entry or _parse_strings(entry["msgid"], "latin-1"):
        return None
    return _charset(_parse_header(_parse_strings(entry["msgstr"] or "", "latin-1")))


def parse(text: str, name: str) -> Catalogue:
    header: dict[str, str] = {}
    entries = []
    charset = "utf-8"  # of escaped bytes
    line, previous_start, position = 1, 0, 0
    while (comments := _COMMENTS.match(text, position)) and comments.end() < len(text):
        match = _ENTRY.match(text, comments.end())
        if not match:
            raise _syntax_error(text, comments.end(), name)
        line += text.count("\n", previous_start, match.start())
        previous_start, position = match.span()
        try:
            entry = _parse_entry(match, line, comments[0], charset)
        except (UnicodeError, LookupError):
            raise UserError(
                f"{name}, line {line}: its escaped bytes are not {charset}. Correct them, or the "
                "charset in the header."
            ) from None
        if entry.msgid or entry.context is not None:
            entries.append(entry)
        else:  # the entry with an empty msgid is the header
            header = _parse_header(entry.forms.get(0, ""))
            charset = _charset(header) or charset
    obsolete = len(re.findall(r"(?m)^[ \t]*#~[ \t]*msgid\b", text))
    return Catalogue(header, entries, obsolete)


def _parse_header(text: str) -> dict[str, str]:
    fields = (line.partition(":") for line in text.split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in fields}


def _charset(header: dict[str, str]) -> str | None:
    match = _CHARSET.search(header.get("content-type", ""))
    return match[1] if match and match[1].lower() not in _TEMPLATE_CHARSETS else None


def _parse_entry(match: re.Match[str], line: int, comments: str, charset: str) -> PoEntry:
    forms = re.findall(_PLURAL_FORM, match["forms"]) if match["forms"] else [(0, match["msgstr"])]
    return PoEntry(
        line=line,
        # Comments above an obsolete entry belong to that entry, and not to this one.
        comments=re.split(r"(?m)^[ \t]*#~.*", comments)[-1],
        context=match["context"] and _parse_strings(match["context"], charset),
        msgid=_parse_strings(match["msgid"], charset),
        msgid_plural=_parse_strings(match["plural"] or "", charset),
        forms={int(index): _parse_strings(strings, charset) for index, strings in forms},
    )


def _parse_strings(strings: str, charset: str) -> str:
    """Join adjacent quoted strings, and resolve their escapes."""
    text = "".join(_ESCAPE.sub(_unescape, each[1:-1]) for each in re.findall(_STRING, strings))
    if _ESCAPED_HIGH_BYTE.search(text):
        return text.encode(charset, "surrogateescape").decode(charset)
    return text


def _unescape(escape: re.Match[str]) -> str:
    """Resolve one escape. A non-ASCII byte may be part of a character, so it stays a surrogate."""
    if character := escape["character"]:
        return _ESCAPED_CHARACTERS.get(character, character)
    number = int(escape["octal"], 8) if escape["octal"] else int(escape["hex"], 16)
    return bytes([number & 0xFF]).decode("ascii", "surrogateescape")


def _syntax_error(text: str, start: int, name: str) -> UserError:
    """Point at the first invalid token, or else at the start of the incomplete entry."""
    valid = _VALID_TOKENS.match(text, start)
    end = valid.end() if valid else start
    next_character = text[end : end + 1]
    line = text.count("\n", 0, start if next_character in ("", "#") else end) + 1
    cause = "a string is not closed" if next_character == '"' else "not valid gettext"
    return UserError(f"{name}, line {line}: {cause}. Run msgfmt on it for details.")
