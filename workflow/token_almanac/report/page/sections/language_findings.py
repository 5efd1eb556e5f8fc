"""The findings on languages. Each is about the text that the page opens with, or all kinds."""

from collections.abc import Iterator

from token_almanac.core.metrics import Row
from token_almanac.report.page.view import Finding, View, marked, where
from token_almanac.report.page.words import plural, signed, times

MEDIAN_OF = 10  # with fewer languages, a median says less than the languages themselves
SEVERAL = 3  # kinds of text behind a typical figure, for it to be a finding if any has so many
NOTABLE_GAP = 0.05


def _counts(view: View, corpus: str) -> list[Row]:
    """The valid rows of the languages that the figures start from, but for the reference."""
    starts = view.starting_set(corpus)[1:]
    if corpus != view.typical:
        rows = where(view.rows("languages"), corpus=corpus, valid=True, reference_valid=True)
        return [row for row in rows if row["language"] in starts and row["premium"]]
    rows = [
        row | {"language": row["tag"], "tokens": row["tokens_per_million_words"]}
        for row in view.rows("typical")
        if row["tag"] in starts
    ]
    least = min(SEVERAL, max((row["corpora"] for row in rows), default=0))
    return [row for row in rows if row["corpora"] >= least]


def lead_of(view: View) -> str:
    """A premium stands, with its mark, even where the tokenizer doesn't preserve the text."""
    counts = _counts(view, view.first_corpus)
    return view.lead if where(counts, tokenizer=view.lead) else view.lead_of(counts)


def migration_of(view: View, lead: str) -> tuple[str, str]:
    """From the baseline to a user's tokenizer; else from the baseline's forerunner to it."""
    if lead != view.baseline:
        return view.baseline, lead
    others = [name for name in ("cl100k_base", *view.tokenizers) if name != lead]
    return next((name for name in others if name in view.tokenizers), lead), lead


def published_on(view: View) -> str:
    """Of the tokenizers with published premiums, the one that is nearest to today's."""
    names = {row["tokenizer"] for row in view.rows("published_premiums")}
    return next((name for name in ("cl100k_base", *view.tokenizers) if name in names), "")


def _reference(view: View, corpus: str) -> str:
    return view.language(corpus, view.reference(corpus)).label


def _dearest(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    rows = where(_counts(view, corpus), tokenizer=lead)
    if not rows:
        return
    row = max(rows, key=lambda row: row["premium"])
    language, figure = view.language(corpus, row["language"]), marked(times(row["premium"]), row)
    takes = f"takes {figure} the tokens of {_reference(view, corpus)}"
    on = view.names.tokenizer(lead)
    if row.get("corpora", 1) > 1:
        sentence = (
            f"{language.label} typically {takes} on {on}: {times(row['premium_min'])} to "
            f"{times(row['premium_max'])} over {row['corpora']} kinds of text."
        )
    else:
        kind = view.names.corpus(row.get("corpus_names", corpus))
        sentence = f"{language.label} {takes} for the same {kind} on {on}."
    choices = {"corpus": corpus, "lead": lead, "about": language.id}
    yield Finding(figure, sentence, "premiums", choices)


def _median(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    on, reference = view.names.tokenizer(lead), _reference(view, corpus)
    choices = {"corpus": corpus, "lead": lead}
    if corpus == view.typical:
        rows = where(view.rows("typical_summary"), tokenizer=lead, complete=True)
        rows = [row for row in rows if row["languages"] >= MEDIAN_OF]
        for row in sorted(rows, key=lambda row: row["min_corpora"])[-1:]:
            least = row["min_corpora"]
            cells = [
                r for r in where(view.rows("typical"), tokenizer=lead) if r["corpora"] >= least
            ]
            figure = marked(times(row["median_premium"]), *cells)
            which = f" in {least} or more kinds of text" if least > 1 else ""
            sentence = (
                f"Of the {plural(row['languages'], 'language')}{which}, the median one typically "
                f"takes {figure} the tokens of {reference} on {on}: "
                f"{times(row['median_premium_min'])} to {times(row['median_premium_max'])} "
                "by the kind of text."
            )
            yield Finding(figure, sentence, "spread", choices | {"coverage": str(least)})
    mine = {"corpus": corpus, "tokenizer": lead}
    for row in where(view.rows("language_summary"), own_coverage=True, **mine):
        if row["languages"] >= MEDIAN_OF:
            cells = where(view.rows("languages"), valid=True, **mine)
            figure = marked(times(row["median_premium"]), *cells)
            sentence = (
                f"Of {plural(row['languages'], 'language')}, the median one takes {figure} "
                f"the tokens of {reference} for {view.names.corpus(corpus)} on {on}."
            )
            yield Finding(figure, sentence, "spread", choices | {"coverage": row["coverage"]})


def _changes(view: View, tag: str, old: str, new: str) -> list[float]:
    """The change of a language's tokens in each kind of text."""
    rows = where(view.rows("languages"), tag=tag, pooled=True)
    before = {row["corpus"]: row["tokens"] for row in where(rows, tokenizer=old)}
    after = [row for row in where(rows, tokenizer=new) if row["corpus"] in before]
    return [row["tokens"] / before[row["corpus"]] - 1 for row in after]


def _migration(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    old, new = migration_of(view, lead)
    counts = where(_counts(view, corpus), ranked=True)
    earlier = {row["language"]: row for row in where(counts, tokenizer=old)}
    later = [row for row in where(counts, tokenizer=new) if row["language"] in earlier]
    pairs = [(earlier[row["language"]], row) for row in later]
    if old == new or not pairs:
        return
    before, after = max(
        pairs, key=lambda p: max(p[0]["tokens"] / p[1]["tokens"], p[1]["tokens"] / p[0]["tokens"])
    )
    language = view.language(corpus, after["language"])
    figure = marked(signed(after["tokens"] / before["tokens"] - 1), before, after)
    changes = _changes(view, after["tag"], old, new) if corpus == view.typical else []
    if len(changes) > 1:
        said = (
            f"typically changes the tokens for {language.label} by {figure}: "
            f"{signed(min(changes))} to {signed(max(changes))} over {len(changes)} kinds of text"
        )
    else:
        kind = view.names.corpus(after.get("corpus_names", corpus))
        said = f"changes the tokens for the same {kind} in {language.label} by {figure}"
    yield Finding(
        figure,
        f"Moving from {view.names.tokenizer(old)} to {view.names.tokenizer(new)} {said}.",
        "migration",
        {"corpus": corpus, "from": old, "to": new, "about": language.id},
    )


def _since_published(view: View, lead: str) -> Iterator[Finding]:
    then = published_on(view)
    cited = where(view.rows("published_premiums"), tokenizer=then)
    if not cited or then == lead:
        return
    row = max(where(cited, corpus=cited[0]["corpus"]), key=lambda row: row["published_premium"])
    text = {"corpus": row["corpus"], "language": row["language"]}
    for today in where(view.rows("languages"), tokenizer=lead, valid=True, **text):
        language = view.language(row["corpus"], row["language"])
        theirs, ours = times(row["published_premium"]), marked(times(today["premium"]), today)
        yield Finding(
            f"{theirs} → {ours}",
            f"{language.label} had the highest premium on {view.names.tokenizer(then)} among those "
            f"cited from {row['source']}: {theirs}. The same {view.names.corpus(row['corpus'])} "
            f"takes {ours} on {view.names.tokenizer(lead)}.",
            "published",
            {"published-on": then, "lead": lead, "about": language.id},
        )


def _held_out(view: View, lead: str) -> Iterator[Finding]:
    rows = where(view.rows("typical_checks"), tokenizer=lead)
    least = max((row["min_others"] for row in rows), default=0)
    rows = sorted(where(rows, min_others=least), key=lambda row: row["median_error"])
    if len(rows) < 2 or min(row["languages"] for row in rows) < MEDIAN_OF / 2:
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
    yield Finding(figure, sentence, "held-out", {"on": lead, "others": str(least)})


def of(view: View, lead: str) -> list[Finding]:
    """The most telling first."""
    corpus = view.first_corpus
    found = [
        *_since_published(view, lead),
        *_dearest(view, corpus, lead),
        *_migration(view, corpus, lead),
        *_held_out(view, lead),
        *_median(view, corpus, lead),
    ]
    if view.typical and corpus != view.typical:
        found += [*_dearest(view, view.typical, lead), *_median(view, view.typical, lead)]
    return found
