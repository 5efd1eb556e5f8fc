"""Both studies in the workflow, on a private corpus, and their figures on the page."""

import csv
from pathlib import Path

import pytest
import yaml

from support import project
from support.browser import assert_sound, browser, download, go, records, title, visit  # noqa: F401
from token_almanac import extend, open_run
from token_almanac.core.errors import UserError
from token_almanac.report.page.sections import extensions
from token_almanac.report.page.view import View
from token_almanac.studies.slices import skipped_if_default

SECRET = "ሚስጥር"
TEXTS = {
    "en": [f"secret number {n}" for n in range(8)],
    "am": [f"{SECRET} ቁጥር {n}" for n in range(8)],
    "de": [f"x{n}" for n in range(8)],  # no pair is seen twice
}
HELP = {"en": ["a number", "hello"], "am-ET": ["አንድ ቁጥር", "ሰላም"], "ta": ["தமிழ்", "ஒரு"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with (folder / "app.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([TEXTS, *zip(*TEXTS.values(), strict=True)])
    with (folder / "help.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HELP, *zip(*HELP.values(), strict=True)])
    settings = {
        "defaults": False,
        "studies": ["extensions", "parity", "vocabulary"],
        "tokenizers": {"r50k_base": True},
        "corpora": {name: {"path": f"{name}.csv", "reference": "en"} for name in ("app", "help")},
        "extensions": {"app": True},
        "parity": {"app": {"languages": ["Amharic"], "held_out": "7..8", "merges": 16}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    return project.published(project.run(folder), folder)


def test_the_curve_is_what_tiktoken_counts_and_no_text_is_kept(folder, tokenizer):
    run = open_run(folder)
    added = extend(tokenizer("r50k_base"), TEXTS["am"][:6], 2000, min_count=2)
    rows = [row for row in run.rows("extensions") if row["language"] == "am"]
    assert rows[-1]["merges"] == len(added.tokens) > 0
    for row in (rows[0], rows[3], rows[-1]):
        count = added.tokenizer(row["merges"]).count
        expected = [sum(map(count, TEXTS[language][6:])) for language in ("am", "en")]
        assert [row["tokens"], row["reference_tokens"]] == expected
    assert {(r["languages"], r["held_out_units"]) for r in run.rows("parity")} == {(2, 2)}
    for file in filter(Path.is_file, folder.rglob("*")):
        assert SECRET[:2] not in file.read_text("utf-8"), file


def test_the_tokens_are_tested_on_the_other_corpus_and_only_that_makes_a_headline(
    folder, tokenizer, monkeypatch
):
    view = View(open_run(folder))
    count = extend(tokenizer("r50k_base"), TEXTS["am"][:6], 2000, min_count=2).tokenizer().count
    start, *_, end = view.rows("extension_tests")
    assert (end["language"], end["test_corpus"], end["test_language"]) == ("am", "help", "am-ET")
    assert [end["tokens"], end["reference_tokens"]] == [
        sum(map(count, HELP[language])) for language in ("am-ET", "en")
    ]
    (finding,) = extensions.build(view).findings
    assert f"by −{1 - end['premium'] / start['premium']:.0%} on help" in finding.sentence
    rows = view.rows
    monkeypatch.setattr(view, "rows", lambda name: [] if name == "extension_tests" else rows(name))
    assert extensions.build(view).findings == []


def test_the_lower_bound_by_hand(folder):
    # GPT-2's pattern splits the Tamil into தம, ி, ழ, ் and ஒர, ு. The English is three tokens.
    rows = open_run(folder).rows("vocabulary_floors")
    found = {
        row["language"]: (row["floor_tokens"], row["cuts_at_marks"], row["pattern_is_cause"])
        for row in rows
        if row["corpus"] == "help"
    }
    assert found == {"en": (3, 0, False), "am-ET": (3, 0, False), "ta": (6, 3, True)}
    assert [row["floor_premium"] for row in rows if row["language"] == "ta"] == [2]


def test_the_page_answers_from_the_tables(folder, visit):  # noqa: F811
    run = open_run(folder)
    amharic = run.rows("extension_summary")[0]
    page = visit(folder / "index.html", "#halving")
    start, *_, end = run.rows("extension_tests")
    span = f"from {start['premium']:.2f}× to {end['premium']:.2f}× in help"
    assert span in title(page, "halving") and "short of half" in title(page, "halving")
    assert f"{end['premium']:.2f}×" in page.locator("#halving td").all_text_contents()
    assert f"ran out after {amharic['merges']} tokens" in page.locator("#halving").inner_text()
    assert len(records(download(page, "halving", "csv"))) == len(
        run.rows("extensions") + run.rows("extension_tests")
    )
    go(page, "#halving?extended=de")
    assert "too short" in title(page, "halving")
    assert "not tested on another corpus" in page.locator("#halving").inner_text()
    go(page, "#floor")
    assert "the premium of Tamil below 2.00×" in title(page, "floor")
    fair = run.rows("parity")[-1]
    for measure, text in {
        "premium": f"{fair['max_premium']:.2f}×",
        "gini": f"{fair['gini']:.3f} with parity",
        "tokens": f"English by {fair['reference_ratio'] - 1:+.0%}",
    }.items():
        go(page, f"#parity-premium?measure={measure}")
        assert text in title(page, "parity-premium")
    assert_sound(page)


def test_only_a_default_entry_is_skipped_when_it_fails(capsys):
    with skipped_if_default(is_default=True):
        raise UserError("extensions.udhr: no text in 'amh'.")
    assert "left out. extensions.udhr" in capsys.readouterr().err
    with pytest.raises(UserError), skipped_if_default(is_default=False):
        raise UserError("mine")
