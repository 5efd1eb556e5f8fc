"""A text's language name, ISO 639-3 code and script."""

from collections import Counter

from fontTools import unicodedata as ucd

from token_almanac.languages import tags

_UNSPACED = {
    *("Han", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan", "Javanese", "Balinese"),
    *("Tai Tham", "Tai Viet", "Yi"),
}
_LONGEST_MEAN_WORD = 30


def identify(label: str) -> tuple[str, str]:
    """The name and the ISO 639-3 code behind a label such as de, pt_BR, eng_Latn or Farsi."""
    tag = tags.parse(label)
    return (tag.name, tag.code) if tag else (label, "und")


def script_of(text: str) -> str:
    """The script of most of the letters. Han with kana is Japanese."""
    counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        counts[ucd.script(character)] += count
    for shared in ("Zyyy", "Zinh", "Zzzz"):
        del counts[shared]
    if not counts:
        return "Common"
    main = max(sorted(counts), key=counts.__getitem__)
    if main in ("Hani", "Hira", "Kana") and counts["Hira"] + counts["Kana"] > counts["Hani"] / 10:
        return "Japanese"
    return str(ucd.script_name(main)).replace("_", " ")


def separates_words(script: str, chars: int, words: int) -> bool:
    return script not in _UNSPACED and chars <= _LONGEST_MEAN_WORD * words
