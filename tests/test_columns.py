"""Every computed column, from made-up counts, against values worked by hand.

`make mutations` checks that these tests fail when the arithmetic is wrong.
"""

from dataclasses import asdict, replace

import pytest

from token_almanac.languages import standard
from token_almanac.languages.standard import Speakers
from token_almanac.pipeline import text_set
from token_almanac.pipeline.count_results import Counted, Counts
from token_almanac.report.page import ranking
from token_almanac.studies.budgets import tables as budgets
from token_almanac.studies.budgets.texts import HeldOut
from token_almanac.studies.budgets.toys import EvaluationInfo, MixResult, ToyResult
from token_almanac.studies.content import tables as content
from token_almanac.studies.content.texts import ContentItem
from token_almanac.studies.formats import tables as formats
from token_almanac.studies.formats.renderings import PreparedRendering
from token_almanac.studies.languages import agreement, premiums, summaries
from token_almanac.studies.languages.units import Unit
from token_almanac.tokenization.base import Info


@pytest.fixture
def counted(tmp_path):
    """Texts, through a real text set. Each tokenizer has a count for each: tokens, or a tuple of
    tokens, unknown tokens, fragments and whether the text is preserved."""

    def make(texts, name="set", **tokenizers):
        kind = type(texts[0])
        text_set.write(tmp_path, name, kind, texts)
        counts = {}
        for tokenizer, values in tokenizers.items():
            rows = [v if isinstance(v, tuple) else (v, 0, 0, True) for v in values]
            guess = tokenizer == "guess"
            info = Info("", None, None, estimate=guess, has_pieces=not guess)
            counts[tokenizer] = Counts(info, *map(list, zip(*rows, strict=True)))
        return Counted(name, text_set.read_labels(tmp_path, kind), counts)

    return make


def has(row, **expected):
    assert {key: asdict(row)[key] for key in expected} == pytest.approx(expected, abs=1e-4)


def unit(language, number, text, code=None, script="Latin", **more):
    about = {"name": language, "iso639_3": code or language, "script": script}
    return Unit(text=text, send=False, language=language, unit=str(number), **about, **more)


@pytest.fixture
def languages(counted):
    """One unit in each language, with its tokens on `t`; English takes 10 there and 8 on `base`."""

    def make(corpus, texts, lossy=()):
        units = [unit("en", 1, "x", "eng")]
        units += [unit(label, 1, "x", code, standard=s) for label, (code, _, s) in texts.items()]
        tokens = [10, *(n for _, n, _ in texts.values())]
        marred = [
            (n, n * (u.language in lossy), 0, True) for u, n in zip(units, tokens, strict=True)
        ]
        made = counted(units, corpus, t=tokens, lossy=marred, base=[8] * len(units))
        return premiums.tabulate(made, "en", "base")[0]

    return make


def test_a_premium_is_over_the_units_that_both_have(counted):
    units = [unit("en", 1, "one two"), unit("en", 2, "three"), unit("en", 3, "not in German")]
    units += [
        unit("de", 2, "drei größe"),
        unit("de", 1, "eins zwei"),
        unit("ja", 1, "一二", script="Han"),
    ]
    old = [2, 2, 50, (6, 0, 3, True), (4, 0, 0, False), (8, 1, 0, True)]
    corpus = counted(units, old=old, base=[3, 2, 9, 4, 3, 2], guess=[4, 4, 4, 6, 6, 0])
    rows, moves = premiums.tabulate(corpus, "en", "base")
    row = {(r.language, r.tokenizer): r for r in rows}
    has(row["de", "old"], units=2, chars=19, bytes=21, tokens=10, reference_tokens=4, premium=2.5)
    has(row["de", "old"], baseline_tokens=5, ratio_to_baseline=2, reference_words=3)
    has(row["de", "old"], chars_per_token=1.9, bytes_per_token=2.1, tokens_per_word=2.5)
    has(row["de", "old"], fragment_rate=0.3, unknown_rate=0, valid=True, preserves_text=False)
    has(row["de", "old"], reference_chars=12, premium_low=None, estimate=False)
    has(row["ja", "old"], unknown_rate=0.125, valid=False, tokens_per_word=None, premium=4)
    has(row["de", "guess"], premium=1.5, ratio_to_baseline=2.4, estimate=True, preserves_text=None)
    has(row["ja", "guess"], valid=False, chars_per_token=None)  # no text is free
    move = {(m.language, m.from_tokenizer, m.to_tokenizer): m for m in moves}
    has(move["de", "base", "old"], from_tokens=7, to_tokens=10, change=3 / 7, valid=True)
    has(move["ja", "base", "old"], change=3, valid=False)
    chosen = premiums.tabulate(corpus, "en", "base", [("base", "old")])[1]
    assert chosen == [m for m in moves if "guess" not in (m.from_tokenizer, m.to_tokenizer)]
    each = {
        (u.language, u.tokenizer, u.position): u for u in premiums.per_unit(corpus, "en", {}, False)
    }
    has(each["de", "old", 2], unit="2", chars=10, tokens=6, reference_tokens=2)


def test_a_lost_reference_is_not_ranked_nor_a_baseline(counted):
    corpus = counted([unit("en", 1, "a"), unit("de", 1, "b")], t=[(2, 1, 0, False), 4])
    row = premiums.tabulate(corpus, "en", "t")[0][1]
    has(row, valid=True, reference_valid=False, ratio_to_baseline=None)
    assert not row.premium_is_valid
    rows = [asdict(row), asdict(replace(row, reference_valid=True))]
    ranking.add_ranks("languages", rows, read_table=None)
    assert [row["ranked"] for row in rows] == [False, True]


@pytest.mark.parametrize("copies", [1, 3])
def test_intervals_rest_on_articles_where_there_are_any(counted, copies):
    """As in test_an_interval_worked_by_hand. Three copies of each sentence add nothing."""
    cluster = {n: n % 10 if copies > 1 else None for n in range(10 * copies)}
    units = [unit(side, n, "x", cluster=c) for side in ("en", "de") for n, c in cluster.items()]
    tens, other = [10] * 10 * copies, ([20] * 9 + [30]) * copies
    rows, moves = premiums.tabulate(counted(units, a=tens + tens, b=tens + other), "en", "a")
    assert (rows[-1].premium_low, rows[-1].premium_high) == pytest.approx(
        (1.8855, 2.3389), abs=3e-4
    )
    assert (moves[-1].change_low, moves[-1].change_high) == pytest.approx(
        (0.8855, 1.3389), abs=3e-4
    )


TEXTS = {"a1": ("aaa", 20, True), "a2": ("aaa", 40, False)}
TEXTS |= {"u1": ("und", 50, False), "u2": ("und", 90, False)}


def test_a_language_counts_once_and_coverage_is_shared(languages):
    rows = [row for row in languages("c", TEXTS, lossy=["u2"]) if row.tokenizer != "base"]
    speakers = Speakers({"en": 300, "a1": 100}, 1000)
    found = {(s.tokenizer, s.texts): s for s in summaries.by_tokenizer(rows, speakers)}
    assert found.keys() == {("t", 5), ("t", 4), ("lossy", 4)}
    whole = found["t", 5]  # the languages are at 1, 3, 5 and 9
    has(whole, coverage="all", own_coverage=True, languages=4, median_premium=4, p90_premium=7.8)
    has(whole, worst_premium=9, worst_language="u2", reference_tokens=10)
    has(whole, gini=52 / (2 * 4 * 18), gini_over_texts=76 / (2 * 5 * 21))
    has(whole, median_ratio_to_baseline=5, weighted_premium=1.25, speakers_covered=0.4)
    has(found["t", 4], own_coverage=False, languages=3, median_premium=3, worst_premium=5)
    assert found["t", 4].coverage == found["lossy", 4].coverage != "all"
    script = next(row for row in summaries.by_script(rows) if row.tokenizer == "lossy")
    has(
        script, texts=5, valid_texts=4, languages=3, median_premium=3, median_ratio_to_baseline=3.75
    )


def test_a_group_names_what_it_lacks(languages):
    texts = {"fra": ("fra", 15, True), "068": ("fra", 90, False), "deu_1996": ("deu", 20, True)}
    texts |= {"deu_1901": ("deu", 70, False), "ita": ("ita", 40, True)}
    rows, speakers = languages("c", texts, ["ita"]), Speakers({"fra": 3, "deu_1996": 1}, 9)
    market = {"eu": ["French", "de", "it", "pl"]}
    found = {row.tokenizer: row for row in summaries.by_group(rows, market, speakers)}
    has(found["t"], languages=3, missing="pl", median_premium=2, max_premium=4)
    has(found["t"], weighted_premium=1.625, median_ratio_to_baseline=2.5)
    has(found["lossy"], languages=2, missing="it, pl", max_premium=2)
    scripts = languages("c", {"arb_Latn": ("arb", 30, True), "arb_Arab": ("arb", 15, True)})
    assert summaries.text_of("ar", {row.language: row for row in scripts}) == "arb_Arab"


def test_corpora_agree_on_standard_texts(languages):
    first = {"fra": ("fra", 13, True), "068": ("fra", 21, False), "deu": ("deu", 20, True)}
    first |= {"hin": ("hin", 30, True), "amh": ("amh", 60, True)}
    second = {"fr": ("fra", 26, True), "de": ("deu", 16, True), "hi": ("hin", 33, True)}
    shared = agreement.languages_shared(languages("b", second) + languages("a", first))
    own = [row for row in shared if row.tokenizer == "t"]
    assert [(r.language, r.other_language, r.premium, r.other_premium) for r in own] == [
        ("fra", "fr", 1.3, 2.6),
        ("deu", "de", 2, 1.6),
        ("hin", "hi", 3, 3.3),
    ]
    (summary,) = agreement.summaries(own)  # ranks 1 2 3 against 2 1 3; gaps of 100%, 25% and 10%
    has(summary, corpus="a", other_corpus="b", languages=3, spearman=0.5, median_gap=0.25)


def test_the_standard_texts_of_the_udhr_and_their_speakers(udhr):
    from language_data.population_data import LANGUAGE_SPEAKING_POPULATION as cldr

    scripts = {"srp_cyrl": "Cyrillic"}
    texts = [
        standard.Variety(label, text.name, text.iso639_3, scripts.get(label, "Latin"))
        for label, text in udhr.texts.items()
        if text.iso639_3 in ("fra", "ell", "deu", "cmn", "srp", "frp", "arb", "swh")
    ]
    chosen = standard.standard_texts(texts)
    main = {"fra": "fr", "ell_monotonic": "el", "deu_1996": "de", "cmn_hans": "zh"}
    main |= {"srp_cyrl": "sr", "arb": "ar", "swh": "sw"}
    assert {text.label for text in chosen} == {*main, "srp_latn"}  # frp has only dialects
    assert standard.speakers(chosen).of_text == {label: cldr[tag] for label, tag in main.items()}


def test_content(counted):
    item = ContentItem(send=False, kind="code", name="n")
    texts = [*text_set.in_blocks(item, ["one tw", "o\nthré\n"]), replace(item, text="a b c")]
    texts.append(replace(item, text="a sample is not counted", sample=True))
    (row,) = content.tabulate(counted(texts, t=[0, (5, 2, 0, True), 3, 99]))
    has(row, items=2, chars=18, bytes=19, words=6, lines=3, tokens=8, tokens_per_item=4)
    has(row, len4_error=-0.4375, chars_per_token=2.25, tokens_per_word=8 / 6, tokens_per_line=8 / 3)
    has(row, unknown_rate=0.25, valid=False, preserves_text=True)


def rendered(counted, costs, **labels):
    """`costs` has the tokens of each format at each size; a negative size is that one doubled."""
    texts = [
        PreparedRendering(
            text="x" * n, send=False, format=name, records=abs(size), doubled=size < 0
        )
        for name, sizes in costs.items()
        for size, n in sizes.items()
    ]
    texts = [replace(text, fidelity="exact", **labels) for text in texts]
    return counted(texts, t=[n for sizes in costs.values() for n in sizes.values()])


def test_formats(counted):
    costs = {"json_compact": {1: 10, 10: 100, 50: 500}, "csv": {1: 12, 10: 48, -10: 88, 50: 258}}
    dataset = rendered(counted, costs)
    rows = {(row.format, row.records): row for row in formats.costs(dataset)}
    assert len(rows) == 6 == len(list(formats.renderings(dataset)))
    has(rows["csv", 10], tokens=48, chars=48, ratio_to_compact_json=0.48)
    has(rows["csv", 1], ratio_to_compact_json=1.2)
    (fixed,) = formats.fixed_costs(dataset)
    has(fixed, format="csv", records=50, fixed_tokens=8, tokens_per_record=5)
    translated = rendered(counted, {"json_compact": {5: 40}, "csv": {5: 30}}, language="de")
    has(list(formats.translated_costs(translated))[1], language="de", ratio_to_compact_json=0.75)


@pytest.mark.parametrize(
    ("toon", "expected"),
    [
        ((12, 19, 90), [("json_compact", "toon", 1, 2, False)]),
        ((10, 19, 90), [("json_compact", "toon", 1, 2, True)]),
        ((10, 20, 101), [("toon", "json_compact", 2, 10, True)]),
        ((12, 20, 90), [("json_compact", "toon", 1, 10, False)]),
        ((9, 20, 90), []),
        ((10, 20, 100), []),
    ],
)
def test_crossovers(counted, toon, expected):
    costs = {
        "json_compact": {1: 10, 2: 20, 10: 100},
        "toon": dict(zip((1, 2, 10), toon, strict=True)),
    }
    rows = list(formats.costs(rendered(counted, costs)))
    assert [tuple(asdict(row).values())[2:7] for row in formats.crossovers(rows)] == expected
    assert not list(formats.crossovers(replace(row, preserves_text=False) for row in rows))


def test_a_crossover_has_the_marks_of_each_format_where_it_is_cheaper(counted):
    costs = {"json_compact": {1: 10, 2: 20}, "csv": {1: 12, 2: 19}}
    rows = [
        replace(row, estimate=True, fidelity="lossy" if row.tokens == 19 else "exact")
        for row in formats.costs(rendered(counted, costs))
    ]
    (row,) = formats.crossovers(rows)
    has(row, cheaper_above="csv", fidelity_below="exact", fidelity_above="lossy", estimate=True)


def test_budgets(counted):
    def toy(merges, en, de, trainer="bpe"):
        return ToyResult(
            trainer=trainer, vocabulary=256, merges=merges, counts={"en": en, "de": de}
        )

    made = MixResult(
        pattern="qwen",
        slices=[],
        evaluations={
            "en": EvaluationInfo(kind="language", size=100, words=9),
            "de": EvaluationInfo(kind="language", size=150, words=9, reference="en"),
        },
        toys=[
            toy(0, (100, 0), (150, 0)),
            toy(4, (40, 0), (120, 0)),
            toy(None, (9, 0), (50, 2), "u"),
        ],
        merges=[("a", "b", "ab", 7)],
    )
    rows = [row for row in budgets.budgets("m", made, {"de": 60}) if row.evaluation == "de"]
    has(rows[0], saved_per_merge=None, premium=1.5, bytes_per_token=1, ratio_to_baseline=2.5)
    has(rows[1], saved_per_merge=7.5, premium=3, bytes_per_token=1.25, valid=True, bytes=150)
    has(rows[2], saved_per_merge=None, unknown_rate=0.04, valid=False)
    has(next(budgets.merges("m", made)), merges=1, token="ab", seen=7)
    texts = [
        HeldOut(text=text, send=False, evaluation=name, name=name, kind="language", reference="en")
        for name, text in (("en", "four"), ("de", "fünf"), ("de", "sechs"))
    ]
    _, german = budgets.references(counted(texts, t=[2, 3, 2]), {"de": 4}, {})
    has(german, bytes_per_token=2, premium=2.5, ratio_to_baseline=1.25)


def test_the_worked_example():
    """login three times and logout twice: 27 letters, and l+o, lo+g, log+i and logi+n."""
    rows = list(budgets.example_merges("login"))
    assert [(row.seen, row.tokens) for row in rows] == [
        (None, 27),
        (5, 22),
        (5, 17),
        (3, 14),
        (3, 11),
    ]
    last = {row.word: row for row in budgets.example_words("login") if row.merges == 4}
    has(last["logout"], occurrences=2, tokens=4, pieces='["log", "o", "u", "t"]', shadowed=False)
