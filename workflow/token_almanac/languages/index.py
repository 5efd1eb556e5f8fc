"""List a run's languages for its page, each with one id and one name across all corpora.

Two texts are the same language when languages.csv gives them the same `tag`. In each corpus one
text represents the language. Its other texts there, such as a region's or a dialect's, are listed
after it as its *variants*.
"""

import functools
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from language_data.util import data_filename

from token_almanac.core.metrics import Row, group
from token_almanac.languages import codes, tags
from token_almanac.languages.identity import ZAWGYI, name_of, region_of, text_name


@dataclass
class IndexedLanguage:
    """A language or a variant, as the page's language picker offers it."""

    id: str  # for the page's URL: hin, srp-Latn, por-BR
    label: str  # the name to display
    script: str
    tag: str = ""  # the tables' tag; a regional variant adds its region
    codes: list[str] = field(default_factory=list)  # the ISO 639 codes that a search accepts
    names: list[str] = field(default_factory=list)  # the other names that a search accepts
    parent: str = ""  # for a variant, the id of its language
    texts: dict[str, str] = field(default_factory=dict)  # corpus -> the tables' `language`
    excluded: dict[str, str] = field(default_factory=dict)  # corpus -> why it was left out


def index(rows: list[Row], exclusions: list[Row]) -> list[IndexedLanguage]:
    """List the languages in languages.csv and exclusions.csv, the widely spoken ones first."""
    texts = {(row["corpus"], row["language"]): row for row in rows}.values()
    by_tag = group(texts, lambda text: text["tag"])
    untagged = by_tag.pop("", [])

    languages: list[IndexedLanguage] = []
    for tag in sorted(by_tag, key=_listing_order):
        languages += _language_and_variants(tag, by_tag[tag])
    languages += _unknown_languages(untagged, taken_ids={language.id for language in languages})
    _record_exclusions(languages, [row for row in exclusions if row["excluded"]])
    _make_labels_unique(languages)
    for language in languages:
        language.names = list(dict.fromkeys(language.names))
    return languages


def _id_of(tag: str) -> str:
    """Spell a tag with its three-letter code: `sr-Latn` gives `srp-Latn`, and `zh-Hans` `cmn`."""
    subtag, dash, script = tag.removesuffix("-Hans").partition("-")
    return codes.code_of(subtag) + dash + script


def _listing_order(tag: str) -> tuple[int, str]:
    """Sort widely spoken languages first, and keep the scripts of one language together."""
    common = [each.partition("-")[0] for each in codes.WIDELY_SPOKEN]
    subtag = tag.partition("-")[0]
    return common.index(subtag) if subtag in common else len(common), _id_of(tag)


def _standard_first(text: Row) -> tuple[bool, bool, bool, int, str]:
    """Sort a language's texts by how well they represent it. Some labels are only a number."""
    label = text["language"]
    return not text["standard"], label[:1].isdigit(), bool(region_of(label)), len(label), label


def _display_name(text: Row) -> str:
    """Tidy a corpus's name: "Chinese, Hakka" gives "Hakka Chinese", "Awadhi (Deva)" "Awadhi"."""
    script_suffix = f" ({text['language'][-4:]})"
    name = text["name"].removesuffix(script_suffix)
    name = re.sub(r" \(\d\)$", " (another translation)", name)  # the UDHR has "Urdu (2)"
    return re.sub(r"^([^,(]+), ([^,(]+?)( \(.*\))?$", r"\2 \1\3", name)


@functools.cache
def _wiktionary_names() -> dict[str, list[str]]:
    """Map codes to Wiktionary's names, some of which ISO and CLDR lack: `sl` is "Slovene"."""
    lines = Path(data_filename("wiktionary/codes-en.csv")).read_text("utf-8").splitlines()
    return {code: names[:1] for code, *names in (line.split("\t") for line in lines)}


def _language(tag: str, text: Row) -> IndexedLanguage:
    entries = codes.iso_entries(tag.partition("-")[0])
    iso_codes = (code for entry in entries for code in (entry.pt1, entry.pt2b, entry.pt3) if code)
    return IndexedLanguage(
        id=_id_of(tag),
        label=name_of(tag) or _display_name(text),
        script=text["script"],
        tag=tag,
        codes=list(dict.fromkeys(iso_codes)),
        names=[
            *(name for entry in entries for name in (entry.name, *entry.other_names())),
            *_wiktionary_names().get(tag.partition("-")[0], []),
        ],
    )


def _variant(parent: IndexedLanguage, text: Row) -> IndexedLanguage:
    label, region = text["language"], region_of(text["language"])
    return IndexedLanguage(
        id=f"{parent.id}-{region or label}",
        label=text_name(label, parent.tag, _display_name(text), standard=False),
        script=text["script"],
        tag=f"{parent.tag}-{region}" if region else "",
        codes=list(parent.codes) if region else [],
        parent=parent.id,
    )


def _language_and_variants(tag: str, texts: list[Row]) -> list[IndexedLanguage]:
    """Index all the texts that have one tag."""
    language = _language(tag, texts[0])
    candidates = [(text, _variant(language, text)) for text in sorted(texts, key=_standard_first)]

    # The first text of each corpus represents the language, and the rest are variants.
    variants: dict[str, IndexedLanguage] = {}
    for text, variant in candidates:
        if text["corpus"] in language.texts:
            variants.setdefault(variant.id, variant)
        else:
            language.texts[text["corpus"]] = text["language"]
            language.names += [text["name"], text["corpus_name"]]

    # A text can be both. If a corpus has only pt_BR, that is its Portuguese, and it is also listed
    # under the "Portuguese (Brazil)" that another corpus has.
    has_regions = any(variant.tag for variant in variants.values())
    for text, variant in candidates:
        has_siblings = sum(other["corpus"] == text["corpus"] for other in texts) > 1
        is_dialect = has_siblings and not text["standard"]
        if (has_regions and variant.tag) or is_dialect or text["name"].endswith(ZAWGYI):
            variants.setdefault(variant.id, variant)
        if listed := variants.get(variant.id):
            listed.texts[text["corpus"]] = text["language"]
            listed.label = max(listed.label, variant.label, key=len)
            listed.names.append(text["name"])
    return [language, *variants.values()]


def _unknown_languages(texts: list[Row], taken_ids: set[str]) -> list[IndexedLanguage]:
    """Index the texts that have no tag. Those with the same label count as one language."""
    return [
        IndexedLanguage(
            id=f"{label}-und" if label in taken_ids else label,
            label=f"Unidentified language no. {label}"
            if same_label[0]["name"].isdigit()
            else same_label[0]["name"],
            script=same_label[0]["script"],
            texts={text["corpus"]: label for text in same_label},
        )
        for label, same_label in group(texts, lambda text: text["language"]).items()
    ]


def _record_exclusions(languages: list[IndexedLanguage], exclusions: list[Row]) -> None:
    """Note why a corpus lacks a language. One that no corpus kept is added, so it can be found.

    An excluded text has a label and no tag, because its script was never determined.
    """
    for row in exclusions:
        label, parsed = row["language"], tags.parse(row["language"])
        subtag = codes.subtag_of(parsed.code) if parsed and parsed.code != "und" else ""
        matches = (
            each
            for each in languages
            if not each.parent and (subtag in each.codes or each.id == label)
        )
        language = next(matches, None)
        if language is None:
            iso_codes = [subtag, codes.code_of(subtag)] if subtag else []
            name = name_of(subtag) or (parsed.name if parsed else label)
            if name.isdigit():
                name = f"Unidentified language no. {name}"
            language = IndexedLanguage(label, name, "", codes=iso_codes)
            languages.append(language)
        if row["corpus"] not in language.texts:
            language.excluded.setdefault(row["corpus"], row["reason"])


def _make_labels_unique(languages: list[IndexedLanguage]) -> None:
    """Number each text whose name is already taken, as in "Venda (translation 2)"."""
    uses: Counter[str] = Counter()
    for language in languages:
        uses[language.label] += 1
        if uses[language.label] > 1:
            language.label += f" (translation {uses[language.label]})"
