"""The findings on languages in the README and docs/methods.md, against the committed runs' tables.

Each test works out a finding's numbers from the CSV files, and looks for them in the text.
"""

from statistics import median

import pytest

from support.page_runs import table
from support.project import CLONE
from token_almanac import open_run
from token_almanac.languages.codes import WIDELY_SPOKEN
from token_almanac.runs.run import folders_in

GPT = "o200k_base"
MODELS = ("gpt-5.6-sol", "claude-opus-5", "gemini-3.1-pro-preview")
HELD_OUT = ("flores200", "ntrex", "wmt22_from_english", "mgsm")


def text_of(path):
    return " ".join((CLONE / path).read_text(encoding="utf-8").replace("**", "").split())


README = text_of("README.md")


@pytest.fixture(scope="module")
def wide():
    return open_run(folders_in(CLONE / "reports/wide")[-1])


def typical(run, tokenizer=GPT):
    return {row["tag"]: row for row in table(run, "typical", tokenizer=tokenizer)}


def premiums(run, corpus, tokenizer=GPT):
    rows = table(run, "languages", corpus=corpus, tokenizer=tokenizer, standard="true")
    return {
        row["tag"]: int(row["tokens"]) / int(row["reference_tokens"])
        for row in rows
        if row["tag"] != "en"
    }


def test_the_readme_names_the_runs_and_the_date_of_the_prices(default_run, wide):
    date = table(default_run, "prices")[0]["date"]
    assert f"`{default_run.id}`, at list prices of {date}" in README and wide.id in README


def test_the_table_of_prices(default_run):
    figures = typical(default_run)
    everywhere = [tag for tag in WIDELY_SPOKEN if tag != "en" and figures[tag]["corpora"] == "5"]
    everywhere.sort(key=lambda tag: float(figures[tag]["premium"]))
    tags = ["en", everywhere[0], everywhere[len(everywhere) // 2], everywhere[-1]]
    expected = [" | ".join(figures[tag]["name"] for tag in tags)]
    for model in MODELS:
        (price,) = table(default_run, "prices", model=model, above_tokens="0")
        costs = {row["tag"]: row for row in table(default_run, "typical_costs", model=model)}
        cells = [price["title"], f"${float(price['input_price']):g}"]
        for tag in tags:
            usd, low, high = (float(costs[tag][f"input_usd{end}"]) for end in ("", "_min", "_max"))
            mark = "≈" if price["estimate"] == "true" else ""
            cells.append(f"{mark}${usd:.2f}" + (f" ({low:.2f}–{high:.2f})" if low < high else ""))
        expected.append(f"| {' | '.join(cells)} |")
    expected.append(f"of the {len(everywhere)} widely spoken languages that all five corpora have")
    assert [line for line in expected if line not in README] == []


def test_one_list_price_is_not_one_cost(default_run):
    gpt, claude = typical(default_run), typical(default_run, "claude4_7")
    ratios = {
        row["name"]: int(claude[tag]["tokens_per_million_words"])
        / int(row["tokens_per_million_words"])
        for tag, row in gpt.items()
        if int(row["corpora"]) >= 3
    }
    low, high = min(ratios, key=ratios.get), max(ratios, key=ratios.get)
    assert (
        f"Opus costs ≈{ratios['English']:.2f}× what Sol does for English. Over the languages in "
        f"three or more corpora the median is ≈{median(ratios.values()):.2f}×, from "
        f"≈{ratios[low]:.2f}× ({low}) to ≈{ratios[high]:.2f}× ({high})"
    ) in README


def test_the_median_language(default_run):
    every, best = table(default_run, "typical_summary", tokenizer=GPT)
    figures = typical(default_run)
    worst = figures[every["worst_tag"]]
    few = sum(int(row["corpora"]) < 3 for row in figures.values()) / len(figures)
    assert worst["corpora"] == "1"
    assert (
        f"The median of all {every['languages']} languages takes "
        f"{float(every['median_premium']):.2f}× the tokens of English. Nine in ten take at most "
        f"{float(every['p90_premium']):.2f}×, and the highest is {float(worst['premium']):.1f}×. "
        f"But {few:.0%} of the figures, including that one, rest on only one or two corpora. "
        f"For the {best['languages']} languages in three or more, the median is "
        f"{float(best['median_premium']):.2f}× and the highest {float(best['worst_premium']):.2f}×"
    ) in README


def median_error(default_run, wide, corpus, corpora):
    """Predict a corpus of the wide run from the default run, for languages in so many corpora."""
    figures = typical(default_run)
    return median(
        abs(float(figures[tag]["premium"]) / measured - 1)
        for tag, measured in premiums(wide, corpus).items()
        if tag in figures and int(figures[tag]["corpora"]) in corpora
    )


def test_every_held_out_corpus_is_reported(default_run, wide):
    others = {row["corpus"] for row in table(wide, "languages")}
    others -= {row["corpus"] for row in table(default_run, "languages")}
    assert others == {*HELD_OUT, "wmt22_into_english"}
    flores, ntrex, wmt22, mgsm = (median_error(default_run, wide, c, (3, 4, 5)) for c in HELD_OUT)
    single = sorted(median_error(default_run, wide, corpus, (1,)) for corpus in HELD_OUT[:2])
    assert (
        f"the median error is {flores:.1%} on FLORES-200, {ntrex:.1%} on NTREX, {wmt22:.1%} on "
        f"WMT22 and {mgsm:.1%} on MGSM, the only one of real prompts. For languages in one corpus "
        f"it is {single[0]:.1%} to {single[1]:.1%}"
    ) in README


def test_the_direction_of_translation(wide):
    translated, original = (premiums(wide, f"wmt22_{way}_english") for way in ("from", "into"))
    lower = {tag: 1 - original[tag] / translated[tag] for tag in translated}
    assert len(lower) == 6 and min(lower.values()) > 0
    assert (min(lower, key=lower.get), max(lower, key=lower.get)) == ("ru", "ja")
    assert (
        f"lower in all six languages, by a median of {median(lower.values()):.0%}, from "
        f"{lower['ru']:.0%} (Russian) to {lower['ja']:.0%} (Japanese). Japanese takes "
        f"{translated['ja']:.2f}× the tokens of English when the English came first, and "
        f"{original['ja']:.2f}× when the Japanese did"
    ) in README


def test_the_wide_run_s_table_of_both_directions(wide):
    names = {
        row["tag"]: row["name"]
        for row in table(wide, "languages", tokenizer=GPT, corpus="wmt22_into_english")
    }
    columns = [
        (mark, *(premiums(wide, f"wmt22_{way}_english", name) for way in ("from", "into")))
        for name, mark in ((GPT, ""), ("gemma4", ""), ("claude4_7", "≈"))
    ]
    expected = [
        f"| {names[tag]} | "
        + " | ".join(f"{mark}{a[tag]:.2f} → {b[tag]:.2f}" for mark, a, b in columns)
        for tag in columns[0][1]
    ]
    assert [line for line in expected if line not in text_of("docs/methods.md")] == []
