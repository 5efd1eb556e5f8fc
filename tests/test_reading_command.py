"""`almanac formats --ask`, against a loopback server whose answers are known."""

# ruff: noqa: F811
import itertools
import json
import threading

import pytest

from support.reader import KEY, STOCK, ask, completion, error, knowing, left, model  # noqa: F401
from token_almanac.studies.comprehension.questions import generate


def is_csv(data):
    return data.startswith("sku,")


def test_accuracy_and_cost_of_each_format(ask, here):
    samples = generate(STOCK, 40, [5, 15, 40], 0, "")
    with model(knowing(samples, ["json_compact", "toon"])) as server:
        done = ask(server, "--count", 40, "--formats", "toon,csv", "--json", "--replies", "r.jsonl")
        assert (done.status, len(server.seen)) == (0, 120)
        assert f"sending 120 requests for gpt-4o-mini to {server.url}" in done.err
        again = ask(server, "--count", 40, "--formats", "toon,csv")
        assert len(server.seen) == 120 and "nothing is sent" in again.err
    compact, csv, toon = (done.rows[name] for name in ("json_compact", "csv", "toon"))
    assert [(r["asked"], r["correct"], r["accuracy"]) for r in (compact, csv)] == [
        (40, 40, 1),
        (40, 0, 0),
    ]
    sent = sum(5 * len(json.dumps(sample.value, separators=(",", ":"))) for sample in samples)
    assert compact["usd_per_correct"] == pytest.approx((sent * 0.15 + 200 * 0.6) / 1e6 / 40)
    assert (csv["difference"], csv["finding"], csv["usd_per_correct"]) == (-1, "worse", None)
    assert (toon["difference"], toon["finding"], toon["recommended"]) == (0, "unclear", False)
    assert {done.rows["xml"][k] for k in ("asked", "correct", "accuracy", "usd_per_correct")} == {
        None
    }
    assert "read csv worse than compact JSON. Can't tell" in " ".join(again.out.split())
    assert "questions would settle it for toon" in again.out
    verdicts = [json.loads(line)["verdict"] for line in (here / "r.jsonl").read_text().splitlines()]
    assert verdicts.count("correct") == 80 and len(verdicts) == 120


def test_a_few_formats_are_asked_by_default_and_none_is_lossy(ask, here):
    with model(lambda *_: "?") as server:
        flat = ask(server, "--count", 2, "--json").rows
        (here / "stock.json").write_text(json.dumps([r | {"at": {"x": [1, 2]}} for r in STOCK]))
        nested = ask(server, "--count", 2, "--json").rows
    for rows in (flat, nested):
        asked = [row for row in rows.values() if row["asked"]]
        assert len(asked) == 4 and rows["json_compact"] in asked
        assert all(row["fidelity"] != "lossy" for row in asked)


def test_a_cheaper_format_is_recommended_only_on_enough_questions(ask):
    with model(left) as server:
        few, many = ask(server, "--margin", 10, own=10), ask(server, "--margin", 10, own=40)
        assert len(server.seen) == 80  # each once for each format, with the whole file
    assert all(b"K199" in request.body for request in server.seen)
    assert "Can't tell" in few.out and "Use csv" not in few.out
    assert "Use csv" in many.out and "Nearly all answers are right" in many.out


def test_two_formats_that_always_fail_are_not_called_equal(ask):
    with model(lambda *_: "0") as server:
        done = ask(server, "--margin", 10, own=40)
    assert "Nearly none" in done.out and "Use csv" not in done.out and "as good" not in done.out


def test_ungraded_replies_are_not_wrong_but_prevent_a_recommendation(ask):
    ungraded = {
        0: completion("500", "length"),
        1: completion("", "content_filter"),
        2: error(400, "no"),
    }

    def answer(data, question, body):
        return is_csv(data) and ungraded.get(int(question[-4:-1])) or left(data, question, body)

    with model(answer) as server:
        done = ask(server, "--json", "--margin", 10, own=40)
    keys = ("asked", "correct", "wrong", "cut_off", "refused", "failed", "accuracy", "recommended")
    assert [done.rows["csv"][key] for key in keys] == [40, 37, 0, 1, 1, 1, 1, False]
    assert done.status == 1 and "1 cut off, 1 refused, 1 failed" in done.err


def test_spending_stops_at_the_limit_and_resumes(ask):
    each = (9000 * 2.5 + 1000 * 10) / 1e6

    def expensive(data, question, body):
        return completion(left(data, question, body), sent=9000, made=1000)

    with model(expensive) as server:
        none = ask(server, "--max-usd", 0, name="gpt-4o", own=6)
        assert not server.seen and "Stopped early" in none.out
        first = ask(server, "--max-usd", 0.2, "--json", name="gpt-4o", own=6)
        assert first.status == 1 and 0.1 < len(server.seen) * each <= 0.2
        assert sum(row["asked"] or 0 for row in first.rows.values()) == len(server.seen)
        second = ask(server, "--json", name="gpt-4o", own=6)
        assert (second.status, len(server.seen), second.rows["csv"]["correct"]) == (0, 12, 6)
        free = ask(server, "--json", name="my-model", own=2)
    assert (free.rows["csv"]["correct"], free.rows["csv"]["usd_per_correct"]) == (2, None)


def test_requests_run_in_parallel_and_back_off(ask):
    together, calls = threading.Barrier(3, timeout=20), itertools.count()

    def answer(data, question, body):
        call = next(calls)
        if call < 2:
            return error(429, Retry_After="0.01") if call else error(503)
        if call > 2:
            together.wait()
        return left(data, question, body)

    with model(answer) as server:
        done = ask(server, "--json", "--parallel", 3, own=2)
    assert (len(server.seen), done.rows["csv"]["correct"], done.status) == (6, 2, 0)


@pytest.mark.parametrize("status", [400, 500])
def test_a_server_that_answers_nothing_ends_the_run(ask, status):
    with model(lambda *_: error(status)) as server:
        done = ask(server, own=100)
    assert done.status == 1 and f"in a row failed (HTTP {status})" in done.out
    assert len(server.seen) < 100


def test_a_reasoning_model_gets_room_and_the_options_that_it_takes(ask):
    def answer(data, question, body):
        for option in ("max_tokens", "temperature"):
            if option in body:
                return error(400, f"Unsupported parameter: '{option}'")
        enough = body["max_completion_tokens"] > 5000
        return left(data, question, body) if enough else completion("", "length")

    with model(answer) as server:
        assert ask(server, "--json", name="my-deployment", own=2).rows["csv"]["correct"] == 2
        assert len(server.seen) == 6
        assert ask(server, "--json", name="gpt-5-mini", own=2).rows["csv"]["correct"] == 2
        assert len(server.seen) == 10


def test_the_key_is_sent_and_never_shown_or_written(ask, here, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", KEY + "x")
    said = itertools.chain(
        [f"your key is {KEY}x", error(400, f"bad {KEY}x")], itertools.repeat(error(401, KEY))
    )
    with model(lambda *_: next(said)) as server:
        done = ask(server, "--key-from", "OTHER_KEY", "--parallel", 1, own=2)
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}x"
    assert done.status == 2 and "Check OTHER_KEY. The replies so far are kept." in done.err
    (kept,) = (here / "answers").iterdir()
    assert KEY not in done.err + kept.read_text()


def test_a_redirect_is_not_followed(ask):
    with model(left) as other, model(lambda *_: error(307, Location=other.url)) as server:
        done = ask(server, own=2)
    assert done.status == 2 and "redirect" in done.err and not other.seen


@pytest.mark.parametrize(
    ("words", "lines", "cause"),
    [
        (["--formats", "cvs"], "", "Did you mean 'csv'"),
        (["--max-usd", "nan"], "", "--max-usd"),
        (["--key-from", KEY], "", "not the key"),
        (["--key-from", "UNSET_KEY"], "", "Set UNSET_KEY"),
        (["--replies", "stock.json"], "", "one of the inputs"),
        (["--replies", "."], "", "not a plain file"),
        (["--replies", "stock.json/r.jsonl"], "", "can't write"),
        (["--max-usd=-1"], "", "--max-usd"),
        (["--max-usd=-inf"], "", "--max-usd"),
        (["--questions", "bad.jsonl"], '{"question": "Who?"}', "line 1 is not"),
        (
            ["--questions", "bad.jsonl"],
            '\n{"question": "Who?", "answer": [1]}',
            "line 2: the answer",
        ),
        (["--questions", "bad.jsonl"], "", "has no questions"),
    ],
)
def test_a_mistake_is_one_line_and_nothing_is_sent(ask, here, words, lines, cause):
    (here / "bad.jsonl").write_text(lines)
    with model(left) as server:
        done = ask(server, *words)
    assert (done.status, done.err.count("\n"), server.seen) == (2, 1, [])
    assert cause in done.err and KEY not in done.err


def test_data_goes_to_no_address_that_was_not_named(ask, refusal):
    assert "--base-url" in refusal("formats", "stock.json", "--ask", "llama3")
    assert "goes with --ask" in refusal("formats", "stock.json", "--max-usd", 2)
    with model(left) as server:
        address = server.url.replace("//", "//me:secret@")
        said = refusal("formats", "stock.json", "--ask", "m", "--base-url", address)
    assert "password" in said and "secret" not in said


def test_a_more_expensive_format_is_not_recommended_for_its_short_replies(ask):
    def answer(data, question, body):
        sent, made = (110, 1) if is_csv(data) else (100, 30)
        return completion(left(data, question, body), sent=sent, made=made)

    with model(answer) as server:
        assert "Keep compact JSON" in ask(server, "--margin", 30, own=10).out


def test_a_server_that_truncates_prompts_to_its_window_is_noticed(ask):
    with model(lambda *asked: completion(left(*asked), sent=2048)) as server:
        assert "counted 2,048 tokens for prompts of different lengths" in ask(server, own=1).out
