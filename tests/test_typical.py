"""The typical figure, its checks and outliers, from made-up counts worked by hand."""

from dataclasses import asdict, fields, replace

import pandas
import pytest

from support import project
from token_almanac import UserError, load_tokenizer, open_run
from token_almanac.config.texts import PublishedPremiums
from token_almanac.report.card import document, plot
from token_almanac.report.page import ranking
from token_almanac.report.page.view import View, where
from token_almanac.runs.tables.rows.languages import LanguageRow
from token_almanac.runs.tables.rows.prices import Price
from token_almanac.studies.languages import checks, held_out, pooling, typical, writing
from token_almanac.studies.prices.typical import typical_costs


def made(kind, **values):
    return kind(**dict.fromkeys(field.name for field in fields(kind)) | values)


def corpus(name, tokens, tokenizer="t", words=10, baseline=10, lost=()):
    """The first text is the reference. A label with an underscore is a dialect."""
    reference = next(iter(tokens))
    return [
        made(
            LanguageRow,
            corpus=name,
            language=label,
            tag=label.partition("_")[0],
            name=label,
            iso639_3=label,
            tokenizer=tokenizer,
            tokens=count,
            premium=count / tokens[reference],
            reference=reference,
            reference_tokens=tokens[reference],
            reference_words=words,
            baseline_tokens=baseline,
            valid=label not in lost,
            reference_valid=reference not in lost,
            standard="_" not in label,
            preserves_text=True,
            estimate=False,
        )
        for label, count in tokens.items()
    ]


def has(row, **expected):
    assert {key: asdict(row)[key] for key in expected} == pytest.approx(expected)


def pooled(*corpora):
    rows = [row for own in corpora for row in own]
    return pooling.mark_pooled(rows, {row.corpus for row in rows} - {"own"})


# English takes 1, 2 and 4 tokens a word, and German's premiums are 1, 2 and 4.
THREE = (
    corpus("a", {"en": 10, "de": 10, "de_CH": 900, "am": 50}),
    corpus("b", {"en": 20, "de": 40, "am": 20}, baseline=20, lost=["am"]),
    corpus("c", {"en": 40, "de": 160}, baseline=5),
    corpus("own", {"en": 10, "de": 700, "fr": 20}),
)


def test_the_typical_premium_is_a_geometric_mean_of_standard_valid_pooled_texts():
    found = {row.tag: row for row in typical.figures(pooled(*THREE))}
    assert found.keys() == {"en", "de", "am"}
    has(found["de"], corpora=3, premium=2, premium_min=1, premium_max=4, corpus_names="a, b, c")
    has(found["de"], ratio_to_baseline=4, ratio_min=1, ratio_max=32, reference="en")
    has(found["de"], tokens_min=1_000_000, tokens_max=32_000_000, reference_tokens=2_000_000)
    has(found["de"], tokens_per_million_words=4_000_000, single_error=None)
    # It is in one corpus, so it has that corpus's ratio, and that corpus's English beside it.
    has(found["am"], corpora=1, premium=5, ratio_to_baseline=5, tokens_per_million_words=5_000_000)
    has(found["am"], reference_tokens=1_000_000, baseline_tokens=1_000_000)


def test_the_range_of_tokens_follows_the_ratio_to_the_baseline_and_not_the_premium():
    # The baseline takes a token a word. German's premiums are 2 and 3, but its ratios 6 and 12.
    rows = pooled(corpus("a", {"en": 30, "de": 60}), corpus("b", {"en": 40, "de": 120}))
    (german,) = (row for row in typical.figures(rows) if row.tag == "de")
    has(german, tokens_min=6_000_000, tokens_max=12_000_000)


def test_tokens_are_on_one_scale_whatever_a_corpus_s_own_words():
    short, long = ({"en": 100, language: 200} for language in ("de", "fr"))
    rows = pooled(corpus("a", short, baseline=100, words=100), corpus("b", long, "t", 25, 100))
    found = {row.tag: row.tokens_per_million_words for row in typical.figures(rows)}
    assert found == {"en": 2_000_000, "de": 4_000_000, "fr": 4_000_000}


def test_text_that_was_trained_on_or_has_no_baseline_is_not_pooled():
    toy = [corpus(name, {"en": 10, "de": 10}, "toy") for name in "abc"]
    toy[0] = [replace(row, trained_on=True) for row in toy[0]]
    rows = pooled(*THREE, *toy, corpus("d", {"en": 10, "de": 99}, baseline=None))
    found = {row.tokenizer: row for row in typical.figures(rows) if row.tag == "de"}
    has(found["t"], corpus_names="a, b, c", complete=True)
    has(found["toy"], corpus_names="b, c", complete=False)


def test_the_typical_price_is_its_tokens_at_the_model_s_price():
    price = made(Price, model="m", tokenizer="t", above_tokens=0, input_price=3, output_price=10)
    others = [replace(price, above_tokens=9), replace(price, model="uncounted", tokenizer="")]
    costs = list(typical_costs([price, *others], pooled(*THREE)))
    found = {row.tag: row for row in costs}
    assert len(costs) == 3
    has(found["en"], input_usd=6, input_usd_min=3, input_usd_max=24)
    has(found["de"], corpora=3, input_usd=12, input_usd_min=3, input_usd_max=96, output_usd=40)
    has(found["am"], corpora=1, input_usd=15)


def test_a_corpus_with_another_or_a_lost_reference_is_not_pooled(capsys):
    rows = pooled(
        *THREE[:2], corpus("x", {"de": 10, "en": 5}), corpus("y", {"en": 1, "de": 9}, lost=["en"])
    )
    assert {row.corpus for row in rows if row.pooled} == {"a", "b"}
    assert "corpora.x is left out" in capsys.readouterr().err


def test_each_corpus_is_predicted_without_itself():
    found = {(row.corpus, row.min_others): row for row in held_out.checks(pooled(*THREE))}
    assert found.keys() == {("a", 1), ("b", 1), ("c", 1), ("own", 1), ("own", 3)}
    has(found["own", 3], languages=1, median_gap=70 / 2 - 1, pooled=False)
    has(found["a", 1], languages=1, median_error=8**0.5 - 1, median_gap=8**-0.5 - 1, within_range=0)
    has(found["b", 1], median_error=0, within_range=1)
    four = held_out.checks(pooled(*THREE, corpus("d", {"en": 10, "de": 25})))
    (fourth,) = (row for row in four if (row.corpus, row.min_others) == ("d", 3))
    has(fourth, median_error=0.2, p90_error=0.2, median_gap=0.25)


def test_a_language_in_one_corpus_has_that_corpus_s_error():
    shared = {"aa": 100, "bb": 110, "cc": 120, "dd": 70, "ee": 140}
    rows = pooled(
        corpus("a", {"en": 10, **shared, "zz": 30}),
        corpus("b", {"en": 10, **dict.fromkeys(shared, 100)}),
    )
    (alone,) = (row for row in typical.figures(rows) if row.single_error is not None)
    has(alone, tag="zz", single_error=0.2, single_error_p90=0.36)


def test_a_summary_is_over_one_set_of_languages_for_every_tokenizer():
    lossy = [corpus(name, {"en": 10, "de": 10}, "lossy", lost=["de"]) for name in "ab"]
    rows = pooled(*THREE, *lossy, corpus("c", {"en": 10, "de": 10}, "lossy"))
    each = list(typical.figures(rows))
    found = {(row.tokenizer, row.min_corpora): row for row in typical.summaries(each)}
    has(found["t", 1], languages=3, complete=True, median_premium=2, worst_tag="am")
    has(found["t", 1], median_ratio_to_baseline=4, p90_premium=4.4, worst_premium=5)
    has(found["t", 3], languages=2, median_premium=1.5, median_premium_min=1)
    has(found["t", 3], median_premium_max=2.5)
    has(found["lossy", 3], languages=2, complete=False)
    german = [asdict(row) for row in each if row.tag == "de"]
    ranking.add_ranks("typical", german, read_table=None)
    assert ranking.compare_typical("", german).contenders == pytest.approx({"t": 4})
    assert {row["tokenizer"]: row["rank"] for row in german} == {"t": 1, "lossy": None}


PLAIN = "ሰው ሁሉ እኩል ነው"


def outliers(premiums, texts=()):
    rows = pooled(*(corpus(name, {"en": 100, "am": n}) for name, n in premiums.items()))
    written = {name: {"am": writing.measure({"1": dict(texts).get(name, PLAIN)})} for name in "abc"}
    return {row.corpus: row for row in checks.outliers(rows, written)}


def test_a_text_is_an_outlier_only_far_beyond_every_other():
    assert outliers({"a": 100, "b": 110, "c": 126}) == {}
    found = outliers({"a": 100, "b": 100, "c": 200})
    assert found.keys() == {"c"}
    has(found["c"], others=2, others_premium=1, gap=1, cause="")
    assert outliers({"a": 110, "b": 100, "c": 80}).keys() == {"c"}


def test_of_two_corpora_only_an_unusual_one_is_an_outlier():
    assert outliers({"a": 500, "b": 670}) == {}
    assert outliers({"a": 500, "b": 670}, {"b": PLAIN.replace(" ", "፡")}).keys() == {"b"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN.replace(" ", "፡"), "it separates words with U+1361 ETHIOPIC WORDSPACE"),
        (PLAIN + "e\u0301", "100% of its passages are not in Unicode's usual normal form, NFC"),
        (PLAIN + " web", "25% of its letters are in another script"),
        (" ".join(PLAIN), "it has over twice the others' spaces"),
    ],
)
def test_causes(text, cause):
    assert outliers({"a": 100, "b": 100, "c": 200}, {"c": text})["c"].cause == cause


def test_published_counts_become_premiums_beside_ours():
    def compared(**tokens):
        cited = PublishedPremiums(source="Them", url="https://example.org", tokens=tokens)
        return list(checks.against_published(THREE[0], {"a": cited}))

    (row,) = compared(t={"en": 50, "am": 200}, absent={"en": 1})
    has(row, language="am", published_premium=4, premium=5, gap=0.25, source="Them")
    with pytest.raises(UserError, match="no count for the reference"):
        compared(t={"am": 200})


def test_a_whole_run_and_its_card(almanac, here, monkeypatch):
    """Two halves of the tickets are pooled, and the whole of them is the user's own view."""
    project.lay_out(here)
    tickets = pandas.read_csv("tickets.csv")
    first = tickets.id.isin(tickets.id.unique()[:6])
    tickets[first].to_csv("early.csv", index=False)
    tickets[~first].replace({"lang": {"de": "deu_Latn"}}).to_csv("late.csv", index=False)
    keys = {"text": "body", "language": "lang", "unit": "id", "reference": "en"}
    entries = {
        name: {"path": f"{name}.csv", "typical": name != "tickets", **keys}
        for name in ("early", "late", "tickets")
    }
    project.configure(here, corpora=entries, studies=["languages"], **project.BARE)
    run = open_run(project.published(project.run(here, cores=1), here))

    def premium(half):
        tokens = half.body.map(load_tokenizer("cl100k_base").count).groupby(half.lang).sum()
        return tokens["de"] / tokens["en"]

    halves = premium(tickets[first]), premium(tickets[~first])
    (row,) = where(run.rows("typical"), tag="de", tokenizer="cl100k_base")
    assert (row["name"], row["corpus_names"]) == ("German", "early, late")
    assert row["premium"] == pytest.approx((halves[0] * halves[1]) ** 0.5, abs=1e-4)
    assert [row["premium_min"], row["premium_max"]] == pytest.approx(sorted(halves), abs=1e-4)
    out = almanac("export", run.folder, "typical_costs", "--where", "language=German").out
    assert "| gpt-4-turbo | de | 2 |" in out and "| en |" not in out
    monkeypatch.setattr(plot, "dot_plot", lambda *_: b"")
    text = document.files(View(run), "cl100k_base")["card.md"].decode()
    assert text.index("**Languages (tickets)") < text.index("**Languages, typically: 1st of 2.**")
    assert "The median of all 4 languages takes" in text
