"""What identifiers, spellings, code, prose and users' documents cost."""

from collections.abc import Iterator

from token_almanac.bundle import ROOT
from token_almanac.corpora import identifiers, text_set
from token_almanac.files import read_text
from token_almanac.studies.counts import Counted, ratio
from token_almanac.tables.schema import Row, Tables, grouped

LABELS = {"part": str, "kind": str, "name": str, "items": int}


def _spellings() -> dict[str, list[str]]:
    words = [
        word
        for line in read_text(ROOT / "data" / "words.txt").splitlines()
        if not line.startswith("#")
        for word in line.split()
    ]
    # A name stands after a space, as it mostly does in code.
    names = [(word, words[at * 7 % len(words)], words[-at]) for at, word in enumerate(words, 1)]
    return {
        "lower": words,
        "lower_after_space": [f" {word}" for word in words],
        "capitalised": [word.title() for word in words],
        "capitalised_after_space": [f" {word.title()}" for word in words],
        "upper": [word.upper() for word in words],
        "upper_after_space": [f" {word.upper()}" for word in words],
        "snake_case": [f" {a}_{b}_{c}" for a, b, c in names],
        "camelCase": [f" {a}{b.title()}{c.title()}" for a, b, c in names],
    }


def generated_texts() -> Iterator[Row]:
    def row(text: str, kind: str, name: str, items: int = 1) -> Row:
        return text_set.row(text, send=True, part="item", kind=kind, name=name, items=items)

    for name in identifiers.KINDS:
        drawn = identifiers.draw(name)
        yield from (row(item, "identifier", name) for item in drawn)
        yield row(identifiers.one_per_line(name), "identifier_per_line", name, len(drawn))
        yield row(drawn[0], "identifier", name) | {"part": "sample", "sample": True}
    for name, spelled in _spellings().items():
        yield from (row(item, "spelling", name) for item in spelled)


def tabulate(content: Counted) -> Tables:
    rows = []
    counted = (row for row in content.rows if row["part"] == "item")
    for (kind, name), group in grouped(counted, "kind", "name").items():
        items = sum(row["items"] for row in group if not row["more"])
        for cell in content.cells(group).values():
            tokens = cell["tokens"]
            rates = {
                "tokens_per_item": ratio(tokens, items),
                "len4_error": ratio(cell["chars"] / 4 - tokens, tokens),
                "chars_per_token": ratio(cell["chars"], tokens),
                "tokens_per_word": ratio(tokens, cell["words"]),
                "tokens_per_line": ratio(tokens, cell["lines"]),
            }
            rows.append(cell | rates | {"kind": kind, "name": name, "items": items})
    return {"content": rows}
