"""Toy tokenizers: budget curves, worked examples, and the kinds side by side."""

from collections.abc import Iterator

from token_almanac.report.view import Finding, Section, View, plural, spoken, times, where
from token_almanac.tables.schema import Row, grouped

EARLY = 1024


def _findings(context: Row) -> Iterator[Finding]:
    mix, last, early = context["mix"], context["last"], context["early"]
    if early:
        yield Finding(
            f"{early['share']:.0%}",
            f"In a toy tokenizer trained on the {spoken(mix)} mix, the first {early['merges']:,} "
            f"merges make {early['share']:.0%} of the saving that all {last['merges']:,} make on "
            f"the {context['label']} text.",
            "budget-curves",
        )
    if dearest := context["dearest"]:
        yield Finding(
            times(dearest["premium"]),
            f"After {plural(dearest['merges'], 'merge')} on the {mix} mix, {dearest['name']} has "
            f"a premium of {times(dearest['premium'])}.",
            "budget-premiums",
        )
    first, final = context["steps"][0], context["steps"][-1]
    yield Finding(
        f"{first['tokens']} → {final['tokens']}",
        f"In the worked example '{first['example']}', {plural(final['merges'], 'merge')} take the "
        f"corpus from {first['tokens']} tokens to {final['tokens']}.",
        "worked-example",
    )


def build(view: View) -> Section | None:
    examples = grouped(view.rows("example_merges"), "example")
    if not examples:
        return None
    rows, texts = view.rows("budgets"), view.rows("budget_texts")
    mixes = view.entries("mixes", (row["mix"] for row in rows))
    mix = next(iter(mixes), None)
    names = {row["evaluation"]: row["name"] or row["evaluation"] for row in texts}
    held_out = [name for name in names if name != "training"]
    evaluation = mix if mix in held_out else next(iter(held_out), "training")
    own = where(rows, mix=mix, trainer="bpe")
    curve = where(own, evaluation=evaluation)
    last = curve[-1] if curve else None
    early = next(iter(where(curve, merges=EARLY)), None)
    if early and last and last["merges"] > EARLY and last["tokens"] < last["bytes"]:
        share = (early["bytes"] - early["tokens"]) / (last["bytes"] - last["tokens"])
        early = early | {"share": share}
    else:
        early = None
    premiums = [row for row in own if row["premium"] and last and row["merges"] == last["merges"]]
    dearest = max(premiums, key=lambda row: row["premium"], default=None)
    context = {
        "mixes": mixes,
        "mix": mix,
        "evaluation": evaluation,
        "label": evaluation if evaluation == "training" else f"{spoken(names[evaluation])} test",
        "evaluations": [
            (key, f"{name} ({key})" if name != key else key) for key, name in names.items()
        ],
        "last": last,
        "early": early,
        "dearest": dearest and dearest | {"name": names[dearest["evaluation"]]},
        "overlap": max((row["overlap"] or 0 for row in texts), default=0),
        "compared": view.entries("mixes", (r["mix"] for r in rows if r["trainer"] != "bpe")),
        "examples": [name for (name,) in examples],
        "steps": next(iter(examples.values())),
        "first_merges": {
            name: cells for (name,), cells in grouped(view.rows("merges"), "mix").items()
        },
    }
    return Section("The lab", context, list(_findings(context)))
