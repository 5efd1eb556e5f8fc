"""What each language costs."""

from collections.abc import Iterator

from token_almanac.report.view import Finding, Section, View, marked, plural, signed, times, where
from token_almanac.tables.ranking import premium_is_ranked
from token_almanac.tables.schema import Row, grouped

# ISO 639-3 codes of widely spoken languages, with the text to prefer where the UDHR has several.
WIDELY_SPOKEN = {
    **dict.fromkeys(("eng", "hin", "spa", "arb", "fra", "ben", "rus", "ind", "urd", "jpn"), ""),
    **dict.fromkeys(("mar", "tel", "tur", "tam", "vie", "kor", "swh", "tha", "amh", "mya"), ""),
    "cmn": "cmn_hans",
    "por": "por_BR",
    "deu": "deu_1996",
    "pes": "pes_1",
}
FEW = 30
MEDIAN_OF = 10  # with fewer languages, a median says less than the languages themselves


def starting_set(rows: list[Row]) -> list[str]:
    """The texts that a corpus's figures start from."""
    texts = {row["language"]: row["iso639_3"] for row in rows}
    if len(texts) <= FEW:
        return list(texts)
    chosen = [rows[0]["reference"]]
    for code, preferred in WIDELY_SPOKEN.items():
        own = [language for language, other in texts.items() if other == code]
        chosen += [min(own, key=lambda name: (name not in (preferred, code), name))] if own else []
    return list(dict.fromkeys(chosen)) if len(chosen) > 5 else list(texts)[:FEW]


def _change(view: View, corpus: str, old: str, new: str, among: set[str]) -> Row | None:
    """The valid text whose count moves most from one tokenizer to the other."""
    forward = old < new
    pair = {"from_tokenizer": min(old, new), "to_tokenizer": max(old, new)}
    rows = [
        row if forward else row | {"change": row["from_tokens"] / row["to_tokens"] - 1}
        for row in where(view.rows("migration"), corpus=corpus, valid=True, **pair)
        if row["language"] in among
    ]
    return max(rows, key=lambda row: max(1 + row["change"], 1 / (1 + row["change"])), default=None)


def _findings(context: Row) -> Iterator[Finding]:
    lead, reference, text = context["lead"], context["reference"], context["title"]
    names, summary, dearest = context["names"], context["summary"], context["dearest"]
    if summary and summary["languages"] >= MEDIAN_OF:
        yield Finding(
            times(summary["median_premium"]),
            f"The median language takes {times(summary['median_premium'])} the tokens of "
            f"{reference} for {text} on {lead}, with {reference} itself counted. The costliest of "
            f"{plural(summary['texts'], 'valid text')}, {names[summary['worst_language']]}, takes "
            f"{times(summary['worst_premium'])}.",
            "spread",
        )
    if change := context["change"]:
        base = context["reference_change"]
        yield Finding(
            signed(change["change"]),
            f"Moving from {context['old']} to {context['new']} changes the tokens for the same "
            f"{names[change['language']]} text by {signed(change['change'])}"
            + (f", and for {reference} by {signed(base['change'])}." if base else "."),
            "migration",
        )
    if dearest:
        yield Finding(
            times(dearest["premium"]),
            f"In {text}, {dearest['name']} takes {dearest['tokens']:,} tokens on {lead}, where "
            f"{reference} takes {dearest['reference_tokens']:,}: {times(dearest['premium'])}.",
            "premiums",
        )
    if script := context["script"]:
        yield Finding(
            times(script["median_premium"]),
            f"Of the scripts in {text}, {script['script']} has the highest median premium on "
            f"{lead}: {times(script['median_premium'])}.",
            "scripts",
        )
    if agreement := context["agreement"]:
        yield Finding(
            f"{agreement['median_gap']:.0%}",
            f"On {lead}, a language's premiums in {agreement['corpus']} and "
            f"{agreement['other_corpus']} differ by {agreement['median_gap']:.0%} at the median.",
            "agreement",
        )


def _coverages(rows: list[Row]) -> list[Row]:
    """The groups within which tokenizers may be ranked, the widest first."""
    groups = [
        {
            "texts": cells[0]["texts"],
            "languages": cells[0]["languages"],
            "corpus": corpus,
            "all": coverage == "all",
            "of": [cell["tokenizer"] for cell in cells if cell["own_coverage"]],
            "rows": sorted(cells, key=lambda cell: cell["median_premium"]),
        }
        for (corpus, coverage), cells in grouped(rows, "corpus", "coverage").items()
    ]
    return sorted(groups, key=lambda group: -group["texts"])


def build(view: View) -> Section | None:
    by_corpus = {name: rows for (name,), rows in grouped(view.rows("languages"), "corpus").items()}
    if not by_corpus:
        return None
    corpora = view.entries("corpora", by_corpus)
    corpus, rows = corpora[0], by_corpus[corpora[0]]
    starts = {name: starting_set(by_corpus[name]) for name in corpora}
    shown = view.leading(rows, 3)
    lead = shown[0]
    # Whoever added a tokenizer came to see it.
    added = [name for name in view.added_tokenizers if name != lead and where(rows, tokenizer=name)]
    old, new = (lead, added[0]) if added else (shown[min(1, len(shown) - 1)], lead)
    shown = list(dict.fromkeys([lead, *added, *shown]))[:3]
    names = {row["language"]: row["name"] for row in rows}
    cells = {(row["language"], row["tokenizer"]): row for row in rows}
    others = [row for row in rows if row["language"] != row["reference"]]
    ranked = [row for row in where(others, tokenizer=lead) if premium_is_ranked(row)]
    mine = {"corpus": corpus, "tokenizer": lead}
    scripts = [row for row in where(view.rows("scripts"), **mine) if row["median_premium"]]
    summaries = where(view.rows("language_summary"), own_coverage=True, **mine)
    agreements = view.rows("agreement_summary")
    context = {
        "corpora": corpora,
        "corpus": corpus,
        "starts": starts,
        "shown": shown,
        "lead": lead,
        "old": old,
        "new": new,
        "names": names,
        "reference": names[rows[0]["reference"]],
        "summary": next(iter(summaries), None),
        "dearest": max(
            (row for row in ranked if row["language"] in starts[corpus]),
            key=lambda row: row["premium"],
            default=None,
        ),
        "script": max(scripts, key=lambda r: r["median_premium"]) if len(scripts) > 1 else None,
        "change": _change(view, corpus, old, new, {*starts[corpus]} - {rows[0]["reference"]}),
        "reference_change": _change(view, corpus, old, new, {rows[0]["reference"]}),
        "title": view.title("corpora", corpus) or corpus,
        "titles": {name: title for name in corpora if (title := view.title("corpora", name))},
        "pairs": list(grouped(agreements, "corpus", "other_corpus")),
        "agreement": next(iter(where(agreements, tokenizer=lead)), None),
        "coverages": _coverages(view.rows("language_summary")),
        "matrix": {
            f"{names[language]} ({language})": [
                marked(row, times(row["premium"]) if row and row["premium"] else "–")
                for row in (cells.get((language, name)) for name in view.tokenizers)
            ]
            for language in sorted(starts[corpus], key=names.__getitem__)
        },
        "source": "; ".join(f"for {name}, {view.credit('corpora', [name])}" for name in corpora),
    }
    return Section("Languages", context, list(_findings(context)))
