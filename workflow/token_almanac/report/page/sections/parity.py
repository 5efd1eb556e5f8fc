"""The section that compares parity-aware BPE, which trains for fairness, with plain BPE."""

from token_almanac.report.page.view import Figure, Finding, Section, View, where

INTRO = (
    "Plain BPE spends each merge on the commonest pair of all the text. Parity-aware BPE spends it "
    "on the language that is compressed worst so far."
)
METHOD = (
    "Both are trained on the same units of every language, with o200k_base's pattern, and measured "
    "on the other units. Parity-aware BPE (Foroutan et al., 2025) judges the worst language on the "
    "training units here, where the paper keeps a development set for that. "
)
FIGURES = (
    (
        "parity-premium",
        "Would training for fairness lower the worst premium?",
        "A premium also falls when the reference gets dearer.",
    ),
    (
        "parity-gini",
        "How unequal are the languages' costs?",
        "The Gini coefficient is the mean difference between two languages' tokens, over twice "
        "their mean: 0 if all cost the same. Each text counts once, whatever its speakers.",
    ),
    (
        "parity-price",
        "Who pays for fairness?",
        "The costliest language may be another at each budget.",
    ),
)


def _finding(view: View, corpus: str, *other_corpora: str) -> Finding:
    """Report the worst premium under each trainer, at the largest number of merges."""
    plain, fair = (
        where(view.rows("parity"), corpus=corpus, trainer=trainer)[-1]
        for trainer in ("bpe", "parity_bpe")
    )
    return Finding(
        f"{plain['max_premium']:.2f}× → {fair['max_premium']:.2f}×",
        f"In a toy tokenizer of {fair['merges']:,} merges, training for fairness takes the worst "
        f"premium among {fair['languages']:,} texts from {plain['max_premium']:.2f}× to "
        f"{fair['max_premium']:.2f}×. {fair['reference_name']} then takes "
        f"{fair['reference_ratio']:.2f}× the tokens.",
        "parity-premium",
        {"parity-merges": str(fair["merges"])} | ({"corpus": corpus} if other_corpora else {}),
    )


def build(view: View) -> Section | None:
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("parity")))
    if not corpora:
        return None
    source = f"Toy tokenizers trained in this run. Text: {view.credit('corpora', corpora)}"
    return Section(
        "Training for fairness",
        INTRO,
        [
            Figure(name, topic, METHOD + more, source, ("parity",), minor=name == "parity-gini")
            for name, topic, more in FIGURES
        ],
        [_finding(view, *corpora)],
        {"corpora": corpora},
        within="lab",
    )
