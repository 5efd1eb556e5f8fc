"""The Languages section: each language's premium, and checks on how far it can be trusted.

A premium is a language's tokens divided by the reference language's, for the same content.
"""

from token_almanac.report.page.sections import language_findings
from token_almanac.report.page.view import Figure, Section, View

INTRO = (
    "A language's premium is its tokens over the reference language's for the same content, on one "
    "tokenizer. That is what multiplies a bill, and what the first screen shows. It can't rank "
    "tokenizers, since one can look fair just by being bad at the reference. To rank them, each "
    "count is divided by the reference's on one fixed tokenizer, the baseline. “Set against” "
    "chooses between the two."
)
_MINOR_FIGURES = ("spread", "groups", "scripts", "odd-texts")
# Each figure's id, the table that it needs, its topic and its method.
_FIGURES = (
    (
        "published",
        "published_premiums",
        "What has changed since these premiums were published?",
        "The published column is worked out from its authors' token counts. The others are this "
        "run's counts of the same corpus.",
    ),
    (
        "premiums",
        "languages",
        "Which languages take the most tokens?",
        "Total tokens over the reference's on the units that both have. An interval over one "
        "corpus's units doesn't cover the choice of text or translator.",
    ),
    (
        "premium-table",
        "languages",
        "Every tokenizer, language by language",
        "Total tokens over the reference's on the units that both have.",
    ),
    (
        "summary",
        "language_summary",
        "Which tokenizer suits the most languages?",
        "Tokenizers are compared only on texts that are valid on all of them. A language counts "
        "once, as the median of its texts. Gini is 0 when every language costs the same.",
    ),
    (
        "spread",
        "language_summary",
        "How far apart are the languages?",
        "The reference counts too, at 1×. A language counts once, as the median of its texts, and "
        "a text with no language code stands alone; the worst is over texts.",
    ),
    (
        "groups",
        "language_groups",
        "Groups of languages",
        "Premiums over the valid languages of each group in the run's config. The weighted premium "
        "counts a language by its speakers in CLDR, where a person counts once for each language.",
    ),
    (
        "scripts",
        "scripts",
        "Which scripts take the most tokens?",
        "The median premium of each script's valid languages. The number of texts is in brackets; "
        "many scripts have only one.",
    ),
    (
        "migration",
        "languages",
        "What changes if you switch models?",
        "The change in each language's total tokens. At an equal price per token, it is the change "
        "in the bill.",
    ),
    (
        "agreement",
        "agreement",
        "Does the kind of text matter?",
        "Languages are matched by ISO 639-3 code and script. What differs between two corpora "
        "is the part of a premium that belongs to the kind of text and its translator.",
    ),
    (
        "held-out",
        "typical_checks",
        "Does the typical figure hold on text that it hasn't seen?",
        "Each corpus is left out in turn, and a language's premium in it is predicted by the "
        "geometric mean of its premiums in the others. The error is the distance between the two, "
        "as a share of the held-out premium.",
    ),
    (
        "odd-texts",
        "odd_texts",
        "Which texts are odd?",
        "A text is odd if its premium lies far from the same language's in the other corpora. The "
        "cause comes from a check of word separators, normal form and script. No text is altered, "
        "and an odd one stays in the typical figure and its range.",
    ),
)
# The tables that a figure offers for download, besides the one that it needs.
_EXTRA_TABLES = {
    "premiums": ("typical",),
    "premium-table": ("typical",),
    "summary": ("typical_summary",),
    "spread": ("typical_summary",),
    "migration": ("migration",),
    "agreement": ("languages",),
}


def build(view: View) -> Section | None:
    if not view.corpora:
        return None
    figures = [
        Figure(
            name,
            topic,
            method,
            view.corpus_credits(),
            (table, *_EXTRA_TABLES.get(name, ())),
            minor=name in _MINOR_FIGURES,
        )
        for name, table, topic, method in _FIGURES
        if view.run.rows(table) and (name != "migration" or len(view.tokenizers) > 1)
    ]
    lead = language_findings.lead_of(view)
    data = {
        "migration": language_findings.migration_of(view, lead),
        "published": language_findings.published_on(view),
    }
    return Section("Languages", INTRO, figures, language_findings.findings(view, lead), data)
