"""The languages of a run, each with one id and one name across all of its corpora.

A language is an ISO 639-3 code in one script. In each corpus one text stands for it. A corpus's
other texts of that language (a region's, a second translation) are its variants.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import langcodes
from fontTools import unicodedata as ucd
from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from token_almanac.core.metrics import Row
from token_almanac.languages.codes import subtag_of
from token_almanac.languages.identity import ZAWGYI, name_of, tag_of, text_name

WIDELY_SPOKEN = (
    *("eng", "cmn", "hin", "spa", "arb", "fra", "ben", "por", "rus", "ind", "urd", "deu"),
    *("jpn", "mar", "tel", "tur", "tam", "vie", "kor", "pes", "swh", "tha", "amh", "mya"),
)
# For a languages.csv with no `standard`, where every text of a language has a qualifier.
_USUAL_TEXTS = {"cmn_hans", "por_PT", "deu_1996", "ell_monotonic", "ron_2006", "hat_kreyol"}
# Codes that corpora use for the same written language.
_SAME = {"zsm": "zlm", "fil": "tgl", "zho": "cmn", "mlg": "plt", "orm": "gaz", "pus": "pbu"}
_SAME |= {"nor": "nob", "kur": "kmr", "ori": "ory"}
_SCRIPT_TAGS = {"Latin": "Latn", "Cyrillic": "Cyrl", "Arabic": "Arab"}
_SCRIPT_TAGS |= {"Traditional": "Hant", "Hiragana": "Hira"}
_TRADITIONAL = re.compile(r"(?i)[_-](hant|tw|hk)(?![a-z])")
_REGION = re.compile(r"^[a-z]{2,3}[_-]([A-Za-z]{2}|\d{3})$")


@dataclass
class IndexedLanguage:
    id: str
    label: str
    script: str
    tag: str = ""  # BCP 47, from which a browser knows more names
    codes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    parent: str = ""  # the id of the language that this is a variant of
    texts: dict[str, str] = field(default_factory=dict)  # by corpus: the tables' `language`
    excluded: dict[str, str] = field(default_factory=dict)  # by corpus: why


def _iso(code: str) -> Lang | None:
    try:
        return Lang(code)
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return None


def _spoken(text: Row) -> str:
    """“Chinese, Hakka” is “Hakka Chinese”, so that a narrow label keeps what sets it apart, and
    “Awadhi (Deva)” goes without the script's tag."""
    name = text["name"].removesuffix(f" ({text['language'][-4:]})")
    return re.sub(r"^([^,(]+), ([^,(]+?)( \(.*\))?$", r"\2 \1\3", name)


def _region(text: Row) -> str:
    return found[1].upper() if (found := _REGION.search(text["language"])) else ""


def _writing(text: Row) -> str:
    if text.get("tag", "").endswith("-Hira"):
        return "Hiragana"
    is_chinese = text["script"] == "Han" and text["iso639_3"] in ("cmn", "zho")
    is_traditional = is_chinese and _TRADITIONAL.search(text["language"])
    return "Traditional" if is_traditional else str(text["script"])


def _usual_writing(code: str, writings: dict[str, list[Row]]) -> str:
    """The script that CLDR takes for granted, or else the one with the most texts."""
    likely = "Han" if code == "cmn" else ""
    if not likely and len(writings) > 1 and langcodes.tag_is_valid(code):
        script = langcodes.get(code).prefer_macrolanguage().maximize().script
        likely = ucd.script_name(script or "", "")
    return max(writings, key=lambda writing: (writing == likely, len(writings[writing])))


def _is_standard(text: Row) -> bool:
    return bool(text.get("standard", text["language"] in _USUAL_TEXTS or "(" not in text["name"]))


def _usual_first(text: Row) -> tuple[bool, bool, bool, int, str]:
    code = text["language"]
    return not _is_standard(text), code[:1].isdigit(), bool(_region(text)), len(code), code


def _language(code: str, writing: str, texts: list[Row], *, usual: bool) -> IndexedLanguage:
    own = _iso(code)
    # A standard variety also goes by its macrolanguage's codes and names, as Bokmål does.
    wider = _iso("no" if code == "nob" else subtag_of(code))
    known = [each for each in (wider, own) if each]
    shared = tag_of(texts[0]["language"], texts[0]["iso639_3"], texts[0]["script"])
    label = name_of(shared) or _spoken(texts[0])
    script = "" if usual else "-" + _SCRIPT_TAGS.get(writing, writing.replace(" ", ""))
    tag = next((each.pt1 for each in known if each.pt1), code)
    return IndexedLanguage(
        id=code + script,
        label=label,
        script=texts[0]["script"],
        tag=tag + script if usual or writing in _SCRIPT_TAGS else shared,
        codes=[
            *(part for each in known for part in (each.pt1, each.pt2b, each.pt3) if part),
            *(other for other, same in _SAME.items() if same == code),
        ],
        names=[name for each in known for name in (each.name, *each.other_names())],
    )


def _variant(parent: IndexedLanguage, text: Row) -> IndexedLanguage:
    region = _region(text)
    tag = tag_of(text["language"], text["iso639_3"], text["script"])
    return IndexedLanguage(
        id=f"{parent.id}-{region or text['language']}",
        label=text_name(text["language"], tag, _spoken(text), standard=False),
        script=text["script"],
        tag=f"{parent.tag}-{region}" if region and parent.tag else "",
        codes=list(parent.codes) if region else [],
        parent=parent.id,
    )


def _with_variants(language: IndexedLanguage, texts: list[Row]) -> list[IndexedLanguage]:
    variants: dict[str, IndexedLanguage] = {}
    ordered = sorted(texts, key=_usual_first)
    for text in ordered:
        if language.texts.setdefault(text["corpus"], text["language"]) == text["language"]:
            language.names += [text["name"], text.get("corpus_name") or text["name"]]
        else:
            variant = _variant(language, text)
            variants.setdefault(variant.id, variant)
    has_regions = any(variant.codes for variant in variants.values())
    # A text that stands for its language may be a region's or a dialect's too, and is so named.
    for text in ordered:
        variant = _variant(language, text)
        among_others = sum(other["corpus"] == text["corpus"] for other in texts) > 1
        is_variant = (among_others and not _is_standard(text)) or text["name"].endswith(ZAWGYI)
        if (has_regions and _region(text)) or is_variant:
            variants.setdefault(variant.id, variant)
        if kept := variants.get(variant.id):
            kept.texts[text["corpus"]] = text["language"]
            kept.label = max(kept.label, variant.label, key=len)
            kept.names.append(text["name"])
    return [language, *variants.values()]


def _note_exclusions(languages: list[IndexedLanguage], exclusions: list[Row]) -> None:
    for row in exclusions:
        code = re.split(r"[_-]", row["language"])[0].lower()
        owners = [each for each in languages if code in each.codes and not each.parent]
        if not owners:  # left out of every corpus, and still worth finding
            known = _iso(code)
            name = known.name if known else row["language"]
            codes = [part for part in (known.pt1, known.pt3) if part] if known else []
            owners = [IndexedLanguage(row["language"], name, "", codes=[*codes, code])]
            languages += owners
        if row["corpus"] not in owners[0].texts:
            owners[0].excluded.setdefault(row["corpus"], row["reason"])


def index(rows: list[Row], exclusions: list[Row]) -> list[IndexedLanguage]:
    """The languages in languages.csv and exclusions.csv, the widely spoken ones first."""
    by_code: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    unknown: dict[str, IndexedLanguage] = {}
    for text in {(row["corpus"], row["language"]): row for row in rows}.values():
        code: str = text["iso639_3"]
        if code in ("", "und"):
            made = IndexedLanguage(text["language"], text["name"], text["script"])
            unknown.setdefault(made.id, made).texts[text["corpus"]] = text["language"]
        else:
            by_code[_SAME.get(code, code)][_writing(text)].append(text)
    found: list[IndexedLanguage] = []
    for code in dict.fromkeys([*(c for c in WIDELY_SPOKEN if c in by_code), *sorted(by_code)]):
        writings = by_code[code]
        usual = _usual_writing(code, writings)
        for writing in sorted(writings, key=lambda w: w != usual):
            texts = writings[writing]
            is_usual = writing == usual and (code, writing) != ("cmn", "Traditional")
            language = _language(code, writing, texts, usual=is_usual)
            found += _with_variants(language, texts)
    taken = {language.id for language in found}
    for language in unknown.values():
        language.id += "-und" * (language.id in taken)
        found.append(language)
    _note_exclusions(found, [row for row in exclusions if row["excluded"]])
    labels: set[str] = set()
    for language in found:
        if language.label in labels:
            language.label += f" ({next(iter(language.texts.values()), language.id)})"
        labels.add(language.label)
        language.names = list(dict.fromkeys(language.names))
    return found
