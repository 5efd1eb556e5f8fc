"""Every table of languages has a `tag`, on which it joins the others."""

import pytest

from support.page_runs import RELEASED
from token_almanac import open_run
from token_almanac.runs.tables.schema import TABLES

WITH_LANGUAGE = [name for name, table in TABLES.items() if "language" in table.columns]


def test_every_table_with_a_language_has_a_tag():
    assert len(WITH_LANGUAGE) > 10
    assert [name for name in WITH_LANGUAGE if "tag" not in TABLES[name].columns] == []


@pytest.mark.parametrize("name", sorted(set(WITH_LANGUAGE) - {"exclusions"}))
def test_a_tag_is_that_of_the_same_text_in_languages_csv(default_run, name):
    """An excluded text is not in languages.csv, so exclusions.csv has nothing to join."""
    for run in (default_run, RELEASED):
        texts = {(row["language"], row["tag"]) for row in run.rows("languages")}
        used = {(row["language"], row["tag"]) for row in run.rows(name) if row["language"]}
        assert used <= texts


def test_one_language_is_found_under_each_corpus_label(default_run):
    run = open_run(default_run.folder)
    formats = run.table("format_languages").query("format == 'json_compact'")
    udhr = run.table("languages").query("corpus == 'udhr' and standard")
    joined = formats.merge(udhr, on=["tag", "tokenizer"], suffixes=("", "_udhr"))
    hindi = joined[joined["tag"] == "hi"]
    assert set(zip(hindi["language"], hindi["language_udhr"], strict=True)) == {("hi", "hin")}
    assert sorted(hindi["tokenizer"]) == sorted(run.table("tokenizers")["tokenizer"])
