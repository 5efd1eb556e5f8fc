"""Read the published corpora that an entry can name with `reader:`.

Each has its own file layout and its own known faults. The reasons given here for leaving text out
appear in the run's exclusions.csv.
"""

import hashlib
import html
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.core.parsers import po
from token_almanac.corpora.lines import Length, check_lengths
from token_almanac.corpora.parallel import Corpus, Exclusion, Translation
from token_almanac.download.selection import Files

MIN_MESSAGES = 50  # a language with fewer is left out of a corpus of messages
SAMPLE_WORDS = 5_000  # the English size of each sampled corpus

_UDHR_MIN_ARTICLES = 20
_UDHR_FAULTS = {
    "body text stands inside its headings": ("055", "bin", "nym", "qxu", "tso_ZW", "umb"),
    "its articles are shifted by one": ("cjk", "kmb", "nba", "ura"),
    "an article repeats another": ("mnw", "wwa"),
    "it is a copy of kmr": ("ckb",),
}
# The UDHR's files are generated and pinned, so regexes are enough for their markup.
_UDHR_ARTICLE = re.compile(r'<article data-number="(\d+)">(.*?)</article>', re.DOTALL)
_UDHR_PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)
_UDHR_INDEX_FIELD = re.compile(r"^\s+(code|iso6393|name): (['\"])(.*)\2,?$", re.MULTILINE)

_DJANGO_MIN_WORDS = 4
_DJANGO_FILTER = (
    f"singular messages of {_DJANGO_MIN_WORDS} or more words with no context, tag or placeholder"
)
_PLACEHOLDER_OR_TAG = re.compile(r"%[(sd]|\{\w*\}|<\w")

_MGSM_LINE = re.compile(r" *\S[^\t]*\t *-?\d[\d,.]*\s*")

_SAMPLE_MIN_WORDS = 5
_SAMPLE_FILTER = f"distinct messages of {_SAMPLE_MIN_WORDS} or more words with no plural or choice"
_ICU_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(plural|select)")
# A Markdown link's URL is the same in every language, and would pull each premium towards 1.
_LINK_URL = re.compile(r"(?<=\])\((?:[^()\s]|\([^()\s]*\))*\)")
# Where one of these locales has no translation, its package fills in another locale's.
_SCRATCH_BORROWERS = ("rap",)
_OSM_BORROWERS = ("ar-AA", "fa-IR", "gan", "he-IL", "nl-BE", "nl-NL", "yue", "zh-HK")
_REPEATS_ENGLISH = "these messages repeat the English"

_Messages = dict[str, str]  # by key


def _unit_id(english: str) -> str:
    """Identify a message by a hash of its English. Sorting by it gives a fixed, random order."""
    return hashlib.sha256(english.encode()).hexdigest()[:12]


def read_udhr(files: Files) -> Corpus:
    """Read the Universal Declaration of Human Rights from the udhr package. Units are articles."""
    if "index.js" not in files:
        raise UserError("the udhr reader needs index.js and declaration/*.html. List both.")
    corpus = Corpus()
    faults = {code: reason for reason, codes in _UDHR_FAULTS.items() for code in codes}
    for block in read_text(files["index.js"]).split("  {\n")[1:]:
        matches = _UDHR_INDEX_FIELD.findall(block)
        fields = {key: value.replace("\\'", "'") for key, _, value in matches}
        code = fields["code"]
        page = files.get(f"declaration/{code}.html")
        if not page:
            continue
        articles = _parse_articles(read_text(page))
        corpus.texts[code] = Translation(articles, fields["name"], fields["iso6393"])
        if code in faults:
            corpus.exclude(code, faults[code])
        elif len(articles) < _UDHR_MIN_ARTICLES:
            corpus.exclude(code, f"it has fewer than {_UDHR_MIN_ARTICLES} usable articles")
    return corpus


def _parse_articles(page: str) -> dict[str, str]:
    """Return each article's text by its number, leaving out those that have gaps."""
    articles = {}
    for number, body in _UDHR_ARTICLE.findall(page):
        paragraphs = [
            re.sub(r"[ \t\r\n]+", " ", html.unescape(paragraph)).strip(" ")
            for paragraph in _UDHR_PARAGRAPH.findall(body)
        ]
        has_gap = "&1" in paragraphs or "@" in paragraphs or re.search(r"<li>\s*</li>", body)
        if any(paragraphs) and not has_gap:
            articles[number] = unicodedata.normalize("NFC", "\n".join(paragraphs))
    return articles


def read_django(files: Files) -> Corpus:
    """Read Django's interface messages from its gettext files. Units are English messages."""
    corpus = Corpus()
    filtered_out = 0
    for name, path in files.items():
        match = re.search(r"([^/]+)/LC_MESSAGES/", name)
        if not match:
            continue
        language = match[1]
        units = corpus.texts.setdefault(language, Translation()).units
        catalogue = po.parse(read_text(path, name=name), name)
        entries = [entry for entry in catalogue.entries if _passes_django_filter(entry)]
        if language == "en":
            filtered_out += catalogue.obsolete + len(catalogue.entries) - len(entries)
        for entry in entries:
            if language == "en":
                units.setdefault(_unit_id(entry.msgid), entry.msgid)
            elif entry.forms.get(0) and not entry.fuzzy:
                units.setdefault(_unit_id(entry.msgid), entry.forms[0])

    english = corpus.texts.get("en", Translation()).units
    for language, translation in list(corpus.texts.items()):
        # Some locales keep messages that Django has since dropped.
        translation.units = {
            unit: text for unit, text in translation.units.items() if unit in english
        }
        if language.startswith("en_"):
            corpus.exclude(language, "it copies the English messages")
        elif len(translation.units) < MIN_MESSAGES:
            corpus.exclude(language, f"it has fewer than {MIN_MESSAGES} of the messages")
    if not corpus.texts:
        raise UserError(
            f"`reader: django` leaves nothing. It keeps only {_DJANGO_FILTER}, in locales with "
            f"{MIN_MESSAGES} of them, and en/LC_MESSAGES has {len(english)}. For your own "
            'catalogues, drop `reader:` and use a path like "locale/{language}/LC_MESSAGES/*.po".'
        )
    if filtered_out:
        reason = f"the reader keeps only {_DJANGO_FILTER}"
        corpus.exclusions.append(Exclusion("en", filtered_out, reason))
    return corpus


def _passes_django_filter(entry: po.PoEntry) -> bool:
    return not (
        entry.msgid_plural
        or entry.context
        or len(entry.msgid.split()) < _DJANGO_MIN_WORDS
        or _PLACEHOLDER_OR_TAG.search(entry.msgid)
    )


def read_mgsm(files: Files) -> Corpus:
    """Read MGSM's word problems. Each line is a question, a tab and an answer, which is dropped."""
    corpus = Corpus()
    lengths = {}
    for name, path in files.items():
        match = re.search(r"mgsm_([\w-]+)\.tsv$", name, re.IGNORECASE)
        if not match:
            raise UserError(f"`reader: mgsm` takes files like mgsm_de.tsv. Leave out {name}.")
        lines = [line for line in read_text(path, name=name).split("\n") if line.strip()]
        if not all(map(_MGSM_LINE.fullmatch, lines)):
            raise UserError(f"{name}: each line must be a question, a tab and a number.")
        questions = {str(number): line.split("\t")[0] for number, line in enumerate(lines, 1)}
        corpus.texts[match[1]] = Translation(questions)
        lengths[name] = Length(len(lines), len(lines))
    check_lengths("`reader: mgsm`", lengths, "line", "use MGSM's own files")
    return corpus


def read_lighthouse(files: Files) -> Corpus:
    """Sample the messages of Lighthouse, which has one JSON file for each locale."""
    locales = {
        PurePosixPath(name).stem: dict(_flatten(_read_json_object(name, path), ""))
        for name, path in files.items()
    }
    if "pt" in locales and "pt-PT" in locales:  # as in Chrome, the bare tag is Brazil's
        locales["pt-BR"] = locales.pop("pt")
    return sample(locales, "en-US")


def read_scratch(files: Files) -> Corpus:
    """Sample the messages of Scratch, which has a folder of locale files for each component."""
    locales: dict[str, _Messages] = {}
    for name, path in files.items():
        file = PurePosixPath(name)
        messages = _flatten(_read_json_object(name, path), str(file.parent))
        locales.setdefault(file.stem, {}).update(messages)
    return sample(locales, "en", _SCRATCH_BORROWERS)


def read_osm_help(files: Files) -> Corpus:
    """Sample the help and tutorial of OpenStreetMap's iD editor, from its locale files."""
    locales: dict[str, _Messages] = {}
    for name, path in files.items():
        for language, messages in _read_json_object(name, path).items():
            locales[language] = {
                key: text
                for key, text in _flatten(messages, "")
                if key.startswith(("/help/", "/intro/"))
            }
    return sample(locales, "en", _OSM_BORROWERS)


def _read_json_object(name: str, path: Path) -> dict[str, Any]:
    try:
        value = json.loads(read_text(path, name=name))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise UserError(f"{name} is not a JSON object. This reader needs the package's own files.")
    return value


def _flatten(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """Yield each string in nested objects, with a key such as `/help/title`."""
    if isinstance(value, dict):
        for step, child in value.items():
            yield from _flatten(child, f"{key}/{step}")
    elif isinstance(value, str):
        yield key, value


def sample(
    locales: Mapping[str, _Messages], reference: str, borrowers: Collection[str] = ()
) -> Corpus:
    """Take a fixed sample of about SAMPLE_WORDS English words. Units are English messages.

    Sampling keeps counting quick. It prefers the messages that most languages have, so that their
    premiums are measured on much the same text. `borrowers` are locales to leave out.
    """
    if reference not in locales:
        raise UserError(f"this reader needs the package's own files, and '{reference}' is missing.")
    english_by_key = {
        key: text
        for key, text in sorted(_clean(locales[reference]).items())
        if len(text.split()) >= _SAMPLE_MIN_WORDS
    }
    english = {_unit_id(text): text for text in english_by_key.values()}
    translations = {
        language: _match_to_english(english_by_key, _clean(messages))
        for language, messages in locales.items()
        if language.partition("-")[0] != "en" and language not in borrowers
    }
    chosen = _choose_units(english, translations)

    corpus = Corpus({reference: Translation({unit: english[unit] for unit in chosen})})
    for language in sorted(locales.keys() - {reference}):
        full = translations.get(language, Translation())
        corpus.texts[language] = Translation(
            {unit: full.units[unit] for unit in chosen if unit in full.units},
            left_out={unit: _REPEATS_ENGLISH for unit in chosen if unit in full.left_out},
        )
        if language in borrowers:
            corpus.exclude(language, "many of its messages are another locale's")
        elif language not in translations:
            corpus.exclude(language, "it copies the English messages")
        elif len(corpus.texts[language].units) < MIN_MESSAGES:
            corpus.exclude(language, f"it has fewer than {MIN_MESSAGES} of the messages")
    for count, reason in (
        (len(locales[reference]) - len(english), f"the reader keeps only {_SAMPLE_FILTER}"),
        (len(english) - len(chosen), f"they are not in the sample of about {SAMPLE_WORDS:,} words"),
    ):
        if count:
            corpus.exclusions.append(Exclusion(reference, count, reason))
    return corpus


def _clean(messages: _Messages) -> _Messages:
    """Remove the URLs of links, and drop the messages that are empty or have a plural or choice."""
    cleaned = {key: _LINK_URL.sub("", text).strip() for key, text in messages.items()}
    return {key: text for key, text in cleaned.items() if text and not _ICU_CHOICE.search(text)}


def _match_to_english(english: _Messages, messages: _Messages) -> Translation:
    """Pair messages by key. If several keys have the same English, the first translated wins."""
    translation = Translation()
    for key, source in english.items():
        if messages.get(key) == source:
            translation.left_out[_unit_id(source)] = _REPEATS_ENGLISH
        elif key in messages:
            translation.units.setdefault(_unit_id(source), messages[key])
    return translation


def _choose_units(english: Mapping[str, str], translations: Mapping[str, Translation]) -> list[str]:
    """Take the most widely translated units first, until they reach SAMPLE_WORDS."""
    language_counts = Counter(unit for each in translations.values() for unit in each.units)
    chosen: list[str] = []
    words = 0
    for unit in sorted(language_counts, key=lambda unit: (-language_counts[unit], unit)):
        if words >= SAMPLE_WORDS:
            break
        chosen.append(unit)
        words += len(english[unit].split())
    return sorted(chosen)
