"""The findings of the Languages section.

Each is about the corpus that the page opens with, or about the typical figures.
"""

import math
from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.report.page.view import Finding, View, where
from token_almanac.report.page.words import marked, plural, signed, times

MIN_LANGUAGES = 10  # a median of fewer says less than the languages themselves
MIN_CORPORA = 3  # behind a typical figure in a finding, unless no language has so many
NOTABLE_GAP = 0.05


def _default_rows(view: View, corpus: str) -> list[Row]:
    """Return the valid rows of a corpus's default languages, without the reference.

    Typical figures get the `language` and `tokens` columns of a corpus's rows.
    """
    labels = view.default_texts(corpus)[1:]
    if corpus != view.typical:
        rows = where(view.rows("languages"), corpus=corpus, valid=True, reference_valid=True)
        return [row for row in rows if row["language"] in labels and row["premium"]]
    rows = [
        row | {"language": row["tag"], "tokens": row["tokens_per_million_words"]}
        for row in view.rows("typical")
        if row["tag"] in labels
    ]
    min_corpora = min(MIN_CORPORA, max((row["corpora"] for row in rows), default=0))
    return [row for row in rows if row["corpora"] >= min_corpora]


def lead_of(view: View) -> str:
    """Choose the tokenizer for these findings.

    The lead is kept even if it loses some text, because its premiums are shown with their mark.
    """
    counts = _default_rows(view, view.default_corpus)
    return view.lead if where(counts, tokenizer=view.lead) else view.lead_of(counts)


def migration_of(view: View, lead: str) -> tuple[str, str]:
    """Choose the default pair of tokenizers to compare, as (from, to).

    That is from the baseline to the lead, or from cl100k_base to the baseline if that is the lead.
    """
    if lead != view.baseline:
        return view.baseline, lead
    others = [name for name in ("cl100k_base", *view.tokenizers) if name != lead]
    return next((name for name in others if name in view.tokenizers), lead), lead


def published_on(view: View) -> str:
    """Choose a tokenizer that has published premiums, preferring cl100k_base."""
    names = {row["tokenizer"] for row in view.rows("published_premiums")}
    return next((name for name in ("cl100k_base", *view.tokenizers) if name in names), "")


def _reference_name(view: View, corpus: str) -> str:
    return view.language(corpus, view.reference(corpus)).label


def _highest_premium(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    """Report the default language with the highest premium."""
    rows = where(_default_rows(view, corpus), tokenizer=lead)
    if not rows:
        return
    row = max(rows, key=lambda row: row["premium"])
    language, figure = view.language(corpus, row["language"]), marked(times(row["premium"]), row)
    takes = f"takes {figure} the tokens of {_reference_name(view, corpus)}"
    lead_name = view.names.tokenizer(lead)
    if row.get("corpora", 1) > 1:
        sentence = (
            f"{language.label} typically {takes} on {lead_name}: {times(row['premium_min'])} to "
            f"{times(row['premium_max'])} over {row['corpora']} kinds of text."
        )
    else:
        kind = view.names.corpus(row.get("corpus_names", corpus))
        sentence = f"{language.label} {takes} for the same {kind} on {lead_name}."
    choices = {"corpus": corpus, "lead": lead, "about": language.id}
    yield Finding(figure, sentence, "premiums", choices)


def _median(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    """Report the median language's premium."""
    lead_name, reference = view.names.tokenizer(lead), _reference_name(view, corpus)
    choices = {"corpus": corpus, "lead": lead}
    if corpus == view.typical:
        rows = where(view.rows("typical_summary"), tokenizer=lead, complete=True)
        rows = [row for row in rows if row["languages"] >= MIN_LANGUAGES]
        for row in sorted(rows, key=lambda row: row["min_corpora"])[-1:]:
            min_corpora = row["min_corpora"]
            sources = [
                r
                for r in where(view.rows("typical"), tokenizer=lead)
                if r["corpora"] >= min_corpora
            ]
            figure = marked(times(row["median_premium"]), *sources)
            which = f" in {min_corpora} or more kinds of text" if min_corpora > 1 else ""
            sentence = (
                f"Of the {plural(row['languages'], 'language')}{which}, the median one typically "
                f"takes {figure} the tokens of {reference} on {lead_name}: "
                f"{times(row['median_premium_min'])} to {times(row['median_premium_max'])} "
                "by the kind of text."
            )
            yield Finding(figure, sentence, "spread", choices | {"coverage": str(min_corpora)})
    selection = {"corpus": corpus, "tokenizer": lead}
    for row in where(view.rows("language_summary"), own_coverage=True, **selection):
        if row["languages"] >= MIN_LANGUAGES:
            sources = where(view.rows("languages"), valid=True, **selection)
            figure = marked(times(row["median_premium"]), *sources)
            sentence = (
                f"Of {plural(row['languages'], 'language')}, the median one takes {figure} "
                f"the tokens of {reference} for {view.names.corpus(corpus)} on {lead_name}."
            )
            yield Finding(figure, sentence, "spread", choices | {"coverage": row["coverage"]})


def _changes_by_corpus(view: View, tag: str, old: str, new: str) -> list[float]:
    """Return the change in a language's tokens between two tokenizers, in each pooled corpus."""
    rows = where(view.rows("languages"), tag=tag, pooled=True)
    before = {row["corpus"]: row["tokens"] for row in where(rows, tokenizer=old)}
    after = [row for row in where(rows, tokenizer=new) if row["corpus"] in before]
    return [row["tokens"] / before[row["corpus"]] - 1 for row in after]


def _largest_change(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    """Report the language whose tokens change most between the default pair of tokenizers."""
    old, new = migration_of(view, lead)
    counts = where(_default_rows(view, corpus), ranked=True)
    earlier = {row["language"]: row for row in where(counts, tokenizer=old)}
    later = [row for row in where(counts, tokenizer=new) if row["language"] in earlier]
    pairs = [(earlier[row["language"]], row) for row in later]
    if old == new or not pairs:
        return
    # Halving counts as much as doubling.
    before, after = max(pairs, key=lambda p: abs(math.log(p[1]["tokens"] / p[0]["tokens"])))
    language = view.language(corpus, after["language"])
    figure = marked(signed(after["tokens"] / before["tokens"] - 1), before, after)
    changes = _changes_by_corpus(view, after["tag"], old, new) if corpus == view.typical else []
    if len(changes) > 1:
        clause = (
            f"typically changes the tokens for {language.label} by {figure}: "
            f"{signed(min(changes))} to {signed(max(changes))} over {len(changes)} kinds of text"
        )
    else:
        kind = view.names.corpus(after.get("corpus_names", corpus))
        clause = f"changes the tokens for the same {kind} in {language.label} by {figure}"
    yield Finding(
        figure,
        f"Moving from {view.names.tokenizer(old)} to {view.names.tokenizer(new)} {clause}.",
        "migration",
        {"corpus": corpus, "from": old, "to": new, "about": language.id},
    )


def _since_published(view: View, lead: str) -> Iterator[Finding]:
    """Compare the highest published premium with the same text's premium on the lead."""
    published_tokenizer = published_on(view)
    cited = where(view.rows("published_premiums"), tokenizer=published_tokenizer)
    if not cited or published_tokenizer == lead:
        return
    row = max(where(cited, corpus=cited[0]["corpus"]), key=lambda row: row["published_premium"])
    text = {"corpus": row["corpus"], "language": row["language"]}
    for today in where(view.rows("languages"), tokenizer=lead, valid=True, **text):
        language = view.language(row["corpus"], row["language"])
        theirs, ours = times(row["published_premium"]), marked(times(today["premium"]), today)
        yield Finding(
            f"{theirs} → {ours}",
            f"{language.label} had the highest premium on "
            f"{view.names.tokenizer(published_tokenizer)} among those "
            f"cited from {row['source']}: {theirs}. The same {view.names.corpus(row['corpus'])} "
            f"takes {ours} on {view.names.tokenizer(lead)}.",
            "published",
            {"published-on": published_tokenizer, "lead": lead, "about": language.id},
        )


def _held_out(view: View, lead: str) -> Iterator[Finding]:
    """Report how well the typical figure predicts a corpus that is left out of it."""
    rows = where(view.rows("typical_checks"), tokenizer=lead)
    min_others = max((row["min_others"] for row in rows), default=0)
    rows = sorted(where(rows, min_others=min_others), key=lambda row: row["median_error"])
    if len(rows) < 2 or min(row["languages"] for row in rows) < MIN_LANGUAGES / 2:
        return
    errors = [marked(f"{row['median_error']:.1%}", row) for row in (rows[0], rows[-1])]
    figure = " to ".join(dict.fromkeys(errors))
    sentence = (
        f"With each of {len(rows)} kinds of text held out in turn, the others predict the median "
        f"language's premium in it with an error of {figure} on {view.names.tokenizer(lead)}."
    )
    furthest = max(rows, key=lambda row: abs(row["median_gap"]))
    if abs(furthest["median_gap"]) >= NOTABLE_GAP:
        sentence += (
            f" The furthest from the rest is {view.names.corpus(furthest['corpus'])}, at "
            f"{marked(signed(furthest['median_gap']), furthest)}."
        )
    yield Finding(figure, sentence, "held-out", {"on": lead, "others": str(min_others)})


def findings(view: View, lead: str) -> list[Finding]:
    """List the section's findings, the most important first."""
    corpus = view.default_corpus
    results = [
        *_since_published(view, lead),
        *_highest_premium(view, corpus, lead),
        *_largest_change(view, corpus, lead),
        *_held_out(view, lead),
        *_median(view, corpus, lead),
    ]
    if view.typical and corpus != view.typical:
        results += [*_highest_premium(view, view.typical, lead), *_median(view, view.typical, lead)]
    return results
