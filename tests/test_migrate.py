"""Runs from earlier releases open with today's columns, and nothing in them is invented."""

import csv

import pytest

from support.project import CLONE
from token_almanac.runs import migrate
from token_almanac.runs.run import Run, every_folder_in
from token_almanac.runs.tables.schema import TABLES

RELEASED = [*every_folder_in(CLONE / "reports"), *every_folder_in(CLONE / "tests/data/runs")]
FIRST = Run(CLONE / "reports/2026-12-25-d9c71155be92")
# This run stored every column that the migration derives, so it can check the derivations.
COMPLETE = Run(CLONE / "reports/2026-12-29-f6676d24374d")


def header_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return next(csv.reader(file))


def derived_again(table, column, rows):
    """Remove a column from the rows, and return what the migration puts in its place."""
    rows = [{name: value for name, value in row.items() if name != column} for row in rows]
    migrate.migrate_table(table, list(rows[0]), rows, COMPLETE)
    return [row[column] for row in rows]


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_every_released_table_has_todays_columns(folder):
    run = Run(folder)
    assert run.read_config()["baseline"]
    for table in run.tables:
        stored = header_of(run.path(table))
        if stored != list(TABLES[table].columns):
            assert run.stored_columns(table) == stored
            assert sorted([*stored, *run.migrated_columns(table)]) == sorted(TABLES[table].columns)
            assert all(row.keys() == set(TABLES[table].columns) for row in run.rows(table))


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("languages", "tag"),
        ("languages", "baseline_tokens"),
        ("languages", "ratio_to_baseline"),
        ("format_crossovers", "fidelity_below"),
        ("format_crossovers", "fidelity_above"),
        ("format_crossovers", "estimate"),
        ("prices", "estimate"),
        ("agreement", "language"),
    ],
)
def test_a_derived_column_equals_the_one_that_a_later_run_measured(table, column):
    rows = COMPLETE.rows(table)
    assert derived_again(table, column, rows) == [row[column] for row in rows]


@pytest.mark.parametrize(
    ("table", "column"),
    [("languages", "standard"), ("languages", "tag"), ("claims", "kind"), ("tokenizers", "own")],
)
def test_the_first_run_is_classified_as_a_later_run_classifies_the_same_rows(table, column):
    def by_key(run):
        keys = TABLES[table].keys
        return {tuple(row[key] for key in keys): row[column] for row in run.rows(table)}

    first, later = by_key(FIRST), by_key(COMPLETE)
    shared = first.keys() & later.keys()
    assert len(shared) > 0.9 * len(first)
    assert [key for key in shared if first[key] != later[key]] == []


def test_older_toy_tokenizers_get_their_pattern_and_their_baseline():
    assert {mix["pattern"] for mix in FIRST.read_config()["mixes"].values()} == {"cl100k_base"}
    references = FIRST.rows("budget_references")
    (baseline,) = (
        row["tokens"]
        for row in references
        if (row["evaluation"], row["tokenizer"]) == ("udhr:hin", "o200k_base")
    )
    hindi = [row for row in FIRST.rows("budgets") if row["evaluation"] == "udhr:hin"]
    assert {(row["tag"], row["baseline_tokens"]) for row in hindi} == {("hi", baseline)}
    kinds = {row["evaluation"]: row["kind"] for row in FIRST.rows("budget_texts")}
    assert [kinds[name] for name in ("udhr:hin", "json", "training")] == [
        "language",
        "records",
        "training",
    ]


def test_what_was_not_measured_stays_empty():
    assert {row["weighted_premium"] for row in FIRST.rows("language_summary")} == {None}
    assert {(row["input_limit"], row["evidence"]) for row in FIRST.rows("prices")} == {(None, "")}
    assert FIRST.table("prices")["input_limit"].isna().all()
    assert "typical" not in FIRST.tables and FIRST.rows("typical") == []


def test_the_first_runs_models_and_tokenizers_get_their_titles():
    prices = {row["model"]: (row["title"], row["maker"]) for row in FIRST.rows("prices")}
    assert prices["gpt-5-mini"] == ("GPT-5 mini", "OpenAI")
    assert prices["claude-opus-5"] == ("Claude Opus 5", "Anthropic")
    llama = next(row for row in FIRST.rows("tokenizers") if row["tokenizer"] == "llama3")
    assert (llama["title"], llama["credit"]) == ("Llama 3", "Meta")


def test_a_config_without_a_baseline_gets_the_default_or_its_first_tokenizer():
    for names, baseline in ((["mine", "o200k_base"], "o200k_base"), (["b", "a"], "b")):
        config = {"tokenizers": dict.fromkeys(names)}
        migrate.migrate_config(config)
        assert config["baseline"] == baseline
