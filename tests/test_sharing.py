"""The files beside the runs: which are written, how cheaply, and what a failure leaves."""

import io
import json
import shutil
import subprocess

import pytest
import sentencepiece

from support.edited_run import edit_source  # noqa: F401
from support.project import CLONE
from support.your_text import RELEASED, listing, run_with
from token_almanac.config.load import load
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core import outputs
from token_almanac.core.errors import UserError
from token_almanac.download import cache
from token_almanac.report.browser import convert, folder, scripts
from token_almanac.report.browser.kitoken import Inexact
from token_almanac.runs.run import Run
from token_almanac.tokenization import rank_file

# ruff: noqa: F811


@pytest.fixture
def own(tmp_path):
    def entry(**keys):
        path = tmp_path / "own.tiktoken"
        path.write_text(rank_file.dump([*(bytes([byte]) for byte in range(256)), b"ab"]))
        return {"own": TokenizerEntry(path=str(path), pattern="qwen", **keys)}

    return entry


def written(run):
    return sorted(path.name for path in (run.folder.parent / folder.NAME).glob("[!.]*"))


def test_only_what_may_be_copied_is_and_with_its_notice(tmp_path):
    entries = {n: load().tokenizers[n] for n in ("r50k_base", "mistral_v1", "llama3", "claude3")}
    run = run_with(tmp_path, entries)
    assert folder.write(run, entries) == []
    listed = listing(run)
    assert "Community License) is not copied" in listed["tokenizers"]["llama3"]["why"]
    assert "not published" in listed["tokenizers"]["claude3"]["why"]
    copies = {"engine": listed["engine"], **listed["tokenizers"]}
    wanted = {
        "engine": ["Christian Sdunek", "Redistributions in binary", "Johann Schopplich"],
        "r50k_base": ["Copyright (c) 2022 OpenAI", "Permission is hereby granted"],
        "mistral_v1": ["Mistral AI", "changed into", "Apache License"],
    }
    for name, phrases in wanted.items():
        notice = (tmp_path / folder.NAME / copies[name]["notice"]).read_text()
        assert all(phrase in notice for phrase in phrases)
    files = [copies[name][kind] for name in wanted for kind in ("file", "notice")]
    assert written(run) == sorted([f"{run.id}.js", *files])


def test_a_users_own_is_copied_only_while_its_entry_says_so(tmp_path, own):
    run = run_with(tmp_path, own())
    folder.write(run, own())
    assert written(run) == [f"{run.id}.js"]
    folder.write(run, own(share=True))
    assert len(written(run)) == 5
    assert all(str(tmp_path) not in p.read_text() for p in (tmp_path / folder.NAME).glob("[!.]*"))
    folder.write(run, own())
    assert written(run) == [f"{run.id}.js"]


def test_a_pattern_that_the_engine_lacks_is_listed_with_the_reason(tmp_path, own):
    entries = {"own": own(share=True)["own"].model_copy(update={"pattern": r"\p{Han}+|\S|\s"})}
    run = run_with(tmp_path, entries)
    assert folder.write(run, entries) == []
    assert "Unicode property" in listing(run)["tokenizers"]["own"]["why"]
    assert written(run) == [f"{run.id}.js"]


def test_another_vocabulary_of_the_same_name_is_not_taken_for_the_runs(tmp_path, own):
    run = run_with(tmp_path, {"own": TokenizerEntry(tiktoken="r50k_base")})
    folder.write(run, own(share=True))
    assert "file" not in listing(run)["tokenizers"]["own"]


def test_what_is_there_is_neither_fetched_nor_written_again(tmp_path, own, monkeypatch):
    entries = own(share=True)
    run = run_with(tmp_path, entries)
    folder.write(run, entries)
    files = [tmp_path / folder.NAME / name for name in written(run)]
    before = [path.stat().st_ino for path in files]
    monkeypatch.setenv("ALMANAC_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("ALMANAC_SKIP_SOURCES", "url npm")
    assert folder.write(run, {}) == []
    assert [path.stat().st_ino for path in files] == before


def test_a_conversion_is_cached_and_made_again_if_damaged(tmp_path, own, empty_cache):
    entry = own()["own"]
    made = scripts.vocabulary_script("own", entry)
    (kept,) = (cache.root() / "page").iterdir()
    kept.write_text(kept.read_text().replace("H4sI", "H4sJ"))
    assert scripts.vocabulary_script("own", entry) == made
    (tmp_path / "own.tiktoken").unlink()
    assert scripts.vocabulary_script("own", entry) == made


def test_without_the_engine_publishing_only_notes_it(tmp_path, own, monkeypatch, capsys):
    monkeypatch.setenv("ALMANAC_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("ALMANAC_SKIP_SOURCES", "url npm")
    folder.share(run_with(tmp_path, own(share=True)), own(share=True))
    (line,) = capsys.readouterr().err.splitlines()
    assert "almanac fetch page.kitoken --from" in line and "almanac share" in line


def test_the_command_supplies_a_checkout_and_git_ignores_it_all(almanac, here):
    released = CLONE / "reports" / "2026-12-25-d9c71155be92"
    run = Run(shutil.copytree(released, here / "reports" / released.name))
    subprocess.run(["git", "init", "-q"], check=True)
    assert almanac("share").status == 0
    listed = listing(run)["tokenizers"]
    assert {name for name in listed if "not copied" in listed[name].get("why", "")} == {
        "llama3",
        "llama4",
    }
    assert (here / "reports" / folder.NAME / listed["o200k_base"]["file"]).exists()
    # That run has no tokenizer for Claude Opus 5, so the command's is not the run's.
    assert {"gpt-5", "claude-opus-5"} & {*listing(run)["models"]} == {"gpt-5"}
    status = subprocess.check_output(["git", "status", "--porcelain", "-uall"], text=True)
    assert "manifest.json" in status and folder.NAME not in status

    shutil.rmtree(run.folder)
    other = Run(shutil.copytree(RELEASED, here / "reports" / RELEASED.name))
    assert almanac("share", "latest").status == 0
    assert not any(name.startswith((run.id, "o200k_base")) for name in written(other))


def test_every_run_of_a_site_is_supplied(almanac, here):
    older, nested = (
        Run(shutil.copytree(RELEASED, here / site / RELEASED.name))
        for site in ("reports", "reports/wide")
    )
    assert almanac("share").out.split() == [
        str(run.folder.parent / folder.NAME) for run in (older, nested)
    ]
    whole = listing(nested)
    assert whole == listing(older) and whole["tokenizers"]["r50k_base"]["file"] in written(nested)

    shutil.rmtree(nested.folder.parent / folder.NAME)
    folder.share(older, {})  # as on publishing
    assert listing(nested) == whole


def test_publishing_converts_nothing_for_another_run(tmp_path, own, empty_cache, monkeypatch):
    monkeypatch.setattr(folder, "_write_engine", lambda _: {})
    nested = Run(shutil.copytree(RELEASED, tmp_path / "wide" / RELEASED.name))
    folder.share(run_with(tmp_path, own(share=True)), own(share=True))
    assert "almanac share" in listing(nested)["tokenizers"]["r50k_base"]["why"]


def test_files_of_the_users_are_neither_pruned_nor_replaced(tmp_path, own):
    run = run_with(tmp_path, own())
    folder.write(run, own(share=True))
    vocabularies = tmp_path / folder.NAME
    edited = vocabularies / listing(run)["tokenizers"]["own"]["notice"]
    foreign = vocabularies / "chart-0123456789abcdef.js"
    for path in (edited, foreign):
        path.write_text("Mine")
    folder.write(run, own())
    assert written(run) == sorted([f"{run.id}.js", edited.name, foreign.name])

    (vocabularies / ".gitignore").write_text("*.tmp\n")
    with pytest.raises(UserError, match="has changed"):
        folder.write(run, own())
    assert (vocabularies / ".gitignore").read_text() == "*.tmp\n"


def test_files_from_a_release_that_kept_no_records_are_still_pruned(tmp_path, own):
    run = run_with(tmp_path, own())
    folder.write(run, own(share=True))
    shutil.rmtree(tmp_path / folder.NAME / outputs.RECORDS)
    folder.write(run, own())
    assert written(run) == [f"{run.id}.js"]


def test_a_vocabulary_is_converted_again_after_an_edit_to_the_code_that_reads_it(own, edit_source):
    before = scripts.vocabulary_key(own()["own"])
    edit_source("report/export/latex.py")
    assert scripts.vocabulary_key(own()["own"]) == before
    for module in ("sentencepiece_model", "tokenizer_json"):
        edit_source(f"tokenization/{module}.py")
        before, previous = scripts.vocabulary_key(own()["own"]), before
        assert before != previous


def test_the_command_needs_a_run(refusal):
    assert "no run in reports" in refusal("share")


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"model_type": "unigram"}, "other than BPE"),
        ({"model_type": "bpe"}, "single bytes"),
        ({"model_type": "bpe", "byte_fallback": True}, "rewrites text"),
    ],
)
def test_a_sentencepiece_model_that_would_be_miscounted_is_refused(settings, why):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["the cat sat on the mat"]),
        model_writer=model,
        vocab_size=280,
        hard_vocab_limit=False,
        minloglevel=2,
        **settings,
    )
    with pytest.raises(Inexact, match=why):
        convert.from_sentencepiece(model.getvalue())


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"normalizer": {"type": "Lowercase"}}, "rewrites text"),
        ({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": True}}, "splits text"),
        ({"added_tokens": [{"special": False, "lstrip": True}]}, "added tokens"),
        ({"model": {"vocab": []}}, "less precision"),
        ({"model": {"vocab": {}, "max_input_chars_per_word": 9}}, "rewrites text"),
    ],
)
def test_a_tokenizer_json_that_would_be_miscounted_is_refused(default_files, change, why):
    (path,) = default_files("tokenizers.claude_legacy").values()
    with pytest.raises(Inexact, match=why):
        convert.from_tokenizer_json(json.loads(path.read_bytes()) | change)
