"""Django's interface messages, from its gettext files. The unit is the English message."""

import hashlib
import re

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.core.parsers import po
from token_almanac.corpora.parallel import Corpus, Exclusion, Translation
from token_almanac.download.selection import Files

DJANGO_MIN_WORDS = 4
DJANGO_MIN_MESSAGES = 50
_PLACEHOLDER_OR_TAG = re.compile(r"%[(sd]|\{\w*\}|<\w")
_DJANGO_FILTER = (
    f"singular messages of {DJANGO_MIN_WORDS} or more words with no context, tag or placeholder"
)


def _is_plain(entry: po.PoEntry) -> bool:
    return not (
        entry.msgid_plural
        or entry.context
        or len(entry.msgid.split()) < DJANGO_MIN_WORDS
        or _PLACEHOLDER_OR_TAG.search(entry.msgid)
    )


def read_django(files: Files) -> Corpus:
    corpus, filtered = Corpus(), 0
    for name, path in files.items():
        if locale := re.search(r"([^/]+)/LC_MESSAGES/", name):
            units = corpus.texts.setdefault(locale[1], Translation()).units
            catalogue = po.parse(read_text(path, name=name), name)
            if locale[1] == "en":
                filtered += catalogue.obsolete + sum(not _is_plain(e) for e in catalogue.entries)
            for entry in filter(_is_plain, catalogue.entries):
                unit = hashlib.sha256(entry.msgid.encode()).hexdigest()[:12]
                if locale[1] == "en":
                    units.setdefault(unit, entry.msgid)
                elif entry.forms.get(0) and not entry.fuzzy:
                    units.setdefault(unit, entry.forms[0])
    english = corpus.texts.get("en", Translation()).units
    for language, text in list(corpus.texts.items()):
        # Some locales keep messages that Django has since dropped.
        text.units = {unit: body for unit, body in text.units.items() if unit in english}
        if language.startswith("en_"):
            corpus.exclude(language, "it copies the English messages")
        elif len(text.units) < DJANGO_MIN_MESSAGES:
            corpus.exclude(language, f"it has fewer than {DJANGO_MIN_MESSAGES} of the messages")
    if not corpus.texts:
        raise UserError(
            f"`reader: django` leaves nothing. It keeps only {_DJANGO_FILTER}, in locales with "
            f"{DJANGO_MIN_MESSAGES} of them, and en/LC_MESSAGES has {len(english)}. For your own "
            'catalogues, drop `reader:` and use a path like "locale/{language}/LC_MESSAGES/*.po".'
        )
    if filtered:
        corpus.exclusions.append(
            Exclusion("en", filtered, f"the reader keeps only {_DJANGO_FILTER}")
        )
    return corpus
