"""The card's section on the typical figure, over the pooled corpora."""

from collections.abc import Mapping, Sequence

from token_almanac.core import metrics
from token_almanac.core.metrics import Row, grouped
from token_almanac.languages.identity import subtag_of
from token_almanac.languages.index import WIDELY_SPOKEN
from token_almanac.report.card import comparisons
from token_almanac.report.card.comparisons import Comparison, TokenizerScore
from token_almanac.report.card.sheet import MarkdownCard, marked, place, shown
from token_almanac.report.export.markdown import escape
from token_almanac.report.page.view import View, where
from token_almanac.report.page.words import listed, plural

SEVERAL = 3
_WHEN_FEW = 30  # languages, up to which all are drawn


def pooled(view: View) -> list[str]:
    """The corpora behind the typical figures. None if it is one, whose own section says it all."""
    names = {row["corpus"] for row in view.run.rows("languages") if row.get("pooled")}
    return [name for name in view.corpora if name in names] if len(names) > 1 else []


def _score(value: float | None, rows: Sequence[Row], corpora: Mapping[str, int]) -> TokenizerScore:
    """A figure that lacks one of its language's corpora is of other text, and is not ranked."""
    altered = any(row["preserves_text"] is False for row in rows)
    whole = all(row["corpora"] == corpora[row["tag"]] for row in rows)
    return TokenizerScore(
        value, whole and not altered, any(row["estimate"] for row in rows), altered
    )


def contest(label: str, rows: Sequence[Row], corpora: Mapping[str, int]) -> Comparison:
    """The median language among these rows of typical.csv, for each tokenizer that has them all."""
    tags, scores = {row["tag"] for row in rows}, {}
    for (tokenizer,), own in grouped(rows, "tokenizer").items():
        ratios = [(row["tag"].partition("-")[0], row["ratio_to_baseline"]) for row in own]
        value = metrics.median_language(ratios) if len(own) == len(tags) else None
        scores[tokenizer] = _score(value, own, corpora)
    return Comparison(label, scores)


def _featured(tags: Sequence[str]) -> list[str]:
    usual = ["zh-Hans" if code == "cmn" else subtag_of(code) for code in WIDELY_SPOKEN]
    return list(tags) if len(tags) <= _WHEN_FEW else [tag for tag in usual if tag in tags]


def _range(row: Row, corpora: Mapping[str, int]) -> list[str]:
    score = _score(row["premium"], [row], corpora)
    span = marked(f"{row['premium_min']:.2f}–{row['premium_max']:.2f}×", score)
    return [row["name"], shown(score), span if row["corpora"] > 1 else "–", str(row["corpora"])]


def _places(view: View, names: Sequence[str], subject: str) -> str:
    places = []
    for name in names:
        middle = comparisons.median_language(
            "", where(view.rows("languages"), corpus=name), subject
        )
        places.append(f"{place(middle, subject) or 'not ranked'} in {escape(name)}")
    return f"**Corpus by corpus,** over all of its languages, it is {listed(places)}."


def write_typical(sheet: MarkdownCard, view: View, names: Sequence[str]) -> None:
    """`names` are the pooled corpora."""
    subject, rows = sheet.subject, view.run.rows("typical")
    by_tag = {tag: own for (tag,), own in grouped(rows, "tag").items()}
    corpora = {tag: max(row["corpora"] for row in own) for tag, own in by_tag.items()}
    own = {row["tag"]: row for row in where(rows, tokenizer=subject) if row["ratio_to_baseline"]}
    least = min(SEVERAL, max((corpora[tag] for tag in own), default=0))
    tags = [tag for tag in own if corpora[tag] >= least]
    if not tags:
        sheet.findings.append(_places(view, names, subject))
        return
    middle = contest("Median language", [row for tag in tags for row in by_tag[tag]], corpora)
    reference = by_tag[own[tags[0]]["reference"]]
    yardstick = f"{escape(reference[0]['name'])} on {escape(view.baseline)}"
    count = plural(len({tag.partition("-")[0] for tag in tags}), "language")
    covered = f"the {count} in at least {least} of {len(names)} kinds of text"
    sheet.write(
        "## Languages, typically",
        f"Tokens, as a multiple of those for the same content in {yardstick}. Each is the "
        f"geometric mean over the corpora that have the language: {escape(listed(names))}. The "
        f"median is over {covered}. A figure that lacks one of its corpora is not ranked.",
    )
    sheet.scoreboard("", [middle, contest(reference[0]["name"], reference, corpora)])
    featured = _featured(list(own)) or tags[:_WHEN_FEW]
    axis = f"Typical tokens, over those of {reference[0]['name']} on {view.baseline}"
    each = [contest(own[tag]["name"], by_tag[tag], corpora) for tag in featured]
    sheet.figure("typical", "Typical tokens by language", each, f"{axis} (fewer is better)")
    with sheet.under("Its premiums, and their range over the corpora", folded=True):
        sheet.table(
            ("Language", "Typical premium", "Lowest to highest", "Corpora"),
            [_range(own[tag], corpora) for tag in featured],
        )
    low, high = (
        metrics.median_language((tag.partition("-")[0], own[tag][end]) for tag in tags)
        for end in ("ratio_min", "ratio_max")
    )
    span = marked(f"{low:.2f}–{high:.2f}×", middle.scores[subject])
    finding = (
        f"**Languages, typically: {place(middle, subject) or 'not ranked'}.** The median of "
        f"{covered} takes {shown(middle.scores[subject])} the tokens of {yardstick} ({span} with "
        "each language at its cheapest or costliest corpus)."
    )
    if other := middle.best_other(subject):
        finding += (
            f" On the best of the others, {escape(other)}, it takes {shown(middle.scores[other])}."
        )
    sheet.findings += [finding, _places(view, names, subject)]
