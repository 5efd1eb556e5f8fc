"""Designed mixes and toy tokenizers: weights, overlap, and a run that measures a toy."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tiktoken
import yaml
from tiktoken.load import load_tiktoken_bpe

from support import project
from token_almanac import UserError, open_run
from token_almanac.config.lab import Mix
from token_almanac.config.load import load
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.pipeline import rules
from token_almanac.pipeline.project import Project
from token_almanac.studies.budgets import mixes, overlap
from token_almanac.studies.registry import STUDIES
from token_almanac.tokenization.load import load_entry
from token_almanac.training import other_algorithms

SECRET = "zebrawood"
WEB = [f"The {SECRET} table number {n} stands by the window, नमस्ते दुनिया." for n in range(30)]
UNSEEN = ["The window is by the table.", "नमस्ते, number 12345 stands\n\n  there"]
SEEN = {"en": WEB[:4], "de": [f"Der Tisch Nummer {n} steht am Fenster." for n in range(4)]}
OTHER = {"en": ["A table", "The window"], "de": ["Ein Tisch", "Das Fenster"]}


def mix_of(*weights):
    train = [{"identifiers": "uuid4", "weight": weight} for weight in weights]
    return Mix.model_validate({"train": train, "merges": 1})


def test_weights_decide_the_merge_and_the_training_curve_is_unweighted():
    by_slice = [Counter(ab=9), Counter(cd=1)]
    plain = mixes.train_mix(mix_of(None, None), by_slice)
    assert (plain.merges, plain.curve) == ([(97, 98, 9)], [20, 11])
    assert [part.share for part in plain.slices] == [0.9, 0.1]
    weighted = mixes.train_mix(mix_of(1, 4), by_slice)
    assert (weighted.merges, weighted.curve, weighted.words) == ([(99, 100, 8)], [20, 19], 10)
    assert [(part.size, part.share) for part in weighted.slices] == [(18, 0.2), (2, 0.8)]


@pytest.mark.parametrize("seed", range(30))
def test_overlap_equals_a_plain_search_wherever_the_blocks_end(seed):
    def ngrams(words):
        return [tuple(words[start : start + 20]) for start in range(len(words) - 19)]

    draw = random.Random(seed)
    words = [f"w{draw.randrange(50)}" for _ in range(150)]
    start = draw.randrange(100)
    held_out = ["new", *words[start : start + draw.randrange(19, 40)], "end"]
    text = "".join(word + draw.choice([" ", "\n", "  "]) for word in words).strip()
    ends = sorted(draw.choices(range(len(text)), k=draw.randrange(60)))
    blocks = [text[a:b] for a, b in zip([0, *ends], [*ends, None], strict=True)]
    found = [ngram in ngrams(words) for ngram in ngrams(held_out)]
    shares = overlap.overlaps([blocks], {"held": [" ".join(held_out)]})
    assert shares == {"held": sum(found) / len(found)}


def test_text_without_spaces_is_compared_whole():
    line = "すべての人間は生まれながらにして自由である"
    training = [["你好", "世界"], [f"title\n{line}\nend"]]
    assert overlap.overlaps(training, {"e": ["你好世界", line, "你好", "再见"]}) == {"e": 0.5}


CODE = {"documents": "django_code"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mixes": {"m": {"train": [CODE, CODE | {"weight": 1}]}}}, "or none of them"),
        ({"mixes": {"m": {"train": [CODE | {"weight": 0}]}}}, "greater than 0"),
        ({"mixes": {"m": {"train": [CODE], "pattern": "o200k"}}}, "m.pattern.*'o200k_base'"),
        ({"evaluations": {"e": CODE | {"weight": 1}}}, "unknown key evaluations.e.weight"),
        ({"evaluations": {"e": CODE | {"format": "yaml"}}}, "goes with `records:`"),
        ({"tokenizers": {"toy": {"mix": "cod"}}}, "Did you mean 'code'"),
        ({"tokenizers": {"toy": {"mix": "code", "merges": 32_001}}}, "trains only 32,000"),
        ({"tokenizers": {"toy": {"mix": "code", "pattern": "qwen"}}}, "to mixes.code"),
        ({"tokenizers": {"toy": {"tiktoken": "gpt2", "merges": 5}}}, "goes with `mix:`"),
        ({"documents": {"d": {"hub": "a/b"}}}, "needs `text:`"),
        ({"documents": {"d": {"path": "a.csv", "rows": 5}}}, "go with a `hub:`"),
    ],
)
def test_mistakes_in_the_config(settings, message):
    with pytest.raises(UserError, match=message):
        Project(load(settings), STUDIES)


def test_a_toy_keeps_its_mix_without_the_budgets_study():
    settings = {"studies": ["formats"], "tokenizers": {"toy": {"mix": "code"}}}
    config = Project(load(settings), STUDIES).config
    assert (list(config.mixes), list(config.documents)) == (["code"], ["django_code"])
    with pytest.raises(UserError, match="results/tokenizers/toy"):
        load_entry("toy", config.tokenizers["toy"])


def test_a_released_runs_config_keeps_the_pattern_that_it_trained_with():
    path = project.CLONE / "reports/2026-12-29-f6676d24374d/config.yaml"
    settings = yaml.safe_load(path.read_text("utf-8"))
    settings["mixes"]["code"]["pattern"] = "qwen"
    assert rules._is_config_of_run(path)
    assert not rules._is_config_of_run(project.CLONE / "config/config.yaml")
    config = load(rules._with_patterns_of_older_run(settings, path))
    assert [mix.pattern for mix in config.mixes.values()] == ["cl100k_base", "cl100k_base", "qwen"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The folder of a project whose baseline is a toy, after one run."""
    folder = tmp_path_factory.mktemp("toy")
    for name, columns in {
        "web": {"id": list(range(len(WEB))), "body": WEB},
        "unseen": {"body": UNSEEN},
        "seen": SEEN,
        "other": OTHER,
    }.items():
        pq.write_table(pa.table(columns), folder / f"{name}.parquet")
    (folder / "orders.json").write_text(json.dumps([{"id": n, "paid": True} for n in range(5)]))
    train = [{"documents": "web", "weight": 3}, {"records": "orders", "weight": 1}]
    settings = {
        "defaults": False,
        "studies": ["languages", "content", "budgets"],
        "baseline": "toy",
        "tokenizers": {"toy": {"mix": "mine", "merges": 70}},
        "corpora": {
            name: {"path": f"{name}.parquet", "reference": "en"} for name in ("seen", "other")
        },
        "documents": {
            name: {"path": f"{name}.parquet", "text": "body"} for name in ("web", "unseen")
        },
        "records": {"orders": {"path": "orders.json"}},
        "mixes": {"mine": {"train": train, "merges": 80}},
        "evaluations": {
            "unseen": {"documents": "unseen"},
            "as_csv": {"records": "orders", "format": "csv"},
            "other": {"corpus": "other"},
        },
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    project.published(project.run(folder), folder)
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return open_run(project.runs_in(folder)[0])


def test_both_libraries_count_as_the_tables_do(folder, run, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    toy = folder / "results/tokenizers/toy"
    pattern = json.loads((toy / "toy.tiktoken.json").read_text())["pattern"]
    ranks = load_tiktoken_bpe(str(toy / "toy.tiktoken"))
    encoding = tiktoken.Encoding("toy", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    ids = [encoding.encode(text) for text in UNSEEN]
    loaded = load_entry("json", TokenizerEntry(path=str(toy / "tokenizer.json")))
    assert [loaded.encode(text) for text in UNSEEN] == ids
    tokens = sum(map(len, ids))
    (content,) = [row for row in run.rows("content") if row["name"] == "unseen"]
    assert (len(ranks), content["items"], content["tokens"]) == (326, 2, tokens)
    curve = {row["merges"]: row for row in run.rows("budgets") if row["evaluation"] == "unseen"}
    assert (curve[70]["tokens"], curve[70]["ratio_to_baseline"]) == (tokens, 1)
    assert curve[0]["ratio_to_baseline"] == pytest.approx(curve[0]["bytes"] / tokens, abs=1e-4)


def test_the_tables_describe_the_mix_and_the_evaluations(run):
    web, orders = run.rows("mix_slices")
    assert (web["bytes"], web["share"]) == (len("".join(WEB).encode()), 0.75)
    assert (orders["slice"], orders["pattern"]) == ("records.orders (json_compact)", "o200k_base")
    texts = {row["evaluation"]: row for row in run.rows("budget_texts")}
    assert texts["training"]["bytes"] == web["bytes"] + orders["bytes"]
    assert (texts["other:de"]["tag"], texts["other:de"]["pretokenizer_limit"]) == ("de", 4)
    assert (texts["as_csv"]["format"], texts["as_csv"]["kind"]) == ("csv", "records")


def test_only_rows_on_the_training_text_are_marked(run):
    def marked(table, column):
        return {row[column] for row in run.rows(table) if row["trained_on"]}

    assert marked("content", "name") == {"web"}
    assert marked("budget_references", "evaluation") == {"as_csv"}
    assert marked("languages", "corpus") == {"seen"}


def test_a_private_toy_leaves_no_token_in_the_reports(folder):
    assert not list(folder.glob("reports/vocabularies/toy-*"))
    for file in filter(Path.is_file, (folder / "reports").rglob("*")):
        assert SECRET[:5].encode() not in file.read_bytes(), file


def test_the_run_reproduces_from_its_own_config(folder, run, tmp_path):
    recorded = yaml.safe_load((run.folder / "config.yaml").read_text())
    assert recorded["tokenizers"] == {"toy": {"mix": "mine", "merges": 70}}
    assert recorded["mixes"]["mine"]["pattern"] == "o200k_base"
    for file in [*folder.glob("*.parquet"), folder / "orders.json"]:
        shutil.copy(file, tmp_path)
    again = project.run(tmp_path, config=str(run.folder / "config.yaml"))
    assert project.digest(again, tmp_path) == run.digest


def test_unigram_can_learn_a_whole_word_that_starts_no_other():
    words = {" zebra": 500, " quick": 400, " lamp": 1}
    assert other_algorithms.unigram(words, 300).measure({" zebra": 1, " quick": 1}) == (2, 0)
