"""The Languages section: each language's premium, and checks on how far it can be trusted.

A premium is a language's tokens divided by the reference language's, for the same content.
"""

from token_almanac.report.page.sections import language_findings, language_wide_run
from token_almanac.report.page.view import Figure, Section, View

INTRO = (
    "A language's premium is how many times as many tokens it takes as {reference} does, for the "
    "same content on the same model. We measure it on corpora, which are collections of texts "
    "with their translations. A low premium is not always a low bill, since a model may use many "
    "tokens for {reference} too. So to compare models, we divide by {reference} on one fixed model."
)
_RATIO_METHOD = (
    "Each language's tokens are divided by those of the same passages in the language that it is "
    "compared with. A typical figure is the geometric mean over the corpora that have the language."
)
# Each figure's id, topic and method, and its tables. It is shown if the run has the first table.
_FIGURES = (
    (
        "direction",
        "Does it matter which language the text was written in?",
        "WMT22 has texts written in English and translated, and other texts written in each "
        "language and translated into English. They are different documents, so their subjects "
        "differ as well as the direction. Neither is part of the typical figure.",
        ("languages",),
    ),
    (
        "published",
        "What has changed since these premiums were published?",
        "The published column is worked out from its authors' token counts. The others are this "
        "run's counts of the same corpus.",
        ("published_premiums",),
    ),
    (
        "premiums",
        "Which languages take the most tokens?",
        f"{_RATIO_METHOD} An interval within one corpus doesn't cover the choice of subject or "
        "translator.",
        ("languages", "typical", "scripts"),
    ),
    (
        "premium-table",
        "Which tokenizer takes the fewest tokens for each language?",
        _RATIO_METHOD,
        ("languages", "typical"),
    ),
    (
        "summary",
        "Which tokenizer suits the most languages?",
        "Tokenizers are compared only on texts that all of them can count. A language with several "
        "texts counts once. Numbers of speakers are from Unicode's locale data (CLDR), where a "
        "person counts once for each language spoken.",
        ("language_summary", "typical_summary", "language_groups"),
    ),
    (
        "migration",
        "What changes if you switch models?",
        "The change in each language's total tokens. At an equal price per token, it is the change "
        "in the bill. A typical change is the geometric mean over the corpora that both tokenizers "
        "can count.",
        ("languages", "migration"),
    ),
    (
        "agreement",
        "How much does the premium depend on the text?",
        "Two corpora differ in both subject and translator, and this run can't separate the two. A "
        "text is an outlier if its premium lies far from the same language's in the other corpora. "
        "An outlier stays in the typical figure and its range.",
        ("agreement", "languages", "odd_texts", "agreement_summary"),
    ),
    (
        "held-out",
        "Does the typical figure predict other text?",
        "A language's premium in each corpus is predicted by the geometric mean of its premiums in "
        "the other corpora behind the typical figure. The error is the distance between the two, "
        "as a share of the measured premium.",
        ("typical_checks",),
    ),
)


def build(view: View) -> Section | None:
    if not view.corpora:
        return None
    direction = language_wide_run.direction_corpora(view.run)
    applies = {"direction": bool(direction), "migration": len(view.tokenizers) > 1}
    figures = [
        Figure(name, topic, method, view.corpus_credits(), tables)
        for name, topic, method, tables in _FIGURES
        if view.run.rows(tables[0]) and applies.get(name, True)
    ]
    lead = language_findings.lead_of(view)
    data = {
        "migration": language_findings.migration_of(view, lead),
        "published": language_findings.published_on(view),
        "direction": direction,
        "translated": language_findings.translated_from_english(view),
        "wide": language_wide_run.describe(view.run),
    }
    intro = INTRO.format(reference=language_findings.reference_name(view, view.default_corpus))
    return Section("Languages", intro, figures, language_findings.findings(view, lead), data)
