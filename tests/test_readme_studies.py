"""The README's findings on formats, content and added tokens, against the committed runs' tables.

Each test works out a finding's numbers from the CSV files, and looks for them in the README.
"""

from statistics import median

from support.page_runs import table
from support.project import CLONE
from token_almanac import open_run

RATIO = "ratio_to_compact_json"
README = " ".join((CLONE / "README.md").read_text(encoding="utf-8").replace("**", "").split())
# The data sets by shape, as docs/formats.md lists them.
FLAT = ("employment", "airports", "currencies", "penguins")
LONG_TEXT = ("paragraphs", "source_files")
NESTED = ("earthquakes", "webhooks", "api_replies")


def ratios(run, form, tokenizer="o200k_base"):
    """Return a format's ratio on each data set that it keeps exact, at the largest size."""
    rows = table(run, "formats", format=form, tokenizer=tokenizer)
    largest = {row["dataset"]: row for row in sorted(rows, key=lambda row: int(row["records"]))}
    return {name: float(row[RATIO]) for name, row in largest.items() if row["fidelity"] == "exact"}


def span(values, style="{:.2f}×"):
    return " to ".join(map(style.format, (min(values), max(values))))


def english_errors(run, tokenizer):
    rows = table(run, "languages", tokenizer=tokenizer)
    english = [row for row in rows if row["language"] == row["reference"]]
    return {row["corpus"]: int(row["chars"]) / 4 / int(row["tokens"]) - 1 for row in english}


def test_toon(default_run):
    toon, columnar = ratios(default_run, "toon"), ratios(default_run, "json_columnar")
    assert toon.keys() == {*FLAT, *LONG_TEXT, *NESTED, "countries"}
    flat, long_text, nested = (
        span([toon[name] for name in names]) for names in (FLAT, LONG_TEXT, NESTED)
    )
    assert (
        f"a median of {median(toon.values()):.2f}× the tokens of compact JSON over ten data sets: "
        f"{flat} on four flat ones, {long_text} on prose and source files, {nested} on three "
        f"nested ones, and {toon['countries']:.2f}× on a flat one with optional keys"
    ) in README
    assert max(abs(toon[name] - columnar[name]) for name in (*FLAT, *LONG_TEXT)) < 0.03
    assert "is within 0.03× of it on the four flat ones, the prose and the source files" in README


def test_yaml(default_run):
    ours, claude = (
        ratios(default_run, "yaml", name).values() for name in ("o200k_base", "claude4_7")
    )
    assert len(ours) == len(claude) == 10
    assert (
        f"YAML takes a median of {median(ours):.2f}× ({span(ours)}), and on Claude Opus 5 "
        f"≈{median(claude):.2f}× ({span(claude)})"
    ) in README


def test_escaping(default_run):
    rows = table(default_run, "format_languages", format="json_escaped", tokenizer="o200k_base")
    messages = {row["name"]: float(row[RATIO]) for row in rows if row["dataset"] == "messages"}
    low, high = min(messages, key=messages.get), max(messages, key=messages.get)
    assert (
        f"a median of {median(messages.values()):.2f}× the tokens for interface messages in "
        f"{len(messages)} languages, from {messages[low]:.2f}× ({low}) to {messages[high]:.2f}× "
        f"({high})"
    ) in README


def test_characters_over_four(default_run):
    ours = english_errors(default_run, "o200k_base").values()
    claude = [-error for error in english_errors(default_run, "claude4_7").values()]
    assert min(*ours, *claude) > 0
    assert (
        f"overestimates the tokens of English by a median of {median(ours):.0%} over {len(ours)} "
        f"kinds of text ({span(ours, '{:.0%}')}). On Claude Opus 5 it underestimates them, by "
        f"≈{median(claude):.0%} ({span(claude, '{:.0%}')})"
    ) in README

    wide = open_run(max(CLONE.glob("reports/wide/2*")))
    over, under = (english_errors(wide, name)["mgsm"] for name in ("o200k_base", "claude4_7"))
    assert over < min(ours) and -under > max(claude)
    assert f"outside both ranges, at {over:.0%} over and ≈{-under:.0%} under" in README


def test_added_tokens(default_run):
    curves = {}
    for row in sorted(table(default_run, "extension_tests"), key=lambda row: int(row["merges"])):
        curves.setdefault((row["language"], row["tokenizer"], row["test_corpus"]), []).append(row)
    savings = [1 - float(c[-1]["premium"]) / float(c[0]["premium"]) for c in curves.values()]
    added = [int(curve[-1]["merges"]) for curve in curves.values()]
    languages, tokenizers, _ = (len(set(part)) for part in zip(*curves, strict=True))
    assert (
        f"Adding {span(added, '{}')} tokens for one language, learned from legal prose, cuts its "
        f"tokens relative to English by a median of {median(savings):.0%} on other kinds of text "
        f"({span(savings, '{:.0%}')} in all {len(curves)} tests, of {languages} languages on "
        f"{tokenizers} tokenizers)"
    ) in README
