import hashlib
import io
import json
import re
import tarfile
import time

import huggingface_hub.constants
import pytest
import yaml

from support.server import serving
from token_almanac import UserError
from token_almanac.config.base import Entry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download import http, retries
from token_almanac.download.fetch import fetch
from token_almanac.download.naming import public_entry
from token_almanac.download.pins import pin
from token_almanac.tokenization import tiktoken_names

DATA = b"the real bytes\n" * 100
SHA = hashlib.sha256(DATA).hexdigest()


def tarball(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as tar:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    return out.getvalue()


ARCHIVE = tarball({"./p/b.txt": b"B", "p/a.txt": b"A", "p/c.md": b"C", "p/../x.txt": b"X"})


@pytest.fixture
def server(here, empty_cache, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", 0.3)
    monkeypatch.setattr(retries, "BACKOFF", 0)

    def answer(request):
        match request.path.partition("?")[0]:
            case "/good":
                request.reply(running.good)
            case "/stall":
                time.sleep(0.6)
            case "/short":
                request.reply(DATA[:50], Content_Length=len(DATA))
            case "/login":
                request.reply(b"<!DOCTYPE html><html>Sign in</html>")
            case "/flaky":
                request.reply(DATA, 503 if len(running.seen) < 3 else 200)
            case "/archive":
                request.reply(ARCHIVE)
            case _:
                request.reply(b"", 404)

    with serving(answer) as running:
        running.good = DATA
        yield running


def entry(server, *paths, **keys):
    return Entry.model_validate({"sources": [{"url": server.url + p} for p in paths], **keys})


def content(fetched):
    return b"".join(path.read_bytes() for path in fetched.files.values())


def test_each_failure_leads_to_the_next_source(server):
    wanted = entry(server, "/stall", "/short", "/login", "/gone", "/good", sha256=SHA)
    assert content(fetch("x", wanted)) == DATA
    tried = [request.path for request in server.seen]
    assert tried == ["/stall"] * 3 + ["/short"] * 3 + ["/login", "/gone", "/good"]


def test_one_message_gives_every_failure_and_the_cache_is_unharmed(server, empty_cache):
    with pytest.raises(UserError) as caught:
        fetch(
            "corpora.x", entry(server, "/stall", "/short", "/login", "/gone?key=hush", sha256=SHA)
        )
    for cause in ("no reply", "cut short", "proxy's login", "HTTP 404", "fetch corpora.x --from"):
        assert cause in str(caught.value)
    assert "hush" not in str(caught.value)
    assert not empty_cache.exists()


def test_a_temporary_failure_is_retried(server):
    assert content(fetch("x", entry(server, "/flaky", sha256=SHA))) == DATA


def test_a_warm_cache_needs_no_network_and_a_damaged_one_heals(server, empty_cache):
    fetch("x", entry(server, "/good", sha256=SHA))
    assert content(fetch("x", entry(server, "/gone", sha256=SHA))) == DATA
    assert len(server.seen) == 1
    (empty_cache / "sha256" / SHA).write_bytes(b"rot")
    assert content(fetch("x", entry(server, "/good", sha256=SHA))) == DATA


def test_skipped_kinds_are_never_tried(server, monkeypatch):
    monkeypatch.setenv("ALMANAC_SKIP_SOURCES", "hub, url")
    with pytest.raises(UserError, match="skipped by ALMANAC_SKIP_SOURCES"):
        fetch("x", entry(server, "/good", sha256=SHA))
    assert server.seen == []


def test_only_the_wanted_members_are_read_in_name_order(server):
    fetched = fetch("x", Entry(url=server.url + "/archive", files=["p/**/*.txt"]))
    assert list(fetched.files) == ["a.txt", "b.txt"]
    assert fetched.sha256 == hashlib.sha256(b"AB").hexdigest()


def test_a_login_page_is_never_pinned(server, here):
    with pytest.raises(UserError, match="web page"):
        pin("documents.x", entry(server, "/login"))
    assert not (here / "almanac.lock").exists()


def test_the_lock_holds_a_pin_until_update(server, almanac):
    wanted = Entry(url=server.url + "/good")
    assert pin("documents.x", wanted).entry.sha256 == SHA
    server.good = b"newer"
    assert pin("documents.x", wanted).entry.sha256 == SHA
    newer = hashlib.sha256(b"newer").hexdigest()
    assert re.search(rf"documents\.x.*{SHA[:8]}.* -> {newer[:8]}", almanac("update").out)
    assert pin("documents.x", wanted).entry.sha256 == newer


def test_an_archive_supplied_by_hand(server, almanac, refusal, here):
    keys = {"url": server.url + "/gone", "files": "p/*.txt"}
    keys["sha256"] = hashlib.sha256(b"AB").hexdigest()
    (here / "c.yaml").write_text(yaml.safe_dump({"documents": {"x": keys}}))
    (here / "right.tgz").write_bytes(ARCHIVE)
    (here / "wrong.tgz").write_bytes(tarball({"p/a.txt": b"?"}))
    words = ("fetch", "documents.x", "--configfile", "c.yaml", "--from")
    assert "doesn't hold the bytes" in refusal(*words, "wrong.tgz")
    assert almanac(*words, "right.tgz").status == 0
    assert content(fetch("x", Entry.model_validate(keys))) == b"AB"


def test_a_run_records_no_absolute_path_or_credential(here):
    sources = [
        {"path": "/home/someone/logs/*.txt"},
        {"path": "../else*/acme-merger/**/acme-{language}/a.txt"},
        {"path": str(here / "inside/a.txt")},
        {"url": "https://me:secret@example.org/a.txt?token=secret"},
    ]
    assert public_entry(Entry.model_validate({"sources": sources}))["sources"] == [
        {"path": "*.txt"},
        {"path": "*/*/**/{language}/a.txt"},
        {"path": "inside/a.txt"},
        {"url": "https://example.org/a.txt"},
    ]


def test_openai_files_come_from_the_chosen_folder_then_openai_then_npm(monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "kept")
    sources = tiktoken_names.openai_file("cl100k_base").sources
    assert [source.via for source in sources] == ["path", "url", "npm"]
    assert (
        sources[0].path == "kept/9b5ad71b2ce5302211f9c61530b329a4922fc6a4"
    )  # as tiktoken names it


@pytest.mark.parametrize(
    ("repository", "message"),
    [("gated", "is gated"), ("absent", "no such repository"), ("weights", "no vocabulary")],
)
def test_hub_failures_say_which(here, empty_cache, monkeypatch, repository, message):
    def answer(request):
        if "absent" in request.path:
            request.reply(b"", 401, X_Error_Code="RepoNotFound")
        elif "/resolve/" in request.path:
            request.reply(b"", 401, X_Error_Code="GatedRepo")
        else:
            file = "tokenizer.json" if "gated" in request.path else "model.safetensors"
            info = {"id": "o/r", "sha": "a" * 40, "siblings": [{"rfilename": file}]}
            request.reply(json.dumps(info).encode())

    with serving(answer) as hub:
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        with pytest.raises(UserError, match=message):
            fetch("x", TokenizerEntry(hub=f"owner/{repository}"))
        assert hub.seen
