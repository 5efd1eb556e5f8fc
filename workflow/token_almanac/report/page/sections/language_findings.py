"""The findings of the Languages section.

No finding picks a language or a corpus for its size. Each covers a whole set, says which, and
gives that set's median and its spread. The sets are all the languages of the corpus that the
page opens with, the languages that its figures open with, and all the checks that the run made.
"""

from collections.abc import Callable, Iterator, Sequence
from statistics import median

from token_almanac.core.metrics import Row
from token_almanac.report.page.ranking import SEVERAL_CORPORA
from token_almanac.report.page.sections import language_wide_run
from token_almanac.report.page.view import Finding, View, where
from token_almanac.report.page.words import marked, plural, signed, times

MIN_LANGUAGES = 10  # a median of fewer says less than the languages themselves
NOTABLE_GAP = 0.05
_ALL_SHOWN = {"about": "all"}  # makes a figure's heading cover its languages, not the reader's
# The built-in corpora whose texts were translated from English.
_FROM_ENGLISH = (
    *("udhr", "django", "lighthouse", "scratch", "osm_help"),
    *("flores200", "ntrex", "mgsm", "wmt22_from_english"),
)


def _valid_rows(view: View, corpus: str) -> list[Row]:
    """Return a corpus's rows that have a premium, without the reference's.

    Typical figures get the `language` and `tokens` columns of a corpus's rows.
    """
    if corpus == view.typical:
        rows = [
            row | {"language": row["tag"], "tokens": row["tokens_per_million_words"]}
            for row in view.rows("typical")
        ]
    else:
        rows = where(
            view.rows("languages"),
            corpus=corpus,
            valid=True,
            reference_valid=True,
            trained_on=False,
        )
    return [row for row in rows if row["premium"] and row["language"] != row["reference"]]


def _default_rows(view: View, corpus: str) -> list[Row]:
    """Return the valid rows of the languages that a corpus's figures open with."""
    labels = view.default_texts(corpus)
    return [row for row in _valid_rows(view, corpus) if row["language"] in labels]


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


def reference_name(view: View, corpus: str) -> str:
    return view.language(corpus, view.reference(corpus)).label


def translated_from_english(view: View) -> list[str]:
    """List the run's corpora that are known to be translations from English."""
    built_in = (name for name in view.corpora if not view.is_own("corpora", name))
    return [name for name in built_in if name in _FROM_ENGLISH]


def _scope(view: View, corpus: str) -> str:
    """Say which text a finding is about, as in " in legal prose (udhr)"."""
    if corpus != view.typical:
        return f" in {view.names.corpus(corpus)}"
    is_translated = set(view.pooled) <= set(translated_from_english(view))
    return ", for translated English content" if is_translated else ""


def _name(view: View, corpus: str, row: Row) -> str:
    """Name a row's language, and say so if its typical figure rests on few corpora."""
    label = view.language(corpus, row["language"]).label
    few = {1: " in its only corpus", 2: " in its only two corpora"}
    return label + few.get(row.get("corpora", SEVERAL_CORPORA), "")


def _ends(
    view: View, corpus: str, rows: Sequence[Row], column: str, show: Callable[[float], str]
) -> str:
    """Describe a column's range, as in "from 1.25× for Chinese to 5.67× for Amharic"."""
    ordered = sorted(rows, key=lambda row: row[column])
    low, high = (
        f"{marked(show(row[column]), row)} for {_name(view, corpus, row)}"
        for row in (ordered[0], ordered[-1])
    )
    return f"from {low} to {high}"


def _default_set(view: View, corpus: str, count: int) -> str:
    """Describe the languages that a corpus's figures open with, as in "24 widely spoken ones"."""
    noun = "widely spoken language" if view.opens_with_widely_spoken(corpus) else "language"
    return plural(count, noun)


def _all_languages(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    """Report the median premium of all the languages, beside that of the best-measured ones."""
    if corpus == view.typical:
        summaries = where(view.rows("typical_summary"), tokenizer=lead, complete=True)
        every, best = (where(summaries, min_corpora=count) for count in (1, SEVERAL_CORPORA))
    else:
        summaries = where(view.rows("language_summary"), corpus=corpus, tokenizer=lead)
        every, best = where(summaries, own_coverage=True), []
    if not every or every[0]["languages"] < MIN_LANGUAGES:
        return
    summary, rows = every[0], where(_valid_rows(view, corpus), tokenizer=lead)
    figure = marked(times(summary["median_premium"]), *rows)
    worst = max(rows, key=lambda row: row["premium"])
    sentence = (
        f"On {view.names.tokenizer(lead)}, the median of all {summary['languages']:,} languages "
        f"takes {figure} the tokens of {reference_name(view, corpus)}{_scope(view, corpus)}. "
        f"Nine in ten take at most {marked(times(summary['p90_premium']), *rows)}, and the "
        f"highest is {marked(times(worst['premium']), worst)}, for {_name(view, corpus, worst)}."
    )
    if best and best[0]["languages"] < summary["languages"]:
        sentence += (
            f" For the {best[0]['languages']:,} that we could measure on {SEVERAL_CORPORA} or more "
            f"corpora (collections of translated texts), the median is "
            f"{marked(times(best[0]['median_premium']), *rows)}."
        )
    choices = {"corpus": corpus, "lead": lead, "coverage": summary.get("coverage", "1")}
    yield Finding(figure, sentence, "summary", choices)


def _default_languages(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    """Report the range and the median of the premiums that the figures open with."""
    rows = where(_default_rows(view, corpus), tokenizer=lead)
    if not rows:
        return
    premiums = sorted(row["premium"] for row in rows)
    figure = marked(" to ".join(dict.fromkeys(map(times, (premiums[0], premiums[-1])))), *rows)
    start, reference = f"On {view.names.tokenizer(lead)}", reference_name(view, corpus)
    if len(rows) == 1:
        name = _name(view, corpus, rows[0])
        sentence = (
            f"{start}, {name} takes {figure} the tokens of {reference}{_scope(view, corpus)}."
        )
    else:
        sentence = (
            f"{start}, the median of {_default_set(view, corpus, len(rows))} takes "
            f"{marked(times(median(premiums)), *rows)} the tokens of {reference}"
            f"{_scope(view, corpus)}. They run {_ends(view, corpus, rows, 'premium', times)}."
        )
    yield Finding(figure, sentence, "premiums", {"corpus": corpus, "lead": lead, **_ALL_SHOWN})


def _changes(rows: list[Row], old: str, new: str) -> list[Row]:
    """Return a row with the `change` in tokens for each language that both tokenizers may rank."""
    earlier = {row["language"]: row for row in where(rows, tokenizer=old, ranked=True)}
    return [
        row
        | {"change": row["tokens"] / before["tokens"] - 1}
        | {"estimate": row["estimate"] or before["estimate"]}
        for row in where(rows, tokenizer=new, ranked=True)
        if (before := earlier.get(row["language"]))
    ]


def _change(view: View, corpus: str, lead: str) -> Iterator[Finding]:
    """Report how the default languages' tokens change between the default pair of tokenizers."""
    old, new = migration_of(view, lead)
    rows = _changes(_default_rows(view, corpus), old, new)
    if old == new or not rows:
        return

    def middle(changes: list[Row]) -> str:
        return marked(signed(median(row["change"] for row in changes)), *changes)

    where_measured = "" if corpus == view.typical else _scope(view, corpus)
    sentence = f"Moving from {view.names.tokenizer(old)} to {view.names.tokenizer(new)} changes "
    if len(rows) == 1:
        sentence += f"the tokens for {_name(view, corpus, rows[0])} by {middle(rows)}."
    else:
        sentence += (
            f"the tokens by {middle(rows)} for the median of "
            f"{_default_set(view, corpus, len(rows))}{where_measured}, "
            f"{_ends(view, corpus, rows, 'change', signed)}."
        )
    if len(every := _changes(_valid_rows(view, corpus), old, new)) > len(rows):
        sentence += f" Over all the languages, the median is {middle(every)}."
    choices = {"corpus": corpus, "from": old, "to": new, **_ALL_SHOWN}
    yield Finding(middle(rows), sentence, "migration", choices)


def _direction(view: View, lead: str) -> Iterator[Finding]:
    """Compare the premiums of text written in each language with those of translated English."""
    if not (corpora := language_wide_run.direction_corpora(view.run)):
        return
    translated, original = (where(_valid_rows(view, name), tokenizer=lead) for name in corpora)
    premiums = {row["language"]: row["premium"] for row in translated}
    rows = [
        row | {"gap": row["premium"] / premiums[row["language"]] - 1}
        for row in original
        if row["language"] in premiums
    ]
    if rows:
        figure = marked(signed(median(row["gap"] for row in rows)), *rows)
        sentence = (
            f"On {view.names.tokenizer(lead)}, text written in a language has a premium that "
            f"differs by {figure} from that of text translated from English. That is the median of "
            f"{plural(len(rows), 'language')} in WMT22, "
            f"{_ends(view, corpora[1], rows, 'gap', signed)}. The two are different documents."
        )
        yield Finding(figure, sentence, "direction", {"lead": lead, **_ALL_SHOWN})


def _since_published(view: View, lead: str) -> Iterator[Finding]:
    """Compare the highest and the median of the published premiums with those on the lead."""
    old = published_on(view)
    cited = where(view.rows("published_premiums"), tokenizer=old)
    if not cited or old == lead:
        return
    corpus = cited[0]["corpus"]
    then = {row["language"]: row["published_premium"] for row in where(cited, corpus=corpus)}
    now = [r for r in where(_valid_rows(view, corpus), tokenizer=lead) if r["language"] in then]
    if len(now) < len(then):  # the highest of fewer languages would not compare
        return
    worst_then = max(now, key=lambda row: then[row["language"]])
    worst_now = max(now, key=lambda row: row["premium"])
    before, after = times(max(then.values())), marked(times(worst_now["premium"]), worst_now)
    sentence = (
        f"Of {plural(len(then), 'language')} cited from {cited[0]['source']}, the highest premium "
        f"on {view.names.tokenizer(old)} was {before}, for {_name(view, corpus, worst_then)}. On "
        f"{view.names.tokenizer(lead)} the highest is {after}, for {_name(view, corpus, worst_now)}"
    )
    if worst_now is not worst_then:
        sentence += f", which had {times(then[worst_now['language']])}"
    sentence += (
        f". Their median went from {times(median(then.values()))} to "
        f"{marked(times(median(row['premium'] for row in now)), *now)}."
    )
    choices = {"published-on": old, "lead": lead, **_ALL_SHOWN}
    yield Finding(f"{before} → {after}", sentence, "published", choices)


def _held_out(view: View, lead: str) -> Iterator[Finding]:
    """Report how well the typical figure predicts each corpus that played no part in it."""
    rows = where(view.rows("typical_checks"), tokenizer=lead)
    min_others = max((row["min_others"] for row in rows), default=0)
    rows = sorted(where(rows, min_others=min_others), key=lambda row: row["median_error"])
    if len(rows) < 2 or max(row["languages"] for row in rows) < MIN_LANGUAGES / 2:
        return
    errors = [marked(f"{row['median_error']:.1%}", row) for row in (rows[0], rows[-1])]
    figure = " to ".join(dict.fromkeys(errors))
    sentence = (
        f"We predicted the premiums in each of {len(rows)} corpora without using that corpus. On "
        f"{view.names.tokenizer(lead)}, the error for the median language was {figure}, by corpus."
    )
    if min_others > 1:
        sentence += f" That is for languages in {min_others} or more other corpora."
    furthest = max(rows, key=lambda row: abs(row["median_gap"]))
    if abs(furthest["median_gap"]) >= NOTABLE_GAP:
        sentence += (
            f" The furthest from its prediction is {view.names.corpus(furthest['corpus'])}, at "
            f"{marked(signed(furthest['median_gap']), furthest)}."
        )
    yield Finding(figure, sentence, "held-out", {"on": lead, "others": str(min_others)})


def findings(view: View, lead: str) -> list[Finding]:
    """List the section's findings, the most important first."""
    corpus = view.default_corpus
    results = [
        *_direction(view, lead),
        *_since_published(view, lead),
        *_all_languages(view, corpus, lead),
        *_default_languages(view, corpus, lead),
        *_change(view, corpus, lead),
        *_held_out(view, lead),
    ]
    if view.typical and corpus != view.typical:
        results += _all_languages(view, view.typical, lead)
        results += _default_languages(view, view.typical, lead)
    return results
