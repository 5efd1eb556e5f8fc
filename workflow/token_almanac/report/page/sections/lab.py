"""The "How BPE works" section: worked examples, and toy tokenizers at each number of merges."""

from collections.abc import Iterator

from token_almanac.report.page.names import display_name
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import plural

EARLY_MERGES = 1024
MIN_SAVING = 0.1  # if merges save less than this, the early merges' share is not reported
INTRO = (
    "Byte-pair encoding starts from single symbols and merges the commonest adjacent pair, again "
    "and again. The number of merges is its budget, and the training text decides who gains."
)
SOURCE = "Toy tokenizers trained in this run, on the inputs listed under Methods"
_FIRST_SEEN = "A tie goes to the pair that is met first in the text."
# The settings of the examples in data/examples.yaml, which a run's tables don't record.
EXAMPLES = {
    "cache": {
        "ties": _FIRST_SEEN,
        "end": "</w>",
        "text": "The cache stores the prefix. The prefix is the cached part. Caching the prefix "
        "makes the next request cheaper. A cached request costs less than an uncached request.",
    },
    "login": {"ties": _FIRST_SEEN, "end": ""},
    "rate": {"ties": "A tie goes to the pair that sorts first.", "end": "_"},
    "representation": {"ties": _FIRST_SEEN, "end": ""},
}


def _findings(view: View, mix: str, evaluation: str) -> Iterator[Finding]:
    """Report how much of the saving comes from the first merges, and one worked example."""
    curve = where(view.rows("budgets"), mix=mix, trainer="bpe", evaluation=evaluation)
    text = next((r["name"] for r in where(view.rows("budget_texts"), evaluation=evaluation)), "")
    for early in where(curve[:-1], merges=EARLY_MERGES):
        last = curve[-1]
        if last["tokens"] <= (1 - MIN_SAVING) * last["bytes"]:
            share = (early["bytes"] - early["tokens"]) / (last["bytes"] - last["tokens"])
            yield Finding(
                f"{share:.0%}",
                f"In a toy tokenizer trained on the {mix} mix, the first {EARLY_MERGES:,} "
                f"merges make {share:.0%} of the saving that all {last['merges']:,} make on "
                f"{display_name(text or evaluation)} text.",
                "budget-curves",
                {"mix": mix, "evaluation": evaluation},
            )
    example = view.rows("example_merges")[0]["example"]
    first, *_, final = where(view.rows("example_merges"), example=example)
    yield Finding(
        f"{first['tokens']} → {final['tokens']}",
        f"In a worked example, {plural(final['merges'], 'merge')} take a short text from "
        f"{first['tokens']} tokens to {final['tokens']}.",
        "worked-example",
        {"example": example, "step": str(final["merges"])},
    )


def _budget_figures(view: View) -> Iterator[Figure]:
    """Yield the figures on the trained toys that this run has data for."""
    rows = view.rows("budgets")
    overlap = max((row["overlap"] or 0 for row in view.rows("budget_texts")), default=0)
    yield Figure(
        "budget-curves",
        "What each budget of merges buys",
        "Bytes per token at each budget, from one training. The gap between the training text and "
        "held-out text of its kind is overfitting. "
        + (
            f"Up to {overlap:.1%} of a test text's 20-word sequences also occur in a training text."
            if overlap
            else "No 20-word sequence of a test text occurs in a training text."
        ),
        SOURCE,
        ("budgets", "budget_texts"),
    )
    yield Figure(
        "marginal-saving",
        "What one more merge saves",
        "Tokens saved per merge, averaged from the previous budget in the table, for each megabyte "
        "of text. A stretch that saves nothing is left out of the logarithmic scale.",
        SOURCE,
        ("budgets",),
        minor=True,
    )
    yield Figure(
        "budget-references",
        "The toys beside production tokenizers",
        "The toy BPE of each mix at its largest budget, beside the run's tokenizers. A production "
        "tokenizer may have been trained on these texts.",
        SOURCE,
        ("budgets", "budget_references"),
    )
    if any(row["premium"] for row in rows):
        yield Figure(
            "budget-premiums",
            "Who gains from the merges?",
            "Each language's tokens over the reference's on the same units. With no merges it is "
            "the ratio of their bytes.",
            SOURCE,
            ("budgets",),
        )
    if any(row["trainer"] != "bpe" for row in rows):
        yield Figure(
            "kinds",
            "BPE, WordPiece and Unigram side by side",
            "All are trained on one text and measured on the same words. WordPiece's usual score, "
            "count(ab) / (count(a) × count(b)), spends its budget on rare words; wordpiece_gain "
            "weighs the score by use. Neither is the trainer behind BERT's vocabulary.",
            SOURCE,
            ("budgets",),
            minor=True,
        )
    if view.rows("merges"):
        method = "A space is shown as ␣, a line break as ↵, and part of a character as its bytes."
        yield Figure(
            "first-merges", "The first merges of each mix", method, SOURCE, ("merges",), minor=True
        )


def build(view: View) -> Section | None:
    if not view.rows("example_merges"):
        return None
    mixes = view.entries("mixes", (row["mix"] for row in view.rows("budgets")))
    example = Figure(
        "worked-example",
        "Step through the merges",
        "A word is shadowed when it has an entry of its own, but an earlier merge takes its "
        "letters another way.",
        "Published worked examples, trained again",
        ("example_merges", "example_pieces"),
    )
    held_out = [row["evaluation"] for row in view.rows("budget_texts")]
    held_out = [name for name in held_out if name != "training"]
    mix = next(iter(mixes), "")
    evaluation = mix if mix in held_out else next(iter(held_out), "training")
    data = {
        "mixes": mixes,
        "evaluation": evaluation,
        "compare": {name: view.config["mixes"][name].get("compare", []) for name in mixes},
        "examples": EXAMPLES,
        "earlyMerges": EARLY_MERGES,
        "minSaving": MIN_SAVING,
    }
    return Section(
        "How BPE works",
        INTRO,
        [example, *(_budget_figures(view) if mixes else [])],
        list(_findings(view, mix, evaluation)),
        data,
    )
