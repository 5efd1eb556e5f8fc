"""`almanac diff`, and its use as a CI check with --fail-over."""

import json

import pytest

from support.edited_run import FORMAT_1 as OLD
from support.edited_run import edited_run


def changed(language, **cells):
    """An edit of one text on cl100k_base. There, de has 161 tokens, en 105, hi 447 and ja 212."""

    def edit(table, row):
        here = (table, row.get("language"), row.get("tokenizer"))
        return row | cells if here == ("languages", language, "cl100k_base") else row

    return edit


def renamed(**names):
    return lambda table, row: {column: names.get(cell, cell) for column, cell in row.items()}


def without(value):
    return lambda table, row: None if value in row.values() else row


@pytest.fixture
def new(here):
    def make(*edits):
        def edit(table, row):
            for step in edits:
                row = row and step(table, row)
            return row

        return edited_run(here / f"new{len(list(here.iterdir()))}", edit)

    return make


def test_the_texts_that_moved_most_come_first(almanac, new):
    edits = changed("de", tokens=170, premium=900), changed("ja", tokens=106)
    done = almanac("diff", OLD, new(*edits, changed("hi", tokens=1341)))
    lines = [" ".join(line.split()) for line in done.out.splitlines() if "cl100k_base" in line]
    assert done.status == 0 and lines[:3] == [
        "languages tickets / hi (Hindi) cl100k_base 447 1,341 +200.00%",
        "languages tickets / ja (Japanese) cl100k_base 212 106 -50.00%",
        "languages tickets / de (German) cl100k_base 161 170 +5.59%",
    ]
    assert "premium" in lines[3]


@pytest.mark.parametrize(("limit", "status"), [("19.99", 1), ("20", 0), ("20%", 0), ("0", 1)])
def test_a_rise_fails_only_over_the_limit_and_a_fall_never(almanac, new, limit, status):
    run = new(changed("en", tokens=126), changed("ja", tokens=2))
    assert almanac("diff", OLD, run, "--fail-over", limit).status == status


def test_every_failure_is_named_whatever_top_says(almanac, new):
    words = "diff", OLD, new(changed("de", tokens=322), changed("ja", tokens=318)), "--top", 1
    out = almanac(*words, "--fail-over", 5).out
    assert "German" in out and "Japanese" in out and "Failed: 2 rose by more than 5%" in out
    done = almanac(*words, "--fail-over", 5, "--json")
    found = json.loads(done.out)
    assert (done.status, found["passed"], found["moved"], len(found["texts"])) == (1, False, 2, 1)
    assert [(f["text"], f["old"], f["new"], f["change"]) for f in found["failures"]] == [
        ("tickets / de", 161, 322, 1.0),
        ("tickets / ja", 212, 318, 0.5),
    ]


@pytest.mark.parametrize("table", ["content", "formats", "format_languages", "budgets"])
def test_other_texts_than_languages_are_checked(almanac, new, table):
    run = new(lambda name, row: row | {"tokens": 2 * int(row["tokens"])} if name == table else row)
    found = json.loads(almanac("diff", OLD, run, "--fail-over", 99, "--json").out)
    assert {failure["table"] for failure in found["failures"]} == {table}


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (changed("hi", tokens=40, valid="false"), "turned invalid"),
        (changed("hi", preserves_text="false"), "no longer preserved"),
        (without("hi"), "missing"),
        (without("r50k_base"), "Missing: r50k_base"),
        (renamed(tickets="mails"), "missing"),
        (renamed(r50k_base="a", cl100k_base="b"), "--pair r50k_base=NEW"),
    ],
)
def test_what_is_lost_or_missing_fails_and_is_always_said(almanac, new, edit, said):
    run = new(edit)
    done = almanac("diff", OLD, run, "--fail-over", 1000)
    assert done.status == 1 and said in done.out
    assert said.lower() in almanac("diff", OLD, run).out.lower()
    allowed = almanac("diff", OLD, run, "--fail-over", 1000, "--allow-missing")
    assert allowed.status == ("Missing" not in allowed.out)


def grown(table_name, size_column, size_factor, token_factor):
    def edit(table, row):
        if table != table_name:
            return row
        size, tokens = int(row[size_column]), int(row["tokens"])
        return row | {size_column: size_factor * size, "tokens": token_factor * tokens}

    return edit


@pytest.mark.parametrize(
    ("table", "size"), [("languages", "bytes"), ("content", "bytes"), ("formats", "chars")]
)
def test_a_text_that_changed_size_is_compared_by_its_rate(almanac, new, table, size):
    done = almanac("diff", OLD, new(grown(table, size, 2, 2)), "--fail-over", 0)
    assert done.status == 0 and "the text changed, compared per" in done.out
    done = almanac("diff", OLD, new(grown(table, size, 2, 3)), "--fail-over", 49, "--json")
    assert {failure["change"] for failure in json.loads(done.out)["failures"]} == {0.5}


def test_a_text_that_shrank_cannot_hide_a_rise(almanac, new):
    longer = new(grown("languages", "bytes", 4, 2))
    assert almanac("diff", longer, OLD, "--fail-over", 99).status == 1


def test_a_data_set_with_more_records_is_not_missing(almanac, new):
    def doubled(table, row):
        if (table, row.get("records")) != ("formats", "12"):
            return row
        return grown("formats", "chars", 2, 2)(table, row) | {"records": 24}

    done = almanac("diff", OLD, new(doubled), "--fail-over", 0, "--top", 0)
    assert done.status == 0 and "orders / 12 / yaml" in done.out


def test_a_reworded_label_is_not_a_value_that_moved(almanac, new):
    out = almanac("diff", OLD, new(changed("de", name="Standard German"))).out
    assert "Labels reworded: 1 in languages.name" in out and "No value moved" in out


def test_a_rise_from_nothing_fails_and_is_valid_json(almanac, new):
    done = almanac("diff", new(changed("de", tokens=0)), OLD, "--fail-over", 1000, "--json")
    assert done.status == 1 and json.loads(done.out)["failures"][0]["change"] is None


def test_a_renamed_tokenizer_is_followed(almanac, new):
    run = new(changed("de", tokens=322), renamed(cl100k_base="v2"))
    for chosen in ([], ["-t", "v2"], ["-t", "cl100k_base"]):
        done = almanac("diff", OLD, run, "--fail-over", 5, *chosen)
        assert "Comparing cl100k_base in the old run with v2" in done.out
        assert done.out.endswith("Failed: 1 rose by more than 5%\n")


def test_two_tokenizers_of_one_run_can_be_a_pair(almanac):
    words = "--pair", "cl100k_base=r50k_base", "--table", "languages", "--fail-over", 50, "--json"
    (failure,) = json.loads(almanac("diff", OLD, OLD, *words).out)["failures"]
    assert (failure["name"], failure["old"], failure["new"]) == ("Hindi", 447, 683)


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("--language de", 1),
        ("--language GERMAN --language ja", 1),
        ("--language deu --corpus tickets", 1),
        ("--language ja", 0),
        ("--script Devanagari", 0),
        ("-t r50k_base", 0),
        ("--kind spelling", 0),
        ("--table formats", 0),
    ],
)
def test_filters(almanac, new, words, status):
    run = new(changed("de", tokens=322))
    assert almanac("diff", OLD, run, "--fail-over", 5, *words.split()).status == status


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--fail-over 5 --language ja --language Germn", "Did you mean 'German'"),
        ("--fail-over 5 --language de --kind spelling", "nothing to check"),
        ("--fail-over 5 --table prices", "nothing to check"),
        ("--table language", "Did you mean 'languages'"),
        ("--pair r50k_base=nope", "no tokenizer 'nope'"),
        ("--pair r50k_base", "OLD=NEW"),
        ("--fail-over nan", "not a percentage"),
        ("--fail-over=-1", "not a percentage"),
    ],
)
def test_a_gate_that_would_check_less_than_was_meant_is_refused(refusal, words, said):
    assert said in refusal("diff", OLD, OLD, *words.split())
