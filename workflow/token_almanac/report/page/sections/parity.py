"""The section that compares parity-aware BPE, which trains for fairness, with plain BPE."""

from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import signed

INTRO = (
    "Plain BPE always merges the most common pair in all the text. Parity-aware BPE instead takes "
    "each merge from the language that needs the most tokens so far."
)
METHOD = (
    "Both are trained on the same passages in every language, with o200k_base's pattern, and "
    "tested on the other passages. Parity-aware BPE (Foroutan et al., 2025) finds the most "
    "expensive language on the training passages here, where the paper keeps separate text for "
    "that. The most expensive language can change as merges are added. The Gini coefficient is "
    "the mean difference between two languages' tokens, divided by twice their mean. Each "
    "translation counts once, however many people speak its language."
)


def _finding(view: View, corpus: str) -> Finding:
    """Report the highest premium under each trainer at the largest size, and what it costs."""
    plain, fair = (
        where(view.rows("parity"), corpus=corpus, trainer=trainer)[-1]
        for trainer in ("bpe", "parity_bpe")
    )
    return Finding(
        f"{plain['max_premium']:.2f}× → {fair['max_premium']:.2f}×",
        f"In a toy tokenizer with {fair['merges']:,} learned tokens, training for fairness takes "
        f"the most expensive of {fair['languages']:,} translations of {view.names.corpus(corpus)} "
        f"from {plain['max_premium']:.2f}× the tokens of {fair['reference_name']} to "
        f"{fair['max_premium']:.2f}×. The tokens of {fair['reference_name']} change by "
        f"{signed(fair['reference_ratio'] - 1)}, and those of all the translations by "
        f"{signed(fair['tokens'] / plain['tokens'] - 1)}.",
        "parity-premium",
        {"parity-corpus": corpus, "parity-merges": str(fair["merges"]), "measure": "premium"},
    )


def build(view: View) -> Section | None:
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("parity")))
    if not corpora:
        return None
    source = f"Toy tokenizers trained in this run. Text: {view.credit('corpora', corpora)}"
    topic = "Can training make languages more equal, and who pays?"
    return Section(
        "Training for fairness",
        INTRO,
        [Figure("parity-premium", topic, METHOD, source, ("parity",))],
        [_finding(view, corpora[0])],
        {"corpora": corpora},
        within="lab",
    )
