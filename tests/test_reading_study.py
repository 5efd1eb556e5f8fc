"""The reading study on a loopback server, and the committed run on a real model."""

import json

import pytest
import yaml

from support import project
from support.reader import error, knowing, model
from token_almanac import open_run
from token_almanac.config.load import load
from token_almanac.errors import UserError
from token_almanac.jobs.project import Project
from token_almanac.reading.questions import generate

OPEN = [{"part": f"open{n}", "left": 500 + n} for n in range(20)]
QUIET = [{"part": f"quiet{n}", "left": 700 + n} for n in range(20)]
KEY = "sk-test-0123456789abcdef"


def settings(folder, url, **asking):
    allowed = {
        "open": (OPEN, {"send_to_providers": True, "samples": True}),
        "quiet": (QUIET, {"send_to_providers": True}),
        "secret": ([{"part": "hidden", "left": n} for n in range(9)], {}),
    }
    records = {}
    for name, (data, keys) in allowed.items():
        (folder / f"{name}.json").write_text(json.dumps(data))
        records[name] = {"path": str(folder / f"{name}.json"), **keys}
    entry = {"model": "gpt-4o-mini", "base_url": url, "count": 25, "formats": ["csv"]} | asking
    return {"defaults": False, "studies": ["reading"], "records": records, "reading": {"m": entry}}


def test_a_run_keeps_verdicts_and_only_the_replies_that_it_may(tmp_path):
    samples = [each for data in (OPEN, QUIET) for each in generate(data, 25, [5, 15, 40], 0, "")]
    answer, down = knowing(samples, ["json_compact"]), [error(402)]
    env = {"ALMANAC_CACHE": str(tmp_path / "cache"), "OPENAI_API_KEY": KEY}
    with model(lambda *a: down.pop() if down and len(server.seen) > 30 else answer(*a)) as server:
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings(tmp_path, server.url)))
        stopped = project.run(tmp_path, env=env, cores=1)
        assert stopped.returncode and "The replies so far are kept" in stopped.stderr
        assert f"sending 100 requests for gpt-4o-mini to {server.url}" in stopped.stderr
        run = open_run(project.published(project.run(tmp_path, env=env, cores=1), tmp_path))
    assert len(server.seen) == 101 and not any(b"hidden" in each.body for each in server.seen)
    found = {
        (r["dataset"], r["format"]): (r["correct"], r["difference"]) for r in run.rows("reading")
    }
    assert found == {
        (dataset, name): expected
        for dataset in ("open", "quiet")
        for name, expected in [("json_compact", (25, 0)), ("csv", (0, -1))]
    }
    answers = run.rows("reading_answers")
    assert len(answers) == 100 and all(row["verdict"] for row in answers)
    assert {row["dataset"] for row in answers if row["reply"] or row["question"]} == {"open"}
    assert "quiet1" not in run.path("reading_answers").read_text()
    assert not any(KEY.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("asking", "cause"),
    [({"records": ["secret"]}, "send_to_providers"), ({"records": ["opne"]}, "not under records")],
)
def test_a_mistake_is_refused_before_any_job(tmp_path, asking, cause):
    with pytest.raises(UserError, match=cause):
        Project(load(settings(tmp_path, "http://127.0.0.1:8765/v1", **asking)))


def test_the_study_is_off_unless_named():
    assert "reading" not in load().studies + load({"defaults": False}).studies
