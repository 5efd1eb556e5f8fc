"""The card's section on languages and scripts.

The card's section on the typical figure, over the pooled corpora.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from token_almanac.core import metrics
from token_almanac.core.metrics import Row, grouped
from token_almanac.languages.identity import subtag_of
from token_almanac.languages.index import WIDELY_SPOKEN
from token_almanac.report.card import comparisons
from token_almanac.report.card.comparisons import Comparison, TokenizerScore
from token_almanac.report.card.markdown import ESTIMATE, MarkdownCard, marked, place, shown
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


LISTED, COMMON_SCRIPTS = 8, 14
_HEADER = ("Language", "Script", "Its tokens", "Best other", "Their tokens", "Difference")


def _overview(
    sheet: MarkdownCard, rows: Sequence[Row], reference: Comparison, base: str
) -> Iterator[str]:
    subject, kept = sheet.subject, comparisons.covered(rows, sheet.subject)
    middle = comparisons.median_language("Median language", rows, subject)
    count = plural(len(set(map(comparisons.language_of, kept))), "language")
    if len(kept) < len(rows):
        count += f" on which {escape(subject)} is valid"
    yardstick = f"{escape(reference.label)} on {escape(base)}"
    sheet.write(
        f"Tokens, as a multiple of those for the same content in {yardstick}. The median is over "
        f"{count}."
    )
    sheet.scoreboard("", [middle, reference])
    if subject in middle.values and (other := middle.best_other(subject)):
        verdict = place(middle, subject) or "not ranked"
        yield (
            f"**Languages ({escape(rows[0]['corpus'])}): {verdict}.** "
            f"The median of {count} takes {shown(middle.scores[subject])} the tokens of "
            f"{yardstick}. On the best of the others, {escape(other)}, it takes "
            f"{shown(middle.scores[other])}."
        )


def _difference(contest: Comparison, subject: str) -> str:
    margin, own = contest.margin(subject) or 0, contest.scores[subject]
    text = f"{margin:+,.{1 if abs(margin) < 0.1 else 0}%}".replace("-", "−")
    doubtful = own.estimate or contest.scores[str(contest.best_other(subject))].estimate
    return marked(text, replace(own, estimate=doubtful))


def _extremes(
    sheet: MarkdownCard, rows: Sequence[Row], texts: Mapping[str, Comparison], folded: bool
) -> Iterator[str]:
    """To lose text and still take more tokens is a loss. To lose text and take fewer is no win."""
    subject, cells = sheet.subject, {(row["language"], row["tokenizer"]): row for row in rows}
    margins = {text: m for text, c in texts.items() if (m := c.margin(subject)) is not None}
    order = sorted(margins, key=lambda text: (margins[text], text))
    wins = [text for text in order if margins[text] < 0 and texts[text].place(subject)]
    ties = [text for text in order if margins[text] == 0 and texts[text].place(subject)]
    losses = [text for text in reversed(order) if margins[text] > 0]

    def line(text: str) -> list[str]:
        contest, other = texts[text], str(texts[text].best_other(subject))
        own, theirs = (
            marked(f"{cells[text, name]['tokens']:,}", contest.scores[name])
            for name in (subject, other)
        )
        script = cells[text, subject]["script"]
        return [contest.label, script, own, other, theirs, _difference(contest, subject)]

    outcomes = {"wins": len(wins), "ties": len(ties), "loses": len(losses)}
    about = ESTIMATE if any(contest.estimate for contest in texts.values()) else ""
    counts = [f"{word} {about}{n:,}" for word, n in outcomes.items() if n or word != "ties"]
    if rest := len(texts) - sum(outcomes.values()):
        counts.append(f"can't be ranked on {rest:,}")
    tally = f"Against the best other on each of {plural(len(texts), 'text')}, it {listed(counts)}."
    sheet.write(tally)
    best = ("Largest wins", wins) if wins else ("Narrowest losses", losses[LISTED:][::-1])
    for heading, chosen in (best, ("Largest losses", losses)):
        if chosen:
            with sheet.under(heading, folded):
                sheet.table(_HEADER, list(map(line, chosen[:LISTED])), text=(0, 1, 3))
    ends = [
        f"Its largest {word} is {escape(texts[text].label)} ({_difference(texts[text], subject)})."
        for word, chosen in (("win", wins), ("loss", losses))
        for text in chosen[:1]
    ]
    yield " ".join([f"**Text by text ({escape(rows[0]['corpus'])}).** {tally}", *ends])


def _scripts(rows: Sequence[Row], subject: str) -> list[Comparison]:
    """Those with the most languages, and those where the subject does best and worst."""
    found = []
    for (script,), cells in grouped(rows, "script").items():
        count = len(set(map(comparisons.language_of, comparisons.covered(cells, subject))))
        found.append((count, comparisons.median_language(f"{script} ({count})", cells, subject)))
    ordered = [contest for _, contest in sorted(found, key=lambda item: (-item[0], item[1].label))]
    placed = sorted((c for c in ordered if c.place(subject)), key=lambda c: c.margin(subject) or 0)
    ends = placed[:2] + placed[-2:]
    return [contest for at, contest in enumerate(ordered) if at < COMMON_SCRIPTS or contest in ends]


def _by_importance(view: View) -> list[str]:
    """The user's own corpora, and then those with the most texts."""
    sizes = {name: len(where(view.rows("languages"), corpus=name)) for name in view.corpora}
    return sorted(view.corpora, key=lambda name: (not view.is_own("corpora", name), -sizes[name]))


def _corpus(sheet: MarkdownCard, view: View, corpus: str, first: bool) -> list[str]:
    """Writes its section, with figures if it is the first. Returns its findings."""
    rows = where(view.rows("languages"), corpus=corpus)
    labels = {each.texts[corpus]: each.label for each in view.languages if corpus in each.texts}
    texts = comparisons.texts(rows, {row["language"]: row["name"] for row in rows} | labels)
    reference = texts[view.reference(corpus)]
    sheet.write(f"## Languages in {escape(view.title('corpora', corpus) or corpus)}")
    findings = list(_overview(sheet, rows, reference, view.baseline))
    axis = f"Tokens, over those of {reference.label} on {view.baseline} (fewer is better)"
    if first:
        common = [texts[code] for code in view.starting_set(corpus)]
        sheet.figure("languages", "Tokens by language", common, axis)
    findings += _extremes(sheet, rows, texts, folded=not first)
    if first:
        sheet.write(
            "### Scripts",
            "The median language of the commonest scripts, and of those where it does best and "
            "worst. In brackets is the number of languages.",
        )
        sheet.figure("scripts", "Tokens by script", _scripts(rows, sheet.subject), axis)
    return findings


def write(sheet: MarkdownCard, view: View) -> str | None:
    """A user's own corpus leads, unless it is pooled; then comes the typical figure, which stands
    for the pooled corpora among the findings. Returns the name of the corpus with the figures."""
    corpora, in_pool = _by_importance(view), pooled(view)
    leading = [name for name in corpora if view.is_own("corpora", name) and name not in in_pool]
    for corpus in leading:
        sheet.findings += _corpus(sheet, view, corpus, first=corpus == corpora[0])
    if in_pool:
        write_typical(sheet, view, in_pool)
    for corpus in corpora:
        if corpus not in leading:
            findings = _corpus(sheet, view, corpus, first=corpus == corpora[0])
            if corpus not in in_pool:
                sheet.findings += findings
            elif corpus == corpora[0]:
                sheet.findings.append(findings[-1])  # its largest win and loss
    return corpora[0] if corpora else None
