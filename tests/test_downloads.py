"""pip, npm, the Hub's client and plain downloads, each against a loopback server alone."""

import email.utils
import io
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import huggingface_hub.constants
import pytest

from support.server import serving
from token_almanac import UserError
from token_almanac.config.base import Source
from token_almanac.download import http, hub, packages, retries

WHEEL = "toy-1.0-py3-none-any.whl"


@pytest.fixture
def index(monkeypatch):
    """Serves one wheel, or else its `status`. pip and npm are told of no other place."""
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        archive.writestr(
            "toy-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1.0"
        )
        archive.writestr("toy-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any")

    def answer(request):
        page = f'<a href="/{WHEEL}">{WHEEL}</a>'.encode()
        body = wheel.getvalue() if WHEEL in request.path else page
        request.reply(body, server.status, Content_Type="text/html")

    with serving(answer) as server:
        server.status = 200
        for name in [n for n in os.environ if n.upper().startswith(("PIP_", "NPM_CONFIG_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
        monkeypatch.setenv("PIP_INDEX_URL", server.url.replace("//", "//me:secret@"))
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", server.url)
        monkeypatch.setenv("NPM_CONFIG_UPDATE_NOTIFIER", "false")
        yield server


def test_settings_for_installs_do_not_stop_a_fetch(index, here, monkeypatch):
    (here / "pins.txt").write_text("toy==2.0\n")
    monkeypatch.setenv("PIP_CONSTRAINT", str(here / "pins.txt"))
    monkeypatch.setenv("PIP_REQUIRE_HASHES", "1")
    monkeypatch.setenv("PIP_NO_BINARY", ":all:")
    monkeypatch.setenv("PIP_DEST", "elsewhere")
    assert packages.wheel("toy==1.0", here) == (here / WHEEL, "toy==1.0")


TWO_JOBS = """
import pathlib, subprocess, sys
from token_almanac.download.pool import share_with_jobs

JOB = '''
from token_almanac.config.base import Entry
from token_almanac.download.fetch import fetch
fetch("toy", Entry(pypi="toy==1.0", files=["*/%s"]))
'''
share_with_jobs(pathlib.Path("workflow"))
jobs = [subprocess.Popen([sys.executable, "-c", JOB % name]) for name in ("METADATA", "WHEEL")]
sys.exit(any([job.wait() for job in jobs]))
"""


def test_parallel_jobs_download_an_archive_once_and_leave_nothing(index, here, monkeypatch):
    monkeypatch.setenv("ALMANAC_CACHE", str(here / "cache"))
    (here / "workflow").mkdir()
    subprocess.run([sys.executable, "-c", TWO_JOBS], check=True)
    assert sum(WHEEL in request.path for request in index.seen) == 1
    assert len([*here.glob("cache/sha256/*")]) == 2 and not [*here.glob("workflow/*")]


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "HTTP 401: check pip's credentials"), (503, "HTTP 503"), (404, "No matching")],
)
def test_pips_failure_has_its_true_cause(index, here, status, message):
    index.status = status
    with pytest.raises(UserError, match=message) as raised:
        packages.wheel("toy==1.0", here)
    assert index.seen and "secret" not in str(raised.value)


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
@pytest.mark.parametrize(("status", "message"), [(401, "npm's credentials"), (404, "no such")])
def test_npms_failure_has_its_true_cause(index, here, monkeypatch, status, message):
    monkeypatch.setenv("NPM_CONFIG_CACHE", str(here / "npm"))
    index.status = status
    with pytest.raises(UserError, match=message):
        packages.tarball("toy@1.0.0", here)
    assert index.seen


def test_a_download_says_how_long_it_is_asked_to_wait(here):
    with serving(lambda request: request.reply(b"", 429, Retry_After=300)) as server:
        with pytest.raises(UserError, match="HTTP 429, and it asks to wait 300 s"):
            http.download(server.url, here / "f")
        assert len(server.seen) == 1


def test_the_wait_before_a_retry():
    def wait(attempt=0, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return retries.wait_before_retry("HTTP 429", attempt, headers)

    later = email.utils.formatdate(time.time() + 100, usegmt=True)
    assert wait(retry_after=later) == pytest.approx(100, abs=30)
    assert (wait(retry_after="2"), wait(retry_after="2", retry_after_ms="1500")) == (2, 1.5)
    for unreadable in ("soon", "", "-1"):
        assert 4 <= wait(3, retry_after=unreadable) <= 5


def test_the_hubs_list_of_licences_and_its_offline_mode(monkeypatch):
    info = {"id": "o/r", "sha": "a" * 40, "cardData": {"license": ["mit", "apache-2.0"]}}
    with serving(lambda request: request.reply(json.dumps(info).encode())) as server:
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
        assert hub.look_up(Source(hub="o/r"), "model").licence == "mit, apache-2.0"
        server.seen.clear()
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
        with pytest.raises(UserError, match="HF_HUB_OFFLINE"):
            hub.look_up(Source(hub="o/r"), "model")
        assert server.seen == []
